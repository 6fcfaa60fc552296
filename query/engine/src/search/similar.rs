//! Finds near-duplicates. Stored vectors and syntax hashes propose them, and their sources decide.

use std::collections::BTreeSet;

use almanac_format::graph::{FileId, Graph, SymbolId, SymbolKind};
use almanac_format::table::Id;
use almanac_format::{Artifact, terms};
use anyhow::Result;
use rustc_hash::FxHashSet;

use super::keep_best;
use crate::source_line::lines;

/// How many of the nearest vectors have their sources compared.
const CANDIDATES: usize = 80;
/// Below this, two definitions share little but the language's keywords.
const LEAST_SIMILARITY: f32 = 0.3;
/// Equal syntax with other names is a duplicate, however few tokens the two share.
const SAME_SHAPE_FLOOR: f32 = 0.8;

pub struct Similar {
    pub symbol: SymbolId,
    /// From 0 to 1, which is the same tokens in the same order.
    pub similarity: f32,
    pub same_shape: bool,
}

/// Definitions of a like kind in other files, most similar first.
pub fn similar(artifact: &Artifact, symbol: SymbolId) -> Result<Vec<Similar>> {
    let graph = artifact.graph()?;
    let shape = graph.symbols.shape.get(symbol);
    let mut texts = Texts { artifact, graph, last: None };
    let own = texts.pairs(symbol)?;
    let mut found = Vec::new();
    for other in candidates(artifact, &graph, symbol)? {
        let theirs = texts.pairs(other)?;
        let dice = 2.0 * own.intersection(&theirs).count() as f32
            / (own.len() + theirs.len()).max(1) as f32;
        let same_shape = shape != 0 && graph.symbols.shape.get(other) == shape;
        let floor = if same_shape { SAME_SHAPE_FLOOR } else { 0.0 };
        found.push(Similar { symbol: other, similarity: floor + (1.0 - floor) * dice, same_shape });
    }
    found.retain(|found| found.similarity >= LEAST_SIMILARITY);
    keep_best(&mut found, usize::MAX, |found| (found.similarity, found.symbol));
    Ok(found)
}

fn candidates(artifact: &Artifact, graph: &Graph, symbol: SymbolId) -> Result<BTreeSet<SymbolId>> {
    let symbols = &graph.symbols;
    let class = |kind: SymbolKind| {
        (kind.is_callable(), kind.is_type(), kind == SymbolKind::File, kind == SymbolKind::Section)
    };
    let file = symbols.file.get(symbol);
    let kind = symbols.kind.get(symbol);
    let shape = symbols.shape.get(symbol);
    let is_comparable = |&other: &SymbolId| {
        symbols.file.get(other) != file && class(symbols.kind.get(other)) == class(kind)
    };

    let mut candidates: BTreeSet<_> =
        graph.named(symbols.name.get(symbol)).filter(is_comparable).collect();
    if shape != 0 {
        candidates.extend(symbols.shape.rows_with_cell(shape).filter(is_comparable));
    }
    if let Some(vectors) = artifact.vectors()?
        && let Some(code) = vectors.codes(symbol.index()..symbol.index() + 1)?.next()
    {
        let cosines = vectors.scan(&code.vector().normalised(), 0..graph.definitions().len())?;
        let mut nearest: Vec<_> = graph.definitions().filter(is_comparable).collect();
        keep_best(&mut nearest, CANDIDATES, |&other| (cosines[other.index()], other));
        candidates.extend(nearest);
    }
    Ok(candidates)
}

struct Texts<'a> {
    artifact: &'a Artifact,
    graph: Graph<'a>,
    /// Candidates come in the order of their files.
    last: Option<(FileId, String)>,
}

impl Texts<'_> {
    /// The definition's tokens, and each pair of neighbouring ones.
    fn pairs(&mut self, symbol: SymbolId) -> Result<FxHashSet<String>> {
        let row = self.graph.symbols.row(symbol);
        crate::leash::check();
        let source = match self.last.take() {
            Some((file, source)) if file == row.file => source,
            _ => self.artifact.sources()?.text(row.file)?,
        };
        let (_, source) = self.last.insert((row.file, source));
        let tokens = terms::tokens(lines(source, row.line, row.end_line));
        Ok(tokens.windows(1).chain(tokens.windows(2)).map(|window| window.join(" ")).collect())
    }
}
