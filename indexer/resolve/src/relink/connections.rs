//! What the passes over all files have found, kept until something that they read has changed.

use std::collections::{BTreeMap, BTreeSet};

use almanac_format::graph::{FileId, SymbolId};
use rustc_hash::FxHashSet;

use crate::edges::{Edge, Resolved};
use crate::pending::{Pending, Route};
use crate::reads::{self, Read};
use crate::world::World;
use crate::{across, entry_points, wiring};

/// A file in which a limit has dropped something, and what.
pub(super) type Problem = (FileId, &'static str);

#[derive(Default)]
pub(super) struct Connections {
    pub routes: Vec<Route>,
    pub extras: BTreeMap<FileId, Extras>,
    /// Those that it was given.
    problems: Vec<Problem>,
    reads: Box<[Read]>,
}

/// What one file gets from them.
#[derive(Default, PartialEq)]
pub(super) struct Extras {
    pub entry_points: Vec<(SymbolId, String)>,
    pub loaded: Vec<(SymbolId, String)>,
    pub edges: Vec<Edge>,
    pub problem: Option<&'static str>,
}

impl Connections {
    pub(super) fn new<'a>(world: &'a World<'a>, files: Resolved, problems: Vec<Problem>) -> Self {
        let (found, reads) = reads::record(|| Self::find(world, files, problems.clone()));
        Self { problems, reads, ..found }
    }

    fn find<'a>(world: &'a World<'a>, files: Resolved, mut problems: Vec<Problem>) -> Self {
        let project = world.project;
        let mut pending = Pending::default();
        files.files.iter().for_each(|file| pending.append(file.pending.clone()));
        let loaded = wiring::load(world);
        let (routes, edges) = across::connect(world, files, pending, loaded.routes, &mut problems);

        let mut extras: BTreeMap<_, Extras> = BTreeMap::new();
        for found in entry_points::find(world) {
            extras.entry(project.file_of(found.0)).or_default().entry_points.push(found);
        }
        for found in loaded.symbols {
            extras.entry(project.file_of(found.0)).or_default().loaded.push(found);
        }
        for edge in edges {
            extras.entry(project.file_of(edge.from)).or_default().edges.push(edge);
        }
        for (file, problem) in problems {
            extras.entry(file).or_default().problem.get_or_insert(problem);
        }
        Self { routes, extras, ..Self::default() }
    }

    /// Whether they are as they would be found now, if no file has left other work pending.
    pub(super) fn outlast(&self, stale: &FxHashSet<Read>, problems: &[Problem]) -> bool {
        self.problems == problems && stale.iter().all(|it| self.reads.binary_search(it).is_err())
    }

    /// The files that get something else from the two.
    pub(super) fn differences(&self, other: &Self) -> BTreeSet<FileId> {
        let files = self.extras.keys().chain(other.extras.keys());
        files.filter(|file| self.extras.get(file) != other.extras.get(file)).copied().collect()
    }
}
