//! What a watcher makes of edits without a build.

use std::fs;

use almanac_format::{Artifact, overlay};
use almanac_tests::{Repo, assert_contains, damage, eventually, reads_like};
use serde_json::json;

use crate::watcher::{Watcher, assert_reads_like_a_clean_build};

const SHOP: &str = r#"
    --- shop/cart.py
    class Cart:
        total = 0
        def add(self, price):
            "Puts an item in."
            self.total += price
    --- shop/web.py
    from flask import Flask
    from shop.cart import Cart
    app = Flask(__name__)
    @app.post("/cart")
    def fill():
        Cart().add(1)
        return Cart().total
    --- shop/mail.py
    def send(): ...
    --- examples/demo.py
    def show(): ...
"#;
const EMPTY: &str = "    def empty(self):\n        self.total = 0\n    def add(";

/// With files enough that the watcher waits minutes before it builds the overlay in.
fn watched() -> (Repo, Watcher) {
    let notes: String = (0..3000).map(|number| format!("--- notes/{number}.lock\n")).collect();
    let repo = Repo::without_git(SHOP);
    repo.add(&notes).git(&["init", "--quiet"]);
    repo.commit("Start");
    let watcher = Watcher::start(&repo);
    watcher.catch_up(&repo);
    (repo, watcher)
}

fn index(repo: &Repo) -> Artifact {
    Artifact::open_edited(&repo.index_path()).unwrap()
}

#[test]
fn an_edit_resolves_its_readers_and_leaves_the_artifact_alone() {
    let (repo, watcher) = watched();
    let built = fs::read(repo.index_path()).unwrap();
    repo.edit("shop/mail.py", "...", "print(1)");
    watcher.await_line("with local changes in");
    repo.edit("shop/mail.py", "print(1)", "print(2)");
    watcher.await_line("1 parsed and 1 resolved");
    repo.edit("shop/cart.py", "    def add(", EMPTY);
    watcher.await_line("1 parsed and 2 resolved");
    assert!(fs::read(repo.index_path()).unwrap() == built);
    assert!(assert_reads_like_a_clean_build(&repo, &index(&repo), "three edits"));

    // The overlay outlasts its watcher.
    drop(watcher);
    let clean = repo.outside("clean.alm");
    for (tool, arguments) in [
        ("lookup_symbol", json!({"symbol": "add"})),
        ("find_references", json!({"symbol": "Cart.total"})),
        ("search", json!({"query": "empty total"})),
        ("context_pack", json!({"query": "empty the cart"})),
        ("get_change_risk", json!({})),
    ] {
        let call = ["call", tool, &arguments.to_string()];
        let afresh = repo.text(&[&["--index", clean.to_str().unwrap()], &call[..]].concat());
        assert_eq!(repo.text(&call), afresh);
    }
}

#[test]
fn an_edit_that_is_undone_leaves_the_checkout_clean() {
    let (repo, watcher) = watched();
    for (old, new, dirty) in [("    def add(", EMPTY, true), (EMPTY, "    def add(", false)] {
        watcher.catch_up(repo.edit("shop/cart.py", old, new));
        assert_eq!(index(&repo).manifest().dirty, dirty);
        assert!(assert_reads_like_a_clean_build(&repo, &index(&repo), new));
    }
}

#[test]
fn a_save_through_a_temporary_file_is_an_edit() {
    let (repo, watcher) = watched();
    repo.write("shop/mail.py.tmp", "def post(): ...\n");
    fs::rename(repo.path("shop/mail.py.tmp"), repo.path("shop/mail.py")).unwrap();
    watcher.catch_up(&repo);
    assert_reads_like_a_clean_build(&repo, &index(&repo), "the save");
    assert_eq!(repo.json(&["lookup", "post"])["symbol"]["path"], "shop/mail.py");
}

#[test]
fn an_edit_of_a_macro_changes_what_others_paste_through_it() {
    let (repo, watcher) = watched();
    watcher.catch_up(repo.add(
        r#"
        --- glue.h
        #define GLUE(left, right) left##right
        --- on.h
        #include "glue.h"
        #define ON(event) GLUE(on, event)
        --- main.c
        #include "on.h"
        static void onstart(void) {}
        static void starton(void) {}
        int main(void) { ON(start)(); }
        "#,
    ));
    watcher.catch_up(repo.edit("glue.h", "left##right", "right##left"));
    assert!(assert_reads_like_a_clean_build(&repo, &index(&repo), "the macro"));
    assert_contains(&repo.text(&["refs", "starton"]), "ON(start)");
}

#[test]
fn an_import_that_changes_a_role_takes_a_build() {
    let (repo, watcher) = watched();
    watcher.catch_up(repo.edit("shop/mail.py", "def", "from examples.demo import show\ndef"));
    assert!(!assert_reads_like_a_clean_build(&repo, &index(&repo), "the import"));
}

#[test]
fn an_overlay_is_never_published_and_a_build_replaces_it() {
    let (repo, watcher) = watched();
    watcher.catch_up(repo.edit("shop/cart.py", "    def add(", EMPTY));
    drop(watcher);
    repo.indexer(&["publish", "--to", "../store"]).text();
    let clone = repo.cloned();
    clone.text(&["pull", "--from", repo.outside("store").to_str().unwrap()]);
    assert!(clone.builds_cleanly_to(&clone.index_path()));

    let path = overlay::path_beside(&repo.index_path());
    let old = fs::read(&path).unwrap();
    repo.edit("shop/cart.py", EMPTY, "    def add(").build();
    assert!(!path.exists());
    // As if the build had been killed before it removed it. The artifact has the same bytes again.
    fs::write(path, old).unwrap();
    assert!(!index(&repo).is_edited());
}

#[test]
fn a_damaged_overlay_is_ignored_and_a_lost_one_is_made_up_for() {
    let (repo, watcher) = watched();
    let path = overlay::path_beside(&repo.index_path());
    watcher.catch_up(repo.edit("shop/mail.py", "send", "post"));
    fs::remove_file(&path).unwrap();
    watcher.catch_up(&repo);
    assert!(!assert_reads_like_a_clean_build(&repo, &index(&repo), "the loss"));

    watcher.catch_up(repo.edit("shop/mail.py", "post", "deliver"));
    drop(watcher);
    damage(&path);
    assert_contains(&repo.text(&["lookup", "post"]), "shop/mail.py:1");
    assert_eq!(repo.json(&["lookup", "post"])["meta"]["stale"], json!(["shop/mail.py"]));
}

#[test]
fn after_a_pause_the_artifact_has_the_edits() {
    let repo = Repo::new(SHOP);
    let watcher = Watcher::start(&repo);
    watcher.catch_up(&repo);
    watcher.catch_up(repo.edit("shop/cart.py", "    def add(", EMPTY));
    eventually(|| !overlay::path_beside(&repo.index_path()).exists());
    assert!(repo.builds_cleanly_to(&repo.index_path()));
}

#[test]
fn an_overlay_has_the_vectors_of_its_files() {
    let repo = Repo::indexed_with_vectors(SHOP);
    let watcher = Watcher::start_with(&repo, &[]);
    watcher.catch_up(&repo);
    watcher.catch_up(repo.edit("shop/cart.py", "    def add(", EMPTY));
    drop(watcher);
    let edited = index(&repo);
    assert!(edited.vectors().unwrap().is_some());
    repo.indexer(&["build"]).text();
    reads_like(&edited, &index(&repo)).unwrap();
}
