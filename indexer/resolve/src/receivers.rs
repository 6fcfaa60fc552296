//! Receivers that no code spells out: that of a lambda, and the companion behind a type's name.

use super::Evaluator;
use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Space, Value};
use crate::facts::{Decl, Shape};

impl<'a> Evaluator<'a> {
    /// The receiver that a function type has among its items, which is no input.
    pub(super) fn receiver_among(&self, items: &[Value<'a>]) -> Option<Value<'a>> {
        match *items.last()? {
            Value::Container(Shape::Receiver, held) => Some(self.item(held, 0)),
            _ => None,
        }
    }

    /// What `this` is in a lambda of a type, which is `outer` unless the type has a receiver.
    pub(super) fn lambda_receiver(&mut self, of: Value<'a>, outer: ExprRef) -> Value<'a> {
        match self.callable(of) {
            Value::Container(Shape::Callable, items) => {
                self.receiver_among(self.slice(items)).unwrap_or_else(|| self.value(outer))
            }
            Value::Function(..) => self.value(outer),
            _ => Value::Unknown,
        }
    }

    /// What the unnamed parameter is in a lambda of a type, which is `outer` if it has no inputs.
    pub(super) fn sole_input(&mut self, of: Value<'a>, outer: ExprRef) -> Value<'a> {
        match self.inputs_of(of).as_deref() {
            Some([]) => self.value(outer),
            Some(&[first, ..]) => first,
            None => Value::Unknown,
        }
    }

    /// What a type's name stands for as a value.
    pub(super) fn companion(&mut self, of: Value<'a>) -> Option<Value<'a>> {
        let (Value::Type(class, _), true) = (of, self.rules.has(Policy::ImplicitReceivers)) else {
            return None;
        };
        let added = self.world.added_members(class, Decl::COMPANION).first().copied();
        let link = self.project.members_named(class, Decl::COMPANION).next().or(added)?;
        Some(self.declared(link, Space::Value).value)
    }
}
