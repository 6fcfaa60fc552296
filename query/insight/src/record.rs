//! One commit with its message: from the artifact, or from git if the artifact does not have it.

use almanac_format::graph::FileId;
use almanac_format::history::message::{self, Message};
use almanac_format::history::{CommitId, History};

use crate::time::date;
use crate::{Citation, Evidence};

/// Git's shortest ids. Fewer digits are too often a word or a number.
const MIN_HASH_DIGITS: usize = 7;

#[derive(Clone)]
pub struct Record {
    pub citation: Citation,
    pub time: i64,
    pub body: String,
    pub fix: bool,
    /// The paths under the root that it changed, as they were then.
    pub paths: Vec<String>,
    /// `None` for a merge, and for a commit that is older or newer than the stored ones.
    pub stored: Option<CommitId>,
}

pub(crate) fn is_hash(text: &str) -> bool {
    text.len() >= MIN_HASH_DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

impl Record {
    pub(crate) fn of(history: &History, commit: CommitId) -> Self {
        let row = history.commits.row(commit);
        let path = |change| history.changes.path.get(change).to_owned();
        Self {
            citation: Citation::of(history, commit),
            time: row.time.into(),
            body: row.body.to_owned(),
            fix: row.fix,
            paths: history.changes_of(commit).map(path).collect(),
            stored: Some(commit),
        }
    }

    /// The one commit whose id starts with these digits.
    pub(crate) fn by_hash(evidence: &Evidence, digits: &str) -> Option<Self> {
        let digits = Some(digits).filter(|it| is_hash(it))?.to_ascii_lowercase();
        let first = u8::from_str_radix(&digits[..2], 16).ok();
        let stored = evidence.history.as_ref().and_then(|history| {
            let mut named = history.commits.ids().filter(|&commit| {
                history.commits.hash.get(commit).first() == first.as_ref()
                    && history.hex(commit).starts_with(&digits)
            });
            Some(Self::of(history, named.next().filter(|_| named.next().is_none())?))
        });
        stored.or_else(|| Self::from_git(evidence, &digits))
    }

    /// The indexed files that it touched.
    pub(crate) fn files(&self, evidence: &Evidence) -> Vec<FileId> {
        match evidence.history.zip(self.stored) {
            Some((history, commit)) => history.files_of(commit).collect(),
            None => self.paths.iter().filter_map(|path| evidence.graph.file(path)).collect(),
        }
    }

    fn from_git(evidence: &Evidence, digits: &str) -> Option<Self> {
        let git = evidence.context.git();
        let commit = git.commit(digits).ok()?;
        let format = "--format=%ct%x00%aN%x00%B%x00";
        let options = ["-z", "--name-only", "--no-renames", "--relative", "--first-parent"];
        let output =
            git.run("show", &[&options[..], &["--encoding=UTF-8", format, &commit, "--"]].concat());
        let output = output.ok()?;
        let mut fields = output.split('\0');
        let time = fields.next()?.parse().ok()?;
        let author = fields.next()?.to_owned();
        let Message { subject, body } = Message::new(fields.next()?);
        let paths = fields.map(|path| path.trim_start_matches('\n')).filter(|it| !it.is_empty());
        Some(Self {
            time,
            body,
            fix: message::is_fix(&subject),
            citation: Citation {
                commit,
                date: date(time),
                author,
                co_authors: Vec::new(),
                subject,
            },
            paths: paths.map(str::to_owned).collect(),
            stored: None,
        })
    }
}
