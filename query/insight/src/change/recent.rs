//! The latest commits to a file, a folder or a symbol's file.

use almanac_engine::target::Target;
use almanac_memory::Note;
use anyhow::Result;
use serde::Serialize;

use crate::mentions::has_word;
use crate::time::{date, start_of};
use crate::why::excerpt;
use crate::{Citation, Evidence};

#[derive(Serialize)]
pub struct Recent {
    /// The file or folder whose commits these are.
    pub target: String,
    pub since: String,
    /// The date of the indexed commit.
    pub until: String,
    pub total: usize,
    pub commits: Vec<RecentCommit>,
    /// The newest commit before the period, if there is none in it.
    pub last_change: Option<Citation>,
    pub memories: Vec<Note>,
}

#[derive(Serialize)]
pub struct RecentCommit {
    #[serde(flatten)]
    pub citation: Citation,
    pub excerpt: String,
    pub fix: bool,
    /// Whether its message names the symbol that was asked about.
    pub names_symbol: bool,
    /// Today's paths of the indexed files that it touched, those in the target first.
    pub files: Vec<String>,
}

pub fn commits(evidence: &Evidence, target: &Target, since: &str, limit: usize) -> Result<Recent> {
    let start = start_of(since, evidence.now)?;
    let place = evidence.place_of(target);
    let all = evidence.joint_steps(place.files());
    let mut steps: Vec<_> = all.iter().filter(|step| step.time() >= start).collect();
    let total = steps.len();
    evidence.context.cut(&mut steps, limit, "commits", "raise max_commits");
    let name = if let Target::Symbol(symbol) = target {
        evidence.graph.symbols.name.get(*symbol)
    } else {
        ""
    };
    let commits = steps.iter().map(|step| {
        let row = step.history.commits.row(step.commit());
        let mut files: Vec<_> = step.history.files_of(step.commit()).collect();
        files.sort_by_key(|&file| !place.contains(file));
        RecentCommit {
            citation: step.cite(),
            excerpt: excerpt(step.history, step.commit(), None),
            fix: row.fix,
            names_symbol: has_word(row.subject, name) || has_word(row.body, name),
            files: evidence.paths(files),
        }
    });
    Ok(Recent {
        target: place.path(&evidence.graph).to_owned(),
        since: date(start),
        until: date(evidence.now),
        total,
        commits: commits.collect(),
        memories: evidence.memories(target),
        last_change: all.first().filter(|_| total == 0).map(|step| step.cite()),
    })
}
