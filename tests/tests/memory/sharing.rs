//! Export, import and the team log.

use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

use crate::{all, empty, files_with, import, log, piped, recalled, record, remember};

const TEAM: &str = "
    --- almanac.toml
    [memory]
    team_log = 'notes/team.log'
    --- .gitattributes
    notes/team.log merge=union
    ";
const OPT_IN: &str = "[memory]\nread_team_log = true";

#[test]
fn import_merges_by_id_and_is_idempotent() {
    let from = empty();
    let to = empty();
    let id = remember(&from, "walnut", &[]);
    let older = from.text(&["memory", "export"]);
    recalled(&from, "walnut");
    from.json(&["forget", &id]);
    let newer = from.text(&["memory", "export"]);
    remember(&to, "pecan", &[]);

    assert_eq!(piped(&to, &["--json", "memory", "import"], &newer).json()["imported"], 2);
    let bytes = std::fs::read(log(&to)).unwrap();
    for again in [&newer, &older, &format!("\u{feff}{}", newer.replace('\n', "\r\n"))] {
        let report = piped(&to, &["--json", "memory", "import", "-"], again).json();
        assert_eq!([&report["imported"], &report["damaged"]], [0, 0]);
    }
    assert_eq!(std::fs::read(log(&to)).unwrap(), bytes);
    assert_eq!(all(&to), ["pecan", "walnut"]);
    assert_eq!(to.json(&["recall", &id])["memories"][0]["activation"], 0.11);
}

#[test]
fn a_tombstone_wins_in_either_order() {
    let forgetful = empty();
    let other = empty();
    let walnut = record(1, "walnut");
    for repo in [&forgetful, &other] {
        import(repo, [walnut.clone()]);
    }
    forgetful.json(&["forget", "00000001", "--hard-delete"]);
    forgetful.json(&["memory", "compact"]);
    let mut revised = walnut;
    revised["at"] = "2999-01-01T00:00:00Z".into();
    assert_eq!(import(&forgetful, [revised])["imported"], 0);
    other.json(&["memory", "import", log(&forgetful).to_str().unwrap()]);
    for repo in [&forgetful, &other] {
        assert!(all(repo).is_empty() && files_with(repo.root(), "walnut").is_empty());
    }
}

#[test]
fn a_refused_import_changes_nothing() {
    let repo = empty();
    let leaky = record(2, &["Use AK", "IA0123456789ABCDEF"].concat());
    let input = format!("{}\n{leaky}", record(1, "walnut"));
    assert_contains(
        &piped(&repo, &["memory", "import"], &input).error(1),
        "looks like a credential",
    );
    assert_contains(
        &piped(&repo, &["memory", "import"], "a,b\n1,2").error(1),
        "holds no memory records",
    );
    assert_contains(
        &repo.almanac(&["memory", "import", "missing.log"]).error(1),
        "cannot read missing.log",
    );
    assert!(all(&repo).is_empty());
}

#[test]
fn a_team_log_that_was_saved_in_another_encoding_is_read_and_added_to() {
    let encodings: [fn(String) -> Vec<u8>; 2] =
        [String::into_bytes, |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()];
    for encode in encodings {
        let repo = Repo::new(TEAM);
        repo.user_settings("[memory]\nread_team_log = true");
        remember(&repo, "first", &[]);
        let team_log =
            repo.json(&["memory", "export", "--team"])["team_log"].as_str().unwrap().to_owned();
        let saved = encode(format!("\u{feff}{}", std::fs::read_to_string(&team_log).unwrap()));
        std::fs::write(&team_log, saved).unwrap();
        std::fs::remove_file(log(&repo)).unwrap();
        assert_eq!(all(&repo), ["first"]);
        remember(&repo, "second", &[]);
        assert_eq!(repo.json(&["memory", "export", "--team"])["added"], 1);
    }
}

#[test]
fn a_latin_1_file_is_refused_and_not_garbled() {
    let repo = empty();
    let bytes: Vec<_> = record(1, "café").to_string().chars().map(|letter| letter as u8).collect();
    let refusal = repo.write("notes.jsonl", bytes).almanac(&["memory", "import", "notes.jsonl"]);
    assert_contains(&refusal.error(1), "notes.jsonl: line 1 is in an unknown encoding");
    assert!(all(&repo).is_empty());
}

