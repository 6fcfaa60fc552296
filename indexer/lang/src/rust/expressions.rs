//! Expressions and statements.

use almanac_format::graph::{EdgeKind, Usage};
use almanac_resolve::facts::{DeclKind, Expr, ExprId, ScopeKind, Shape};

use super::{Lower, field_name};
use crate::frameworks;
use crate::symbol::mention;
use crate::syntax::Node;

/// Each macro's arguments are a tree of their own, so the trees' limit on nesting does not bound
/// the sum.
const MAX_DEPTH: usize = 220;

impl Lower<'_> {
    pub(super) fn each(&mut self, node: Node) {
        for child in node.children() {
            self.expression(child);
        }
    }

    pub(super) fn expression(&mut self, node: Node) -> ExprId {
        if self.depth == MAX_DEPTH {
            self.out.report(&format!("nested more than {MAX_DEPTH} levels deep"));
            return ExprId::UNKNOWN;
        }
        self.depth += 1;
        let value = if self.item(node) { ExprId::UNKNOWN } else { self.value(node) };
        self.depth -= 1;
        value
    }

    fn value(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "" | "attribute_item" | "inner_attribute_item" | "label" => ExprId::UNKNOWN,
            "identifier" if node.text() == "None" => ExprId::NOTHING,
            "identifier" | "scoped_identifier" | "generic_function" | "self" => {
                let (value, name) = self.path(node);
                mention(self.out, node, name, value, Usage::Read)
            }
            "field_expression" => {
                let of = self.expression(node.field("value"));
                self.field(of, node.field("field"), Usage::Read)
            }
            "assignment_expression" | "compound_assignment_expr" => {
                let left = node.field("left");
                self.expression(left);
                let name = left.field("field").or(left.field("name")).or(left);
                self.out.qualify(name.line(), name.text(), Usage::Write);
                self.expression(node.field("right"));
                ExprId::UNKNOWN
            }
            "call_expression" => self.call(node),
            "macro_invocation" => self.invocation(node),
            "closure_expression" => self.closure(node, ExprId::UNKNOWN),
            "reference_expression"
            | "parenthesized_expression"
            | "unary_expression"
            | "await_expression"
            | "else_clause"
            | "unsafe_block"
            | "async_block"
            | "const_block" => self.expression(node.last()),
            "expression_statement" => {
                let value = self.expression(node.first());
                if node.text().ends_with(';') { ExprId::NOTHING } else { value }
            }
            "try_expression" => {
                let optional = self.expression(node.first());
                self.out.expr(Expr::Element(optional))
            }
            "index_expression" => {
                let of = self.expression(node.first());
                let _ = self.expression(node.last());
                if node.last().is("range_expression") { of } else { self.out.expr(Expr::Index(of)) }
            }
            "type_cast_expression" => {
                self.expression(node.field("value"));
                self.type_of(node.field("type"))
            }
            "struct_expression" => self.struct_literal(node),
            "tuple_expression" | "array_expression" => {
                let items: Vec<_> = node.children().map(|item| self.expression(item)).collect();
                if node.is("tuple_expression") {
                    self.out.container(Shape::Tuple, &items)
                } else {
                    self.out.collection(Shape::List, &items)
                }
            }
            "let_declaration" | "let_condition" => self.binding(node),
            "block" | "if_expression" | "match_expression" | "for_expression"
            | "while_expression" => {
                self.out.enter(ScopeKind::Block);
                let value = self.control_flow(node);
                self.out.leave();
                value
            }
            kind => {
                self.each(node);
                match kind {
                    "return_expression" | "break_expression" | "continue_expression" => {
                        ExprId::NOTHING
                    }
                    "range_expression" => self.out.container(Shape::Stream, &[ExprId::PRIMITIVE]),
                    _ if kind.ends_with("_literal") => ExprId::PRIMITIVE,
                    _ => ExprId::UNKNOWN,
                }
            }
        }
    }

    /// `value`, with its text if `node` is a string.
    pub(super) fn with_text(&mut self, node: Node, value: ExprId) -> ExprId {
        let text = node.text().trim_start_matches('r').trim_matches('#').trim_matches('"');
        if node.kind().ends_with("string_literal") { self.out.string(value, text) } else { value }
    }

    pub(super) fn field(&mut self, of: ExprId, name: Node, usage: Usage) -> ExprId {
        let field = self.out.member(of, &field_name(name.text()));
        if name.is("integer_literal") {
            field
        } else {
            self.out.mention(name.line(), name.text(), field, usage)
        }
    }

    fn struct_literal(&mut self, node: Node) -> ExprId {
        let made = self.type_of(node.field("name"));
        for part in node.field("body").children() {
            let is_shorthand = part.is("shorthand_field_initializer");
            let name = if is_shorthand { part.last() } else { part.field("field") };
            let value = self.expression(part.field("value").or(part.last()));
            if name.exists() {
                let field = self.field(made, name, Usage::Write);
                self.out.stored(name.line(), field, value);
            }
        }
        made
    }

    fn binding(&mut self, node: Node) -> ExprId {
        let mut value = self.expression(node.field("value"));
        let written = node.field("type");
        self.expression(node.field("alternative"));
        if written.exists() {
            let declared = self.type_of(written);
            let has_holes = written.descendants().any(|part| part.text() == "_");
            value = if has_holes { self.out.union(&[value, declared]) } else { declared };
        }
        self.pattern(node.field("pattern"), value);
        ExprId::NOTHING
    }

    /// Lowers something that has a scope of its own, in that scope.
    fn control_flow(&mut self, node: Node) -> ExprId {
        let subject = self.expression(node.field("value"));
        match node.kind() {
            "block" => {
                let is_item = |child: Node| {
                    child.kind().ends_with("_item") && !child.is("attribute_item")
                        || child.is("use_declaration")
                        || child.is("macro_definition")
                };
                let outer =
                    if node.children().any(is_item) { self.open_block() } else { self.scope };
                let value = node
                    .children()
                    .fold(ExprId::NOTHING, |_, statement| self.expression(statement));
                self.scope = outer;
                value
            }
            "if_expression" => {
                self.out.enter(ScopeKind::Block);
                self.expression(node.field("condition"));
                let chosen = self.expression(node.field("consequence"));
                self.out.leave();
                let values = [chosen, self.expression(node.field("alternative"))];
                self.out.union(&values)
            }
            "match_expression" => {
                let arm = |arm: Node| {
                    self.out.enter(ScopeKind::Block);
                    self.pattern(arm.field("pattern"), subject);
                    let value = self.expression(arm.field("value"));
                    self.out.leave();
                    value
                };
                let values: Vec<_> = node.field("body").children().map(arm).collect();
                self.out.union(&values)
            }
            _ => {
                self.expression(node.field("condition"));
                let item = self.out.expr(Expr::Element(subject));
                self.pattern(node.field("pattern"), item);
                self.expression(node.field("body"));
                ExprId::NOTHING
            }
        }
    }

    fn closure(&mut self, node: Node, expected: ExprId) -> ExprId {
        let decl = self.out.declare_anonymous(DeclKind::Function);
        self.out.enter(ScopeKind::Block);
        let parameters =
            node.field("parameters").parts().filter(|part| part.is_named() || part.is("_"));
        for (position, parameter) in (0..).zip(parameters) {
            let written = parameter.field("type");
            let is_typed = parameter.is("parameter") && written.exists();
            let value = if is_typed {
                self.type_of(written)
            } else {
                self.out.expr(Expr::Input(expected, position))
            };
            self.pattern(if is_typed { parameter.field("pattern") } else { parameter }, value);
        }
        let value = self.expression(node.field("body"));
        let written = node.field("return_type");
        self.out.decl(decl).value = if written.exists() { self.type_of(written) } else { value };
        self.out.leave();
        self.out.refer_to(decl)
    }

    /// Lowers an expression without noting a mention of its last name, and returns that name too.
    pub(super) fn callee<'t>(&mut self, node: Node<'t>) -> (ExprId, Node<'t>) {
        match node.kind() {
            "field_expression" => {
                let receiver = self.expression(node.field("value"));
                let name = node.field("field");
                (self.out.member(receiver, name.text()), name)
            }
            kind if kind.ends_with("identifier") || kind == "generic_function" => self.path(node),
            _ => (self.expression(node), node.absent()),
        }
    }

    fn call(&mut self, node: Node) -> ExprId {
        let function = node.field("function");
        let list = node.field("arguments");
        let (callee, name) = self.callee(function);
        let expr = self.out.fresh(Expr::Unknown);
        let may_route = frameworks::note_call(self.out, name.text());
        let argument = |(position, argument): (u32, Node)| {
            let inner =
                if argument.is("reference_expression") { argument.last() } else { argument };
            if !inner.is("closure_expression") {
                let value = self.expression(argument);
                return if may_route { self.with_text(inner, value) } else { value };
            }
            let expected = self.out.expr(Expr::Expected(expr, position));
            self.closure(inner, expected)
        };
        let arguments: Vec<_> = (0..).zip(list.children()).map(argument).collect();
        // Making a variant runs no code. A bare name may also be a function, which resolution finds
        // out.
        let is_variant = matches!(name.text(), "Some" | "Ok" | "Err" | "Self")
            || function.is("scoped_identifier");
        if is_variant && name.text().starts_with(char::is_uppercase) {
            mention(self.out, function, name, callee, Usage::Read);
        } else {
            self.out.site(EdgeKind::Call, name.or(list).line(), name.text(), expr);
        }
        let arguments = self.out.list(&arguments);
        crate::passing::note_arguments(self.out, expr, list);
        self.out.fill(expr, Expr::Call(callee, arguments));
        if function.text() == "Self" { callee } else { expr }
    }
}
