//! Links between repositories, and the walks over them.

use almanac_tests::{assert_contains, assert_text};
use serde_json::json;

use crate::{APPLICATION, FRONTEND, LIBRARY, Team, rows};

/// Exactly these definitions of the user's repository reach the library's `target`, and nothing is
/// guessed.
#[track_caller]
fn check(library: &str, user: &str, cases: &[(&str, &[&str])]) {
    let team = Team::of(&[("user", user), ("library", library)]);
    for (target, callers) in cases {
        let radius =
            team.home().call("get_blast_radius", json!({"targets": [format!("library:{target}")]}));
        assert_eq!(radius["status"], "resolved", "{radius}");
        let mut found = rows(&radius["affected"], &["repo", "id"]);
        found.retain(|row| row.starts_with("user "));
        let names: Vec<_> = found.iter().map(|row| row.rsplit("::").next().unwrap()).collect();
        assert_eq!((&names[..], &radius["possible"]), (*callers, &json!([])), "{target}");
    }
}

#[test]
fn python_packages() {
    let cases: &[(_, &[_])] = &[
        ("escape", &["title", "show_order"]),
        ("Base.close", &["render", "Invoice.finish"]),
        ("Base.__init__", &["render"]),
        ("render", &[]),
    ];
    check(LIBRARY, APPLICATION, cases);
}

#[test]
fn star_imports_of_a_large_module() {
    let many: String = (0..70).map(|it| format!("def spare{it}(): ...\n")).collect();
    let library = format!(
        "--- kit/__init__.py\nfrom .api import *\nfrom .small import *\n\
         --- kit/api.py\nfrom .large import *\n--- kit/small.py\ndef near(): ...\n\
         --- kit/large.py\n{many}def far(): ...\n"
    );
    let user = "--- app.py\nimport kit\ndef one():\n    kit.far()\ndef two():\n    kit.near()\n";
    check(&library, user, &[("far", &["one"]), ("near", &["two"]), ("spare1", &[])]);
}

#[test]
fn go_modules() {
    let library = "
        --- go.mod
        module example.com/kit/v2
        --- store/open.go
        package store
        func Open() *Store { return nil }
        --- store/store.go
        package store
        type Store struct{}
        func (s *Store) Put() {}
        type Cache struct{}
        func (c *Cache) Put() {}
        ";
    let user = r#"
        --- go.mod
        module example.com/user
        --- main.go
        package main
        import ("example.com/kit/v2/store"; other "example.com/other/store")
        func save() { s := store.Open(); s.Put() }
        func keep(c *store.Cache) { c.Put() }
        func unrelated() { other.Open() }
        "#;
    check(
        library,
        user,
        &[("Open", &["save"]), ("Store.Put", &["save"]), ("Cache.Put", &["keep"])],
    );
}

#[test]
fn node_packages() {
    let library = r#"
        --- package.json
        {"name": "@team/kit", "exports": {".": "./dist/index.js", "./dates": "./dist/time/dates.js"}}
        --- src/index.ts
        export * from './text';
        export { shorten as clip } from './text';
        --- src/text.ts
        export function shorten() {}
        export class Sheet { print() {} }
        --- src/time/dates.ts
        export default function today() {}
        "#;
    let user = "
        --- app.js
        import { clip, Sheet } from '@team/kit';
        import now from '@team/kit/dates';
        export function label() { clip(); }
        export function report() { new Sheet().print(); }
        export function stamp() { now(); }
        ";
    check(
        library,
        user,
        &[("shorten", &["label"]), ("Sheet.print", &["report"]), ("today", &["stamp"])],
    );
}

#[test]
fn rust_crates() {
    let library = "
        --- Cargo.toml
        [package]
        name = 'text-kit'
        edition = '2021'
        --- src/lib.rs
        mod sheet;
        pub mod words;
        pub use sheet::Sheet;
        --- src/sheet.rs
        pub struct Sheet;
        impl Sheet { pub fn new() -> Self { Sheet } pub fn print(&self) {} }
        --- src/words.rs
        pub fn tally() {}
        ";
    let user = "
        --- Cargo.toml
        [package]
        name = 'user'
        edition = '2021'
        --- src/main.rs
        use text_kit::Sheet;
        fn report(sheet: &Sheet) { sheet.print() }
        fn draft() { Sheet::new().print() }
        fn measure() { text_kit::words::tally() }
        ";
    check(library, user, &[("Sheet.print", &["report", "draft"]), ("tally", &["measure"])]);
}

