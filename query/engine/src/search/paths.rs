//! Finds files by their paths.

use almanac_format::graph::FileId;
use almanac_format::paths::{ends_with_parts, file_name};
use almanac_format::table::Id;
use almanac_format::terms;
use almanac_format::text::{self, Field};
use anyhow::Result;
use globset::GlobBuilder;

use super::{Hit, Pin, Search, Shape};

/// For a path within prose, shared among the files that end in it.
const MENTION_BONUS: f32 = 0.3;
/// For a file that is named as the whole query is. Less than a definition's bonus, more than a
/// variable's.
const NAMESAKE_BONUS: f32 = 0.8;

// Beside 1 for a glob or for fragments. The gaps are wide, so that the fit counts for more than the
// file's role.
const WHOLE_PATH_FIT: f32 = 8.0;
const LAST_PARTS_FIT: f32 = 3.0;

/// The files that the query names.
pub(super) fn pins(search: &Search) -> Result<Vec<Pin>> {
    let graph = &search.graph;
    let query = search.query;
    let pin = |symbol, bonus: f32| Pin {
        symbol,
        bonus: bonus * search.scope.weight(symbol).sqrt(),
        line: None,
    };
    let mut pins = Vec::new();
    if query.shape == Shape::Identifier {
        search.artifact.text()?.postings(
            Field::FileName,
            &terms::whole_term(query.text),
            |symbol, _| {
                if text::path_fields(graph.path_of(symbol)).1.eq_ignore_ascii_case(query.text) {
                    pins.push(pin(symbol, NAMESAKE_BONUS));
                }
            },
        )?;
    }
    for mention in query.paths() {
        let files: Vec<_> =
            namesakes(search, mention).filter(|(_, path)| ends_with_parts(path, mention)).collect();
        let bonus = MENTION_BONUS / (files.len() as f32).sqrt();
        pins.extend(files.iter().map(|&(file, _)| pin(search.corpus.own_symbol(file), bonus)));
    }
    Ok(pins)
}

/// The files in scope that have the name that `path` has, with their paths.
pub(super) fn namesakes<'s>(
    search: &'s Search,
    path: &'s str,
) -> impl Iterator<Item = (FileId, &'s str)> {
    let files = search
        .corpus
        .files_named(&search.graph, file_name(path))
        .filter(|&file| search.scope.admits(file));
    files.map(|file| (file, search.graph.files.path.get(file)))
}

/// The files that match the query as a glob, or that hold each of its space-separated parts.
pub(super) fn find(search: &Search) -> Vec<Hit> {
    let wanted = search.query.text.replace('\\', "/").to_lowercase();
    let wanted = wanted.trim_start_matches("./");
    let glob = wanted
        .contains(['*', '?'])
        .then(|| GlobBuilder::new(&format!("**/{wanted}")).literal_separator(true).build());
    let glob = glob.and_then(Result::ok).map(|glob| glob.compile_matcher());
    let hit = |file: FileId| {
        let path = search.graph.files.path.get(file).to_lowercase();
        let without_extension = path.rsplit_once('.').map_or("", |(start, _)| start);
        let fit = match &glob {
            Some(glob) => glob.is_match(&path).then_some(1.0)?,
            None if wanted.is_empty() => return None,
            None if path == wanted => WHOLE_PATH_FIT,
            None if ends_with_parts(&path, wanted)
                || ends_with_parts(without_extension, wanted) =>
            {
                LAST_PARTS_FIT
            }
            None => wanted.split_whitespace().all(|part| path.contains(part)).then_some(1.0)?,
        };
        // Among equal fits, the path of which the query is the larger part.
        let score = (fit + wanted.len().min(path.len()) as f32 / path.len() as f32)
            * search.scope.file_weights[file.index()];
        Some(Hit { symbol: search.corpus.own_symbol(file), score, line: None })
    };
    search.scope.admitted_files().filter_map(hit).collect()
}
