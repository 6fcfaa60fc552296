//! Links a repository again after some files were edited, with the result that [`link`](crate::link)
//! would give.
//!
//! Resolving a file is a function of the facts that it reads and of what the world's tables answer.
//! The first is recorded where facts are handed out, so no lookup can evade it. `outline` and
//! `digest` tell which of the tables' answers may have changed, and in doubt say all.

mod connections;
mod digest;
mod memo;
mod mentions;
mod outline;
mod rows;

use std::collections::BTreeSet;
use std::sync::Arc;

use almanac_format::graph::FileId;
use almanac_format::table::Id;
use connections::Connections;
pub use digest::unordered;
use memo::{Memo, Stale};
use mentions::Mentions;
pub use rows::Relinked;
use rustc_hash::FxHashSet;

use crate::by_name::Namesakes;
use crate::edges::{Edge, FileEdges, Resolved};
use crate::exports::{self, Offer};
use crate::facts::FileFacts;
use crate::numbering::Numbering;
use crate::reads::Read;
use crate::satisfaction::Interfaces;
use crate::world::{Extension, World};
use crate::{Project, Rules};

/// What linking has found so far.
pub struct Memory<'a> {
    project: &'a Project<'a>,
    languages: &'a [&'static Rules],
    /// As a build would number the symbols. The project's own ids have room after each file, so
    /// that an edit changes no other file's.
    dense: Numbering,
    mentions: Mentions,
    /// `None` until the first update.
    world: Option<World<'a>>,
    interfaces: Interfaces<'a>,
    /// Of those two.
    digests: [u64; 2],
    /// By file.
    extensions: Memo<Vec<Extension>>,
    files: Memo<FileEdges>,
    entries: Vec<exports::Entry>,
    /// For each of the entries.
    offers: Memo<Vec<Offer>>,
    connections: Connections,
}

/// What an update has done.
#[derive(Default)]
struct Progress {
    changed: BTreeSet<FileId>,
    modules: BTreeSet<String>,
    resolved: usize,
}

