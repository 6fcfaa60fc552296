//! The last context, the profile, hook events and the counts.

use almanac_tests::{Output, Repo, assert_contains, column};
use serde_json::json;

use crate::{SHOP, all, empty, files_with, log, piped, remember};

#[test]
fn another_agent_can_resume() {
    let repo = Repo::indexed(SHOP);
    for question in ["why is there a discount", "how is the discount applied", "tax rate"] {
        repo.text(&["pack", question]);
    }
    repo.text(&["lookup", "Cart"]);
    assert!(!log(&repo).exists());

    let last = repo.call("get_last_context", json!({}))["contexts"].take();
    assert_eq!(
        (column(&last, "query"), &last[0]["symbols"][0]),
        (vec!["tax rate".into()], &"shop/tax.py::rate".into())
    );
    let history = repo.call("get_session_history", json!({"limit": 2}));
    assert_eq!(column(&history["queries"], "operation"), ["lookup", "pack"]);
    let profile = repo.call("get_user_profile", json!({}));
    assert_eq!(
        (&profile["depth"], &profile["topics"][0]),
        (&"detailed".into(), &json!({"name": "discount", "count": 2}))
    );
}

#[test]
fn it_can_be_switched_off_and_never_fails_a_query() {
    let repo = Repo::indexed(SHOP);
    Output::of(
        repo.command("almanac").env("ALMANAC_BOOKKEEPING", "false").args(["pack", "discount"]),
    )
    .text();
    assert!(!log(&repo).parent().unwrap().exists());

    std::fs::create_dir_all(log(&repo).with_added_extension("activity")).unwrap();
    assert_eq!(repo.json(&["lookup", "discount"])["meta"]["warnings"], json!([]));
}

#[test]
fn it_is_bounded_and_keeps_the_totals() {
    let repo = Repo::indexed(SHOP);
    repo.text(&["pack", "tax rate"]);
    let mut server = repo.serve(&[]);
    (0..1500)
        .for_each(|_| _ = server.call("lookup_symbol", json!({"symbol": "discount"})).unwrap());
    remember(&repo, "Counted", &["--tier", "semantic"]);

    assert!(log(&repo).with_added_extension("activity").metadata().unwrap().len() < 130 * 1024);
    assert_eq!(repo.call("get_last_context", json!({}))["contexts"][0]["query"], "tax rate");
    let counts = repo.json(&["status"])["memory"].take();
    assert_eq!([&counts["operations"]["lookup"], &counts["operations"]["remember"]], [1500, 1]);
    assert_eq!([&counts["memories"], &counts["tiers"]["semantic"]], [1, 1]);
}

#[test]
fn a_repositorys_preference_goes_before_the_users() {
    let repo = empty();
    let other = empty();
    let state = |key, value, user_wide| {
        repo.call(
            "record_user_preference",
            json!({"preference_key": key, "preference_value": value, "user_wide": user_wide}),
        )
    };
    state("indent", "two spaces", false);
    state("Indent", "tabs", false);
    state("indent", "four spaces", true);
    let tone = crate::id(&state("tone", "terse", true));
    let values = |root: &Repo| {
        column(
            &repo.json(&["--root", root.root().to_str().unwrap(), "get-user-profile"])["preferences"],
            "value",
        )
    };
    assert_eq!(values(&repo), ["tabs", "terse"]);
    assert_eq!(values(&other), ["terse", "four spaces"]);
    repo.json(&["forget", &tone, "--hard-delete"]);
    assert!(files_with(&repo.home(), "terse").is_empty());
}

#[test]
fn hook_events_become_episodes() {
    let repo = Repo::indexed(SHOP);
    let token = ["gh", "p_0123456789abcdefghijABCDEFGHIJ012345"].concat();
    let edit = json!({"file_path": repo.path("shop/tax.py")});
    for event in [
        json!({"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": format!("Push with {token}")}),
        json!({"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": edit, "tool_response": "long"}),
        json!({"type": "session.idle", "properties": {"sessionID": "s2"}}),
    ] {
        assert_eq!(piped(&repo, &["memory", "capture"], &format!("{event:#}")).text(), "");
    }
    assert_eq!(
        all(&repo),
        [
            "PostToolUse · Edit · shop/tax.py",
            "UserPromptSubmit · Push with REDACTED",
            "session.idle"
        ]
    );
    let found = repo.call("episodic_search", json!({"query": "tax"}))["memories"][0].take();
    assert_eq!(
        [&found["tier"], &found["source"], &found["about"][0]["id"]],
        ["sensory", "hook", "shop/tax.py"]
    );

    // Status 2 would make some clients block the action that the hook is for.
    assert_contains(
        &piped(&repo, &["memory", "capture"], "{\"event\": \"a\"} [").error(1),
        "as JSON",
    );
    assert_contains(&piped(&repo, &["memory", "capture"], "[1]").error(1), "hook_event_name");
    assert_eq!(all(&repo).len(), 3);
}

#[test]
fn text_that_was_cut_inside_an_emoji_is_captured_and_imported() {
    let repo = crate::empty();
    crate::piped(&repo, &["memory", "capture"], r#"{"event": "Stop", "prompt": "done \ud83d"}"#)
        .text();
    let record = crate::record(1, "cut HALF").to_string().replace("HALF", r"\ud83d");
    crate::piped(&repo, &["memory", "import"], &record).text();
    assert_eq!(crate::all(&repo), ["Stop · done \u{fffd}", "cut \u{fffd}"]);
}
