//! Several repositories behind one process.

mod asking;
mod crossing;
mod roster;

use almanac_tests::{Repo, column};
use serde_json::Value;

const LIBRARY: &str = "
    --- pyproject.toml
    [project]
    name = 'Text-Kit'
    --- src/textkit/__init__.py
    from .markup import escape as escape, Builder
    --- src/textkit/markup.py
    def replace_entities(text):
        return text

    def escape(text):
        'Make text safe to put in a page.'
        return replace_entities(text)

    def render(): ...

    class Base:
        def __init__(self): ...
        def close(self): ...

    class Builder(Base): ...
    ";

const APPLICATION: &str = "
    --- pyproject.toml
    [project]
    name = 'shop'
    dependencies = ['text_kit>=1', 'flask']
    --- shop/__init__.py
    --- shop/pages.py
    import textkit
    from flask import Flask
    from textkit.markup import Builder

    app = Flask(__name__)

    def title(order):
        return textkit.escape(order)

    @app.get('/api/orders/<int:number>')
    def show_order(number):
        return title(number)

    def render():
        Builder().close()

    class Invoice(Builder):
        def finish(self):
            self.close()
    ";

const FRONTEND: &str = "
    --- src/orders.ts
    export function loadOrder(number: number) {
      return fetch(`/api/orders/${number}`);
    }
    export function loadWeather() {
      return fetch('/api/weather');
    }
    ";

/// Indexed repositories in one workspace. Commands run in the first.
struct Team(Vec<Repo>);

impl Team {
    fn of(members: &[(&str, &str)]) -> Self {
        let repos: Vec<_> = members.iter().map(|(_, fixture)| Repo::indexed(fixture)).collect();
        for ((alias, _), repo) in members.iter().zip(&repos) {
            repos[0].text(&["workspace", "add", repo.root().to_str().unwrap(), "--alias", alias]);
        }
        Self(repos)
    }

    fn usual() -> Self {
        Self::of(&[("shop", APPLICATION), ("kit", LIBRARY), ("web", FRONTEND)])
    }

    fn home(&self) -> &Repo {
        &self.0[0]
    }
}

/// Some fields of each object in an array, joined by spaces.
#[track_caller]
fn rows(array: &Value, fields: &[&str]) -> Vec<String> {
    let columns: Vec<_> = fields.iter().map(|field| column(array, field)).collect();
    (0..columns[0].len())
        .map(|row| columns.iter().map(|it| &*it[row]).collect::<Vec<_>>().join(" "))
        .collect()
}
