//! The commits that explain something.

use almanac_engine::phrase::clip;
use almanac_engine::session::short_commit;
use almanac_engine::target::Target;
use almanac_format::graph::FileId;
use almanac_format::history::{CommitId, CommitRow, History};
use almanac_format::table::Id;
use serde::Serialize;

use super::passages::gives_reason;
use super::question::Question;
use super::{Inquiry, best, moved_on};
use crate::mentions::has_word;
use crate::past::Past;
use crate::step::Step;
use crate::time::YEAR;
use crate::{Citation, Record, Scope};

const MAX_COMMITS: usize = 5;
/// Of the commits that changed some lines, this many are shown, and the latest always.
const MAX_OF_LINES: usize = 6;
const LATEST_KEPT: usize = 2;
/// Odd code is often there because of a fault.
const FIX_BONUS: f64 = 0.3;
const MAX_EXCERPT: usize = 360;
/// Added to a relevance of 0.55 to 1.5: a message that argues beats one that only names the change.
const REASON_BONUS: f64 = 0.3;
const BODY_BONUS: f64 = 0.15;
/// A commit that names the symbol is about it, where others only touched its file.
const NAMING_BONUS: f64 = 1.0;
/// A newer reason is likelier to hold still.
const RECENCY_BONUS: f64 = 0.25;
const RECENCY_HALF_LIFE: f64 = 3.0 * YEAR as f64;
/// Taken off for each e-fold of files, since a broad commit says little about any one of them.
const BREADTH_PENALTY: f64 = 0.08;

#[derive(Serialize)]
pub struct Explanation {
    #[serde(flatten)]
    pub citation: Citation,
    /// From the message's body.
    pub excerpt: String,
    pub fix: bool,
    /// How the code has moved on since, if it has.
    pub staleness: Option<String>,
    /// Only for a commit that was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// The target whose lines it changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub of_lines: Option<String>,
}

impl Explanation {
    /// For a commit that was asked for: all of its message, and its files.
    pub(super) fn whole(record: &Record) -> Self {
        let excerpt = record.body.split_whitespace().collect::<Vec<_>>().join(" ");
        Self { excerpt, files: record.paths.clone(), ..Self::of(record.clone(), None) }
    }

    fn of(record: Record, question: Option<&Question>) -> Self {
        Self {
            excerpt: excerpt(&record.body, question),
            citation: record.citation,
            fix: record.fix,
            staleness: None,
            files: Vec::new(),
            of_lines: None,
        }
    }
}

pub(super) fn find(inquiry: &Inquiry, pasts: &[Past]) -> Vec<Explanation> {
    let Some(history) = &inquiry.evidence.history else { return Vec::new() };
    let (lines, places): (Vec<_>, Vec<_>) = pasts.iter().partition(|it| it.scope == Scope::Lines);
    let mut found: Vec<_> =
        lines.iter().flat_map(|past| of_lines(inquiry, history, past)).collect();
    let mut candidates: Vec<_> = match (pasts, &inquiry.question) {
        ([], Some(_)) => history.commits.ids().collect(),
        _ => places.iter().flat_map(|past| &past.steps).map(Step::commit).collect(),
    };
    candidates.sort_unstable();
    candidates.dedup();
    let scored = candidates
        .into_iter()
        .filter_map(|commit| Some((score(inquiry, history, commit)?, commit)));
    let mut chosen: Vec<CommitId> = Vec::new();
    for commit in best(scored.collect(), usize::MAX) {
        // Backports repeat a subject.
        let is_repeat = chosen
            .iter()
            .any(|&it| history.commits.subject.cell(it) == history.commits.subject.cell(commit));
        let is_origin = inquiry.question.is_none()
            && places.iter().any(|past| past.steps.last().map(Step::commit) == Some(commit));
        if !is_repeat && !is_origin {
            chosen.push(commit);
        }
        if chosen.len() == MAX_COMMITS {
            break;
        }
    }
    found.extend(chosen.into_iter().map(|commit| Explanation {
        staleness: reverted(history, commit).or_else(|| staleness(inquiry, history, commit)),
        ..Explanation::of(Record::of(history, commit), inquiry.question.as_ref())
    }));
    found
}

