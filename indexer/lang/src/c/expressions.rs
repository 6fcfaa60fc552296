//! Expressions.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Expr, ExprId};

use super::Lower;
use super::declarators::last_name;
use crate::symbol::mention;
use crate::syntax::Node;

const TESTS: [&str; 10] = ["==", "!=", "<", ">", "<=", ">=", "&&", "||", "and", "or"];

impl Lower<'_> {
    pub(super) fn expression(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "identifier"
            | "field_expression"
            | "qualified_identifier"
            | "template_function"
            | "type_identifier"
            | "template_type" => {
                let (value, name) = self.callee(node);
                mention(self.out, node, name, value, Usage::Read)
            }
            "call_expression" => self.call(node.field("function"), node.field("arguments")),
            "" | "statement_identifier" | "attribute_specifier" | "attribute_declaration" => {
                ExprId::UNKNOWN
            }
            "null" => ExprId::NOTHING,
            "number_literal" => self.out.literal(number_type(node.text())),
            "string_literal" | "raw_string_literal" | "concatenated_string" => {
                node.children()
                    .filter(|it| it.is("identifier"))
                    .for_each(|it| _ = self.expression(it));
                self.out.literal("char*")
            }
            "char_literal" => self.out.literal("char"),
            "true" | "false" => self.out.literal("bool"),
            "this" => self.at.this.map_or(ExprId::UNKNOWN, |this| self.pointer(this)),
            "parenthesized_expression" | "extension_expression" => self.expression(node.first()),
            "binary_expression" => self.binary(node),
            "unary_expression" => {
                let operand = self.expression(node.first());
                if node.has("!") { self.out.literal("bool") } else { operand }
            }
            "assignment_expression" | "update_expression" => self.assignment(node),
            "pointer_expression" => {
                let operand = self.expression(node.first());
                if node.has("&") { self.pointer(operand) } else { self.pointee(operand) }
            }
            "subscript_expression" => {
                let of = self.expression(node.first());
                self.expression(node.last());
                match self.out.get(of) {
                    Expr::Container(..) | Expr::Literal(_) | Expr::Unknown => self.pointee(of),
                    _ => self.out.expr(Expr::Index(of)),
                }
            }
            "cast_expression" => {
                let value = self.type_of(node.field("type"));
                self.expression(node.field("value"));
                value
            }
            "conditional_expression" => {
                self.expression(node.field("condition"));
                let branches =
                    ["consequence", "alternative"].map(|it| self.expression(node.field(it)));
                self.out.union(&branches)
            }
            "comma_expression" => {
                self.expression(node.first());
                self.expression(node.last())
            }
            "sizeof_expression" | "alignof_expression" => {
                self.type_of(node.first());
                self.out.literal("size_t")
            }
            "compound_literal_expression"
                if node.first().is("type_descriptor")
                    || node.last().first().is("initializer_pair") =>
            {
                let wanted = self.type_of(node.first());
                self.initialiser(node.last(), wanted)
            }
            "compound_literal_expression" => self.construction(node.first(), node.last()),
            "initializer_list" => self.initialiser(node, ExprId::UNKNOWN),
            "new_expression" => self.new_expression(node),
            "lambda_expression" => self.lambda(node),
            "type_descriptor" | "parameter_declaration" => self.type_of(node),
            "compound_statement" => {
                self.statement(node);
                ExprId::UNKNOWN
            }
            // In code that could not be parsed.
            "field_identifier" => {
                self.out.mention_unread(node.line(), node.text());
                ExprId::UNKNOWN
            }
            _ => {
                self.each(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// Lowers an expression without noting a mention of its last name, and returns that name too.
    pub(super) fn callee<'t>(&mut self, node: Node<'t>) -> (ExprId, Node<'t>) {
        let (value, name, generics) = match node.kind() {
            "identifier" | "type_identifier" => return (self.lone(node.text()), node),
            "field_expression" => {
                let mut of = self.expression(node.first());
                if node.has("->") {
                    of = self.pointee(of);
                }
                let field = node.field("field");
                if field.is("qualified_identifier") {
                    return self.callee(field);
                }
                let name = last_name(field);
                (self.out.member(of, name.text()), name, self.template_arguments(field))
            }
            "qualified_identifier" | "template_function" | "template_type" => {
                let (value, generics) = self.named(node);
                (value, last_name(node), generics)
            }
            _ => return (self.expression(node), node.absent()),
        };
        (if generics.is_empty() { value } else { self.out.apply(value, &generics) }, name)
    }

    fn binary(&mut self, node: Node) -> ExprId {
        let left = self.expression(node.first());
        let right = self.expression(node.last());
        let is_literal = |value| matches!(self.out.get(value), Expr::Literal(_));
        if TESTS.iter().any(|test| node.has(test)) {
            self.out.literal("bool")
        } else if node.first().kind().ends_with("_literal") && is_literal(left) {
            right
        } else if node.has("-") && !node.last().is("number_literal") && self.is_cpp {
            // The distance between two pointers is a number.
            ExprId::UNKNOWN
        } else {
            left
        }
    }

    fn assignment(&mut self, node: Node) -> ExprId {
        let written = node.first();
        let target = self.expression(written);
        let name = last_name(written.field("field").or(written));
        if matches!(name.kind(), "identifier" | "field_identifier") {
            self.out.qualify(name.line(), name.text(), Usage::Write);
        }
        let right = node.field("right");
        let value = self.initialiser(right, target);
        if matches!(self.out.get(target), Expr::Member(..) | Expr::Free(..)) {
            self.stored(right, target, value);
        }
        target
    }

    fn new_expression(&mut self, node: Node) -> ExprId {
        self.each(node.field("placement"));
        self.each(node.field("declarator"));
        let written = node.field("type");
        let made = if matches!(
            written.kind(),
            "type_identifier" | "qualified_identifier" | "template_type"
        ) {
            self.construction(written, node.field("arguments"))
        } else {
            self.each(node.field("arguments"));
            self.type_of(written)
        };
        self.pointer(made)
    }
}

fn number_type(text: &str) -> &'static str {
    let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    match text.bytes().last().unwrap_or_default().to_ascii_lowercase() {
        b'f' if !is_hexadecimal => "float",
        _ if !is_hexadecimal && text.contains(['.', 'e', 'E']) => "double",
        _ if text.contains(['u', 'U']) => "unsigned",
        b'l' => "long",
        _ => "int",
    }
}
