//! An alias answers as its target does.

use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

use crate::APP;

#[test]
fn an_alias_gives_its_target_s_answer() {
    let repo = Repo::indexed(APP);
    for (alias, arguments, command) in [
        ("who_calls", json!({"function_name": "format_name"}), "impact format_name --depth 1"),
        ("get_symbol", json!({"symbol_id": "app.py::greet"}), "lookup greet --body"),
        ("lookup_symbol", json!({"name": "greet"}), "lookup greet"),
        (
            "search_codebase",
            json!({"query": "greet", "mode": "symbol"}),
            "search greet --mode symbol",
        ),
        (
            "semantic_search_code",
            json!({"query": "greet", "top_k": "1"}),
            "search greet --limit 1 --kind implementation",
        ),
        ("search_token", json!({"word": "title"}), "search title --mode text"),
        ("search_docs", json!({"query": "greet"}), "search greet --kind doc"),
        ("get_answer", json!({"question": "greet", "scope": "app.py"}), "pack greet --path app.py"),
        ("query_codebase_memory", json!({"query": "greet"}), "pack greet --max-tokens 500"),
        ("architecture_overview", json!({"scope": "app.py"}), "overview app.py"),
        ("graph_stats", json!({}), "overview"),
        (
            "get_dependency_path",
            json!({"source": "main", "target": "greet"}),
            "find-symbol-path main --to-symbol greet",
        ),
        ("org_search", json!({"query": "greet"}), "pack greet --repo all"),
        (
            "cross_repo_traverse",
            json!({"symbol": "greet", "depth": 1}),
            r#"call get_blast_radius {"targets":"greet","depth":1}"#,
        ),
        ("list_org_context", json!({}), "call list_repos"),
        ("get_conformance", json!({}), "architecture"),
    ] {
        let command: Vec<_> = command.split(' ').collect();
        assert_eq!(repo.call(alias, arguments), repo.json(&command), "{alias}");
    }
    let id = repo
        .call("store_memory", json!({"text": "Names are title-cased", "source": "review"}))["id"]
        .take();
    assert_eq!(
        repo.call("retrieve_memory", json!({"query": "names", "top_k": 1}))["memories"][0]["id"],
        id
    );
}

#[test]
fn aliases_are_listed_on_request_and_keep_their_target_s_effect() {
    let repo = Repo::indexed(APP);
    let lists = |flags: &[&str]| {
        let names = column(&repo.serve(flags).tools(), "name");
        ["search", "who_calls", "store_memory"].map(|name| names.iter().any(|it| it == name))
    };
    assert_eq!(lists(&[]), [true, false, false]);
    assert_eq!(lists(&["--tools", "+who_calls"]), [true, true, false]);
    assert_eq!(lists(&["--tools", "aliases"]), [true, true, true]);
    assert_eq!(lists(&["--tools", "all", "--read-only"]), [true, true, false]);
    let error = repo.serve(&["--tools", "aliases"]).call("who_calls", json!({})).unwrap_err();
    assert_contains(&error, "who_calls needs `function_name`");
}
