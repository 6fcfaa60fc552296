//! The names that prompts written for other code-memory servers use.

use crate::registry::Alias;

const QUERY: (&str, &str) = ("query", "query");
const TOP_K: (&str, &str) = ("top_k", "limit");
const ALL_REPOS: (&str, &str) = (almanac_engine::session::workspace::REPO, "all");

pub(super) const ALIASES: &[Alias] = &[
    Alias::of("who_calls", "impact").taking(&[("function_name", "symbol")]).with(&[("depth", "1")]),
    Alias::of("get_symbol", "lookup_symbol")
        .taking(&[("symbol_id", "symbol")])
        .with(&[("body", "true")]),
    Alias::of("search_codebase", "search").taking(&[
        QUERY,
        ("limit", "limit"),
        ("mode", "mode"),
        ("kind", "kind"),
        ("symbol_kind", "symbol_kind"),
    ]),
    Alias::of("semantic_search_code", "search")
        .taking(&[QUERY, TOP_K, ("language", "language")])
        .with(&[("kind", "implementation")]),
    Alias::of("search_token", "search").taking(&[("word", "query")]).with(&[("mode", "text")]),
    Alias::of("search_docs", "search").taking(&[QUERY, TOP_K]).with(&[("kind", "doc")]),
    Alias::of("get_answer", "context_pack").taking(&[("question", "query"), ("scope", "path")]),
    Alias::of("query_codebase_memory", "context_pack")
        .taking(&[QUERY])
        .with(&[("max_tokens", "500")]),
    Alias::of("architecture_overview", "get_overview").taking(&[("scope", "path")]),
    Alias::of("get_session_brief", "get_overview"),
    Alias::of("get_agent_bootstrap", "get_overview"),
    Alias::of("graph_stats", "get_overview"),
    Alias::of("get_dependency_path", "find_symbol_path")
        .taking(&[("source", "from_symbol"), ("target", "to_symbol")]),
    Alias::of("get_conformance", "get_architecture"),
    Alias::of("store_memory", "remember").taking(&[("text", "content"), ("source", "source")]),
    Alias::of("retrieve_memory", "recall").taking(&[QUERY, TOP_K]),
    Alias::of("org_search", "context_pack").taking(&[QUERY]).with(&[ALL_REPOS]),
    Alias::of("org_wide_search", "context_pack").taking(&[QUERY]).with(&[ALL_REPOS]),
    Alias::of("cross_repo_search", "context_pack").taking(&[QUERY]).with(&[ALL_REPOS]),
    Alias::of("cross_repo_traverse", "get_blast_radius").taking(&[
        ("symbol", "targets"),
        ("direction", "direction"),
        ("depth", "depth"),
    ]),
    Alias::of("list_org_context", "list_repos"),
];

/// A tool, another name for one of its parameters, and that parameter. Schemas do not list these.
pub(super) const SYNONYMS: &[(&str, &str, &str)] = &[
    ("lookup_symbol", "name", "symbol"),
    ("generate_refactoring_code", "id", "plan_id"),
    ("generate_refactoring_code", "plan", "plan_id"),
];
