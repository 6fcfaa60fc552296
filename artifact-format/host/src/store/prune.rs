//! Bounds one repository's share of a store, safely beside other publishers.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use super::pointer::is_hash;
use super::{Pointer, Result, Store};

/// A younger blob that no pointer names may belong to a publisher that is about to write one.
const ORPHAN_GRACE: Duration = Duration::from_secs(60 * 60);

pub struct Pruned {
    pub removed: usize,
    /// How many were left because nothing shows whose they are.
    pub unclaimed: usize,
}

/// A pointer as it lies in the store.
struct Filed {
    key: String,
    text: String,
    pointer: Pointer,
}

impl Store {
    /// Removes all but the `keep` newest artifacts of the repository that published `own`, and
    /// never `own`. Every publisher ranks them the same way, so two that race cannot remove each
    /// other's.
    ///
    /// A pointer that names no repository is this one's if its commit is among `commits`, or if the
    /// index has a name that the user chose.
    pub fn prune(
        &self,
        keep: usize,
        own: &Pointer,
        commits: impl FnOnce() -> BTreeSet<String>,
    ) -> Result<Pruned> {
        let store = self.backend.writable()?;
        let blobs = self.retrying(|| store.list(&self.blobs()))?;
        let (mut pointers, are_all_read) = self.all_pointers()?;
        pointers.sort_by_cached_key(|it| Reverse((it.pointer.published, it.key.clone())));

        let commits = LazyCell::new(commits);
        let is_ours = |pointer: &Pointer| {
            let is_claimed = || match pointer.owner.origin {
                None => self.is_named || commits.contains(&pointer.commit),
                Some(_) => false,
            };
            pointer.owner.is(&own.owner).or_else(|| is_claimed().then_some(true))
        };
        let unclaimed = pointers.iter().filter(|it| is_ours(&it.pointer).is_none()).count();
        let (ours, theirs): (Vec<_>, Vec<_>) =
            pointers.iter().partition(|it| is_ours(&it.pointer) == Some(true));
        let (newest, older) = ours.split_at(keep.min(ours.len()));
        let (spared, dropped): (Vec<&Filed>, Vec<&Filed>) =
            older.iter().partition(|it| it.pointer.commit == own.commit);

        for gone in &dropped {
            // A pull looks for a second pointer to a commit only where it finds a first.
            let is_first = gone.key == self.pointer_key(&gone.pointer.commit);
            let heir =
                theirs.iter().find(|it| is_first && it.pointer.commit == gone.pointer.commit);
            if let Some(heir) = heir {
                self.retrying(|| store.put(&gone.key, heir.text.as_bytes()))?;
            }
            self.retrying(|| store.delete(&heir.unwrap_or(gone).key))?;
        }

        let blob_of = |filed: &&Filed| self.blob_key(&filed.pointer);
        let wanted: BTreeSet<_> =
            newest.iter().chain(&spared).chain(&theirs).map(blob_of).collect();
        let released: BTreeSet<_> = dropped.iter().map(blob_of).collect();
        for blob in blobs.iter().filter(|blob| !wanted.contains(&blob.key)) {
            let age = blob.modified.and_then(|time| time.elapsed().ok());
            let is_abandoned = are_all_read && age.is_some_and(|age| age > ORPHAN_GRACE);
            if is_abandoned || released.contains(&blob.key) {
                self.retrying(|| store.delete(&blob.key))?;
            }
        }
        Ok(Pruned { removed: dropped.len(), unclaimed })
    }

    /// Also whether each was understood. One that was not may name any blob.
    fn all_pointers(&self) -> Result<(Vec<Filed>, bool)> {
        let folder = self.pointers();
        let mut pointers = Vec::new();
        let mut are_all_read = true;
        for object in self.retrying(|| self.backend.writable()?.list(&folder))? {
            let commit = object.key.strip_prefix(&folder).and_then(|name| name.split('-').next());
            if commit.is_some_and(is_hash)
                && let Some(text) = self.small_text(&object.key)?
            {
                match Pointer::parse(&text, None) {
                    Ok(pointer) => pointers.push(Filed { key: object.key, text, pointer }),
                    Err(_) => are_all_read = false,
                }
            }
        }
        Ok((pointers, are_all_read))
    }
}
