//! Tools that search.

mod nothing;
pub(crate) mod pack;
mod ranked;
pub(crate) mod search;
mod similar;

use almanac_engine::session::Context;
use almanac_engine::target::Selection;
use anyhow::Result;

use crate::registry::Tool;

pub(crate) const TOOLS: &[Tool] = &[pack::TOOL, search::TOOL, similar::TOOL];

const SCORE_DECIMALS: i32 = 4;
const NO_VECTORS: &str =
    "No vectors in this index, so only the query's own words match; `almanac status` says why.";

fn files_under(context: &Context, path: Option<&str>) -> Result<Option<Selection>> {
    path.map(|path| context.targets()?.selection(path)).transpose()
}

fn has_vectors(context: &Context) -> Result<bool> {
    Ok(context.artifact()?.manifest().vectors.present)
}
