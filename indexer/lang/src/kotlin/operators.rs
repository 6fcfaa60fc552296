//! Operators, most of which call a function with a fixed name.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Expr, ExprId, Shape};

use super::{Kind, Lower, Shaped};
use crate::syntax::Node;

const ARITHMETIC: [(&str, &str); 5] =
    [("+", "plus"), ("-", "minus"), ("*", "times"), ("/", "div"), ("%", "rem")];

fn function_of(operator: &str) -> Option<&'static str> {
    ARITHMETIC.iter().find(|(mark, _)| *mark == operator).map(|&(_, name)| name)
}

impl<'t> Lower<'_, 't> {
    pub(super) fn unary(&mut self, node: Node<'t>) -> ExprId {
        let usage = if matches!(node.token(), "++" | "--") { Usage::Write } else { Usage::Read };
        let operand = self.variable(node.first(), usage);
        match node.token() {
            "!" => self.out.literal("boolean"),
            "*" => {
                let item = self.out.expr(Expr::Element(operand));
                self.out.container(Shape::List, &[item])
            }
            _ => operand,
        }
    }

    pub(super) fn binary(&mut self, node: Node<'t>, wanted: ExprId) -> ExprId {
        let operator = node.token();
        let left = self.expression(node.first());
        let right = match operator {
            "&&" | "||" => self.within(|this| {
                this.assume(node.first(), operator == "&&");
                this.expression(node.nth(1))
            }),
            _ => self.expecting(node.nth(1), wanted),
        };
        let mark = node.the(Kind::Token);
        match operator {
            "?:" => return self.out.union(&[left, right]),
            ".." | "..<" => return self.library_type("Iterable", &[left]),
            "in" => _ = self.implied_call(mark, right, "contains", &[left]),
            "<" | ">" | "<=" | ">=" => _ = self.implied_call(mark, left, "compareTo", &[right]),
            _ if let Some(name) = function_of(operator) => {
                return self.arithmetic(mark, name, left, right);
            }
            _ => {}
        }
        self.out.literal("boolean")
    }

    fn arithmetic(&mut self, mark: Node, name: &str, left: ExprId, right: ExprId) -> ExprId {
        let text = self.out.literal("String");
        if self.out.is_string(left) {
            return self.out.built(text, &[left, right]);
        }
        if left == text {
            return text;
        }
        let built_in = self.out.expr(Expr::Promoted(left, right));
        let called = self.implied_call(mark, left, name, &[right]);
        let result = self.out.union(&[built_in, called]);
        if self.keeps_strings { self.out.built(result, &[left, right]) } else { result }
    }

    /// `stored` is what is assigned to it.
    pub(super) fn index(&mut self, node: Node<'t>, stored: Option<ExprId>) -> ExprId {
        let indexed = self.expression(node.first());
        let keys = node.last().children().map(|key| self.expression(key));
        let arguments: Vec<_> = keys.chain(stored).collect();
        let name = if stored.is_some() { "set" } else { "get" };
        self.implied_call(node.last(), indexed, name, &arguments)
    }

    pub(super) fn assignment(&mut self, node: Node<'t>) -> ExprId {
        if node.first().shape() == Kind::Index && node.token() == "=" {
            let value = self.expression(node.nth(1));
            self.index(node.first(), Some(value));
            return self.out.literal("Unit");
        }
        let target = self.variable(node.first(), Usage::Write);
        let value = self.expecting(node.nth(1), target);
        if let Some(name) = function_of(node.token().trim_end_matches('=')) {
            let mark = node.the(Kind::Token);
            self.implied_call(mark, target, name, &[value]);
            self.implied_call(mark, target, &format!("{name}Assign"), &[value]);
        }
        self.out.literal("Unit")
    }
}
