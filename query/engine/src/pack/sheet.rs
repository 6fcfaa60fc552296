//! The lines that a pack shows, and what they cost. A line is taken at most once.

use std::rc::Rc;

use almanac_format::graph::{FileId, Graph, SymbolId, SymbolKind};
use anyhow::Result;

use super::choose::{self, Pick};
use super::excerpt::Excerpt;
use super::file::File;
use super::material::Material;
use super::{NEGLIGIBLE_CHANCE, Pack, text};
use crate::search::Ranking;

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
    bodies: Vec<SymbolId>,
    spent: usize,
}

impl<'m, 'a> Sheet<'m, 'a> {
    pub(super) fn new(material: &'m mut Material<'a>) -> Self {
        Self {
            graph: material.graph,
            material,
            files: Vec::new(),
            steps: Vec::new(),
            bodies: Vec::new(),
            spent: 0,
        }
    }

    pub(super) fn spent(&self) -> usize {
        self.spent
    }

    pub(super) fn shows_file(&self, id: FileId) -> bool {
        self.files.iter().any(|file| file.id == id && !file.shown.is_empty())
    }

    /// About how many tokens all of a definition takes; `None` if that is more than `most`.
    pub(super) fn cost_of_body(&mut self, pick: &Pick, most: usize) -> Result<Option<usize>> {
        let (source, excerpt) = self.material.read(pick)?;
        let heading = text::heading_tokens(self.graph.files.path.get(pick.file));
        let mut lines = excerpt.head.iter().chain(&excerpt.body);
        Ok(lines.try_fold(heading + 2 * text::GAP_TOKENS, |sum, &line| {
            let cost = text::line_tokens(line, source.line(line).unwrap_or_default());
            Some(sum + cost).filter(|&sum| sum <= most)
        }))
    }

    /// Takes the one line that stands for a definition, if the total stays within `limit`.
    pub(super) fn name(&mut self, pick: &Pick, limit: usize) -> Result<()> {
        let (file, excerpt) = self.open(pick, true)?;
        if !self.shows(pick) {
            self.take(file, excerpt.head.iter().copied().take(1), limit);
        }
        Ok(())
    }

    /// Takes a definition's lines, the most wanted first, while the total stays within `limit`.
    pub(super) fn show_body(&mut self, pick: &Pick, limit: usize) -> Result<()> {
        let (file, excerpt) = self.open(pick, false)?;
        if self.take(file, excerpt.head.iter().copied(), limit)
            || self.take(file, excerpt.head.iter().copied().take(1), limit)
        {
            let _ = excerpt.body.iter().all(|&line| self.take(file, [line], limit));
            let symbols = &self.graph.symbols;
            let owner = self.graph.parent(pick.symbol).filter(|&it| symbols.kind.get(it).is_type());
            self.take(file, owner.map(|owner| symbols.line.get(owner)), limit);
            self.bodies.push(pick.symbol);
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

    fn open(&mut self, pick: &Pick, only_names: bool) -> Result<(usize, Rc<Excerpt>)> {
        let (source, excerpt) = self.material.read(pick)?;
        let known =
            self.files.iter().position(|it| it.id == pick.file && it.only_names == only_names);
        let position = known.unwrap_or(self.files.len());
        if known.is_none() {
            self.files.push(File { id: pick.file, only_names, source, shown: Default::default() });
        }
        Ok((position, excerpt))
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
                    0 if file.only_names => {}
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
    pub(super) fn pack(&self, picks: &[Pick], ranking: &Ranking, note_tokens: usize) -> Pack {
        let graph = &self.graph;
        let (shown, mut left_out): (Vec<_>, Vec<_>) = picks.iter().partition(|it| self.shows(it));
        left_out.retain(|pick| pick.chance >= NEGLIGIBLE_CHANCE && !ranking.lacks_subject);
        let symbols: Vec<_> = shown.iter().map(|pick| pick.symbol).collect();
        let named =
            shown.iter().filter(|pick| self.file_showing(pick).is_some_and(|it| it.only_names));
        let files = self.files.iter().filter(|file| !file.shown.is_empty());
        let mut pack = Pack {
            confidence: ranking.confidence,
            lacks_subject: ranking.lacks_subject,
            files: files.map(|file| file.excerpt(graph, &symbols)).collect(),
            named: named.map(|pick| pick.symbol).collect(),
            calls: calls_among(graph, &self.bodies, &symbols),
            calls_left_out: 0,
            cut: shown.iter().filter(|pick| self.cuts(pick)).count(),
            left_out: left_out.iter().map(|pick| graph.public_id(pick.symbol)).collect(),
            named_left_out: 0,
            symbols,
        };
        pack.trim_notes(note_tokens);
        pack
    }

    pub(super) fn shows(&self, pick: &Pick) -> bool {
        self.file_showing(pick).is_some()
    }

    fn file_showing(&self, pick: &Pick) -> Option<&File> {
        let line = self.material.first_line(pick)?;
        self.files.iter().find(|file| file.id == pick.file && file.shown.contains(&line))
    }

    fn cuts(&self, pick: &Pick) -> bool {
        let symbols = &self.graph.symbols;
        let first = symbols.start_line.get(pick.symbol);
        let last = symbols.end_line.get(pick.symbol);
        self.file_showing(pick).is_some_and(|file| !file.only_names && file.lacks(first, last))
    }
}

/// The name of each definition that calls others of these, with theirs, where either has a body.
fn calls_among(
    graph: &Graph,
    bodies: &[SymbolId],
    symbols: &[SymbolId],
) -> Vec<(String, Vec<String>)> {
    let name = |symbol| graph.symbols.qualified.get(symbol).to_owned();
    let calls_of = |&from: &SymbolId| {
        let called: Vec<_> =
            graph.outgoing(from).filter_map(|edge| choose::callee(graph, edge)).collect();
        let callees: Vec<_> = symbols
            .iter()
            .copied()
            .filter(|to| *to != from && called.contains(to))
            .filter(|to| bodies.contains(&from) || bodies.contains(to))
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
