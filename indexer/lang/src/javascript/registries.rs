//! Functions that keep what they are given, as one that registers a handler does.

use almanac_resolve::facts::{Expr, Flags};

use super::{Lower, unwrapped};
use crate::syntax::Node;

/// The name at the start of `a.b[c]`.
fn root(node: Node) -> Node {
    if node.field("object").exists() { root(node.field("object")) } else { node }
}

impl Lower<'_> {
    /// `all[key] = item`, `all.push(item)`, `all = all.concat(item)` or `all = [...all, item]`.
    pub(super) fn note_keeping(&mut self, collection: Node, stored: Node) {
        let Some(function) = self.frame.function else { return };
        let stored = unwrapped(stored);
        let listed = if stored.is("array") { stored } else { stored.field("arguments") };
        let is_copy =
            stored.is("array") || stored.field("function").field("property").text() == "concat";
        let item = if is_copy { unwrapped(listed.last()) } else { stored };
        if !item.is("identifier") || !root(collection).is("identifier") {
            return;
        }
        let item = self.out.name(item.text());
        let collection = self.out.name(root(collection).text());
        let item = self.out.bound_in_frame(item).map(|bound| self.out.get(bound));
        if matches!(item, Some(Expr::Parameter(..)))
            && self.out.bound_in_frame(collection).is_none()
        {
            self.out.decl(function).flags.set(Flags::KEEPS, true);
        }
    }
}
