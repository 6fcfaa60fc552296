//! Splits a folder into the few parts that explain it best, and sums each one up.

use almanac_engine::target::Place;
use almanac_format::graph::FileId;
use anyhow::Result;
use serde::Serialize;

use super::centrality::Centrality;
use super::lines;
use crate::dependencies::Dependencies;
use crate::model_summary::{Shown, Summaries};
use crate::{Evidence, Ownership, summary, tally};

/// A folder with more than this share of the lines says too little as one part, so its own parts
/// are shown.
const DOMINANT_PERCENT: u64 = 60;
const MAX_MODULES: usize = 40;
const MAX_KEY_SYMBOLS: usize = 3;
const MAX_USES: usize = 3;

#[derive(Serialize)]
pub struct Module {
    pub path: String,
    pub files: usize,
    pub lines: u64,
    pub summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_summary: Option<Shown>,
    pub key_symbols: Vec<String>,
    /// The other modules that it depends on most.
    pub uses: Vec<String>,
    pub bus_factor: usize,
}

/// A file, or a folder, and those of the chosen files that it holds.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub path: &'a str,
    pub files: &'a [FileId],
}

/// The largest modules in order, and how many there are in all.
pub(super) fn of(
    evidence: &Evidence,
    dependencies: &Dependencies,
    centrality: &Centrality,
    summaries: &Summaries,
    place: &Place,
    files: &[FileId],
) -> Result<(Vec<Module>, usize)> {
    let Place::Folder { prefix, .. } = place else { return Ok((Vec::new(), 0)) };
    let mut parts = children(evidence, Part { path: prefix, files });
    let total = lines(evidence, files);
    let dominates = |part: &Part| {
        part.path.ends_with('/') && lines(evidence, part.files) * 100 > total * DOMINANT_PERCENT
    };
    while let Some(at) = parts.iter().position(dominates) {
        parts.splice(at..=at, children(evidence, parts[at]));
    }
    let part_of = |file: &FileId| {
        let part = parts.get(parts.partition_point(|part| part.files.last() < Some(file)))?;
        part.files.binary_search(file).is_ok().then_some(part.path)
    };
    let describe = |part: &Part| {
        let used = part.files.iter().flat_map(|&file| dependencies.uses(file)).filter_map(part_of);
        let used = tally(used.filter(|&path| path != part.path)).into_iter().take(MAX_USES);
        let leaders = centrality.leaders(evidence, part.files).into_iter().take(MAX_KEY_SYMBOLS);
        Ok(Module {
            path: part.path.to_owned(),
            files: part.files.len(),
            lines: lines(evidence, part.files),
            summary: summary::of_place(evidence, &place_of(evidence, part))?,
            model_summary: summaries.shown(evidence, &place_of(evidence, part))?,
            key_symbols: leaders
                .map(|(symbol, _)| evidence.graph.symbols.name.get(symbol).to_owned())
                .collect(),
            uses: used.map(|(path, _)| path.to_owned()).collect(),
            bus_factor: Ownership::of(evidence, part.files.iter().copied()).bus_factor,
        })
    };
    let mut largest = parts.clone();
    largest.sort_by_cached_key(|part| std::cmp::Reverse(lines(evidence, part.files)));
    if largest.len() > MAX_MODULES {
        evidence.context.mark_truncated();
    }
    Ok((largest.iter().take(MAX_MODULES).map(describe).collect::<Result<_>>()?, largest.len()))
}

/// The visible folders directly under a place that hold none of the chosen files, the largest
/// first.
pub(crate) fn other_folders(evidence: &Evidence, place: &Place, chosen: &[FileId]) -> Vec<String> {
    let Place::Folder { prefix, .. } = place else { return Vec::new() };
    let all: Vec<_> = place.files().collect();
    let mut folders = children(evidence, Part { path: prefix, files: &all });
    folders.retain(|part| {
        part.path.ends_with('/')
            && !part.path[prefix.len()..].starts_with('.')
            && part.files.iter().all(|file| chosen.binary_search(file).is_err())
    });
    folders.sort_by_key(|part| std::cmp::Reverse(part.files.len()));
    folders.into_iter().map(|part| part.path.to_owned()).collect()
}

/// The files and folders directly under a folder, in the order of their paths.
pub fn children<'a>(evidence: &Evidence<'a>, folder: Part<'a>) -> Vec<Part<'a>> {
    let child = |file: FileId| {
        let path = evidence.path(file);
        let below = path.get(folder.path.len()..).and_then(|rest| rest.find('/'));
        below.map_or(path, |at| &path[..=folder.path.len() + at])
    };
    let runs = folder.files.chunk_by(|&one, &other| child(one) == child(other));
    let parts = runs.map(|files| Part { path: child(files[0]), files });
    parts.filter(|part| part.path.len() > folder.path.len()).collect()
}

pub(crate) fn place_of(evidence: &Evidence, part: &Part) -> Place {
    if part.path.ends_with('/') {
        Place::Folder {
            prefix: part.path.to_owned(),
            files: evidence.graph.files_with_prefix(part.path),
        }
    } else {
        Place::File(part.files[0])
    }
}
