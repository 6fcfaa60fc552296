//! Lambdas and anonymous functions.

use almanac_resolve::facts::{DeclKind, Expr, ExprId, Flags};

use super::{Kind, Lower, Shaped};
use crate::syntax::Node;

impl<'t> Lower<'_, 't> {
    /// Only the `wanted` type tells whether it has a receiver, or an `it` of its own.
    pub(super) fn lambda(&mut self, node: Node<'t>, wanted: ExprId, label: &'t str) -> ExprId {
        let decl = self.out.declare_anonymous(DeclKind::Function);
        self.out.decl(decl).value = self.within(|this| {
            if wanted != ExprId::UNKNOWN {
                let seen = this.out.expr(Expr::Receiver(wanted, ExprId::NOTHING));
                this.see(seen);
                let outer = this.this("");
                let receiver = this.out.expr(Expr::Receiver(wanted, outer));
                this.receivers.push((label, receiver));
            }
            let parameters = node.the(Kind::Parameters);
            let input = |(position, parameter)| {
                let given = this.out.expr(Expr::Input(wanted, position));
                this.bind_variable(parameter, given)
            };
            let inputs: Vec<_> = (0..).zip(parameters.children()).map(input).collect();
            this.out.set_inputs(decl, &inputs);
            if !parameters.exists() {
                this.out.decl(decl).flags.set(Flags::VARIADIC, true);
                let it = this.out.name("it");
                let outer = this.out.bound(it).unwrap_or(ExprId::UNKNOWN);
                let sole = this.out.expr(Expr::SoleInput(wanted, outer));
                this.out.bind(it, sole);
            }
            let gives_function = matches!(node.last().shape(), Kind::Lambda);
            let result =
                if gives_function { this.out.result_of(wanted, &[]) } else { ExprId::UNKNOWN };
            this.statements(node, result)
        });
        self.out.refer_to(decl)
    }

    pub(super) fn anonymous_function(&mut self, node: Node<'t>) -> ExprId {
        let decl = self.out.declare_anonymous(DeclKind::Function);
        self.out.decl(decl).value = self.within(|this| {
            let signature = this.signature(node, decl);
            this.set_parameters(decl, None, &signature.parameters);
            this.code(node, &signature)
        });
        self.out.refer_to(decl)
    }
}
