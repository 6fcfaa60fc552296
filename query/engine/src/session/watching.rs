//! Has a call wait for the watcher, so that its answer holds the edits that came before it.

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use almanac_host::catch_up::{Answer, Request, is_watched};

/// Several times what an edit takes in a repository of a million lines.
const PATIENCE: Duration = Duration::from_secs(5);
/// For another process's watcher: enough for an edit, and not for a build.
const SHORT_PATIENCE: Duration = Duration::from_millis(250);
const BEHIND: &str = "The watcher is still building, so the newest edits may be missing.";

#[derive(Default)]
pub(super) struct Watching {
    /// One that was given up on. Until it is answered, no other call waits.
    overdue: Mutex<Option<Request>>,
}

impl Watching {
    /// The error is a sentence on why the artifact may lack some edits.
    pub(super) fn catch_up(&self, root: &Path) -> Result<(), String> {
        self.ask(root, PATIENCE)
    }

    /// Whether a watcher that somebody else started has every edit. It answers sooner than a look
    /// at each file does.
    pub(super) fn is_vouched_for(&self, root: &Path) -> bool {
        is_watched(root) && self.ask(root, SHORT_PATIENCE).is_ok()
    }

    fn ask(&self, root: &Path, patience: Duration) -> Result<(), String> {
        let mut overdue = self.overdue.lock().unwrap_or_else(PoisonError::into_inner);
        overdue.take_if(|request| request.wait(Duration::ZERO).is_some());
        if overdue.is_some() {
            return Err(BEHIND.to_owned());
        }
        drop(overdue);
        let request = Request::make(root)
            .map_err(|error| format!("The watcher cannot be reached: {error}."))?;
        match request.wait(patience) {
            Some(Answer::CaughtUp) => Ok(()),
            Some(Answer::Failed(reason)) => Err(format!("The index lacks new edits: {reason}.")),
            None => {
                *self.overdue.lock().unwrap_or_else(PoisonError::into_inner) = Some(request);
                Err(BEHIND.to_owned())
            }
        }
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let overdue = self.overdue.get_mut().unwrap_or_else(PoisonError::into_inner);
        overdue.take().into_iter().for_each(Request::withdraw);
    }
}
