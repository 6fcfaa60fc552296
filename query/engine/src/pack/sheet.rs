//! The lines that a pack shows, and what they cost. A line is taken at most once.

use std::rc::Rc;

use almanac_format::graph::{FileId, Graph, SymbolId, SymbolKind};
use anyhow::Result;

use super::choose::{self, Pick};
use super::excerpt::Excerpt;
use super::file::File;
use super::material::Material;
use super::{Pack, text};
use crate::search::Confidence;

/// A definition is shown whole if that takes no more than this many times its allowance.
const WHOLE_SLACK: f32 = 1.25;

/// Lines that were taken together.
struct Step {
    file: usize,
    lines: Vec<u32>,
    cost: usize,
}

pub(super) struct Sheet<'m, 'a> {
    graph: Graph<'a>,
    material: &'m mut Material<'a>,
    /// In the order in which they were opened.
    files: Vec<File>,
    steps: Vec<Step>,
    spent: usize,
}

impl<'m, 'a> Sheet<'m, 'a> {
    pub(super) fn new(material: &'m mut Material<'a>) -> Self {
        Self { graph: material.graph, material, files: Vec::new(), steps: Vec::new(), spent: 0 }
    }

    pub(super) fn spent(&self) -> usize {
        self.spent
    }

    pub(super) fn shows_file(&self, id: FileId) -> bool {
        self.file(id).is_some_and(|file| !file.shown.is_empty())
    }

    /// Takes the first line of a signature and the line that matches best, as far as they keep the
    /// total within `limit`.
    pub(super) fn show_signature(
        &mut self,
        pick: &Pick,
        with_highlight: bool,
        limit: usize,
    ) -> Result<()> {
        if self.spent + text::SHORTEST_LINE_TOKENS <= limit {
            let (file, excerpt) = self.open(pick)?;
            if self.take(file, excerpt.head.iter().copied().take(1), limit) {
                self.take(file, excerpt.highlight.filter(|_| with_highlight), limit);
            }
        }
        Ok(())
    }

    /// Takes a definition's lines, the most wanted first, while the total stays within `limit`.
    pub(super) fn show_body(&mut self, pick: &Pick, limit: usize) -> Result<()> {
        if self.spent + text::SHORTEST_LINE_TOKENS > limit {
            return Ok(());
        }
        let (file, excerpt) = self.open(pick)?;
        let generous = self.spent + ((limit - self.spent) as f32 * WHOLE_SLACK) as usize;
        if !self.take(file, excerpt.head.iter().copied(), limit)
            && !self.take(file, excerpt.head.iter().copied().take(1), limit)
        {
            return Ok(());
        }
        let owner = self
            .graph
            .parent(pick.symbol)
            .filter(|&owner| self.graph.symbols.kind.get(owner).is_type());
        self.take(file, owner.map(|owner| self.graph.symbols.line.get(owner)), limit);
        let is_short = excerpt.body.len() * text::SHORTEST_LINE_TOKENS < generous - self.spent;
        if !(is_short && self.take(file, excerpt.body.iter().copied(), generous)) {
            let _ = excerpt.body.iter().all(|&line| self.take(file, [line], limit));
        }
        Ok(())
    }

    /// Gives up the lines that were taken last, to save at least this many tokens.
    pub(super) fn take_back(&mut self, tokens: usize) {
        let goal = self.spent.saturating_sub(tokens);
        while let Some(step) = self.steps.pop() {
            self.files[step.file].shown.retain(|line| !step.lines.contains(line));
            self.spent -= step.cost;
            if self.spent <= goal {
                break;
            }
        }
    }

    fn open(&mut self, pick: &Pick) -> Result<(usize, Rc<Excerpt>)> {
        let (source, excerpt) = self.material.read(pick)?;
        let position =
            self.files.iter().position(|file| file.id == pick.file).unwrap_or(self.files.len());
        if position == self.files.len() {
            self.files.push(File { id: pick.file, source, shown: Default::default() });
        }
        Ok((position, excerpt))
    }

