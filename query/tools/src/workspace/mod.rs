//! Tools about several repositories, and the way in which any other tool answers for all of them.

mod blast_radius;
mod dependencies;
mod link;
mod list;

pub use dependencies::{Dependency, around};
pub use list::TOOL as LIST;

use crate::registry::{Set, Tool};

pub(crate) const TOOLS: &[Tool] = &[list::TOOL, link::TOOL, dependencies::TOOL, blast_radius::TOOL];

/// Tools of other sets that make one answer of all repositories.
const MERGING: &[&str] = &["context_pack", "search", "recall", "find_symbol_path"];

/// Whether a tool looks at the other repositories by itself. Any other is run once for each.
pub(crate) fn spans_repos(tool: &Tool) -> bool {
    tool.sets.contains(&Set::Workspace) || MERGING.contains(&tool.name)
}
