//! A first look at a repository or a part of it.

mod centrality;
mod entry_points;
mod modules;
mod totals;

use almanac_engine::place::Site;
use almanac_engine::target::Place;
use almanac_format::graph::FileId;
use almanac_format::paths::prefix_of;
use almanac_memory::{self as memory, Brief};
use anyhow::Result;
use serde::Serialize;

pub(crate) use self::centrality::Centrality;
pub use self::entry_points::EntryPoint;
pub(crate) use self::entry_points::find as find_entry_points;
pub use self::modules::{Module, Part, children};
pub(crate) use self::modules::{other_folders, place_of};
use self::totals::Totals;
use crate::dependencies::Dependencies;
use crate::manifests::{self, Ecosystem, Manifest};
use crate::model_summary::{Shown, Summaries};
use crate::risk::Scores;
use crate::time::date;
use crate::{Evidence, Ownership, Quotation, summary, tally};

const MAX_CENTRAL: usize = 6;
const MAX_HOTSPOTS: usize = 5;

#[derive(Serialize)]
pub struct Overview {
    pub path: String,
    pub summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_summary: Option<Shown>,
    /// The product's source files, and their lines.
    pub files: usize,
    pub lines: u64,
    pub languages: Vec<&'static str>,
    pub stack: Vec<Stack>,
    pub modules: Vec<Module>,
    pub module_count: usize,
    /// The folders with no product code: tests, documents, examples.
    pub other_folders: Vec<String>,
    pub entry_points: Vec<EntryPoint>,
    pub central_symbols: Vec<Central>,
    pub hotspots: Vec<Hotspot>,
    /// As `git log --no-merges` counts them for this path.
    pub commits: usize,
    /// The date of the oldest commit that was counted.
    pub since: Option<String>,
    /// Whether the repository has commits that are too old to be stored.
    pub older_commits: bool,
    /// `authors` are the people of all those commits; the rest is of the product's files.
    #[serde(flatten)]
    pub ownership: Ownership,
    pub index: IndexHealth,
    /// From earlier work; only in the overview of the root.
    pub brief: Brief,
}

#[derive(Serialize)]
pub struct Stack {
    pub ecosystem: Ecosystem,
    /// The most imported first.
    pub dependencies: Vec<String>,
}

#[derive(Serialize)]
pub struct Central {
    #[serde(flatten)]
    pub site: Site,
    /// How many other files use it.
    pub users: u32,
}

#[derive(Serialize)]
pub struct Hotspot {
    pub path: String,
    pub score: f64,
    /// In the last year.
    pub recent_commits: u32,
    pub recent_fixes: u32,
}

#[derive(Serialize)]
pub struct IndexHealth {
    pub skipped: usize,
    /// Files with syntax errors, or past a limit.
    pub incomplete: usize,
    pub history: bool,
    pub vectors: bool,
}

pub fn survey(evidence: &Evidence, place: &Place) -> Result<Overview> {
    let graph = &evidence.graph;
    let files = evidence.main_files(place);
    let manifests = manifests::all(evidence)?;
    let centrality = Centrality::of(evidence)?;
    let summaries = Summaries::kept(evidence.context);
    let totals = Totals::of(evidence, place);
    let layers = evidence.context.artifact()?.manifest();
    let languages = tally(files.iter().map(|&file| graph.files.language.get(file)));
    let central = centrality.leaders(evidence, &files).into_iter().take(MAX_CENTRAL);
    let (modules, module_count) = modules::of(
        evidence,
        &*Dependencies::of(evidence)?,
        &centrality,
        &summaries,
        place,
        &files,
    )?;
    Ok(Overview {
        path: place.path(graph).to_owned(),
        summary: describe(evidence, place, &files, &manifests)?,
        model_summary: summaries.shown(evidence, place)?,
        files: files.len(),
        lines: lines(evidence, &files),
        languages: languages.into_iter().map(|(language, _)| language.name()).collect(),
        stack: stack(evidence, place, &files, &manifests),
        modules,
        module_count,
        other_folders: modules::other_folders(evidence, place, &files),
        entry_points: entry_points::find(evidence, &files, &manifests),
        central_symbols: central
            .map(|(symbol, users)| Central { site: Site::of(graph, symbol), users })
            .collect(),
        hotspots: hotspots(evidence, &files)?,
        commits: totals.commits,
        since: totals.since.map(date),
        older_commits: evidence.is_cut(),
        brief: if place.path(graph) == "." {
            memory::brief(evidence.context)
        } else {
            Brief::default()
        },
        ownership: Ownership {
            authors: totals.people,
            ..Ownership::of(evidence, files.iter().copied())
        },
        index: IndexHealth {
            skipped: place.files().filter(|&file| !evidence.is_indexed(file)).count(),
            incomplete: place
                .files()
                .filter(|&file| !graph.files.problem.get(file).is_empty())
                .count(),
            history: layers.history.present,
            vectors: layers.vectors.present,
        },
    })
}

