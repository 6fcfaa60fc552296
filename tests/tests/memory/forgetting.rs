//! What a forget takes away, and what it leaves alone.

use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

use crate::{SHOP, all, empty, files_with, id, piped, remember};

fn capture(repo: &Repo, prompt: &str) {
    let event = json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt});
    piped(repo, &["memory", "capture"], &event.to_string()).text();
}

#[test]
fn only_recall_shows_what_was_softly_forgotten_and_says_so() {
    let repo = empty();
    let decision = id(&repo.call("record_decision", json!({"summary": "Ship on Fridays"})));
    let episode = id(&repo.call("log_episode", json!({"event": "Shipped on two Fridays"})));
    for id in [&decision, &episode] {
        repo.json(&["forget", id]);
    }
    for (tool, arguments) in [
        ("check_precedent", json!({"instruction": "ship on Friday"})),
        ("check_precedent", json!({"instruction": decision})),
        ("episodic_search", json!({"query": "shipped"})),
        ("get_session_history", json!({})),
    ] {
        assert_eq!(repo.call(tool, arguments)["memories"], json!([]), "{tool}");
    }
    assert_contains(&repo.text(&["recall", &decision]), ", forgotten");
    assert_eq!(repo.json(&["remember", "Ship on Fridays"])["near_duplicates"], json!([]));
}

#[test]
fn a_hard_forget_reaches_earlier_versions_captured_events_reports_and_the_team_log() {
    let repo = Repo::indexed(SHOP);
    repo.write("almanac.toml", "[memory]\nteam_log = 'team.log'");
    remember(&repo, "Receipts are kept", &["--kind", "decision"]);
    let mut newest = remember(&repo, "Quokka moves to Perth", &["--kind", "decision"]);
    let page = repo.outside("page.html");
    repo.json(&["report", "--out", page.to_str().unwrap()]);
    for text in ["Quokka moves to Hobart", "Quokka stays put"] {
        newest = id(&repo.call("supersede_learning", json!({"old_id": newest, "new_text": text})));
    }
    repo.json(&["memory", "export", "--team"]);
    repo.json(&["report"]);
    capture(&repo, "Please note that Quokka moves to Perth");
    capture(&repo, "Which file moves the stock?");

    let answer = repo.text(&["forget", &newest, "--hard-delete"]);
    for part in ["2 earlier versions", "1 captured event", "page.html", "report.html", "team.log"] {
        assert_contains(&answer, part);
    }
    assert!(files_with(repo.root(), "Quokka").is_empty());
    for page in [std::fs::read_to_string(page).unwrap(), repo.read(".almanac/report.html")] {
        assert!(!page.contains("Quokka") && page.contains("Receipts are kept"));
    }
    assert_eq!(all(&repo), ["Receipts are kept", "UserPromptSubmit · Which file moves the stock?"]);
}

#[test]
fn a_report_of_an_earlier_release_is_deleted_if_it_shows_the_memory() {
    let repo = Repo::indexed(SHOP);
    let shown = remember(&repo, "Quokka moves", &[]);
    repo.write(".almanac/report.html", format!("<li>Quokka moves {}</li>", &shown[..8]));
    repo.json(&["forget", &remember(&repo, "Another", &[]), "--hard-delete"]);
    assert!(repo.path(".almanac/report.html").exists());
    repo.json(&["forget", &shown, "--hard-delete"]);
    assert!(!repo.path(".almanac/report.html").exists());
}

#[test]
fn a_user_wide_preference_leaves_the_repository_s_queries_too() {
    let repo = Repo::indexed(SHOP);
    let preference =
        json!({"preference_key": "pet", "preference_value": "quokka", "user_wide": true});
    let preference = id(&repo.call("record_user_preference", preference));
    repo.text(&["pack", "quokka discount"]);
    assert_eq!(repo.json(&["forget", &preference, "--hard-delete"])["removed"]["queries"], 1);
    assert!(files_with(repo.root(), "quokka").is_empty());
}

#[test]
fn what_only_shares_a_word_stays_and_other_memories_are_named() {
    let repo = Repo::indexed(SHOP);
    repo.text(&["ask", "who calls discount"]);
    repo.text(&["pack", "how is the discount applied"]);
    let note = remember(&repo, "Staff get a discount on parking", &[]);
    let other = remember(&repo, "Staff get a discount on parking in May", &[]);

    let answer = repo.text(&["forget", &note, "--hard-delete"]);
    assert_contains(&answer, &other[..8]);
    assert_eq!(all(&repo).len(), 1);
    assert_eq!(column(&repo.json(&["sessions"])["exchanges"], "question"), ["who calls discount"]);
    assert_contains(&repo.text(&["get-last-context"]), "how is the discount applied");
}
