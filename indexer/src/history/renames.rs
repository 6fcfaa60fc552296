//! Pairs the files that a commit deleted with those that it added, by git's own measure of likeness.
//!
//! `git diff-tree -M` would do it, but its result depends on git's version, settings and attributes, it stops at the
//! first file that a partial clone lacks, and it spends most of its time on vendored code.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::git::ObjectId;
use crate::resolve::file_name;

/// Git's default: half of the larger file must be in the other.
const MIN_LIKENESS_PERCENT: u32 = 50;
/// As in git, a file that keeps its name and this much of its text is not compared with the others.
const SAME_NAME_LIKENESS_PERCENT: u32 = 75;
/// Git compares lines, cut into pieces of this length.
const PIECE_BYTES: usize = 64;
/// Bounds the work for one commit. Past it, only files that keep their name or their bytes are followed.
const MAX_COMPARISONS: usize = 250_000;
/// Updates of these folders add and delete thousands of files, which are seldom indexed.
const THIRD_PARTY_FOLDERS: [&str; 2] = ["vendor", "node_modules"];

pub struct Blob {
    pub path: String,
    pub id: ObjectId,
}

impl Blob {
    fn name(&self) -> &str {
        file_name(&self.path)
    }

    fn is_third_party(&self) -> bool {
        self.path.split('/').any(|folder| THIRD_PARTY_FOLDERS.contains(&folder))
    }
}

pub struct Pairing {
    /// The old file and the new.
    pub renamed: Vec<(Blob, Blob)>,
    pub deleted: Vec<Blob>,
    pub added: Vec<Blob>,
    /// Whether a file that had to be compared could not be read.
    pub unsure: bool,
}

/// Takes an object and its bytes, or `None` if the clone lacks them.
type Visit<'a> = &'a mut dyn FnMut(ObjectId, Option<Vec<u8>>);

/// `read` visits each of the objects that it is given.
pub fn pair(deleted: Vec<Blob>, added: Vec<Blob>, mut read: impl FnMut(&[ObjectId], Visit)) -> Pairing {
    let mut pairing = Pairing { renamed: Vec::new(), deleted, added, unsure: false };
    if pairing.deleted.is_empty() || pairing.added.is_empty() {
        return pairing;
    }
    pairing.take(pairing.with_equal(|file| Some((file.id, file.name()))));
    pairing.take(pairing.with_equal(|file| Some(file.id)));

    let mut known = FxHashMap::default();
    let mut compare = |pairing: &mut Pairing, pairs: Vec<Pair>, least| {
        let ids = pairs.iter().flat_map(|&(old, new)| [pairing.deleted[old].id, pairing.added[new].id]);
        let unread: FxHashSet<_> = ids.filter(|id| !known.contains_key(id)).collect();
        read(&Vec::from_iter(unread), &mut |id, bytes| {
            pairing.unsure |= bytes.is_none();
            known.insert(id, Pieces::of(&bytes.unwrap_or_default()));
        });
        pairing.take(pairing.best_first(pairs, least, &known));
    };
    let namesakes = pairing.with_equal(|file| (!file.is_third_party()).then(|| file.name()));
    compare(&mut pairing, namesakes, SAME_NAME_LIKENESS_PERCENT);
    let remaining = pairing.remaining();
    compare(&mut pairing, remaining, MIN_LIKENESS_PERCENT);
    pairing
}

/// Positions in [`Pairing::deleted`] and [`Pairing::added`].
type Pair = (usize, usize);

impl Pairing {
    /// Pairs files that have the same key, in the order of their paths.
    fn with_equal<'a, K: Eq + std::hash::Hash>(&'a self, key: impl Fn(&'a Blob) -> Option<K>) -> Vec<Pair> {
        let mut waiting = FxHashMap::<K, Vec<usize>>::default();
        for (old, key) in self.deleted.iter().enumerate().rev().filter_map(|(old, file)| Some((old, key(file)?))) {
            waiting.entry(key).or_default().push(old);
        }
        let added = self.added.iter().enumerate();
        added.filter_map(|(new, file)| Some((waiting.get_mut(&key(file)?)?.pop()?, new))).collect()
    }

