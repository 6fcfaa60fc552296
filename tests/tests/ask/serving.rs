//! `ask` as a tool, and what a server says of its reach.

use almanac_tests::provider::{Provider, openai, status};
use almanac_tests::{Repo, assert_contains};
use serde_json::json;

use crate::{QUESTION, SOURCE, shop};

#[test]
fn an_agent_gets_the_answer_under_its_grounds_and_else_the_pack() {
    let provider = Provider::playing([
        openai(&["A tenth [shop/prices.py:2]."], "stop"),
        openai(&["Bananas."], "stop"),
        status(401, "", "{}"),
    ]);
    let repo = shop(&provider.entry("openai"));
    repo.text(&["remember", "Mira botched this", "--about", "discount"]);
    assert!(!repo.serve(&[]).offers("ask"));
    let mut server = repo.serve(&["--tools", "+ask"]);
    let mut ask = |question| server.call("ask", json!({"question": question})).unwrap();
    let cited = ask(QUESTION);
    assert!(cited.starts_with("Sources: shop/prices.py:2\nWritten by small"), "{cited}");
    assert_contains(&cited, "> A tenth");
    assert!(ask(QUESTION).starts_with("The answer cites none of the code"));
    let failed = ask(QUESTION);
    assert!(failed.starts_with("No answer from small") && failed.contains(SOURCE), "{failed}");
    assert_contains(&ask("who calls discount"), "Mira botched this");
    let sent = provider.requests();
    assert!(sent.len() == 3 && sent.iter().all(|it| !it.body.to_string().contains("Mira")));
}

#[test]
fn a_stale_pack_is_said_first_and_once() {
    let provider = Provider::playing([(); 2].map(|()| openai(&["A tenth."], "stop")));
    let repo = shop(&provider.entry("openai"));
    repo.edit("shop/prices.py", "0.9", "0.85");
    let arguments = json!({"question": QUESTION}).to_string();
    for text in [repo.text(&["ask", QUESTION]), repo.text(&["call", "ask", &arguments])] {
        assert!(text.starts_with("Stale, shown as indexed: shop/prices.py"), "{text}");
        assert!(text.contains("A tenth.") && text.matches("Stale").count() == 1, "{text}");
    }
}

#[test]
fn only_a_tool_that_can_reach_a_provider_is_open_to_the_world() {
    let open = |repo: Repo| {
        let tools = repo.serve(&["--tools", "core,ask"]).tools();
        let tools = tools.as_array().unwrap().iter();
        let open = tools.filter(|tool| tool["annotations"]["openWorldHint"] == true);
        Vec::from_iter(open.map(|tool| tool["name"].as_str().unwrap().to_owned()))
    };
    assert_eq!(open(shop("")), [""; 0]);
    assert_eq!(open(shop(&Provider::playing([]).entry("openai"))), ["recall", "ask"]);
}