/// The commits of some lines, newest first: the latest, the first, and those between that say most.
fn of_lines(inquiry: &Inquiry, history: &History, past: &Past) -> Vec<Explanation> {
    let commits: Vec<_> = past.steps.iter().map(Step::commit).collect();
    let worth = |(at, &commit): (usize, &CommitId)| {
        let row = history.commits.row(commit);
        let asked = inquiry.question.as_ref().and_then(|_| score(inquiry, history, commit));
        let is_end = at < LATEST_KEPT || at + 1 == commits.len();
        let told = eloquence(inquiry, &row) + f64::from(row.fix) * FIX_BONUS;
        (if is_end { f64::INFINITY } else { told + asked.unwrap_or(0.0) }, commit)
    };
    let mut chosen: Vec<_> =
        best(commits.iter().enumerate().map(worth).collect(), MAX_OF_LINES).collect();
    chosen.sort_unstable();
    if chosen.len() < commits.len() {
        inquiry.evidence.context.mark_truncated();
    }
    let records = chosen.into_iter().map(|commit| Record::of(history, commit));
    let describe = |record: Record| Explanation {
        staleness: record.stored.and_then(|commit| reverted(history, commit)),
        of_lines: Some(past.name.clone()),
        ..Explanation::of(record, inquiry.question.as_ref())
    };
    records.chain(past.older.iter().cloned()).map(describe).collect()
}

fn score(inquiry: &Inquiry, history: &History, commit: CommitId) -> Option<f64> {
    let relevance = match &inquiry.question {
        Some(question) => question
            .commits
            .get(commit.index())
            .and_then(|&(subject, body)| question.relevance(subject, body))?,
        None => 0.0,
    };
    let row = history.commits.row(commit);
    let names = |target: &Target| match *target {
        Target::Symbol(symbol) => {
            let name = inquiry.evidence.graph.symbols.name.get(symbol);
            has_word(row.subject, name) || has_word(row.body, name)
        }
        Target::Place(_) => false,
    };
    let is_named = inquiry.targets.iter().any(names);
    let only_symbols = inquiry.targets.iter().all(|target| matches!(target, Target::Symbol(_)));
    let is_beside_the_point =
        inquiry.question.is_none() && (row.bulk || (only_symbols && !is_named));
    (!history.is_routine(commit) && !is_beside_the_point)
        .then(|| relevance + f64::from(is_named) * NAMING_BONUS + eloquence(inquiry, &row))
}

/// How likely a message is to hold a reason that still applies.
fn eloquence(inquiry: &Inquiry, row: &CommitRow) -> f64 {
    let is_reasoned = gives_reason(row.subject) || gives_reason(row.body);
    let age = (inquiry.evidence.now - i64::from(row.time)).max(0) as f64;
    f64::from(is_reasoned) * REASON_BONUS
        + f64::from(!row.body.is_empty()) * BODY_BONUS
        + RECENCY_BONUS * (-age / RECENCY_HALF_LIFE).exp2()
        - BREADTH_PENALTY * f64::from(row.breadth).ln_1p()
}

/// A message's body on one line; if it is long, from the paragraph that answers best.
pub fn excerpt(body: &str, question: Option<&Question>) -> String {
    let paragraphs: Vec<_> = body.split("\n\n").collect();
    let worth = |paragraph: &str| {
        let coverage =
            question.map_or(0.0, |question| question.coverage(question.matches(paragraph)));
        coverage + if gives_reason(paragraph) { REASON_BONUS } else { 0.0 }
    };
    let scored =
        paragraphs.iter().enumerate().map(|(at, paragraph)| (worth(paragraph), at)).collect();
    let start = best(scored, 1).next().filter(|_| body.len() > MAX_EXCERPT).unwrap_or(0);
    let words = paragraphs[start..].iter().flat_map(|paragraph| paragraph.split_whitespace());
    let text = (start > 0).then_some("…").into_iter().chain(words).collect::<Vec<_>>().join(" ");
    clip(&text, MAX_EXCERPT).into_owned()
}

fn reverted(history: &History, commit: CommitId) -> Option<String> {
    let subjects = history.commits.subject;
    let reverting = format!("Revert \"{}\"", subjects.get(commit));
    let revert = subjects.range(0..commit.index()).position(|it| it.starts_with(&reverting))?;
    Some(format!("reverted by {}", short_commit(&history.hex(CommitId::at(revert)))))
}

fn staleness(inquiry: &Inquiry, history: &History, commit: CommitId) -> Option<String> {
    let evidence = inquiry.evidence;
    let mut files: Vec<FileId> =
        history.files_of(commit).filter(|&file| inquiry.concerns(file)).collect();
    if files.is_empty() {
        return (history.commits.breadth.get(commit) > 0)
            .then(|| "none of its files is in the index now".to_owned());
    }
    // Manifests and documents change all the time, for reasons of their own.
    files.retain(|&file| evidence.is_code(file) || !inquiry.targets.is_empty());
    evidence.prefer_product(&mut files);
    moved_on(evidence, &files, commit)
}
