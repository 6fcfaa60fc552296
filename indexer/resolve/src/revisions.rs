//! The facts of files as they were saved later. None is ever dropped, so the tables that were made
//! of earlier ones can stay.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use almanac_format::graph::FileId;
use almanac_format::table::Id;

use crate::facts::FileFacts;

/// This bounds the memory that they take.
const MAX_REVISIONS: usize = 500;

pub struct Revisions {
    /// The first stays empty.
    all: Vec<OnceLock<Arc<FileFacts>>>,
    /// By file, a position among those.
    newest: Vec<AtomicUsize>,
}

impl Revisions {
    /// For this many files.
    pub fn new(files: usize) -> Self {
        Self {
            all: vec![OnceLock::new(); 1 + MAX_REVISIONS],
            newest: (0..files).map(|_| AtomicUsize::new(0)).collect(),
        }
    }

    #[inline]
    pub(crate) fn newest(&self, file: FileId) -> Option<&FileFacts> {
        self.all[self.newest[file.index()].load(Ordering::Acquire)].get().map(|facts| &**facts)
    }

    /// `None` if there is no room for more.
    pub(crate) fn add(&self, file: FileId, facts: Arc<FileFacts>) -> Option<()> {
        let free = 1 + self.all[1..].partition_point(|slot| slot.get().is_some());
        self.all.get(free)?.set(facts).ok()?;
        self.newest[file.index()].store(free, Ordering::Release);
        Some(())
    }
}
