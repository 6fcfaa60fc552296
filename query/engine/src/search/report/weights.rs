//! The weights that `benches/search/fit.py` wrote.

use std::sync::LazyLock;

use super::features::{OF_DEFINITION, OF_FILE};

/// Each line has a measure's name, its weight among a file's definitions, its weight among files, and
/// that of its square root among files.
const TABLE: &str = include_str!("weights.tsv");

pub(super) struct Weights {
    pub definition: Vec<f32>,
    pub file: Vec<f32>,
    /// The first sign of a kind of evidence says more than the rest of it.
    pub file_roots: Vec<f32>,
}

pub(super) static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    let weight = |name: &str, column: usize| {
        let cells = TABLE.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('\t'));
        cells.and_then(|it| it.split('\t').nth(column)?.parse().ok()).unwrap_or(0.0)
    };
    Weights {
        definition: definition_measures().map(|name| weight(name, 0)).collect(),
        file: file_measures().map(|name| weight(name, 1)).collect(),
        file_roots: file_measures().map(|name| weight(name, 2)).collect(),
    }
});

pub fn definition_measures() -> impl Iterator<Item = &'static str> {
    OF_DEFINITION.iter().map(|it| it.0)
}

pub fn file_measures() -> impl Iterator<Item = &'static str> {
    OF_FILE.iter().map(|it| it.0).chain(definition_measures())
}

#[test]
fn the_table_was_fitted_on_these_measures() {
    let rows = TABLE.lines().filter(|line| !line.starts_with('#'));
    let names = rows.filter_map(|line| line.split('\t').next());
    assert_eq!(Vec::from_iter(names), Vec::from_iter(file_measures()));
}
