//! Builds the sections that search reads: text and vectors.

mod analyser;
mod bucket;
mod lists;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use almanac_format::container::ContainerWriter;
use almanac_format::frames::FrameRow;
use almanac_format::graph::{GraphRows, SymbolRow};
use almanac_format::table::Id;
use almanac_format::vectors::{Code, Vector};
use almanac_format::words::Words;
use almanac_format::{Artifact, text, vectors};
use almanac_native::vector_index;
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
    words: Option<Words<'a>>,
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
        let guide = OnceLock::new();
        let guided = || word_table.map(|words| words.guided(guide.get_or_init(|| words.guide())));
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
            let mut analyser = waiting.unwrap_or_else(|| Analyser::new(guided()));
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
        Ok(Self { graph, buckets, words: word_table })
    }

    pub(crate) fn write(self, out: &mut ContainerWriter) -> Result<()> {
        let Self { graph, buckets, words } = self;
        let segments = buckets
            .iter()
            .map(|(bucket, built)| (&bucket.key[..], &built.segment, &bucket.symbols[..]));
        let files: Vec<_> = graph.symbols.iter().map(|symbol| symbol.file).collect();
        text::write(&segments.collect::<Vec<_>>(), &files, out)?;
        let Some(words) = words else { return Ok(()) };
        let codes = codes(graph, buckets);
        crate::allocator::release_memory();
        let (stored, lists) = rayon::join(
            || anyhow::Ok(out.add(vectors::SECTION, &vector_index::to_bytes(&codes)?)?),
            || Lists::of(graph, words, &codes),
        );
        stored?;
        Ok(lists?.map_or(Ok(()), |lists| lists.write(&codes, out))?)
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
fn codes(graph: &GraphRows, buckets: Vec<(Bucket, Built)>) -> Vec<Code> {
    let mut codes = vec![Code::of(&Vector::ZERO); graph.symbols.len()];
    for (bucket, built) in buckets {
        bucket.symbols.iter().zip(built.codes).for_each(|(id, code)| codes[id.index()] = code);
    }
    codes
}
