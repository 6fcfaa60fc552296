//! Builds the sections that search reads: text, words and vectors.

mod analyser;
mod bucket;
mod faiss_index;

use std::sync::Mutex;

use almanac_format::frames::FrameRow;
use almanac_format::graph::GraphRows;
use almanac_format::table::{Id, SectionBytes};
use almanac_format::vectors::{Code, Vector};
use almanac_format::{Artifact, text, vectors, words};
use analyser::Analyser;
use anyhow::Result;
use bucket::Bucket;
use rayon::prelude::*;

use crate::model::{Outcome, Table};

/// `sources` has a row for each file of the graph. Buckets that `base` has unchanged are copied from it.
pub fn sections(
    graph: &GraphRows,
    sources: &[FrameRow],
    model: &Outcome,
    base: Option<&Artifact>,
) -> Result<Vec<SectionBytes>> {
    let table = model.table();
    let word_table = table.map(Table::words).transpose()?;
    let buckets = Bucket::deal(graph, sources, table.map_or("", Table::hash));

    // An analyser remembers every token that it has seen, so each is passed on from bucket to bucket.
    let idle = Mutex::new(Vec::new());
    let build = |bucket: &Bucket| {
        if let Some(built) = base.and_then(|base| bucket.copy_from(base).ok().flatten()) {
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
    let built: Vec<_> = buckets.par_iter().with_max_len(1).map(build).collect::<Result<_>>()?;
    drop(idle);

    let pairs = || buckets.iter().zip(&built);
    let segments: Vec<_> =
        pairs().map(|(bucket, built)| (&bucket.key[..], &built.segment, &bucket.symbols[..])).collect();
    let files: Vec<_> = graph.symbols.iter().map(|symbol| symbol.file).collect();
    let mut sections = vec![text::to_section(&segments, &files)?];

    if let Some(table) = table {
        let mut codes = vec![Code::of(&Vector::ZERO); graph.symbols.len()];
        for (symbol, code) in pairs().flat_map(|(bucket, built)| bucket.symbols.iter().zip(&built.codes)) {
            codes[symbol.index()] = *code;
        }
        sections.push(SectionBytes::new(words::SECTION, table.section()?));
        sections.push(SectionBytes::new(vectors::SECTION, &faiss_index::to_bytes(&codes)?));
    }
    Ok(sections)
}
