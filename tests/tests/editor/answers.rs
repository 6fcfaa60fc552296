//! Each kind of request, on files that are as they were indexed.

use almanac_tests::{Repo, assert_contains, column};
use serde_json::{Value, json};

use crate::client::Client;
use crate::{NOTHING, SHOP};

#[test]
fn a_name_leads_to_its_definition() {
    let repo = Repo::indexed(SHOP);
    let mut client = Client::of(&repo);
    for (cursor, expected) in [
        ("= |cost(item)", "stock.py:16 def «price»(item):"),
        ("= cost|(item)", "stock.py:16 def «price»(item):"),
        ("store.s|ave", "stock.py:2 def «save»(self, item):"),
        ("Draft().s|ave", "stock.py:14 def «save»(self): ..."),
        ("= D|raft()", "stock.py:10 class «Draft»:"),
        ("Draft().t|itle", "stock.py:12 self.«title» = ''"),
        ("from s|tock", "stock.py:1 «»class Store:"),
        ("def b|uy", "app.py:3 def «buy»(store: Store, item):"),
    ] {
        assert_eq!(client.find("definition", "app.py", cursor), [expected], "{cursor}");
    }
    for cursor in ["# c|ost", "t|itle = Draft", "return t|otal", "total =| cost"] {
        assert_eq!(client.find("definition", "app.py", cursor), NOTHING, "{cursor}");
    }
}

#[test]
fn names_that_share_a_line_are_told_apart() {
    let repo = Repo::indexed(
        "
        --- go.mod
        module shop
        --- shop.go
        package shop

        type Config struct{ Name string }

        type Shop struct {
        \tConfig Config
        \tName   string
        }

        type Client struct{}

        func (c *Client) Client() *Client { return c }

        func open(c Config) Shop { return Shop{Name: c.Name} }
        ",
    );
    let mut client = Client::of(&repo);
    for (cursor, expected) in [
        ("Config C|onfig", "shop.go:3 type «Config» struct{ Name string }"),
        ("C|onfig Config", "shop.go:6 «Config» Config"),
        ("{N|ame: c", "shop.go:7 «Name»   string"),
        ("c.N|ame", "shop.go:3 type Config struct{ «Name» string }"),
        (") C|lient()", "shop.go:12 func (c *Client) «Client»() *Client { return c }"),
        ("() *C|lient", "shop.go:10 type «Client» struct{}"),
    ] {
        assert_eq!(client.find("definition", "shop.go", cursor), [expected], "{cursor}");
    }
}

#[test]
fn references_leave_out_namesakes_and_name_the_unproven() {
    let repo = Repo::indexed(SHOP);
    let mut client = Client::of(&repo);
    assert_contains(
        &client.find("references", "stock.py", "def p|rice").join("\n"),
        "app.py:5 label = '🙂é'; total = «cost»(item)",
    );
    assert_eq!(client.messages, NOTHING);
    assert_eq!(
        client.find("references", "stock.py", "def s|ave(self): ..."),
        ["app.py:11 Draft().«save»()", "app.py:14 thing.«save»()"]
    );
    assert_eq!(client.messages, ["Almanac: Possible but not proven, 1 of 2 references: app.py:14"]);

    let asked = json!({
        "textDocument": {"uri": client.uri("app.py")},
        "position": {"line": 9, "character": 22},
        "context": {"includeDeclaration": true},
    });
    let found = client.result("textDocument/references", asked);
    let found = found.as_array().unwrap().iter().map(|it| client.show(&it["uri"], &it["range"]));
    assert_eq!(
        Vec::from_iter(found),
        ["app.py:10 title = Draft().«title»", "stock.py:12 self.«title» = ''"]
    );
}

#[test]
fn implementations_are_subtypes_and_overrides() {
    let repo = Repo::indexed(SHOP);
    repo.write("deep.py", "from stock import Cache\nclass Deep(Cache): ...\n").build();
    let mut client = Client::of(&repo);
    assert_eq!(
        client.find("implementation", "app.py", ": S|tore"),
        ["stock.py:6 class «Cache»(Store):", "deep.py:2 class «Deep»(Cache): ..."]
    );
    assert_eq!(
        client.find("implementation", "app.py", "store.s|ave"),
        ["stock.py:7 def «save»(self, item):"]
    );
}

