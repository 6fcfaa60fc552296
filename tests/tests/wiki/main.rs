//! `almanac wiki`

mod folder;
mod pages;
mod prose;

use std::collections::BTreeMap;
use std::fs;

use almanac_tests::{Repo, entries};
use serde_json::Value;

const SHOP: &str = "
    --- README.md
    # Tea Shop

    Tea Shop sells loose tea over the web. It is small.
    --- shop/__init__.py
    --- shop/web/__init__.py
    'Pages that customers see.'
    from flask import Flask
    from shop.stock import Store

    app = Flask(__name__)

    @app.get('/teas/<name>')
    def show_tea(name):
        return Store().find(name)
    --- shop/stock.py
    class Store:
        'Knows what is on the shelves.'

        def find(self, name):
            return name
    --- docs/adr/0001-one-store.md
    # Keep one store

    Status: Accepted

    All tea is in `shop/stock.py`, because two stores drifted apart.
    --- tests/test_stock.py
    from shop.stock import Store

    def test_find():
        Store().find('green')
";
const STOCK: &str = "module-shop-stock.py.md";
const WEB: &str = "module-shop-web.md";

/// Writes the wiki beside the repository.
#[track_caller]
fn write(repo: &Repo, flags: &[&str]) -> Value {
    repo.json(&[&["wiki", "--out", repo.outside("wiki").to_str().unwrap()], flags].concat())
}

/// By name.
fn pages(repo: &Repo) -> BTreeMap<String, String> {
    let page = |path: std::path::PathBuf| {
        (path.file_name().unwrap().to_str().unwrap().to_owned(), fs::read_to_string(&path).unwrap())
    };
    entries(repo.outside("wiki")).into_iter().map(page).collect()
}
