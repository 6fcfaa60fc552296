//! The latest commits to a file, a folder or some lines.

use almanac_engine::target::Target;
use almanac_memory::Note;
use anyhow::Result;
use serde::Serialize;

use crate::mentions::has_word;
use crate::past::Past;
use crate::time::{date, start_of};
use crate::why::excerpt;
use crate::{Citation, Evidence, Record, Scope, Subject};

#[derive(Serialize)]
pub struct Recent {
    /// What these commits are of.
    pub target: String,
    pub scope: Option<Scope>,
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

pub fn commits(
    evidence: &Evidence,
    subject: &Subject,
    since: &str,
    limit: usize,
) -> Result<Recent> {
    let start = start_of(since, evidence.now)?;
    let past = Past::of(evidence, subject)?;
    let stored = past.steps.iter().filter(|step| step.time() >= start);
    let older = past.older.iter().filter(|record| record.time >= start);
    let total = stored.clone().count() + older.clone().count();
    evidence.context.cut(&mut vec![(); total], limit, "commits", "raise max_commits");
    if let Some(horizon) = evidence.horizon().filter(|&it| it > start && !past.is_whole) {
        evidence.context.warn_first(format!("Commits before {} are not indexed.", date(horizon)));
    }
    let records = stored.map(|step| Record::of(step.history, step.commit())).chain(older.cloned());
    Ok(Recent {
        target: past.name.clone(),
        scope: Some(past.scope),
        since: date(start),
        until: date(evidence.now),
        total,
        commits: records
            .take(limit)
            .map(|it| describe(evidence, it, Some(&subject.target)))
            .collect(),
        memories: evidence.memories(&subject.target),
        last_change: past.records().next().filter(|_| total == 0).map(|record| record.citation),
    })
}

/// One commit, whatever its age.
pub fn commit(evidence: &Evidence, record: Record) -> Recent {
    Recent {
        target: record.citation.commit.clone(),
        scope: None,
        since: record.citation.date.clone(),
        until: date(evidence.now),
        total: 1,
        commits: vec![describe(evidence, record, None)],
        memories: Vec::new(),
        last_change: None,
    }
}

fn describe(evidence: &Evidence, record: Record, target: Option<&Target>) -> RecentCommit {
    let name = match target {
        Some(Target::Symbol(symbol)) => evidence.graph.symbols.name.get(*symbol),
        _ => "",
    };
    let mut files = record.files(evidence);
    if let Some(place) = target.map(|target| evidence.place_of(target)) {
        files.sort_by_key(|&file| !place.contains(file));
    }
    RecentCommit {
        excerpt: excerpt(&record.body, None),
        fix: record.fix,
        names_symbol: has_word(&record.citation.subject, name) || has_word(&record.body, name),
        files: evidence.paths(files),
        citation: record.citation,
    }
}
