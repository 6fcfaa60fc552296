//! Builds the sections that search reads: text and vectors.

mod analyser;
mod bucket;
mod lists;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use almanac_format::container::ContainerWriter;
use almanac_format::frames::FrameRow;
use almanac_format::graph::{GraphRows, SymbolRow};
use almanac_format::table::Id;
use almanac_format::vectors::{Code, Vector};
use almanac_format::words::Words;
use almanac_format::{Artifact, text, vectors};
use analyser::Analyser;
use anyhow::Result;
use bucket::Bucket;
pub(crate) use bucket::Built;
use lists::Lists;
use rayon::prelude::*;

use crate::model::Table;

/// The sections, ready to be written.
pub(crate) struct Index<'a> {
    graph: &'a GraphRows<'a>,
    buckets: Vec<(Bucket<'a>, Built<'a>)>,
    /// `None` without a word table.
    faiss_file: Option<Vec<u8>>,
    lists: Option<Lists>,
}

impl<'a> Index<'a> {
    /// `sources` has a row for each file of the graph. Buckets that `base` has unchanged are taken
    /// from it.
    pub(crate) fn build(
        graph: &'a GraphRows,
        sources: &[FrameRow<'a>],
        table: Option<&'a Table>,
        base: Option<&'a Artifact>,
    ) -> Result<Self> {
        let word_table = table.map(Table::words).transpose()?;
        // An analyser remembers every token that it has seen, so each is passed on from bucket to
        // bucket.
        let idle = Mutex::new(Vec::new());
        let reused = AtomicUsize::new(0);
        let build = |bucket: &Bucket| {
            if let Some(built) = base.and_then(|base| bucket.find_in(base).ok().flatten()) {
                reused.fetch_add(1, Ordering::Relaxed);
                return Ok(built);
            }
            let waiting = idle.lock().ok().and_then(|mut idle| idle.pop());
            let mut analyser = waiting.unwrap_or_else(|| Analyser::new(word_table));
            let built = bucket.build(&mut analyser);
            if let Ok(mut idle) = idle.lock() {
                idle.push(analyser);
            }
            built
        };
        // The heaviest go first, so that no thread is left alone with one at the end.
        let mut waiting: Vec<_> = Bucket::deal(graph, sources, table.map_or("", Table::hash))
            .into_iter()
            .enumerate()
            .collect();
        waiting.sort_by_cached_key(|(_, bucket)| Reverse(bucket.weight()));
        let built = waiting
            .into_iter()
            .par_bridge()
            .map(|(at, bucket)| Ok((at, build(&bucket).map(|it| (bucket, it))?)));
        let buckets: Vec<_> = built.collect::<Result<BTreeMap<_, _>>>()?.into_values().collect();
        drop(idle);
        let reused = reused.into_inner();
        tracing::info!(built = buckets.len() - reused, reused, "text segments");
        let Some(words) = word_table else {
            return Ok(Self { graph, buckets, faiss_file: None, lists: None });
        };
        let codes = codes(graph, &buckets);
        let faiss_file = Some(almanac_native::vector_index::to_bytes(&codes)?);
        Ok(Self { graph, buckets, faiss_file, lists: Lists::of(graph, words, codes)? })
    }

    pub(crate) fn write(&self, out: &mut ContainerWriter) -> almanac_format::Result<()> {
        let segments = self
            .buckets
            .iter()
            .map(|(bucket, built)| (&bucket.key[..], &built.segment, &bucket.symbols[..]));
        let files: Vec<_> = self.graph.symbols.iter().map(|symbol| symbol.file).collect();
        text::write(&segments.collect::<Vec<_>>(), &files, out)?;
        self.faiss_file.iter().try_for_each(|file| out.add(vectors::SECTION, file))?;
        self.lists.iter().try_for_each(|lists| lists.write(out))
    }
}

/// The documents and vectors of one file's definitions.
pub(crate) fn of_file(
    path: &str,
    source: FrameRow,
    symbols: &[SymbolRow],
    words: Option<Words>,
) -> Result<Built<'static>> {
    Bucket::of_file(path, source, symbols).build(&mut Analyser::new(words))
}

/// One for each symbol.
fn codes(graph: &GraphRows, buckets: &[(Bucket, Built)]) -> Vec<Code> {
    let mut codes = vec![Code::of(&Vector::ZERO); graph.symbols.len()];
    for (symbol, code) in
        buckets.iter().flat_map(|(bucket, built)| bucket.symbols.iter().zip(&built.codes))
    {
        codes[symbol.index()] = *code;
    }
    codes
}
