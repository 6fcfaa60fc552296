//! Reads `package.json`, `tsconfig.json` and `jsconfig.json`.

use serde_json::Value;

use almanac_resolve::facts::{Builder, Key};

fn parse(text: &str) -> Option<Value> {
    jsonc_parser::parse_to_serde_value(text, &jsonc_parser::ParseOptions::default()).ok()
}

/// Every string in a value, such as the targets under all of an export's conditions.
fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(conditions) => conditions.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

fn add_all(out: &mut Builder, key: Key, name: &str, targets: &Value) {
    let mut targets = strings(targets);
    targets.dedup();
    targets.into_iter().for_each(|target| out.setting(key, name, target));
}

fn add_table(out: &mut Builder, key: Key, table: &Value) {
    table
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(name, targets)| add_all(out, key, name, targets));
}

pub fn read_package(out: &mut Builder, text: &str) -> Option<()> {
    let package = parse(text)?;
    let name = package["name"].as_str().unwrap_or_default();
    out.setting(Key::Package, name, "");
    add_all(out, Key::Export, ".", &package["source"]);
    match &package["exports"] {
        Value::Object(paths) if paths.keys().any(|path| path.starts_with('.')) => {
            add_table(out, Key::Export, &package["exports"])
        }
        conditions => add_all(out, Key::Export, ".", conditions),
    }
    ["main", "module", "types"]
        .into_iter()
        .for_each(|field| add_all(out, Key::Export, ".", &package[field]));
    add_table(out, Key::Alias, &package["imports"]);
    add_table(out, Key::EntryPoint, &package["bin"]);
    package["bin"]
        .as_str()
        .into_iter()
        .for_each(|script| out.setting(Key::EntryPoint, name, script));
    Some(())
}

/// A configuration can extend a file of any name.
pub fn is_config(name: &str, text: &str) -> bool {
    name.ends_with(".json")
        && (name.starts_with("tsconfig")
            || name.starts_with("jsconfig")
            || text.contains("\"compilerOptions\""))
}

pub fn read_config(out: &mut Builder, text: &str) -> Option<()> {
    let config = parse(text)?;
    add_all(out, Key::SourceRoot, "", &config["compilerOptions"]["baseUrl"]);
    add_table(out, Key::Alias, &config["compilerOptions"]["paths"]);
    add_all(out, Key::Extends, "", &config["extends"]);
    // The root of a solution holds no options itself, and the projects that it refers to do.
    add_all(out, Key::Extends, "reference", &config["references"]);
    Some(())
}
