//! The global pass that turns every file's facts into the graph.
//!
//! Each file's sites are evaluated by an [`Evaluator`] of their own, which shares nothing that changes with the
//! others. So files are resolved in parallel, and no result depends on which thread was first.

mod by_name;
mod calls;
mod containers;
mod edges;
mod entry_points;
mod evaluate;
mod exports;
mod generics;
mod hierarchy;
mod imports;
mod members;
mod names;
mod project;
mod requests;
mod routers;
mod routes;
mod rules;
mod satisfaction;
mod value;
mod world;

use almanac_format::graph::{Confidence, EdgeRow, FileId, FileRow, GraphRows, Role, RouteRow, SymbolId, SymbolRow};
use almanac_format::manifest::Resolution;
use almanac_format::table::Id;
use edges::{Edge, FileEdges, Label};
use evaluate::Evaluator;
pub use names::prefer;
pub use project::{DeclRef, Project, ancestors, file_name, folder_of, join};
use rayon::prelude::*;
use routes::Route;
pub use rules::{Effect, LibraryType, Located, Modules, Rules};
use rustc_hash::FxHashSet;
use satisfaction::Interfaces;
use world::World;

use crate::facts::{FileFacts, SymbolIndex};

/// One file of the repository.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// Its `problem` is filled in from the facts.
    pub row: FileRow<'a>,
    /// `None` for a file that was skipped.
    pub facts: Option<&'a FileFacts>,
}

/// The graph of a repository.
pub struct Linked<'a> {
    project: Project<'a>,
    /// For each file, sorted.
    edges: Vec<Vec<Edge>>,
    routes: Vec<Route>,
    offers: Vec<exports::Offer>,
    /// Symbols that other files show to be reached without a call, and how.
    dynamic: Vec<(SymbolId, String)>,
    pub calls: Resolution,
    pub imports: Resolution,
}

/// `files` are sorted by path.
pub fn link<'a>(files: &'a [Input<'a>]) -> Linked<'a> {
    let project = Project::new(files);
    let world = World::new(&project);
    let interfaces = Interfaces::new(&world);
    let namesakes = by_name::Namesakes::new(&project);
    let resolve = |index| {
        let file = FileId::at(index);
        let mut found = namesakes.edges(file).unwrap_or_else(|| FileEdges::new(&world, &interfaces, file));
        edges::put_in_order(&mut found.edges);
        found
    };
    let (resolved, (mut dynamic, offers)) = rayon::join(
        || (0..files.len()).into_par_iter().with_max_len(1).map(resolve).collect::<Vec<_>>(),
        || (entry_points::find(&world), exports::find(&world)),
    );

    let (mut calls, mut imports) = Default::default();
    let (mut edges, mut strays) = (Vec::new(), Vec::new());
    for file in resolved {
        add(&mut calls, file.calls);
        add(&mut imports, file.imports);
        edges.push(file.edges);
        dynamic.extend(file.dynamic);
        strays.extend(file.strays);
    }
    let routers = routers::find(&world, &edges);
    let routes = routes::assemble(&project, &routers);
    strays.extend(requests::link(&world, &routers, &routes));
    adopt(&project, strays, &mut edges);
    drop((routers, interfaces, namesakes));
    drop(world);
    Linked { project, edges, routes, offers, dynamic, calls, imports }
}

/// Adds edges to the files that they leave.
fn adopt(project: &Project, strays: Vec<Edge>, edges: &mut [Vec<Edge>]) {
    let mut grown = FxHashSet::default();
    for edge in strays {
        let file = project.file_of(edge.from).index();
        edges[file].push(edge);
        grown.insert(file);
    }
    grown.into_iter().for_each(|file| edges::put_in_order(&mut edges[file]));
}

fn add(total: &mut Resolution, more: Resolution) {
    total.resolved += more.resolved;
    total.possible += more.possible;
    total.external += more.external;
    total.unknown += more.unknown;
}

fn count(total: &mut Resolution, confidence: Confidence) {
    *match confidence {
        Confidence::Resolved => &mut total.resolved,
        Confidence::Possible => &mut total.possible,
        Confidence::External => &mut total.external,
        Confidence::Unknown => &mut total.unknown,
    } += 1;
}

impl Linked<'_> {
    pub fn rows(&self) -> GraphRows<'_> {
        let mut rows = GraphRows::default();
        rows.symbols.reserve_exact(self.project.indexed().map(|(_, facts)| facts.symbols.len()).sum());
        for (index, file) in self.project.files.iter().enumerate() {
            rows.files.push(FileRow { problem: file.facts.map_or("", |facts| facts.text(facts.problem)), ..file.row });
            if let Some(facts) = file.facts {
                add_symbols(&mut rows.symbols, FileId::at(index), file.row, facts);
            }
        }
        for (symbol, reason) in self.dynamic.iter().rev() {
            rows.symbols[symbol.index()].dynamic = reason;
        }
        rows.routes.extend(self.routes.iter().map(|route| RouteRow {
            method: &route.method,
            path: &route.path,
            framework: &route.framework,
            registered_in: route.registered_in,
            line: route.line,
            handler: route.handler,
            middleware: &route.middleware,
        }));
        rows.exports.extend(self.offers.iter().flat_map(exports::Offer::rows));
        rows
    }

    pub fn edges(&self) -> impl Iterator<Item = EdgeRow<'_>> {
        let of_files = self.project.indexed().map(|(file, facts)| (facts, &self.edges[file.index()]));
        let mut edges =
            of_files.flat_map(move |(facts, edges)| edges.iter().map(move |edge| self.edge_row(facts, edge)));
        // An iterator that knows its length spares the writer from growing its columns.
        (0..self.edges.iter().map(Vec::len).sum()).map(move |_| edges.next().expect("only indexed files have edges"))
    }

    fn edge_row<'e>(&'e self, facts: &'e FileFacts, edge: &'e Edge) -> EdgeRow<'e> {
        let &Edge { from, to, kind, confidence, line, ref label, reason, ref outside } = edge;
        let name = match label {
            Label::Written(name) => facts.text(*name),
            Label::Target => self.project.name_of(to.unwrap_or(from)),
            Label::Text(text) => text,
        };
        EdgeRow { from, to, kind, confidence, line, name, reason, outside }
    }
}

fn add_symbols<'a>(rows: &mut Vec<SymbolRow<'a>>, file: FileId, row: FileRow, facts: &'a FileFacts) {
    let first = rows.len();
    rows.extend(facts.symbols.iter().enumerate().map(|(index, symbol)| SymbolRow {
        file,
        parent: (index != SymbolIndex::FILE.index()).then(|| SymbolId::at(first + symbol.parent.index())),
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
    }));
}
