//! Ranks the lines that match a phrase or a regular expression.

use almanac_format::graph::SymbolId;
use anyhow::Result;

use super::{Hit, Search};
use crate::grep::{Match, Pattern, grep};
use crate::place::LineOwners;
use crate::session::Context;

/// A phrase's letter case is ignored, but a match in the same case comes first.
const OTHER_CASE_SHARE: f32 = 0.8;
/// For a match in a symbol's own name.
const DEFINITION_FACTOR: f32 = 2.0;

/// One hit for each line.
pub(super) fn find(context: &Context, search: &Search, pattern: &Pattern) -> Result<Vec<Hit>> {
    let symbols = &search.graph.symbols;
    let mut hits = Vec::new();
    for matches in grep(context, pattern, search.scope.admitted_files())? {
        let owners = LineOwners::of(&search.graph, matches.file);
        let merit = |symbol: SymbolId, places: &[Match]| {
            let Pattern::Phrase(phrase) = pattern else { return 1.0 };
            if symbols.line.get(symbol) == places[0].line && symbols.name.get(symbol) == *phrase {
                DEFINITION_FACTOR
            } else if places.iter().any(|place| matches.text[place.at..].starts_with(phrase)) {
                1.0
            } else {
                OTHER_CASE_SHARE
            }
        };
        let lines = matches.lines().map(|places| {
            let symbol = owners.get(places[0].line);
            let score = search.scope.weight(symbol) * merit(symbol, places);
            Hit { symbol, score, line: Some(places[0].line) }
        });
        hits.extend(lines.filter(|hit| hit.score > 0.0));
    }
    Ok(hits)
}
