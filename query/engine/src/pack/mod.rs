//! Fits the code that answers a query into a budget of tokens.
//!
//! `choose` picks definitions, `material` reads them, `excerpt` orders each one's lines by their
//! worth, `sheet` takes lines of each `file` while they fit, and `text` writes the result.

mod choose;
mod excerpt;
mod file;
mod material;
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
use crate::search::{Confidence, LineMatcher, Ranking};

/// The share of the budget for the best definition. Each later one gets [`SHARE_DECAY`] of the one
/// before.
const FIRST_SHARE: f32 = 0.3;
const SHARE_DECAY: f32 = 0.72;
/// The share of the budget that is kept for the signatures of lesser hits.
const SIGNATURES_SHARE: f32 = 0.22;
/// This many of those also show the line that matches best.
const HIGHLIGHTS: usize = 3;
/// One more file gets a signature, ahead of its turn, for every this many tokens of the budget.
const TOKENS_PER_NEW_FILE: usize = 350;
/// Fewer tokens than this show too little of a body to be worth more than its signature.
const SMALLEST_EXCERPT: usize = 110;
/// A small budget is better spent on one definition that can be read than on scraps of several. So
/// the best one may take this many, and what it leaves of them goes to the next.
const LEADING_TOKENS: usize = 220;
/// When nothing matches well, a short answer misleads less and leaves the agent its tokens.
const LOW_CONFIDENCE_SHARE: f32 = 0.6;

pub struct Pack {
    confidence: Confidence,
    /// The files, best first.
    pub files: Vec<FileExcerpt>,
    /// The definitions that are shown, whole or in part, best first.
    pub symbols: Vec<SymbolId>,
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
#[derive(PartialEq, Serialize, Deserialize)]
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
    confidence: Confidence,
}

impl<'a> Packer<'a> {
    pub fn new(artifact: &'a Artifact, ranking: &'a Ranking) -> Result<Self> {
        let material = Material::new(artifact, LineMatcher::new(&ranking.terms))?;
        Ok(Self {
            picks: choose::picks(&material.graph, ranking),
            material,
            confidence: ranking.confidence,
        })
    }

    /// `None` if the budget holds no line of any hit.
    pub fn fit(&mut self, max_tokens: usize) -> Result<Option<Pack>> {
        let mut sheet = Sheet::new(&mut self.material);
        let frame = text::frame_tokens(max_tokens);
        let share = if self.confidence == Confidence::Low { LOW_CONFIDENCE_SHARE } else { 1.0 };
        fill(&mut sheet, &self.picks, part(max_tokens - frame, share))?;
        loop {
            let pack = sheet.pack(&self.picks, self.confidence, frame);
            match text::excess(&Page::plain(|page| pack.write(page)), max_tokens) {
                _ if pack.files.is_empty() => return Ok(None),
                0 => return Ok(Some(pack)),
                excess => sheet.take_back(excess),
            }
        }
    }
}

/// Bodies of the best picks, then signatures of the others, then more of the bodies with whatever
/// is left.
fn fill(sheet: &mut Sheet, picks: &[Pick], budget: usize) -> Result<()> {
    let for_bodies = part(budget, 1.0 - SIGNATURES_SHARE);
    let mut share = FIRST_SHARE;
    for pick in picks {
        let before = sheet.spent();
        let allowance =
            part(budget, share).max(SMALLEST_EXCERPT).max(LEADING_TOKENS.saturating_sub(before));
        if before > 0 && before + SMALLEST_EXCERPT / 2 > for_bodies {
            break;
        }
        sheet.show_body(pick, (before + allowance).min(budget))?;
        // A short definition leaves most of its share to the next.
        share *= SHARE_DECAY.powf((sheet.spent() - before) as f32 / allowance as f32);
    }
    for (place, pick) in choose::one_per_file_first(picks, budget / TOKENS_PER_NEW_FILE, |file| {
        sheet.shows_file(file)
    })
    .into_iter()
    .enumerate()
    {
        sheet.show_signature(pick, place < HIGHLIGHTS, budget)?;
    }
    for pick in picks {
        sheet.show_body(pick, budget)?;
    }
    Ok(())
}

fn part(tokens: usize, share: f32) -> usize {
    (tokens as f32 * share) as usize
}
