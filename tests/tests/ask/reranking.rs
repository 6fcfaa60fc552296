//! `recall --rerank`

use almanac_tests::provider::{Provider, openai};
use almanac_tests::{Repo, assert_contains, column};

use crate::shop;

const QUERY: &str = "round prices";

fn with_memories(settings: &str) -> Repo {
    let repo = shop(settings);
    for (content, kind) in [
        ("Round prices", "decision"),
        ("Mira would round prices badly", "note"),
        ("Round prices down to whole cents in every invoice", "decision"),
    ] {
        repo.text(&["remember", content, "--kind", kind]);
    }
    repo
}

fn recalled(repo: &Repo, flags: &[&str]) -> Vec<String> {
    column(&repo.json(&[&["recall", QUERY], flags].concat())["memories"], "content")
}

#[test]
fn a_model_orders_what_it_may_see_and_only_on_request() {
    let provider = Provider::playing([(); 2].map(|()| openai(&["[2, 1]"], "stop")));
    let repo = with_memories(&provider.entry("openai"));
    let mut plain = recalled(&repo, &[]);
    assert!(provider.requests().is_empty());
    let open = Vec::from_iter((0..3).filter(|&place| !plain[place].contains("Mira")));
    plain.swap(open[0], open[1]);
    assert_eq!(recalled(&repo, &["--rerank"]), plain);
    assert_eq!(recalled(&repo, &["--rerank", "--limit", "1"]), plain[..1]);
    assert!(provider.requests().iter().all(|it| !it.body.to_string().contains("Mira")));
}

#[test]
fn rubbish_changes_nothing_and_the_user_can_send_private_memories() {
    let provider = Provider::playing([openai(&["I like [7] best"], "stop")]);
    let repo =
        with_memories(&format!("[ask]\ninclude_private = true\n{}", provider.entry("openai")));
    let text = repo.text(&["recall", QUERY, "--rerank"]);
    assert_contains(&text, "Not reranked, since small at");
    assert!(!text.contains("I like") && !text.contains("Reranked by"));
    assert_contains(&provider.requests()[0].body.to_string(), "Mira");
    assert_contains(&with_memories("").text(&["recall", QUERY, "--rerank"]), "no model is set");
}
