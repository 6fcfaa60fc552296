//! Expressions, other than calls and functions.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{DeclId, Expr, ExprId};

use super::Lower;
use crate::syntax::Node;

/// The operators that give a `boolean` whatever they are given.
const TESTS: [&str; 8] = ["==", "!=", "<", ">", "<=", ">=", "&&", "||"];

impl Lower<'_> {
    pub(super) fn expression(&mut self, node: Node) -> ExprId {
        self.expecting(node, ExprId::UNKNOWN)
    }

    /// `wanted` is the type that its place asks for, from which a lambda's parameters get theirs.
    pub(super) fn expecting(&mut self, node: Node, wanted: ExprId) -> ExprId {
        match node.kind() {
            "" => ExprId::UNKNOWN,
            "identifier" | "field_access" => self.variable(node, Usage::Read),
            "method_invocation" => self.invocation(node),
            "string_literal" => self.string(node),
            "null_literal" => ExprId::NOTHING,
            "true" | "false" => self.out.literal("boolean"),
            "character_literal" => self.out.literal("char"),
            "this" => self.innermost(Expr::This),
            "super" => self.innermost(Expr::Super),
            "object_creation_expression" => self.creation(node),
            "explicit_constructor_invocation" => self.constructor_call(node),
            "lambda_expression" => self.lambda(node, wanted),
            "method_reference" => self.method_reference(node, wanted),
            "parenthesized_expression" => self.expecting(node.first(), wanted),
            "switch_expression" => self.switch(node, wanted),
            "binary_expression" => self.binary(node),
            "annotation" | "marker_annotation" => self.annotation(node),
            "assignment_expression" => {
                let target = self.variable(node.field("left"), Usage::Write);
                self.expecting(node.field("right"), target);
                target
            }
            "update_expression" => self.variable(node.first(), Usage::Write),
            "unary_expression" => {
                let operand = self.expression(node.first());
                self.out.expr(Expr::Promoted(operand, operand))
            }
            "ternary_expression" => {
                self.expression(node.field("condition"));
                let branches =
                    ["consequence", "alternative"].map(|it| self.expecting(node.field(it), wanted));
                self.out.union(&branches)
            }
            "cast_expression" => {
                let types: Vec<_> = node.fields("type").map(|it| self.type_of(it)).collect();
                let cast = self.out.intersection(&types);
                self.expecting(node.field("value"), cast);
                cast
            }
            "instanceof_expression" => {
                self.expression(node.field("left"));
                let tested = self.type_of(node.field("right"));
                node.fields("name").for_each(|name| self.out.bind_text(name.text(), tested));
                node.fields("pattern").for_each(|pattern| self.pattern(pattern));
                self.out.literal("boolean")
            }
            "array_access" => {
                let array = self.expression(node.field("array"));
                self.expression(node.field("index"));
                self.out.expr(Expr::Index(array))
            }
            "array_creation_expression" => {
                let item = self.type_of(node.field("type"));
                let array = self.with_dimensions(item, node);
                node.fields("dimensions").for_each(|size| self.each(size));
                self.expecting(node.field("value"), array);
                array
            }
            "array_initializer" => {
                let item = self.out.expr(Expr::Element(wanted));
                node.children().for_each(|it| _ = self.expecting(it, item));
                wanted
            }
            "class_literal" => {
                let named = self.type_of(node.first());
                self.library_type("Class", &[named])
            }
            kind if kind.ends_with("integer_literal") => {
                self.out.literal(if node.text().ends_with(['l', 'L']) { "long" } else { "int" })
            }
            kind if kind.ends_with("floating_point_literal") => {
                self.out.literal(if node.text().ends_with(['f', 'F']) { "float" } else { "double" })
            }
            kind if kind.ends_with("_type") || kind.ends_with("type_identifier") => {
                self.type_of(node)
            }
            _ => {
                self.statement(node);
                ExprId::UNKNOWN
            }
        }
    }

    pub(super) fn innermost(&mut self, receiver: fn(DeclId) -> Expr) -> ExprId {
        self.classes.last().map_or(ExprId::UNKNOWN, |&class| self.out.expr(receiver(class)))
    }

    fn variable(&mut self, node: Node, usage: Usage) -> ExprId {
        let name = node.field("field").or(node);
        let named = match node.kind() {
            "identifier" => {
                let local = self.out.name(node.text());
                if let Some(value) = self.out.bound(local) {
                    return value;
                }
                self.out.expr(Expr::Free(self.scope, local))
            }
            "field_access" if name.is("this") => {
                return self.outer(node.field("object"), Expr::This);
            }
            "field_access" => {
                let object = self.receiver(node);
                self.out.member(object, name.text())
            }
            _ => return self.expression(node),
        };
        self.out.mention(name.line(), name.text(), named, usage)
    }

    /// What stands before the last dot of a call or a field.
    pub(super) fn receiver(&mut self, node: Node) -> ExprId {
        let object = node.field("object");
        let is_qualified_super = node.nth(1).is("super");
        if is_qualified_super { self.outer(object, Expr::Super) } else { self.expression(object) }
    }

    /// `Outer.this` or `Outer.super`. A name that no class around has is an interface of this one.
    fn outer(&mut self, written: Node, receiver: fn(DeclId) -> Expr) -> ExprId {
        let named = self.expression(written);
        let name = self.out.name(written.field("field").or(written).text());
        match self.classes.iter().rev().find(|&&class| self.out.decl(class).name == name) {
            Some(&class) => self.out.expr(receiver(class)),
            None => self.out.typed(named, &[]),
        }
    }

    fn string(&mut self, node: Node) -> ExprId {
        let value = self.out.literal("String");
        let text = node.text().trim_matches('"');
        let is_address = text.starts_with('/') || text.starts_with("http");
        if self.keeps_strings || is_address { self.out.string(value, text) } else { value }
    }

    fn binary(&mut self, node: Node) -> ExprId {
        let left = self.expression(node.field("left"));
        let right = self.expression(node.field("right"));
        let operator = node.parts().find(|part| !part.is_named() && !part.is_comment());
        match operator.map_or("", Node::kind) {
            operator if TESTS.contains(&operator) => self.out.literal("boolean"),
            "<<" | ">>" | ">>>" => self.out.expr(Expr::Promoted(left, left)),
            "+" if self.out.is_string(left) || self.keeps_strings => {
                let value = self.out.literal("String");
                self.out.built(value, &[left, right])
            }
            _ => self.out.expr(Expr::Promoted(left, right)),
        }
    }
}
