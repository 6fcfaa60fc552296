//! The HTTP transport and its guards, on loopback.

use std::io::Write;

use almanac_tests::{HttpServer, Repo, assert_contains, entries, eventually, handshake};
use serde_json::json;

use crate::APP;

const TOKEN: &str = "a-token-for-this-test";

#[test]
fn it_needs_only_the_artifact_and_keeps_no_session() {
    let built = Repo::indexed(APP);
    let empty = Repo::without_git("");
    std::fs::copy(built.index_path(), empty.outside("copy.alm")).unwrap();
    let server = HttpServer::spawn(
        empty.command("almanac").arg("--index").arg(empty.outside("copy.alm")).arg("serve"),
    );

    let response = server.post("initialize", handshake(), &[]);
    assert!(response.status == 200 && !response.head.contains("mcp-session-id"), "{response:?}");
    let result = server
        .result("tools/call", json!({"name": "lookup_symbol", "arguments": {"symbol": "greet"}}));
    assert_eq!(result["content"][0]["text"], built.text(&["lookup", "greet"]));
    assert_eq!(entries(empty.root()).len(), 0);
}

#[test]
fn it_offers_no_tool_that_writes() {
    let repo = Repo::new("");
    let server = HttpServer::spawn(repo.command("almanac").args(["serve", "--tools", "all"]));
    let tools = server.result("tools/list", json!({}))["tools"].take();
    assert!(
        tools.as_array().unwrap().iter().all(|tool| tool["annotations"]["readOnlyHint"] == true)
    );
    assert_eq!(tools, repo.serve(&["--tools", "all", "--read-only"]).tools());
}

#[test]
fn health_and_metrics_follow_the_artifact_and_the_calls() {
    let repo = Repo::new(APP);
    let server = HttpServer::spawn(repo.command("almanac").arg("serve"));
    let lookup = || {
        server.result(
            "tools/call",
            json!({"name": "lookup_symbol", "arguments": {"symbol": "greet"}}),
        )
    };
    assert_eq!((server.get("/healthz", &[]).status, &lookup()["isError"]), (503, &json!(true)));
    repo.build();
    assert_eq!((server.get("/healthz", &[]).status, &lookup()["isError"]), (200, &json!(false)));

    let metrics = server.get("/metrics", &[]).body;
    for line in [
        r#"almanac_tool_calls_total{tool="lookup_symbol",outcome="ok"} 1"#,
        r#"almanac_tool_calls_total{tool="lookup_symbol",outcome="error"} 1"#,
        r#"almanac_tool_call_seconds_bucket{tool="lookup_symbol",le="+Inf"} 2"#,
        &format!(r#"almanac_artifact_info{{commit="{}"}} 1"#, repo.git(&["rev-parse", "HEAD"])),
    ] {
        assert_contains(&metrics, &format!("\n{line}\n"));
    }
}

#[test]
fn token_host_and_origin_guard_everything_but_health() {
    let repo = Repo::indexed(APP);
    let mut command = repo.command("almanac");
    command.args(["serve", "--allow-host", "code.example.com"]).env("ALMANAC_HTTP_TOKEN", TOKEN);
    let server = HttpServer::spawn(&mut command);
    let bearer = format!("Authorization: Bearer {TOKEN}");
    for (headers, status) in [
        (&[&*bearer][..], 200),
        (&[&bearer, "Host: code.example.com", "Origin: https://code.example.com"], 200),
        (&["Accept-Language: en"], 401),
        (&["Authorization: Bearer another-token-entirely"], 401),
        (&[&bearer, "Host: other.example.com"], 403),
        (&[&bearer, "Origin: https://other.example.com"], 403),
    ] {
        assert_eq!(server.post("tools/list", json!({}), headers).status, status, "{headers:?}");
        assert_eq!(server.get("/metrics", headers).status, status, "{headers:?}");
        assert_eq!(server.get("/healthz", headers).status, 200, "{headers:?}");
    }
}

#[test]
fn size_and_concurrency_are_capped() {
    let repo = Repo::indexed(APP);
    let server = HttpServer::spawn(repo.command("almanac").arg("serve"));
    assert_eq!(server.post("tools/list", json!({"cursor": "x".repeat(1 << 20)}), &[]).status, 413);

    let unfinished = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n\
                      Accept: application/json, text/event-stream\r\nContent-Length: 9\r\n\r\n{";
    let hold = |_| {
        let mut stream = server.connect();
        stream.write_all(unfinished.as_bytes()).unwrap();
        stream
    };
    let mut held: Vec<_> = (0..260).map(hold).collect();
    eventually(|| {
        // One of them may have been turned away while this request had the last place.
        held.push(hold(0));
        server.post("tools/list", json!({}), &[]).status == 503
    });
    drop(held);
    eventually(|| server.post("tools/list", json!({}), &[]).status == 200);
}

#[test]
fn an_address_that_cannot_be_used_gets_a_clear_error() {
    let repo = Repo::new("");
    assert_contains(
        &repo.almanac(&["serve", "--http", "everywhere"]).error(2),
        "expected PORT or IP:PORT",
    );
    let first = HttpServer::spawn(repo.command("almanac").arg("serve"));
    assert_contains(
        &repo.almanac(&["serve", "--http", &first.address]).error(1),
        "choose another --http address",
    );
}

#[test]
fn it_gives_out_only_the_teams_memories_and_those_of_a_named_log() {
    let repo = Repo::indexed(APP);
    repo.text(&["remember", "holidays are my own note"]);
    repo.text(&["record-user-preference", "holidays", "--preference-value", "mine", "--user-wide"]);
    let named = repo.outside("served.log");
    repo.text(&["--memory", named.to_str().unwrap(), "remember", "holidays are on the wiki"]);
    let recall = |options: &[&str]| {
        let mut serve = repo.command("almanac");
        let server = HttpServer::spawn(serve.args(options).args(["serve", "--tools", "all"]));
        let call = json!({"name": "recall", "arguments": {"query": "holidays"}});
        let answer = server.result("tools/call", call).to_string();
        ["my own note", "mine", "on the wiki"].map(|text| answer.contains(text))
    };
    assert_eq!(recall(&[]), [false; 3]);
    assert_eq!(recall(&["--memory", named.to_str().unwrap()]), [false, false, true]);
}
