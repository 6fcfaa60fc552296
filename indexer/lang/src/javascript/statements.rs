//! Statements.

use almanac_resolve::facts::{Expr, ExprId, ScopeKind};

use super::Lower;
use crate::syntax::Node;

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
            "statement_block" | "for_statement" => self.scoped(|lower| lower.statements(node)),
            "if_statement" => self.if_statement(node),
            "switch_statement" => self.switch_statement(node),
            "for_in_statement" => {
                let source = self.expression(node.field("right"));
                let item = if node.has("of") {
                    self.out.expr(Expr::Element(source))
                } else {
                    ExprId::PRIMITIVE
                };
                self.scoped(|lower| {
                    if node.has("const") || node.has("let") || node.has("var") {
                        lower.pattern(node.field("left"), item, false);
                    } else {
                        lower.write(node.field("left"));
                    }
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

    pub(super) fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.out.enter(ScopeKind::Block);
        let proofs = self.proofs.len();
        let result = lower(self);
        self.proofs.truncate(proofs);
        self.out.leave();
        result
    }
}
