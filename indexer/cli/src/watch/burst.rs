//! The changes that the index has yet to take in, and when it should.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::keeper::Keeper;
use super::relevance::Weight;

/// A checkout or a formatter's run is a burst of events; this much silence ends one.
const QUIET: Duration = Duration::from_millis(100);
/// The events of one save come closer together. To read a file too early costs little.
const QUIET_AFTER_SAVE: Duration = Duration::from_millis(4);
/// A tree that never falls silent is still indexed this often.
const LONGEST: Duration = Duration::from_secs(2);

pub(super) struct Burst {
    pub weight: Weight,
    paths: BTreeSet<PathBuf>,
    first: Instant,
    last: Instant,
    /// Whether the paths were found to be more than edits, as they are half-way through some saves.
    is_declined: bool,
}

impl Burst {
    pub(super) fn new() -> Self {
        let now = Instant::now();
        let paths = BTreeSet::new();
        Self { weight: Weight::None, paths, first: now, last: now, is_declined: false }
    }

    pub(super) fn hear(&mut self, path: &Path, weight: Weight) {
        self.weight = self.weight.max(weight);
        self.last = Instant::now();
        self.is_declined = false;
        if self.weight == Weight::Path {
            self.paths.insert(path.to_owned());
        }
    }

    pub(super) fn may_be_edits(&self) -> bool {
        self.weight == Weight::Path && !self.is_declined
    }

    pub(super) fn due(&self) -> Instant {
        let quiet = if self.may_be_edits() { QUIET_AFTER_SAVE } else { QUIET };
        (self.last + quiet).min(self.first + LONGEST)
    }

    /// Returns whether that worked without a build.
    pub(super) fn hand_to(&mut self, keeper: &mut Keeper) -> bool {
        self.is_declined = !(self.may_be_edits() && keeper.take_in(&self.paths));
        !self.is_declined
    }
}
