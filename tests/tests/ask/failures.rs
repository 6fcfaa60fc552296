//! Providers that refuse, pause, stall or talk nonsense.

use std::time::Duration;

use almanac_tests::provider::{
    KEY, Provider, Reply, anthropic, anthropic_error, anthropic_event, chunk, openai, openai_error,
    status, stream,
};
use almanac_tests::{PATIENCE, assert_contains, column};
use serde_json::json;

use crate::{QUESTION, SOURCE, shop};

/// One request, a clear error, and the pack.
#[track_caller]
fn check(api: &str, reply: Reply, expected: &str) {
    // Only a stall waits for the limit. Another reply must not lose a race with it.
    let seconds = if matches!(reply, Reply::Stalled(_)) { 2 } else { PATIENCE.as_secs() };
    let provider = Provider::playing([reply]);
    let repo = shop(&format!(
        "[ask]\ntimeout_seconds = {seconds}\nmax_wait_seconds = 0\n{}",
        provider.entry(api)
    ));
    let output = repo.almanac(&["ask", QUESTION]);
    assert_contains(&output.stdout, SOURCE);
    let error = output.error(1);
    assert_contains(&error, expected);
    assert!(!error.contains(KEY) && !error.contains('\x1b'), "{error}");
    assert_eq!(provider.requests().len(), 1);
}

#[test]
fn anthropics_errors_are_explained() {
    for (code, kind, expected) in [
        (400, "invalid_request_error", "status 400, refused"),
        (401, "authentication_error", "check the key (Its words)"),
        (402, "billing_error", "out of credit"),
        (404, "not_found_error", "check `url` and the model's name"),
        (529, "overloaded_error", "status 529, unavailable"),
    ] {
        check("anthropic", status(code, "", anthropic_error(kind, "Its words")), expected);
    }
    let overloaded = anthropic_event(anthropic_error("overloaded_error", "Overloaded"));
    check("anthropic", Reply::Whole(stream(&[overloaded])), "it reported an error (Overloaded)");
    let too_long = anthropic_error("invalid_request_error", "prompt is too long: 9 tokens > 8");
    check(
        "anthropic",
        status(400, "", too_long),
        "too long for the model (prompt is too long: 9 tokens > 8); lower --max-tokens",
    );
    check(
        "anthropic",
        anthropic(&[], "max_tokens"),
        "to answer; raise the provider's `answer_tokens`",
    );
    check("anthropic", anthropic(&["A ten"], "pause_turn"), "its answer broke off");
    check("anthropic", anthropic(&[], "refusal"), "the model stopped with `refusal`");
}

