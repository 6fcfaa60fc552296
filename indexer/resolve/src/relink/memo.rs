//! Keeps the results of numbered pieces of work until what they read has changed.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::reads::{self, Read, Readers};

/// What may no longer be as it was read.
pub(super) enum Stale {
    Everything,
    Only(FxHashSet<Read>),
}

#[derive(Default)]
pub(super) struct Memo<T> {
    pub results: Vec<T>,
    pub readers: Readers,
}

impl<T: Default + Send> Memo<T> {
    /// Does again those of `count` pieces that may be stale, and returns what they gave before.
    pub(super) fn refresh(
        &mut self,
        stale: &Stale,
        count: usize,
        work: impl Fn(usize) -> T + Sync,
    ) -> Vec<(usize, T)> {
        self.results.resize_with(count, T::default);
        let pieces = match stale {
            Stale::Everything => (0..count).collect(),
            Stale::Only(reads) => self.readers.of_any(reads.iter().copied()),
        };
        let done = pieces.into_par_iter().with_max_len(1);
        let done: Vec<_> = done.map(|piece| (piece, reads::record(|| work(piece)))).collect();
        let keep = |(piece, (result, reads))| {
            self.readers.set(piece, reads);
            (piece, std::mem::replace(&mut self.results[piece], result))
        };
        done.into_iter().map(keep).collect()
    }
}
