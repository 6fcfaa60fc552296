//! The stored records of a period, as plain data.

use std::cmp::Reverse;

use almanac_engine::session::{Audience, Context};
use almanac_engine::target::Place;
use almanac_format::history::CommitId;
use almanac_insight::overview::Hotspot;
use almanac_insight::risk::Scores;
use almanac_insight::time::{date, start_of};
use almanac_insight::why::{self, Decision};
use almanac_insight::{Citation, Evidence};
use almanac_memory::{self as memory, ErrorPattern, Kind, Note};
use anyhow::Result;
use rustc_hash::FxHashSet;

/// An error recurs from its second time on.
const RECURRING: u32 = 2;

pub struct Period {
    /// In Unix seconds.
    pub start: i64,
    /// The time of the indexed commit or of the latest memory, whichever is later.
    pub end: i64,
    /// The time of the oldest stored commit, if the period has older ones.
    pub horizon: Option<i64>,
    /// The newest first, like the other lists.
    pub commits: Vec<Commit>,
    pub notes: Vec<Note>,
    /// A decision holds until it is superseded, so its age does not keep it out.
    earlier_decisions: Vec<Note>,
    /// The repository's decision records and design documents.
    pub documents: Vec<Decision>,
    /// The most frequent first, of any age.
    pub errors: Vec<ErrorPattern>,
    /// The product's files that were changed, with the period's commits and fixes; the busiest
    /// first.
    pub hotspots: Vec<Hotspot>,
}

pub struct Commit {
    pub time: i64,
    pub citation: Citation,
    pub is_fix: bool,
    /// Its author and co-authors, without bots and coding agents.
    pub people: Vec<String>,
}

impl Period {
    pub fn since(context: &Context, since: &str, audience: Audience) -> Result<Self> {
        let evidence = Evidence::open(context)?;
        let mut notes = memory::chronicle(context, audience)?;
        let shown: FxHashSet<_> = notes.iter().map(|note| note.id).collect();
        let mut errors = memory::error_patterns(context, RECURRING)?;
        errors.retain(|error| shown.contains(&error.id));

        let latest_note = notes.first().map(|note| note.created.seconds());
        let now = context.artifact()?.manifest().commit_time.or(latest_note);
        let now = now.unwrap_or_else(|| jiff::Timestamp::now().as_second());
        let start = start_of(since, now)?;
        let mut earlier =
            notes.split_off(notes.partition_point(|note| note.created.seconds() >= start));
        earlier.retain(|note| note.kind == Kind::Decision);
        Ok(Self {
            start,
            end: now.max(latest_note.unwrap_or(now)).max(start),
            horizon: evidence.horizon().filter(|&oldest| oldest > start),
            commits: commits(&evidence, start),
            notes,
            earlier_decisions: earlier,
            documents: why::all_decisions(&evidence)?,
            errors,
            hotspots: hotspots(&evidence, &context.targets()?.place(".")?, start)?,
        })
    }

    pub fn decisions(&self) -> impl Iterator<Item = &Note> {
        self.notes.iter().filter(|note| note.kind == Kind::Decision).chain(&self.earlier_decisions)
    }

    pub fn dates(&self) -> String {
        format!("{} to {}, in UTC", date(self.start), date(self.end))
    }
}

fn commits(evidence: &Evidence, start: i64) -> Vec<Commit> {
    let Some(history) = &evidence.history else { return Vec::new() };
    let time = |commit: CommitId| i64::from(history.commits.time.get(commit));
    let describe = |commit| Commit {
        time: time(commit),
        citation: Citation::of(history, commit),
        is_fix: history.commits.fix.get(commit),
        people: history
            .people(commit)
            .into_iter()
            .map(|it| history.authors.name.get(it).to_owned())
            .collect(),
    };
    let mut commits: Vec<_> =
        history.commits.ids().filter(|&commit| time(commit) >= start).map(describe).collect();
    commits.sort_by_key(|commit| Reverse(commit.time));
    commits
}

fn hotspots(evidence: &Evidence, root: &Place, start: i64) -> Result<Vec<Hotspot>> {
    let scores = Scores::of(evidence)?;
    let describe = |file| {
        let steps: Vec<_> = evidence.steps(file).filter(|step| step.time() >= start).collect();
        (!steps.is_empty()).then(|| Hotspot {
            path: evidence.path(file).to_owned(),
            score: scores.score(file),
            recent_commits: steps.len() as u32,
            recent_fixes: steps.iter().filter(|step| step.is_fix()).count() as u32,
        })
    };
    let mut hotspots: Vec<_> =
        scores.riskiest_first(evidence.main_files(root)).into_iter().filter_map(describe).collect();
    hotspots.sort_by_key(|hotspot| Reverse(hotspot.recent_commits));
    Ok(hotspots)
}
