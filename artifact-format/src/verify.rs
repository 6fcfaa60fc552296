//! Checks all of an artifact: that its bytes are what was written, and that they make sense.
//!
//! Queries rely on what is checked here without checking it themselves, which would cost them time
//! in proportion to the repository. So this also tells whether a panic was the artifact's fault.

use crate::decode::ContentHash;
use crate::graph::{Graph, SymbolId};
use crate::history::History;
use crate::table::Id;
use crate::text::Segments;
use crate::{Artifact, Error, Result};

impl Artifact {
    /// Reads every block, row and stored file. What it finds is remembered, as any other damage is.
    pub fn verify(&self) -> Result<()> {
        let container = self.container();
        container.verify()?;
        match self.verify_sections() {
            Err(Error::Damaged(cause)) => container.report_damage(&cause),
            outcome => outcome?,
        }
        container.intact()
    }

    fn verify_sections(&self) -> Result<()> {
        let graph = self.graph()?;
        verify_symbols(&graph)?;
        verify_edges(&graph)?;
        verify_indexes(&graph)?;
        self.verify_sources(&graph)?;
        History::open(self.container())?
            .map_or(Ok(()), |history| verify_history(&history, &graph))?;
        if self.manifest().shard.is_none() {
            self.verify_search(&graph)?;
        }
        Ok(())
    }

    fn verify_sources(&self, graph: &Graph) -> Result<()> {
        let sources = self.sources()?;
        for file in graph.files.ids().filter(|&file| graph.file_symbol(file).is_some()) {
            if !sources.text(file).is_ok_and(|text| sources.is_of(file, &ContentHash::of(&text))) {
                return Err(Error::damaged(format!(
                    "the stored text of {} is wrong",
                    graph.files.path.get(file)
                )));
            }
        }
        Ok(())
    }

    fn verify_search(&self, graph: &Graph) -> Result<()> {
        let lengths = Segments::open(self.container())?.symbol_lengths;
        require(lengths.len() == graph.symbols.len(), "the text index is of other symbols")?;
        self.text()?;
        self.words()?;
        self.vectors()?.map_or(Ok(()), |vectors| vectors.codes(0..graph.symbols.len()).map(drop))
    }
}

/// Each file has one run of symbols, of which the first encloses the others.
fn verify_symbols(graph: &Graph) -> Result<()> {
    require(
        graph.files.ids().map(|file| graph.files.row(file).path).is_sorted(),
        "the files are out of order",
    )?;
    let mut symbols = 0;
    for file in graph.files.ids() {
        let first = graph.symbol_range(file).start;
        for symbol in graph.symbols_in(file) {
            let row = graph.symbols.row(symbol);
            let is_enclosed = |parent: SymbolId| (first..symbol.index()).contains(&parent.index());
            require(row.file == file, "a symbol names another file than its own")?;
            require(
                row.parent.map_or(symbol.index() == first, is_enclosed),
                "a symbol has the wrong parent",
            )?;
            symbols += 1;
        }
    }
    require(symbols == graph.symbols.len(), "a symbol is in no file")
}

fn verify_edges(graph: &Graph) -> Result<()> {
    let mut edges = 0;
    for symbol in graph.symbols.ids() {
        for row in graph.outgoing(symbol).map(|edge| graph.edges.row(edge)) {
            require(
                row.from == symbol && all_below(row.to, graph.symbols.len()),
                "an edge has a wrong end",
            )?;
            edges += 1;
        }
        let arrives = |edge| graph.edges.to.get(edge) == Some(symbol);
        require(graph.incoming(symbol).all(arrives), "an edge is listed under another target")?;
    }
    require(edges == graph.edges.len(), "an edge leaves no symbol")
}

fn verify_indexes(graph: &Graph) -> Result<()> {
    let routes = graph
        .routes
        .ids()
        .map(|id| graph.routes.row(id))
        .map(|row| (row.registered_in, row.handler));
    let exports =
        graph.exports.ids().map(|id| graph.exports.row(id)).map(|row| (row.symbol, row.value_type));
    let named = routes.chain(exports).flat_map(|(symbol, other)| other.into_iter().chain([symbol]));
    require(
        all_below(named.chain(graph.by_name()), graph.symbols.len()),
        "a route, export or name has no symbol",
    )
}

fn verify_history(history: &History, graph: &Graph) -> Result<()> {
    let commits = &history.commits;
    let changes = &history.changes;
    let is_sound = all_below(commits.ids().map(|id| commits.row(id).author), history.authors.len())
        && all_below(commits.ids().flat_map(|id| history.files_of(id)), graph.files.len())
        && all_below(changes.ids().map(|id| changes.row(id).commit), commits.len())
        && all_below(
            graph.files.ids().flat_map(|id| history.touches(id)).map(|it| it.change),
            changes.len(),
        );
    require(is_sound, "the history names a row that is not there")
}

fn all_below(ids: impl IntoIterator<Item = impl Id>, rows: usize) -> bool {
    ids.into_iter().all(|id| id.index() < rows)
}

fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::damaged(fault)) }
}
