//! The tools that show the graph's shape.

mod call_path;
mod dependencies;
pub(crate) mod diagram;
mod endpoints;
mod flows;
mod subgraph;

use crate::registry::Tool;

pub(crate) const TOOLS: &[Tool] =
    &[subgraph::TOOL, dependencies::TOOL, call_path::TOOL, flows::TOOL, endpoints::TOOL];
