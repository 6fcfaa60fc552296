//! What the attributes above an item say of it.

use almanac_format::graph::SymbolKind;

use super::Lower;
use crate::preamble::preamble;
use crate::syntax::Node;
use crate::word_set::WordSet;

/// Attributes that hand a function to nobody.
static INERT_ATTRIBUTES: WordSet = WordSet::new(
    "allow cfg cfg_attr cold deny deprecated doc expect forbid ignore inline instrument must_use \
     should_panic skip target_feature track_caller warn",
);

/// Each attribute above an item, without `#[` and `]`.
pub(super) fn attributes(node: Node) -> impl Iterator<Item = Node> {
    preamble(node).decorators.into_iter().map(Node::first)
}

/// Whether an item's `cfg` rules out Linux. Of namesakes for several systems, calls resolve to the
/// one for Linux.
pub(super) fn is_for_another_system(node: Node) -> bool {
    let is_off = |text: &str| {
        let text = text.replace(' ', "");
        let is_linux = ["unix", "linux"].iter().any(|tag| text.contains(tag));
        let is_other = ["windows", "wasm", "macos", "wasi"].iter().any(|tag| text.contains(tag));
        if text.starts_with("cfg(not(") {
            is_linux
        } else {
            is_other && !is_linux && !text.contains("not(")
        }
    };
    attributes(node).any(|attribute| attribute.first().text() == "cfg" && is_off(attribute.text()))
}

pub(super) fn is_only_for_tests(node: Node) -> bool {
    attributes(node).any(|attribute| {
        ["cfg(test)", "cfg(all(test,"].iter().any(|it| attribute.text().starts_with(it))
    })
}

impl Lower<'_> {
    pub(super) fn read_attributes(&mut self, node: Node, kind: SymbolKind) {
        self.out.enclosing().test |= is_only_for_tests(node);
        for attribute in attributes(node) {
            let name = attribute.first().field("name").or(attribute.first()).text();
            self.out.enclosing().test |= name.ends_with("test") || name == "bench";
            self.out.enclosing().exported |= name == "macro_export";
            if matches!(kind, SymbolKind::Function | SymbolKind::Method | SymbolKind::Variable)
                && !INERT_ATTRIBUTES.contains(name)
            {
                self.out.reached_by(&format!("attribute #[{}]", attribute.first().text()));
            }
        }
    }
}
