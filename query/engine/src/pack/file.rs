//! The lines that a pack shows of one file.

use std::collections::BTreeSet;
use std::rc::Rc;

use almanac_format::graph::{FileId, Graph, SymbolId};

use super::material::Source;
use super::{FileExcerpt, Run};

// A gap of no more lines and bytes is filled.
const BRIDGE_LINES: usize = 3;
const BRIDGE_BYTES: usize = 24;

pub(super) struct File {
    pub id: FileId,
    /// Whether it holds the single lines that name definitions. Bodies are kept apart from those.
    pub only_names: bool,
    pub source: Rc<Source>,
    pub shown: BTreeSet<u32>,
}

impl File {
    /// The short lines between a line and its shown neighbours. They cost little more than a gap's
    /// mark, and code with small holes is hard to read.
    pub(super) fn bridges(&self, line: u32) -> Vec<u32> {
        let length =
            |between: u32| self.source.line(between).map_or(0, |source| source.trim().len());
        let before = self.shown.range(..line).next_back();
        let after = self.shown.range(line + 1..).next();
        let gaps = [before.map(|before| before + 1..line), after.map(|&after| line + 1..after)];
        gaps.into_iter()
            .flatten()
            .filter(|gap| {
                !self.only_names
                    && gap.len() <= BRIDGE_LINES
                    && gap.clone().map(length).sum::<usize>() <= BRIDGE_BYTES
            })
            .flatten()
            .collect()
    }

    /// Whether any of these lines says something and is not shown.
    pub(super) fn lacks(&self, first: u32, last: u32) -> bool {
        let mut lines = first..=last.min(self.source.last_line());
        lines.any(|line| {
            !self.shown.contains(&line)
                && self.source.line(line).is_some_and(|source| !source.trim().is_empty())
        })
    }

    pub(super) fn excerpt(&self, graph: &Graph, symbols: &[SymbolId]) -> FileExcerpt {
        let symbols = symbols.iter().filter(|&&symbol| graph.symbols.file.get(symbol) == self.id);
        let spans: Vec<_> = symbols
            .map(|&symbol| {
                (graph.symbols.start_line.get(symbol), graph.symbols.end_line.get(symbol))
            })
            .collect();
        let shown: Vec<_> = self.shown.iter().copied().collect();
        let run = |lines: &[u32]| {
            let line = lines[0];
            let end_line = lines[lines.len() - 1];
            let next = self.shown.range(end_line + 1..).next().map_or(u32::MAX, |next| next - 1);
            let innermost = spans
                .iter()
                .filter(|(first, last)| (*first..=*last).contains(&end_line))
                .map(|(_, last)| *last)
                .min();
            let cut_until = innermost
                .map(|last| last.min(next))
                .filter(|&last| !self.only_names && self.lacks(end_line + 1, last));
            let text = lines
                .iter()
                .filter_map(|&line| self.source.line(line))
                .flat_map(|line| [line, "\n"])
                .collect();
            Run { line, end_line, text, cut_until }
        };
        let runs = shown.chunk_by(|left, right| left + 1 == *right).map(run).collect();
        FileExcerpt {
            path: graph.files.path.get(self.id).to_owned(),
            only_names: self.only_names,
            runs,
        }
    }
}
