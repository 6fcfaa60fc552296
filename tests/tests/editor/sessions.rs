//! Roots, paths, workspaces, and the life of the server and of its index.

use std::fs;

use almanac_tests::{Repo, assert_contains, column, damage, eventually};
use serde_json::{Value, json};

use crate::client::Client;
use crate::{NOTHING, SHOP};

const PRICE: [&str; 1] = ["stock.py:16 def «price»(item):"];

#[test]
#[cfg(unix)]
fn paths_are_answered_as_the_client_spells_them() {
    let repo = Repo::new("");
    repo.write("my app/ü#%.py", "def go(): ...\n").write("my app/b.py", "def run(): ...\n").build();
    let link = repo.outside("a lïnk");
    std::os::unix::fs::symlink(repo.root(), &link).unwrap();
    let mut client = Client::start(&repo, &link, &[], json!({}));
    let found = client.result("workspace/symbol", json!({"query": "go"}));
    assert_eq!(found[0]["location"]["uri"], client.uri("my app/ü#%.py"));
    client.edit("my app/ü#%.py", "def", "\ndef");
    assert_eq!(
        client.find("definition", "my app/ü#%.py", "g|o"),
        ["my app/ü#%.py:2 def «go»(): ..."]
    );
}

#[test]
fn an_index_may_come_change_and_break_while_it_runs() {
    let repo = Repo::new(SHOP);
    let mut client = Client::of(&repo);
    let definition = |client: &mut Client| client.find("definition", "app.py", "= c|ost");
    assert_eq!([definition(&mut client), definition(&mut client)], [NOTHING; 2]);
    assert_eq!(client.messages.len(), 1);
    assert_contains(&client.messages[0], "run `almanac-index build`");

    repo.build();
    assert_eq!(definition(&mut client), PRICE);
    repo.edit("stock.py", "price", "worth").edit("app.py", "price", "worth").build();
    assert_eq!(definition(&mut client), ["stock.py:16 def «worth»(item):"]);

    fs::remove_file(repo.index_path()).unwrap();
    assert_eq!(definition(&mut client).len(), 1);
    assert_contains(&client.messages[1], "Answered from the previous artifact");

    repo.build();
    damage(repo.index_path());
    let mut fresh = Client::of(&repo);
    fresh.result("workspace/symbol", json!({"query": "buy"}));
    definition(&mut fresh);
    assert_contains(&fresh.messages.join("\n"), "damaged");
}

#[test]
fn the_watcher_takes_in_new_files() {
    let repo = Repo::indexed(SHOP);
    let mut client = Client::start(&repo, repo.root(), &["--watch"], json!({}));
    repo.write("new.py", "from stock import price\n");
    eventually(|| client.find("definition", "new.py", "p|rice") == PRICE);
}

#[test]
fn the_index_may_lie_elsewhere() {
    let repo = Repo::new(SHOP);
    let index = repo.outside("shop.alm");
    let index = index.to_str().unwrap();
    repo.build_with(&["--out", index]);
    let flags = ["--stdio", "--index", index, "--root", repo.root().to_str().unwrap()];
    let mut client = Client::start(&repo, repo.root(), &flags, json!({}));
    assert_eq!(client.find("definition", "app.py", "= c|ost"), PRICE);
}

#[test]
fn names_lead_across_a_workspace() {
    let library = Repo::indexed(
        "
        --- pyproject.toml
        [project]
        name = 'textkit'
        --- textkit/__init__.py
        def escape(text): ...
        class Base: ...
        ",
    );
    let app = Repo::indexed(
        "
        --- app.py
        import textkit
        def title(text):
            return textkit.escape(text)
        class Page(textkit.Base): ...
        ",
    );
    let theirs = library.path("textkit/__init__.py");
    let theirs = theirs.to_str().unwrap();
    let mut client = Client::of(&app);
    assert_eq!(client.find("definition", "app.py", ".e|scape"), NOTHING);
    let folder = json!({"uri": client.uri(library.root().to_str().unwrap()), "name": "textkit"});
    let event = json!({"event": {"added": [folder], "removed": []}});
    client.notify("workspace/didChangeWorkspaceFolders", event);
    let found = client.result("workspace/symbol", json!({"query": "escape"}));
    assert_eq!(column(&found, "name"), ["escape"]);

    app.text(&["workspace", "add", ".", "--alias", "app"]);
    app.text(&["workspace", "add", library.root().to_str().unwrap(), "--alias", "textkit"]);
    let mut client = Client::of(&app);
    assert_eq!(
        client.find("definition", "app.py", ".e|scape"),
        [format!("{theirs}:1 def «escape»(text): ...")]
    );
    assert_eq!(
        client.find("references", theirs, "e|scape"),
        ["app.py:3 return textkit.«escape»(text)"]
    );
    assert_eq!(
        client.find("implementation", theirs, "B|ase"),
        ["app.py:4 class «Page»(textkit.Base): ..."]
    );
}

#[test]
fn bad_requests_are_refused_and_the_next_is_answered() {
    let repo = Repo::indexed(SHOP);
    let mut client = Client::of(&repo);
    assert_eq!(client.request("textDocument/rename", json!({})), Err(-32601));
    assert_eq!(client.request("textDocument/hover", json!({"position": 1})), Err(-32602));
    let far = json!({"line": u32::MAX, "character": u32::MAX});
    for uri in [client.uri("app.py"), client.uri("../x.py"), client.uri(""), "untitled:1".into()] {
        let asked = json!({"textDocument": {"uri": uri}, "position": far});
        assert_eq!(client.result("textDocument/hover", asked), Value::Null);
    }
    assert_eq!(client.find("definition", "app.py", "= c|ost"), PRICE);
    assert_eq!(client.messages, NOTHING);

    assert_eq!(client.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(client.request("workspace/symbol", json!({"query": "a"})), Err(-32600));
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_status(), Some(0));

    let mut client = Client::of(&repo);
    client.send(b"Content-Length: 1\r\n\r\n{");
    assert_eq!(client.exit_status(), Some(1));
}
