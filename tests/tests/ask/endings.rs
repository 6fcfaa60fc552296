//! Whether an answer is whole, and whether the model saw the whole pack.

use almanac_tests::provider::{
    Provider, Reply, anthropic, anthropic_error, chunk, openai, status, stream,
};
use almanac_tests::{assert_contains, column};
use serde_json::{Value, json};

use crate::{QUESTION, shop};

const DONE: &str = "data: [DONE]\n\n";

fn ask(events: &[String]) -> Value {
    let provider = Provider::playing([Reply::Whole(stream(events))]);
    shop(&provider.entry("openai")).json(&["ask", QUESTION])
}

#[test]
fn text_in_parts_is_kept_and_reasoning_is_not() {
    let thought = json!({"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]});
    let response = ask(&[
        chunk(json!({"content": [thought, {"type": "text", "text": "Never"}]}), None),
        chunk(json!({"content": " twice."}), Some("eos")),
    ]);
    assert_eq!(response["answer"], "Never twice.");
    assert_eq!(response["meta"]["truncated"], false);
}

#[test]
fn an_end_without_a_reason_is_marked_on_the_screen_and_in_the_sessions() {
    let events = [chunk(json!({"content": "Safe, except"}), None), DONE.into()];
    let provider = Provider::playing([Reply::Whole(stream(&events))]);
    let repo = shop(&provider.entry("openai"));
    assert_contains(&repo.text(&["ask", QUESTION]), "The answer may be cut short");
    assert_contains(&repo.text(&["sessions"]), "The answer may be cut short");
}

#[test]
fn a_clean_end_does_not_take_back_a_cut() {
    let cut = chunk(json!({"content": "Safe, except"}), Some("model_length"));
    let response = ask(&[cut, chunk(json!({}), Some("stop")), DONE.into()]);
    assert_eq!(response["meta"]["truncated"], true);
}

#[test]
fn a_pack_that_ollama_cut_is_told_by_its_count() {
    for (read, is_cut) in [(20, true), (4096, true), (4097, false), (700, false)] {
        let usage = json!({"system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": read}});
        let response = ask(&[
            chunk(json!({"content": "A tenth [shop/prices.py:2]."}), Some("stop")),
            format!("data: {usage}\n\n"),
        ]);
        let meta = &response["meta"];
        assert_eq!(meta["truncated"], is_cut, "{read}");
        assert_eq!(meta["warnings"].to_string().contains("only part of the pack"), is_cut);
        assert_eq!(response["citations"][0]["verified"], !is_cut);
    }
}

#[test]
fn a_server_that_refuses_to_count_is_asked_without_that() {
    let refusal = json!({"message": {"detail": [{"loc": ["body", "stream_options"]}]}});
    let provider = Provider::playing([status(422, "", refusal), openai(&["A tenth."], "stop")]);
    assert_eq!(shop(&provider.entry("openai")).json(&["ask", QUESTION])["answer"], "A tenth.");
    let requests = provider.requests();
    assert_eq!(requests[0].body["stream_options"]["include_usage"], true);
    assert!(requests[1].body.get("stream_options").is_none());
}

#[test]
fn anthropic_gets_as_much_room_as_the_model_or_the_user_allows() {
    let words = "max_tokens: 32000 > 4096, which is the maximum allowed number of output tokens";
    let provider = Provider::playing([
        status(400, "", anthropic_error("invalid_request_error", words)),
        anthropic(&["A tenth."], "end_turn"),
        anthropic(&["A tenth."], "end_turn"),
    ]);
    for setting in ["", "answer_tokens = 64000"] {
        let response = shop(&(provider.entry("anthropic") + setting)).json(&["ask", QUESTION]);
        assert!(column(&response["failures"], "error").is_empty());
    }
    let rooms: Vec<_> =
        provider.requests().iter().map(|it| it.body["max_tokens"].clone()).collect();
    assert_eq!(rooms, [32_000, 4096, 64_000]);
}
