//! The limits that the docs state, each at its last good value and past it.

use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// Comment lines, in exactly this many bytes.
fn comments(bytes: usize) -> String {
    "# a line of 32 bytes, no more..\n".repeat(bytes / 32) + &"\n".repeat(bytes % 32)
}

#[test]
fn a_file_is_indexed_up_to_its_size_limit() {
    let repo = Repo::without_git("");
    for (extension, limit) in [("py", 2 * MIB), ("csv", 256 * KIB)] {
        repo.write(&format!("at.{extension}"), comments(limit))
            .write(&format!("over.{extension}"), comments(limit + 1));
    }
    repo.build();
    let files = repo.almanac(&["export", "files"]).json_lines().into();
    assert_eq!(column(&files, "path"), ["at.csv", "at.py", "over.csv", "over.py"]);
    assert_eq!(column(&files, "skipped"), ["null", "null", "oversized", "oversized"]);
}

#[test]
fn rules_past_their_size_limit_fail_the_build() {
    for file in ["almanac.toml", ".almanacignore"] {
        let repo = Repo::without_git("");
        repo.write(file, comments(MIB)).build();
        let error =
            repo.write(file, comments(MIB + 1)).indexer(&["build", "--model", "none"]).error(1);
        assert_contains(&error, "over 1 MiB");
    }
}

#[test]
fn an_argument_past_its_limit_is_refused() {
    let repo = Repo::indexed("--- app.py\ndef main(): ...\n");
    for (tool, parameter, at, past, error) in [
        (
            "search",
            "query",
            json!("a".repeat(32 * KIB)),
            json!("a".repeat(32 * KIB + 1)),
            "at most 32768",
        ),
        (
            "remember",
            "content",
            json!("a ".repeat(8 * KIB - 1) + "bc"),
            json!("a ".repeat(9 * KIB)),
            "at most 16384",
        ),
        (
            "get_risk",
            "targets",
            json!(vec!["app.py"; 200]),
            json!(vec!["app.py"; 201]),
            "at most 200",
        ),
    ] {
        repo.call(tool, json!({parameter: at}));
        let refusal = repo.almanac(&["call", tool, &json!({parameter: past}).to_string()]);
        assert!(
            refusal.code != Some(0) && refusal.stderr.contains(error),
            "{tool}: {}",
            refusal.stderr
        );
    }
}

#[test]
fn an_answer_says_what_it_left_out() {
    let repo = Repo::without_git("");
    repo.write(
        "long.py",
        format!("def long():\n{}", format!("    x = '{}'\n", "é".repeat(500)).repeat(1_500)),
    );
    for number in 0..26 {
        repo.write(
            &format!("m{number}.py"),
            if number < 25 { "def few(): ...\ndef many(): ...\n" } else { "many = 1\n" },
        );
    }
    repo.build();
    for (name, is_cut) in [("few", false), ("many", true)] {
        let answer = repo.json(&["lookup", name]);
        assert_eq!(
            (column(&answer["candidates"], "id").len(), &answer["meta"]["truncated"]),
            (25, &json!(is_cut))
        );
    }
    let body = repo.text(&["lookup", "long.py:long", "--body"]);
    assert!(
        body.len() < MIB + KIB && body.lines().nth(2).unwrap().ends_with("é…"),
        "{:.2000}",
        body
    );
    assert_contains(body.lines().last().unwrap(), "Showing ");
}

#[test]
fn a_chain_past_the_limit_is_not_called_absent() {
    let steps: String = (0..31).map(|step| format!("def s{}(): s{step}()\n", step + 1)).collect();
    let repo = Repo::indexed(&format!("--- chain.py\ndef s0(): ...\n{steps}"));
    let chain =
        |from| repo.call("find_symbol_path", json!({"from_symbol": from, "to_symbol": "s0"}));
    assert_eq!(column(&chain("s30")["steps"], "to").len(), 30);
    assert_eq!(
        chain("s31")["meta"]["warnings"],
        json!(["Chains of more than 30 calls were not followed."])
    );
}