#[test]
fn the_call_hierarchy_goes_both_ways() {
    let repo = Repo::indexed(SHOP);
    let mut client = Client::of(&repo);
    let item = client.ask("prepareCallHierarchy", "app.py", "def b|uy")[0].take();
    let callees = client.result("callHierarchy/outgoingCalls", json!({"item": item}));
    let shown = callees.as_array().unwrap().iter().map(|call| {
        format!("{} {}", call["to"]["detail"], client.show(&item["uri"], &call["fromRanges"][0]))
    });
    assert_eq!(
        Vec::from_iter(shown),
        [
            r#""stock.py::Store.save" app.py:6 store.«save»(item)"#,
            r#""stock.py::Cache.save [dispatch]" app.py:6 store.«save»(item)"#,
            r#""stock.py::price" app.py:5 label = '🙂é'; total = «cost»(item)"#,
        ]
    );

    // The item outlasts an edit and a build.
    repo.edit("stock.py", "class Store:", "def first(): ...\nclass Store:").build();
    let callers = client.result("callHierarchy/incomingCalls", json!({"item": callees[2]["to"]}));
    assert_eq!(column(&callers, "from"), [item.to_string()]);
}

fn outline(symbols: &Value) -> String {
    let of = |symbol: &Value| {
        let lines = ["start", "end"].map(|end| symbol["range"][end]["line"].as_u64().unwrap() + 1);
        let children = symbol.get("children").map(|it| format!("({})", outline(it)));
        format!("{} {lines:?}{}", symbol["name"].as_str().unwrap(), children.unwrap_or_default())
    };
    Vec::from_iter(symbols.as_array().unwrap().iter().map(of)).join(" ")
}

#[test]
fn a_file_has_an_outline_that_follows_edits() {
    let repo = Repo::indexed(SHOP);
    let mut client = Client::of(&repo);
    let file = json!({"textDocument": {"uri": client.uri("stock.py")}});
    client.edit("stock.py", "        return item", "        pass\n        return item");
    client.edit("stock.py", "class Cache", "class Renamed");
    assert_eq!(
        outline(&client.result("textDocument/documentSymbol", file.clone())),
        "Store [1, 5](save [2, 5]) save [8, 9] \
         Draft [11, 15](__init__ [12, 13] title [13, 13] save [15, 15]) price [17, 18]"
    );

    let mut plain = Client::start(&repo, repo.root(), &[], json!({}));
    let list = plain.result("textDocument/documentSymbol", file);
    assert_eq!([&list[1]["name"], &list[1]["containerName"]], ["save", "Store"]);
}

#[test]
fn symbols_are_found_by_a_part_of_their_name() {
    let repo = Repo::indexed(SHOP);
    let mut client = Client::of(&repo);
    let found = client.result("workspace/symbol", json!({"query": "ske"}));
    let location = &found[0]["location"];
    assert_eq!(client.show(&location["uri"], &location["range"]), "app.py:9 def «sketch»():");
    assert_eq!(client.result("workspace/symbol", json!({"query": " "})), json!([]));
}

#[test]
fn a_hover_has_owners_risk_and_notes_as_text() {
    let repo = Repo::indexed(SHOP);
    let note = "Never ``` twice ![x](https://example.com/x.png) <b>";
    repo.call("remember", json!({"content": note, "about": ["stock.py::Store.save"]}));
    let mut client = Client::of(&repo);
    let hover = client.ask("hover", "app.py", "store.s|ave");
    assert_eq!(
        client.show(&client.uri("app.py").into(), &hover["range"]),
        "app.py:6 store.«save»(item)"
    );
    let text = hover["contents"]["value"].as_str().unwrap();
    let (signature, card) = text.split_once("\n````text\n").unwrap();
    assert_eq!(signature, "```python\ndef save(self, item)\n```\n");
    for part in ["Keep an item.", "Author One 100%", "Risk 0.", note] {
        assert_contains(card.strip_suffix("\n````\n").unwrap(), part);
    }
    let guess = client.ask("hover", "app.py", "thing.s|ave");
    assert_contains(guess["contents"]["value"].as_str().unwrap(), "Possibly this");

    let mut plain = Client::start(&repo, repo.root(), &[], json!({}));
    let hover = plain.ask("hover", "app.py", "store.s|ave");
    assert_eq!(hover["contents"]["kind"], "plaintext");
    assert!(hover["contents"]["value"].as_str().unwrap().starts_with("def save"));
}
