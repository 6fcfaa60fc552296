//! Pairs the files that a commit deleted with those that it added, by git's own measure of
//! likeness.
//!
//! `git diff-tree -M` would do it, but its result depends on git's version, settings and
//! attributes, it stops at the first file that a partial clone lacks, and it spends most of its
//! time on vendored code.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use almanac_format::paths::file_name;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::git::ObjectId;

/// Git's default: half of the larger file must be in the other.
const MIN_LIKENESS_PERCENT: u32 = 50;
/// As in git, a file that keeps its name and this much of its text is not compared with the others.
const SAME_NAME_LIKENESS_PERCENT: u32 = 75;
/// Larger files are data rather than source, and are followed only when they move unchanged.
pub(super) const MAX_BLOB_BYTES: usize = 1 << 20;
/// Git compares lines, cut into pieces of this length.
const PIECE_BYTES: usize = 64;
/// Bounds the work for one commit. Past it, only files that keep their name or their bytes are
/// followed.
const MAX_COMPARISONS: usize = 250_000;
/// Updates of these folders add and delete thousands of files, which are seldom indexed.
const THIRD_PARTY_FOLDERS: [&str; 2] = ["vendor", "node_modules"];

pub(super) struct Blob {
    pub path: String,
    pub id: ObjectId,
}

impl Blob {
    fn name(&self) -> &str {
        file_name(&self.path)
    }

    pub(super) fn is_third_party(&self) -> bool {
        self.path.split('/').any(|folder| THIRD_PARTY_FOLDERS.contains(&folder))
    }
}

pub(super) struct Pairing {
    /// The old file and the new.
    pub renamed: Vec<(Blob, Blob)>,
    pub deleted: Vec<Blob>,
    pub added: Vec<Blob>,
    /// Whether a file that had to be compared could not be read.
    pub unsure: bool,
}

/// Each method visits those of the blobs that the clone has.
pub(super) trait Blobs {
    fn sizes(&mut self, ids: &[ObjectId], visit: impl FnMut(ObjectId, usize));
    fn contents(&mut self, ids: &[ObjectId], visit: impl FnMut(ObjectId, Vec<u8>));
}

pub(super) fn pair(deleted: Vec<Blob>, added: Vec<Blob>, blobs: &mut impl Blobs) -> Pairing {
    let mut pairing = Pairing { renamed: Vec::new(), deleted, added, unsure: false };
    if pairing.deleted.is_empty() || pairing.added.is_empty() {
        return pairing;
    }
    pairing.take(pairing.with_equal(|file| Some((file.id, file.name()))));
    pairing.take(pairing.with_equal(|file| Some(file.id)));

    let mut known = Known::default();
    let namesakes = pairing.with_equal(|file| (!file.is_third_party()).then(|| file.name()));
    pairing.compare(namesakes, SAME_NAME_LIKENESS_PERCENT, blobs, &mut known);
    pairing.compare(pairing.remaining(), MIN_LIKENESS_PERCENT, blobs, &mut known);
    pairing
}

/// What has been read of one commit's blobs.
#[derive(Default)]
struct Known {
    sizes: FxHashMap<ObjectId, usize>,
    pieces: FxHashMap<ObjectId, Pieces>,
}

/// Positions in [`Pairing::deleted`] and [`Pairing::added`].
type Pair = (usize, usize);

impl Pairing {
    /// Pairs files that have the same key, in the order of their paths.
    fn with_equal<'a, K: Eq + std::hash::Hash>(
        &'a self,
        key: impl Fn(&'a Blob) -> Option<K>,
    ) -> Vec<Pair> {
        let mut waiting = FxHashMap::<K, Vec<usize>>::default();
        for (old, key) in
            self.deleted.iter().enumerate().rev().filter_map(|(old, file)| Some((old, key(file)?)))
        {
            waiting.entry(key).or_default().push(old);
        }
        let added = self.added.iter().enumerate();
        added.filter_map(|(new, file)| Some((waiting.get_mut(&key(file)?)?.pop()?, new))).collect()
    }

    /// Every pair that is still worth comparing.
    fn remaining(&self) -> Vec<Pair> {
        let own = |files: &[Blob]| {
            (0..files.len()).filter(|&at| !files[at].is_third_party()).collect::<Vec<_>>()
        };
        let deleted = own(&self.deleted);
        let added = own(&self.added);
        if deleted.len() * added.len() > MAX_COMPARISONS {
            return Vec::new();
        }
        deleted.iter().flat_map(|&old| added.iter().map(move |&new| (old, new))).collect()
    }

    /// Takes those of the pairs that are at least this alike. Most are ruled out by their sizes,
    /// and never read.
    fn compare(
        &mut self,
        mut pairs: Vec<Pair>,
        least: u32,
        blobs: &mut impl Blobs,
        Known { sizes, pieces }: &mut Known,
    ) {
        blobs.sizes(&self.ids_missing_from(sizes, &pairs), |id, size| _ = sizes.insert(id, size));
        let size = |file: &Blob| sizes.get(&file.id).copied();
        let before = Vec::from_iter(self.deleted.iter().map(size));
        let after = Vec::from_iter(self.added.iter().map(size));
        self.unsure |=
            pairs.iter().any(|&(old, new)| before[old].is_none() || after[new].is_none());
        pairs.retain(|&(old, new)| {
            before[old].zip(after[new]).is_some_and(|(old, new)| are_comparable(old, new))
        });

        let unread = self.ids_missing_from(pieces, &pairs);
        blobs.contents(&unread, |id, bytes| drop(pieces.insert(id, Pieces::of(&bytes))));
        self.unsure |= unread.iter().any(|id| !pieces.contains_key(id));
        self.take(self.best_first(pairs, least, pieces));
    }