    fn file(&self, id: FileId) -> Option<&File> {
        self.files.iter().find(|file| file.id == id)
    }

    /// Takes all of the lines or none. Returns whether they are now shown.
    fn take(
        &mut self,
        position: usize,
        wanted: impl IntoIterator<Item = u32>,
        limit: usize,
    ) -> bool {
        let file = &mut self.files[position];
        let mut added = if file.shown.is_empty() {
            text::heading_tokens(self.graph.files.path.get(file.id))
        } else {
            0
        };
        let mut lines = Vec::new();
        let mut saved = 0;
        for line in wanted {
            for line in [line].into_iter().chain(file.bridges(line)) {
                let Some(source) = file.source.line(line).filter(|_| !file.shown.contains(&line))
                else {
                    continue;
                };
                added += text::line_tokens(line, source);
                match [line - 1, line + 1]
                    .iter()
                    .filter(|neighbour| file.shown.contains(neighbour))
                    .count()
                {
                    0 => added += text::GAP_TOKENS,
                    1 => {}
                    _ => saved += text::GAP_TOKENS,
                }
                file.shown.insert(line);
                lines.push(line);
            }
        }
        let cost = added.saturating_sub(saved);
        let fits = self.spent + cost <= limit;
        if !fits {
            lines.iter().for_each(|line| _ = file.shown.remove(line));
        } else if !lines.is_empty() {
            self.spent += cost;
            self.steps.push(Step { file: position, lines, cost });
        }
        fits
    }

    /// `note_tokens` bounds the lists of calls and of what was left out.
    pub(super) fn pack(&self, picks: &[Pick], confidence: Confidence, note_tokens: usize) -> Pack {
        let graph = &self.graph;
        let (shown, left_out): (Vec<_>, Vec<_>) = picks.iter().partition(|pick| self.shows(pick));
        let symbols: Vec<_> = shown.iter().map(|pick| pick.symbol).collect();
        let files = self.files.iter().filter(|file| !file.shown.is_empty());
        let mut pack = Pack {
            confidence,
            files: files.map(|file| file.excerpt(graph, &symbols)).collect(),
            calls: calls_among(graph, &symbols),
            calls_left_out: 0,
            cut: shown.iter().filter(|pick| self.cuts(pick)).count(),
            left_out: left_out.iter().map(|pick| graph.public_id(pick.symbol)).collect(),
            named_left_out: 0,
            symbols,
        };
        pack.trim_notes(note_tokens);
        pack
    }

    fn shows(&self, pick: &Pick) -> bool {
        self.file(pick.file)
            .zip(self.material.first_line(pick))
            .is_some_and(|(file, line)| file.shown.contains(&line))
    }

    fn cuts(&self, pick: &Pick) -> bool {
        let symbols = &self.graph.symbols;
        let first = symbols.start_line.get(pick.symbol);
        let last = symbols.end_line.get(pick.symbol);
        self.file(pick.file).is_some_and(|file| file.lacks(first, last))
    }
}

/// The name of each definition that calls others of these, with theirs.
fn calls_among(graph: &Graph, symbols: &[SymbolId]) -> Vec<(String, Vec<String>)> {
    let name = |symbol| graph.symbols.qualified.get(symbol).to_owned();
    let calls_of = |&from: &SymbolId| {
        let called: Vec<_> =
            graph.outgoing(from).filter_map(|edge| choose::callee(graph, edge)).collect();
        let callees: Vec<_> = symbols
            .iter()
            .copied()
            .filter(|to| *to != from && called.contains(to))
            .map(name)
            .collect();
        (!callees.is_empty()).then(|| (name(from), callees))
    };
    symbols
        .iter()
        .filter(|&&from| graph.symbols.kind.get(from) != SymbolKind::File)
        .filter_map(calls_of)
        .collect()
}
