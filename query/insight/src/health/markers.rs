//! The measures of one function that are past their limits.

use almanac_engine::source_line::{is_comment, lines};
use almanac_format::graph::{Graph, SymbolId};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::Evidence;

/// Shorter functions look alike by nature: accessors, wrappers, constructors.
const MIN_DUPLICATE_LINES: u32 = 8;

almanac_format::vocabulary! {
    pub enum Measure {
        Complexity = 0 as "complexity",
        Nesting = 1 as "nesting",
        Length = 2 as "length",
        Parameters = 3 as "parameters",
        /// How many functions have this shape, this one included.
        Duplication = 4 as "duplication",
    }
}

impl Measure {
    /// The most that passes, and how much going past it matters. The limits are those that linters
    /// commonly ship.
    fn limit_and_weight(self) -> (u32, f64) {
        match self {
            Self::Complexity => (10, 1.0),
            Self::Nesting => (4, 1.0),
            // Length mostly comes with complexity, which is counted already.
            Self::Length => (60, 0.5),
            Self::Parameters => (6, 0.5),
            Self::Duplication => (1, 0.5),
        }
    }
}

#[derive(Serialize)]
pub struct Marker {
    pub name: Measure,
    pub value: u32,
    pub limit: u32,
}

impl Marker {
    /// The measure's weight at its limit, and twice that weight more for each doubling.
    pub(crate) fn severity(&self) -> f64 {
        self.name.limit_and_weight().1
            * (1.0 + 2.0 * (f64::from(self.value) / f64::from(self.limit)).log2())
    }
}

/// The product's functions, by the shape of their syntax.
pub(super) struct Twins(FxHashMap<u32, Vec<SymbolId>>);

impl Twins {
    pub(super) fn of(evidence: &Evidence) -> Self {
        let symbols = &evidence.graph.symbols;
        let mut groups = FxHashMap::<u32, Vec<SymbolId>>::default();
        for (symbol, shape) in
            symbols.ids().zip(symbols.shape.iter()).filter(|&(_, shape)| shape != 0)
        {
            let is_product =
                evidence.is_product(symbols.file.get(symbol)) && !symbols.test.get(symbol);
            if is_product && length(&evidence.graph, symbol) >= MIN_DUPLICATE_LINES {
                groups.entry(shape).or_default().push(symbol);
            }
        }
        Self(groups)
    }

    /// The functions with this one's shape, itself included.
    pub(super) fn group(&self, graph: &Graph, symbol: SymbolId) -> &[SymbolId] {
        self.0
            .get(&graph.symbols.shape.get(symbol))
            .filter(|group| group.contains(&symbol))
            .map_or(&[], Vec::as_slice)
    }
}

fn length(graph: &Graph, symbol: SymbolId) -> u32 {
    graph
        .symbols
        .end_line
        .get(symbol)
        .saturating_sub(graph.symbols.line.get(symbol))
        .saturating_add(1)
}

/// The lines that are not blank, comments or a docstring. Only a function that may be too long is
/// read.
fn code_lines(evidence: &Evidence, symbol: SymbolId) -> u32 {
    let symbols = &evidence.graph.symbols;
    let all = length(&evidence.graph, symbol);
    if all <= Measure::Length.limit_and_weight().0 {
        return all;
    }
    // Damage is remembered by the artifact, and fails the answer.
    let source = evidence.context.source(symbols.file.get(symbol)).unwrap_or_default();
    count_code(lines(&source, symbols.line.get(symbol), symbols.end_line.get(symbol)))
}

fn count_code(text: &str) -> u32 {
    let mut in_string = false;
    let code = text.lines().map(str::trim).filter(|line| {
        let is_text =
            in_string || line.is_empty() || is_comment(line) || line.starts_with(r#"""""#);
        in_string ^= line.matches(r#"""""#).count() % 2 == 1;
        !is_text
    });
    code.count() as u32
}

pub(super) fn of(evidence: &Evidence, twins: &Twins, symbol: SymbolId) -> Vec<Marker> {
    let graph = &evidence.graph;
    let measures = [
        (Measure::Complexity, graph.symbols.complexity.get(symbol)),
        (Measure::Nesting, graph.symbols.nesting.get(symbol)),
        (Measure::Length, code_lines(evidence, symbol)),
        (Measure::Parameters, graph.symbols.parameters.get(symbol)),
        (Measure::Duplication, twins.group(graph, symbol).len() as u32),
    ];
    let markers = measures.into_iter().map(|(name, value)| Marker {
        name,
        value,
        limit: name.limit_and_weight().0,
    });
    markers.filter(|marker| marker.value > marker.limit).collect()
}

#[test]
fn no_line_of_a_comment_is_code() {
    assert_eq!(count_code("a\n/*\n * b\n *\n */\n#\n*c = 1\n\"\"\"\nd\n\"\"\"\n\n#[e]"), 3);
}
