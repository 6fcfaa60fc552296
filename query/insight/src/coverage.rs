//! What the stored coverage says of today's code.
//!
//! It was measured once, and the code has moved on. A definition's figures hold while its text is
//! the same. The tests that ran it are still those to run after it has changed.

use almanac_engine::phrase::{counted, percent};
use almanac_format::coverage::{self, MeasureId, MeasureRow, text_hash};
use almanac_format::frames::Frames;
use almanac_format::graph::{FileId, Graph, SymbolId};
use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::{Evidence, share};

/// Code of which less than this runs is called untested.
const UNTESTED_BELOW: f64 = 0.5;

pub struct Coverage<'a> {
    stored: coverage::Coverage<'a>,
    graph: Graph<'a>,
    sources: Frames<'a>,
}

/// How much of some code the tests ran.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tested {
    /// Those that could run; 0 if the report names only those that did.
    pub lines: u32,
    pub lines_run: u32,
    pub functions: u32,
    pub functions_run: u32,
}

impl Tested {
    /// From 0 to 1: of the lines, or of the functions where lines were not counted.
    pub fn share(&self) -> f64 {
        match self.lines {
            0 => share(self.functions_run as usize, self.functions as usize),
            lines => share(self.lines_run as usize, lines as usize),
        }
    }

    pub fn is_untested(&self) -> bool {
        self.share() < UNTESTED_BELOW
    }

    fn sum<'m>(measures: impl Iterator<Item = (bool, MeasureRow<'m>)>) -> Option<Self> {
        let mut sum = Self::default();
        for (is_function, row) in measures {
            sum.lines = sum.lines.saturating_add(row.lines);
            sum.lines_run = sum.lines_run.saturating_add(row.covered);
            sum.functions += u32::from(is_function);
            sum.functions_run += u32::from(is_function && row.ran);
        }
        (sum.lines > 0 || sum.functions > 0).then_some(sum)
    }
}

impl std::fmt::Display for Tested {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let whole = match self.lines {
            0 => counted(self.functions as usize, "function"),
            lines => counted(lines as usize, "line"),
        };
        let verdict = if self.is_untested() { "untested: " } else { "" };
        write!(f, "{verdict}tests run {} of {whole}", percent(self.share()))
    }
}

impl<'a> Coverage<'a> {
    /// `None` if no build was given a report.
    pub fn of(evidence: &Evidence<'a>) -> Result<Option<Self>> {
        let artifact = evidence.context.artifact()?;
        let sources = artifact.sources()?;
        let stored = coverage::Coverage::open(artifact.container())?;
        Ok(stored.map(|stored| Self { stored, graph: evidence.graph, sources }))
    }

    /// Of the definitions that are as they were measured; `None` if there is none.
    pub fn file(&self, file: FileId) -> Option<Tested> {
        self.sum(file, self.graph.symbols_in(file))
    }

    /// With all that it encloses.
    pub fn symbol(&self, symbol: SymbolId) -> Option<Tested> {
        let whole = std::iter::once(symbol).chain(self.graph.descendants(symbol));
        self.sum(self.graph.symbols.file.get(symbol), whole)
    }

    /// Whether a definition ran when it was measured, whatever has become of it since.
    pub(crate) fn ran(&self, symbol: SymbolId) -> Option<bool> {
        self.measure(symbol).map(|measure| self.stored.measures.ran.get(measure))
    }

    /// The tests that ran a definition. A test that is gone leaves its file in its place.
    pub(crate) fn runners(&self, symbol: SymbolId) -> Vec<SymbolId> {
        let runners = self.measure(symbol).into_iter().flat_map(|it| self.stored.runners_of(it));
        let test = |runner| {
            let row = self.stored.runners.row(runner);
            let file = self.graph.file(row.path)?;
            let is_it = |id: &SymbolId| self.graph.symbols.qualified.get(*id) == row.qualified;
            self.graph.symbols_in(file).find(is_it).or(self.graph.file_symbol(file))
        };
        runners.filter_map(test).collect()
    }

    /// The test files of which all that they run is known: traced one by one, and unchanged since.
    pub(crate) fn traced_files(&self) -> FxHashSet<FileId> {
        let rows = self.stored.runners.ids().map(|runner| self.stored.runners.row(runner));
        rows.filter_map(|row| self.graph.file(row.path).filter(|&it| self.has_hash(it, row.hash)))
            .collect()
    }

    fn has_hash(&self, file: FileId, hash: &[u8]) -> bool {
        self.sources.table.hash.get(file) == hash
    }

    fn measure(&self, symbol: SymbolId) -> Option<MeasureId> {
        let file = self.stored.file(self.graph.path_of(symbol))?;
        self.stored.measure(&file, self.graph.symbols.qualified.get(symbol))
    }

    fn sum(&self, file: FileId, symbols: impl Iterator<Item = SymbolId>) -> Option<Tested> {
        let measured = self.stored.file(self.graph.files.path.get(file))?;
        let is_same = self.has_hash(file, measured.hash);
        let text = if is_same { String::new() } else { self.sources.text(file).ok()? };
        let lines: Vec<_> = text.lines().collect();
        let table = &self.graph.symbols;
        Tested::sum(symbols.filter_map(|symbol| {
            let measure = self.stored.measure(&measured, table.qualified.get(symbol))?;
            let row = self.stored.measures.row(measure);
            let hash =
                || text_hash(&lines, table.start_line.get(symbol), table.end_line.get(symbol));
            (is_same || hash() == row.text).then(|| (table.kind.get(symbol).is_callable(), row))
        }))
    }
}
