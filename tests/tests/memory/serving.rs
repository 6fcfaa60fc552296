//! Memory in running servers.

use almanac_tests::{HttpServer, Repo, assert_contains, column, contents};
use serde_json::json;

use crate::{SHOP, all, empty, fill, log, remember};

#[test]
fn servers_see_each_others_writes() {
    let repo = empty();
    let mut first = repo.serve(&[]);
    let mut second = repo.serve(&[]);
    for word in ["walnut", "pecan", "almond"] {
        assert!(!second.call("recall", json!({"query": word})).unwrap().contains(word));
        first.call("remember", json!({"content": word})).unwrap();
        assert_contains(&second.call("recall", json!({"query": word})).unwrap(), word);
        fill(&repo);
        repo.json(&["memory", "compact"]);
    }
}

#[test]
fn a_read_only_server_offers_no_writing_tool_and_writes_nothing() {
    let repo = Repo::indexed(SHOP);
    remember(&repo, "Mind the rounding", &["--about", "discount"]);
    fill(&repo);
    std::fs::remove_file(log(&repo).with_added_extension("index")).unwrap();
    let files = || contents(log(&repo).parent().unwrap());
    let before = files();

    let mut server = repo.serve(&["--read-only", "--tools", "all"]);
    let tools = column(&server.tools(), "name");
    for writer in
        ["remember", "forget", "reflect", "associate", "record_error", "set_finding_status"]
    {
        assert!(!tools.contains(&writer.into()), "{writer}");
    }
    assert_contains(&server.call("recall", json!({"query": "rounding"})).unwrap(), "Mind");
    assert_contains(&server.call("lookup_symbol", json!({"symbol": "discount"})).unwrap(), "Mind");
    server.call("context_pack", json!({"query": "discount"})).unwrap();
    assert!(files() == before);
}

#[test]
fn with_no_log_a_server_remembers_until_it_ends() {
    let repo = Repo::indexed(SHOP);
    let mut server = repo.serve(&["--memory", ":memory:", "--tools", "all"]);
    server.call("remember", json!({"content": "walnut", "about": "discount"})).unwrap();
    let stored = server.call("remember", json!({"content": "pecan"})).unwrap();
    server
        .call(
            "record_user_preference",
            json!({"preference_key": "a", "preference_value": "b", "user_wide": true}),
        )
        .unwrap();
    server
        .call("forget", json!({"memory_id": stored.split(' ').nth(1), "hard_delete": true}))
        .unwrap();
    assert_contains(&server.call("context_pack", json!({"query": "discount"})).unwrap(), "walnut");
    assert_contains(&server.call("get_last_context", json!({})).unwrap(), "discount");
    assert!(!server.call("recall", json!({})).unwrap().contains("pecan"));
    assert!(!log(&repo).parent().unwrap().exists() && !repo.path(":memory:").exists());
    assert!(all(&repo).is_empty());
}

#[test]
fn memories_are_resources() {
    let repo = empty();
    let id = remember(&repo, "walnut", &["--tier", "semantic"]);
    let mut server = repo.serve(&[]);
    let uri = format!("memory://semantic/{id}");
    assert_eq!(
        column(&server.result("resources/list", json!({}))["resources"], "uri"),
        [uri.as_str()]
    );
    let templates = server.result("resources/templates/list", json!({}));
    assert_eq!(templates["resourceTemplates"][0]["uriTemplate"], "memory://{tier}/{id}");
    assert_contains(
        server.result("resources/read", json!({"uri": uri}))["contents"][0]["text"]
            .as_str()
            .unwrap(),
        "> walnut",
    );
    for wrong in ["memory://semantic/00000000", "memory://", "other://x"] {
        assert!(
            server.request("resources/read", json!({"uri": wrong}))["error"].is_object(),
            "{wrong}"
        );
    }
}

#[test]
fn metrics_count_memories_and_operations() {
    let repo = Repo::indexed(SHOP);
    let server = HttpServer::spawn(
        repo.command("almanac").arg("--memory").arg(repo.outside("kept.log")).arg("serve"),
    );
    server.result("tools/call", json!({"name": "remember", "arguments": {"content": "walnut"}}));
    let metrics = server.get("/metrics", &[]).body;
    assert_contains(&metrics, "almanac_memories{tier=\"episodic\"} 1\n");
    assert_contains(&metrics, "almanac_memory_operations_total{operation=\"remember\"} 1\n");
}
