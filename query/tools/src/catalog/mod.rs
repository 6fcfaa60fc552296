//! The list of all tools.

mod aliases;
#[cfg(test)]
mod reference;

use crate::registry::Registry;
use crate::{
    graph, impact, insight, lookup, map, memory, references, report, retrieval, workspace,
};

/// In the order in which they are listed.
pub static REGISTRY: Registry = Registry::new(
    &[
        retrieval::TOOLS,
        &[lookup::TOOL, references::TOOL, impact::TOOL, map::TOOL],
        insight::TOOLS,
        &[report::TOOL],
        memory::TOOLS,
        graph::TOOLS,
        workspace::TOOLS,
        #[cfg(feature = "skills")]
        crate::skills::TOOLS,
    ],
    aliases::ALIASES,
    aliases::SYNONYMS,
);
