//! `imagine`

use almanac_tests::provider::{Provider, openai};
use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

use crate::{all, empty, remember};

const SCENARIO: &str = "what if we remove discount";

fn shop() -> (Repo, [String; 2]) {
    let repo = Repo::indexed(
        "
        --- shop/prices.py
        def discount(price):
            return price * 0.9

        def cart_total(prices):
            return sum(discount(price) for price in prices)
        --- tests/test_prices.py
        from shop.prices import cart_total

        def test_total():
            assert cart_total([]) == 0
        ",
    );
    let decision = remember(
        &repo,
        "Finance requires the tenth off",
        &["--about", "discount", "--kind", "decision"],
    );
    let note = remember(&repo, "Mira botched this", &["--about", "cart_total"]);
    (repo, [decision, note])
}

#[test]
fn the_graph_and_the_memories_answer_and_nothing_is_stored() {
    let (repo, [decision, note]) = shop();
    let wrong = remember(&repo, "We may remove the discount", &[]);
    repo.text(&["forget", &wrong]);
    let before = all(&repo);
    let answer = repo.json(&["imagine", SCENARIO]);
    assert_eq!(answer["sources"], json!(["shop/prices.py::discount", decision, note]));
    assert_eq!(column(&answer["effects"][0]["users"], "id"), ["shop/prices.py::cart_total"]);
    assert_eq!(answer["effects"][0]["test_files"], json!(["tests/test_prices.py"]));
    assert!(repo.text(&["imagine", SCENARIO]).starts_with("Derived from"));
    assert_eq!(all(&repo), before);

    assert_contains(&repo.text(&["imagine", "drop `cart_totl`"]), "no definition of `cart_totl`");
    assert_contains(&repo.text(&["imagine", "zebras migrate"]), "No code and no memory");
    assert_contains(&repo.almanac(&["imagine", " "]).error(2), "`scenario` must say");
    assert_contains(&empty().text(&["imagine", SCENARIO]), "From memories alone");
}

#[test]
fn only_guesses_that_rest_on_evidence_are_shown_and_private_notes_stay() {
    let answer = "cart_total breaks [1]\nBananas are yellow [1]\ncart_total needs tax_rate [1]\nFinance requires it [2]";
    let provider = Provider::playing([answer, "Bananas."].map(|it| openai(&[it], "stop")));
    let (repo, [decision, _]) = shop();
    repo.user_settings(&provider.entry("openai"));
    assert_eq!(
        repo.json(&["imagine", SCENARIO])["guesses"],
        json!([
            {"text": "cart_total breaks", "sources": ["shop/prices.py::discount"]},
            {"text": "Finance requires it", "sources": [decision]},
        ])
    );
    let text = repo.text(&["imagine", SCENARIO]);
    assert!(!text.contains("Bananas") && text.contains("Mira") && text.contains("were not used"));
    assert!(provider.requests().iter().all(|it| !it.body.to_string().contains("Mira")));
}