impl<'a> Memory<'a> {
    /// The project is [editable](Project::editable). Nothing is linked until the first update.
    pub fn new(project: &'a Project<'a>, languages: &'a [&'static Rules]) -> Self {
        Self {
            project,
            languages,
            dense: Numbering::dense(project.files.iter().map(|file| file.facts)),
            mentions: Mentions::new(project),
            world: None,
            interfaces: Interfaces::default(),
            digests: [0; 2],
            extensions: Memo::default(),
            files: Memo::default(),
            entries: Vec::new(),
            offers: Memo::default(),
            connections: Connections::default(),
        }
    }

    /// Gives some indexed files new facts. `None` if there is no room for those, which takes a new
    /// project.
    pub fn update(&mut self, edits: Vec<(FileId, Arc<FileFacts>)>) -> Option<Relinked<'_>> {
        let project = self.project;
        let mut before = Vec::new();
        for (file, facts) in edits {
            project.numbering.has_room(file, &facts).then_some(())?;
            before.push((file, project.facts(file)));
            self.dense.fit(file, &facts);
            self.mentions.edited.insert(file);
            project.revisions?.add(file, facts)?;
        }
        let edited: FxHashSet<_> = before.iter().map(|&(file, _)| file).collect();
        let bounded = self.world.take().and_then(|world| {
            match outline::stale(project, &self.mentions, &before) {
                Stale::Everything => None,
                stale => self.link(world.edited(&before), &edited, stale),
            }
        });
        let progress = bounded.or_else(|| {
            self.link(World::new(project, self.languages), &edited, Stale::Everything)
        })?;
        let renumbered = before.iter().filter(|it| !project.facts(it.0).has_symbols_of(it.1));
        Some(Relinked::new(self, progress, renumbered.map(|it| it.0).collect()))
    }

    /// `None` if more turns out to be stale than can be told apart.
    fn link(
        &mut self,
        world: World<'a>,
        edited: &FxHashSet<FileId>,
        mut stale: Stale,
    ) -> Option<Progress> {
        let project = self.project;
        let mut is_bounded = true;
        let world = world.complete(|world| {
            is_bounded = self.find_extensions(world, edited, &mut stale);
            self.extensions.results.concat()
        });
        let mut digests = [digest::of_world(&world), self.digests[1]];
        let now = edited.iter().map(|&file| project.facts(file));
        if !matches!(&stale, Stale::Only(reads) if self.interfaces.outlasts(reads, now)) {
            self.interfaces = Interfaces::new(&world).detached(project);
            digests[1] = digest::of_interfaces(project, &self.interfaces);
        }
        let is_tracked =
            |&file: &FileId| world.family(file).is_none_or(|it| it.modules.digest().is_some());
        is_bounded &= std::mem::replace(&mut self.digests, digests) == digests;
        if matches!(stale, Stale::Only(_)) && !(is_bounded && edited.iter().all(is_tracked)) {
            return None;
        }
        let mut progress = Progress::default();
        self.find_offers(&world, &stale, &mut progress);
        self.resolve(&world, &mut stale, &mut progress);
        self.connect(&world, &stale, &mut progress);
        self.world = Some(world);
        Some(progress)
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

    fn find_offers<'w>(&mut self, world: &'w World<'w>, stale: &Stale, progress: &mut Progress) {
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

    /// Adds to `stale` what that means for the connections.
    fn resolve<'w>(&mut self, world: &'w World<'w>, stale: &mut Stale, progress: &mut Progress) {
        let project = world.project;
        let namesakes = Namesakes::new(project);
        let resolve = |file| {
            let found = FileEdges::of(world, &self.interfaces, &namesakes, noted(file));
            // A table may have given an id without a look at its file.
            let strays = found.strays.iter().map(Edge::view);
            let ends = found.edges.iter().chain(strays).flat_map(|it| it.to);
            let named = ends.chain(found.symbols_elsewhere());
            named.for_each(|symbol| Read::File(project.file_of(symbol)).note());
            found
        };
        let before = self.files.refresh(stale, project.files.len(), resolve);
        progress.resolved = before.iter().filter(|it| project.is_indexed(FileId::at(it.0))).count();
        for (file, before) in before {
            let now = &self.files.results[file];
            let file = FileId::at(file);
            let has_other_edges = before.edges != now.edges;
            progress.changed.extend(has_other_edges.then_some(file));
            if before.strays != now.strays || before.dynamic != now.dynamic {
                let symbols = before.symbols_elsewhere().chain(now.symbols_elsewhere());
                progress.changed.extend(symbols.map(|symbol| project.file_of(symbol)));
            }
            match stale {
                _ if !before.pending.is_empty() || !now.pending.is_empty() => {
                    *stale = Stale::Everything;
                }
                Stale::Only(reads) if has_other_edges => {
                    let ends = before.edges.iter().chain(now.edges.iter()).flat_map(|edge| edge.to);
                    reads.extend(ends.map(|to| Read::EdgesInto(project.file_of(to))));
                    reads.insert(Read::File(file));
                }
                _ => {}
            }
        }
    }

    fn connect<'w>(&mut self, world: &'w World<'w>, stale: &Stale, progress: &mut Progress) {
        let offers = self.entries.iter().zip(&self.offers.results);
        let problems: Vec<_> = offers.filter_map(|(entry, offers)| entry.problem(offers)).collect();
        if !matches!(stale, Stale::Only(reads) if self.connections.outlast(reads, &problems)) {
            let files = Resolved { files: &self.files.results, readers: Some(&self.files.readers) };
            let connections = Connections::new(world, files, problems);
            progress.changed.extend(connections.differences(&self.connections));
            self.connections = connections;
        }
    }
}

/// Work on a file depends on it, even where that finds nothing to read.
fn noted(index: usize) -> FileId {
    let file = FileId::at(index);
    Read::File(file).note();
    file
}
