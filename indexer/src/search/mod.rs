//! Builds the sections that search reads: text, words and vectors.

mod analyser;
mod bucket;
mod faiss_index;

use std::sync::Mutex;

use almanac_format::container::ContainerWriter;
use almanac_format::frames::FrameRow;
use almanac_format::graph::GraphRows;
use almanac_format::table::Id;
use almanac_format::vectors::{Code, Vector};
use almanac_format::{Artifact, text, vectors, words};
use analyser::Analyser;
use anyhow::Result;
use bucket::{Bucket, Built};
use rayon::prelude::*;

use crate::model::Table;

/// The three sections, ready to be written.
pub struct Index<'a> {
    graph: &'a GraphRows<'a>,
    buckets: Vec<(Bucket<'a>, Built<'a>)>,
    /// The word table's section and the FAISS file, if there is a table.
    embedded: Option<(&'a [u8], Vec<u8>)>,
}

impl<'a> Index<'a> {
    /// `sources` has a row for each file of the graph. Buckets that `base` has unchanged are taken from it.
    pub fn build(
        graph: &'a GraphRows,
        sources: &[FrameRow<'a>],
        table: Option<&'a Table>,
        base: Option<&'a Artifact>,
    ) -> Result<Self> {
        let word_table = table.map(Table::words).transpose()?;
        // An analyser remembers every token that it has seen, so each is passed on from bucket to bucket.
        let idle = Mutex::new(Vec::new());
        let build = |bucket: &Bucket| {
            if let Some(built) = base.and_then(|base| bucket.find_in(base).ok().flatten()) {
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
        let buckets = Bucket::deal(graph, sources, table.map_or("", Table::hash)).into_par_iter().with_max_len(1);
        let buckets: Vec<_> =
            buckets.map(|bucket| build(&bucket).map(|built| (bucket, built))).collect::<Result<_>>()?;
        drop(idle);
        let embed = |table: &'a Table| anyhow::Ok((table.section()?, faiss_index::to_bytes(&codes(graph, &buckets))?));
        Ok(Self { graph, embedded: table.map(embed).transpose()?, buckets })
    }

    pub fn write(&self, out: &mut ContainerWriter) -> almanac_format::Result<()> {
        let segments =
            self.buckets.iter().map(|(bucket, built)| (&bucket.key[..], &built.segment, &bucket.symbols[..]));
        let files: Vec<_> = self.graph.symbols.iter().map(|symbol| symbol.file).collect();
        text::write(&segments.collect::<Vec<_>>(), &files, out)?;
        let Some((word_table, faiss_file)) = &self.embedded else { return Ok(()) };
        out.add(words::SECTION, word_table)?;
        out.add(vectors::SECTION, faiss_file)
    }
}

/// One for each symbol.
fn codes(graph: &GraphRows, buckets: &[(Bucket, Built)]) -> Vec<Code> {
    let mut codes = vec![Code::of(&Vector::ZERO); graph.symbols.len()];
    for (symbol, code) in buckets.iter().flat_map(|(bucket, built)| bucket.symbols.iter().zip(&built.codes)) {
        codes[symbol.index()] = *code;
    }
    codes
}
