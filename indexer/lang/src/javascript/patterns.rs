//! Patterns, which bind names and read the fields that they take apart.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Expr, ExprId};

use super::definitions::Place;
use super::{Lower, key};
use crate::symbol::kind_of_variable;
use crate::syntax::Node;

/// What the names of a pattern are.
#[derive(Clone, Copy)]
pub(super) enum Binds<'t> {
    Locals,
    /// Other names for what `require` gives.
    Aliases,
    /// Variables of the module, which this place declares.
    Parts(Place<'t>),
}

impl Lower<'_> {
    pub(super) fn pattern(&mut self, node: Node, value: ExprId, exported: bool) {
        self.destructure(node, value, exported, Binds::Locals);
    }

    pub(super) fn destructure(&mut self, node: Node, value: ExprId, exported: bool, binds: Binds) {
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                let value = self.named_by(node, value, binds);
                self.bind(node.text(), value);
                if exported {
                    self.export_name(node.text());
                }
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                self.expecting(node.field("right"), value);
                self.destructure(node.field("left"), value, exported, binds);
            }
            // What is left of an object has no members that the object lacks.
            "rest_pattern" => self.destructure(node.first(), value, exported, binds),
            "object_pattern" => {
                for part in node.children() {
                    let name = part.field("key").or(part.field("left")).or(part);
                    let held = match name.kind() {
                        "rest_pattern" => value,
                        "computed_property_name" => {
                            self.each(name);
                            self.out.expr(Expr::Index(value))
                        }
                        _ => {
                            let usage = if let Binds::Aliases = binds {
                                Usage::Import
                            } else {
                                Usage::Read
                            };
                            let member = self.out.member(value, key(name));
                            self.out.mention(name.line(), key(name), member, usage)
                        }
                    };
                    self.destructure(part.field("value").or(part), held, exported, binds);
                }
            }
            "array_pattern" => {
                // Holes have no node, so positions count only up to the first.
                let is_hole = |part: &str| part.trim_matches(['[', ' ']).is_empty();
                let has_holes = node.text().split(',').rev().skip(1).any(is_hole);
                for (position, part) in (0..).zip(node.children()) {
                    let is_counted = !has_holes && !part.is("rest_pattern");
                    let item = if is_counted {
                        self.out.expr(Expr::Nth(value, position))
                    } else {
                        ExprId::UNKNOWN
                    };
                    self.destructure(part, item, exported, binds);
                }
            }
            _ => _ = self.expression(node),
        }
    }

    /// What a name of a pattern is bound to.
    fn named_by(&mut self, name: Node, value: ExprId, binds: Binds) -> ExprId {
        match binds {
            Binds::Locals => value,
            Binds::Aliases => {
                self.out.alias(name.text(), value);
                value
            }
            Binds::Parts(place) => {
                let decl = self.out.declare_variable(None, name.text(), value, false);
                Place { name, ..place }.part(
                    self.out,
                    kind_of_variable(name.text()),
                    name.absent(),
                    decl,
                );
                self.out.refer_to(decl)
            }
        }
    }
}