#[test]
fn the_errors_of_compatible_servers_are_explained() {
    let gemini =
        json!([{"error": {"code": 429, "message": "Exhausted", "status": "RESOURCE_EXHAUSTED"}}]);
    let wait = json!({"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "41.5s"});
    let gemini_with_wait =
        json!([{"error": {"code": 429, "message": "Quota", "details": [{}, wait]}}]);
    let grok =
        json!({"code": "Client specified an invalid argument", "error": "Incorrect API key"});
    for (code, headers, body, expected) in [
        (
            401,
            "",
            openai_error("invalid_api_key", &format!("Wrong: \x1b[1m{KEY}")),
            "(Wrong: [key])",
        ),
        (429, "", openai_error("insufficient_quota", "Over quota"), "out of credit"),
        (
            429,
            "Retry-After: 90\r\n",
            openai_error("rate_limit_exceeded", "Slow"),
            "(Slow); try again in 90 s",
        ),
        (429, "", gemini_with_wait, "(Quota); try again in 41 s"),
        (429, "", gemini, "rate limited (Exhausted)"),
        (400, "", grok, "(Incorrect API key)"),
        (404, "", json!({"object": "error", "message": "No such model"}), "(No such model)"),
    ] {
        check("openai", status(code, headers, body), expected);
    }
}

#[test]
fn an_error_is_known_by_its_type_whatever_its_status() {
    let unpaid =
        json!({"error": {"message": "Over quota", "type": "insufficient_quota", "code": null}});
    let overflow =
        json!({"error": {"code": 500, "message": "Too long", "type": "exceed_context_size_error"}});
    let streamed = |event: String| Reply::Whole(stream(&[event, "\n\ndata: [DONE]\n\n".into()]));
    for (reply, expected) in [
        (status(429, "", unpaid), "out of credit"),
        (status(500, "", &overflow), "(Too long); lower --max-tokens"),
        (
            status(400, "", openai_error("context_length_exceeded", "Too long")),
            "(Too long); lower --max-tokens",
        ),
        (streamed(format!("data: {overflow}")), "(Too long); lower --max-tokens"),
        (
            streamed(format!("error: {}", json!({"code": 400, "message": "No room"}))),
            "an error (No room)",
        ),
        (
            streamed(format!("data: {}", json!({"object": "error", "message": "No room"}))),
            "an error (No room)",
        ),
    ] {
        check("openai", reply, expected);
    }
}

#[test]
fn nonsense_and_silence_give_the_pack() {
    let start = stream(&[chunk(json!({"content": "A ten"}), None)]);
    let endless = "word ".repeat(30_000);
    for (reply, expected) in [
        (Reply::Whole(String::new()), "the connection failed"),
        (Reply::Whole("no protocol\r\n\r\n".into()), "the connection failed"),
        (status(200, "", "<html>Sign in</html>"), "its reply is no streamed answer"),
        (status(502, "", "<html>Bad gateway</html>"), "status 502, unavailable"),
        (Reply::Whole(stream(&["data: {broken\n\n".into()])), "an event that is not JSON"),
        (openai(&["A ten"], "abort"), "its answer broke off: the model stopped with `abort`"),
        (openai(&["A ten"], "content_filter: RECITATION"), "its answer broke off"),
        (Reply::Whole(start.clone() + "data: [{\"error\": {}}]\n\n"), "broke off: it reported an"),
        (openai(&[" "], "stop"), "its answer was empty"),
        (openai(&[&endless], "stop"), "it wrote without end"),
        (Reply::Whole(start.clone()), "its answer broke off: the stream ended early"),
        (Reply::Stalled(String::new()), "it took too long"),
        (Reply::Stalled(start), "its answer broke off: it took too long"),
    ] {
        check("openai", reply, expected);
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let other = Provider::playing([]);
    for code in [302, 307] {
        check(
            "anthropic",
            status(code, &format!("Location: {}/\r\n", other.url), ""),
            "a redirect, which is not",
        );
    }
    assert!(other.requests().is_empty());
}

#[test]
fn the_chain_goes_through_keys_and_then_providers() {
    let limited = status(429, "Retry-After: 30\r\n", anthropic_error("rate_limit_error", "Slow"));
    let first =
        Provider::playing([limited, status(529, "", anthropic_error("overloaded_error", "Busy"))]);
    let second = Provider::playing([openai(&["A tenth."], "stop")]);
    let keys = first
        .entry("anthropic")
        .replace(&format!("'{KEY}'"), "['made-up-a', 'made-up-b', 'made-up-c']");
    let response = shop(&(keys + &second.entry("openai"))).json(&["ask", QUESTION]);
    assert_eq!(response["answer"], "A tenth.");
    assert_eq!(
        column(&response["failures"], "error"),
        ["status 429, rate limited (Slow)", "status 529, unavailable (Busy)"]
    );
    let requests = first.requests();
    assert_eq!(requests.len(), 2);
    assert_contains(&requests[1].head, "x-api-key: made-up-b");
}

/// A server may drop a connection that it kept just as the next request goes out on it.
#[test]
fn each_attempt_has_a_connection_of_its_own() {
    let kept = "HTTP/1.1 401 Unauthorized\r\nContent-Length: 2\r\n\r\n{}";
    let provider = Provider::playing([Reply::Stalled(kept.into()), openai(&["A tenth."], "stop")]);
    let keys = provider.entry("openai").replace(&format!("'{KEY}'"), "['made-up-a', 'made-up-b']");
    let response = shop(&keys).json(&["ask", QUESTION]);
    assert_eq!(response["answer"], "A tenth.");
    assert_eq!(column(&response["failures"], "error").len(), 1);
}

#[test]
fn retry_after_is_waited_for_at_most_twice() {
    let limited = |after| {
        status(
            429,
            &format!("Retry-After: {after}\r\n"),
            openai_error("rate_limit_exceeded", "Slow"),
        )
    };
    let provider = Provider::playing([limited("2"), openai(&["A tenth."], "stop")]);
    assert_eq!(shop(&provider.entry("openai")).json(&["ask", QUESTION])["answer"], "A tenth.");
    let requests = provider.requests();
    assert!(requests[1].at - requests[0].at >= Duration::from_secs(2));

    // Only a date that is understood, and past, is within a wait of 0.
    let provider = Provider::playing([(); 4].map(|()| limited("Wed, 21 Oct 2015 07:28:00 GMT")));
    shop(&format!("[ask]\nmax_wait_seconds = 0\n{}", provider.entry("openai")))
        .almanac(&["ask", QUESTION])
        .error(1);
    assert_eq!(provider.requests().len(), 3);
}
