//! A file's definition tree, imports and exports.

use almanac_engine::page::Page;
use almanac_engine::phrase::{clip, counted, name_in};
use almanac_engine::place::Definition;
use almanac_engine::session::Context;
use almanac_engine::walk::imports;
use almanac_format::graph::{EdgeKind, FileId, Graph, Language, Role, SymbolId, SymbolKind};
use serde::Serialize;

use super::Request;

/// If the signatures take more than this, names alone are shown, so that the whole tree still fits
/// an answer.
const MAX_SIGNATURE_BYTES: usize = 6_000;
/// Of the lists of imports and exports, and of the file's own comment.
const MAX_LINE: usize = 700;

#[derive(Serialize)]
pub(super) struct File {
    path: String,
    language: Language,
    role: Role,
    lines: u32,
    skipped: Option<String>,
    doc: String,
    imports: Vec<Import>,
    exports: Vec<String>,
    definitions: Vec<Node>,
}

#[derive(Serialize)]
struct Import {
    name: String,
    line: u32,
    path: Option<String>,
}

#[derive(Serialize)]
struct Node {
    #[serde(flatten)]
    definition: Definition,
    depth: usize,
    exported: bool,
}

pub(super) fn outline(context: &Context, graph: &Graph, file: FileId, request: &Request) -> File {
    let row = graph.files.row(file);
    let ancestors = |symbol| graph.lineage(symbol).skip(1);
    let is_function = |symbol: &SymbolId| graph.symbols.kind.get(*symbol).is_callable();
    let within_depth =
        |symbol: &SymbolId| ancestors(*symbol).filter(is_function).count() < request.depth;
    let mut symbols: Vec<_> = graph.symbols_in(file).skip(1).filter(within_depth).collect();
    context.cut(&mut symbols, request.limit, "definitions", "raise limit for more");
    let node = |symbol| Node {
        definition: Definition::of(graph, symbol),
        depth: ancestors(symbol).count(),
        exported: graph.symbols.exported.get(symbol),
    };
    File {
        path: row.path.to_owned(),
        language: row.language,
        role: row.role,
        lines: row.lines,
        skipped: (!row.skipped.is_empty()).then(|| row.skipped.to_owned()),
        doc: graph.file_symbol(file).map_or("", |symbol| graph.symbols.doc.get(symbol)).to_owned(),
        imports: imports_of(graph, file),
        exports: exports_of(graph, file),
        definitions: symbols.into_iter().map(node).collect(),
    }
}

fn imports_of(graph: &Graph, file: FileId) -> Vec<Import> {
    let mut seen = rustc_hash::FxHashSet::default();
    let rows = imports::edges(graph, file).into_iter().map(|edge| graph.edges.row(edge));
    let imports = rows.map(|row| {
        let target = row.to.map(|symbol| graph.symbols.file.get(symbol));
        (row.name, row.line, target.map(|file| imports::module_of(graph, file)))
    });
    let imports = imports.filter(|&(name, _, path)| seen.insert((name, path)));
    imports
        .map(|(name, line, path)| Import {
            name: name.to_owned(),
            line,
            path: path.map(str::to_owned),
        })
        .collect()
}

/// Its own exported definitions, then the modules that it exports again.
fn exports_of(graph: &Graph, file: FileId) -> Vec<String> {
    let symbols = &graph.symbols;
    let is_export = |symbol: &SymbolId| {
        symbols.exported.get(*symbol)
            && !matches!(
                symbols.kind.get(*symbol),
                SymbolKind::Method | SymbolKind::Section | SymbolKind::Test | SymbolKind::Suite
            )
    };
    let own = graph
        .file_symbol(file)
        .into_iter()
        .flat_map(|symbol| graph.children(symbol))
        .filter(is_export);
    let again = imports::edges(graph, file)
        .into_iter()
        .filter(|&edge| graph.edges.kind.get(edge) == EdgeKind::ReExport);
    let again = again.map(|edge| format!("from {}", graph.edges.name.get(edge)));
    let mut exports: Vec<_> =
        own.map(|symbol| symbols.name.get(symbol).to_owned()).chain(again).collect();
    exports.dedup();
    exports
}

impl File {
    pub(super) fn render(&self, page: &mut Page) {
        page.path(&self.path).text("  ");
        if let Some(reason) = &self.skipped {
            return page.line(format_args!("not indexed: {reason}"));
        }
        page.line(format_args!(
            "{}, {}, {}",
            self.language,
            self.role,
            counted(self.lines as usize, "line")
        ));
        if let Some(summary) = self.doc.split("\n\n").next().filter(|summary| !summary.is_empty()) {
            page.dim(clip(&summary.replace('\n', " "), MAX_LINE)).end();
        }
        let inside = self.imports.iter().filter_map(|import| import.path.as_deref());
        names(page, "Imports", inside.collect());
        let outside = self.imports.iter().filter(|import| import.path.is_none());
        names(page, "Imports from outside", outside.map(|import| import.name.as_str()).collect());
        names(page, "Exports", self.exports.iter().map(String::as_str).collect());

        let bytes: usize =
            self.definitions.iter().map(|node| node.definition.declaration().len()).sum();
        page.gap();
        let mut last_owner = None;
        for Node { definition, depth, .. } in &self.definitions {
            // A method that stands outside its type keeps the type's name, which in Rust its
            // signature lacks.
            let qualified = name_in(&definition.id, &self.path).filter(|_| *depth == 1);
            let owner = qualified
                .filter(|_| self.language == Language::Rust)
                .and_then(|it| Some(it.split_once('.')?.0));
            if let Some(owner) =
                owner.filter(|_| owner != last_owner && bytes <= MAX_SIGNATURE_BYTES)
            {
                page.text("\t").dim(format_args!("impl {owner}")).end();
            }
            last_owner = owner;
            page.line_number(definition.line);
            if definition.end_line > definition.line {
                page.text("-").line_number(definition.end_line);
            }
            page.text("\t").text("  ".repeat(depth.saturating_sub(1).min(10)));
            if bytes <= MAX_SIGNATURE_BYTES {
                page.line(definition.declaration());
            } else {
                page.line(qualified.unwrap_or(&definition.name));
            }
        }
    }
}

fn names(page: &mut Page, title: &str, mut names: Vec<&str>) {
    let mut seen = rustc_hash::FxHashSet::default();
    names.retain(|name| seen.insert(*name));
    if !names.is_empty() {
        page.strong(title).line(format_args!(
            " ({}): {}",
            names.len(),
            clip(&names.join(", "), MAX_LINE)
        ));
    }
}
