//! What the formats of coverage have in common: for each line, whether it ran and under which tests.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

/// The formats that are text.
pub(super) enum Format {
    Lcov,
    GoProfile,
    Xml,
    Json,
}

const OPENINGS: [(&str, Format); 6] = [
    ("TN:", Format::Lcov),
    ("SF:", Format::Lcov),
    ("#", Format::Lcov),
    ("mode:", Format::GoProfile),
    ("<", Format::Xml),
    ("{", Format::Json),
];

impl Format {
    pub(super) fn of(text: &str) -> Option<Self> {
        let text = text.trim_start();
        OPENINGS.into_iter().find(|(opening, _)| text.starts_with(opening)).map(|(_, it)| it)
    }
}

/// A label under which lines ran, which is mostly a test's name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ContextId(u32);

#[derive(Default)]
pub(crate) struct Report {
    pub(super) files: BTreeMap<String, FileReport>,
    /// The folders that its relative paths start from.
    pub(super) roots: Vec<String>,
    pub(super) contexts: FxHashMap<String, ContextId>,
}

#[derive(Default)]
pub(super) struct FileReport {
    /// Each run of lines that can run, by its first and last, and whether it did.
    pub spans: BTreeMap<(u32, u32), bool>,
    pub runs: BTreeSet<(u32, ContextId)>,
    /// False if only the lines that ran are known.
    pub has_misses: bool,
}

impl FileReport {
    pub(super) fn note(&mut self, first: u32, last: u32, ran: bool) {
        if first > 0 {
            *self.spans.entry((first, last.max(first))).or_default() |= ran;
        }
    }

    pub(super) fn last_line(&self) -> u32 {
        self.spans.keys().map(|&(_, last)| last).max().unwrap_or_default()
    }

    pub(super) fn absorb(&mut self, other: Self) {
        other.spans.into_iter().for_each(|((first, last), ran)| self.note(first, last, ran));
        self.runs.extend(other.runs);
        self.has_misses |= other.has_misses;
    }
}

impl Report {
    /// For a format that lists the lines that did not run too.
    pub(super) fn file(&mut self, path: &str) -> &mut FileReport {
        let file = self.files.entry(path.to_owned()).or_default();
        file.has_misses = true;
        file
    }

    /// `None` for the empty label, under which all that is in no test runs.
    pub(super) fn context(&mut self, label: &str) -> Option<ContextId> {
        let next = ContextId(self.contexts.len() as u32);
        (!label.is_empty()).then(|| *self.contexts.entry(label.to_owned()).or_insert(next))
    }

    pub(super) fn absorb(&mut self, other: Self) {
        let renumbered: FxHashMap<_, _> = other
            .contexts
            .iter()
            .filter_map(|(label, &id)| Some((id, self.context(label)?)))
            .collect();
        for (path, mut file) in other.files {
            file.runs = file.runs.iter().map(|(line, id)| (*line, renumbered[id])).collect();
            self.files.entry(path).or_default().absorb(file);
        }
    }
}
