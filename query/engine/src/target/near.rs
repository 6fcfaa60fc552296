//! Suggests what a name that matches nothing may have meant.

use almanac_format::graph::{FileId, Graph, SymbolId};
use almanac_format::paths::file_name;

use super::symbol::by_prominence;

const SUGGESTIONS: usize = 5;
/// One slip is forgiven for every this many letters.
const LETTERS_PER_SLIP: usize = 4;
/// Beyond this, two names are just different.
const MAX_SLIPS: usize = 3;
/// A shorter name is part of too many others.
const MIN_FRAGMENT: usize = 4;

pub fn symbols(graph: &Graph, name: &str) -> Vec<SymbolId> {
    let mut likeness = Likeness::to(name);
    let mut last = None;
    let mut near = Vec::new();
    for symbol in graph.by_name().filter(|&symbol| !graph.symbols.kind.get(symbol).is_titled()) {
        let cell = graph.symbols.name.cell(symbol);
        let distance = match last {
            Some((last_cell, distance)) if last_cell == cell => distance,
            _ => likeness.distance(graph.symbols.name.get(symbol)),
        };
        last = Some((cell, distance));
        near.extend(distance.map(|_| symbol));
    }
    by_prominence(graph, &mut near);
    near.sort_by_cached_key(|&symbol| likeness.distance(graph.symbols.name.get(symbol)));
    near.truncate(SUGGESTIONS);
    near
}

pub fn files(graph: &Graph, path: &str) -> Vec<FileId> {
    let last_part = |path: &str| file_name(path.trim_end_matches('/')).to_owned();
    let mut likeness = Likeness::to(&last_part(path));
    let distances = graph.files.ids().zip(graph.files.path.iter()).filter_map(|(file, other)| {
        Some((likeness.distance(&last_part(other))?, strsim::levenshtein(path, other), file))
    });
    let mut near: Vec<_> = distances.collect();
    near.sort_unstable();
    near.into_iter().take(SUGGESTIONS).map(|(_, _, file)| file).collect()
}

/// Compares names without their letter case and underscores.
struct Likeness {
    wanted: String,
    other: String,
}

impl Likeness {
    fn to(name: &str) -> Self {
        Self { wanted: folded(name).collect(), other: String::new() }
    }

    /// Misspellings come before names that only contain the wanted one.
    fn distance(&mut self, name: &str) -> Option<usize> {
        self.other.clear();
        self.other.extend(folded(name));
        let wanted = &self.wanted;
        let other = &self.other;
        let allowed = (wanted.len() / LETTERS_PER_SLIP).min(MAX_SLIPS);
        let extra = wanted.len().abs_diff(other.len());
        let slips =
            (extra <= allowed && !wanted.is_empty()).then(|| strsim::osa_distance(wanted, other));
        let is_fragment = || wanted.len() >= MIN_FRAGMENT && other.contains(wanted.as_str());
        slips
            .filter(|&slips| slips <= allowed)
            .or_else(|| is_fragment().then_some(MAX_SLIPS + extra))
    }
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|&letter| letter != '_' && letter != '-')
        .map(|letter| letter.to_ascii_lowercase())
}
