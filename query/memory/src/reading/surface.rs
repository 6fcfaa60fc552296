//! Brings up memories in the answers of other tools. Nothing here fails an answer: a problem
//! becomes a warning.

use almanac_engine::session::Context;
use almanac_format::graph::{FileId, Graph, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Filter, matches};
use super::note::Note;
use super::privacy::Screen;
use crate::anchor::Code;
use crate::catalog::{Key, Row, RowId};
use crate::store::{Held, Library, Need, or_warn};

/// How many memories about namesakes are read to see whether their code has moved here.
const MAX_STRAYS_READ: usize = 48;
/// Likewise for the memories about a file's definitions, which may have been renamed.
const MAX_ORPHANS_READ: usize = 16;
/// Nobody asked for memories, so one has to match clearly to take room from the code.
const MIN_UNASKED_RELEVANCE: f32 = 0.3;

/// The memories about these symbols, what is in them and what is around them; the closest first.
/// For a file, pass its own symbol.
pub fn concerning(context: &Context, symbols: &[SymbolId], limit: usize) -> Vec<Note> {
    about(context, Members::Shown, limit, |_| symbols.to_vec())
}

/// As [`concerning`], for the code that a change touches, and so without its other members.
pub fn touching(context: &Context, symbols: &[SymbolId], limit: usize) -> Vec<Note> {
    about(context, Members::LeftOut, limit, |_| symbols.to_vec())
}

/// As [`touching`], for files that were just saved: each with its text before, if it had one.
pub fn concerning_edit(
    context: &Context,
    files: &[(&str, Option<&str>)],
    limit: usize,
) -> Vec<Note> {
    about(context, Members::LeftOut, limit, |code| {
        files.iter().flat_map(|&(path, before)| code.edited(path, before)).collect()
    })
}

fn about(
    context: &Context,
    members: Members,
    limit: usize,
    symbols: impl Fn(&Code) -> Vec<SymbolId>,
) -> Vec<Note> {
    or_warn(context, Need::Keys, |library| {
        if library.finder.with_hash(Key::Anchored.hash()).next().is_none() {
            return Vec::new();
        }
        let code = Code::new(context);
        let found = anchored(library, &code, &symbols(&code), members, limit);
        shown(context, library, &code, found)
    })
}

/// The memories that match a question well, then those [`concerning`] the symbols that answer it.
pub fn for_question(
    context: &Context,
    question: &str,
    symbols: &[SymbolId],
    limit: usize,
) -> Vec<Note> {
    or_warn(context, Need::Wording, |library| {
        if library.catalog.len() == 0 {
            return Vec::new();
        }
        let code = Code::new(context);
        let found = matches(library, question, Filter::default(), limit).into_iter();
        let found = found.filter(|found| {
            found.relevance >= MIN_UNASKED_RELEVANCE && found.held.row.is_worth_raising()
        });
        let (matching, near): (Vec<_>, _) = (
            found.map(|found| found.held).collect(),
            anchored(library, &code, symbols, Members::Shown, limit),
        );
        // Neither kind may crowd out the other.
        let (first, rest) = matching.split_at(matching.len().min(limit.div_ceil(2)));
        let mut seen = FxHashSet::default();
        let all = first.iter().chain(&near).chain(rest).filter(|held| seen.insert(held.row.id));
        shown(context, library, &code, all.take(limit).cloned().collect())
    })
}

/// Those that the call's audience may see.
fn shown(context: &Context, library: &Library, code: &Code, found: Vec<Held>) -> Vec<Note> {
    let found = Screen::new(context, library, context.audience()).sift(context, found.into_iter());
    found.iter().map(|held| Note::of(library, code, held)).collect()
}

