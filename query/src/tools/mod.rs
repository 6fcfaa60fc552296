//! Every tool. Each has its definition, its plain data and its text side by side.

mod aliases;
mod graph;
mod impact;
mod insight;
mod lookup;
mod map;
pub mod memory;
mod retrieval;
pub mod workspace;

pub use aliases::{ALIASES, SYNONYMS};
#[cfg(feature = "ui")]
pub use lookup::Totals;

use crate::registry::Tool;

const NAVIGATION: &[Tool] = &[lookup::TOOL, impact::TOOL, map::TOOL];

/// In the order in which they are listed.
pub fn all() -> impl Iterator<Item = &'static Tool> {
    [
        retrieval::TOOLS,
        NAVIGATION,
        insight::TOOLS,
        &[crate::report::TOOL],
        memory::TOOLS,
        graph::TOOLS,
        workspace::TOOLS,
        #[cfg(feature = "skills")]
        crate::skills::TOOLS,
    ]
    .into_iter()
    .flatten()
}
