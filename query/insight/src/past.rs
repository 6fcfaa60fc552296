//! The commits of a subject: those of its lines where they can be followed, else of its file.

use std::ops::Range;

use almanac_engine::target::Place;
use almanac_format::graph::FileId;
use almanac_format::history::{ChangeKind, History};
use almanac_host::git;
use anyhow::Result;

use crate::lines::{End, Excerpt, Trail, Versions, carry};
use crate::step::Step;
use crate::{Evidence, Record, Subject};

/// How many commits git is asked for, of lines that no stored commit has changed.
const MAX_OLDER: usize = 2;
const REMEDY: &str = "ask in a full clone, or build in one with `--line-history`";

almanac_format::vocabulary! {
    /// What an answer's commits changed.
    pub enum Scope {
        File = 0 as "file",
        Folder = 1 as "folder",
        Lines = 2 as "lines",
    }
}

/// Each list has the newest first.
pub(crate) struct Past<'a> {
    pub scope: Scope,
    /// What the commits are of, as answers name it.
    pub name: String,
    pub steps: Vec<Step<'a>>,
    /// Renames, and moves between files, each with the path before.
    pub moves: Vec<(Step<'a>, &'a str)>,
    /// From git, for lines that are older than all stored commits, or that a merge wrote.
    pub older: Vec<Record>,
    /// Whether the oldest of these commits is the one that created it.
    pub is_whole: bool,
}

impl<'a> Past<'a> {
    /// The answer will say so if the file has to speak for some lines.
    pub(crate) fn of(evidence: &'a Evidence<'a>, subject: &Subject) -> Result<Self> {
        if let (Some(history), Some((file, lines))) = (&evidence.history, &subject.lines)
            && let Some(past) =
                Self::of_lines(evidence, history, &subject.name, *file, lines.clone())?
        {
            return Ok(past);
        }
        Ok(Self::of_place(evidence, &evidence.place_of(&subject.target)))
    }

    pub(crate) fn of_place(evidence: &'a Evidence<'a>, place: &Place) -> Self {
        let is_file = matches!(place, Place::File(_));
        let steps = evidence.joint_steps(place.files());
        let renames = steps.iter().filter(|_| is_file).map(|&step| (step, step.change().from));
        let is_new = |file| {
            evidence.steps(file).next_back().is_some_and(|it| it.kind() == ChangeKind::Added)
        };
        Self {
            scope: if is_file { Scope::File } else { Scope::Folder },
            name: place.path(&evidence.graph).to_owned(),
            moves: renames.filter(|(_, from)| !from.is_empty()).collect(),
            steps,
            older: Vec::new(),
            is_whole: !evidence.is_cut() || place.files().all(is_new),
        }
    }

    fn of_lines(
        evidence: &Evidence,
        history: &'a History<'a>,
        name: &str,
        file: FileId,
        lines: Range<usize>,
    ) -> Result<Option<Self>> {
        let context = evidence.context;
        let manifest = context.artifact()?.manifest();
        let path = evidence.path(file);
        let mut versions = Versions::new(evidence)?;
        let mut lines = Excerpt::new(versions.of_text(&context.source(file)?), lines);
        let tip = manifest.commit.as_deref().filter(|it| crate::record::is_hash(it));
        if let Some(committed) =
            tip.filter(|_| manifest.dirty).and_then(|it| versions.committed(it, path))
        {
            let carried = carry(&lines, &committed);
            // A masked credential differs from git's text too.
            let is_masked = || {
                context.source(file).is_ok_and(|text| text.contains(almanac_format::secrets::MASK))
            };
            if carried.is_changed && !is_masked() {
                context.warn(format!("{name} has edits that are not committed."));
            }
            lines = carried.excerpt.unwrap_or_else(|| Excerpt::new(committed, 0..0));
        }
        let range = lines.range.clone();
        let trail = Trail::of(history, &mut versions, file, lines)?;
        let is_unread = trail.end == End::Unreadable && !range.is_empty();
        if is_unread && trail.touches.is_empty() {
            let is_old = history.changes.blobs.is_empty();
            let remedy = if is_old { "build the index again" } else { REMEDY };
            context.warn_first(format!(
                "This speaks for all of {path}, not for {name}: the file's old versions are not at \
                 hand; {remedy}."
            ));
            return Ok(None);
        }
        if is_unread {
            context.warn_first(format!("Older commits of {name} may be missing: {REMEDY}."));
        }
        let is_uncommitted = range.is_empty();
        let asks_git = trail.touches.is_empty() && !is_uncommitted;
        let older = tip.filter(|_| asks_git).map(|tip| older(evidence, tip, path, range));
        let older = older.unwrap_or_default();
        Ok(Some(Self {
            scope: Scope::Lines,
            name: name.to_owned(),
            steps: trail.touches.into_iter().map(|touch| Step { history, touch }).collect(),
            moves: trail
                .moves
                .into_iter()
                .map(|(touch, from)| (Step { history, touch }, from))
                .collect(),
            is_whole: trail.end == End::Created
                || (1..MAX_OLDER).contains(&older.len())
                || is_uncommitted,
            older,
        }))
    }

    pub(crate) fn len(&self) -> usize {
        self.steps.len() + self.older.len()
    }

    pub(crate) fn records(&self) -> impl DoubleEndedIterator<Item = Record> {
        let stored = self.steps.iter().map(|step| Record::of(step.history, step.commit()));
        stored.chain(self.older.iter().cloned())
    }
}

/// This walks all of git's history, which takes a second in a large repository.
fn older(evidence: &Evidence, tip: &str, path: &str, lines: Range<usize>) -> Vec<Record> {
    // There, the oldest commit seems to have written every line.
    let folder = git::common_folder_of(evidence.context.root());
    if folder.is_none_or(|folder| folder.join("shallow").exists()) {
        return Vec::new();
    }
    let lines = format!("-L{},{}:{path}", lines.start + 1, lines.end);
    let count = format!("--max-count={MAX_OLDER}");
    let log =
        evidence.context.git().run("log", &[&lines, &count, "--no-patch", "--format=%H", tip]);
    log.unwrap_or_default().lines().filter_map(|hash| Record::by_hash(evidence, hash)).collect()
}
