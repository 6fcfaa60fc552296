//! Links a repository again after some files were edited, with the result that [`link`](crate::link)
//! would give.
//!
//! Resolving a file is a function of the facts that it reads and of what the world's tables answer.
//! The first is recorded where facts are handed out, so no lookup can evade it. The tables are made
//! anew; `outline` and `digest` tell which of their answers may have changed, and in doubt say all.

mod digest;
mod memo;
mod outline;
mod rows;

use std::collections::{BTreeMap, BTreeSet};

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::table::Id;
pub use digest::unordered;
use memo::{Memo, Stale};
pub use rows::Relinked;
use rustc_hash::FxHashSet;

use crate::by_name::Namesakes;
use crate::edges::{Edge, FileEdges, Resolved};
use crate::exports::{self, Offer};
use crate::facts::FileFacts;
use crate::member_index::MemberIndex;
use crate::numbering::Numbering;
use crate::pending::{Pending, Route};
use crate::reads::Read;
use crate::satisfaction::Interfaces;
use crate::world::{Extension, World};
use crate::{Input, Project, Rules, across, entry_points, wiring};

/// What linking has found so far.
#[derive(Default)]
pub struct Memory {
    /// With room after each file's ids, so that an edit changes no other file's.
    numbering: Numbering,
    /// `None` until the first update.
    digest: Option<u64>,
    members: Vec<MemberIndex>,
    /// By file.
    extensions: Memo<Vec<Extension>>,
    files: Memo<FileEdges>,
    entries: Vec<exports::Entry>,
    /// For each of the entries.
    offers: Memo<Vec<Offer>>,
    routes: Vec<Route>,
    extras: BTreeMap<FileId, Extras>,
}

/// What a file gets from the passes over all files.
#[derive(Default, PartialEq)]
struct Extras {
    entry_points: Vec<(SymbolId, String)>,
    loaded: Vec<(SymbolId, String)>,
    edges: Vec<Edge>,
    problem: Option<&'static str>,
}

/// What an update has done.
#[derive(Default)]
struct Progress {
    changed: BTreeSet<FileId>,
    modules: BTreeSet<String>,
    resolved: usize,
}

impl Memory {
    /// For these files, sorted by path. Nothing is linked until the first update.
    pub fn new(files: &[Input]) -> Self {
        Self {
            numbering: Numbering::with_room(files.iter().map(|file| file.facts)),
            ..Self::default()
        }
    }

