//! The rows of single files and modules, with the ids that a build would give them.

use std::collections::{BTreeMap, BTreeSet};

use almanac_format::graph::{
    EdgeRow, ExportRow, FileId, FileRow, FileRows, GraphRows, RouteRow, SymbolId,
};
use almanac_format::manifest::Resolution;
use almanac_format::table::Id;

use super::connections::Extras;
use super::{Memory, Progress};
use crate::edges::{self, Edge};
use crate::facts::SymbolIndex;
use crate::reads::Read;
use crate::{Input, Project, rows};

/// The graph of a repository after an update.
pub struct Relinked<'a> {
    project: &'a Project<'a>,
    memory: &'a Memory<'a>,
    /// The edited files whose symbols are no longer the same ones.
    pub renumbered: Vec<FileId>,
    /// The files whose rows the update has changed, but for the edited ones and for those whose
    /// edges into `renumbered` have kept their ids.
    pub changed: BTreeSet<FileId>,
    /// The modules whose exports it may have changed.
    pub modules: BTreeSet<String>,
    /// How many files it has resolved.
    pub resolved: usize,
    pub calls: Resolution,
    pub imports: Resolution,
}

impl<'a> Relinked<'a> {
    pub(super) fn new(memory: &'a Memory<'a>, progress: Progress, renumbered: Vec<FileId>) -> Self {
        let Progress { changed, modules, resolved } = progress;
        let (calls, imports) = edges::totals(&memory.files.results);
        let project = memory.project;
        Self { project, memory, renumbered, changed, modules, resolved, calls, imports }
    }

    pub fn file_of(&self, symbol: SymbolId) -> FileId {
        self.memory.dense.file_of(symbol)
    }

    fn id(&self, symbol: SymbolId) -> SymbolId {
        self.project.numbering.translate(symbol, &self.memory.dense)
    }

    /// `row` is as an [`Input`] would have it now, with the role that the file ends up with.
    pub fn rows(&self, id: FileId, row: FileRow<'a>) -> FileRows<'a> {
        static NO_EXTRAS: Extras = Extras {
            entry_points: Vec::new(),
            loaded: Vec::new(),
            edges: Vec::new(),
            problem: None,
        };
        let Self { project, memory, .. } = self;
        let input = Input { row, facts: project.is_indexed(id).then(|| project.facts(id)) };
        let extras = memory.connections.extras.get(&id).unwrap_or(&NO_EXTRAS);
        let mut file = rows::file_row(input);
        if file.problem.is_empty() {
            file.problem = extras.problem.unwrap_or_default();
        }
        let mut own = GraphRows::default();
        let mut asides = Vec::new();
        let mut leaving = [Vec::new(), Vec::new()];
        if let Some(facts) = input.facts {
            let first = project.symbol_id(id, SymbolIndex::FILE);
            rows::add_symbols(&mut own, id, self.id(first), file, facts);
            asides.extend(facts.asides());

            // Whatever has something to say of this file has read it.
            let others = memory.files.readers.of(Read::File(id));
            let others = others.map(|other| &memory.files.results[other]);
            let dynamic = others.clone().flat_map(|other| &other.dynamic);
            let dynamic = extras.entry_points.iter().chain(dynamic).chain(&extras.loaded);
            let dynamic: Vec<_> = dynamic.filter(|it| project.file_of(it.0) == id).collect();
            for (symbol, reason) in dynamic.into_iter().rev() {
                own.symbols[symbol.index() - first.index()].dynamic = reason;
            }

            let strays = others.flat_map(|other| &other.strays);
            let strays = strays.filter(|edge| project.numbering.is_in(edge.from, id));
            let further = strays.chain(&extras.edges).map(Edge::view);
            let all = memory.files.results[id.index()].edges.iter().chain(further);
            for edge in edges::in_order(all) {
                let row = rows::edge_row(project, facts, edge);
                let row =
                    EdgeRow { from: self.id(row.from), to: row.to.map(|to| self.id(to)), ..row };
                leaving[usize::from(project.is_part(edge.from))].push(row);
            }
        }
        FileRows { id, file, symbols: own.symbols, parts: own.parts, asides, edges: leaving }
    }

    pub fn routes(&self) -> Vec<RouteRow<'a>> {
        let renumbered = |row: RouteRow<'a>| RouteRow {
            registered_in: self.id(row.registered_in),
            handler: row.handler.map(|handler| self.id(handler)),
            ..row
        };
        self.memory.connections.routes.iter().map(rows::route_row).map(renumbered).collect()
    }

    /// In order. A module that is no longer offered has no rows.
    pub fn exports<'m>(&self, modules: &'m BTreeSet<String>) -> Vec<(&'m str, Vec<ExportRow<'a>>)> {
        let renumbered = |row: ExportRow<'a>| ExportRow {
            symbol: self.id(row.symbol),
            value_type: row.value_type.map(|value_type| self.id(value_type)),
            ..row
        };
        let mut first = BTreeMap::new();
        for offer in self.memory.offers.results.iter().flatten() {
            if modules.contains(&offer.specifier) {
                first.entry(&offer.specifier).or_insert(offer);
            }
        }
        let rows = |module| first.get(module).into_iter().flat_map(|offer| offer.rows());
        modules.iter().map(|module| (&**module, rows(module).map(renumbered).collect())).collect()
    }
}
