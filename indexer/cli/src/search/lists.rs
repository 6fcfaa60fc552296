//! Builds the inverted index of a repository that is too large for a scan of all vectors.

use almanac_format::container::ContainerWriter;
use almanac_format::graph::GraphRows;
use almanac_format::vectors::{Code, lists};
use almanac_format::words::Words;
use anyhow::Result;
use rayon::prelude::*;

use super::analyser::Analyser;
use super::bucket::path_vector;

/// With fewer files, a scan of all vectors takes under a millisecond.
const MIN_FILES: usize = 10_000;
const FILES_PER_LIST: usize = 64;
/// Each list costs the build a scan of all vectors.
const MAX_LISTS: usize = 1024;
/// Fewer lists would leave too much to each.
const MIN_LISTS: usize = 48;
/// So many codes stay in the processor's cache while each centroid passes over them.
const BATCH: usize = 1024;

pub(super) struct Lists {
    centroids: Vec<Code>,
    homes: Vec<usize>,
}

impl Lists {
    /// The centroids are those of the files' paths. No edit moves them, so an overlay answers as a
    /// build would.
    pub(super) fn of(graph: &GraphRows, words: Words, codes: &[Code]) -> Result<Option<Self>> {
        let indexed = graph.files.iter().filter(|file| file.skipped.is_empty());
        let files = indexed.clone().count();
        if files < MIN_FILES {
            return Ok(None);
        }
        let mut analyser = Analyser::new(Some(words));
        let mut samples =
            Vec::from_iter(indexed.map(|file| Code::of(&path_vector(&mut analyser, file.path))));
        samples.sort_unstable_by(|one, other| one.as_bytes().cmp(other.as_bytes()));
        samples.dedup();
        let count = (files / FILES_PER_LIST).min(MAX_LISTS).min(samples.len());
        if count < MIN_LISTS {
            return Ok(None);
        }
        let centroids = almanac_native::centroids::train(&samples, count)?;
        let homes = codes.par_chunks(BATCH).flat_map_iter(|it| lists::assign(&centroids, it));
        let mut homes: Vec<_> = homes.collect();
        let mut own = 0;
        for symbols in graph.symbols.chunk_by(|one, other| one.file == other.file) {
            homes[own] = count;
            own += symbols.len();
        }
        Ok(Some(Self { centroids, homes }))
    }

    pub(super) fn write(
        &self,
        codes: &[Code],
        out: &mut ContainerWriter,
    ) -> almanac_format::Result<()> {
        lists::write(&self.centroids, codes, &self.homes, out)
    }
}
