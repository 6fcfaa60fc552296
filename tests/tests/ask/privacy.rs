//! Which memories a provider is sent.

use almanac_tests::assert_contains;
use almanac_tests::provider::{Provider, openai};

use crate::{QUESTION, shop};

#[test]
fn private_memories_are_sent_only_when_asked_for() {
    let provider = Provider::playing([(); 2].map(|()| openai(&["A tenth."], "stop")));
    let repo = shop(&provider.entry("openai"));
    repo.text(&["remember", "Mira botched this", "--about", "discount"]);
    repo.text(&["remember", "Round down", "--about", "discount", "--kind", "decision"]);
    assert_contains(&repo.text(&["ask", QUESTION]), "Left out 1 private memory");
    repo.text(&["ask", QUESTION, "--include-private"]);
    let sent: Vec<_> = provider.requests().iter().map(|it| it.body.to_string()).collect();
    assert!(sent[0].contains("Round down") && !sent[0].contains("Mira"));
    assert_contains(&sent[1], "Mira botched this");
    assert_contains(&repo.text(&["ask", QUESTION, "--tier", "local"]), "Mira botched this");
}
