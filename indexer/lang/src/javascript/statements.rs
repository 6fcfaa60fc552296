//! Statements, and what their conditions prove.

use super::Lower;
use crate::syntax::Node;
use almanac_resolve::facts::{Expr, ExprId, ScopeKind};

impl Lower<'_> {
    pub(super) fn statements(&mut self, block: Node) {
        block.children().for_each(|statement| self.statement(statement));
    }

    pub(super) fn statement(&mut self, node: Node) {
        if self.declaration(node, node, self.is_ambient && self.frame.function.is_none()) {
            return;
        }
        match node.kind() {
            "import_statement" => self.import(node),
            "export_statement" => self.export(node),
            "expression_statement" if node.first().is("assignment_expression") => {
                _ = self.assignment(node.first(), node)
            }
            "return_statement" => self.give_back(node.first()),
            "statement_block" | "for_statement" | "switch_body" => {
                self.scoped(|lower| lower.statements(node))
            }
            "if_statement" => {
                self.expression(node.field("condition"));
                self.narrowed(node.field("condition"), node.field("consequence"), ExprId::UNKNOWN);
                self.expression(node.field("alternative"));
            }
            "for_in_statement" => {
                let source = self.expression(node.field("right"));
                let item = if node.has("of") {
                    self.out.expr(Expr::Element(source))
                } else {
                    ExprId::PRIMITIVE
                };
                self.scoped(|lower| {
                    lower.pattern(node.field("left"), item, false);
                    lower.expression(node.field("body"));
                });
            }
            "catch_clause" => self.scoped(|lower| {
                lower.pattern(node.field("parameter"), ExprId::UNKNOWN, false);
                lower.expression(node.field("body"));
            }),
            _ => self.each(node),
        }
    }

    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.out.enter(ScopeKind::Block);
        let result = lower(self);
        self.out.leave();
        result
    }

    /// Lowers `node` with what `instanceof` proves when `condition` holds.
    pub(super) fn narrowed(&mut self, condition: Node, node: Node, expected: ExprId) -> ExprId {
        let mut proved = Vec::new();
        self.proofs(condition, &mut proved);
        if proved.is_empty() {
            return self.expecting(node, expected);
        }
        self.scoped(|lower| {
            proved.into_iter().for_each(|(name, value)| lower.bind(name, value));
            lower.expecting(node, expected)
        })
    }

    fn proofs<'t>(&mut self, condition: Node<'t>, proved: &mut Vec<(&'t str, ExprId)>) {
        let left = condition.field("left");
        let right = condition.field("right");
        if condition.is("parenthesized_expression") || condition.has("&&") {
            condition.children().for_each(|operand| self.proofs(operand, proved));
        } else if condition.has("instanceof") && left.is("identifier") && right.is("identifier") {
            let class = self.expression(right);
            proved.push((left.text(), self.out.typed(class, &[])));
        }
    }
}
