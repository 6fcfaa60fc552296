//! Keeps the index up with the checkout: by an overlay where that will do, and else by a build.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use almanac_format::overlay;
use almanac_host::catch_up::Answer;
use almanac_host::layout;
use almanac_host::platform::Stamp;
use almanac_host::terminal::{tell, warn};

use crate::build::{self, Live, Tuning};

/// An overlay is built into the artifact after a pause a hundred times as long as that takes, so
/// that hardly any edit has to wait for it.
const PAUSE_FOR_EACH_FILE: Duration = Duration::from_millis(20);
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);

pub(super) struct Keeper {
    job: build::Request,
    /// A complaint is not repeated while it lasts.
    reported: Vec<String>,
    live: Option<Live>,
    /// Of the artifact and its overlay, as they were left.
    stamps: [Option<Stamp>; 2],
    /// For the calls that come while nothing changes.
    pub answer: Answer,
}

impl Keeper {
    pub(super) fn new(root: &Path, tuning: Tuning) -> Self {
        // Flags may differ from those that made the artifact, so with any the first build is never
        // spared.
        let refresh = tuning.model.is_none() && tuning.history.is_none() && !tuning.line_history;
        let repo = root.to_owned();
        let job = build::Request { repo, tuning, refresh, keep: true, ..Default::default() };
        Self { job, reported: Vec::new(), live: None, stamps: [None; 2], answer: Answer::CaughtUp }
    }

    /// With `rewrite`, even if the commit and the files are the artifact's. The next edit may mend
    /// what makes it fail.
    pub(super) fn build(&mut self, rewrite: bool) {
        self.live = None;
        self.job.rewrite = rewrite;
        let [mut artifact, _] = self.stamps_now();
        let complaints = match build::run(&self.job) {
            Ok(summary) => {
                if summary.written {
                    tell(summary.headline());
                    [artifact, _] = self.stamps_now();
                }
                let start = |files| Live::start(&self.job.repo, &self.job.tuning, files);
                let explain = |why: &_| tracing::info!("each edit takes a build: {why:#}");
                self.live = summary.kept.and_then(|files| start(files).inspect_err(explain).ok());
                self.answer = Answer::CaughtUp;
                summary.warnings
            }
            Err(error) => {
                self.answer = Answer::Failed(format!("{error:#}"));
                vec![format!("the artifact is not refreshed: {error:#}")]
            }
        };
        complaints.iter().filter(|complaint| !self.reported.contains(complaint)).for_each(warn);
        self.reported = complaints;
        self.stamps = [artifact, self.stamps_now()[1]];
        self.job.refresh = true;
    }

    /// Returns whether the index now has what is at these paths. If not, that takes a build.
    pub(super) fn take_in(&mut self, paths: &BTreeSet<PathBuf>) -> bool {
        let Some(live) = &mut self.live else { return false };
        match live.take_in(paths) {
            Ok(None) => true,
            Ok(Some(line)) => {
                self.stamps[1] = self.stamps_now()[1];
                tell(line);
                true
            }
            Err(why) => {
                tracing::info!("this takes a build: {why:#}");
                false
            }
        }
    }

    /// How long after the last edit to build, if there is an overlay.
    pub(super) fn pause_before_build(&self) -> Option<Duration> {
        let files = self.live.as_ref().filter(|_| self.stamps[1].is_some())?.files();
        Some(SHORTEST_PAUSE + PAUSE_FOR_EACH_FILE * files as u32)
    }

    /// Whether an event at this path shows that something else has replaced or removed the index,
    /// which may then lack the local changes.
    pub(super) fn is_disturbed_by(&self, path: &Path) -> bool {
        self.paths().iter().any(|own| own == path) && self.stamps_now() != self.stamps
    }

    fn paths(&self) -> [PathBuf; 2] {
        let artifact = layout::index(&self.job.repo);
        let overlay = overlay::path_beside(&artifact);
        [artifact, overlay]
    }

    fn stamps_now(&self) -> [Option<Stamp>; 2] {
        self.paths().map(|path| path.metadata().ok().map(|file| Stamp::of(&file)))
    }
}
