//! Expressions.

use almanac_format::graph::{EdgeKind, Usage};
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId};

use super::{Lower, string_content};
use crate::frameworks;
use crate::symbol::mention;
use crate::syntax::Node;
use crate::templates::Registered;

fn is_predeclared_type(name: &str) -> bool {
    matches!(
        name,
        "string"
            | "error"
            | "bool"
            | "int"
            | "byte"
            | "any"
            | "int64"
            | "uint64"
            | "uint32"
            | "float64"
    )
}

impl Lower<'_> {
    pub(super) fn expression(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "" | "label_name" => ExprId::UNKNOWN,
            "nil" => ExprId::NOTHING,
            "interpreted_string_literal"
            | "raw_string_literal"
            | "int_literal"
            | "float_literal"
            | "rune_literal"
            | "true"
            | "false"
            | "iota" => ExprId::PRIMITIVE,
            "identifier"
            | "selector_expression"
            | "type_identifier"
            | "qualified_type"
            | "package_identifier" => {
                let (value, name) = self.callee(node);
                if matches!(self.out.get(value), Expr::Import(_))
                    || is_predeclared_type(node.text())
                {
                    return value;
                }
                mention(self.out, node, name, value, Usage::Read)
            }
            "call_expression" => self.call(node, node.field("function"), node.field("arguments")),
            // `f[T](x)` parses as a conversion.
            "type_conversion_expression" if node.first().is("generic_type") => {
                self.call(node, node.first(), node)
            }
            "type_conversion_expression" | "type_assertion_expression" => {
                self.expression(node.field("operand"));
                self.type_of(node.field("type"))
            }
            "composite_literal" => {
                let value = self.type_of(node.field("type"));
                self.literal(node.field("body"), value, Some(node.field("type")));
                value
            }
            "func_literal" => {
                let decl = self.out.declare_anonymous(DeclKind::Function);
                self.function(node, decl);
                self.out.refer_to(decl)
            }
            "unary_expression" if node.has("<-") => {
                let channel = self.expression(node.first());
                self.out.expr(Expr::Element(channel))
            }
            "parenthesized_expression" | "unary_expression" | "variadic_argument" => {
                self.expression(node.first())
            }
            "binary_expression" if node.has("+") => {
                let parts = [self.spelled(node.first()), self.spelled(node.last())];
                let left = if self.out.is_string(parts[0]) { ExprId::PRIMITIVE } else { parts[0] };
                self.out.built(if left == ExprId::PRIMITIVE { parts[1] } else { left }, &parts)
            }
            "binary_expression" | "slice_expression" => {
                let left = self.expression(node.first());
                let others = node.children().skip(1).map(|operand| self.expression(operand)).last();
                others
                    .filter(|_| left == ExprId::PRIMITIVE && node.is("binary_expression"))
                    .unwrap_or(left)
            }
            "index_expression" | "generic_type" | "type_instantiation_expression" => {
                let head = self.expression(node.first());
                self.applied(head, node)
            }
            kind if kind.ends_with("_type") => self.type_of(node),
            _ => {
                self.statement(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// As [`Self::expression`], where the text of a string may matter.
    pub(super) fn spelled(&mut self, node: Node) -> ExprId {
        let value = self.expression(node);
        string_content(node).map_or(value, |text| self.out.string(value, text))
    }

    /// `head` with what `node` has in square brackets.
    fn applied(&mut self, head: ExprId, node: Node) -> ExprId {
        let list = node.field("type_arguments");
        let arguments: Vec<_> = if list.exists() {
            list.children().map(|argument| self.type_of(argument)).collect()
        } else {
            node.children().skip(1).map(|argument| self.expression(argument)).collect()
        };
        self.out.apply(head, &arguments)
    }

    /// `of` is a value of the literal's type, which is `written` unless that is left out.
    fn literal(&mut self, body: Node, of: ExprId, written: Option<Node>) {
        let item_type = written.map(|written| written.field("value").or(written.field("element")));
        let is_collection = item_type.is_some_and(Node::exists);
        let holds_functions = written.is_some_and(|it| it.text().ends_with("FuncMap"));
        if !is_collection && body.first().is("literal_element") {
            let fields = self.out.expr(Expr::Fields(of));
            self.out.site(EdgeKind::Reference, body.line(), "", fields);
        }
        for element in body.children() {
            let key = element.field("key").first();
            let value = element.field("value").or(element).first();
            let mut field = None;
            if key.is("literal_value") {
                let key_type = self.out.expr(Expr::Key(of));
                self.literal(key, key_type, None);
            } else if key.is("identifier") && !is_collection {
                // A named type may be a map or a slice too, whose key is a value.
                let member = self.out.member(of, key.text());
                let (constant, _) = self.callee(key);
                let name = self.out.name(key.text());
                let is_local = self.out.bound(name).is_some();
                let either =
                    if is_local { member } else { self.out.expr(Expr::Keyed(member, constant)) };
                self.out.mention(key.line(), key.text(), either, Usage::Write);
                field = Some(member);
            } else {
                self.expression(key);
            }
            if value.is("literal_value") {
                let item = self.out.expr(Expr::Index(of));
                self.literal(value, item, item_type.filter(|written| written.exists()));
            } else {
                let value = self.expression(value);
                if let Some(name) = super::string_content(key).filter(|_| holds_functions) {
                    Registered::GoFunction(name).offer(self.out, value);
                }
                field.into_iter().for_each(|field| self.out.stored(key.line(), field, value));
            }
        }
    }

    /// Lowers an expression without noting a mention of its last name, and returns that name too.
    pub(super) fn callee<'t>(&mut self, node: Node<'t>) -> (ExprId, Node<'t>) {
        match node.kind() {
            "identifier" | "type_identifier" | "package_identifier" => {
                let name = self.out.name(node.text());
                (
                    self.out
                        .bound(name)
                        .unwrap_or_else(|| self.out.expr(Expr::Free(DeclId::ROOT, name))),
                    node,
                )
            }
            "selector_expression" | "qualified_type" => {
                let operand = self.expression(node.first());
                (self.out.member(operand, node.last().text()), node.last())
            }
            "parenthesized_expression" => self.callee(node.first()),
            "unary_expression" if node.has("*") => self.callee(node.first()),
            "index_expression" | "generic_type" => {
                let (head, name) = self.callee(node.first());
                mention(self.out, node.first(), name, head, Usage::Read);
                (self.applied(head, node), name)
            }
            _ => (self.expression(node), node.absent()),
        }
    }

    fn call(&mut self, node: Node, function: Node, list: Node) -> ExprId {
        let (mut callee, name) = self.callee(function);
        if node.field("type_arguments").exists() {
            callee = self.applied(callee, node);
        }
        let written = list.children().filter(|&argument| argument != function);
        // Most strings that functions are given are data.
        let may_route = frameworks::note_call(self.out, name.text());
        let argument = |argument: Node| {
            if may_route || argument.text().starts_with("\"/") {
                self.spelled(argument)
            } else {
                self.expression(argument)
            }
        };
        let arguments: Vec<_> = written.map(argument).collect();
        if function.is("identifier") && is_predeclared_type(name.text()) {
            return self.out.typed(callee, &[]);
        }
        let expr = self.out.result_of(callee, &arguments);
        crate::passing::note_arguments(self.out, expr, list);
        // A function literal that is called on the spot is as transparent as any other.
        if !function.is("func_literal") {
            let line = name.or(list).line();
            self.out.site(EdgeKind::Call, line, name.text(), expr);
        }
        expr
    }
}
