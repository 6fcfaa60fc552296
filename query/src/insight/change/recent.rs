//! The latest commits to a file, a folder or a symbol's file.

use anyhow::Result;
use serde::Serialize;

use crate::insight::evidence::{DAY, YEAR, date};
use crate::insight::mentions::has_word;
use crate::insight::why::excerpt;
use crate::insight::{Citation, Evidence};
use crate::memory::Note;
use crate::registry::BadCall;
use crate::target::Target;

const UNITS: [(&[&str], i64); 5] = [
    (&["h", "hour", "hours"], DAY / 24),
    (&["d", "day", "days"], DAY),
    (&["w", "week", "weeks"], 7 * DAY),
    (&["m", "mo", "month", "months"], 30 * DAY),
    (&["y", "year", "years"], YEAR),
];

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
    let (start, place) = (start_of(since, evidence.now)?, evidence.place_of(target));
    let all = evidence.joint_steps(place.files());
    let mut steps: Vec<_> = all.iter().filter(|step| step.time() >= start).collect();
    let total = steps.len();
    evidence.context.cut(&mut steps, limit, "commits", "raise max_commits");
    let name = if let Target::Symbol(symbol) = target { evidence.graph.symbols.name.get(*symbol) } else { "" };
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

/// The time that `7d`, `2 weeks` or `2024-05-31` means.
pub fn start_of(since: &str, now: i64) -> Result<i64, BadCall> {
    let since = since.trim().trim_end_matches(" ago").to_lowercase();
    let (number, unit) = since.split_at(since.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(since.len()));
    let seconds = UNITS.iter().find(|(names, _)| names.contains(&unit.trim())).map(|&(_, seconds)| seconds);
    let ago =
        number.parse::<i64>().ok().zip(seconds).map(|(count, it)| now.saturating_sub(count.saturating_mul(it)).max(0));
    let midnight = || format!("{since}T00:00:00Z").parse::<jiff::Timestamp>().ok().map(|time| time.as_second());
    ago.or_else(midnight).ok_or_else(|| BadCall("`since` must be like 36h, 7d, 2w, 3m, 1y or 2024-05-31".into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_periods_and_dates() {
        let starts =
            ["7d", "2 Weeks ago", "1970-01-03", "999999999999999y", "7", "soon"].map(|it| start_of(it, 20 * DAY).ok());
        assert_eq!(starts, [Some(13 * DAY), Some(6 * DAY), Some(2 * DAY), Some(0), None, None]);
    }
}
