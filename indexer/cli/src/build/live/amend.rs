//! Keeps the graph up with the edits, and writes how it differs from the artifact's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use almanac_format::graph::{Amendment, ExportRow, FileId, FileRows, Graph, Role};
use almanac_format::manifest::Manifest;
use almanac_format::overlay::{self, Edited};
use almanac_format::table::{Id, Strings};
use almanac_host::layout;
use almanac_lang::RULES;
use almanac_resolve::facts::FileFacts;
use almanac_resolve::{Input, Memory, Relinked};
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::Start;
use super::saves::Edit;
use crate::build::phase::phase;
use crate::build::roles;
use crate::search;

/// With the rows of more files than this, and than this share of all, an overlay slows each later
/// edit by more than a build would.
const MAX_AMENDED_FILES: usize = 500;
const MAX_AMENDED_SHARE: usize = 8;

pub(super) struct Amended {
    memory: Memory,
    strings: Strings,
    /// With which the files are resolved.
    roles: Vec<Role>,
    searchable: BTreeMap<FileId, search::Built<'static>>,
    /// Whose rows the overlay has, besides the edited files'.
    files: BTreeSet<FileId>,
    modules: BTreeSet<String>,
}

/// The rows that differ from the artifact's.
struct Differences<'a> {
    amendment: Amendment<'a>,
    files: Vec<FileRows<'a>>,
    modules: Vec<(&'a str, Vec<ExportRow<'a>>)>,
}

impl Amended {
    /// # Errors
    /// If resolving the files does not give the artifact's graph, as when another release built it.
    pub(super) fn new(start: &Start) -> Result<Self> {
        let mut inputs: Vec<_> = start.files.iter().map(|file| file.input()).collect();
        roles::declare(&mut inputs);
        let stored = start.artifact.graph()?;
        let sources = start.artifact.sources()?;
        let has_text = |file: FileId| {
            let contents = start.files[file.index()].contents.as_ref();
            contents.is_err() || contents.is_ok_and(|(hash, _)| sources.is_of(file, hash))
        };
        let is_same = stored.files.path.iter().eq(inputs.iter().map(|input| input.row.path));
        ensure!(is_same && stored.files.ids().all(has_text), "the artifact is of other files");

        let mut memory = Memory::new(&inputs);
        let linked = memory.update(&inputs, &RULES, &[]).context("the files are too many")?;
        let amendment = Amendment::new(&start.artifact, Vec::new())?;
        let is_outdated =
            |&file: &FileId| amendment.is_outdated(&linked.rows(file, stored.files.role.get(file)));
        let is_module_outdated =
            |(module, rows): (_, Vec<_>)| amendment.is_module_outdated(module, &rows);
        let is_same = !Vec::from_iter(stored.files.ids()).par_iter().any(is_outdated)
            && !linked.exports(&linked.modules).into_iter().any(is_module_outdated);
        ensure!(is_same, "the artifact has another graph");
        Ok(Self {
            strings: amendment.strings(),
            memory,
            roles: inputs.iter().map(|input| input.row.role).collect(),
            searchable: BTreeMap::new(),
            files: BTreeSet::new(),
            modules: BTreeSet::new(),
        })
    }

    /// `before` has the facts that the latest of the `edits` have replaced. Returns the overlay's
    /// manifest, and how many files were resolved again.
    pub(super) fn update(
        &mut self,
        start: &Start,
        edits: &BTreeMap<FileId, Edit>,
        before: &[(FileId, Arc<FileFacts>)],
        dirty: bool,
    ) -> Result<(Manifest, usize)> {
        let stored = start.artifact.graph()?;
        let inputs = inputs(start, &self.roles, edits);
        let before: Vec<_> = before.iter().map(|(file, facts)| (*file, &**facts)).collect();
        let linked = phase("resolve", || self.memory.update(&inputs, &RULES, &before));
        let linked = linked.context("a file has outgrown its ids")?;

        // An edge may keep its ids and yet lead to another symbol than before.
        let renumbered = before.iter().filter(|(file, facts)| {
            edits.get(file).is_some_and(|edit| !edit.indexed.facts.has_symbols_of(facts))
        });
        self.files.extend(renumbered.flat_map(|&(file, _)| users(&stored, file)));
        self.files.extend(&linked.changed);
        self.files.retain(|file| !edits.contains_key(file));
        self.modules.extend(linked.modules.iter().cloned());
        let modules = std::mem::take(&mut self.modules);

        let words = start.artifact.words()?;
        let index_text = |&(file, _): &(FileId, _)| {
            let rows = linked.rows(file, stored.files.role.get(file));
            let source = edits[&file].indexed.source();
            Ok((file, search::of_file(rows.file.path, source, &rows.symbols, words)?))
        };
        let find = || Differences::find(start, &inputs, &linked, edits, &self.files, &modules);
        let (searchable, differences) = rayon::join(
            || {
                phase("search index", || {
                    before.par_iter().map(index_text).collect::<Result<Vec<_>>>()
                })
            },
            || phase("compare", find),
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
            overlay::write(&path, &start.artifact, &manifest, graph, &edited)
        })?;
        Ok((manifest, linked.resolved))
    }
}

impl<'a> Differences<'a> {
    /// Looks at the edited files, and at these others.
    fn find(
        start: &'a Start,
        inputs: &[Input],
        linked: &'a Relinked,
        edits: &BTreeMap<FileId, Edit>,
        files: &BTreeSet<FileId>,
        modules: &'a BTreeSet<String>,
    ) -> Result<Self> {
        let stored = start.artifact.graph()?;
        let rows_of = |&file: &FileId| linked.rows(file, stored.files.role.get(file));
        let keeps_roles = |rows: &FileRows| {
            let old = stored.edges_in(rows.id).map(|edge| stored.edges.row(edge));
            let new = rows.edges[0].iter().copied();
            roles::promotions(inputs, rows.id, old, |to| stored.symbols.file.get(to))
                == roles::promotions(inputs, rows.id, new, |to| linked.file_of(to))
        };
        let edited: Vec<_> = edits.keys().map(rows_of).collect();
        ensure!(edited.iter().all(keeps_roles), "an import may change a role");
        let amendment = Amendment::new(&start.artifact, edited)?;
        let files: Vec<_> =
            files.par_iter().map(rows_of).filter(|rows| amendment.is_outdated(rows)).collect();
        ensure!(files.iter().all(keeps_roles), "an import may change a role");
        let mut modules = linked.exports(modules);
        modules.retain(|(module, rows)| amendment.is_module_outdated(module, rows));
        Ok(Self { amendment, files, modules })
    }
}

fn inputs<'a>(
    start: &'a Start,
    roles: &[Role],
    edits: &'a BTreeMap<FileId, Edit>,
) -> Vec<Input<'a>> {
    let mut inputs: Vec<_> = start.files.iter().map(|file| file.input()).collect();
    inputs.iter_mut().zip(roles).for_each(|(input, &role)| input.row.role = role);
    for (file, edit) in edits {
        let input = &mut inputs[file.index()];
        input.row.lines = edit.lines;
        input.row.problem = edit.problem;
        input.facts = Some(&edit.indexed.facts);
    }
    inputs
}

/// The files from which a stored edge leads into this one, with repeats.
fn users(stored: &Graph, file: FileId) -> impl Iterator<Item = FileId> {
    let symbols = stored.symbols_in(file).chain(stored.parts_in(file));
    let edges = symbols.flat_map(|symbol| stored.incoming(symbol));
    edges.map(|edge| stored.symbols.file.get(stored.edges.from.get(edge)))
}
