//! Lays the linked files out as the rows of the graph section.

use almanac_format::graph::{
    AsideRow, EdgeRow, FileId, FileRow, GraphRows, Role, RouteRow, SymbolId, SymbolRow,
};
use almanac_format::table::Id;

use super::edges::{Edge, Label, Packed};
use super::pending::Route;
use super::{Input, Linked, Project, exports};
use crate::facts::{FileFacts, Symbol};

impl Linked {
    /// `project` has the files that were linked.
    pub fn rows<'a>(&'a self, project: &Project<'a>) -> GraphRows<'a> {
        let mut rows = GraphRows::default();
        let total = |count: fn(&FileFacts) -> usize| project.indexed().map(|it| count(it.1)).sum();
        rows.symbols.reserve_exact(total(|facts| facts.symbols.len()));
        rows.parts.reserve_exact(total(|facts| facts.parts.len()));
        rows.asides.reserve_exact(total(|facts| facts.asides().len()));
        for (index, file) in project.files.iter().enumerate() {
            rows.files.push(file_row(*file));
            if let Some(facts) = file.facts {
                let first = SymbolId::at(rows.symbols.len());
                add_symbols(&mut rows, FileId::at(index), first, file.row, facts);
                rows.asides
                    .extend(facts.asides().map(|aside| (FileId::at(index), AsideRow::of(&aside))));
            }
        }
        for &(file, problem) in &self.problems {
            let row = &mut rows.files[file.index()];
            row.problem = if row.problem.is_empty() { problem } else { row.problem };
        }
        for (symbol, reason) in self.dynamic.iter().rev() {
            rows.symbols[symbol.index()].dynamic = reason;
        }
        rows.routes.extend(self.routes.iter().map(route_row));
        rows.exports.extend(self.offers.iter().flat_map(exports::Offer::rows));
        rows
    }

    pub fn edges<'a>(&'a self, project: &'a Project<'a>) -> impl Iterator<Item = EdgeRow<'a>> {
        let leaving = move |parts: bool| {
            project.indexed().flat_map(move |(file, facts)| {
                let is_within = move |from| project.is_part(from) == parts;
                let is_before = move |from| parts && !project.is_part(from);
                let edges = self.edges[file.index()].leaving(is_before, is_within);
                edges.map(move |edge| edge_row(project, facts, edge))
            })
        };
        let mut edges = leaving(false).chain(leaving(true));
        // An iterator that knows its length spares the writer from growing its columns.
        (0..self.edges.iter().map(Packed::len).sum())
            .map(move |_| edges.next().expect("only indexed files have edges"))
    }
}

pub fn file_row(Input { row, facts }: Input) -> FileRow {
    let stated = facts.filter(|_| row.problem.is_empty()).map(|facts| facts.text(facts.problem));
    FileRow { problem: stated.unwrap_or(row.problem), ..row }
}

pub fn route_row(route: &Route) -> RouteRow<'_> {
    RouteRow {
        method: &route.method,
        path: &route.path,
        framework: route.framework,
        registered_in: route.registered_in,
        line: route.line,
        handler: route.handler,
        middleware: &route.middleware,
    }
}

/// `facts` are those of the file that the edge leaves.
pub fn edge_row<'e>(
    project: &Project<'e>,
    facts: &'e FileFacts,
    edge: Edge<&'e str>,
) -> EdgeRow<'e> {
    let Edge { from, to, kind, usage, confidence, line, label, reason, outside } = edge;
    let name = match label {
        Label::Written(name) => facts.text(name),
        Label::Target => project.name_of(to.unwrap_or(from)),
        Label::Text(text) => text,
    };
    EdgeRow { from, to, kind, usage, confidence, line, name, reason, outside }
}

/// `first` is the id of the file's own symbol.
pub fn add_symbols<'a>(
    rows: &mut GraphRows<'a>,
    file: FileId,
    first: SymbolId,
    row: FileRow,
    facts: &'a FileFacts,
) {
    let own = rows.symbols.len();
    let describe = |symbol: &Symbol| SymbolRow {
        file,
        parent: Some(SymbolId::at(first.index() + symbol.parent.index())),
        kind: symbol.kind,
        name: facts.text(symbol.name),
        qualified: facts.text(symbol.qualified),
        line: symbol.line,
        start_line: symbol.start_line,
        signature_end_line: symbol.signature_end_line,
        end_line: symbol.end_line,
        signature: facts.text(symbol.signature),
        doc: facts.text(symbol.doc),
        decorators: facts.text(symbol.decorators),
        bases: facts.text(symbol.bases),
        exported: symbol.exported,
        test: symbol.test || row.role == Role::Test,
        dynamic: facts.text(symbol.dynamic),
        complexity: symbol.complexity,
        nesting: symbol.nesting,
        parameters: symbol.parameters,
        shape: symbol.shape,
    };
    rows.symbols.extend(facts.symbols.iter().map(describe));
    rows.symbols[own].parent = None;
    rows.parts.extend(facts.parts.iter().map(describe));
}
