//! The artifact has the line and the spelling of each name. This finds its column in the indexed
//! text. Where a line spells a name twice, what stands around each tells them apart.

use std::ops::Range;

use almanac_engine::grep::word_positions;
use almanac_format::graph::{
    Aside, Confidence, EdgeId, EdgeKind, FileId, Graph, SymbolId, SymbolKind, Usage,
};

use super::text::Text;

/// What stands before a member's name.
pub(super) const MEMBER_SIGNS: [&str; 3] = [".", "::", "->"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Defines(SymbolId),
    Uses(EdgeId),
}

/// One meaning of some bytes.
pub(super) struct Spot {
    pub range: Range<usize>,
    pub meaning: Meaning,
}

/// Lines count from 1 here, as the graph's do.
pub(super) struct Spots<'a> {
    graph: Graph<'a>,
    pub text: Text,
    /// Sorted by line.
    meanings: Vec<(u32, Meaning)>,
    asides: Vec<Aside>,
}

impl<'a> Spots<'a> {
    pub(super) fn new(graph: Graph<'a>, file: FileId, text: Text) -> Self {
        let symbols = graph.symbols_in(file).skip(1).chain(graph.parts_in(file));
        let symbols = symbols.map(|it| (graph.symbols.line.get(it), Meaning::Defines(it)));
        let edges = graph.edges_in(file).filter(|&edge| is_written(graph.edges.kind.get(edge)));
        let edges = edges.map(|edge| (graph.edges.line.get(edge), Meaning::Uses(edge)));
        let mut meanings: Vec<_> = symbols.chain(edges).collect();
        meanings.sort_by_key(|&(line, _)| line);
        Self { graph, text, meanings, asides: graph.asides(file).collect() }
    }

    pub(super) fn name(&self, meaning: Meaning) -> &'a str {
        match meaning {
            Meaning::Defines(symbol) => self.graph.symbols.name.get(symbol),
            Meaning::Uses(edge) => self.graph.edges.name.get(edge),
        }
    }

    pub(super) fn line(&self, meaning: Meaning) -> u32 {
        match meaning {
            Meaning::Defines(symbol) => self.graph.symbols.line.get(symbol),
            Meaning::Uses(edge) => self.graph.edges.line.get(edge),
        }
    }

    /// Whether its bare name could mean the same anywhere in the file, which a member's cannot.
    pub(super) fn is_unqualified(&self, meaning: Meaning) -> bool {
        let symbol = match meaning {
            Meaning::Defines(symbol) => Some(symbol),
            Meaning::Uses(edge) => self.graph.edges.to.get(edge),
        };
        symbol.is_none_or(|symbol| !self.graph.symbols.qualified.get(symbol).contains('.'))
    }

    pub(super) fn meanings_on(&self, line: u32) -> impl Iterator<Item = Meaning> {
        let later = &self.meanings[self.meanings.partition_point(|&(other, _)| other < line)..];
        later.iter().take_while(move |&&(other, _)| other == line).map(|&(_, meaning)| meaning)
    }

    pub(super) fn on_line(&self, line: u32) -> Vec<Spot> {
        self.meanings_on(line).flat_map(|meaning| self.of(meaning)).collect()
    }

    /// Those with this spelling, in the whole file.
    pub(super) fn named(&self, name: &str) -> Vec<Spot> {
        let meanings = self.meanings.iter().filter(|&&(_, meaning)| self.name(meaning) == name);
        meanings.flat_map(|&(_, meaning)| self.of(meaning)).collect()
    }

    /// None if the line does not spell it, as with a call that the language makes by itself.
    pub(super) fn of(&self, meaning: Meaning) -> Vec<Spot> {
        let mut found = self.occurrences(self.line(meaning), self.name(meaning));
        match meaning {
            Meaning::Defines(symbol) => {
                keep_best(&mut found, |range| self.fits_definition(symbol, range));
                found.truncate(1);
            }
            Meaning::Uses(edge) if found.len() > 1 => {
                let defined = self.meanings_on(self.line(meaning)).filter(|&other| {
                    matches!(other, Meaning::Defines(_)) && self.name(other) == self.name(meaning)
                });
                let taken: Vec<_> = defined.flat_map(|it| self.of(it)).map(|it| it.range).collect();
                let is_write = self.graph.edges.usage.get(edge) == Usage::Write;
                keep_best(&mut found, |range| {
                    (is_write || !taken.contains(range), self.fits_use(edge, range))
                });
            }
            Meaning::Uses(_) => {}
        }
        found.into_iter().map(|range| Spot { range, meaning }).collect()
    }

    /// Those in code, or else those in strings and comments.
    pub(super) fn occurrences(&self, line: u32, name: &str) -> Vec<Range<usize>> {
        let content = self.content(line);
        let starts = word_positions(&self.text.string[content.clone()], name);
        let starts = starts.map(|at| content.start + at);
        let mut found: Vec<_> = starts.map(|start| start..start + name.len()).collect();
        keep_best(&mut found, |range| !self.is_aside(range.start));
        found
    }

    pub(super) fn content(&self, line: u32) -> Range<usize> {
        self.text.content(line.saturating_sub(1) as usize)
    }

    fn is_aside(&self, at: usize) -> bool {
        let next = self.asides.partition_point(|aside| aside.bytes.end <= at);
        self.asides.get(next).is_some_and(|aside| aside.bytes.contains(&at))
    }

    fn fits_definition(&self, symbol: SymbolId, range: &Range<usize>) -> bool {
        self.graph.symbols.kind.get(symbol).is_callable() && self.is_called(range)
    }

    /// The most telling sign first.
    fn fits_use(&self, edge: EdgeId, range: &Range<usize>) -> [bool; 3] {
        let row = self.graph.edges.row(edge);
        let is_member = row.to.map(|target| {
            let kind = self.graph.symbols.kind.get(target);
            matches!(kind, SymbolKind::Method | SymbolKind::Property | SymbolKind::Field)
        });
        let is_dotted = MEMBER_SIGNS.iter().any(|it| self.text.before(range.start).ends_with(it));
        let is_here = row.to.is_some_and(|target| {
            self.graph.symbols.file.get(target) == self.graph.symbols.file.get(row.from)
        });
        let fits_dot = match is_member {
            Some(true) => is_dotted,
            Some(false) => !is_dotted || !(is_here || row.usage == Usage::Import),
            None => is_dotted || row.confidence == Confidence::External && row.outside.is_empty(),
        };
        let after = self.text.string[range.end..].trim_start_matches(' ');
        let is_set = after.starts_with(['=', ':'])
            && !["==", "=>", "::", ":\n"].iter().any(|sign| after.starts_with(sign));
        [
            self.is_called(range) == (row.kind == EdgeKind::Call),
            is_set == (row.usage == Usage::Write),
            fits_dot,
        ]
    }

    fn is_called(&self, range: &Range<usize>) -> bool {
        ["(", "!(", "::<"].iter().any(|sign| self.text.string[range.end..].starts_with(sign))
    }
}

/// Whether such an edge stands for a name in the text, and is not inferred from others.
fn is_written(kind: EdgeKind) -> bool {
    !matches!(kind, EdgeKind::Inherit | EdgeKind::Implement | EdgeKind::Override | EdgeKind::Member)
}

/// Keeps all that share the highest rank.
pub(super) fn keep_best<T, R: Ord>(items: &mut Vec<T>, rank: impl Fn(&T) -> R) {
    if let Some(best) = items.iter().map(&rank).max() {
        items.retain(|item| rank(item) == best);
    }
}
