//! Calls, their arguments, and references to functions.

use almanac_format::graph::{EdgeKind, Usage};
use almanac_resolve::facts::{DeclKind, Expr, ExprId, Flags, List, Passes, Shape};

use super::{Kind, Lower, Shaped};
use crate::frameworks;
use crate::syntax::Node;

/// These throw unless their first argument holds.
const ASSERTIONS: [&str; 3] = ["require", "check", "assertTrue"];

impl<'t> Lower<'_, 't> {
    pub(super) fn call(&mut self, node: Node<'t>) -> ExprId {
        let written = node.first();
        let name = if written.shape() == Kind::Member { written.last() } else { written };
        if name.shape() != Kind::Name {
            let callee = self.expression(written);
            return self.apply(Expr::Call, callee, node, "");
        }
        let receiver = (name != written).then(|| self.expression(written.first()));
        if let Some(function) = self.local_function(name.name(), receiver.is_some()) {
            return self.apply(Expr::Call, function, node, "");
        }
        let mut callee = self.named(receiver, name.name());
        let types = self.type_arguments(node);
        if !types.is_empty() {
            callee = self.out.apply(callee, &types);
        }
        let call = self.apply(Expr::Call, callee, node, name.name());
        // Without arguments, it only gives type arguments to a `::` after it.
        if !matches!(node.last().shape(), Kind::TypeArguments) {
            self.out.site(EdgeKind::Call, name.line(), name.name(), call);
        }
        let arguments = node.the(Kind::Arguments);
        match (receiver, name.name()) {
            (Some(copied), "copy") => self.set_fields(copied, arguments),
            (_, class) if class.starts_with(char::is_uppercase) => self.set_fields(call, arguments),
            (None, name) if ASSERTIONS.contains(&name) => self.assume(arguments.first(), true),
            _ => {}
        }
        call
    }

    /// A local of any other type hides no function. After a dot stands only one with a receiver.
    fn local_function(&mut self, name: &str, has_receiver: bool) -> Option<ExprId> {
        let name = self.out.name(name);
        self.out.bound(name).filter(|&value| match self.out.get(value) {
            Expr::Container(Shape::Callable, items) => {
                let last = self.out.items(items).last().map(|&it| self.out.get(it));
                !has_receiver || matches!(last, Some(Expr::Container(Shape::Receiver, _)))
            }
            Expr::Decl(decl) => !has_receiver && self.out.decl(decl).kind == DeclKind::Function,
            _ => false,
        })
    }

    /// A name that is no local's: a lone one, or a member or extension of a value.
    pub(super) fn named(&mut self, receiver: Option<ExprId>, name: &str) -> ExprId {
        self.needs.note(name);
        let Some(receiver) = receiver else { return self.out.free(self.place.scope, name) };
        let member = self.out.member(receiver, name);
        self.out.scoped(member, self.place.scope)
    }

    /// A constructor's named argument names a property too.
    fn set_fields(&mut self, made: ExprId, arguments: Node<'t>) {
        for argument in arguments.all(Kind::Named) {
            let field = self.out.member(made, argument.name());
            self.out.mention(argument.line(), argument.name(), field, Usage::Write);
        }
    }

    /// Passes the arguments of `node` and the lambda after them. `label` is the callee's name.
    pub(super) fn apply(
        &mut self,
        make: fn(ExprId, List) -> Expr,
        callee: ExprId,
        node: Node<'t>,
        label: &'t str,
    ) -> ExprId {
        let mut written: Vec<_> = node.the(Kind::Arguments).children().collect();
        // Those before an argument without a name are in their own places.
        let placed =
            written.iter().rposition(|it| it.shape() != Kind::Named).map_or(0, |at| at + 1);
        let named = written.split_off(placed);
        let last = node.children().skip(1).last();
        let trailing = last.filter(|it| matches!(it.shape(), Kind::Lambda | Kind::Wrapped));
        written.extend(trailing);
        self.pass(make, callee, (&written, &named), label, trailing.is_some())
    }

    fn pass(
        &mut self,
        make: fn(ExprId, List) -> Expr,
        callee: ExprId,
        (listed, named): (&[Node<'t>], &[Node<'t>]),
        label: &'t str,
        trails: bool,
    ) -> ExprId {
        let call = self.out.fresh(Expr::Unknown);
        let argument = |(position, &node): (u32, &Node<'t>)| {
            let node = if node.shape() == Kind::Named { node.last() } else { node };
            let is_lambda = node.shape() == Kind::Lambda;
            let may_hold_one = matches!(node.shape(), Kind::Wrapped | Kind::If | Kind::When);
            if !is_lambda && !may_hold_one && node.shape() != Kind::Reference {
                return self.argument(node);
            }
            let wanted = self.out.expr(Expr::Expected(call, position));
            if is_lambda { self.lambda(node, wanted, label) } else { self.expecting(node, wanted) }
        };
        let values: Vec<_> = (0..).zip(listed.iter().chain(named)).map(argument).collect();
        let list = self.out.list(&values[..listed.len()]);
        self.out.fill(call, make(callee, list));
        for (argument, &value) in named.iter().zip(&values[listed.len()..]) {
            self.out.pass_named(call, argument.name(), value);
            if frameworks::reads(argument.name()) {
                self.out.named_argument(call, argument.name(), value);
            }
        }
        if trails {
            self.out.actual(call, Passes::Last, "");
        }
        call
    }

    /// A whole number may be passed as any type that it fits in.
    fn argument(&mut self, node: Node<'t>) -> ExprId {
        let value = self.expression(node);
        let is_number = node.the(Kind::Number).or(node).shape() == Kind::Number
            && matches!(node.shape(), Kind::Number | Kind::Unary);
        if !is_number || value != self.out.literal("int") {
            return value;
        }
        let narrowest = self.out.literal("byte");
        self.out.intersection(&[value, narrowest])
    }

    pub(super) fn infix(&mut self, node: Node<'t>) -> ExprId {
        let name = node.nth(1);
        let receiver = self.expression(node.first());
        let callee = self.named(Some(receiver), name.name());
        let call = self.pass(Expr::Call, callee, (&[node.nth(2)], &[]), name.name(), false);
        self.out.site(EdgeKind::Call, name.line(), name.name(), call);
        call
    }

    /// A call that the code does not spell. It is an edge only if it runs the repository's code.
    pub(super) fn implied_call(
        &mut self,
        node: Node,
        receiver: ExprId,
        name: &str,
        arguments: &[ExprId],
    ) -> ExprId {
        let callee = self.named(Some(receiver), name);
        let call = self.out.result_of(callee, arguments);
        self.out.implied_call(node.line(), name, call);
        call
    }

    /// `::f`, `value::f` or `Type::f`: a function that passes on whatever a `wanted` is given.
    pub(super) fn reference(&mut self, node: Node<'t>, wanted: ExprId) -> ExprId {
        let name = node.last();
        let receiver = (node.first() != name).then(|| self.expression(node.first()));
        if name.text() == "class" {
            return self.library_type("KClass", receiver.as_slice());
        }
        let callee = self.named(receiver, name.name());
        let call = self.out.result_of(callee, &[wanted]);
        self.out.actual(call, Passes::Positions, "");
        self.out.mention(name.line(), name.name(), call, Usage::Value);
        let decl = self.out.declare(DeclKind::Function, None, "", call);
        self.out.decl(decl).flags.set(Flags::VARIADIC, true);
        self.out.refer_to(decl)
    }
}
