//! Fits the code that answers a query into a budget of tokens.
//!
//! `choose` picks definitions, `material` reads them, `excerpt` orders each one's lines by their
//! worth, `plan` says how much of each is shown, `sheet` takes lines of each `file` while they fit,
//! and `text` writes the result.

mod choose;
mod excerpt;
mod file;
mod material;
mod plan;
mod sheet;
mod text;
pub mod tokens;
mod views;
mod vocabulary_layout;

use almanac_format::Artifact;
use almanac_format::graph::SymbolId;
use anyhow::Result;
use choose::Pick;
pub use choose::QUOTA;
use material::Material;
use serde::{Deserialize, Serialize};
use sheet::Sheet;

use crate::page::Page;
use crate::search::{Confidence, Filter, LineMatcher, Ranking};

/// A match that is less likely than this is not missed.
const NEGLIGIBLE_CHANCE: f32 = 0.02;

pub struct Pack {
    confidence: Confidence,
    lacks_subject: bool,
    /// The files of the bodies, best first, and then those of the definitions that are only named.
    pub files: Vec<FileExcerpt>,
    /// The definitions that are shown, whole or in part, best first.
    pub symbols: Vec<SymbolId>,
    /// Those of them that get one line.
    pub named: Vec<SymbolId>,
    /// Each shown definition that calls others that are shown, with those.
    calls: Vec<(String, Vec<String>)>,
    /// How many more such definitions there was no room for.
    calls_left_out: usize,
    /// How many of the shown definitions lack lines.
    cut: usize,
    /// The ids of the best matches that are not shown.
    pub left_out: Vec<String>,
    /// How many of those the text has room to name.
    named_left_out: usize,
}

pub struct FileExcerpt {
    pub path: String,
    only_names: bool,
    runs: Vec<Run>,
}

/// Lines that follow one another.
struct Run {
    line: u32,
    end_line: u32,
    text: String,
    /// The last line of the definition that the run breaks off in, if it does.
    cut_until: Option<u32>,
}

/// Lines that a pack shows, as its JSON has them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Span {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
    pub path: String,
    pub line: u32,
    pub end_line: u32,
}

impl Span {
    pub fn contains(&self, line: u32) -> bool {
        (self.line..=self.end_line).contains(&line)
    }
}

impl Pack {
    pub fn spans(&self, repo: Option<&str>) -> Vec<Span> {
        let runs =
            self.files.iter().flat_map(|file| file.runs.iter().map(move |run| (&file.path, run)));
        let span = |(path, &Run { line, end_line, .. }): (&String, &Run)| Span {
            repo: repo.map(Into::into),
            path: path.clone(),
            line,
            end_line,
        };
        runs.map(span).collect()
    }
}

/// Fits one ranking into any number of budgets, and chooses and reads its definitions only once.
pub struct Packer<'a> {
    material: Material<'a>,
    picks: Vec<Pick>,
    ranking: &'a Ranking,
}

impl<'a> Packer<'a> {
    pub fn new(artifact: &'a Artifact, ranking: &'a Ranking, filter: &Filter) -> Result<Self> {
        let material = Material::new(artifact, LineMatcher::new(&ranking.terms))?;
        Ok(Self { picks: choose::picks(&material.graph, ranking, filter), material, ranking })
    }

    /// `None` if the budget holds no line of any hit.
    pub fn fit(&mut self, max_tokens: usize) -> Result<Option<Pack>> {
        let mut sheet = Sheet::new(&mut self.material);
        let frame = text::frame_tokens(max_tokens);
        plan::fill(&mut sheet, &self.picks, self.ranking, max_tokens - frame)?;
        loop {
            let pack = sheet.pack(&self.picks, self.ranking, frame);
            match text::excess(&Page::plain(|page| pack.write(page)), max_tokens) {
                _ if pack.files.is_empty() => return Ok(None),
                0 => return Ok(Some(pack)),
                excess => sheet.take_back(excess),
            }
        }
    }
}
