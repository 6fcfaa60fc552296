//! Patterns and deconstruction. Their names stay bound to the end of the block, since the flow
//! decides where they hold.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Expr, ExprId, ScopeKind};

use super::{Lower, spelling};
use crate::syntax::Node;

impl Lower<'_> {
    /// What is no pattern is lowered as an expression or a statement.
    pub(super) fn pattern(&mut self, node: Node, subject: ExprId) {
        match node.kind() {
            "discard" => {}
            "declaration_pattern"
            | "var_pattern"
            | "type_pattern"
            | "recursive_pattern"
            | "list_pattern" => {
                let value = self.declared_type(node.field("type")).unwrap_or(subject);
                let part = if node.is("list_pattern") {
                    self.out.expr(Expr::Element(value))
                } else {
                    value
                };
                for inner in node.children().filter(|it| it.role().is_empty()) {
                    self.pattern(inner, if inner.is("slice_pattern") { value } else { part });
                }
                self.bind(node.field("name"), value);
            }
            "positional_pattern_clause" | "parenthesized_variable_designation" => {
                for (position, part) in (0..).zip(node.children()) {
                    let value = self.out.expr(Expr::Nth(subject, position));
                    match part.kind() {
                        "identifier" => self.bind(part, value),
                        "subpattern" => self.pattern(part.last(), value),
                        _ => self.pattern(part, value),
                    }
                }
            }
            "property_pattern_clause" => {
                for part in node.children() {
                    let value = self.tested_member(part.first(), subject);
                    self.pattern(part.last(), value);
                }
            }
            "and_pattern"
            | "or_pattern"
            | "negated_pattern"
            | "parenthesized_pattern"
            | "slice_pattern" => {
                node.children().for_each(|part| self.pattern(part, subject));
            }
            _ => _ = self.expression(node),
        }
    }

    /// `Address.City` in `{ Address.City: "Oslo" }`.
    fn tested_member(&mut self, path: Node, subject: ExprId) -> ExprId {
        let of = if path.is("member_access_expression") {
            self.tested_member(path.first(), subject)
        } else {
            subject
        };
        let name = path.field("name").or(path);
        if !name.is("identifier") {
            return ExprId::UNKNOWN;
        }
        let member = self.out.member(of, spelling(name));
        self.out.mention(name.line(), spelling(name), member, Usage::Read)
    }

    pub(super) fn switch_expression(&mut self, node: Node, wanted: ExprId) -> ExprId {
        let subject = self.expression(node.first());
        let mut values = Vec::new();
        for arm in node.children().filter(|it| it.is("switch_expression_arm")) {
            self.out.enter(ScopeKind::Block);
            self.pattern(arm.first(), subject);
            self.expression(arm.child("when_clause"));
            values.push(self.expecting(arm.last(), wanted));
            self.out.leave();
        }
        self.out.union(&values)
    }

    /// Lowers what is assigned to, and returns its type. What it declares with `var` gets `value`.
    pub(super) fn assign(&mut self, target: Node, value: ExprId) -> ExprId {
        match target.kind() {
            "declaration_expression" => {
                let value = self.declared_type(target.field("type")).unwrap_or(value);
                self.bind(target.field("name"), value);
                self.pattern(target.child("parenthesized_variable_designation"), value);
                value
            }
            "tuple_expression" => {
                for (position, part) in (0..).zip(target.children()) {
                    let value = self.out.expr(Expr::Nth(value, position));
                    self.assign(part.last(), value);
                }
                value
            }
            _ => self.variable(target, Usage::Write),
        }
    }
}
