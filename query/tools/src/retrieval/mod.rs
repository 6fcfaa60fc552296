//! Tools that search.

mod nothing;
mod pack;
mod ranked;
mod search;
mod similar;

use std::ops::Range;

use almanac_engine::session::Context;
use anyhow::Result;

use crate::registry::Tool;

pub(crate) const TOOLS: &[Tool] = &[pack::TOOL, search::TOOL, similar::TOOL];

const SCORE_DECIMALS: i32 = 4;
const NO_VECTORS: &str =
    "No vectors in this index, so only the query's own words match; `almanac status` says why.";

/// The positions of the files under a `path` argument.
fn files_under(context: &Context, path: Option<&str>) -> Result<Option<Range<usize>>> {
    let targets = context.targets()?;
    Ok(path.map(|path| targets.place(path)).transpose()?.map(|place| place.range()))
}

fn has_vectors(context: &Context) -> Result<bool> {
    Ok(context.artifact()?.manifest().vectors.present)
}
