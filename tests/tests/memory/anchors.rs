//! Memories follow their code, and say when it has changed.

use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

use crate::{SHOP, all, empty, remember};

const DISCOUNT: &str = "def discount(price):\n    return price * 0.9\n";

/// Anchors a note, lets `change` happen, and compares the anchor's id and state after a new build.
#[track_caller]
fn check(about: &str, change: impl Fn(&Repo), id: &str, state: &str) {
    let repo = Repo::indexed(SHOP);
    remember(&repo, "Mind the rounding", &["--about", about]);
    change(&repo);
    repo.build();
    let note = repo.json(&["recall", "rounding"])["memories"][0].take();
    assert_eq!(note["about"], json!([{"id": id, "state": state}]));
    assert_eq!(note["stale"], ["changed", "gone"].contains(&state));
    if state != "gone" {
        assert_eq!(
            column(&repo.json(&["lookup", id])["memories"], "content"),
            ["Mind the rounding"]
        );
    }
}

fn rename(repo: &Repo, from: &str, to: &str) {
    repo.git(&["mv", from, to]);
    repo.commit("Rename");
}

#[test]
fn edits_elsewhere_in_the_file_change_nothing() {
    check(
        "discount",
        |it| _ = it.edit("shop/cart.py", "class", "import os\n\nclass"),
        "shop/cart.py::discount",
        "current",
    );
    check(
        "discount",
        |it| _ = it.edit("shop/cart.py", "\n", "\r\n"),
        "shop/cart.py::discount",
        "current",
    );
}

#[test]
fn a_changed_or_deleted_definition_is_stale() {
    check(
        "discount",
        |it| _ = it.edit("shop/cart.py", "0.9", "0.8"),
        "shop/cart.py::discount",
        "changed",
    );
    check(
        "discount",
        |it| _ = it.edit("shop/cart.py", DISCOUNT, ""),
        "shop/cart.py::discount",
        "gone",
    );
    check("shop/tax.py", |it| _ = it.edit("shop/tax.py", "0.2", "0.3"), "shop/tax.py", "changed");
    check("shop/tax.py", |it| _ = it.remove("shop/tax.py"), "shop/tax.py", "gone");
}

#[test]
fn a_definition_is_followed_to_another_file() {
    let moved = |text: String| {
        move |repo: &Repo| {
            repo.edit("shop/cart.py", DISCOUNT, "");
            repo.write("shop/prices.py", &text);
        }
    };
    check("discount", moved(DISCOUNT.into()), "shop/prices.py::discount", "moved");
    check("discount", moved(DISCOUNT.replace("0.9", "0.8")), "shop/prices.py::discount", "changed");
}

#[test]
fn a_file_is_followed_through_renames() {
    check(
        "Cart.total",
        |it| rename(it, "shop/cart.py", "basket.py"),
        "basket.py::Cart.total",
        "moved",
    );
    check("shop/tax.py", |it| _ = it.git(&["mv", "shop/tax.py", "vat.py"]), "vat.py", "moved");
    let twice_and_edited = |repo: &Repo| {
        rename(repo, "shop/tax.py", "duty.py");
        rename(repo, "duty.py", "vat.py");
        repo.edit("vat.py", "0.2", "0.3");
    };
    check("shop/tax.py", twice_and_edited, "vat.py", "changed");
}

#[test]
fn a_namesake_does_not_inherit_a_note() {
    let repo = Repo::indexed(
        "--- a.py\ndef setup():\n    return 1\n--- b.py\ndef setup():\n    return 2\n",
    );
    assert_contains(&repo.almanac(&["remember", "Slow", "--about", "setup"]).error(2), "ambiguous");
    assert_contains(
        &repo.almanac(&["remember", "Slow", "--about", "teardown"]).error(2),
        "No definition",
    );
    assert!(all(&repo).is_empty());
    remember(&repo, "Slow", &["--about", "a.py::setup"]);
    assert_eq!(repo.json(&["lookup", "b.py::setup"])["memories"], json!([]));
    repo.write("a.py", "").build();
    assert_eq!(repo.json(&["lookup", "setup"])["memories"], json!([]));
}

#[test]
fn edits_count_before_they_are_indexed() {
    let repo = Repo::indexed(SHOP);
    remember(&repo, "before the edit", &["--about", "discount"]);
    remember(&repo, "on a neighbour", &["--about", "Cart.total"]);
    repo.edit("shop/cart.py", "    return price", "    price += 1\n    return price");
    repo.write("shop/new.py", "def fresh():\n    pass\n");
    remember(&repo, "after the edit", &["--about", "discount,shop/new.py,shop/new.py::fresh"]);
    for _ in ["before a build", "and after it"] {
        let stale = |query| repo.json(&["recall", query])["memories"][0]["stale"].take();
        assert_eq!([stale("before"), stale("neighbour"), stale("after")], [true, false, false]);
        repo.build();
    }
}