    fn ids_missing_from<T>(&self, known: &FxHashMap<ObjectId, T>, pairs: &[Pair]) -> Vec<ObjectId> {
        let (old, new): (FxHashSet<_>, FxHashSet<_>) = pairs.iter().copied().unzip();
        let files = old
            .into_iter()
            .map(|at| &self.deleted[at])
            .chain(new.into_iter().map(|at| &self.added[at]));
        files.map(|file| file.id).filter(|id| !known.contains_key(id)).collect()
    }

    fn best_first(
        &self,
        pairs: Vec<Pair>,
        least: u32,
        known: &FxHashMap<ObjectId, Pieces>,
    ) -> Vec<Pair> {
        let rank = |(old, new): Pair| {
            let before = &self.deleted[old];
            let after = &self.added[new];
            let percent = known.get(&before.id)?.likeness(known.get(&after.id)?);
            (percent >= least)
                .then(|| (Reverse(percent), before.name() != after.name(), (old, new)))
        };
        let mut ranked: Vec<_> = pairs.into_iter().filter_map(rank).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(.., pair)| pair).collect()
    }

    /// Accepts each pair whose two files are both still free.
    fn take(&mut self, pairs: Vec<Pair>) {
        let mut deleted: Vec<_> = self.deleted.drain(..).map(Some).collect();
        let mut added: Vec<_> = self.added.drain(..).map(Some).collect();
        for (old, new) in pairs {
            if deleted[old].is_some() && added[new].is_some() {
                self.renamed.extend(deleted[old].take().zip(added[new].take()));
            }
        }
        self.deleted.extend(deleted.into_iter().flatten());
        self.added.extend(added.into_iter().flatten());
    }
}

fn are_comparable(one_size: usize, other_size: usize) -> bool {
    let smaller = one_size.min(other_size);
    let larger = one_size.max(other_size);
    smaller > 0
        && larger <= MAX_BLOB_BYTES
        && smaller * 100 >= larger * MIN_LIKENESS_PERCENT as usize
}

/// A file as a sorted bag of the hashes and lengths of its pieces.
struct Pieces {
    pieces: Vec<(u32, u32)>,
    bytes: u32,
}

impl Pieces {
    fn of(bytes: &[u8]) -> Self {
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', bytes).map(|at| at + 1).chain([bytes.len()]);
        let pieces =
            ends.flat_map(|end| bytes[std::mem::replace(&mut start, end)..end].chunks(PIECE_BYTES));
        let hash = |piece: &[u8]| FxBuildHasher.hash_one(piece.trim_ascii_end()) as u32;
        let mut pieces: Vec<_> = pieces.map(|piece| (hash(piece), piece.len() as u32)).collect();
        pieces.sort_unstable();
        Self { pieces, bytes: bytes.len() as u32 }
    }

    /// The percentage of the larger file that the other has too.
    fn likeness(&self, other: &Self) -> u32 {
        let mut left = 0;
        let mut right = 0;
        let mut shared = 0;
        while let (Some(ours), Some(theirs)) = (self.pieces.get(left), other.pieces.get(right)) {
            shared += if ours.0 == theirs.0 { ours.1.min(theirs.1) } else { 0 };
            left += usize::from(ours.0 <= theirs.0);
            right += usize::from(theirs.0 <= ours.0);
        }
        shared * 100 / self.bytes.max(other.bytes).max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id(text: &str) -> ObjectId {
        ObjectId::parse(blake3::hash(text.as_bytes()).to_hex().as_bytes()).unwrap()
    }

    impl Blobs for FxHashMap<ObjectId, &str> {
        fn sizes(&mut self, ids: &[ObjectId], mut visit: impl FnMut(ObjectId, usize)) {
            self.contents(ids, |id, bytes| visit(id, bytes.len()));
        }

        fn contents(&mut self, ids: &[ObjectId], mut visit: impl FnMut(ObjectId, Vec<u8>)) {
            ids.iter().filter(|id| self[id] != "?").for_each(|id| visit(*id, self[id].into()));
        }
    }

    /// Files are `(path, text)`; a text of `?` is missing from the clone.
    fn check(
        deleted: &[(&str, &str)],
        added: &[(&str, &str)],
        expected: &[(&str, &str)],
    ) -> Pairing {
        let blobs = |files: &[(&str, &str)]| {
            files.iter().map(|&(path, text)| Blob { path: path.to_owned(), id: id(text) }).collect()
        };
        let mut clone: FxHashMap<_, _> =
            deleted.iter().chain(added).map(|&(_, text)| (id(text), text)).collect();
        let pairing = pair(blobs(deleted), blobs(added), &mut clone);
        let found: Vec<_> =
            pairing.renamed.iter().map(|(old, new)| (&*old.path, &*new.path)).collect();
        assert_eq!(found, expected);
        assert_eq!(pairing.added.len() + found.len(), added.len());
        pairing
    }

    #[test]
    fn equal_files_keep_their_names() {
        check(
            &[("a/x", "1"), ("a/y", "1")],
            &[("b/w", "1"), ("b/x", "1")],
            &[("a/x", "b/x"), ("a/y", "b/w")],
        );
    }

    #[test]
    fn the_closest_file_wins_and_a_rewrite_is_no_rename() {
        check(
            &[("old", "a\nb\nc\nd\n")],
            &[("half", "a\nb\ny\nz\n"), ("most", "a\nb\nc\nz\n")],
            &[("old", "most")],
        );
        check(&[("a/x", "a\nb\nc\nd\n")], &[("b/x", "a\nx\ny\nz\n")], &[]);
    }

    #[test]
    fn a_missing_file_is_reported() {
        assert!(check(&[("old", "?")], &[("new", "a\n")], &[]).unsure);
    }
}
