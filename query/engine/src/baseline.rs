//! What packs are measured against: an agent with `git grep -n` and ranged reads.
//!
//! It is given every benefit. It searches only product code, its failed tries are free, and the
//! pattern that it ends with prints just the lines that have most of the query's rarest words.

use std::cell::OnceCell;
use std::fmt::Write;

use almanac_format::graph::{FileId, Role};
use almanac_format::{Artifact, terms};
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::grep::on_lines;
use crate::pack::{Span, tokens};
use crate::page::Page;
use crate::phrase::clip;
use crate::search::keep_best;
use crate::source_line::lines;

const SHORTEST_WORD: usize = 3;
const PRINTED_LINES: usize = 20;
const PRINTED_CHARS: usize = 200;
const READS: usize = 3;
const LINES_BEFORE: u32 = 10;
const LINES_AFTER: u32 = 40;
/// An agent sees which lines are definitions, and goes to those first.
const DEFINITION_FACTOR: f32 = 1.5;

pub struct Grep {
    files: Vec<File>,
}

pub struct File {
    pub path: String,
    text: String,
    tokens: OnceCell<usize>,
    lower_case: String,
    last_line: u32,
    definitions: FxHashSet<u32>,
}

/// What the agent saw.
#[derive(Default)]
pub struct Seen {
    pub spans: Vec<Span>,
    pub tokens: usize,
}

impl Grep {
    pub fn new(artifact: &Artifact, root: &str) -> Result<Self> {
        let graph = artifact.graph()?;
        let sources = artifact.sources()?;
        let is_searched = |&id: &FileId| {
            let row = graph.files.row(id);
            row.role == Role::Implementation && row.language.is_code() && row.path.starts_with(root)
        };
        let read = |id| {
            let text = sources.text(id)?;
            let definitions = graph.symbols_in(id).skip(1).map(|it| graph.symbols.line.get(it));
            Ok(File {
                path: graph.files.path.get(id).to_owned(),
                lower_case: text.to_lowercase(),
                last_line: graph.files.lines.get(id),
                definitions: definitions.collect(),
                tokens: OnceCell::new(),
                text,
            })
        };
        Ok(Self { files: graph.files.ids().filter(is_searched).map(read).collect::<Result<_>>()? })
    }

    /// One grep, then the lines around its best matches.
    pub fn then_read_ranges(&self, query: &str) -> Seen {
        let mut seen = Seen::default();
        let mut text = String::new();
        let mut reads = Vec::<Span>::new();
        for (file, line) in self.best_lines(query) {
            let span =
                |line, end_line| Span { repo: None, path: file.path.clone(), line, end_line };
            let printed = clip(lines(&file.text, line, line), PRINTED_CHARS);
            let _ = writeln!(text, "{}:{line}:{printed}", file.path);
            seen.spans.push(span(line, line));
            let is_read = reads.iter().any(|read| read.path == file.path && read.contains(line));
            if reads.len() < READS && !is_read {
                let first = line.saturating_sub(LINES_BEFORE).max(1);
                let last = (line + LINES_AFTER).min(file.last_line);
                text += &Page::plain(|page| page.source(first, lines(&file.text, first, last)));
                reads.push(span(first, last));
            }
        }
        seen.spans.append(&mut reads);
        Seen { tokens: tokens::count(&text), ..seen }
    }

    fn best_lines(&self, query: &str) -> impl Iterator<Item = (&File, u32)> {
        let mut scores = FxHashMap::<(usize, u32), f32>::default();
        let mut in_paths = vec![0.0; self.files.len()];
        let all_lines: f32 = self.files.iter().map(|file| file.last_line as f32).sum();
        for word in words(query) {
            let mut places = Vec::new();
            for (at, file) in self.files.iter().enumerate() {
                let found = on_lines(&file.lower_case, file.starts(&word));
                places.extend(found.into_iter().map(|place| (at, place.line)));
            }
            places.dedup();
            let rarity = (all_lines / (1.0 + places.len() as f32)).ln_1p();
            places.into_iter().for_each(|place| *scores.entry(place).or_default() += rarity);
            for (sum, file) in in_paths.iter_mut().zip(&self.files) {
                *sum += rarity * f32::from(file.path.to_lowercase().contains(&word));
            }
        }
        let weigh = |((at, line), score): ((usize, u32), f32)| {
            let is_definition = self.files[at].definitions.contains(&line);
            ((at, line), in_paths[at] + score * if is_definition { DEFINITION_FACTOR } else { 1.0 })
        };
        let mut best: Vec<_> = scores.into_iter().map(weigh).collect();
        keep_best(&mut best, PRINTED_LINES, |&(place, score)| (score, place));
        best.into_iter().map(|((at, line), _)| (&self.files[at], line))
    }

    /// For an agent that reads whole files: those with most of the query's words first, and among
    /// equals those with most matches.
    pub fn matching_files(&self, query: &str) -> Vec<&File> {
        let words = words(query);
        let score = |file: &File| {
            let counts = words.iter().map(|word| file.starts(word).count());
            counts.fold((0, 0), |(words, all), count| (words + usize::from(count > 0), all + count))
        };
        let mut files: Vec<_> = self.files.iter().map(|file| (file, score(file))).collect();
        files.retain(|&(_, (words, _))| words > 0);
        files.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
        files.into_iter().map(|(file, _)| file).collect()
    }
}

impl File {
    pub fn tokens(&self) -> usize {
        *self.tokens.get_or_init(|| tokens::count(&self.text))
    }

    fn starts<'a>(&'a self, word: &'a str) -> impl Iterator<Item = usize> + 'a {
        memchr::memmem::find_iter(self.lower_case.as_bytes(), word)
    }
}

fn words(query: &str) -> Vec<String> {
    let mut words: Vec<_> = terms::tokens(query).into_iter().map(str::to_lowercase).collect();
    words.retain(|word| word.len() >= SHORTEST_WORD && !terms::is_stop_word(word));
    words.sort_unstable();
    words.dedup();
    words
}
