//! Blocks, branches and loops, most of which have a value.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Expr, ExprId};

use super::{Kind, Lower, Owner, Shaped};
use crate::syntax::Node;

/// Whether the code after it is never reached through it.
fn leaves(node: Node) -> bool {
    match node.shape() {
        Kind::Block => leaves(node.last()),
        Kind::Call => matches!(node.first().text(), "error" | "fail" | "TODO"),
        kind => kind == Kind::Jump,
    }
}

impl<'t> Lower<'_, 't> {
    pub(super) fn control(&mut self, node: Node<'t>, wanted: ExprId) -> ExprId {
        match node.shape() {
            Kind::Block => self.within(|this| this.statements(node, wanted)),
            Kind::If => self.conditional(node, wanted),
            Kind::When => self.within(|this| this.choice(node, wanted)),
            Kind::Try => {
                let body = self.expecting(node.first(), wanted);
                let rest = node.children().skip(1).map(|it| (it, self.expecting(it, wanted)));
                let caught = rest.filter(|(it, _)| it.shape() == Kind::Catch).map(|it| it.1);
                let values: Vec<_> = std::iter::once(body).chain(caught).collect();
                self.out.union(&values)
            }
            Kind::Catch => self.within(|this| {
                this.bind_variable(node.first().first(), ExprId::UNKNOWN);
                this.expecting(node.last(), wanted)
            }),
            Kind::For => self.within(|this| {
                let all = this.expression(node.the(Kind::Value));
                let item = this.out.expr(Expr::Element(all));
                this.bind_variable(node.first(), item);
                this.expression(node.last())
            }),
            Kind::While => self.within(|this| this.repetition(node)),
            Kind::Jump => {
                let is_labelled = node.the(Kind::Label).exists();
                let wanted = if is_labelled { ExprId::UNKNOWN } else { self.place.result };
                self.expecting(node.last(), wanted);
                ExprId::NOTHING
            }
            Kind::Property => {
                self.local(node);
                ExprId::UNKNOWN
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// Returns the value of the last one, for which a type is `wanted`.
    pub(super) fn statements(&mut self, node: Node<'t>, wanted: ExprId) -> ExprId {
        let mut value = self.out.literal("Unit");
        let last = node.last();
        // One scope has all local functions and classes.
        let mut locals = None;
        for statement in node.children().filter(|it| it.shape() != Kind::Parameters) {
            let is_declaration =
                matches!(statement.shape(), Kind::Function | Kind::Class | Kind::Alias);
            if is_declaration && !statement.name().is_empty() {
                let scope = *locals.get_or_insert_with(|| {
                    self.place.scope = self.out.scope(self.place.scope, &[]);
                    self.place.scope
                });
                if statement.shape() != Kind::Function {
                    self.place.types = scope;
                }
                self.declaration(statement, &Owner::plain(scope, node));
            } else {
                let wanted = if statement == last { wanted } else { ExprId::UNKNOWN };
                value = self.expecting(statement, wanted);
            }
        }
        value
    }

    fn conditional(&mut self, node: Node<'t>, wanted: ExprId) -> ExprId {
        let condition = node.first();
        self.expression(condition);
        let mut values = Vec::new();
        for (branch, outcome) in [(node.nth(1), true), (node.nth(2), false)] {
            if branch.exists() {
                values.push(self.within(|this| {
                    this.assume(condition, outcome);
                    this.expecting(branch, wanted)
                }));
            }
            if leaves(branch) {
                self.assume(condition, !outcome);
            }
        }
        self.out.union(&values)
    }

    fn choice(&mut self, node: Node<'t>, wanted: ExprId) -> ExprId {
        let subject = node.the(Kind::Value).first();
        let mut value = self.expression(subject);
        if subject.shape() == Kind::Property {
            value = self.variable(subject.the(Kind::Name), Usage::Read);
        }
        let mut values = Vec::new();
        for arm in node.all(Kind::Arm) {
            let is_condition = |it: &Node| !matches!(it.shape(), Kind::Guard | Kind::Value);
            let conditions: Vec<_> = arm.children().filter(is_condition).collect();
            for &condition in &conditions {
                match condition.shape() {
                    Kind::Is if subject.exists() => self.test(condition, value),
                    _ => self.expression(condition),
                };
            }
            let assume = |this: &mut Self, condition, outcome| match subject.exists() {
                true => this.assume_of(subject, condition, outcome),
                false => this.assume(condition, outcome),
            };
            values.push(self.within(|this| {
                if let [only] = conditions[..] {
                    assume(this, only, true);
                }
                this.expression(arm.the(Kind::Guard));
                this.assume(arm.the(Kind::Guard), true);
                this.expecting(arm.the(Kind::Value), wanted)
            }));
            if !arm.the(Kind::Guard).exists() {
                conditions.into_iter().for_each(|condition| assume(self, condition, false));
            }
        }
        self.out.union(&values)
    }

    /// The condition after a `do` sees the variables of its body.
    fn repetition(&mut self, node: Node<'t>) -> ExprId {
        for part in node.children() {
            match part.shape() {
                Kind::Block => self.statements(part, ExprId::UNKNOWN),
                _ => self.expression(part),
            };
            self.assume(part, true);
        }
        self.out.literal("Unit")
    }
}
