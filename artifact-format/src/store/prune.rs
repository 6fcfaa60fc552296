//! Bounds a store, safely beside other publishers.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use super::error::with_retries;
use super::pointer::is_hash;
use super::{Pointer, Result, Store};

/// A younger blob that no pointer names may belong to a publisher that is about to write one.
const ORPHAN_GRACE: Duration = Duration::from_secs(60 * 60);

impl Store {
    /// Removes all but the `keep` newest artifacts of this index, and never `own`. Returns how many
    /// went.
    ///
    /// Every publisher ranks them the same way, so two that race cannot remove each other's.
    pub fn prune(&self, keep: usize, own: &Pointer) -> Result<usize> {
        let store = self.backend.writable()?;
        let blobs = with_retries(|| store.list(&self.blobs()))?;
        let mut pointers = self.all_pointers()?;
        pointers.sort_by_cached_key(|(key, pointer)| Reverse((pointer.published, key.clone())));
        let (kept, dropped): (Vec<_>, Vec<_>) = pointers
            .iter()
            .enumerate()
            .partition(|(rank, (_, pointer))| *rank < keep || pointer.commit == own.commit);
        let blobs_of = |pointers: &[(usize, &(String, Pointer))]| -> BTreeSet<_> {
            pointers.iter().map(|(_, (_, pointer))| self.blob_key(pointer)).collect()
        };
        let wanted = blobs_of(&kept);
        let released = blobs_of(&dropped);

        for (_, (key, _)) in &dropped {
            with_retries(|| store.delete(key))?;
        }
        for blob in blobs.iter().filter(|blob| !wanted.contains(&blob.key)) {
            let is_abandoned = blob
                .modified
                .and_then(|time| time.elapsed().ok())
                .is_some_and(|age| age > ORPHAN_GRACE);
            if is_abandoned || released.contains(&blob.key) {
                with_retries(|| store.delete(&blob.key))?;
            }
        }
        Ok(dropped.len())
    }

    /// With their keys. What is no pointer is not ours to remove, and is left out.
    fn all_pointers(&self) -> Result<Vec<(String, Pointer)>> {
        let folder = self.pointers();
        let mut pointers = Vec::new();
        for object in with_retries(|| self.backend.writable()?.list(&folder))? {
            if object.key.strip_prefix(&folder).is_some_and(is_hash)
                && let Some(text) = self.pointer_text(&object.key)?
                && let Ok(pointer) = Pointer::parse(&text, None)
            {
                pointers.push((object.key, pointer));
            }
        }
        Ok(pointers)
    }
}