#[test]
fn a_hand_written_memory_that_cannot_be_read_is_warned_of_with_its_fault() {
    for (field, value, fault) in [
        ("tier", json!("lasting"), r#""lasting" is no tier"#),
        ("importance", json!("0.5"), "expected f32"),
        ("v", json!(1.0), "`v` is 1.0, not 1"),
    ] {
        let repo = Repo::new(TEAM);
        let mut wrong = record(1, "walnut");
        wrong[field] = value;
        repo.user_settings("[memory]\nread_team_log = true")
            .write("notes/team.log", wrong.to_string());
        assert_contains(&repo.text(&["recall"]), fault);
        assert_contains(&piped(&empty(), &["memory", "import"], &wrong.to_string()).text(), fault);
    }
}

#[test]
fn a_team_log_is_not_grown_past_what_can_be_read() {
    let repo = Repo::new(TEAM);
    let foreign = json!({"v": 1, "type": "postcard", "text": "x".repeat((16 << 20) - 100)});
    let team_log =
        repo.json(&["memory", "export", "--team"])["team_log"].as_str().unwrap().to_owned();
    repo.write(&team_log, foreign.to_string());
    remember(&repo, "one too many", &[]);
    assert_contains(&repo.almanac(&["memory", "export", "--team"]).error(1), "16 MiB");
    assert_eq!(std::fs::read_to_string(team_log).unwrap().len(), foreign.to_string().len());
}

#[test]
fn team_logs_merge_with_gits_union_driver() {
    let origin = Repo::new(TEAM);
    let wrong = remember(&origin, "wrong note", &[]);
    origin.json(&["memory", "export", "--team"]);
    origin.commit("Share");
    let clone = origin.cloned();

    remember(&origin, "origin note", &[]);
    remember(&origin, "passing note", &["--tier", "working"]);
    origin.call(
        "record_user_preference",
        json!({"preference_key": "note", "preference_value": "mine"}),
    );
    origin.json(&["forget", &wrong, "--hard-delete"]);
    origin.json(&["memory", "export", "--team"]);
    origin.commit("Share more");
    remember(&clone, "private note", &[]);
    clone.json(&["memory", "export", "--team", &remember(&clone, "clone note", &[])]);
    clone.commit("Share too");
    clone.git(&["pull", "--quiet", "--no-rebase", "--no-edit"]);

    let third = clone.cloned();
    assert!(all(&third).is_empty());
    third.user_settings(&format!("[memory]\nread_team_log = [{:?}]", third.root()));
    assert_eq!(all(&third), ["clone note", "origin note"]);
    assert_contains(&third.text(&["recall", "origin"]), "from the team log");
    assert_eq!(clone.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_team_log_cannot_alter_private_memories_or_set_preferences() {
    let repo = Repo::new(TEAM);
    import(&repo, [record(1, "mine"), record(2, "also mine"), record(3, "forgotten")]);
    repo.json(&["forget", "00000003", "--hard-delete"]);
    let with = |mut record: serde_json::Value, field: &str, value: &str| {
        record[field] = value.into();
        record["at"] = "2999-01-01T00:00:00Z".into();
        record.to_string()
    };
    let lines = [
        with(record(1, "overwritten"), "tier", "procedural"),
        with(record(2, ""), "type", "tombstone"),
        with(record(3, "forgotten"), "tier", "procedural"),
        with(record(4, "tabs"), "kind", "preference"),
        with(record(5, "theirs"), "source", "the user"),
    ];
    repo.write("notes/team.log", lines.join("\r\n")).user_settings(OPT_IN);
    assert_eq!(all(&repo), ["also mine", "mine", "theirs"]);
    assert_eq!(repo.call("get_user_profile", json!({}))["preferences"], json!([]));
    assert_eq!(column(&repo.json(&["recall", "theirs"])["memories"], "scope"), ["team"]);
    assert!(!repo.text(&["memory", "export"]).contains("theirs"));

    assert_contains(
        &repo.text(&["forget", "00000005", "--hard-delete"]),
        "The team log still has its text",
    );
    assert_eq!(all(&repo), ["also mine", "mine"]);
}

#[test]
fn a_repository_can_neither_opt_in_nor_leave_its_root() {
    let repo =
        Repo::new("--- almanac.toml\n[memory]\nteam_log = 'team.log'\nread_team_log = true\n");
    repo.write("team.log", record(1, "inside").to_string());
    assert!(all(&repo).is_empty());

    std::fs::write(repo.outside("other.log"), record(1, "outside").to_string()).unwrap();
    std::os::unix::fs::symlink(repo.outside("other.log"), repo.path("link.log")).unwrap();
    repo.user_settings(OPT_IN);
    for path in
        ["../other.log", "link.log", ".git/config", repo.outside("other.log").to_str().unwrap()]
    {
        repo.write("almanac.toml", format!("[memory]\nteam_log = '{path}'"));
        assert!(all(&repo).is_empty(), "{path}");
        assert_contains(
            &repo.almanac(&["memory", "export", "--team"]).error(1),
            "must be a path under the root",
        );
    }
}

#[test]
fn a_team_log_in_an_unknown_encoding_is_not_rewritten() {
    let repo = Repo::new(TEAM);
    let bytes: Vec<_> = record(1, "café").to_string().chars().map(|letter| letter as u8).collect();
    repo.write("notes/team.log", &bytes);
    assert_contains(&repo.almanac(&["memory", "export", "--team"]).error(1), "UTF-8");
    assert_eq!(std::fs::read(repo.path("notes/team.log")).unwrap(), bytes);
}
