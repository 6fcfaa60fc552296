//! Only the wiki's own pages are ever replaced or removed.

use std::fs;

use almanac_tests::{Repo, assert_contains};
use serde_json::json;

use crate::{SHOP, STOCK, WEB, pages, write};

#[test]
fn obsolete_pages_go_and_other_files_stay() {
    let repo = Repo::indexed(SHOP);
    write(&repo, &[]);
    let wiki = repo.outside("wiki");
    fs::write(wiki.join("module-mine.md"), "Mine").unwrap();
    fs::copy(wiki.join(WEB), wiki.join("module-copy.md")).unwrap();
    let before = pages(&repo);
    fs::write(wiki.join(WEB), before[WEB].replace('\n', "\r\n")).unwrap();
    assert_eq!(write(&repo, &[])["written"], json!([]));

    repo.remove("shop/web/__init__.py").build();
    assert_eq!(write(&repo, &[])["removed"], json!([WEB]));
    let after = pages(&repo);
    for name in ["module-mine.md", "module-copy.md"] {
        assert_eq!(after[name], before[name]);
    }
    assert!(!after.contains_key(WEB));
}

#[test]
fn an_edited_page_is_left_alone() {
    let repo = Repo::indexed(SHOP);
    write(&repo, &[]);
    for name in [STOCK, WEB] {
        fs::write(repo.outside("wiki").join(name), pages(&repo)[name].clone() + "My note\n")
            .unwrap();
    }
    repo.remove("shop/web/__init__.py").edit("shop/stock.py", "shelves", "floor").build();
    let warnings = write(&repo, &[])["meta"]["warnings"].to_string();
    assert_contains(&warnings, &format!("until you delete them: {STOCK}, {WEB}"));
    assert!([STOCK, WEB].iter().all(|&name| pages(&repo)[name].ends_with("My note\n")));
}

#[test]
fn a_name_that_is_taken_stops_it_before_any_write() {
    let repo = Repo::indexed(SHOP);
    let refusal = repo.almanac(&["wiki", "--out", "."]);
    assert_eq!(refusal.code, Some(2));
    assert_contains(&refusal.stderr, "has README.md, which the wiki did not write");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");

    let refusal = repo.almanac(&["wiki", "--out", "README.md"]);
    assert_contains(&refusal.stderr, "cannot write to README.md");
}

#[test]
#[cfg(unix)]
fn a_link_is_not_written_through() {
    let repo = Repo::indexed(SHOP);
    fs::create_dir(repo.path("wiki")).unwrap();
    std::os::unix::fs::symlink(repo.outside("nowhere"), repo.path("wiki").join(WEB)).unwrap();
    assert_eq!(repo.almanac(&["wiki", "--out", "wiki"]).code, Some(2));
    assert!(!repo.outside("nowhere").exists());
}
