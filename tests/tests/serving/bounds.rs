//! What a client sends may be broken or too long, and what it asks for too large.

use std::io::{Read, Write};

use almanac_tests::{HttpServer, Repo, assert_contains};
use serde_json::{Value, json};

use crate::APP;

const CUT_EMOJI: &str = r#"{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"search","arguments":{"query":"greet \ud83d"}}}"#;

#[test]
fn every_request_on_stdio_is_answered() {
    let repo = Repo::indexed(APP);
    let mut client = repo.serve(&[]);
    let long = "x".repeat(3 << 20);
    let deep = "[".repeat(500) + &"]".repeat(500);
    for (line, id, code, why) in [
        ("not JSON", Value::Null, -32700, "not JSON"),
        (r#"{"jsonrpc":"2.0","id":3,"method":"ping","params":{"#, json!(3), -32700, "not JSON"),
        (r#"{"method":"ping","params":{"id":9,"a":"#, Value::Null, -32700, "not JSON"),
        (&format!(r#"{{"params":{{"id":9,"a":{deep}}},"id":"a"}}"#), json!("a"), -32700, "JSON"),
        (r#"{"id":4,"method":"ping"}"#, json!(4), -32600, "`jsonrpc`"),
        (r#"{"jsonrpc":"2.0","id":true,"method":"ping"}"#, Value::Null, -32600, "`id`"),
        ("[]", Value::Null, -32600, "one JSON-RPC request"),
        (&format!(r#"{{"id":5,"params":{{"a":"{long}"}}}}"#), json!(5), -32600, "over 1 MiB"),
        (&format!(r#"{{"params":{{"a":"{long}"}},"id":6}}"#), json!(6), -32600, "over 1 MiB"),
    ] {
        client.send(line);
        let answer = client.receive();
        assert_eq!((&answer["id"], &answer["error"]["code"]), (&id, &json!(code)), "{line:.80}");
        assert_contains(answer["error"]["message"].as_str().unwrap(), why);
    }
    client.send(CUT_EMOJI);
    assert_contains(client.receive()["result"]["content"][0]["text"].as_str().unwrap(), "app.py:1");
}

#[test]
fn http_reads_messages_in_the_same_way() {
    let repo = Repo::indexed(APP);
    let server = HttpServer::spawn(repo.command("almanac").arg("serve"));
    for (body, expected) in [(CUT_EMOJI, "app.py:1"), (&CUT_EMOJI[..40], r#""id":7,"error""#)] {
        let head = "POST /mcp HTTP/1.0\r\nHost: localhost\r\nContent-Type: application/json\r\n\
                    Accept: application/json, text/event-stream";
        let mut stream = server.connect();
        write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        assert_contains(&response, expected);
    }
}

#[test]
fn no_answer_passes_50_kb() {
    let repo = Repo::new("");
    let rule = |number| {
        format!(
            "    def rule_{number}_of_the_long_tariff(self):\n        return rate() * {number}\n"
        )
    };
    let rules: Vec<_> = (0..2000).map(rule).collect();
    repo.write("billing.py", format!("def rate(): ...\nclass Billing:\n{}", rules.concat()));
    repo.build();
    let mut client = repo.serve(&[]);
    for (tool, arguments, remedy) in [
        ("lookup_symbol", json!({"symbol": "Billing", "body": true}), "from the last line shown"),
        ("lookup_symbol", json!({"symbol": "rate", "limit": 10_000}), "almanac --json"),
        ("impact", json!({"symbol": "rate", "limit": 5000}), "almanac --json"),
    ] {
        let text = client.call(tool, arguments).unwrap();
        assert!((40_000..=50_000).contains(&text.len()), "{tool}: {} bytes", text.len());
        assert_contains(&text, "Showing ");
        assert_contains(&text, remedy);
    }
    assert!(repo.text(&["lookup", "Billing", "--body"]).len() > 100_000);
}
