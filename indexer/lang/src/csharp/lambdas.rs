//! Lambdas and anonymous methods.

use almanac_resolve::facts::{DeclKind, Expr, ExprId, Flags, ScopeKind};

use super::conversions::AWAITABLE;
use super::{Lower, has_modifier};
use crate::syntax::Node;

/// Whether an expression may stand alone, and so be the body of a lambda that gives nothing.
fn is_statement(node: Node) -> bool {
    match node.kind() {
        "prefix_unary_expression" | "postfix_unary_expression" => node.has("++") || node.has("--"),
        "conditional_access_expression" => is_statement(node.last()),
        kind => matches!(
            kind,
            "invocation_expression"
                | "assignment_expression"
                | "await_expression"
                | "throw_expression"
                | "object_creation_expression"
                | "implicit_object_creation_expression"
        ),
    }
}

impl Lower<'_> {
    pub(super) fn lambda(&mut self, node: Node, wanted: ExprId) -> ExprId {
        let decl = self.out.declare_anonymous(DeclKind::Function);
        self.attributes(node, None);
        self.out.enter(ScopeKind::Function);
        let list = node.child("parameter_list");
        let implicit = node.children().filter(|it| it.is("implicit_parameter"));
        let mut inputs = Vec::new();
        for (position, parameter) in
            (0..).zip(implicit.chain(list.children().filter(|it| it.is("parameter"))))
        {
            self.attributes(parameter, None);
            let declared = self.declared_type(parameter.field("type"));
            let input = declared.unwrap_or_else(|| self.out.expr(Expr::Input(wanted, position)));
            self.bind(parameter.field("name").or(parameter), input);
            inputs.push(input);
        }
        self.out.set_inputs(decl, &inputs);
        let is_async = has_modifier(node, "async");
        let mut result = self
            .declared_type(node.field("type"))
            .unwrap_or_else(|| self.out.result_of(wanted, &[]));
        if is_async {
            result = self.out.expr(Expr::Element(result));
        }
        let body = node.field("body").or(node.child("block"));
        let kept = std::mem::take(&mut self.keeps_strings);
        let returned = self.lower_body(body, result);
        self.keeps_strings = kept;
        self.out.leave();

        let throws =
            body.is("throw_expression") || body.is("block") && body.last().is("throw_statement");
        let gives = if body.is("block") { !returned.is_empty() } else { !is_statement(body) };
        let value = match self.out.union(&returned) {
            ExprId::NOTHING if gives || throws && !is_async => ExprId::UNKNOWN,
            value => value,
        };
        let value = match value {
            _ if !is_async => value,
            ExprId::NOTHING => self.library_type(AWAITABLE, &[]),
            _ => {
                let item = self.out.expr(Expr::Matched(ExprId::UNKNOWN, value));
                self.library_type(AWAITABLE, &[item])
            }
        };
        let takes_any = node.is("anonymous_method_expression") && !list.exists();
        let declared = self.out.decl(decl);
        declared.value = value;
        declared.flags.set(Flags::GIVES, gives);
        declared.flags.set(Flags::VARIADIC, takes_any);
        self.out.refer_to(decl)
    }
}
