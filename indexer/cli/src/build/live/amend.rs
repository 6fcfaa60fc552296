//! Keeps the graph up with the edits, and writes how it differs from the artifact's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use almanac_format::graph::{FileId, Graph};
use almanac_format::manifest::Manifest;
use almanac_format::overlay::{self, Edited};
use almanac_format::table::{Id, Strings};
use almanac_host::layout;
use almanac_lang::RULES;
use almanac_resolve::{Input, Memory, Project, Revisions};
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::Start;
use super::differences::{Comparison, Differences};
use super::saves::Edit;
use crate::build::phase::phase;
use crate::build::roles;
use crate::search;

/// With the rows of more files than this, and than this share of all, an overlay slows each later
/// edit by more than a build would.
const MAX_AMENDED_FILES: usize = 500;
const MAX_AMENDED_SHARE: usize = 8;

pub(super) struct Order {
    pub edits: Vec<(FileId, Arc<Edit>)>,
    pub dirty: bool,
}

pub(super) struct Outcome {
    /// The overlay's.
    pub manifest: Manifest,
    /// How many files were resolved again.
    pub resolved: usize,
}

struct Amended<'a> {
    start: &'a Start,
    /// As the build had them.
    inputs: &'a [Input<'a>],
    memory: Memory<'a>,
    strings: Strings,
    edits: BTreeMap<FileId, Arc<Edit>>,
    searchable: BTreeMap<FileId, search::Built<'static>>,
    /// Whose rows the overlay has, besides the edited files'.
    files: BTreeSet<FileId>,
    modules: BTreeSet<String>,
}

/// Writes an overlay for each order, until there are no more or one takes a build.
pub(super) fn serve(start: &Start, orders: Receiver<Order>, tell: impl Fn(Outcome)) -> Result<()> {
    let mut inputs: Vec<_> = start.files.iter().map(|file| file.input()).collect();
    roles::declare(&mut inputs);
    let revisions = Revisions::new(inputs.len());
    let project = Project::editable(&inputs, &revisions);
    let record = || phase("record", || Amended::new(start, &inputs, &project));
    let mut amended = start.threads.install(record)?;
    for order in orders {
        tell(start.threads.install(|| amended.update(order))?);
    }
    Ok(())
}

impl<'a> Amended<'a> {
    /// # Errors
    /// If resolving the files does not give the artifact's graph, as when another release built it.
    fn new(start: &'a Start, inputs: &'a [Input<'a>], project: &'a Project<'a>) -> Result<Self> {
        let stored = start.artifact.graph()?;
        let sources = start.artifact.sources()?;
        let has_text = |file: FileId| {
            let contents = start.files[file.index()].contents.as_ref();
            contents.ok().is_none_or(|(hash, _)| sources.is_of(file, hash))
        };
        let is_same = stored.files.path.iter().eq(inputs.iter().map(|input| input.row.path));
        ensure!(is_same && stored.files.ids().all(has_text), "the artifact is of other files");

        let mut memory = Memory::new(project, &RULES);
        let linked = memory.update(Vec::new()).context("the files cannot be linked")?;
        let edits = BTreeMap::new();
        let artifact = &start.artifact;
        let comparison = Comparison { artifact, stored, inputs, edits: &edits, linked: &linked };
        let found = comparison.differences(&stored.files.ids().collect(), &linked.modules)?;
        ensure!(
            found.files.is_empty() && found.modules.is_empty(),
            "the artifact has another graph"
        );
        let strings = found.amendment.strings();
        let (searchable, files, modules) = Default::default();
        Ok(Self { start, inputs, memory, strings, edits, searchable, files, modules })
    }

    fn update(&mut self, Order { edits: latest, dirty }: Order) -> Result<Outcome> {
        let &mut Self { start, inputs, .. } = self;
        let artifact = &start.artifact;
        let stored = artifact.graph()?;
        let facts = latest.iter().map(|(file, edit)| (*file, edit.indexed.facts.clone())).collect();
        let memory = &mut self.memory;
        let linked = phase("resolve", move || memory.update(facts));
        let linked = linked.context("the edits have outgrown their room")?;
        self.edits.extend(latest.iter().cloned());
        let edits = &self.edits;

        // An edge may keep its ids and yet lead to another symbol than before.
        self.files.extend(linked.renumbered.iter().flat_map(|&file| users(&stored, file)));
        self.files.extend(&linked.changed);
        self.files.retain(|file| !edits.contains_key(file));
        self.modules.extend(linked.modules.iter().cloned());
        let modules = std::mem::take(&mut self.modules);

        let comparison = Comparison { artifact, stored, inputs, edits, linked: &linked };
        let words = artifact.words()?;
        let index_text = |(file, edit): &(FileId, Arc<Edit>)| {
            let rows = comparison.rows(*file);
            let built =
                search::of_file(rows.file.path, edit.indexed.source(), &rows.symbols, words);
            Ok((*file, built?))
        };
        let index_texts = || latest.par_iter().map(index_text).collect::<Result<Vec<_>>>();
        let (searchable, differences) = rayon::join(
            || phase("search index", index_texts),
            || phase("compare", || comparison.differences(&self.files, &modules)),
        );
        self.searchable.extend(searchable?);
        let Differences { amendment, files, modules } = differences?;
        self.files = files.iter().map(|rows| rows.id).collect();
        self.modules = modules.iter().map(|&(module, _)| module.to_owned()).collect();
        let limit = MAX_AMENDED_FILES.max(inputs.len() / MAX_AMENDED_SHARE);
        ensure!(files.len() <= limit, "the edges of many files have changed");

        let mut manifest = Manifest { dirty, ..start.artifact.manifest().clone() };
        let counts = &mut manifest.counts;
        counts.calls = linked.calls;
        counts.imports = linked.imports;
        let mut edited = Vec::new();
        for ((&file, edit), built) in edits.iter().zip(self.searchable.values()) {
            counts.lines += u64::from(edit.lines);
            counts.lines -= u64::from(stored.files.lines.get(file));
            counts.symbols += edit.indexed.facts.symbols.len() as u64;
            counts.symbols -= stored.symbol_range(file).len() as u64;
            edited.push(Edited {
                file,
                source: edit.indexed.source(),
                facts: edit.indexed.stored_facts(),
                segment: &built.segment,
                codes: &built.codes,
            });
        }
        phase("save", || {
            let graph = amendment.finish(files, modules, linked.routes(), &self.strings)?;
            let path = layout::checked_index(&start.root)?;
            overlay::write(&path, artifact.container(), &manifest, graph, &edited)
        })?;
        Ok(Outcome { manifest, resolved: linked.resolved })
    }
}

/// The files from which a stored edge leads into this one, with repeats.
fn users(stored: &Graph, file: FileId) -> impl Iterator<Item = FileId> {
    let symbols = stored.symbols_in(file).chain(stored.parts_in(file));
    let edges = symbols.flat_map(|symbol| stored.incoming(symbol));
    edges.map(|edge| stored.symbols.file.get(stored.edges.from.get(edge)))
}
