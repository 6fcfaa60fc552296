//! The project's rule files and decision records are recalled like notes.

use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

use crate::{empty, recalled};

const AGENTS: &str = "# Testing\r\n\r\n- Never mock the database.\r\n  Use a container.\r\n\
    - Snapshots live beside their tests.\r\n\r\n<!-- almanac:start -->\r\nCall lookup first.\r\n\
    <!-- almanac:end -->\r\n";

fn sources(repo: &Repo, query: &str) -> Vec<String> {
    column(&repo.json(&["recall", query])["memories"], "source")
}

#[test]
fn each_rule_is_recalled_with_its_source_before_any_build() {
    let repo = empty();
    repo.write("AGENTS.md", AGENTS)
        .write("CLAUDE.md", AGENTS)
        .write(".cursor/rules/ui.mdc", "---\nglobs: widgets\n---\nButtons are purple.\n")
        .write("docs/adr/1.md", "# Queue\n## Status\nSuperseded by 2\n## Decision\nUse Kafka.\n")
        .write("docs/adr/2.md", "# Queue\n## Status\nAccepted\n## Decision\nUse Postgres.\n");
    assert_eq!(
        recalled(&repo, "mock database"),
        ["Testing: Never mock the database.\n  Use a container."]
    );
    assert_contains(&repo.text(&["recall", "snapshots"]), "from AGENTS.md:5");
    assert_eq!(sources(&repo, "buttons"), [".cursor/rules/ui.mdc:4"]);
    assert_eq!(sources(&repo, "queue"), ["docs/adr/2.md:1"]);
    for query in ["lookup", "widgets", "kafka"] {
        assert!(recalled(&repo, query).is_empty(), "{query}");
    }
    assert_eq!(repo.text(&["memory", "export"]), "");
}

#[test]
fn a_server_follows_edits_to_the_rules_of_any_folder() {
    let repo = Repo::indexed("--- web/AGENTS.md\nButtons are purple.\n");
    let mut server = repo.serve(&[]);
    assert_contains(&server.call("recall", json!({"query": "buttons"})).unwrap(), "purple");
    repo.write("web/AGENTS.md", "Buttons are green.\n");
    assert_contains(&server.call("recall", json!({"query": "buttons"})).unwrap(), "green");
}
