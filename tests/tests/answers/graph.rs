use almanac_tests::{Repo, assert_contains, assert_text, column};
use serde_json::json;

use crate::SHOP;

#[test]
fn a_subgraph_has_every_kind_of_edge_in_each_notation() {
    let repo = Repo::indexed(SHOP);
    let text =
        |format| repo.text(&["subgraph", "DiskStore.save", "--depth", "1", "--format", format]);
    assert_text(
        &text("text"),
        "
        [0] shop/store.py:14 DiskStore.save  call → [2]  override → [1]  member → [3]
        [1] shop/store.py:7 Store.save
        [2] shop/store.py:18 encode
        [3] shop/store.py:13 DiskStore

        More lies beyond this depth.
        ",
    );
    assert_contains(&text("mermaid"), r#"n0 -->|"call"| n2"#);
    assert_contains(&text("dot"), r#"n0 -> n2 [label="call"];"#);
}

#[test]
fn dependencies_go_both_ways_and_say_what_lies_beyond() {
    let repo = Repo::indexed(SHOP);
    let answer = repo.call("dependency_graph", json!({"module": "shop/store.py"}));
    assert_eq!(
        column(&answer["importers"]["modules"], "path"),
        ["shop/orders.py", "shop/web.py", "tests/test_orders.py"]
    );
    assert_eq!((&answer["imports"]["total"], &answer["external"]), (&json!(0), &json!(["json"])));
    let answer = repo.call(
        "dependency_graph",
        json!({"module": "shop.web", "direction": "imports", "depth": 1}),
    );
    assert_eq!((&answer["imports"]["beyond"], &answer["importers"]), (&json!(1), &json!(null)));
}

#[test]
fn a_go_package_is_one_module() {
    let repo = Repo::indexed(
        r#"
        --- go.mod
        module example.com/app
        --- main.go
        package main
        import "example.com/app/api"
        func main() { api.Serve() }
        --- api/a.go
        package api
        func Serve() {}
        --- api/b.go
        package api
        import _ "example.com/app/db"
        --- db/db.go
        package db
        "#,
    );
    let answer = repo.call("dependency_graph", json!({"module": "main.go"}));
    assert_eq!(column(&answer["imports"]["modules"], "path"), ["api/", "db/"]);
    let answer = repo.call("dependency_graph", json!({"module": "api/b.go"}));
    assert_eq!(column(&answer["importers"]["modules"], "path"), ["./"]);
    let answer =
        repo.call("find_symbol_path", json!({"from_symbol": "main.go", "to_symbol": "db"}));
    assert_eq!(column(&answer["steps"], "path"), ["main.go", "api/b.go"]);
}

#[test]
fn a_call_path_shows_each_call_or_says_that_it_runs_the_other_way() {
    let repo = Repo::indexed(SHOP);
    assert_text(
        &repo.text(&["find-symbol-path", "create_order", "--to-symbol", "encode"]),
        "
        A chain of calls in 3 steps:
        shop/web.py::create_order
          shop/web.py:8: return place_order(None, {})
        shop/orders.py::place_order
          shop/orders.py:5: store.save(order)
        shop/store.py::DiskStore.save [dispatch]
          shop/store.py:16: return encode(order)
        shop/store.py::encode
        ",
    );
    let chain = |from, to| {
        let answer = repo.call("find_symbol_path", json!({"from_symbol": from, "to_symbol": to}));
        (
            answer["found"] == true,
            answer["reversed"] == true,
            answer["steps"].as_array().unwrap().len(),
        )
    };
    assert_eq!(chain("encode", "create_order"), (true, true, 3));
    assert_eq!(chain("encode", "Store.close"), (false, false, 0));
    assert_eq!(chain("shop/web.py", "shop/store.py"), (true, false, 2));
}

#[test]
fn flows_start_at_routes_and_follow_the_only_implementation() {
    let repo = Repo::indexed(SHOP);
    let expected = "
        shop/web.py:7 create_order (POST /orders)
          shop/orders.py:3 place_order
            shop/orders.py:7 validate
            shop/store.py:7 Store.save
            shop/store.py:14 DiskStore.save [dispatch]
              shop/store.py:18 encode
        ";
    assert_text(&repo.text(&["get-execution-flows"]), expected);
    assert_text(&repo.text(&["get-execution-flows", "post /orders"]), expected);
}

#[test]
fn endpoints_are_chosen_by_folder_or_by_route() {
    let repo = Repo::indexed(SHOP);
    for (path, count) in [(".", 1), ("shop", 1), ("tests", 0), ("/ord", 1), ("/users", 0)] {
        assert_eq!(
            repo.call("get_service_endpoints", json!({"path": path}))["total"],
            count,
            "{path}"
        );
    }
    assert_contains(&repo.text(&["get-service-endpoints"]), "6 POST /orders → create_order:7");
}

#[test]
fn flows_start_with_the_outermost_program_and_skip_what_only_passes_a_route_on() {
    let repo = Repo::indexed(
        r#"
        --- go.mod
        module shop
        --- main.go
        package main

        import "net/http"

        func main() {}

        func Handle(path string, handler http.HandlerFunc) { http.HandleFunc(path, handler) }
        --- build.rs
        fn main() {}
        --- store/cmd/fill/main.go
        package main

        func main() { fill() }

        func fill() {}
        "#,
    );
    assert_eq!(repo.json(&["get-service-endpoints"])["total"], 1);
    let flows = repo.json(&["get-execution-flows"]);
    assert_eq!(column(&flows["flows"], "id"), ["main.go::main", "store/cmd/fill/main.go::main"]);
}
