use almanac_tests::{assert_contains, column};
use serde_json::json;

use crate::shop;

#[test]
fn a_file_comes_with_its_fixes_dependents_and_partners() {
    let repo = shop();
    let file = &repo.json(&["risk", "shop/cart.py"])["files"][0];
    assert_eq!(
        (&file["path"], &file["commits"], &file["fixes"]),
        (&json!("shop/cart.py"), &json!(4), &json!(3))
    );
    assert_eq!(
        (&file["dependents"], &file["transitive_dependents"]),
        (&json!(["shop/checkout.py"]), &json!(3))
    );
    assert_eq!(column(&file["co_changes"], "path"), ["CHANGES.md", "shop/export.py"]);
    assert_eq!(column(&file["co_changes"], "no_import"), ["false", "true"]);
    assert_contains(
        &repo.text(&["risk", "shop/cart.py"]),
        "4 commits in the last year, 3 recent fixes",
    );
}

#[test]
fn the_ranking_holds_product_code_only_and_agrees_with_the_export() {
    let repo = shop();
    let files = &repo.json(&["risk"])["files"];
    let paths = column(files, "path");
    assert!(
        paths[0] == "shop/cart.py" && paths.iter().all(|path| path.starts_with("shop/")),
        "{paths:?}"
    );
    let exported = repo.almanac(&["export", "files"]).json_lines();
    assert_eq!(
        exported.iter().find(|row| row["path"] == "shop/cart.py").unwrap()["risk"],
        files[0]["score"]
    );
}

#[test]
fn recent_changes_are_counted_back_from_the_indexed_commit() {
    let repo = shop();
    let recent = repo.call("explain_change", json!({"target": "shop/cart.py"}));
    assert_eq!(
        column(&recent["commits"], "subject"),
        ["Fix rounding, take 3", "Fix rounding, take 2"]
    );
    let none = repo.call("explain_change", json!({"target": "shop", "since": "1d"}));
    assert_eq!(
        (&none["total"], &none["last_change"]["subject"]),
        (&json!(0), &json!("Fix rounding, take 3"))
    );
    assert_contains(&repo.almanac(&["explain-change", "shop", "--since", "lately"]).error(2), "7d");
}
