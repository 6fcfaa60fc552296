use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

fn store() -> Repo {
    let repo = Repo::new(
        "
        --- store.py
        def open_store(path):
            # The journal stays on disk because a crash must not lose an order.
            return connect(path)

        def count():
            # Counts the rows of the journal table.
            return 0
        --- docs/adr/0001-sqlite.md
        # Use SQLite for orders

        ## Status

        Accepted

        ## Decision

        `store.py` keeps orders in SQLite, because it needs no server.
        --- docs/adr/0002-queue.md
        # Send mail through a queue

        Status: Superseded by 0003

        Mail is slow.
        ",
    );
    repo.write("retry.py", "LIMIT = 3\n")
        .commit("Limit retries\n\nThe gateway bans us after five, so we stop at three.");
    repo
}

#[test]
fn a_question_finds_records_comments_and_commits() {
    let repo = store();
    repo.build();
    let decision = &repo.json(&["why", "why did we choose SQLite?"])["decisions"][0];
    assert_eq!(
        (&decision["path"], &decision["line"]),
        (&json!("docs/adr/0001-sqlite.md"), &json!(9))
    );
    assert_eq!((&decision["status"], &decision["staleness"]), (&json!("Accepted"), &json!(null)));
    assert_eq!(column(&repo.json(&["why", "journal"])["comments"], "line"), ["2"]);
    let commit = &repo.json(&["why", "why is there a retry limit"])["commits"][0];
    assert_eq!(commit["commit"], repo.git(&["rev-parse", "HEAD"]));
    assert_eq!(commit["excerpt"], "The gateway bans us after five, so we stop at three.");
}

#[test]
fn nothing_is_made_up() {
    let repo = store();
    repo.build();
    for query in ["why kubernetes for orders and mail zebras", "why", "(\"AND"] {
        assert_contains(
            &repo.text(&["why", query]),
            "No recorded reason found in 2 commit messages, 2 design documents",
        );
    }
}

#[test]
fn it_says_when_the_code_has_moved_on() {
    let repo = store();
    repo.write("store.py", "def open_store(url): ...\n").commit("Move to a server");
    repo.write("retry.py", "LIMIT = 9\n").commit("Revert \"Limit retries\"");
    repo.build();
    let staleness =
        |arguments: &[&str], list: &str| column(&repo.json(arguments)[list], "staleness");
    assert_eq!(
        staleness(&["why", "store.py"], "decisions"),
        ["store.py changed in 1 commit since"]
    );
    assert_eq!(staleness(&["why", "mail queue"], "decisions"), ["no longer in force"]);
    assert_contains(&staleness(&["why", "gateway"], "commits")[0], "reverted by");

    repo.remove("store.py").commit("Drop the store");
    repo.build();
    assert_contains(
        &staleness(&["why", "sqlite"], "decisions")[0],
        "`store.py`, which no longer exists: deleted by",
    );
}

#[test]
fn with_nothing_asked_no_commit_is_said_to_have_been_searched() {
    let text = Repo::indexed("--- a.py\nx = 1\n").text(&["why"]);
    assert_contains(&text, "No recorded reason found in 0 design documents; with a query");
}

#[test]
fn a_question_in_other_words_finds_the_reason() {
    let repo = Repo::indexed_with_vectors(
        "
        --- relay.py
        def forward(letter):
            # Big emails are prohibited, because the relay chokes.
            check(letter)

        def paint():
            # The colour table is sorted, because lookups bisect it.
            return 0
        ",
    );
    let found = repo.json(&["why", "why do we forbid large mail"]);
    assert_eq!(column(&found["comments"], "line"), ["2"]);
}