pub fn lines(evidence: &Evidence, files: &[FileId]) -> u64 {
    files.iter().map(|&file| u64::from(evidence.graph.files.lines.get(file))).sum()
}

/// A package's own description, or else what its documentation starts with.
fn describe(
    evidence: &Evidence,
    place: &Place,
    files: &[FileId],
    manifests: &[Manifest],
) -> Result<String> {
    let declared = declared(evidence, place, manifests).map(|it| summary::first_sentence(&it.text));
    let front = || {
        entry_points::library_front(evidence, files).map(|file| summary::of_file(evidence, file))
    };
    declared
        .or_else(front)
        .filter(|it| !it.is_empty())
        .map_or_else(|| summary::of_place(evidence, place), Ok)
}

/// The description in a folder's manifest.
pub(crate) fn declared(
    evidence: &Evidence,
    place: &Place,
    manifests: &[Manifest],
) -> Option<Quotation> {
    let own = manifests.iter().find(|manifest| {
        matches!(place, Place::Folder { prefix, .. } if prefix_of(evidence.path(manifest.file)) == prefix)
            && !manifest.declared.description.is_empty()
    })?;
    Some(Quotation { file: own.file, line: 1, text: own.declared.description.clone() })
}

/// The declared dependencies. A part of the repository has only those that it imports.
pub(crate) fn stack(
    evidence: &Evidence,
    place: &Place,
    files: &[FileId],
    manifests: &[Manifest],
) -> Vec<Stack> {
    let imports = manifests::external_imports(evidence, files.iter().copied());
    let of_ecosystem = |&ecosystem: &Ecosystem| {
        let own = manifests.iter().filter(|manifest| manifest.ecosystem == ecosystem);
        let declared = own.clone().flat_map(|manifest| {
            manifest.declared.needs().map(|name| (name, place.contains(manifest.file)))
        });
        let mut ranked: Vec<_> = declared
            .filter(|(name, _)| manifests.iter().all(|manifest| manifest.declared.name != **name))
            .map(|(name, is_local)| {
                (manifests::count_imports(ecosystem, name, &imports), name, is_local)
            })
            .filter(|&(uses, _, is_local)| is_local || uses > 0)
            .collect();
        ranked.sort_by_key(|&(uses, name, _)| (std::cmp::Reverse(uses), name));
        ranked.dedup_by_key(|(_, name, _)| *name);
        let dependencies: Vec<_> = ranked.into_iter().map(|(_, name, _)| name.to_owned()).collect();
        let is_used =
            !dependencies.is_empty() || own.clone().any(|manifest| place.contains(manifest.file));
        is_used.then_some(Stack { ecosystem, dependencies })
    };
    Ecosystem::ALL.iter().filter_map(of_ecosystem).collect()
}

/// Without any work in a file, size alone would make it a hotspot.
pub(crate) fn hotspots(evidence: &Evidence, files: &[FileId]) -> Result<Vec<Hotspot>> {
    let scores = Scores::of(evidence)?;
    let worked_on =
        files.iter().copied().filter(|&file| scores.activity(file).churn > 0.0).collect();
    let describe = |file| Hotspot {
        path: evidence.path(file).to_owned(),
        score: scores.score(file),
        recent_commits: scores.activity(file).recent_commits,
        recent_fixes: scores.activity(file).recent_fixes,
    };
    Ok(scores.riskiest_first(worked_on).into_iter().take(MAX_HOTSPOTS).map(describe).collect())
}
