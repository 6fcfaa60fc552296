//! Every tool. Each has its definition, its plain data and its text side by side.

mod insight;
mod map;
mod memory;
mod retrieval;

use crate::registry::Tool;

const NAVIGATION: &[Tool] = &[map::TOOL];

/// In the order in which they are listed.
pub fn all() -> impl Iterator<Item = &'static Tool> {
    [retrieval::TOOLS, NAVIGATION, insight::TOOLS, memory::TOOLS].into_iter().flatten()
}
