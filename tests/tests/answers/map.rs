use almanac_tests::{Repo, assert_contains, assert_text, column};

use crate::SHOP;

#[test]
fn a_folder_shows_sizes_and_main_definitions() {
    let repo = Repo::indexed(SHOP);
    assert_eq!(column(&repo.json(&["map"])["entries"], "path"), ["shop/", "tests/"]);
    assert_text(
        &repo.text(&["map", "--depth", "2"]),
        "
        .  5 files, 42 lines
        shop/  4 files, 38 lines, python
          __init__.py  0 lines
          orders.py  8 lines: place_order, validate
          store.py  19 lines: Store, encode, DiskStore
          web.py  11 lines: create_order, validate
        tests/  1 file, 4 lines, python
          test_orders.py  4 lines
        ",
    );
}

#[test]
fn a_file_shows_its_tree_imports_and_exports() {
    let repo = Repo::indexed(SHOP);
    assert_text(
        &repo.text(&["map", "shop.store"]),
        "
        shop/store.py  python, implementation, 19 lines
        Where orders are kept.
        Imports from outside (1): json
        Exports (3): Store, DiskStore, encode

        4-11\tclass Store
        7-8\t  def save(self, order)
        10-11\t  def close(self)
        13-16\tclass DiskStore(Store)
        14-16\t  def save(self, order)
        18-19\tdef encode(order)
        ",
    );
    assert_eq!(
        column(&repo.json(&["map", "shop/web.py"])["imports"], "path"),
        ["null", "shop/orders.py"]
    );
}

#[test]
fn what_was_skipped_says_why_and_what_is_missing_gets_suggestions() {
    let repo = Repo::new(SHOP);
    repo.write("logo.png", b"\x89PNG\0\0\0\x01\x02").build();
    assert_contains(&repo.text(&["map"]), "logo.png  skipped: binary");
    assert_contains(&repo.text(&["lookup", "logo.png"]), "was not indexed (binary");
    assert_eq!(repo.json(&["map", "shop/stroe.py"])["candidates"][0]["path"], "shop/store.py");
    assert_eq!(repo.json(&["map", "../home"])["status"], "not_found");
}
