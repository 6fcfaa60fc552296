//! Checks all of an artifact: that its bytes are what was written, and that they make sense.
//!
//! Queries rely on what is checked here without checking it themselves, which would cost them time
//! in proportion to the repository. So this also tells whether a panic was the artifact's fault.

use crate::coverage::Coverage;
use crate::decode::ContentHash;
use crate::frames::{self, Frames};
use crate::graph::{Graph, SymbolId};
use crate::history::History;
use crate::table::Id;
use crate::{Artifact, Error, Result};

/// A real artifact is larger than its text. One that unpacks to far more is meant to hold up
/// whoever reads it.
const MAX_EXPANSION: u64 = 100;
/// What an artifact of any size may unpack to, since a few repetitive files shrink to almost
/// nothing.
const ALWAYS_UNPACKED_BYTES: u64 = 512 << 20;
const MAX_UNPACKED_BYTES: u64 = 16 << 30;

impl Artifact {
    /// Reads every block, row and stored file. What it finds is remembered, as any other damage is.
    pub fn verify(&self) -> Result<()> {
        self.verify_structure()?;
        self.remembering(|graph| {
            read_rows(graph);
            self.verify_sources(graph)
        })
    }

    /// Checks every block, how the rows refer to each other, and the sizes that the stored files
    /// state. It unpacks nothing, so every incremental build can afford it.
    pub fn verify_structure(&self) -> Result<()> {
        self.container().verify()?;
        self.remembering(|graph| {
            verify_symbols(graph)?;
            verify_edges(graph)?;
            verify_indexes(graph)?;
            for stored in self.facts()?.into_iter().chain([self.sources()?]) {
                verify_sizes(&stored, graph, self.container().size())?;
            }
            History::open(self.container())?
                .map_or(Ok(()), |history| verify_history(&history, graph))?;
            Coverage::open(self.container())?.map_or(Ok(()), |it| verify_coverage(&it))?;
            if self.manifest().shard.is_none() {
                self.verify_search(graph)?;
            }
            Ok(())
        })
    }

    fn remembering(&self, check: impl FnOnce(&Graph) -> Result<()>) -> Result<()> {
        match self.graph().and_then(|graph| check(&graph)) {
            Err(Error::Damaged(cause)) => self.container().report_damage(&cause),
            outcome => outcome?,
        }
        self.container().intact()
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
        let lengths = self.segments()?.symbol_lengths;
        require(lengths.len() == graph.definitions().len(), "the text index is of other symbols")?;
        self.text()?;
        self.words()?;
        self.vectors()?
            .map_or(Ok(()), |vectors| vectors.codes(0..graph.definitions().len()).map(drop))
    }
}

/// A cell that cannot be read marks the container.
fn read_rows(graph: &Graph) {
    graph.symbols.ids().for_each(|id| _ = graph.symbols.row(id));
    graph.edges.ids().for_each(|id| _ = graph.edges.row(id));
}

fn verify_sizes(stored: &Frames, graph: &Graph, artifact_bytes: u64) -> Result<()> {
    require(
        stored.table.frame.len() == graph.files.len(),
        "the stored files are of another graph",
    )?;
    let frames = stored.table.frame.iter().filter(|frame| !frame.is_empty());
    let stated = frames.map(frames::stated_size).sum::<Result<u64>>()?;
    let limit = (artifact_bytes * MAX_EXPANSION).clamp(ALWAYS_UNPACKED_BYTES, MAX_UNPACKED_BYTES);
    if stated > limit { Err(Error::Oversized { stated, limit }) } else { Ok(()) }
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
            let is_enclosed = |parent: SymbolId| (first..symbol.index()).contains(&parent.index());
            require(
                graph.symbols.file.get(symbol) == file,
                "a symbol names another file than its own",
            )?;
            require(
                graph.symbols.parent.get(symbol).map_or(symbol.index() == first, is_enclosed),
                "a symbol has the wrong parent",
            )?;
            symbols += 1;
        }
    }
    require(symbols == graph.definitions().len(), "a symbol is in no file")?;
    let parts = (symbols..graph.symbols.len()).map(SymbolId::at);
    require(
        parts.clone().map(|part| graph.symbols.parent.get(part)).is_sorted(),
        "the parts are out of order",
    )?;
    for row in parts.map(|part| graph.symbols.row(part)) {
        let is_in_file = |parent: SymbolId| graph.symbol_range(row.file).contains(&parent.index());
        require(row.parent.is_some_and(is_in_file), "a part has the wrong parent")?;
    }
    Ok(())
}

fn verify_edges(graph: &Graph) -> Result<()> {
    let mut edges = 0;
    for symbol in graph.symbols.ids() {
        for edge in graph.outgoing(symbol) {
            let from = graph.edges.from.get(edge);
            let to = graph.edges.to.get(edge);
            require(
                from == symbol && all_below(to, graph.symbols.len()),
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
        && all_below(history.credits.author.iter(), history.authors.len())
        && all_below(commits.ids().flat_map(|id| history.files_of(id)), graph.files.len())
        && all_below(changes.ids().map(|id| changes.row(id).commit), commits.len())
        && all_below(
            graph.files.ids().flat_map(|id| history.touches(id)).map(|it| it.change),
            changes.len(),
        );
    require(is_sound, "the history names a row that is not there")
}

fn verify_coverage(coverage: &Coverage) -> Result<()> {
    let runners = coverage.measures.ids().flat_map(|id| coverage.runners_of(id));
    require(
        all_below(runners, coverage.runners.len()),
        "the coverage names a test that is not there",
    )
}

fn all_below(ids: impl IntoIterator<Item = impl Id>, rows: usize) -> bool {
    ids.into_iter().all(|id| id.index() < rows)
}

fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::damaged(fault)) }
}
