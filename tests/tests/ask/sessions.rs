//! The exchanges that are kept.

use almanac_tests::provider::{Provider, openai};
use almanac_tests::{assert_contains, column};
use serde_json::json;

use crate::{QUESTION, shop};

const ANSWER: &str = "A tenth off, for wholesalers [prices.py:2].";

#[test]
fn exchanges_are_listed_and_never_recalled() {
    let provider = Provider::playing([openai(&[ANSWER], "stop")]);
    let repo = shop(&provider.entry("openai"));
    repo.text(&["ask", QUESTION]);
    repo.text(&["ask", "total"]);
    repo.text(&["ask", "discount", "--memory", ":memory:"]);

    let exchanges = repo.json(&["sessions"])["exchanges"].take();
    assert_eq!(column(&exchanges, "question"), ["total", QUESTION]);
    assert_eq!(
        (&exchanges[1]["answer"], &exchanges[1]["sources"]),
        (&json!(ANSWER), &json!(["shop/prices.py:2"]))
    );
    assert_eq!(repo.call("get_session_history", json!({}))["exchanges"], exchanges);
    assert_eq!(column(&repo.json(&["sessions", "Wholesalers"])["exchanges"], "model"), ["small"]);
    assert_contains(&repo.text(&["sessions", "--limit", "1"]), "Showing 1 of 2 exchanges");
    assert!(!repo.text(&["recall", "a tenth off"]).contains("wholesalers"));

    let note = repo.json(&["remember", "Wholesalers pay less"]);
    let answer = repo.text(&["forget", note["id"].as_str().unwrap(), "--hard-delete"]);
    assert_contains(&answer, "Kept 1 saved exchange");
    let note = repo.json(&["remember", "Wholesalers get a tenth off"]);
    let answer = repo.text(&["forget", note["id"].as_str().unwrap(), "--hard-delete"]);
    assert_contains(&answer, "With it went 1 saved exchange");
    assert_eq!(column(&repo.json(&["sessions"])["exchanges"], "question"), ["total"]);
}

#[test]
fn exchanges_follow_the_settings_of_memory() {
    let repo = shop("[memory]\nbookkeeping = false");
    let file = repo.path(".git/almanac/memory.log.exchanges");
    repo.text(&["ask", "discount"]);
    assert!(!file.exists());

    repo.user_settings(&format!("[memory]\nkey = '{}'", "ab".repeat(32)));
    repo.text(&["ask", "discount"]);
    assert!(!std::fs::read_to_string(file).unwrap().contains("discount"));
    assert_contains(&repo.text(&["sessions"]), "\"discount\" (local, answered by lookup_symbol)");
}
