//! A folder's files and subfolders, with their sizes and main definitions.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::Context;
use almanac_engine::target::Place;
use almanac_format::graph::{FileId, Graph, Language, SymbolKind};
use almanac_format::paths::file_name;
use serde::Serialize;

use super::Request;

/// The files of one answer share this many names, so a small folder says more of each.
const NAMES_PER_ANSWER: usize = 200;
const MAX_NAMES_PER_FILE: usize = 6;

#[derive(Serialize)]
pub(super) struct Folder {
    path: String,
    files: usize,
    lines: usize,
    entries: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    path: String,
    kind: &'static str,
    depth: usize,
    files: usize,
    lines: usize,
    /// The language with the most lines.
    language: Language,
    skipped: Option<String>,
    definitions: Vec<String>,
}

pub(super) fn outline(
    context: &Context,
    graph: &Graph,
    place: &Place,
    prefix: &str,
    request: &Request,
) -> Folder {
    let mut groups = group(graph, place, prefix, request.depth);
    // What is cut is the deepest, and files before folders.
    groups.sort_by_key(|(path, depth, _)| (*depth, !path.ends_with('/')));
    context.cut(&mut groups, request.limit, "entries", "map a subfolder or raise limit");
    groups.sort_unstable();

    let is_code = |(path, _, files): &&Group| {
        !path.ends_with('/') && graph.files.language.get(files[0]).is_code()
    };
    let names =
        (NAMES_PER_ANSWER / groups.iter().filter(is_code).count().max(1)).min(MAX_NAMES_PER_FILE);
    let (files, lines) = size(graph, place.files());
    let entries = groups.iter().map(|group| entry(graph, group, names)).collect();
    Folder { path: place.path(graph).to_owned(), files, lines, entries }
}

/// A file's or a subfolder's path, its depth, and its files.
type Group<'a> = (&'a str, usize, Vec<FileId>);

fn group<'a>(graph: &Graph<'a>, place: &Place, prefix: &str, max_depth: usize) -> Vec<Group<'a>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for file in place.files() {
        let path = graph.files.path.get(file);
        let mut end = prefix.len();
        for (part, depth) in
            path.get(end..).unwrap_or_default().split_inclusive('/').zip(1..=max_depth)
        {
            end += part.len();
            groups.entry((&path[..end], depth)).or_default().push(file);
        }
    }
    groups.into_iter().map(|((path, depth), files)| (path, depth, files)).collect()
}

fn size(graph: &Graph, files: impl Iterator<Item = FileId>) -> (usize, usize) {
    let indexed = files.filter(|&file| graph.file_symbol(file).is_some());
    indexed.fold((0, 0), |(files, lines), file| {
        (files + 1, lines + graph.files.lines.get(file) as usize)
    })
}

fn entry(graph: &Graph, (path, depth, members): &Group, names: usize) -> Entry {
    let (files, lines) = size(graph, members.iter().copied());
    let mut by_language = BTreeMap::<_, u64>::new();
    for &file in members {
        *by_language.entry(graph.files.language.get(file)).or_default() +=
            u64::from(graph.files.lines.get(file));
    }
    // Data files are often longer than the code beside them.
    let main = by_language
        .into_iter()
        .max_by_key(|&(language, lines)| (language != Language::Text, lines));
    let is_folder = path.ends_with('/');
    Entry {
        path: (*path).to_owned(),
        kind: if is_folder { "folder" } else { "file" },
        depth: *depth,
        files,
        lines,
        language: main.map_or(Language::Text, |(language, _)| language),
        skipped: (files == 0).then(|| graph.files.skipped.get(members[0]).to_owned()),
        definitions: if is_folder {
            Vec::new()
        } else {
            main_definitions(graph, members[0], names)
        },
    }
}

/// The most used of its exported types and functions, or of what it has instead. Tests' names say
/// little here.
fn main_definitions(graph: &Graph, file: FileId, count: usize) -> Vec<String> {
    let symbols = &graph.symbols;
    let mut top: Vec<_> =
        graph.file_symbol(file).into_iter().flat_map(|symbol| graph.children(symbol)).collect();
    top.retain(|&symbol| {
        symbols.kind.get(symbol) != SymbolKind::Section && !symbols.test.get(symbol)
    });
    let rank = |symbol| {
        let kind = symbols.kind.get(symbol);
        (!symbols.exported.get(symbol), !kind.is_type() && kind != SymbolKind::Function)
    };
    let best = top.iter().map(|&symbol| rank(symbol)).min();
    top.retain(|&symbol| Some(rank(symbol)) == best);
    top.sort_by_cached_key(|&symbol| {
        Reverse(
            std::iter::once(symbol)
                .chain(graph.members(symbol))
                .map(|it| graph.incoming(it).len())
                .sum::<usize>(),
        )
    });
    let mut names: Vec<String> = Vec::new();
    for name in top.into_iter().map(|symbol| symbols.name.get(symbol)) {
        if names.len() < count && names.iter().all(|known| known != name) {
            names.push(name.to_owned());
        }
    }
    names
}

impl Folder {
    pub(super) fn render(&self, page: &mut Page) {
        page.path(&self.path).line(format_args!(
            "  {}, {}",
            counted(self.files, "file"),
            counted(self.lines, "line")
        ));
        for entry in &self.entries {
            page.text("  ".repeat(entry.depth - 1)).path(file_name(&entry.path)).text("  ");
            let lines = counted(entry.lines, "line");
            match &entry.skipped {
                Some(reason) => page.dim(format_args!("skipped: {reason}")),
                None if entry.kind == "file" => page.dim(lines),
                None => page.dim(format_args!(
                    "{}, {lines}, {}",
                    counted(entry.files, "file"),
                    entry.language
                )),
            };
            page.text(if entry.definitions.is_empty() { "" } else { ": " })
                .line(entry.definitions.join(", "));
        }
    }
}
