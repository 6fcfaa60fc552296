//! Comments, docstrings and paragraphs of documentation that give a reason.

use almanac_engine::phrase::clip;
use almanac_engine::target::Target;
use almanac_format::graph::{FileId, Role};
use anyhow::Result;
use serde::Serialize;

use super::passages::{self, Passage};
use super::question::MIN_RELEVANCE;
use super::{Decision, Inquiry, best};
use crate::{PAGE_MARK, doc_links};

const MAX_COMMENTS: usize = 5;
/// Only the files with the best matches are read.
const MAX_FILES_READ: usize = 150;
const MAX_CHARACTERS: usize = 400;
/// Fewer words cannot hold both a choice and its reason.
const MIN_WORDS: usize = 5;
/// A test's comments explain the test.
const TEST_DISCOUNT: f64 = 0.6;

#[derive(Serialize)]
pub struct Rationale {
    /// The symbol in which it stands.
    pub id: String,
    pub path: String,
    pub line: u32,
    pub text: String,
}

pub(super) fn find(inquiry: &Inquiry, quoted: &[Decision]) -> Result<Vec<Rationale>> {
    let evidence = inquiry.evidence;
    let graph = &inquiry.evidence.graph;
    let mut found = Vec::new();
    for file in files_to_read(inquiry)? {
        let path = evidence.path(file);
        if quoted.iter().any(|decision| decision.path == path) {
            continue;
        }
        let source = inquiry.mentions.source(file)?;
        // A wiki's reasons are copies, or a model's.
        if source.starts_with(PAGE_MARK) {
            continue;
        }
        for passage in passages::of(graph.files.language.get(file), &source) {
            if let Some((score, text)) =
                score(inquiry, file, &passage).and_then(|score| Some((score, passage.reasoning()?)))
            {
                found.push((score, (file, Passage { text, ..passage })));
            }
        }
    }
    let describe = |(file, passage): (FileId, Passage)| Rationale {
        id: graph
            .symbol_at(file, passage.line)
            .map(|symbol| graph.public_id(symbol))
            .unwrap_or_default(),
        path: evidence.path(file).to_owned(),
        line: passage.line,
        text: clip(&passage.text, MAX_CHARACTERS).into_owned(),
    };
    Ok(best(found, MAX_COMMENTS).map(describe).collect())
}

fn files_to_read(inquiry: &Inquiry) -> Result<Vec<FileId>> {
    let evidence = inquiry.evidence;
    let mut scored: Vec<_> = match &inquiry.question {
        Some(question) => {
            let symbols = question.symbols(inquiry.mentions.index)?.into_iter();
            symbols
                .map(|(coverage, symbol)| (coverage, evidence.graph.symbols.file.get(symbol)))
                .collect()
        }
        None => inquiry.files.iter().map(|&file| (1.0, file)).collect(),
    };
    scored.dedup_by(|later, kept| {
        let is_same_file = later.1 == kept.1;
        kept.0 = if is_same_file { kept.0.max(later.0) } else { kept.0 };
        is_same_file
    });
    scored.retain(|&(_, file)| {
        let is_wanted = match evidence.role(file) {
            Role::Doc => !doc_links::is_record(evidence.path(file)),
            Role::Implementation | Role::Config | Role::Test | Role::Example => true,
            Role::Data | Role::Generated | Role::Vendored => false,
        };
        is_wanted && inquiry.concerns(file)
    });
    scored.iter_mut().for_each(|(score, file)| *score *= discount(inquiry, *file));
    Ok(best(scored, MAX_FILES_READ).collect())
}

fn discount(inquiry: &Inquiry, file: FileId) -> f64 {
    if matches!(inquiry.evidence.role(file), Role::Test | Role::Example) {
        TEST_DISCOUNT
    } else {
        1.0
    }
}

fn score(inquiry: &Inquiry, file: FileId, passage: &Passage) -> Option<f64> {
    let graph = &inquiry.evidence.graph;
    let holds = |target: &Target| match *target {
        Target::Symbol(symbol) => {
            graph.symbols.file.get(symbol) == file
                && (graph.symbols.start_line.get(symbol)..=graph.symbols.end_line.get(symbol))
                    .contains(&passage.line)
        }
        Target::Place(ref place) => place.contains(file),
    };
    let words = passage.text.split(' ').count();
    if words < MIN_WORDS || !(inquiry.targets.is_empty() || inquiry.targets.iter().any(holds)) {
        return None;
    }
    let relevance = match &inquiry.question {
        Some(question) => {
            let own = Some(question.matches(&passage.text)).filter(|&matches| matches != 0)?;
            let name = graph
                .symbol_at(file, passage.line)
                .map_or("", |symbol| graph.symbols.qualified.get(symbol));
            if passage.is_documentation
                && question.coverage(own | question.matches(name)) < MIN_RELEVANCE
            {
                return None;
            }
            // The passage's own words count for more than the name of what it stands in.
            question.relevance(own, question.matches(name))?
        }
        // A comment among the statements is about the code itself.
        None => f64::from(!passage.is_documentation) + (words as f64).ln(),
    };
    Some(relevance * discount(inquiry, file))
}
