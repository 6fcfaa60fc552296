use almanac_tests::{Repo, assert_contains, assert_text, column};
use serde_json::json;

use crate::SHOP;

#[test]
fn a_definition_comes_with_its_callers_lines_and_its_callees() {
    assert_text(
        &Repo::indexed(SHOP).text(&["lookup", "place_order"]),
        "
        shop/orders.py:3-5 function place_order
        def place_order(store: Store, order)

        Callers (2)
        shop/web.py:8 create_order: return place_order(None, {})
        tests/test_orders.py:4 test_place_order: place_order(None, {})

        Callees (2)
        shop/orders.py:7 validate
        shop/store.py:7 Store.save
        ",
    );
}

#[test]
fn the_body_is_numbered_in_text_and_plain_in_json() {
    let repo = Repo::indexed(SHOP);
    assert_contains(
        &repo.text(&["lookup", "--body", "encode"]),
        "18\tdef encode(order):\n19\t    return json",
    );
    let symbol = &repo.json(&["lookup", "encode", "--body"])["symbol"];
    assert_eq!(symbol["body"], "def encode(order):\n    return json.dumps(order)");
    assert_eq!(
        (&symbol["line"], &symbol["end_line"], &symbol["kind"]),
        (&json!(18), &json!(19), &json!("function"))
    );
}

#[test]
fn every_way_to_name_a_symbol_finds_it() {
    let repo = Repo::indexed(SHOP);
    let absolute = format!("{}:DiskStore.save", repo.path("shop/store.py").display());
    for name in [
        "shop/store.py::DiskStore.save",
        "shop/store.py::DiskStore::save",
        "shop/store.py.DiskStore.save",
        "./shop/store.py:DiskStore.save",
        "store.py:DiskStore.save",
        "shop/store.py:16",
        "DiskStore.save",
        "DiskStore::save",
        "`DiskStore.save()`",
        "shop.store.DiskStore.save",
        &absolute,
    ] {
        assert_eq!(
            repo.json(&["lookup", name])["symbol"]["id"],
            "shop/store.py::DiskStore.save",
            "{name}"
        );
    }
    assert_eq!(
        repo.json(&["lookup", "DiskStore.close"])["symbol"]["id"],
        "shop/store.py::Store.close"
    );
    assert_eq!(repo.json(&["lookup", "orders.py"])["symbol"]["id"], "shop/orders.py");
}

#[test]
fn two_definitions_of_a_name_are_candidates_and_never_a_pick() {
    let repo = Repo::indexed(SHOP);
    for tool in ["lookup", "impact", "subgraph"] {
        let answer = repo.json(&[tool, "validate"]);
        assert_eq!(answer["status"], "ambiguous");
        assert_eq!(
            column(&answer["candidates"], "id"),
            ["shop/orders.py::validate", "shop/web.py::validate"]
        );
    }
    assert_eq!(repo.json(&["lookup", "validate", "--path", "shop/web.py"])["symbol"]["line"], 10);
}

#[test]
fn every_exported_id_resolves_to_its_own_definition() {
    let repo = Repo::indexed(
        "
        --- a.go
        package a
        func init() {}
        func init() {}
        --- a.py
        class A:
            @property
            def size(self): ...
            @size.setter
            def size(self, value): ...
        --- a.rs
        struct A;
        impl std::fmt::Debug for A { fn fmt(&self) {} }
        impl std::fmt::Display for A { fn fmt(&self) {} }
        --- a.ts
        class A { #hidden() {} }
        --- read me.md
        # Version 1.2: what::changed
        ## 404
        ",
    );
    let symbols = repo.almanac(&["export", "symbols"]).json_lines();
    assert!(symbols.len() >= 12, "{symbols:?}");
    for symbol in symbols {
        let found = &repo.json(&["lookup", symbol["id"].as_str().unwrap()])["symbol"];
        assert_eq!((&found["id"], &found["line"]), (&symbol["id"], &symbol["line"]));
    }
    assert_eq!(repo.json(&["lookup", "a.go:init"])["status"], "ambiguous");
}

#[test]
fn a_miss_says_what_was_searched_and_suggests_near_names() {
    let repo = Repo::indexed(SHOP);
    for name in ["place_ordre", "placeOrder", "place_or"] {
        let answer = repo.json(&["lookup", name]);
        assert_eq!(
            (&answer["status"], &answer["candidates"][0]["name"]),
            (&json!("not_found"), &json!("place_order"))
        );
    }
    assert_eq!(
        repo.text(&["lookup", "zebra"]),
        "No definition of `zebra` in the 5 indexed files.\n"
    );
}

#[test]
fn any_text_is_a_name_and_never_syntax() {
    let repo = Repo::indexed(SHOP);
    for name in [
        "",
        " ",
        ":",
        "::",
        "(",
        "\"",
        "a AND b",
        "#",
        "../../x",
        "shop/store.py:0",
        "é.ü",
        &".a:".repeat(9_000),
    ] {
        assert_eq!(repo.json(&["lookup", name])["status"], "not_found", "{name}");
    }
}

#[test]
fn long_and_non_latin_names_are_found() {
    let long = "a_name_that_is_a_good_deal_longer_than_forty_bytes";
    let repo = Repo::indexed(&format!("--- 模块 一.py\ndef {long}(): ...\ndef 计算总价(): ...\n"));
    assert_eq!(repo.json(&["lookup", long])["symbol"]["line"], 1);
    assert_eq!(repo.json(&["lookup", "计算总价"])["symbol"]["id"], "模块 一.py::计算总价");
}

#[test]
fn terminal_escapes_in_the_source_are_stripped() {
    let repo = Repo::indexed("--- a.py\ndef loud():\n    '\x1b[2Jcleared\x07'\n");
    for text in [repo.text(&["lookup", "loud"]), repo.text(&["lookup", "loud", "--body"])] {
        assert!(text.contains("cleared") && !text.contains(['\x1b', '\x07']), "{text:?}");
    }
}
