//! Smart casts: where a test has passed, the tested value has that type too.

use almanac_resolve::facts::ExprId;

use super::{Kind, Lower, Shaped};
use crate::syntax::Node;

/// Whether each evaluation of it gives the same value, as far as its form tells.
fn is_stable(node: Node) -> bool {
    match node.shape() {
        Kind::Member => is_stable(node.first()),
        kind => matches!(kind, Kind::Name | Kind::This),
    }
}

impl<'t> Lower<'_, 't> {
    /// Notes what an `is` would prove of a value.
    pub(super) fn test(&mut self, node: Node<'t>, tested: ExprId) -> ExprId {
        let proved = self.type_of(node.the(Kind::Result));
        let both = self.out.intersection(&[proved, tested]);
        self.tests.insert(node, both);
        self.out.literal("boolean")
    }

    pub(super) fn cast(&mut self, node: Node<'t>) -> ExprId {
        let target = self.type_of(node.the(Kind::Result));
        let value = self.expecting(node.first(), target);
        if node.token().is_empty() {
            let both = self.out.intersection(&[target, value]);
            self.narrow(node.first(), both);
        }
        target
    }

    /// Narrows what a condition that was lowered proves, if it has this outcome.
    pub(super) fn assume(&mut self, condition: Node<'t>, outcome: bool) {
        match (condition.shape(), condition.token()) {
            (Kind::Is, _) => self.assume_of(condition.first(), condition, outcome),
            (Kind::Wrapped | Kind::Value | Kind::Guard, _) => {
                self.assume(condition.last(), outcome)
            }
            (Kind::Unary, "!") => self.assume(condition.first(), !outcome),
            (Kind::Binary, operator) if operator == if outcome { "&&" } else { "||" } => {
                condition.children().for_each(|part| self.assume(part, outcome));
            }
            _ => {}
        }
    }

    /// The same for an `is` whose subject may stand elsewhere.
    pub(super) fn assume_of(&mut self, subject: Node<'t>, test: Node<'t>, outcome: bool) {
        if let Some(&value) = self.tests.get(&test).filter(|_| test.token().is_empty() == outcome) {
            self.narrow(subject, value);
        }
    }

    fn narrow(&mut self, subject: Node<'t>, value: ExprId) {
        match subject.shape() {
            Kind::Name | Kind::Property => self.out.bind_text(subject.name(), value),
            Kind::This if !subject.the(Kind::Label).exists() => {
                self.receive(self.receivers.last().map_or("", |it| it.0), value);
            }
            Kind::Member if is_stable(subject) => {
                self.place.has_narrowed_members = true;
                self.out.bind_text(subject.text(), value);
            }
            _ => {}
        }
    }

    pub(super) fn narrowed(&mut self, member: Node) -> Option<ExprId> {
        let may_be = self.place.has_narrowed_members && is_stable(member);
        let name = may_be.then(|| self.out.name(member.text()))?;
        self.out.bound(name)
    }
}
