//! Records what a piece of work reads, so that it need be done again only when that has changed.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;

use almanac_format::graph::FileId;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Read {
    /// Any of its facts.
    File(FileId),
    /// The members of all types that have a name with this hash, even if there are none.
    Members(u32),
    /// The edges that lead into a file.
    EdgesInto(FileId),
}

thread_local! {
    /// Most reads are of the same file as the one before.
    static LAST: Cell<Option<Read>> = const { Cell::new(None) };
    static OPEN: RefCell<Option<FxHashSet<Read>>> = const { RefCell::new(None) };
}

impl Read {
    pub fn members(name: &str) -> Self {
        Self::Members(FxBuildHasher.hash_one(name) as u32)
    }

    /// Adds it to this thread's record, if one is open.
    #[inline(never)]
    pub fn note(self) {
        if LAST.replace(Some(self)) != Some(self) {
            OPEN.with_borrow_mut(|open| open.as_mut().map(|reads| reads.insert(self)));
        }
    }
}

/// With what the work has read, sorted. The work must stay on its thread.
pub fn record<T>(work: impl FnOnce() -> T) -> (T, Box<[Read]>) {
    LAST.set(None);
    assert!(OPEN.replace(Some(FxHashSet::default())).is_none(), "recorded work starts no other");
    let result = work();
    let mut reads: Box<[_]> = OPEN.take().into_iter().flatten().collect();
    reads.sort_unstable();
    (result, reads)
}

/// Who has read what, among numbered pieces of work.
#[derive(Default)]
pub struct Readers {
    reads: Vec<Box<[Read]>>,
    /// Each list is sorted.
    by_read: FxHashMap<Read, Vec<u32>>,
}

impl Readers {
    /// In order.
    pub fn of(&self, read: Read) -> impl Iterator<Item = usize> + Clone {
        self.by_read.get(&read).into_iter().flatten().map(|&reader| reader as usize)
    }

    /// In order, each once.
    pub fn of_any(&self, reads: impl Iterator<Item = Read>) -> Vec<usize> {
        let mut readers: Vec<_> = reads.flat_map(|read| self.of(read)).collect();
        readers.sort_unstable();
        readers.dedup();
        readers
    }

    pub fn set(&mut self, reader: usize, reads: Box<[Read]>) {
        self.reads.resize_with(self.reads.len().max(reader + 1), Box::default);
        let before = std::mem::replace(&mut self.reads[reader], reads);
        let now = &self.reads[reader];
        let reader = reader as u32;
        for read in before.iter().filter(|read| now.binary_search(read).is_err()) {
            self.by_read.entry(*read).or_default().retain(|&other| other != reader);
        }
        for read in now.iter().filter(|read| before.binary_search(read).is_err()) {
            let readers = self.by_read.entry(*read).or_default();
            readers.insert(readers.partition_point(|&other| other < reader), reader);
        }
    }
}
