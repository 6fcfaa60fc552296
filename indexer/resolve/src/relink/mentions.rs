//! Finds the files whose facts have a name.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use almanac_format::graph::FileId;
use almanac_format::table::Id;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::Project;
use crate::facts::{FileFacts, words_of};

pub(super) struct Mentions {
    /// The hashes of the words that the files had at the start. Most new names are not among them,
    /// and so can only be in a file that was edited since.
    known: FxHashSet<u64>,
    pub edited: BTreeSet<FileId>,
}

impl Mentions {
    pub(super) fn new(project: &Project) -> Self {
        let words = project.indexed().flat_map(|(_, facts)| facts.words());
        let mut known = FxHashSet::default();
        words.for_each(|word| _ = known.insert(FxBuildHasher.hash_one(word)));
        Self { known, edited: BTreeSet::new() }
    }

    pub(super) fn of(&self, project: &Project, names: &FxHashSet<&str>) -> Vec<FileId> {
        let is_known = |word| self.known.contains(&FxBuildHasher.hash_one(word));
        let suspects: Vec<_> = match names.iter().any(|name| words_of(name).all(is_known)) {
            true => (0..project.files.len()).map(FileId::at).collect(),
            false => self.edited.iter().copied().collect(),
        };
        let is_in = FileFacts::finder(names.iter().copied());
        let has_one = |&file: &FileId| project.is_indexed(file) && is_in(project.facts(file));
        suspects.into_par_iter().filter(has_one).collect()
    }
}
