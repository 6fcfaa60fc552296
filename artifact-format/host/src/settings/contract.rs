//! Every key with its type, default, variable and authors, against `tests/contract/settings.txt`.

use std::collections::BTreeMap;

use almanac_tests::contract::{Promises, fields, json_type};
use serde_json::Value;

use super::*;

/// Gives a value to each key that has none by default, so that its type shows.
const FILLED: &str = "
    [index]
    include = ['a']
    exclude = ['b']
    model = 'none'
    [store]
    url = 'a'
    name = 'b'
    public_key = 'c'
    tokens = { HOST = 'd' }
    s3_endpoint = 'e'
    [[architecture.layers]]
    name = 'a'
    paths = ['b']
    may_import = ['c']
    [[ask.providers]]
    api = 'anthropic'
    url = 'a'
    model = 'b'
    standard = 'c'
    complex = 'd'
    expert = 'e'
    answer_tokens = 1
    keys = ['f']
    key_variables = ['g']
    [[ask.providers]]
    api = 'openai'
    url = 'a'
    [memory]
    log = 'a'
    key = 'b'
    key_file = 'c'
    team_log = 'd'
    read_team_log = ['e']
    now = 'f'
    ";

fn leaves(toml: &str) -> BTreeMap<String, Value> {
    let layer = Layer::parse("settings".into(), toml.into(), Author::User).unwrap();
    let settings = Settings::merge(vec![layer], &|_| None).unwrap();
    assert_eq!(settings.warnings, [""; 0]);
    // By way of text, which keeps an `f32` as short as it was written.
    let value = serde_json::from_str(&serde_json::to_string(&settings).unwrap()).unwrap();
    let mut found = BTreeMap::new();
    fields(String::new(), &value, &mut found);
    found.into_iter().map(|(path, values)| (path, values[0].clone())).collect()
}

#[test]
fn the_settings_keep_their_contract() {
    let mut promises = Promises::default();
    let defaults = leaves("");
    for (path, value) in leaves(FILLED) {
        assert!(!value.is_null(), "give `{path}` a value in FILLED");
        promises.add(format!("{path}: {}", json_type(&value)));
        if let Some(default) = defaults.get(&path).filter(|default| !default.is_object()) {
            promises.add(format!("{path} default: {default}"));
        }
    }
    for (table, keys) in TABLES {
        for key in *keys {
            let author = if key.open_to == Author::Repository { "anyone" } else { "the user" };
            promises.add(format!("{table}.{} is set by: {author}", key.name));
            key.variable.iter().for_each(|variable| {
                promises.add(format!("{table}.{} variable: {variable}", key.name))
            });
        }
    }
    promises.check("settings");
}
