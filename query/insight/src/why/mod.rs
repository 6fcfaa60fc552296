//! Why the code is as it is, in the words of its commits, decision records and comments. Nothing is
//! paraphrased.

mod comments;
mod commits;
mod decisions;
mod meaning;
mod origin;
mod passages;
mod question;

use almanac_engine::phrase::counted;
use almanac_engine::target::{Place, Target};
use almanac_format::graph::FileId;
use almanac_format::history::CommitId;
use almanac_format::paths::file_name;
use almanac_memory::{self as memory, Note};
use anyhow::Result;
use serde::Serialize;

use self::comments::Rationale;
pub use self::commits::{Explanation, excerpt};
pub use self::decisions::Decision;
pub use self::origin::Origin;
use self::question::Question;
use crate::mentions::Mentions;
use crate::past::Past;
use crate::{Asked, Evidence};

pub(crate) const MAX_DECISIONS: usize = 3;
/// When the decisions themselves are what was asked for.
const MAX_LISTED: usize = 12;
const MAX_MEMORIES: usize = 5;

#[derive(Default, Serialize)]
pub struct Why {
    pub origins: Vec<Origin>,
    pub decisions: Vec<Decision>,
    pub comments: Vec<Rationale>,
    pub commits: Vec<Explanation>,
    pub memories: Vec<Note>,
    /// What was looked through, for an answer that found nothing.
    pub searched: String,
}

/// What the caller asked about. With no question, whatever gives a reason is wanted.
struct Inquiry<'a> {
    evidence: &'a Evidence<'a>,
    mentions: Mentions<'a>,
    question: Option<Question<'a>>,
    targets: &'a [Target],
    /// The files of the targets, sorted.
    files: Vec<FileId>,
}

/// With neither a question nor a target, the repository's decision records.
pub fn explain(evidence: &Evidence, query: &str, asked: &Asked) -> Result<Why> {
    let named = asked.commits.iter().map(Explanation::whole);
    if asked.subjects.is_empty() && !asked.commits.is_empty() {
        return Ok(Why { commits: named.collect(), ..Why::default() });
    }
    let targets: &Vec<_> = &asked.subjects.iter().map(|subject| subject.target.clone()).collect();
    let pasts = asked.subjects.iter().map(|subject| Past::of(evidence, subject));
    let pasts = pasts.collect::<Result<Vec<_>>>()?;
    let inquiry = Inquiry::new(evidence, query, targets)?;
    let limit = if inquiry.is_blank() { MAX_LISTED } else { MAX_DECISIONS };
    let decisions = decisions::find(&inquiry, limit)?;
    let origins: Vec<_> = pasts.iter().filter_map(Origin::of).collect();
    for past in pasts.iter().filter(|past| past.len() == 0 && evidence.history.is_some()) {
        let since = evidence.horizon().map(|time| format!(" since {}", crate::time::date(time)));
        let since = since.unwrap_or_default();
        evidence.context.warn_first(format!("No commit{since} has changed {}.", past.name));
    }
    Ok(Why {
        comments: comments::find(&inquiry, &decisions)?,
        commits: named.chain(commits::find(&inquiry, &pasts)).collect(),
        origins,
        decisions,
        memories: memory::for_question(
            evidence.context,
            query,
            &evidence.anchors(targets),
            MAX_MEMORIES,
        ),
        searched: inquiry.searched(),
    })
}

pub fn all_decisions(evidence: &Evidence) -> Result<Vec<Decision>> {
    decisions::find(&Inquiry::new(evidence, "", &[])?, usize::MAX)
}

/// The decision records that concern a target.
pub(super) fn decisions_on(
    evidence: &Evidence,
    target: &Target,
    limit: usize,
) -> Result<Vec<Decision>> {
    decisions::find(&Inquiry::new(evidence, "", std::slice::from_ref(target))?, limit)
}

impl<'a> Inquiry<'a> {
    fn new(evidence: &'a Evidence<'a>, query: &str, targets: &'a [Target]) -> Result<Self> {
        let mentions = Mentions::new(evidence)?;
        let places: Vec<_> = targets.iter().map(|target| evidence.place_of(target)).collect();
        let mut files: Vec<_> = places.iter().flat_map(Place::files).collect();
        files.sort_unstable();
        files.dedup();
        Ok(Self {
            evidence,
            question: Question::new(evidence, mentions.index, query)?,
            mentions,
            targets,
            files,
        })
    }

    fn is_blank(&self) -> bool {
        self.question.is_none() && self.targets.is_empty()
    }

    fn searched(&self) -> String {
        let evidence = self.evidence;
        let records =
            evidence.graph.files.ids().filter(|&file| decisions::is_record(evidence, file));
        let records = counted(records.count(), "design document");
        if self.is_blank() {
            return format!(
                "{records}; with a query or targets, commits and comments are searched too"
            );
        }
        let commits =
            counted(evidence.history.map_or(0, |history| history.commits.len()), "commit message");
        format!("{commits}, {records} and the comments")
    }

    fn concerns(&self, file: FileId) -> bool {
        self.targets.is_empty() || self.files.binary_search(&file).is_ok()
    }
}

/// The `limit` items with the highest scores. Equal ones keep their order.
fn best<T>(mut scored: Vec<(f64, T)>, limit: usize) -> impl Iterator<Item = T> {
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));
    scored.into_iter().take(limit).map(|(_, item)| item)
}

/// Says how far these files have moved on since a commit, if they have.
fn moved_on(evidence: &Evidence, files: &[FileId], since: CommitId) -> Option<String> {
    let steps = evidence.joint_steps(files.iter().copied());
    let later = steps.iter().filter(|step| step.commit() < since && step.is_work()).count();
    let what = match files {
        [file] => file_name(evidence.path(*file)).to_owned(),
        _ => format!("its {} files", files.len()),
    };
    (later > 0).then(|| format!("{what} changed in {} since", counted(later, "commit")))
}
