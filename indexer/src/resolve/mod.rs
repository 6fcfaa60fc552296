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
pub use project::{DeclRef, Project, ancestors, folder_of, join};
use rayon::prelude::*;
use routes::Route;
pub use rules::{Effect, LibraryType, Located, Modules, Rules};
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
    files: Vec<Input<'a>>,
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
pub fn link<'a>(files: &[Input<'a>]) -> Linked<'a> {
    let project = Project::new(files);
    let world = World::new(&project);
    let interfaces = Interfaces::new(&world);
    let namesakes = by_name::Namesakes::new(&project);
    let resolve = |index| {
        let file = FileId::at(index);
        namesakes.edges(file).unwrap_or_else(|| FileEdges::new(&world, &interfaces, file))
    };
    let resolved: Vec<_> = (0..files.len()).into_par_iter().map(resolve).collect();

    let (calls, imports) = Default::default();
    let (dynamic, offers) = (entry_points::find(&world), exports::find(&world));
    let mut linked =
        Linked { files: files.to_vec(), edges: Vec::new(), routes: Vec::new(), offers, dynamic, calls, imports };
    let mut strays = Vec::new();
    for file in resolved {
        add(&mut linked.calls, file.calls);
        add(&mut linked.imports, file.imports);
        linked.edges.push(file.edges);
        linked.dynamic.extend(file.dynamic);
        strays.extend(file.strays);
    }
    let routers = routers::find(&world, &linked.edges);
    linked.routes = routes::assemble(&project, &routers);
    strays.extend(requests::link(&world, &routers, &linked.routes));
    for edge in strays {
        linked.edges[project.file_of(edge.from).index()].push(edge);
    }
    linked.edges.par_iter_mut().for_each(|edges| {
        edges.sort_by_key(|edge| (edge.from, edge.line, edge.kind, edge.to, edge.confidence));
        edges.dedup_by(|a, b| (a.from, a.line, a.kind, a.to, &a.label) == (b.from, b.line, b.kind, b.to, &b.label));
    });
    linked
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
        rows.symbols.reserve_exact(self.files.iter().filter_map(|file| Some(file.facts?.symbols.len())).sum());
        for (index, file) in self.files.iter().enumerate() {
            rows.files.push(FileRow { problem: file.facts.map_or("", |facts| facts.text(facts.problem)), ..file.row });
            if let Some(facts) = file.facts {
                add_symbols(&mut rows.symbols, FileId::at(index), file.row, facts);
            }
        }
        for (symbol, reason) in self.dynamic.iter().rev() {
            rows.symbols[symbol.index()].dynamic = reason;
        }
        rows.edges.reserve_exact(self.edges.iter().map(Vec::len).sum());
        for (file, edges) in self.files.iter().zip(&self.edges) {
            for &Edge { from, to, kind, confidence, line, ref label, reason, ref outside } in edges {
                let name = match label {
                    Label::Written(name) => file.facts.map_or("", |facts| facts.text(*name)),
                    Label::Target => rows.symbols[to.unwrap_or(from).index()].name,
                    Label::Text(text) => text,
                };
                rows.edges.push(EdgeRow { from, to, kind, confidence, line, name, reason, outside });
            }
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