/// How a memory may be tied to the code in question.
#[derive(Clone, Copy)]
enum Tie {
    InPlace(SymbolId),
    Folder,
    /// Only if its anchor turns out to have moved to this symbol.
    Stray(SymbolId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Members {
    Shown,
    LeftOut,
}

/// For each renamed definition, the keys of where it was.
type Former = FxHashMap<SymbolId, Vec<u32>>;

fn anchored(
    library: &Library,
    code: &Code,
    symbols: &[SymbolId],
    members: Members,
    limit: usize,
) -> Vec<Held> {
    let Some(graph) = code.graph else { return Vec::new() };
    let former = former_keys(library, code, &graph, symbols);
    let opened: &[SymbolId] = if members == Members::Shown { symbols } else { &[] };
    let around =
        |&symbol: &SymbolId| std::iter::successors(graph.parent(symbol), |&it| graph.parent(it));
    // The symbols, their members, what encloses them, their files, their folders.
    let rings: [&dyn Fn() -> Vec<(u32, Tie)>; 5] = [
        &|| keys(code, &graph, &former, symbols.iter().copied()),
        &|| {
            keys(code, &graph, &former, opened.iter().flat_map(|&symbol| graph.descendants(symbol)))
        },
        &|| {
            keys(
                code,
                &graph,
                &former,
                symbols.iter().flat_map(around).filter(|&it| graph.parent(it).is_some()),
            )
        },
        &|| keys(code, &graph, &former, symbols.iter().filter_map(|symbol| around(symbol).last())),
        &|| {
            symbols
                .iter()
                .flat_map(|&it| code.keys_of_folders(&graph, it))
                .map(|key| (key, Tie::Folder))
                .collect()
        },
    ];
    let mut seen = FxHashSet::default();
    let mut strays_read = 0;
    let candidates = rings.iter().flat_map(|ring| by_activation(library, ring()));
    let confirmed = candidates.filter_map(|(id, tie)| {
        strays_read += usize::from(matches!(tie, Tie::Stray(_)));
        if seen.contains(&id) || (matches!(tie, Tie::Stray(_)) && strays_read > MAX_STRAYS_READ) {
            return None;
        }
        let held = library.take(id)?;
        let is_tied = held.memory.about.iter().any(|anchor| match tie {
            Tie::Folder => anchor.path.ends_with('/'),
            Tie::InPlace(symbol) | Tie::Stray(symbol) => code.whereabouts(anchor) == Some(symbol),
        });
        (is_tied && seen.insert(id)).then_some(held)
    });
    confirmed.take(limit).collect()
}

/// A new name is no key to anything, so this asks the memories about its file where their code is.
fn former_keys(library: &Library, code: &Code, graph: &Graph, symbols: &[SymbolId]) -> Former {
    let files: FxHashSet<FileId> = symbols.iter().map(|&it| graph.symbols.file.get(it)).collect();
    let mut former = Former::default();
    for file in files {
        let keys = code.keys_of_definitions(graph, file);
        let mut rows: Vec<RowId> =
            keys.into_iter().flat_map(|key| library.finder.with_hash(key)).collect();
        if rows.len() > MAX_ORPHANS_READ {
            let keys = graph.symbols_in(file).map(|symbol| code.key_in_place(graph, symbol));
            let placed: FxHashSet<RowId> =
                keys.flat_map(|key| library.finder.with_hash(key)).collect();
            rows.retain(|id| !placed.contains(id));
        }
        for held in rows.into_iter().rev().take(MAX_ORPHANS_READ).filter_map(|id| library.take(id))
        {
            for anchor in held.memory.about.iter().filter(|anchor| !anchor.symbol.is_empty()) {
                if let Some(symbol) = code.whereabouts(anchor) {
                    let key = Key::At(&anchor.path, &anchor.symbol).hash();
                    former.entry(symbol).or_default().push(key);
                }
            }
        }
    }
    former
}

fn keys(
    code: &Code,
    graph: &Graph,
    former: &Former,
    symbols: impl Iterator<Item = SymbolId>,
) -> Vec<(u32, Tie)> {
    let mut seen = FxHashSet::default();
    let mut keys = Vec::new();
    for symbol in symbols.filter(|&symbol| seen.insert(symbol)) {
        keys.push((code.key_in_place(graph, symbol), Tie::InPlace(symbol)));
        let renamed = former.get(&symbol).into_iter().flatten();
        keys.extend(renamed.map(|&key| (key, Tie::InPlace(symbol))));
        let strays = code.keys_elsewhere(graph, symbol).into_iter();
        keys.extend(strays.map(|key| (key, Tie::Stray(symbol))));
    }
    keys
}

/// Each row once, the most active first, and those in place before the strays.
fn by_activation(
    library: &Library,
    mut keys: Vec<(u32, Tie)>,
) -> impl Iterator<Item = (RowId, Tie)> + use<> {
    keys.sort_by_key(|(_, tie)| matches!(tie, Tie::Stray(_)));
    let mut rows = Vec::new();
    let mut seen = FxHashSet::default();
    for (key, tie) in keys {
        for id in library.finder.with_hash(key).filter(|&id| seen.insert(id)) {
            let row = library.catalog.row(id).filter(Row::is_worth_raising);
            rows.extend(
                row.map(|row| (matches!(tie, Tie::Stray(_)), library.activation(&row), id, tie)),
            );
        }
    }
    rows.sort_by(|left, right| {
        left.0.cmp(&right.0).then(right.1.total_cmp(&left.1)).then(right.2.cmp(&left.2))
    });
    rows.into_iter().map(|(.., id, tie)| (id, tie))
}
