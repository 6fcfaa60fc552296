//! Which of the things that were not read could change an answer.
//!
//! `subject` works out what the answer is about, `spot` judges each unread file or folder against
//! that, `edits` each file that has changed since the build, and `probe` looks for names in their
//! bytes.

mod edits;
mod probe;
mod spot;
mod subject;
mod worktree;

use std::collections::{BTreeMap, BTreeSet};

use almanac_format::graph::Unread;
use anyhow::Result;
use probe::Probe;
use spot::Spots;
use subject::Subject;

use super::Context;
use crate::phrase::{clip, listed};

/// The line stays short; `status` has the rest.
const SPOTS_NAMED: usize = 3;
const EDITS_NAMED: usize = 5;
const MAX_SPOT_LETTERS: usize = 160;

/// What a tool's answers rest on, besides the files that they were asked about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Nothing else.
    Own,
    /// Whatever defines or uses the targets.
    Uses,
    /// That, and whatever uses the symbols that the answer lists.
    Chain,
    /// All code in the folder, which is the root if none is named.
    Place,
    /// Whatever uses the symbols that the answer lists, which are its true subject.
    Findings,
    /// Any text that has the query's words.
    Words,
}

/// What a call asked, in the caller's words.
#[derive(Clone)]
pub struct Question {
    pub reach: Reach,
    /// Symbols, files and folders; for [`Reach::Words`], the query.
    pub targets: Vec<String>,
    /// The file or folder to which the call was narrowed.
    pub within: Option<String>,
}

/// What an answer holds of one repository.
#[derive(Default)]
pub struct Shown<'a> {
    pub paths: BTreeSet<&'a str>,
    pub ids: BTreeSet<&'a str>,
    /// Whether nothing was found.
    pub is_empty: bool,
}

impl Question {
    /// As the member with this alias would have been asked it, where `alias:` starts a target.
    fn put_to(&self, alias: &str) -> Self {
        let own = |text: &String| {
            text.strip_prefix(alias)
                .and_then(|rest| rest.strip_prefix(':'))
                .unwrap_or(text)
                .to_owned()
        };
        Self { targets: self.targets.iter().map(own).collect(), ..self.clone() }
    }
}

impl Context {
    /// The line that names the blind spots of the call's answer, in every repository that it read.
    /// `shown` has each one's part under its alias, and that of the call's own under `None`.
    pub fn blind_note(
        &self,
        shown: Option<&BTreeMap<Option<&str>, Shown>>,
    ) -> Result<Option<String>> {
        let Some(question) = self.question() else { return Ok(None) };
        let is_empty = shown.is_some_and(|shown| shown.values().all(|part| part.is_empty));
        let nothing = Shown { is_empty, ..Shown::default() };
        let is_own = |context| self.behind(None).is_some_and(|own| std::ptr::eq(own, context));
        let mut spots = Vec::new();
        let mut edited = Vec::new();
        let mut elsewhere = None;
        for (alias, context) in self.consulted() {
            let part = shown.map(|shown| {
                let own = || shown.get(&None).filter(|_| is_own(context));
                shown.get(&alias).or_else(own).unwrap_or(&nothing)
            });
            let question = alias.map_or_else(|| question.clone(), |alias| question.put_to(alias));
            elsewhere = elsewhere.or_else(|| worktree::note(context.root(), &question));
            let prefix = alias.map(|alias| format!("{alias}:")).unwrap_or_default();
            let changed = context.edits_bearing_on(&question, part)?.into_iter();
            edited.extend(changed.map(|path| format!("{prefix}{path}")));
            let found = context.blind_spots(&question, part)?.into_iter();
            spots.extend(
                found.map(|spot| Unread { path: format!("{prefix}{}", spot.path), ..spot }),
            );
        }
        // The path that was asked for is not here at all, which is all that there is to say.
        let notes = note(&spots).into_iter().chain(note_on_edits(&edited));
        Ok(elsewhere.or_else(|| notes.reduce(|first, second| format!("{first} {second}"))))
    }

    fn edits_bearing_on(&self, question: &Question, shown: Option<&Shown>) -> Result<Vec<&str>> {
        let edited = self.edited()?;
        if edited.is_empty() {
            return Ok(Vec::new());
        }
        let targets = self.targets()?;
        let subject = Subject::of(&targets, question, shown);
        Ok(edits::bearing_on(&targets.graph, &subject, &mut Probe::new(self)?, edited))
    }

    /// What was not read and could change the answer to a question, the likeliest first. If there
    /// is nothing, the answer is complete. Without `shown` it is judged before it is made.
    pub fn blind_spots(&self, question: &Question, shown: Option<&Shown>) -> Result<Vec<Unread>> {
        let targets = self.targets()?;
        let graph = &targets.graph;
        let spots = self.kept()?.get_or_make(|| Ok(Spots::of(graph, self.root())))?;
        if spots.is_empty() {
            return Ok(Vec::new());
        }
        let subject = Subject::of(&targets, question, shown);
        let mut probe = Probe::new(self)?;
        Ok(spots.bearing_on(graph, &subject, &mut probe))
    }
}

fn note(spots: &[Unread]) -> Option<String> {
    let names = spots.iter().map(|spot| clip(&spot.to_string(), MAX_SPOT_LETTERS).into_owned());
    let rest = if spots.len() > SPOTS_NAMED { "; `almanac status` lists them" } else { "" };
    (!spots.is_empty()).then(|| {
        format!(
            "May be incomplete. Not read, or only in part: {}{rest}.",
            listed(names, SPOTS_NAMED)
        )
    })
}

fn note_on_edits(paths: &[String]) -> Option<String> {
    let paths = paths.iter().map(|path| clip(path, MAX_SPOT_LETTERS));
    (paths.len() > 0).then(|| {
        format!(
            "Edited or new since the build, and may change this: {}. `almanac-index build` takes \
             them in.",
            listed(paths, EDITS_NAMED)
        )
    })
}
