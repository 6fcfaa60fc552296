//! Query expressions.

use almanac_resolve::facts::{Expr, ExprId, ScopeKind, Shape};

use super::Lower;
use crate::syntax::Node;

impl Lower<'_> {
    pub(super) fn query(&mut self, node: Node) -> ExprId {
        let mut item = ExprId::UNKNOWN;
        self.out.enter(ScopeKind::Block);
        for clause in node.children() {
            match clause.kind() {
                "from_clause" | "join_clause" => self.range_variable(clause),
                "let_clause" => {
                    let value = self.expression(clause.last());
                    self.bind(clause.field("name"), value);
                }
                "select_clause" => item = self.expression(clause.first()),
                "group_clause" => {
                    let grouped = self.expression(clause.first());
                    self.expression(clause.last());
                    item = self.out.container(Shape::Stream, &[grouped]);
                }
                // After `into`.
                "identifier" => self.bind(clause, item),
                _ => self.each(clause),
            }
        }
        self.out.leave();
        self.out.container(Shape::Stream, &[item])
    }

    fn range_variable(&mut self, clause: Node) {
        let declared = self.declared_type(clause.field("type"));
        let mut parts = clause.children().filter(|it| it.role().is_empty());
        let source = self.expression(parts.next().unwrap_or(clause.absent()));
        let item = declared.unwrap_or_else(|| self.out.expr(Expr::Element(source)));
        self.bind(clause.field("name"), item);
        for part in parts {
            match part.kind() {
                "join_into_clause" => self.bind(part.field("name"), source),
                _ => _ = self.expression(part),
            }
        }
    }
}
