//! Derives queries with known answers from the index. The same index always gives the same ones.

use almanac_format::graph::SymbolId;
use almanac_format::history::CommitId;
use almanac_insight::{Evidence, first_sentence};
use rustc_hash::{FxHashMap, FxHashSet};

/// A commit of more files is hit by nearly any answer.
const MAX_FILES: usize = 3;
/// With fewer, a subject or a comment describes nothing.
const MIN_WORDS: usize = 4;
/// Grep drops shorter words, and would lose by default.
const MIN_NAME_CHARS: usize = 4;
/// Such subjects name a branch or another commit, and not what changed.
const BORROWED_SUBJECTS: &[&str] = &["Merge ", "Revert "];

almanac_format::vocabulary! {
    /// Where queries come from.
    pub enum Source {
        Commits = 0 as "commits",
        Comments = 1 as "comments",
        Names = 2 as "names",
    }
}

pub(super) struct Query {
    pub text: String,
    /// An answer must show one of these files.
    pub files: Vec<String>,
    /// The definition that is asked for, of which a pack must show the name's line.
    pub symbol: Option<SymbolId>,
    /// How many of the newest commits the ranking must not see.
    pub hidden_commits: u32,
}

impl Source {
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Commits => {
                "Subjects of the newest commits that changed 1 to 3 files of product code; a hit \
                 shows any line of one of those files. Ranking reads past subjects, so each \
                 query's commit and all newer ones are hidden from it. The code already has the \
                 change, which helps all methods."
            }
            Self::Comments => {
                "First sentences of definitions' own comments; a hit shows the line that names \
                 the definition. The words are in the code, so this is easier for all methods \
                 than a real question."
            }
            Self::Names => {
                "Names that are defined once; a hit shows the line that defines the name. The \
                 easiest kind."
            }
        }
    }

    pub(super) fn queries(self, evidence: &Evidence, most: usize) -> Vec<Query> {
        match self {
            Self::Commits => from_commits(evidence, most),
            Self::Comments => from_symbols(evidence, most, |symbol| {
                Some(first_sentence(evidence.graph.symbols.doc.get(symbol)))
                    .filter(|text| is_wordy(text))
            }),
            Self::Names => from_symbols(evidence, most, |symbol| {
                let name = evidence.graph.symbols.name.get(symbol);
                (name.chars().count() >= MIN_NAME_CHARS).then(|| name.to_owned())
            }),
        }
    }
}

fn from_commits(evidence: &Evidence, most: usize) -> Vec<Query> {
    let Some(history) = evidence.history else { return Vec::new() };
    let query = |id: CommitId| {
        let commit = history.commits.row(id);
        let files = evidence.paths(history.files_of(id).filter(|&file| evidence.is_product(file)));
        let is_borrowed = BORROWED_SUBJECTS.iter().any(|start| commit.subject.starts_with(start));
        let is_telling =
            is_wordy(commit.subject) && !is_borrowed && !commit.bulk && !commit.automated;
        (is_telling && (1..=MAX_FILES).contains(&files.len())).then(|| Query {
            text: commit.subject.to_owned(),
            files,
            symbol: None,
            hidden_commits: id.0 + 1,
        })
    };
    let mut queries: Vec<_> = history.commits.ids().filter_map(query).collect();
    // An older commit with the same subject, such as a backport, would give the answer away.
    let mut subjects = FxHashSet::default();
    queries.reverse();
    queries.retain(|query| subjects.insert(query.text.clone()));
    queries.into_iter().rev().take(most).collect()
}

/// Functions and types of the product whose text no other has, evenly spread over the files in
/// their order.
fn from_symbols(
    evidence: &Evidence,
    most: usize,
    text_of: impl Fn(SymbolId) -> Option<String>,
) -> Vec<Query> {
    let symbols = &evidence.graph.symbols;
    let is_askable = |&symbol: &SymbolId| {
        let kind = symbols.kind.get(symbol);
        (kind.is_callable() || kind.is_type())
            && !symbols.test.get(symbol)
            && evidence.is_product(symbols.file.get(symbol))
    };
    let all: Vec<_> = evidence
        .graph
        .definitions()
        .filter_map(|symbol| Some((symbol, text_of(symbol)?)))
        .collect();
    let mut counts = FxHashMap::<&str, usize>::default();
    all.iter().for_each(|(_, text)| *counts.entry(text).or_default() += 1);
    let unique: Vec<_> = all
        .iter()
        .filter(|(symbol, text)| counts[text.as_str()] == 1 && is_askable(symbol))
        .collect();

    let count = most.min(unique.len());
    let query = |&(symbol, ref text): &(SymbolId, String)| Query {
        text: text.clone(),
        files: vec![evidence.graph.path_of(symbol).to_owned()],
        symbol: Some(symbol),
        hidden_commits: 0,
    };
    (0..count).map(|place| query(unique[place * unique.len() / count])).collect()
}

fn is_wordy(text: &str) -> bool {
    text.split_whitespace().count() >= MIN_WORDS
}
