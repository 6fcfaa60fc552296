//! Calls and their arguments.

use almanac_format::graph::EdgeKind;
use almanac_resolve::facts::{Decl, Expr, ExprId, List};

use super::library::{self, Yields};
use super::types::type_name;
use super::{Lower, spelling};
use crate::frameworks;
use crate::syntax::Node;

/// Whether an argument's meaning depends on the type that is wanted for it.
fn needs_context(argument: Node) -> bool {
    match argument.kind() {
        "parenthesized_expression" | "postfix_unary_expression" => needs_context(argument.first()),
        kind => matches!(
            kind,
            "lambda_expression"
                | "anonymous_method_expression"
                | "conditional_expression"
                | "collection_expression"
                | "implicit_object_creation_expression"
                | "declaration_expression"
                | "switch_expression"
                | "tuple_expression"
        ),
    }
}

impl Lower<'_> {
    /// An `out var` may hold an item of `source`.
    pub(super) fn call(
        &mut self,
        make: fn(ExprId, List) -> Expr,
        callee: ExprId,
        list: Node,
        source: Option<ExprId>,
    ) -> ExprId {
        let call = self.out.fresh(Expr::Unknown);
        // A named argument before an unnamed one stands in its own place.
        let unnamed =
            (0..).zip(list.children()).filter(|(_, it)| !it.field("name").exists()).last();
        let mut listed = Vec::new();
        for (position, argument) in (0..).zip(list.children()) {
            let written = argument.last();
            let mut wanted = if needs_context(written) {
                self.out.expr(Expr::Expected(call, position))
            } else {
                ExprId::UNKNOWN
            };
            let is_declared = written.is("declaration_expression");
            if let Some(source) = source.filter(|_| is_declared) {
                let item = self.out.expr(Expr::Index(source));
                wanted = self.out.union(&[wanted, item]);
            }
            let mut value = self.expecting(written, wanted);
            if is_declared && written.field("type").text() == "var" {
                value = ExprId::UNKNOWN;
            }
            let name = spelling(argument.field("name"));
            if unnamed.is_some_and(|(last, _)| position <= last) {
                listed.push(value);
            } else {
                self.out.pass_named(call, name, value);
            }
            if !name.is_empty() && frameworks::reads(name) {
                self.out.named_argument(call, name, value);
            }
        }
        let listed = self.out.list(&listed);
        self.out.fill(call, make(callee, listed));
        call
    }

    pub(super) fn invocation(&mut self, node: Node) -> ExprId {
        let function = node.field("function");
        let list = node.field("arguments");
        if function.text() == "nameof" {
            let named = list.first().last();
            self.expression(named);
            return self.string(spelling(type_name(named)));
        }
        let simple = function.field("name").or(function);
        let name = type_name(simple);
        let mut receiver = None;
        let callee = match function.kind() {
            "identifier" if let Some(local) = self.local(function) => {
                self.out.expr(Expr::Same(local))
            }
            "identifier" | "generic_name" => self.out.free(self.scope, spelling(name)),
            "member_access_expression" | "member_binding_expression" | "qualified_name" => {
                let of = *receiver.insert(self.receiver(function));
                let member = self.out.member(of, spelling(name));
                self.out.scoped(member, self.scope)
            }
            _ => {
                let value = self.expression(function);
                let callee = self.out.expr(Expr::Same(value));
                return self.call(Expr::Call, callee, list, None);
            }
        };
        let types = self.type_arguments(simple);
        let callee = if types.is_empty() { callee } else { self.out.apply(callee, &types) };
        let may_route = frameworks::note_call(self.out, spelling(name))
            || frameworks::takes_path(spelling(name));
        let kept = std::mem::replace(&mut self.keeps_strings, may_route);
        let source = receiver.filter(|_| library::HANDING_OUT.contains(&spelling(name)));
        let call = self.call(Expr::Call, callee, list, source);
        self.keeps_strings = kept;
        self.out.site(EdgeKind::Call, name.line(), spelling(name), call);
        match types[..] {
            [only] if let Some(yields) = library::yields(spelling(name)) => {
                self.or_typed(call, yields, only)
            }
            _ => call,
        }
    }

    /// What a call gives: if it is a library's, what its type argument says.
    fn or_typed(&mut self, call: ExprId, yields: Yields, given: ExprId) -> ExprId {
        let typed = match yields {
            Yields::Itself => given,
            Yields::Inside(holder) => self.library_type(holder, &[given]),
        };
        self.out.union(&[call, typed])
    }

    /// A call of a constructor on an object that exists.
    pub(super) fn delegation(&mut self, receiver: ExprId, name: Node, arguments: Node) {
        let constructor = self.out.member(receiver, Decl::CONSTRUCTOR);
        let call = self.call(Expr::Call, constructor, arguments, None);
        self.out.site(EdgeKind::Call, name.line(), spelling(name), call);
    }
}
