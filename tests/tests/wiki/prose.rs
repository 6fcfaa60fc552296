//! A model's summaries: checked, kept while their code is unchanged, and shown by other tools.

use almanac_tests::provider::{Provider, openai, openai_error, status};
use almanac_tests::{Repo, assert_contains};
use serde_json::json;

use crate::{SHOP, STOCK, WEB, pages, write};

const ON_ALL: &str = "It sells tea [README.md:3].";
const ON_STOCK: &str = "`Store` finds tea [shop/stock.py:4]. --> <b>![x](y)";
const ON_WEB: &str = "It shows a tea [shop/web/__init__.py:8-9].";

fn configure(repo: &Repo, answers: &[&str]) -> Provider {
    let provider = Provider::playing(answers.iter().map(|answer| openai(&[answer], "stop")));
    repo.user_settings(&provider.entry("openai"));
    provider
}

#[test]
fn only_modules_whose_code_changed_are_asked_about_again() {
    let repo = Repo::indexed(SHOP);
    repo.call("remember", json!({"content": "Mind the zebras", "about": ["shop/stock.py"]}));
    let provider = configure(&repo, &[ON_ALL, ON_STOCK, ON_WEB, ON_ALL, "Now [shop/stock.py:1]."]);
    assert_eq!(write(&repo, &[])["summaries"], 3);
    let sent: Vec<_> = provider.requests().iter().map(|it| it.body.to_string()).collect();
    assert_contains(&sent[1], "4:     def find(self, name):");
    assert!(!sent.concat().contains("zebras"));
    let page = &pages(&repo)[STOCK];
    assert_contains(page, r"`Store` finds tea \[shop/stock.py:4\]. --&gt; &lt;b&gt;!\[x\](y)");
    assert_contains(page, "Written by small. ");
    assert_eq!(page.matches("-->").count() - page.matches("-->|").count(), 2);

    assert_eq!(write(&repo, &[])["written"], json!([]));
    assert_eq!(provider.requests().len(), 0);
    repo.edit("shop/stock.py", "return name", "return None").build();
    assert_eq!(write(&repo, &[])["written"], json!(["README.md", STOCK]));
    assert_eq!(provider.requests().len(), 2);
}

#[test]
fn overview_and_context_show_a_summary_until_its_code_changes() {
    let repo = Repo::indexed(SHOP);
    let _provider = configure(&repo, &[ON_ALL, ON_STOCK, ON_WEB]);
    write(&repo, &[]);
    let is_shown = |arguments: &[&str]| repo.text(arguments).contains("A model's summary (small");
    let shown = || {
        [&["overview"][..], &["context", "shop/stock.py"], &["overview", "shop/web"]].map(is_shown)
    };
    assert_eq!(shown(), [true; 3]);
    assert_eq!(repo.json(&["overview"])["model_summary"]["text"], ON_ALL);
    repo.edit("shop/stock.py", "return name", "return None");
    assert_eq!(shown(), [false, false, true]);
    repo.build();
    assert_eq!(shown(), [false, false, true]);
    repo.write("shop/web/cart.py", "def add(): ...\n");
    assert_eq!(shown(), [false; 3]);
}

#[test]
fn pages_carry_their_summaries_to_a_machine_without_a_model() {
    let repo = Repo::indexed(SHOP);
    let _provider = configure(&repo, &[ON_ALL, ON_STOCK, ON_WEB]);
    repo.text(&["wiki", "--out", "wiki"]);
    repo.commit("Add the wiki");
    let clone = repo.cloned();
    clone.edit("shop/stock.py", "return name", "return None").build();
    assert_eq!(clone.json(&["wiki", "--out", "wiki"])["summaries"], 1);
    assert_contains(&clone.text(&["context", "shop/web"]), ON_WEB);
    assert!(!clone.read(&format!("wiki/{STOCK}")).contains("finds tea"));
    assert_eq!(write(&clone, &[])["summaries"], 0);
}

#[test]
fn a_summary_without_true_citations_is_dropped() {
    let repo = Repo::indexed(SHOP);
    let _provider =
        configure(&repo, &["Tea.", "Tea [shop/stock.py:1] [shop/stock.py:90].", ON_WEB]);
    let result = write(&repo, &[]);
    assert_eq!(result["summaries"], 1);
    assert_contains(
        &result["meta"]["warnings"].to_string(),
        "No summary for the repository, shop/stock.py:",
    );
    assert!(pages(&repo)[WEB].contains("It shows") && !pages(&repo)[STOCK].contains("by a model"));
}

#[test]
fn a_failing_provider_is_asked_once_and_the_pages_are_written() {
    let repo = Repo::indexed(SHOP);
    let provider = Provider::playing([status(401, "", openai_error("invalid_api_key", "No"))]);
    repo.user_settings(&provider.entry("openai"));
    let result = write(&repo, &[]);
    assert_eq!((pages(&repo).len(), provider.requests().len()), (4, 1));
    assert_contains(&result["meta"]["warnings"].to_string(), "No answer from");
}

#[test]
fn nothing_is_sent_unless_the_user_wants_it() {
    let repo = Repo::indexed(SHOP);
    let provider = configure(&repo, &[ON_ALL]);
    write(&repo, &["--no-prose"]);
    repo.user_settings("").write("almanac.toml", provider.entry("openai"));
    write(&repo, &[]);
    assert_eq!(provider.requests().len(), 0);
}
