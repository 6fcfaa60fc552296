//! Names, members and operators.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Decl, DeclId, Expr, ExprId};

use super::types::type_name;
use super::{Lower, spelling};
use crate::syntax::Node;

/// The operators that give a `bool` whatever they are given.
const TESTS: [&str; 8] = ["==", "!=", "<", ">", "<=", ">=", "&&", "||"];
/// The name of an indexer.
pub(super) const INDEXER: &str = "this";

fn operator<'t>(node: Node<'t>) -> &'t str {
    node.parts().find(|part| !part.is_named() && !part.is_comment()).map_or("", Node::kind)
}

impl Lower<'_> {
    pub(super) fn expression(&mut self, node: Node) -> ExprId {
        self.expecting(node, ExprId::UNKNOWN)
    }

    /// `wanted` is the type that its place asks for, which a lambda or a `new()` takes on.
    pub(super) fn expecting(&mut self, node: Node, wanted: ExprId) -> ExprId {
        match node.kind() {
            "" => ExprId::UNKNOWN,
            "identifier"
            | "member_access_expression"
            | "member_binding_expression"
            | "generic_name"
            | "qualified_name"
            | "element_access_expression"
            | "element_binding_expression" => self.variable(node, Usage::Read),
            "invocation_expression" => self.invocation(node),
            "this" => self.innermost(Expr::This),
            "base" => self.innermost(Expr::Super),
            "object_creation_expression" | "implicit_object_creation_expression" => {
                self.creation(node, wanted)
            }
            "lambda_expression" | "anonymous_method_expression" => self.lambda(node, wanted),
            "parenthesized_expression"
            | "arrow_expression_clause"
            | "checked_expression"
            | "ref_expression"
            | "unsafe_expression"
            | "expression_element"
            | "collection_element" => self.expecting(node.first(), wanted),
            "binary_expression" => self.binary(node, wanted),
            "assignment_expression" => self.assignment(node),
            "prefix_unary_expression" | "postfix_unary_expression" => match operator(node) {
                "++" | "--" => self.variable(node.first(), Usage::Write),
                _ => self.expecting(node.first(), wanted),
            },
            "await_expression" => {
                let task = self.expression(node.first());
                self.out.expr(Expr::Element(task))
            }
            "conditional_access_expression" => {
                let subject = self.expression(node.first());
                let outer = std::mem::replace(&mut self.guarded, subject);
                let value = self.expression(node.last());
                self.guarded = outer;
                value
            }
            "conditional_expression" => {
                self.expression(node.field("condition"));
                let branches =
                    ["consequence", "alternative"].map(|it| self.expecting(node.field(it), wanted));
                self.out.union(&branches)
            }
            "cast_expression" => {
                let cast = self.type_of(node.field("type"));
                self.expecting(node.field("value"), cast);
                cast
            }
            "as_expression" | "is_expression" => {
                self.expression(node.field("left"));
                // After `is`, the name may be a constant's.
                let tested = self.type_of(node.field("right"));
                if node.is("as_expression") { tested } else { self.out.literal("Boolean") }
            }
            "is_pattern_expression" => {
                let subject = self.expression(node.field("expression"));
                self.pattern(node.field("pattern"), subject);
                self.out.literal("Boolean")
            }
            "switch_expression" => self.switch_expression(node, wanted),
            "declaration_expression" => self.assign(node, wanted),
            "query_expression" => self.query(node),
            "throw_expression" => {
                self.expression(node.first());
                ExprId::NOTHING
            }
            "alias_qualified_name" => self.type_head(node),
            _ if let Some(value) = self.constant(node) => value,
            _ if let Some(value) = self.aggregate(node, wanted) => value,
            _ => {
                self.statement(node);
                ExprId::UNKNOWN
            }
        }
    }

    fn innermost(&mut self, receiver: fn(DeclId) -> Expr) -> ExprId {
        self.class.map_or(ExprId::UNKNOWN, |class| self.out.expr(receiver(class)))
    }

    pub(super) fn local(&mut self, name: Node) -> Option<ExprId> {
        let name = self.out.name(spelling(name));
        self.out.bound(name)
    }

    /// What stands before the dot of a member.
    pub(super) fn receiver(&mut self, member: Node) -> ExprId {
        if member.is("member_binding_expression") {
            return self.guarded;
        }
        let node = member.first();
        let simple = node.field("name").or(node);
        if !simple.is("generic_name") {
            return self.expression(node);
        }
        // Only a type has both arguments and members.
        let count = simple.child("type_argument_list").children().count();
        let name = type_name(node);
        let head = self.head_called(node, &Decl::generic(spelling(name), count));
        self.out.mention(name.line(), spelling(name), head, Usage::Type);
        self.applied(head, simple)
    }

    pub(super) fn variable(&mut self, node: Node, usage: Usage) -> ExprId {
        let simple = node.field("name").or(node);
        let name = type_name(simple);
        match node.kind() {
            "identifier"
                if let Some(value) = self.local(node).or_else(|| self.type_parameter(node)) =>
            {
                value
            }
            "identifier" if node.text() == "_" => ExprId::UNKNOWN,
            "identifier" | "generic_name" => {
                let named = self.out.free(self.scope, spelling(name));
                self.out.mention(name.line(), spelling(name), named, usage);
                self.applied(named, simple)
            }
            "member_access_expression" | "member_binding_expression" | "qualified_name" => {
                let receiver = self.receiver(node);
                let member = self.out.member(receiver, spelling(name));
                let extended = self.out.scoped(member, self.scope);
                self.out.mention(name.line(), spelling(name), extended, usage);
                self.applied(member, simple)
            }
            "element_access_expression" | "element_binding_expression" => self.element(node, usage),
            _ => self.expression(node),
        }
    }

    fn element(&mut self, node: Node, usage: Usage) -> ExprId {
        let subscript = node.field("subscript").or(node);
        let of = if subscript == node { self.guarded } else { self.expression(node.first()) };
        subscript.children().for_each(|argument| _ = self.expression(argument.last()));
        let indexer = self.out.member(of, INDEXER);
        self.out.mention(subscript.line(), INDEXER, indexer, usage);
        if subscript.first().last().is("range_expression") {
            of
        } else {
            self.out.expr(Expr::Index(of))
        }
    }

    fn assignment(&mut self, node: Node) -> ExprId {
        let target = node.field("left");
        if matches!(target.kind(), "declaration_expression" | "tuple_expression") {
            let value = self.expression(node.field("right"));
            return self.assign(target, value);
        }
        let target = self.variable(target, Usage::Write);
        self.expecting(node.field("right"), target);
        target
    }

    fn binary(&mut self, node: Node, wanted: ExprId) -> ExprId {
        let operator = operator(node);
        let left = self.expecting(node.field("left"), wanted);
        let right = self
            .expecting(node.field("right"), if operator == "??" { left } else { ExprId::UNKNOWN });
        match operator {
            _ if TESTS.contains(&operator) => self.out.literal("Boolean"),
            "??" => self.out.union(&[left, right]),
            "<<" | ">>" | ">>>" => left,
            "+" if [left, right].iter().any(|&it| self.is_text(it)) => {
                let value = self.out.literal("String");
                if self.out.is_string(left) || self.keeps_strings {
                    self.out.built(value, &[left, right])
                } else {
                    value
                }
            }
            // An enum, or a type with an operator of its own, mostly gives its like.
            _ => {
                let promoted = self.out.expr(Expr::Promoted(left, right));
                self.out.union(&[promoted, left])
            }
        }
    }
}
