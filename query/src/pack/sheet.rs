//! The lines that a pack shows, and what they cost. A line is taken at most once.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use almanac_format::Artifact;
use almanac_format::frames::Frames;
use almanac_format::graph::{FileId, Graph, SymbolId, SymbolKind};
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::choose::{self, Pick};
use super::excerpt::{self, Excerpt};
use super::{FileExcerpt, Pack, Run, text, tokens};
use crate::search::{Confidence, LineMatcher};

/// A definition is shown whole if that takes no more than this many times its allowance.
const WHOLE_SLACK: f32 = 1.25;

const BRIDGE_LINES: usize = 3;
const BRIDGE_BYTES: usize = 24;

/// What a text may take. Clients limit bytes and lines as well, and the default budget must stay within their limits.
pub struct Room {
    tokens: usize,
    bytes: usize,
    lines: usize,
}

impl Room {
    pub fn for_tokens(tokens: usize) -> Self {
        Self { tokens, bytes: tokens * 22 / 5, lines: tokens * 3 / 25 }
    }

    /// About how many tokens too long a text is.
    pub fn excess(&self, text: &str) -> usize {
        let lines = text.lines().count().saturating_sub(self.lines);
        tokens::count(text)
            .saturating_sub(self.tokens)
            .max(text.len().saturating_sub(self.bytes).div_ceil(5))
            .max(lines)
    }
}

struct File {
    id: FileId,
    source: String,
    /// Where each line of the source lies.
    lines: Vec<Range<usize>>,
    shown: BTreeSet<u32>,
}

/// Lines that were taken together.
struct Step {
    file: usize,
    lines: Vec<u32>,
    cost: usize,
}

