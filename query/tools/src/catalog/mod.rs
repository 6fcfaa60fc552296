//! The list of all tools.

mod aliases;
#[cfg(test)]
mod reference;

use crate::registry::{Registry, Tool};
use crate::{
    graph, impact, insight, lookup, map, memory, references, report, retrieval, workspace,
};

/// In the order in which they are listed.
pub static REGISTRY: Registry = Registry::new(
    &[
        retrieval::TOOLS,
        &[lookup::TOOL, references::TOOL, impact::TOOL, map::TOOL],
        insight::TOOLS,
        &[crate::refactor::TOOL, report::TOOL],
        memory::TOOLS,
        &[crate::imagine::TOOL],
        graph::TOOLS,
        workspace::TOOLS,
        #[cfg(feature = "skills")]
        crate::skills::TOOLS,
        #[cfg(feature = "ask")]
        &[crate::ask::TOOL],
    ],
    aliases::ALIASES,
    aliases::SYNONYMS,
);

/// The tools that use the user's provider, if there is one.
const SENDERS: &[&str] = &["ask", "dream", "generate_refactoring_code", "imagine", "recall"];

pub fn may_send(tool: &Tool) -> bool {
    SENDERS.contains(&tool.name)
}

#[test]
fn the_table_of_reaches_names_tools() {
    for (name, _) in crate::registry::question::REACHES {
        assert_eq!(REGISTRY.named(name).unwrap().name, *name);
    }
}
