//! What clients need of the protocol.

use almanac_tests::{McpClient, Repo, assert_contains, column};
use serde_json::{Value, json};

use crate::APP;

fn stateless(mut parameters: Value) -> Value {
    parameters["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "0"},
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    parameters
}

#[test]
fn a_result_is_the_command_lines_text_and_nothing_else() {
    let repo = Repo::indexed(APP);
    let result = repo
        .serve(&[])
        .result("tools/call", json!({"name": "lookup_symbol", "arguments": {"symbol": "greet"}}));
    assert_eq!(
        result,
        json!({"content": [{"type": "text", "text": repo.text(&["lookup", "greet"])}], "isError": false})
    );
}

#[test]
fn a_stateless_client_needs_no_handshake_and_gets_cache_hints() {
    let repo = Repo::indexed(APP);
    let mut client = McpClient::spawn(repo.command("almanac").arg("serve"));
    let discovered = client.result("server/discover", stateless(json!({})));
    assert!(discovered["supportedVersions"].as_array().unwrap().contains(&json!("2026-07-28")));
    let list = client.result("tools/list", stateless(json!({})));
    assert!(list["ttlMs"].as_u64().unwrap() > 0 && list["cacheScope"] == "private", "{list}");
    let result = client.result(
        "tools/call",
        stateless(json!({"name": "impact", "arguments": {"symbol": "greet"}})),
    );
    assert_contains(result["content"][0]["text"].as_str().unwrap(), "5 main");
}

#[test]
fn schemas_are_flat_and_every_annotation_is_set() {
    let tools = Repo::new("").serve(&["--tools", "all"]).tools();
    assert!(tools.as_array().unwrap().len() > 10);
    for tool in tools.as_array().unwrap() {
        for hint in ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] {
            assert!(tool["annotations"][hint].is_boolean(), "{tool}");
        }
        for property in tool["inputSchema"]["properties"].as_object().unwrap().values() {
            let is_plain = |key: &String| {
                ["type", "description", "default", "enum", "items"].contains(&key.as_str())
            };
            assert!(
                property["type"].is_string() && property.as_object().unwrap().keys().all(is_plain),
                "{tool}"
            );
        }
        assert!(tool.get("outputSchema").is_none(), "{tool}");
    }
}

#[test]
fn the_default_list_has_at_most_7000_characters() {
    let list = Repo::new("").serve(&[]).result("tools/list", json!({})).to_string();
    assert!(list.chars().count() <= 7_000, "{} characters", list.chars().count());
}

#[test]
fn the_list_of_tools_can_be_chosen() {
    let repo = Repo::new("");
    let offers = |list: &str| {
        let names = column(&repo.serve(&["--tools", list]).tools(), "name");
        ["impact", "subgraph", "find_symbol_path"].map(|tool| names.iter().any(|name| name == tool))
    };
    assert_eq!(offers("core"), [true, false, false]);
    assert_eq!(offers("graph"), [false, true, true]);
    assert_eq!(offers("+subgraph"), [true, true, false]);
    assert_eq!(offers("core,graph"), [true, true, true]);
    assert_contains(
        &repo.almanac(&["serve", "--tools", "grahp"]).error(2),
        "the sets are core, graph",
    );
    let refusal = repo
        .serve(&[])
        .request("tools/call", json!({"name": "subgraph", "arguments": {"entity": "x"}}));
    assert_contains(refusal["error"]["message"].as_str().unwrap(), "offers no tool `subgraph`");
}

#[test]
fn a_bad_argument_says_how_to_mend_the_call_and_the_server_goes_on() {
    let repo = Repo::indexed(APP);
    let mut client = repo.serve(&[]);
    let error = client.call("impact", json!({"symbol": "greet", "direction": "up"})).unwrap_err();
    assert_eq!(error, r#"`direction` must be one of callers, callees, not "up""#);
    client.send("this is not JSON");
    assert_contains(
        &client.call("impact", json!({"symbol": "greet", "depth": "1"})).unwrap(),
        "within 1 hop",
    );
}

#[test]
fn without_an_index_it_lists_its_tools_and_says_what_to_run() {
    let repo = Repo::new(APP);
    let mut client = repo.serve(&[]);
    assert!(client.offers("lookup_symbol"));
    let error = client.call("lookup_symbol", json!({"symbol": "greet"})).unwrap_err();
    assert_contains(&error, repo.index_path().to_str().unwrap());
    assert_contains(&error, "almanac-index build");
    repo.build();
    assert_contains(&client.call("lookup_symbol", json!({"symbol": "greet"})).unwrap(), "app.py:1");
}