pub struct Sheet<'a> {
    graph: Graph<'a>,
    sources: Frames<'a>,
    matcher: LineMatcher<'a>,
    files: Vec<File>,
    excerpts: FxHashMap<SymbolId, Rc<Excerpt>>,
    steps: Vec<Step>,
    spent: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(artifact: &'a Artifact, matcher: LineMatcher<'a>) -> Result<Self> {
        let (graph, sources) = (artifact.graph()?, artifact.sources()?);
        Ok(Self {
            graph,
            sources,
            matcher,
            files: Vec::new(),
            excerpts: FxHashMap::default(),
            steps: Vec::new(),
            spent: 0,
        })
    }

    pub fn spent(&self) -> usize {
        self.spent
    }

    pub fn shows_file(&self, id: FileId) -> bool {
        self.files.iter().any(|file| file.id == id && !file.shown.is_empty())
    }

    /// Takes the first line of a signature and the line that matches best, as far as they keep the total within `limit`.
    pub fn show_signature(&mut self, pick: &Pick, with_highlight: bool, limit: usize) -> Result<()> {
        if self.spent + text::SHORTEST_LINE_TOKENS <= limit {
            let (file, excerpt) = self.open(pick)?;
            if self.take(file, excerpt.head.iter().copied().take(1), limit) {
                self.take(file, excerpt.highlight.filter(|_| with_highlight), limit);
            }
        }
        Ok(())
    }

    /// Takes a definition's lines, the most wanted first, while the total stays within `limit`.
    pub fn show_body(&mut self, pick: &Pick, limit: usize) -> Result<()> {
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
        let owner = self.graph.parent(pick.symbol).filter(|&owner| self.graph.symbols.kind.get(owner).is_type());
        self.take(file, owner.map(|owner| self.graph.symbols.line.get(owner)), limit);
        let is_short = excerpt.body.len() * text::SHORTEST_LINE_TOKENS < generous - self.spent;
        if !(is_short && self.take(file, excerpt.body.iter().copied(), generous)) {
            let _ = excerpt.body.iter().all(|&line| self.take(file, [line], limit));
        }
        Ok(())
    }

    /// Gives up the lines that were taken last, to save at least this many tokens.
    pub fn take_back(&mut self, tokens: usize) {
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
        let position = self.files.iter().position(|file| file.id == pick.file).unwrap_or(self.files.len());
        if position == self.files.len() {
            self.files.push(File::new(pick.file, self.sources.text(pick.file)?));
        }
        let file = &self.files[position];
        let make = || {
            let lines: Vec<_> = file.lines.iter().map(|line| &file.source[line.clone()]).collect();
            excerpt::of(&self.graph, pick, &lines, &self.matcher).into()
        };
        Ok((position, self.excerpts.entry(pick.symbol).or_insert_with(make).clone()))
    }

    /// Takes all of the lines or none. Returns whether they are now shown.
    fn take(&mut self, position: usize, wanted: impl IntoIterator<Item = u32>, limit: usize) -> bool {
        let file = &mut self.files[position];
        let mut added =
            if file.shown.is_empty() { text::heading_tokens(self.graph.files.path.get(file.id)) } else { 0 };
        let mut lines = Vec::new();
        let mut saved = 0;
        for line in wanted {
            for line in [line].into_iter().chain(file.bridges(line)) {
                let Some(source) = file.line(line).filter(|_| !file.shown.contains(&line)) else { continue };
                added += text::line_tokens(line, source);
                match [line - 1, line + 1].iter().filter(|neighbour| file.shown.contains(neighbour)).count() {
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
    pub fn pack(&self, picks: &[Pick], confidence: Confidence, note_tokens: usize) -> Pack {
        let graph = &self.graph;
        let shows =
            |pick: &Pick, line: &u32| self.files.iter().any(|file| file.id == pick.file && file.shown.contains(line));
        let excerpt = |pick: &Pick| self.excerpts.get(&pick.symbol);
        let is_shown =
            |pick: &&Pick| excerpt(pick).and_then(|excerpt| excerpt.head.first()).is_some_and(|line| shows(pick, line));
        let (shown, left_out): (Vec<_>, Vec<_>) = picks.iter().partition(is_shown);
        let symbols: Vec<_> = shown.iter().map(|pick| pick.symbol).collect();

        let name = |symbol| graph.symbols.qualified.get(symbol).to_owned();
        let calls =
            symbols.iter().filter(|&&from| graph.symbols.kind.get(from) != SymbolKind::File).filter_map(|&from| {
                let called: Vec<_> = graph.outgoing(from).filter_map(|edge| choose::callee(graph, edge)).collect();
                let callees: Vec<_> =
                    symbols.iter().filter(|&&to| to != from && called.contains(&to)).map(|&to| name(to)).collect();
                (!callees.is_empty()).then(|| (name(from), callees))
            });
        let files: Vec<_> =
            self.files.iter().filter(|file| !file.shown.is_empty()).map(|file| file.excerpt(graph, &symbols)).collect();
        let is_cut = |pick: &&&Pick| {
            let file = self.files.iter().find(|file| file.id == pick.file);
            file.is_some_and(|file| {
                file.lacks(graph.symbols.start_line.get(pick.symbol), graph.symbols.end_line.get(pick.symbol))
            })
        };
        let mut pack = Pack {
            confidence,
            calls: calls.collect(),
            cut: shown.iter().filter(is_cut).count(),
            left_out: left_out.iter().map(|pick| graph.public_id(pick.symbol)).collect(),
            named_left_out: 0,
            files,
            symbols,
        };
        pack.trim_notes(note_tokens);
        pack
    }
}

impl File {
    fn new(id: FileId, source: String) -> Self {
        let mut start = 0;
        let lines = source.split_terminator('\n').map(|line| {
            let range = start..start + line.len();
            start = range.end + 1;
            range
        });
        Self { id, lines: lines.collect(), source, shown: BTreeSet::new() }
    }

    fn line(&self, line: u32) -> Option<&str> {
        self.source.get(self.lines.get((line as usize).checked_sub(1)?)?.clone())
    }

    /// The short lines between a line and its shown neighbours. They cost little more than a gap's mark, and code with
    /// small holes is hard to read.
    fn bridges(&self, line: u32) -> Vec<u32> {
        let length = |between: u32| self.line(between).map_or(0, |source| source.trim().len());
        let (before, after) = (self.shown.range(..line).next_back(), self.shown.range(line + 1..).next());
        let gaps = [before.map(|before| before + 1..line), after.map(|&after| line + 1..after)];
        gaps.into_iter()
            .flatten()
            .filter(|gap| gap.len() <= BRIDGE_LINES && gap.clone().map(length).sum::<usize>() <= BRIDGE_BYTES)
            .flatten()
            .collect()
    }

    /// Whether any of these lines says something and is not shown.
    fn lacks(&self, first: u32, last: u32) -> bool {
        let mut lines = first..=last.min(self.lines.len() as u32);
        lines.any(|line| !self.shown.contains(&line) && self.line(line).is_some_and(|source| !source.trim().is_empty()))
    }

    fn excerpt(&self, graph: &Graph, symbols: &[SymbolId]) -> FileExcerpt {
        let symbols = symbols.iter().filter(|&&symbol| graph.symbols.file.get(symbol) == self.id);
        let spans: Vec<_> =
            symbols.map(|&symbol| (graph.symbols.start_line.get(symbol), graph.symbols.end_line.get(symbol))).collect();
        let shown: Vec<_> = self.shown.iter().copied().collect();
        let run = |lines: &[u32]| {
            let (line, end_line) = (lines[0], lines[lines.len() - 1]);
            let next = self.shown.range(end_line + 1..).next().map_or(u32::MAX, |next| next - 1);
            let innermost =
                spans.iter().filter(|(first, last)| (*first..=*last).contains(&end_line)).map(|(_, last)| *last).min();
            let cut_until = innermost.map(|last| last.min(next)).filter(|&last| self.lacks(end_line + 1, last));
            let text = lines.iter().filter_map(|&line| self.line(line)).flat_map(|line| [line, "\n"]).collect();
            Run { line, end_line, text, cut_until }
        };
        let runs = shown.chunk_by(|left, right| left + 1 == *right).map(run).collect();
        FileExcerpt { path: graph.files.path.get(self.id).to_owned(), runs }
    }
}
