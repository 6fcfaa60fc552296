//! Knows a definition under a new name: by its text with the old name put back, or if it was edited
//! too, by lines that nothing else in its file had.

use almanac_format::graph::{FileId, Graph, SymbolId};
use almanac_format::table::Id;
use almanac_format::terms::is_identifier_char;
use rustc_hash::FxHashSet;

use super::definition::Definition;
use super::{Code, code, last_name};
use crate::record::Anchor;

const MAX_MARKS: usize = 12;
/// One line may have been moved to other code.
const MIN_SHARED_MARKS: usize = 2;
/// Shorter lines, such as `return None`, turn up anywhere.
const MIN_MARK_BYTES: usize = 12;
/// Each costs the decompression of a file.
const MAX_SHAPES_READ: usize = 8;

impl Code<'_> {
    /// Adds what will tell a definition from all others once its name does not.
    pub(super) fn with_traits(&self, graph: &Graph, symbol: SymbolId, anchor: Anchor) -> Anchor {
        let Some(text) = self.present_text(graph, symbol).filter(|_| !anchor.symbol.is_empty())
        else {
            return anchor;
        };
        let all = self.definitions(graph, graph.symbols.file.get(symbol));
        let is_related = |other: SymbolId| {
            graph.lineage(other).any(|it| it == symbol)
                || graph.lineage(symbol).any(|it| it == other)
        };
        let others = || all.iter().filter(|(other, _)| !is_related(*other));
        let twins = others().any(|(other, text)| is_renamed(graph, *other, text, &anchor));
        let mut taken: FxHashSet<u32> = others().flat_map(|(_, text)| marks(text)).collect();
        let own = marks(&text).filter(|&mark| taken.insert(mark)).take(MAX_MARKS).collect();
        let shape = graph.symbols.shape.get(symbol);
        let is_unique = shape != 0 && with_shape(graph, shape).len() == 1;
        Anchor { twins, marks: own, shape: if is_unique { shape } else { 0 }, ..anchor }
    }

    /// Whether a definition now reads as the anchor's did, but for its name.
    pub(super) fn is_only_renamed(&self, graph: &Graph, symbol: SymbolId, anchor: &Anchor) -> bool {
        !anchor.symbol.is_empty()
            && self
                .present_text(graph, symbol)
                .is_some_and(|it| is_renamed(graph, symbol, &it, anchor))
    }

    /// `file` is the one that the definition was in.
    pub(super) fn under_new_name(
        &self,
        graph: &Graph,
        file: Option<FileId>,
        anchor: &Anchor,
    ) -> Option<SymbolId> {
        let all = file.map(|file| self.definitions(graph, file)).unwrap_or_default();
        let mut same = all.iter().filter(|(it, text)| is_renamed(graph, *it, text, anchor));
        if let Some((symbol, _)) = same.next() {
            return (!anchor.twins && same.next().is_none()).then_some(*symbol);
        }
        let alike = if anchor.shape == 0 { Vec::new() } else { with_shape(graph, anchor.shape) };
        let mut alike = alike.into_iter().take(MAX_SHAPES_READ);
        alike
            .find(|&symbol| self.is_only_renamed(graph, symbol, anchor))
            .or_else(|| with_most_marks(graph, &all, anchor))
    }

    /// Each definition of a file with its indexed text.
    fn definitions(&self, graph: &Graph, file: FileId) -> Vec<(SymbolId, String)> {
        let Some(versions) = self.versions(graph, file) else { return Vec::new() };
        let lines: Vec<&str> = versions.indexed.lines().collect();
        let symbols = &graph.symbols;
        let mut all = Vec::new();
        for symbol in graph.symbols_in(file).skip(1) {
            let definition = Definition::among(
                &lines,
                symbols.start_line.get(symbol),
                symbols.line.get(symbol),
                symbols.end_line.get(symbol),
            );
            all.extend(definition.map(|definition| (symbol, definition.text())));
        }
        all
    }
}

/// The body may use the new name for something else, so it is tried both with and without it.
fn is_renamed(graph: &Graph, symbol: SymbolId, text: &str, anchor: &Anchor) -> bool {
    let new = graph.symbols.name.get(symbol);
    let old = last_name(&anchor.symbol);
    [usize::MAX, 1]
        .into_iter()
        .any(|times| code::hash(&renamed(text, new, old, times)) == anchor.hash)
}

fn renamed(text: &str, from: &str, to: &str, times: usize) -> String {
    let is_word = |&at: &usize| {
        !text[..at].ends_with(is_identifier_char)
            && !text[at + from.len()..].starts_with(is_identifier_char)
    };
    let mut result = String::new();
    let mut end = 0;
    for at in text.match_indices(from).map(|(at, _)| at).filter(is_word).take(times) {
        result.push_str(&text[end..at]);
        result.push_str(to);
        end = at + from.len();
    }
    result + &text[end..]
}

fn with_shape(graph: &Graph, shape: u32) -> Vec<SymbolId> {
    let shapes = graph.symbols.shape.iter().enumerate();
    shapes.filter(|&(_, other)| other == shape).map(|(at, _)| SymbolId::at(at)).collect()
}

/// The one definition, as deep as the anchor's was, that has more than half of its marks.
fn with_most_marks(graph: &Graph, all: &[(SymbolId, String)], anchor: &Anchor) -> Option<SymbolId> {
    let needed = MIN_SHARED_MARKS.max(anchor.marks.len() / 2 + 1);
    let depth = |qualified: &str| qualified.matches('.').count();
    let mut heirs = all.iter().filter(|(symbol, text)| {
        let has_most = || {
            let own: FxHashSet<u32> = marks(text).collect();
            anchor.marks.iter().filter(|mark| own.contains(*mark)).count() >= needed
        };
        anchor.marks.len() >= needed
            && depth(graph.symbols.qualified.get(*symbol)) == depth(&anchor.symbol)
            && has_most()
    });
    let (heir, _) = heirs.next()?;
    heirs.next().is_none().then_some(*heir)
}

/// Of the lines after the first, which has the name.
fn marks(text: &str) -> impl Iterator<Item = u32> + '_ {
    let lines = text.lines().skip(1).map(str::trim).filter(|line| line.len() >= MIN_MARK_BYTES);
    lines.map(|line| {
        let [first, second, third, ..] = *blake3::hash(line.as_bytes()).as_bytes();
        u32::from_le_bytes([first, second, third, 0])
    })
}
