//! Every position is one of the text that the editor has, however that differs from the index.

use almanac_tests::Repo;
use serde_json::json;

use crate::client::Client;
use crate::{NOTHING, SHOP};

#[test]
fn both_ends_follow_unsaved_and_saved_edits() {
    let repo = Repo::indexed(SHOP);
    let mut client = Client::of(&repo);
    client.edit("app.py", "def buy", "import os\n\n\ndef buy");
    client.edit(
        "app.py",
        "    store.save(item)",
        "    if item:\n        kept = store.save(item, 2)",
    );
    repo.edit("stock.py", "class Store:", "# One\n# Two\nclass Store:");
    let definition = |client: &mut Client| client.find("definition", "app.py", "store.s|ave");
    assert_eq!(definition(&mut client), ["stock.py:4 def «save»(self, item):"]);
    let uses = client.find("references", "stock.py", "def s|ave");
    assert_eq!(uses[0], "app.py:10 kept = store.«save»(item, 2)");

    client.edit("stock.py", "# One\n", "");
    assert_eq!(definition(&mut client), ["stock.py:3 def «save»(self, item):"]);
    client.close("stock.py");
    assert_eq!(definition(&mut client), ["stock.py:4 def «save»(self, item):"]);
}

#[test]
fn a_moved_definition_is_found() {
    let repo = Repo::indexed(SHOP);
    let mut client = Client::of(&repo);
    let price = "def price(item):\n    return 1\n";
    client.edit("stock.py", price, "");
    client.edit("stock.py", "class Store", &format!("{price}class Store"));
    assert_eq!(client.find("definition", "app.py", "= c|ost"), ["stock.py:1 def «price»(item):"]);
}

#[test]
fn what_was_edited_away_is_not_answered() {
    let repo = Repo::indexed(SHOP);
    let mut client = Client::of(&repo);
    for changed in
        ["# Draft().save()", "Draft().saved()", "other.save()", "print('Draft().save()')", ""]
    {
        client.edit("app.py", "Draft().save()", changed);
        let uses = client.find("references", "stock.py", "def s|ave(self): ...");
        assert_eq!(uses, ["app.py:14 thing.«save»()"], "{changed}");
        client.close("app.py");
    }
    client.edit("stock.py", "def price", "def worth");
    assert_eq!(client.find("definition", "app.py", "= c|ost"), NOTHING);
    client.close("stock.py");
    repo.remove("stock.py");
    assert_eq!(client.find("definition", "app.py", "= c|ost"), NOTHING);
}

#[test]
fn a_new_use_means_what_its_like_in_the_file_does() {
    let repo = Repo::indexed(SHOP);
    let mut client = Client::of(&repo);
    client.edit(
        "app.py",
        "    return total",
        "    sketch()  # sketch\n    box.sketch()\n    return total",
    );
    assert_eq!(client.find("definition", "app.py", " s|ketch()  #"), ["app.py:11 def «sketch»():"]);
    assert_eq!(client.find("definition", "app.py", "box.s|ketch"), NOTHING);
    assert_eq!(
        client.find("references", "app.py", "def s|ketch"),
        ["app.py:7 «sketch»()  # sketch"]
    );
    assert_eq!(client.messages, ["Almanac: Possible but not proven, 1 of 1 reference: app.py:7"]);
}

#[test]
fn line_ends_marks_and_masked_credentials_shift_nothing() {
    let repo = Repo::new("");
    let token = format!("ghp_{}", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8");
    repo.write("a.py", format!("\u{feff}def go(): ...\r\nkey = '{token}'; go()\r\n")).build();
    let mut client = Client::of(&repo);
    let expected = [format!("a.py:2 key = '{token}'; «go»()")];
    assert_eq!(client.find("references", "a.py", "def g|o"), expected);
    assert_eq!(client.find("definition", "a.py", "; g|o"), ["a.py:1 def «go»(): ..."]);
    client.open("a.py", &repo.read("a.py"));
    assert_eq!(client.find("references", "a.py", "def g|o"), expected);
    assert_eq!(client.find("definition", "a.py", "; g|o"), ["a.py:1 \u{feff}def «go»(): ..."]);
}

#[test]
fn columns_are_counted_as_the_client_prefers() {
    let repo = Repo::indexed(SHOP);
    for (offered, chosen, column) in [
        (json!(["utf-8", "utf-16"]), "utf-8", 30),
        (json!(["other", "utf-32"]), "utf-32", 26),
        (json!(null), "utf-16", 27),
    ] {
        let abilities = json!({"general": {"positionEncodings": offered}});
        let mut client = Client::start(&repo, repo.root(), &[], abilities);
        assert_eq!(client.greeting["capabilities"]["positionEncoding"], chosen);
        let position = json!({"line": 4, "character": column});
        let asked = json!({"textDocument": {"uri": client.uri("app.py")}, "position": position});
        assert_eq!(client.result("textDocument/hover", asked)["range"]["start"], position);
    }
}

#[test]
fn random_edits_never_leave_a_position_off_its_name() {
    let repo = Repo::indexed(SHOP);
    let mut client = Client::of(&repo);
    let original = repo.read("app.py");
    let mut random = fastrand::Rng::with_seed(7);
    let mut answered = 0;
    for _ in 0..150 {
        let mut letters: Vec<_> = original.chars().collect();
        for _ in 0..random.usize(1..5) {
            let start = random.usize(..letters.len());
            let end = letters.len().min(start + random.usize(..25));
            let taken: Vec<_> = letters.drain(start..end).collect();
            let typed = ["\n", "🙂", "x", "\r\n"][random.usize(..4)].chars();
            let at = random.usize(..letters.len());
            letters.splice(at..at, typed.chain(taken));
        }
        client.open("app.py", &String::from_iter(letters));
        for found in client.find("references", "stock.py", "class D|raft") {
            let (before, after) = found.split_once("«Draft»").unwrap_or_else(|| panic!("{found}"));
            let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
            assert!(!before.ends_with(is_letter) && !after.starts_with(is_letter), "{found}");
            answered += 1;
        }
    }
    assert!(answered > 300, "{answered} of 450");
}
