//! Calls, constructions, lambdas and method references.

use almanac_format::graph::{EdgeKind, Usage};
use almanac_resolve::facts::{Decl, DeclKind, Expr, ExprId, Flags, List, Passes, ScopeKind};

use super::types::type_name;
use super::{Lower, Results};
use crate::syntax::Node;

/// Whether an argument's meaning depends on the type that is wanted for it.
fn needs_context(argument: Node) -> bool {
    matches!(
        argument.kind(),
        "lambda_expression"
            | "method_reference"
            | "ternary_expression"
            | "parenthesized_expression"
    )
}

impl Lower<'_> {
    fn call(&mut self, make: fn(ExprId, List) -> Expr, callee: ExprId, list: Node) -> ExprId {
        let call = self.out.fresh(Expr::Unknown);
        let argument = |(position, argument)| match needs_context(argument) {
            true => {
                let wanted = self.out.expr(Expr::Expected(call, position));
                self.expecting(argument, wanted)
            }
            false => self.expression(argument),
        };
        let arguments: Vec<_> = (0..).zip(list.children()).map(argument).collect();
        let arguments = self.out.list(&arguments);
        self.out.fill(call, make(callee, arguments));
        call
    }

    fn applied(&mut self, callee: ExprId, list: Node) -> ExprId {
        let arguments = self.type_arguments(list);
        if arguments.is_empty() { callee } else { self.out.apply(callee, &arguments) }
    }

    pub(super) fn invocation(&mut self, node: Node) -> ExprId {
        let name = node.field("name");
        let callee = if node.field("object").exists() {
            let receiver = self.receiver(node);
            self.out.member(receiver, name.text())
        } else {
            self.out.free(self.scope, name.text())
        };
        let callee = self.applied(callee, node.field("type_arguments"));
        let call = self.call(Expr::Call, callee, node.field("arguments"));
        self.out.site(EdgeKind::Call, name.line(), name.text(), call);
        call
    }

    pub(super) fn creation(&mut self, node: Node) -> ExprId {
        let written = node.field("type");
        let name = type_name(written);
        let is_of_outer = node.parts().next().is_some_and(|first| !first.is("new"));
        let head = if is_of_outer {
            let outer = self.expression(node.first());
            self.out.member(outer, name.text())
        } else {
            self.type_head(written)
        };
        let made = self.applied(head, written.child("type_arguments"));
        let call = self.call(Expr::New, made, node.field("arguments"));
        self.out.site(EdgeKind::Call, name.line(), name.text(), call);
        let body = node.child("class_body");
        if !body.exists() {
            return call;
        }
        self.out.mention_name(name.line(), name.text(), head, Usage::Inheritance);
        let base = self.out.typed(made, &[]);
        self.anonymous_class(base, body, name.text())
    }

    /// `this(..)` or `super(..)`.
    pub(super) fn constructor_call(&mut self, node: Node) -> ExprId {
        self.expression(node.field("object"));
        let keyword = node.field("constructor");
        let receiver = self.expression(keyword);
        let call = self.delegation(receiver, node.field("arguments"));
        self.out.site(EdgeKind::Call, keyword.line(), keyword.text(), call);
        call
    }

    /// A call of a constructor on an object that exists.
    pub(super) fn delegation(&mut self, receiver: ExprId, arguments: Node) -> ExprId {
        let constructor = self.out.member(receiver, Decl::CONSTRUCTOR);
        self.call(Expr::Call, constructor, arguments)
    }

    pub(super) fn lambda(&mut self, node: Node, wanted: ExprId) -> ExprId {
        let decl = self.out.declare_anonymous(DeclKind::Function);
        let list = node.field("parameters");
        let names = list.children().chain(Some(list).filter(|it| it.is("identifier")));
        let parameters: Vec<_> = match list.kind() {
            "formal_parameters" if list.first().field("type").text() != "var" => {
                self.parameters(list).iter().map(|it| (it.name, Some(it.value))).collect()
            }
            _ => names.map(|name| (name.field("name").or(name), None)).collect(),
        };
        self.out.enter(ScopeKind::Function);
        let mut inputs = Vec::new();
        for (position, (name, declared)) in (0..).zip(parameters) {
            let input = declared.unwrap_or_else(|| self.out.expr(Expr::Input(wanted, position)));
            self.out.bind_text(name.text(), input);
            inputs.push(input);
        }
        self.out.set_inputs(decl, &inputs);
        let wanted = self.out.result_of(wanted, &[]);
        let outer = std::mem::replace(&mut self.results, Results { wanted, ..Results::default() });
        let body = node.field("body");
        let value = self.expecting(body, wanted);
        let returned = std::mem::replace(&mut self.results, outer).returned;
        self.out.decl(decl).value =
            if body.is("block") { self.out.union(&returned) } else { value };
        self.out.leave();
        self.out.refer_to(decl)
    }

    /// A function that passes on whatever a `wanted` is given.
    pub(super) fn method_reference(&mut self, node: Node, wanted: ExprId) -> ExprId {
        let source = node.first();
        let receiver = self.expression(source);
        let arguments = self.out.list(&[wanted]);
        let (name, call) = if node.has("new") {
            (type_name(source.field("field").or(source)), Expr::New(receiver, arguments))
        } else {
            (node.last(), Expr::Call(self.out.member(receiver, node.last().text()), arguments))
        };
        let call = self.out.fresh(call);
        self.out.actual(call, Passes::Positions, "");
        self.out.mention(name.line(), name.text(), call, Usage::Value);
        let decl = self.out.declare(DeclKind::Function, None, "", call);
        self.out.decl(decl).flags.set(Flags::VARIADIC, true);
        self.out.refer_to(decl)
    }
}
