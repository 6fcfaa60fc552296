//! The strings whose text may matter: paths, URLs and the names of events.

use almanac_resolve::facts::{ExprId, MAX_LISTED_STRINGS, Shape};

use super::{Lower, string_content, unwrapped};
use crate::syntax::Node;

impl Lower<'_> {
    /// `value`, with its text if `node` is a string, a pattern or a short list of strings.
    pub(super) fn with_text(&mut self, node: Node, value: ExprId) -> ExprId {
        let node = unwrapped(node);
        match string_content(node) {
            Some(text) => self.out.string(value, text),
            None if node.is("regex") => self.out.string(value, node.text()),
            None if node.is("array")
                && node.first().exists()
                && !node.nth(MAX_LISTED_STRINGS).exists() =>
            {
                let Some(texts) = node.children().map(string_content).collect::<Option<Vec<_>>>()
                else {
                    return value;
                };
                let items: Vec<_> =
                    texts.iter().map(|it| self.out.string(ExprId::PRIMITIVE, it)).collect();
                let items = self.out.container(Shape::Tuple, &items);
                self.out.built(value, &[items])
            }
            None => value,
        }
    }

    pub(super) fn interpolated(&mut self, node: Node) -> ExprId {
        if string_content(node).is_some() {
            return ExprId::PRIMITIVE;
        }
        let piece = |piece: Node| match piece.kind() {
            "template_substitution" => self.expression(piece.first()),
            _ => self.out.string(ExprId::PRIMITIVE, piece.text()),
        };
        let pieces: Vec<_> = node.children().map(piece).collect();
        self.out.built(ExprId::PRIMITIVE, &pieces)
    }

    /// `left + right`, or `left += right`, after which a local is the longer string.
    pub(super) fn sum(&mut self, node: Node, first: ExprId, second: ExprId) -> ExprId {
        let left = node.field("left");
        let parts = [self.with_text(left, first), self.with_text(node.field("right"), second)];
        let name = self.out.name(if left.is("identifier") { left.text() } else { "" });
        if node.has("+=")
            && self.out.is_string(parts[1])
            && let Some(before) =
                self.out.bound_in_frame(name).filter(|_| self.frame.function.is_some())
        {
            let longer = self.out.extended(before, parts[1], self.out.bound_here(name).is_some());
            self.out.rebind(name, longer);
        }
        self.out.built(ExprId::PRIMITIVE, &parts)
    }

    /// A variable's declared type, which hides its initial value.
    pub(super) fn initialised(&mut self, declared: Option<ExprId>, initial: ExprId) -> ExprId {
        declared.map_or(initial, |declared| self.out.built(declared, &[initial]))
    }
}
