use almanac_tests::{Repo, assert_contains, assert_text, column};
use serde_json::json;

use crate::SHOP;

#[test]
fn an_implementation_reaches_the_callers_of_its_declaration_and_their_tests() {
    assert_text(
        &Repo::indexed(SHOP).text(&["impact", "encode", "--depth", "3"]),
        "
        shop/store.py:18 encode: 4 callers within 3 hops (1 in tests), none beyond

        Affected (3)
        shop/store.py
          16 DiskStore.save: return encode(order)
        shop/orders.py
          5 place_order [dispatch] (hop 2, calls DiskStore.save)
        shop/web.py
          8 create_order (hop 3, calls place_order)

        Routes (1): POST /orders

        Test files that reach it (1)
        tests/test_orders.py (hop 3) test_place_order:4
        ",
    );
}

#[test]
fn the_depth_bounds_the_list_but_not_the_tests() {
    let answer = Repo::indexed(SHOP).json(&["impact", "encode", "--depth", "1"]);
    assert_eq!(column(&answer["affected"], "id"), ["shop/store.py::DiskStore.save"]);
    assert_eq!((&answer["total"], &answer["beyond"]), (&json!(1), &json!(3)));
    assert_eq!(column(&answer["tests"], "id"), ["tests/test_orders.py::test_place_order"]);
}

#[test]
fn callees_include_implementations() {
    let answer = Repo::indexed(SHOP).json(&["impact", "place_order", "--direction", "callees"]);
    assert_eq!(column(&answer["affected"], "line"), ["7", "7", "14", "18"]);
    assert_eq!(column(&answer["affected"], "via"), ["call", "call", "dispatch", "call"]);
}

#[test]
fn a_sibling_is_not_affected_through_super_or_self() {
    let repo = Repo::indexed(
        "
        --- a.py
        class Base:
            def __init__(self): ...
            def run(self): ...
            def start(self):
                self.run()
        class Left(Base):
            def __init__(self):
                super().__init__()
            def run(self):
                super().run()
        class Right(Base):
            def run(self):
                super().run()
        class Other(Base):
            def go(self):
                self.run()
        def make():
            return Right()
        ",
    );
    let affected =
        |symbol| column(&repo.json(&["impact", symbol, "--depth", "1"])["affected"], "id");
    assert_eq!(affected("Left.run"), ["a.py::Base.start"]);
    assert_eq!(affected("Base.__init__"), ["a.py::Left.__init__", "a.py::make"]);
    assert_eq!(affected("Left.__init__"), [""; 0]);
}

#[test]
fn methods_of_one_name_on_two_types_stay_apart() {
    let repo = Repo::indexed(
        "
        --- go.mod
        module example.com/router
        --- tree.go
        package router
        type node struct{}
        func (n *node) addRoute() {}
        --- engine.go
        package router
        type Engine struct{ root *node }
        func (e *Engine) addRoute() { e.root.addRoute() }
        func (e *Engine) Get() { e.addRoute() }
        ",
    );
    let answer = repo.json(&["impact", "(*node).addRoute"]);
    assert_eq!(
        column(&answer["affected"], "id"),
        ["engine.go::Engine.addRoute", "engine.go::Engine.Get"]
    );
    assert_eq!(column(&answer["affected"], "depth"), ["1", "2"]);
    assert_eq!(
        column(&repo.json(&["impact", "node"])["affected"], "id"),
        ["engine.go::Engine.addRoute", "engine.go::Engine", "engine.go::Engine.Get"]
    );
}

#[test]
fn what_is_not_proved_stays_apart() {
    let repo = Repo::indexed(
        "
        --- a.py
        class Cache:
            def evict_oldest(self): ...
        def sure(cache: Cache):
            cache.evict_oldest()
        def unsure(thing):
            thing.evict_oldest()
        def above_unsure():
            unsure(None)
        ",
    );
    let answer = repo.json(&["impact", "evict_oldest"]);
    assert_eq!(column(&answer["affected"], "id"), ["a.py::sure"]);
    assert_eq!(
        [column(&answer["possible"], "id"), column(&answer["unresolved"], "id")].concat(),
        ["a.py::unsure"]
    );
}

#[test]
fn it_crosses_from_a_handler_to_the_frontend() {
    let repo = Repo::new(SHOP);
    repo.add(
        "--- ui/cart.js\nexport function checkOut() { return fetch('/orders', {method: \
              'POST'}) }\n",
    )
    .build();
    let text = repo.text(&["impact", "place_order"]);
    assert_contains(
        &text,
        "ui/cart.js\n  1 checkOut [HTTP, heuristic] (hop 2, calls create_order)",
    );
}

#[test]
fn cycles_end() {
    let repo = Repo::indexed("--- a.py\ndef ping(): pong()\ndef pong(): ping()\n");
    assert_eq!(
        column(&repo.json(&["impact", "ping", "--depth", "10"])["affected"], "id"),
        ["a.py::pong"]
    );
}

#[test]
fn a_default_answer_is_small_and_says_how_to_get_the_rest() {
    let padding = "_with_a_long_name".repeat(12);
    let callers: String = (0..400).map(|n| format!("def caller{n}{padding}(): hub()\n")).collect();
    let repo = Repo::indexed(&format!("--- a.py\ndef hub(): ...\n{callers}"));
    for arguments in [["impact", "hub"], ["lookup", "hub"], ["map", "a.py"], ["subgraph", "hub"]] {
        let text = repo.text(&arguments);
        assert!(
            text.len() < 10_000 && text.lines().count() < 256,
            "{arguments:?}: {} bytes",
            text.len()
        );
        assert!(text.contains(" of 40") && text.contains("limit"), "{text}");
        assert_eq!(repo.json(&arguments)["meta"]["truncated"], true);
    }
    assert_eq!(
        repo.text(&["impact", "hub", "--limit", "400"]).matches(": def caller").count(),
        400
    );
}

#[test]
fn dispatch_reaches_every_one_of_very_many_implementations() {
    let handlers = (0..700).map(|n| format!("class H{n}(Base):\n    def run(self): pass\n"));
    let text = "class Base:\n    def run(self): pass\ndef main(b: Base): b.run()\n";
    let repo = Repo::new("--- a.py\n");
    repo.write("a.py", text.to_owned() + &handlers.collect::<String>()).build();
    assert_eq!(repo.json(&["impact", "main", "--direction", "callees"])["total"], 701);
}