#[test]
fn a_blast_radius_follows_imports_and_requests() {
    let team = Team::usual();
    let expected = "
        [kit] src/textkit/markup.py::replace_entities
        Within 4 hops: 2 in shop, 1 in kit, 1 in web

        Affected (4)
        [shop] shop/pages.py
          8 title (hop 2, calls kit:escape): return textkit.escape(order)
          12 show_order (hop 3, calls title)
        [web] src/orders.ts
          2 loadOrder [HTTP, heuristic] (hop 4, calls shop:show_order): return fetch(`/api/orders/${number}`);
        [kit] src/textkit/markup.py
          6 escape: return replace_entities(text)
        ";
    let text = team.home().text(&["get-blast-radius", "replace_entities", "--depth", "4"]);
    assert_text(text.split("\nLinked").next().unwrap(), expected);
    let callees = team.home().json(&["get-blast-radius", "loadOrder", "--direction", "callees"]);
    assert_eq!(
        rows(&callees["affected"], &["repo", "depth", "via"]),
        ["shop 1 http", "shop 2 call", "kit 3 call"]
    );
    let uses = team.home().json(&["get-blast-radius", "kit:Builder"]);
    assert_eq!(rows(&uses["uses"], &["id", "kind"])[0], "shop/pages.py::Invoice inherit");
}

#[test]
fn a_name_in_several_other_repositories_is_not_picked() {
    let team = Team::of(&[("web", FRONTEND), ("shop", APPLICATION), ("kit", LIBRARY)]);
    let radius = team.home().json(&["get-blast-radius", "render"]);
    assert_eq!(radius["status"], "ambiguous");
    assert_eq!(
        rows(&radius["candidates"], &["id"]),
        ["kit:src/textkit/markup.py::render", "shop:shop/pages.py::render"]
    );
}

#[test]
fn a_path_leads_from_a_fetch_to_a_library() {
    let team = Team::usual();
    let path = |from, to| {
        team.home().call("find_symbol_path", json!({"from_symbol": from, "to_symbol": to}))
    };
    let calls = path("loadOrder", "escape");
    assert_eq!(
        rows(&calls["steps"], &["repo", "via", "to_repo"]),
        ["web http shop", "shop call shop", "shop call kit"]
    );
    assert_eq!(
        rows(&path("shop/pages.py", "kit:markup.py")["steps"], &["to"]),
        ["src/textkit/markup.py"]
    );
    let none = path("loadWeather", "show_order");
    assert_eq!(
        (&none["found"], rows(&none["links"], &["from", "to"])),
        (&json!(false), vec!["web shop".to_owned()])
    );
}

#[test]
fn dependencies_come_from_manifests_imports_and_requests() {
    let team = Team::usual();
    let links = |arguments| {
        let fields = ["from", "to", "depth", "packages", "imports", "requests"];
        rows(&team.home().call("org_dependencies", arguments)["links"], &fields)
    };
    assert_eq!(links(json!({})), [r#"shop kit 1 ["text_kit"] 2 0"#, "web shop 1 [] 0 1"]);
    assert_eq!(
        links(json!({"repo": "web"})),
        ["web shop 1 [] 0 1", r#"shop kit 2 ["text_kit"] 2 0"#]
    );
    assert_eq!(links(json!({"repo": "web", "depth": 1})), ["web shop 1 [] 0 1"]);
}

#[test]
fn a_declared_link_decides_between_two_servers() {
    let team = Team::of(&[("web", FRONTEND), ("old", APPLICATION), ("new", APPLICATION)]);
    let home = team.home();
    let reached = || {
        let radius =
            home.json(&["get-blast-radius", "loadOrder", "--direction", "callees", "--depth", "1"]);
        [rows(&radius["affected"], &["repo"]), rows(&radius["possible"], &["repo"])]
    };
    assert_eq!(reached(), [vec![], vec!["new", "old"]]);
    home.call(
        "link_repos",
        json!({"src_repo": "web", "dst_repo": "new", "relationship": "calls_api"}),
    );
    assert_eq!(reached(), [vec!["new"], vec![]]);
    assert_text(
        &home.text(&["org-dependencies"]),
        "web -> new: 1 HTTP request; linked as \"calls_api\"",
    );
    home.call("link_repos", json!({"src_repo": "web", "dst_repo": "new", "remove": true}));
    assert_eq!(reached(), [vec![], vec!["new", "old"]]);
    assert_contains(
        &home.almanac(&["link-repos", "web", "--dst-repo", "web"]).error(2),
        "two repositories",
    );
}

#[test]
fn dead_code_counts_uses_in_other_members() {
    let team = Team::of(&[
        ("kit", "--- main.py\ndef shared(): ...\ndef _borrowed(): ...\ndef _spare(): ...\n"),
        ("shop", "--- main.py\nfrom kit import shared, _borrowed\n"),
    ]);
    let found = |findings: &serde_json::Value| rows(findings, &["id", "safe_to_delete"]);
    let alone = team.home().json(&["dead-code"]);
    assert_eq!(found(&alone["findings"]), ["main.py::_spare true"]);
    let all = team.home().json(&["dead-code", "--repo", "all"]);
    assert_eq!(found(&all["repos"][0]["findings"]), ["main.py::_spare true"]);

    std::fs::remove_file(team.0[1].index_path()).unwrap();
    assert_contains(&team.home().text(&["dead-code"]), "Uses in shop are not counted");
    assert_eq!(found(&team.home().json(&["dead-code", "--safe-only"])["findings"]), [""; 0]);
}
