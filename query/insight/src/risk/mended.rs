//! The functions in which a file's latest fixes were made.

use almanac_engine::place::Site;
use almanac_format::graph::FileId;
use anyhow::Result;
use serde::Serialize;

use crate::lines::{Versions, changed_lines};
use crate::{Evidence, tally};

/// Each takes two versions from git.
pub const FIXES_READ: usize = 10;
const MAX_FUNCTIONS: usize = 5;

#[derive(Serialize)]
pub struct Mended {
    #[serde(flatten)]
    pub site: Site,
    pub fixes: usize,
}

/// The most often fixed first. Empty where the old versions are not at hand.
pub(super) fn functions(evidence: &Evidence, file: FileId) -> Result<Vec<Mended>> {
    let graph = &evidence.graph;
    let fixes = evidence.steps(file).filter(|step| step.is_fix()).take(FIXES_READ);
    let sides: Vec<_> =
        fixes.filter_map(|step| step.change().before().zip(step.change().after())).collect();
    if sides.is_empty() || !evidence.is_code(file) {
        return Ok(Vec::new());
    }
    let mut versions = Versions::new(evidence)?;
    let today = versions.of_text(&evidence.context.source(file)?);
    let loaded = versions.load(sides.iter().flat_map(|&(before, after)| [after, before]))?;
    let of_fix = sides.iter().filter_map(|((_, before), (_, after))| {
        let lines = changed_lines(loaded.get(before)?, loaded.get(after)?, &today).into_iter();
        let symbols = lines.filter_map(|line| graph.symbol_at(file, line as u32 + 1));
        Some(tally(symbols.filter(|&symbol| graph.symbols.kind.get(symbol).is_callable())))
    });
    let ranked = tally(of_fix.flatten().map(|(symbol, _)| symbol)).into_iter().take(MAX_FUNCTIONS);
    Ok(ranked.map(|(symbol, fixes)| Mended { site: Site::of(graph, symbol), fixes }).collect())
}
