//! What is sent to whom, and how an answer is shown.

use std::io::Read;
use std::process::Stdio;

use almanac_tests::provider::{KEY, Provider, Reply, anthropic, chunk, openai, stream};
use almanac_tests::{Output, Process, assert_contains, assert_text, column};
use serde_json::json;

use crate::{QUESTION, SOURCE, shop};

#[test]
fn anthropic_gets_the_pack_and_its_citations_are_checked() {
    let pieces = ["A tenth off [shop/pri", "ces.py:1-2], \x1b[31mtaxed [shop/tax.py:7]."];
    let provider = Provider::playing([anthropic(&pieces, "end_turn")]);
    let output = shop(&provider.entry("anthropic")).almanac(&["ask", "--verbose", QUESTION]);
    assert_contains(
        &output.stderr,
        "tier standard: score 1 (explanation)\nalmanac: asking small at 127.0.0.1:",
    );
    assert_text(
        output.text().split("Written by small at 127.0.0.1:").next().unwrap(),
        "
        A tenth off [shop/prices.py:1-2], taxed [shop/tax.py:7].

        Sources: shop/prices.py:1-2
        Cited but not in the pack, so unverified: shop/tax.py:7
        ",
    );
    let request = provider.requests().remove(0);
    for part in
        ["post /v1/messages ", "anthropic-version: 2023-06-01", &format!("x-api-key: {KEY}")]
    {
        assert_contains(&request.head, part);
    }
    assert!(request.body["stream"] == true && request.body["max_tokens"].is_u64());
    assert_contains(request.body["messages"][0]["content"].as_str().unwrap(), SOURCE);
}

#[test]
fn compatible_servers_are_understood() {
    let reasoning = chunk(json!({"reasoning_content": "Pondering.", "content": null}), None);
    let text_with_its_end =
        chunk(json!({"role": "assistant", "content": "A tenth."}), Some("stop"));
    for (base, reply) in [
        ("/v1", openai(&["A ", "tenth."], "stop")),
        ("/v1beta/openai/", Reply::Whole(stream(&[text_with_its_end.replace('\n', "\r\n")]))),
        (
            "/v1",
            Reply::Whole(stream(&[
                ": alive\n\n".into(),
                reasoning,
                text_with_its_end,
                "data: [DONE]".into(),
            ])),
        ),
    ] {
        let provider = Provider::playing([reply]);
        let entry =
            provider.entry("openai").replace(&provider.url, &format!("{}{base}", provider.url));
        assert_eq!(shop(&entry).json(&["ask", QUESTION])["answer"], "A tenth.");
        let request = provider.requests().remove(0);
        assert_contains(
            &request.head,
            &format!("post {}/chat/completions ", base.trim_end_matches('/')),
        );
        assert_contains(&request.head, &format!("authorization: bearer {KEY}"));
        assert_eq!(column(&request.body["messages"], "role"), ["system", "user"]);
    }
}

#[test]
fn text_is_shown_before_the_answer_ends() {
    let provider =
        Provider::playing([Reply::Stalled(stream(&[chunk(json!({"content": "A tenth"}), None)]))]);
    let repo = shop(&provider.entry("openai"));
    let mut child =
        Process::spawn(repo.command("almanac").args(["ask", QUESTION]).stdout(Stdio::piped()));
    let mut start = [0; 7];
    child.stdout.as_mut().unwrap().read_exact(&mut start).unwrap();
    assert_eq!((&start, child.try_wait().unwrap()), (b"A tenth", None));
}

#[test]
fn each_tier_has_its_model_and_lookups_stay_local() {
    let provider = Provider::playing([openai(&["One."], "stop"), openai(&["Two"], "length")]);
    let repo = shop(&(provider.entry("openai") + "expert = 'large'"));
    assert_eq!(repo.text(&["ask", "who calls discount?"]), repo.text(&["lookup", "discount"]));
    assert_eq!(repo.json(&["ask", "what breaks if I change discount"])["tool"], "impact");
    assert_contains(&repo.text(&["ask", "--tier", "local", QUESTION]), SOURCE);
    assert_contains(&repo.text(&["ask", "why zzyzx"]), "No model was asked");
    assert_contains(&repo.almanac(&["ask", " "]).error(2), "the question is empty");
    assert!(provider.requests().is_empty());

    assert_contains(&repo.text(&["ask", "why is there a discount"]), "cites none of the code");
    let cut = repo.json(&["ask", "how would I refactor discount across the shop"]);
    assert_eq!((&cut["tier"], &cut["meta"]["truncated"]), (&json!("expert"), &json!(true)));
    let models: Vec<_> =
        provider.requests().into_iter().map(|mut request| request.body["model"].take()).collect();
    assert_eq!(models, ["small", "large"]);
}

#[test]
fn neither_a_repository_nor_the_environment_names_a_provider() {
    let provider = Provider::playing([]);
    let repo = shop("");
    repo.write("almanac.toml", provider.entry("openai"));
    let mut command = repo.command("almanac");
    for service in ["ANTHROPIC", "OPENAI"] {
        command
            .env(format!("{service}_API_KEY"), KEY)
            .env(format!("{service}_BASE_URL"), &provider.url);
    }
    let output = Output::of(command.args(["ask", QUESTION]));
    assert_contains(&output.stderr, "nothing was sent");
    let text = output.text();
    assert_contains(&text, SOURCE);
    assert_contains(&text, "`ask.providers` is ignored: a repository may not set it");
    assert!(provider.requests().is_empty());
}

#[test]
fn a_key_comes_from_a_named_variable_and_is_never_shown() {
    let provider =
        Provider::playing([openai(&["Your key is ", &KEY[..6], &KEY[6..], "."], "stop")]);
    let repo = shop(
        &provider
            .entry("openai")
            .replace(&format!("keys = '{KEY}'"), "key_variables = 'ALMANAC_TEST_KEY'"),
    );
    assert_contains(
        &repo.almanac(&["ask", QUESTION]).error(1),
        "none of its `key_variables` is set",
    );
    let text =
        Output::of(repo.command("almanac").env("ALMANAC_TEST_KEY", KEY).args(["ask", QUESTION]))
            .text();
    assert_contains(&text, "Your key is [key].");
    assert_contains(&repo.text(&["sessions"]), "> Your key is [key].");
}
