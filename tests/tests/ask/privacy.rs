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

#[test]
fn what_a_teammate_superseded_is_never_sent() {
    let provider = Provider::playing([(); 2].map(|()| openai(&["A tenth."], "stop")));
    let author = shop(&provider.entry("openai"));
    author.write("almanac.toml", "[memory]\nteam_log = 'team.log'\n");
    let old = author.json(&["remember", "Round down", "--about", "discount"])["id"].take();
    let old = old.as_str().unwrap();
    author.json(&["memory", "export", "--team", old]);
    author.commit("Share");
    let teammate = author.cloned();
    teammate.user_settings("[memory]\nread_team_log = true");
    let new = teammate.json(&["remember", "Round up", "--replaces", old])["id"].take();
    teammate.json(&["memory", "export", "--team", new.as_str().unwrap()]);
    author.write("team.log", teammate.read("team.log"));

    assert!(!author.text(&["ask", QUESTION]).contains("private memory"));
    author.text(&["ask", QUESTION, "--include-private"]);
    let sent = provider.requests();
    assert_eq!(sent.len(), 2);
    assert!(sent.iter().all(|request| !request.body.to_string().contains("Round down")));
    assert_contains(&author.text(&["ask", QUESTION, "--tier", "local"]), "Round down");
}