#[test]
fn superseding_a_stale_memory_anchors_it_anew() {
    let repo = Repo::indexed(SHOP);
    let id = remember(&repo, "Ten percent off", &["--about", "discount"]);
    repo.edit("shop/cart.py", "0.9", "0.8");
    repo.build();
    assert_contains(
        &repo.text(&["lookup", "discount"]),
        "on discount (stale: changed since): \"Ten percent off\"",
    );
    repo.call("supersede_learning", json!({"old_id": id, "new_text": "Twenty percent off"}));
    assert_contains(&repo.text(&["lookup", "discount"]), "on discount: \"Twenty percent off\"");
}

#[test]
fn anchors_made_without_an_index_hold_with_one() {
    let repo = Repo::new(SHOP);
    remember(&repo, "by name", &["--about", "total"]);
    remember(&repo, "by file", &["--about", "shop/cart.py"]);
    remember(&repo, "by folder", &["--about", "shop"]);
    repo.build();
    let notes = repo.json(&["lookup", "Cart.total"])["memories"].take();
    assert_eq!(column(&notes, "content"), ["by name", "by file", "by folder"]);
    assert_eq!(column(&notes, "stale"), ["false"; 3]);
}

#[test]
fn roots_in_one_worktree_share_their_anchors() {
    let repo = Repo::indexed(SHOP);
    repo.indexer(&["build", "shop", "--model", "none"]).text();
    remember(&repo, "From below", &["--root", "shop", "--about", "tax.py::rate"]);
    assert_eq!(
        repo.json(&["lookup", "rate"])["memories"][0]["about"],
        json!([{"id": "shop/tax.py::rate", "state": "current"}])
    );
}

#[test]
fn a_note_outlives_its_worktree_and_git_clean() {
    let repo = empty();
    let worktree = repo.outside("feature");
    let worktree = worktree.to_str().unwrap();
    repo.git(&["worktree", "add", "--quiet", worktree]);
    remember(&repo, "Learnt on a branch", &["--root", worktree]);
    repo.git(&["worktree", "remove", worktree]);
    repo.git(&["clean", "-fdx"]);
    assert_eq!(all(&repo), ["Learnt on a branch"]);
}

#[test]
fn outside_git_the_log_is_in_the_root_folder() {
    let repo = Repo::without_git(SHOP);
    assert!(all(&repo).is_empty() && !repo.path(".almanac").exists());
    remember(&repo, "No git here", &[]);
    assert!(repo.path(".almanac/memory.log").is_file());
    assert_eq!(all(&repo), ["No git here"]);
}

#[test]
fn a_definition_is_followed_to_a_new_name() {
    let renamed = |old: &'static str, new: &'static str| {
        move |repo: &Repo| _ = repo.edit("shop/cart.py", old, new)
    };
    check("discount", renamed("def discount", "def rebate"), "shop/cart.py::rebate", "moved");
    check("discount", renamed("def discount", "def price"), "shop/cart.py::price", "moved");
    check("Cart.total", renamed("def total", "def amount"), "shop/cart.py::Cart.amount", "moved");
    check("Cart", renamed("class Cart", "class Basket"), "shop/cart.py::Basket", "moved");
}

#[test]
fn a_renamed_definition_is_followed_through_an_edit_or_a_move() {
    let text = "def settle(order):\n    total = sum(line.price for line in order.lines)\n    \
        if total > order.limit:\n        raise ValueError(order.number)\n    \
        order.ledger.append(total)\n    return round(total, 2)\n";
    let renamed = text.replace("settle", "close");
    for (path, new, state) in
        [("a.py", renamed.replace(", 2)", ", 3)"), "changed"), ("b.py", renamed.clone(), "moved")]
    {
        let repo = Repo::new(SHOP);
        repo.write("a.py", text).build();
        remember(&repo, "Mind the rounding", &["--about", "settle"]);
        repo.write("a.py", "").write(path, new).build();
        assert_eq!(
            repo.json(&["lookup", "close"])["memories"][0]["about"],
            json!([{"id": format!("{path}::close"), "state": state}])
        );
    }
}

#[test]
fn a_definition_with_the_same_body_does_not_inherit_a_note() {
    let repo = Repo::indexed("--- a.py\ndef start():\n    pass\n\ndef stop():\n    pass\n");
    remember(&repo, "Slow", &["--about", "start"]);
    repo.write("a.py", "def stop():\n    pass\n").build();
    assert_eq!(repo.json(&["lookup", "stop"])["memories"], json!([]));
}