    /// `files` differ from the last ones only in the facts of those that `edits` lists, with the
    /// facts that they had before. `None` if one has outgrown its room, which takes a new memory.
    pub fn update<'a>(
        &'a mut self,
        files: &'a [Input<'a>],
        languages: &[&'static Rules],
        edits: &[(FileId, &FileFacts)],
    ) -> Option<Relinked<'a>> {
        let project = Project::numbered(files, self.numbering.clone(), true);
        if !edits.iter().all(|&(file, _)| self.numbering.has_room(file, project.facts(file))) {
            return None;
        }
        for (index, rules) in self.members.iter_mut().zip(languages) {
            edits.iter().for_each(|&(file, before)| index.replace(&project, rules, file, before));
        }
        let edited: FxHashSet<_> = edits.iter().map(|&(file, _)| file).collect();
        let stale = self.digest.map_or(Stale::Everything, |_| outline::stale(&project, edits));
        let progress = (self.link(&project, languages, &edited, stale))
            .or_else(|| self.link(&project, languages, &edited, Stale::Everything))?;
        Some(Relinked::new(project, self, progress))
    }

    /// `None` if more turns out to be stale than can be told apart.
    fn link(
        &mut self,
        project: &Project,
        languages: &[&'static Rules],
        edited: &FxHashSet<FileId>,
        mut stale: Stale,
    ) -> Option<Progress> {
        let mut is_bounded = true;
        let members = std::mem::take(&mut self.members);
        let world = World::whole(project, languages, members, |world| {
            is_bounded = self.find_extensions(world, edited, &mut stale);
            self.extensions.results.concat()
        });
        let interfaces = Interfaces::new(&world);
        let digest = Some(digest::digest(&world, &interfaces));
        let is_tracked =
            |&file: &FileId| world.family(file).is_none_or(|it| it.modules.digest().is_some());
        is_bounded &= digest == self.digest && edited.iter().all(is_tracked);
        self.digest = digest;
        let progress = (is_bounded || matches!(stale, Stale::Everything)).then(|| {
            let mut progress = Progress::default();
            self.resolve(&world, &interfaces, &stale, &mut progress);
            self.find_offers(&world, &stale, &mut progress);
            self.connect(&world, &mut progress);
            progress
        });
        drop(interfaces);
        self.members = world.into_members();
        progress
    }

    /// A type that gains or loses an extension has changed for all who use it. Returns false if that
    /// is a library's type.
    fn find_extensions(
        &mut self,
        world: &World,
        edited: &FxHashSet<FileId>,
        stale: &mut Stale,
    ) -> bool {
        let find = |file| world.extensions_in(noted(file));
        let before = self.extensions.refresh(stale, world.project.files.len(), find);
        let Stale::Only(reads) = stale else { return true };
        // The ids in an edited file are not comparable, and all who use those are stale anyway.
        let target = |(_, target): &Extension| {
            target.map(|it| (it.file, Some(it.decl).filter(|_| !edited.contains(&it.file))))
        };
        let mut is_bounded = true;
        for (file, before) in before {
            let now = &self.extensions.results[file];
            if !before.iter().map(target).eq(now.iter().map(target)) {
                for (_, target) in before.iter().chain(now) {
                    reads.extend(target.map(|target| Read::File(target.file)));
                    is_bounded &= target.is_some();
                }
            }
        }
        is_bounded
    }

    fn resolve<'a>(
        &mut self,
        world: &'a World<'a>,
        interfaces: &Interfaces<'a>,
        stale: &Stale,
        progress: &mut Progress,
    ) {
        let project = world.project;
        let namesakes = Namesakes::new(project);
        let resolve = |file| {
            let found = FileEdges::of(world, interfaces, &namesakes, noted(file));
            // A table may have given an id without a look at its file.
            let ends = found.edges.iter().chain(&found.strays).flat_map(|it| it.to);
            let named = ends.chain(found.symbols_elsewhere());
            named.for_each(|symbol| Read::File(project.file_of(symbol)).note());
            found
        };
        let before = self.files.refresh(stale, project.files.len(), resolve);
        progress.resolved = before.iter().filter(|it| project.is_indexed(FileId::at(it.0))).count();
        for (file, before) in before {
            let now = &self.files.results[file];
            progress.changed.extend((before.edges != now.edges).then(|| FileId::at(file)));
            if before.strays != now.strays || before.dynamic != now.dynamic {
                let symbols = before.symbols_elsewhere().chain(now.symbols_elsewhere());
                progress.changed.extend(symbols.map(|symbol| project.file_of(symbol)));
            }
        }
    }

    fn find_offers<'a>(&mut self, world: &'a World<'a>, stale: &Stale, progress: &mut Progress) {
        let mut before = Vec::new();
        if let Stale::Everything = stale {
            self.entries = exports::entries(world);
            before.extend(std::mem::take(&mut self.offers).results.into_iter().flatten());
        }
        let find = |entry: usize| self.entries[entry].offers(world);
        for (entry, offers) in self.offers.refresh(stale, self.entries.len(), find) {
            before.extend(offers);
            let now = self.offers.results[entry].iter();
            progress.modules.extend(now.map(|offer| offer.specifier.clone()));
        }
        progress.modules.extend(before.into_iter().map(|offer| offer.specifier));
    }

    /// These passes are cheap, and are always made again.
    fn connect<'a>(&mut self, world: &'a World<'a>, progress: &mut Progress) {
        let project = world.project;
        let files = Resolved { files: &self.files.results, readers: Some(&self.files.readers) };
        let mut pending = Pending::default();
        files.files.iter().for_each(|file| pending.append(file.pending.clone()));
        let loaded = wiring::load(world);
        let offers = self.entries.iter().zip(&self.offers.results);
        let mut problems = offers.filter_map(|(entry, offers)| entry.problem(offers)).collect();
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
        let files = extras.keys().chain(self.extras.keys());
        progress.changed.extend(files.filter(|file| extras.get(file) != self.extras.get(file)));
        self.extras = extras;
        self.routes = routes;
    }
}

/// Work on a file depends on it, even where that finds nothing to read.
fn noted(index: usize) -> FileId {
    let file = FileId::at(index);
    Read::File(file).note();
    file
}
