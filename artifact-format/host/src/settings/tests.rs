use super::{Author, Layer, Settings};

fn load(
    user: &str,
    repository: impl Into<Vec<u8>>,
    variables: &[(&str, &str)],
) -> Result<Settings, String> {
    let merge = || {
        let files = vec![
            Layer::parse("user.toml".into(), user.into(), Author::User)?,
            Layer::parse("almanac.toml".into(), repository.into(), Author::Repository)?,
        ];
        Settings::merge(files, &|name| {
            variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.to_owned())
        })
    };
    merge().map_err(|error| error.to_string())
}

#[test]
fn later_sources_win_key_by_key() {
    let user = "[index]\nhistory = 1\nmodel = 'mine'\nexclude = ['a']";
    let settings =
        load(user, "[index]\nhistory = 2\nexclude = ['b']", &[("ALMANAC_HISTORY", "3")]).unwrap();
    assert_eq!(settings.index.history, 3);
    assert_eq!(settings.index.exclude, ["b"]);
    assert_eq!(settings.index.model.as_deref(), Some("mine"));
    assert!(settings.warnings.is_empty());
}

#[test]
fn a_repository_sets_only_harmless_keys() {
    let repository =
        "[index]\nmodel = '/x'\n[store]\nurl = 'here'\ns3_endpoint = 'x'\ntokens = { a = 'b' }";
    let settings = load("", repository, &[]).unwrap();
    assert_eq!((settings.index.model, settings.store.s3_endpoint), (None, None));
    assert!(settings.store.tokens.is_empty());
    assert_eq!(settings.store.url.as_deref(), Some("here"));
    assert_eq!(
        settings.warnings.iter().filter(|warning| warning.contains("may not set")).count(),
        3
    );
}

#[test]
fn unknown_keys_get_a_warning() {
    assert_eq!(
        load("", "history = 1\n[index]\nexlude = []\n[colours]", &[]).unwrap().warnings,
        [
            "almanac.toml: `index.exlude` is ignored: the known keys are include, exclude, \
             history, line_history, model",
            "almanac.toml: `colours` is ignored: the known tables are index, store, architecture, \
             ask, memory, skills",
            "almanac.toml: `history` is ignored: it belongs under [index]",
        ]
    );
}

#[test]
fn errors_name_their_source() {
    for (repository, variables, start) in [
        ("[index]\nhistory = 'all'", &[][..], "almanac.toml: `index.history`: invalid type"),
        ("[index]\nhistory =", &[], "almanac.toml:2: not valid TOML"),
        ("index = 1", &[], "almanac.toml: `index` must be a table"),
        ("", &[("ALMANAC_HISTORY", "-1")], "ALMANAC_HISTORY: invalid value"),
    ] {
        let error = load("", repository, variables).unwrap_err();
        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
fn files_saved_on_windows_are_read() {
    let text = "\u{feff}[Index]\r\nHistory = 7\r\n";
    for bytes in
        [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        assert_eq!(load("", bytes, &[]).unwrap().index.history, 7);
    }
}

#[test]
fn variables_are_read_as_people_write_them() {
    for (text, is_on) in
        [("true", true), ("True\r", true), ("1", true), ("OFF", false), ("0", false)]
    {
        assert_eq!(
            load("", "", &[("ALMANAC_SKILLS", text)]).unwrap().skills.enabled,
            is_on,
            "{text}"
        );
    }
    let settings =
        load("", "", &[("ALMANAC_HISTORY", "1\r"), ("ALMANAC_STORE_NAME", "on\r")]).unwrap();
    assert_eq!((settings.index.history, settings.store.name.as_deref()), (1, Some("on")));
}
