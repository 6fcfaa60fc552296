//! Patterns, and the locals that they bind.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Expr, ExprId};

use super::{Lower, field_name};
use crate::syntax::Node;

impl Lower<'_> {
    pub(super) fn pattern(&mut self, node: Node, value: ExprId) {
        match node.kind() {
            "identifier" if !node.text().starts_with(char::is_uppercase) => {
                self.out.bind_text(node.text(), value)
            }
            "identifier" | "scoped_identifier" => _ = self.expression(node),
            "tuple_struct_pattern" => self.tuple_struct_pattern(node, value),
            "tuple_pattern" => {
                for (position, part) in positions(node) {
                    let item = position.map_or(ExprId::UNKNOWN, |position| {
                        self.out.expr(Expr::Nth(value, position))
                    });
                    self.pattern(part, item);
                }
            }
            "struct_pattern" => {
                let of = self.type_of(node.field("type"));
                for field in node.children().filter(|field| field.is("field_pattern")) {
                    let name = field.field("name").text();
                    let pattern = field.field("pattern");
                    let held = self.field_of(value, of, name);
                    self.out.mention(field.field("name").line(), name, held, Usage::Read);
                    if pattern.exists() {
                        self.pattern(pattern, held)
                    } else {
                        self.out.bind_text(name, held)
                    }
                }
            }
            "slice_pattern" => {
                let item = self.out.expr(Expr::Element(value));
                node.children().for_each(|part| {
                    self.pattern(part, if part.text().ends_with("..") { value } else { item })
                });
            }
            "match_pattern" => {
                self.pattern(
                    node.children()
                        .find(|part| part.role() != "condition")
                        .unwrap_or(node.absent()),
                    value,
                );
                self.expression(node.field("condition"));
            }
            _ => node.children().for_each(|part| self.pattern(part, value)),
        }
    }

    fn tuple_struct_pattern(&mut self, node: Node, value: ExprId) {
        let written = node.field("type");
        let of = self.type_of(written);
        for (position, part) in positions(node) {
            let held = match (written.text(), position) {
                ("Some" | "Ok", _) => self.out.expr(Expr::Element(value)),
                ("Err", _) => self.out.expr(Expr::Nth(value, 1)),
                (_, Some(position)) => self.field_of(value, of, &position.to_string()),
                (_, None) => ExprId::UNKNOWN,
            };
            self.pattern(part, held);
        }
    }

    /// A field of `value`, which a pattern has matched as the struct or variant `of`.
    fn field_of(&mut self, value: ExprId, of: ExprId, name: &str) -> ExprId {
        let matched = self.out.expr(Expr::Matched(value, of));
        self.out.member(matched, &field_name(name))
    }
}

/// The parts of a tuple pattern with their positions, which are unknown after `..`.
fn positions(node: Node) -> impl Iterator<Item = (Option<u32>, Node)> {
    let parts =
        node.parts().filter(|part| part.role() != "type" && (part.is_named() || part.is("_")));
    parts.scan(Some(0), |next: &mut Option<u32>, part| {
        let position = *next;
        *next = position.filter(|_| part.text() != "..").map(|position| position + 1);
        Some((position, part))
    })
}
