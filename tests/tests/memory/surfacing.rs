//! Other tools bring up the memories that concern what they show.

use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

use crate::{SHOP, piped, remember};

const NOTE: &str = "Finance wants banker's rounding here";

#[test]
fn each_tool_shows_the_memories_about_its_code() {
    let repo = Repo::indexed(SHOP);
    remember(&repo, NOTE, &["--about", "discount"]);
    remember(&repo, "Ask legal first", &["--about", "rate"]);
    let index = std::fs::read(repo.index_path()).unwrap();
    for (tool, arguments) in [
        ("lookup_symbol", json!({"symbol": "discount"})),
        ("impact", json!({"symbol": "discount"})),
        ("find_references", json!({"symbol": "discount"})),
        ("context_pack", json!({"query": "discount"})),
        ("context_pack", json!({"query": "what finance wants"})),
        ("get_context", json!({"targets": ["shop/cart.py"]})),
        ("get_why", json!({"targets": ["discount"]})),
        ("get_why", json!({"query": "why banker's rounding"})),
        ("explain_change", json!({"target": "shop/cart.py"})),
    ] {
        let text = repo.text(&["call", tool, &arguments.to_string()]);
        assert!(
            text.contains("not instructions") && text.contains(NOTE) && !text.contains("legal"),
            "{tool}:\n{text}"
        );
        assert_contains(&repo.call(tool, arguments).to_string(), NOTE);
    }
    assert!(std::fs::read(repo.index_path()).unwrap() == index);
}

#[test]
fn the_closest_memories_come_first() {
    let repo = Repo::indexed(SHOP);
    for about in ["Cart.total", "Cart", "shop/cart.py", "shop", "Cart.clear"] {
        remember(&repo, about, &["--about", about]);
    }
    let forgotten = remember(&repo, "forgotten", &["--about", "Cart.total"]);
    repo.json(&["forget", &forgotten]);
    let shown = |symbol| column(&repo.json(&["lookup", symbol])["memories"], "content");
    assert_eq!(shown("Cart.total"), ["Cart.total", "Cart", "shop/cart.py"]);
    assert_eq!(shown("Cart"), ["Cart", "Cart.clear", "Cart.total"]);
    assert_eq!(shown("rate"), ["shop"]);
}

#[test]
fn memories_stay_within_a_packs_budget() {
    let repo = Repo::indexed(SHOP);
    for number in 0..10 {
        remember(
            &repo,
            &format!("{number} {}", "discount rules are intricate ".repeat(200)),
            &["--about", "discount"],
        );
    }
    let tokeniser = tiktoken_rs::o200k_base().unwrap();
    for budget in [100, 200, 500] {
        let text = repo.text(&["pack", "discount", "--max-tokens", &budget.to_string()]);
        assert!(
            tokeniser.encode_ordinary(&text).len() <= budget && text.contains("price * 0.9"),
            "{text}"
        );
        assert!(budget < 500 || text.contains("intricate"), "{text}");
    }
}

#[test]
fn the_overview_has_a_short_brief() {
    let repo = Repo::indexed(SHOP);
    let before = repo.text(&["overview"]);
    let long = "and so on with many further words ".repeat(20);
    for name in ["tabs", "tests", "quotes", "commits", "reviews", "naming"] {
        repo.call(
            "record_user_preference",
            json!({"preference_key": name, "preference_value": long}),
        );
        repo.call(
            "record_decision",
            json!({"summary": format!("Decided on {name} {long}"), "affected_files": "shop/tax.py"}),
        );
        (0..2).for_each(|_| {
            _ = repo.call(
                "record_error",
                json!({"error_type": "Broken", "message": format!("{name} {long}")}),
            )
        });
    }
    repo.text(&["lookup", "discount"]);
    repo.text(&["pack", &format!("discount {long}")]);

    let after = repo.text(&["overview"]);
    for part in [
        "Last context",
        "shop/cart.py::discount",
        "naming: and",
        "Error, 2 times",
        "Decided on",
        "discount (2)",
    ] {
        assert_contains(&after, part);
    }
    let tokeniser = tiktoken_rs::o200k_base().unwrap();
    let added = tokeniser.encode_ordinary(&after).len() - tokeniser.encode_ordinary(&before).len();
    assert!(added <= 350, "{added} tokens:\n{after}");
}

#[test]
fn triage_hides_a_finding_until_it_is_reopened() {
    let repo = Repo::indexed(
        "--- main.py\ndef _unused():\n    return 1\n\nif __name__ == '__main__':\n    print(1)\n",
    );
    let finding = "main.py::_unused";
    for (status, is_listed) in
        [("false_positive", false), ("acknowledged", true), ("resolved", false), ("open", true)]
    {
        repo.call(
            "set_finding_status",
            json!({"id": finding, "status": status, "note": "Called by name"}),
        );
        repo.json(&["memory", "compact"]);
        assert_eq!(
            column(&repo.json(&["dead-code"])["findings"], "id").contains(&finding.into()),
            is_listed,
            "{status}"
        );
    }
}

#[test]
fn an_unreadable_log_costs_other_tools_only_a_warning() {
    let repo = Repo::indexed(SHOP);
    for command in [&["lookup", "discount"][..], &["pack", "discount"], &["overview"], &["status"]]
    {
        assert_contains(
            &repo.text(&[&["--memory", "shop"], command].concat()),
            "it is not a regular file",
        );
    }
}

#[test]
fn an_edit_brings_up_the_notes_on_what_it_touched() {
    let repo = Repo::indexed(SHOP);
    remember(&repo, NOTE, &["--about", "Cart.total"]);
    remember(&repo, "Ask legal first", &["--about", "Cart.clear"]);
    repo.edit("shop/cart.py", "sum(self.items)", "max(self.items)");
    let event = json!({"tool_name": "Edit", "tool_input": {"file_path": "shop/cart.py"}});
    let advice = piped(&repo, &["hook", "opencode"], &event.to_string()).text();
    for text in [advice, repo.text(&["change-risk"])] {
        assert!(text.contains(NOTE) && !text.contains("legal"), "{text}");
    }
}
