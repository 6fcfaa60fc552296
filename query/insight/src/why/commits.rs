//! The commits that explain something, and where a file came from.

use almanac_engine::phrase::clip;
use almanac_engine::session::short_commit;
use almanac_engine::target::{Place, Target};
use almanac_format::graph::FileId;
use almanac_format::history::{ChangeKind, CommitId, History};
use almanac_format::table::Id;
use serde::Serialize;

use super::passages::gives_reason;
use super::question::Question;
use super::{Inquiry, best, moved_on};
use crate::mentions::has_word;
use crate::time::YEAR;
use crate::{Citation, Evidence};

const MAX_COMMITS: usize = 5;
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
    /// How the code has moved on since, if it has.
    pub staleness: Option<String>,
}

#[derive(Serialize)]
pub struct Origin {
    pub target: String,
    /// The oldest known commit of the target's file or folder.
    pub first: Citation,
    pub excerpt: String,
    /// Whether that commit created it. Otherwise it is older than the stored history.
    pub created: bool,
    /// Oldest first.
    pub renames: Vec<Rename>,
    pub commits: usize,
    pub last: Citation,
}

#[derive(Serialize)]
pub struct Rename {
    pub from: String,
    #[serde(flatten)]
    pub citation: Citation,
}

pub(super) fn origin(evidence: &Evidence, target: &Target) -> Option<Origin> {
    let place = evidence.place_of(target);
    let steps = evidence.joint_steps(place.files());
    let last = steps.first()?;
    let first = steps.last()?;
    let renames = steps
        .iter()
        .rev()
        .filter(|step| matches!(place, Place::File(_)) && !step.change().from.is_empty());
    let is_new =
        |file| evidence.steps(file).next_back().is_none_or(|step| step.kind() == ChangeKind::Added);
    Some(Origin {
        target: place.path(&evidence.graph).to_owned(),
        first: first.cite(),
        excerpt: excerpt(first.history, first.commit(), None),
        created: !first.history.window().cut || place.files().all(is_new),
        renames: renames
            .map(|step| Rename { from: step.change().from.to_owned(), citation: step.cite() })
            .collect(),
        commits: steps.len(),
        last: last.cite(),
    })
}

pub(super) fn find(inquiry: &Inquiry, told: &[Origin]) -> Vec<Explanation> {
    let Some(history) = &inquiry.evidence.history else { return Vec::new() };
    let candidates: Vec<_> = match (inquiry.targets, &inquiry.question) {
        ([], Some(_)) => history.commits.ids().collect(),
        _ => inquiry
            .evidence
            .joint_steps(inquiry.files.iter().copied())
            .iter()
            .map(|step| step.commit())
            .collect(),
    };
    let scored = candidates
        .into_iter()
        .filter_map(|commit| Some((score(inquiry, history, commit)?, commit)));
    let mut chosen: Vec<CommitId> = Vec::new();
    for commit in best(scored.collect(), usize::MAX) {
        // Backports repeat a subject.
        let is_repeat = chosen
            .iter()
            .any(|&it| history.commits.subject.cell(it) == history.commits.subject.cell(commit));
        let is_told = inquiry.question.is_none()
            && told.iter().any(|it| it.first.commit == history.hex(commit));
        if !is_repeat && !is_told {
            chosen.push(commit);
        }
        if chosen.len() == MAX_COMMITS {
            break;
        }
    }
    let describe = |commit| Explanation {
        citation: Citation::of(history, commit),
        excerpt: excerpt(history, commit, inquiry.question.as_ref()),
        staleness: staleness(inquiry, history, commit),
    };
    chosen.into_iter().map(describe).collect()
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
    let is_reasoned = gives_reason(row.subject) || gives_reason(row.body);
    let only_symbols = inquiry.targets.iter().all(|target| matches!(target, Target::Symbol(_)));
    let is_beside_the_point =
        inquiry.question.is_none() && (row.bulk || (only_symbols && !is_named));
    let bonuses =
        [(is_named, NAMING_BONUS), (is_reasoned, REASON_BONUS), (!row.body.is_empty(), BODY_BONUS)];
    let bonus: f64 = bonuses.iter().filter(|(applies, _)| *applies).map(|(_, bonus)| bonus).sum();
    let age = (inquiry.evidence.now - i64::from(row.time)).max(0) as f64;
    let setting = RECENCY_BONUS * (-age / RECENCY_HALF_LIFE).exp2()
        - BREADTH_PENALTY * f64::from(row.breadth).ln_1p();
    (!row.automated && !is_beside_the_point).then_some(relevance + bonus + setting)
}

/// A message's body on one line; if it is long, from the paragraph that answers best.
pub fn excerpt(history: &History, commit: CommitId, question: Option<&Question>) -> String {
    let body = history.commits.body.get(commit);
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

fn staleness(inquiry: &Inquiry, history: &History, commit: CommitId) -> Option<String> {
    let evidence = inquiry.evidence;
    let subjects = history.commits.subject;
    let reverting = format!("Revert \"{}\"", subjects.get(commit));
    if let Some(revert) =
        subjects.range(0..commit.index()).position(|subject| subject.starts_with(&reverting))
    {
        return Some(format!("reverted by {}", short_commit(&history.hex(CommitId::at(revert)))));
    }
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