    /// Every pair that is still worth comparing.
    fn remaining(&self) -> Vec<Pair> {
        let own = |files: &[Blob]| (0..files.len()).filter(|&at| !files[at].is_third_party()).collect::<Vec<_>>();
        let (deleted, added) = (own(&self.deleted), own(&self.added));
        if deleted.len() * added.len() > MAX_COMPARISONS {
            return Vec::new();
        }
        deleted.iter().flat_map(|&old| added.iter().map(move |&new| (old, new))).collect()
    }

    fn best_first(&self, pairs: Vec<Pair>, least: u32, known: &FxHashMap<ObjectId, Pieces>) -> Vec<Pair> {
        let rank = |(old, new): Pair| {
            let (before, after) = (&self.deleted[old], &self.added[new]);
            (Reverse(known[&before.id].likeness(&known[&after.id])), before.name() != after.name(), (old, new))
        };
        let mut ranked: Vec<_> = pairs.into_iter().map(rank).filter(|(percent, ..)| percent.0 >= least).collect();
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

/// A file as a sorted bag of the hashes and lengths of its pieces.
struct Pieces {
    pieces: Vec<(u32, u32)>,
    bytes: u32,
}

impl Pieces {
    fn of(bytes: &[u8]) -> Self {
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', bytes).map(|at| at + 1).chain([bytes.len()]);
        let pieces = ends.flat_map(|end| bytes[std::mem::replace(&mut start, end)..end].chunks(PIECE_BYTES));
        let hash = |piece: &[u8]| FxBuildHasher.hash_one(piece.trim_ascii_end()) as u32;
        let mut pieces: Vec<_> = pieces.map(|piece| (hash(piece), piece.len() as u32)).collect();
        pieces.sort_unstable();
        Self { pieces, bytes: bytes.len() as u32 }
    }

    /// The percentage of the larger file that the other has too; 0 if their sizes alone rule out a rename.
    fn likeness(&self, other: &Self) -> u32 {
        let (smaller, larger) = (self.bytes.min(other.bytes), self.bytes.max(other.bytes));
        if smaller == 0 || smaller * 100 < larger * MIN_LIKENESS_PERCENT {
            return 0;
        }
        let (mut left, mut right, mut shared) = (0, 0, 0);
        while let (Some(ours), Some(theirs)) = (self.pieces.get(left), other.pieces.get(right)) {
            shared += if ours.0 == theirs.0 { ours.1.min(theirs.1) } else { 0 };
            left += usize::from(ours.0 <= theirs.0);
            right += usize::from(theirs.0 <= ours.0);
        }
        shared * 100 / larger
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Files are `(path, text)`; a text of `?` is missing from the clone.
    fn check(deleted: &[(&str, &str)], added: &[(&str, &str)], expected: &[(&str, &str)]) -> Pairing {
        let id = |text: &str| ObjectId::parse(blake3::hash(text.as_bytes()).to_hex().as_bytes()).unwrap();
        let blobs = |files: &[(&str, &str)]| {
            files.iter().map(|&(path, text)| Blob { path: path.to_owned(), id: id(text) }).collect()
        };
        let read = |wanted| {
            let (_, text) = deleted.iter().chain(added).find(|(_, text)| id(text) == wanted)?;
            (*text != "?").then(|| text.as_bytes().to_vec())
        };
        let pairing = pair(blobs(deleted), blobs(added), |ids, visit| ids.iter().for_each(|&id| visit(id, read(id))));
        let found: Vec<_> = pairing.renamed.iter().map(|(old, new)| (&*old.path, &*new.path)).collect();
        assert_eq!(found, expected);
        assert_eq!(pairing.added.len() + found.len(), added.len());
        pairing
    }

    #[test]
    fn equal_files_keep_their_names() {
        check(&[("a/x", "1"), ("a/y", "1")], &[("b/w", "1"), ("b/x", "1")], &[("a/x", "b/x"), ("a/y", "b/w")]);
    }

    #[test]
    fn the_closest_file_wins_and_a_rewrite_is_no_rename() {
        check(&[("old", "a\nb\nc\nd\n")], &[("half", "a\nb\ny\nz\n"), ("most", "a\nb\nc\nz\n")], &[("old", "most")]);
        check(&[("a/x", "a\nb\nc\nd\n")], &[("b/x", "a\nx\ny\nz\n")], &[]);
    }

    #[test]
    fn a_missing_file_is_reported() {
        assert!(check(&[("old", "?")], &[("new", "a\n")], &[]).unsure);
    }
}
