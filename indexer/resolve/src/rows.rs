//! Lays the linked files out as the rows of the graph section.

use almanac_format::graph::{
    EdgeRow, FileId, FileRow, GraphRows, Role, RouteRow, SymbolId, SymbolRow,
};
use almanac_format::table::Id;

use super::edges::{Edge, Label};
use super::pending::Route;
use super::{Input, Linked, Project, exports};
use crate::facts::{FileFacts, Symbol};

impl Linked<'_> {
    pub fn rows(&self) -> GraphRows<'_> {
        let mut rows = GraphRows::default();
        rows.symbols
            .reserve_exact(self.project.indexed().map(|(_, facts)| facts.symbols.len()).sum());
        for (index, file) in self.project.files.iter().enumerate() {
            rows.files.push(file_row(*file));
            if let Some(facts) = file.facts {
                let first = SymbolId::at(rows.symbols.len());
                add_symbols(&mut rows, FileId::at(index), first, file.row, facts);
                rows.asides.extend(facts.asides().map(|aside| (FileId::at(index), aside)));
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

    pub fn edges(&self) -> impl Iterator<Item = EdgeRow<'_>> {
        let leaving = move |parts: bool| {
            self.project.indexed().map(move |(file, facts)| {
                let edges = &self.edges[file.index()];
                let split =
                    edges.split_at(edges.partition_point(|edge| !self.project.is_part(edge.from)));
                (facts, if parts { split.1 } else { split.0 })
            })
        };
        let of_files = leaving(false).chain(leaving(true));
        let mut edges = of_files.flat_map(move |(facts, edges)| {
            edges.iter().map(move |edge| edge_row(&self.project, facts, edge))
        });
        // An iterator that knows its length spares the writer from growing its columns.
        (0..self.edges.iter().map(Vec::len).sum())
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
pub fn edge_row<'e>(project: &Project<'e>, facts: &'e FileFacts, edge: &'e Edge) -> EdgeRow<'e> {
    let &Edge { from, to, kind, usage, confidence, line, ref label, reason, ref outside } = edge;
    let name = match label {
        Label::Written(name) => facts.text(*name),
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
