use std::collections::BTreeSet;

use almanac_tests::{Output, Repo, assert_contains};
use serde_json::{Value, json};

use crate::SHOP;

#[test]
fn call_flags_and_positionals_give_one_answer() {
    let repo = Repo::indexed(SHOP);
    let answer = repo.text(&["impact", "encode", "--depth", "1"]);
    assert_eq!(repo.text(&["impact", "--symbol", "encode", "--depth=1"]), answer);
    assert_eq!(repo.text(&["call", "impact", r#"{"symbol": "encode", "depth": 1}"#]), answer);
}

#[test]
fn the_root_is_found_from_a_subfolder_and_paths_stay_relative_to_it() {
    let repo = Repo::indexed(SHOP);
    let from = |folder, arguments: &[&str]| {
        Output::of(repo.command("almanac").current_dir(folder).args(arguments)).text()
    };
    let answer = repo.text(&["map", "shop/store.py"]);
    assert_eq!(from(repo.path("tests"), &["map", "../shop/store.py"]), answer);
    assert_eq!(
        from(repo.home(), &["--root", repo.root().to_str().unwrap(), "map", "shop/store.py"]),
        answer
    );
    assert_eq!(
        from(
            repo.home(),
            &["map", "shop/store.py", "--index", repo.index_path().to_str().unwrap()]
        ),
        answer
    );
}

#[test]
fn wrong_usage_exits_2_and_a_failure_1() {
    let repo = Repo::new(SHOP);
    for (arguments, code, message) in [
        (&["lookup"][..], 2, "lookup_symbol needs `symbol`"),
        (&["impact", "a", "--depth", "-1"], 2, "a whole number from 1 to 10"),
        (&["call", "nothing"], 2, "there is no tool `nothing`"),
        (&["call", "impact", "[1]"], 2, "must be one JSON object"),
        (&["export", "edges"], 2, "possible values: calls, symbols, files"),
        (&["lookup", "a"], 1, "run `almanac-index build`"),
        (&["--root", "missing", "map"], 1, "--root missing is not a folder"),
    ] {
        assert_contains(&repo.almanac(arguments).error(code), message);
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let repo = Repo::indexed(SHOP);
    for arguments in [&["map"][..], &["export", "symbols"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Output::of(repo.command("almanac").args(arguments).stdout(writer)).error(0), "");
    }
}

#[test]
fn export_prints_one_row_on_each_line() {
    let repo = Repo::indexed(SHOP);
    let check = |table, expected: Value| {
        let rows = repo.almanac(&["export", table]).json_lines();
        let matches = |row: &Value| {
            expected.as_object().unwrap().iter().all(|(key, value)| row.get(key) == Some(value))
        };
        assert!(rows.iter().any(matches), "{rows:?}");
    };
    check(
        "calls",
        json!({"path": "shop/web.py", "line": 8, "name": "place_order", "target_path": "shop/orders.py", "target_line": 3, "confidence": "resolved"}),
    );
    check(
        "symbols",
        json!({"id": "shop/store.py::Store.save", "name": "save", "kind": "method", "path": "shop/store.py", "line": 7, "end_line": 8}),
    );
    check(
        "files",
        json!({"path": "tests/test_orders.py", "language": "python", "lines": 4, "role": "test", "skipped": null}),
    );
}

fn keys<'a>(value: &'a Value, found: &mut BTreeSet<&'a str>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| keys(item, found)),
        Value::Object(fields) => {
            found.extend(fields.keys().map(String::as_str));
            fields.values().for_each(|field| keys(field, found));
        }
        _ => {}
    }
}

#[test]
fn the_reference_names_every_field() {
    let repo = Repo::indexed(SHOP);
    for arguments in [
        &["lookup", "Store"][..],
        &["lookup", "place_order"],
        &["impact", "encode"],
        &["map"],
        &["map", "shop/web.py"],
        &["subgraph", "encode"],
        &["dependency-graph", "shop/orders.py"],
        &["find-symbol-path", "place_order", "--to-symbol", "encode"],
        &["get-execution-flows"],
        &["get-service-endpoints"],
    ] {
        let mut answer = repo.json(arguments);
        let help = repo.text(&[arguments[0], "--help"]);
        answer.as_object_mut().unwrap().remove("meta");
        let (_, reference) = help.split_once("With --json:").unwrap();
        let words: BTreeSet<_> =
            reference.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
        let mut fields = BTreeSet::new();
        keys(&answer, &mut fields);
        assert_eq!(
            fields.difference(&words).collect::<Vec<_>>(),
            Vec::<&&str>::new(),
            "{arguments:?}"
        );
    }
}
