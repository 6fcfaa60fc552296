//! Finds files by their paths.

use std::cell::LazyCell;

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::table::Id;
use almanac_format::terms;
use almanac_format::text::{self, Field};
use anyhow::Result;
use globset::GlobBuilder;

use super::fusion::Pin;
use super::{Hit, Search, Shape};
use crate::path_parts::ends_with_parts;

/// For a path within prose, shared among the files that end in it.
const MENTION_BONUS: f32 = 0.3;
/// For a file that is named as the whole query is. Less than a definition's bonus, more than a variable's.
const NAMESAKE_BONUS: f32 = 0.8;

/// The files that the query names.
pub fn pins(search: &Search) -> Result<Vec<Pin>> {
    let (graph, query) = (&search.graph, search.query);
    let pin = |symbol, bonus: f32| Pin { symbol, bonus: bonus * search.scope.weight(symbol).sqrt(), line: None };
    let mut pins = Vec::new();
    if query.shape == Shape::Identifier {
        search.artifact.text()?.postings(Field::FileName, &terms::whole_term(query.text), |symbol, _| {
            if text::path_fields(graph.path_of(symbol)).1.eq_ignore_ascii_case(query.text) {
                pins.push(pin(symbol, NAMESAKE_BONUS));
            }
        })?;
    }
    let paths = LazyCell::new(|| {
        search.scope.admitted_files().map(|file| (file, graph.files.path.get(file))).collect::<Vec<_>>()
    });
    for mention in query.paths() {
        let files: Vec<_> = paths.iter().filter(|(_, path)| ends_with_parts(path, mention)).collect();
        let bonus = MENTION_BONUS / (files.len() as f32).sqrt();
        pins.extend(files.iter().map(|&&(file, _)| pin(own_symbol(search, file), bonus)));
    }
    Ok(pins)
}

/// The files that match the query as a glob, or that hold each of its space-separated parts.
pub fn find(search: &Search) -> Vec<Hit> {
    let wanted = search.query.text.replace('\\', "/").to_lowercase();
    let wanted = wanted.trim_start_matches("./");
    let glob =
        wanted.contains(['*', '?']).then(|| GlobBuilder::new(&format!("**/{wanted}")).literal_separator(true).build());
    let glob = glob.and_then(Result::ok).map(|glob| glob.compile_matcher());
    let hit = |file: FileId| {
        let path = search.graph.files.path.get(file).to_lowercase();
        let without_extension = path.rsplit_once('.').map_or("", |(start, _)| start);
        let fit = match &glob {
            Some(glob) => glob.is_match(&path).then_some(1.0)?,
            None if wanted.is_empty() => return None,
            None if path == wanted => 8.0,
            None if ends_with_parts(&path, wanted) || ends_with_parts(without_extension, wanted) => 3.0,
            None => wanted.split_whitespace().all(|part| path.contains(part)).then_some(1.0)?,
        };
        // Among equal fits, the path of which the query is the larger part.
        let score =
            (fit + wanted.len().min(path.len()) as f32 / path.len() as f32) * search.scope.file_weights[file.index()];
        Some(Hit { symbol: own_symbol(search, file), score, line: None })
    };
    search.scope.admitted_files().filter_map(hit).collect()
}

fn own_symbol(search: &Search, file: FileId) -> SymbolId {
    SymbolId::at(search.scope.members[file.index()].start)
}
