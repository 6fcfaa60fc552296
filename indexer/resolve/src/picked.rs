//! What a call gives, and wants for its arguments, once its function has been picked.

use super::binder::Arguments;
use super::picks::Pick;
use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Value, Values};
use super::{DeclRef, Evaluator};
use crate::facts::{Expr, ExprId, Shape, Takes};

impl<'a> Evaluator<'a> {
    /// A call's arguments in the order of a function's inputs, and for each the position of its
    /// input.
    fn in_order(&self, pick: Pick, call: ExprRef, function: DeclRef) -> (Vec<ExprRef>, Vec<usize>) {
        let arguments = Arguments::of(self.project.facts(call.file), call.expr).unwrap_or_default();
        let arguments = arguments.after(pick.receiver);
        let mut parameters = self.project.facts(function.file).formals(function.decl);
        parameters.retain(|it| it.takes != Takes::Receiver);
        let places = arguments.place(&parameters, true).unwrap_or_default();
        let mut ordered = vec![call.at(ExprId::UNKNOWN); parameters.len()];
        for (&place, &value) in places.iter().zip(&arguments.values).rev() {
            ordered[place] = call.at(value);
        }
        (ordered, places)
    }

    /// The function that a call runs, if it is sure of one.
    pub(super) fn function_called(&mut self, call: ExprRef) -> Value<'a> {
        if self.rules.has(Policy::Overloading) {
            return self.pick(call).callee.value;
        }
        let callee = self.project.callee(call).map_or(Value::Unknown, |callee| self.value(callee));
        self.callable(callee)
    }

    /// What a call passes for one of its function's inputs. An extension's first is its receiver.
    pub(super) fn argument_for(&mut self, call: ExprRef, input: u32) -> Option<ExprRef> {
        match self.rules.has(Policy::Overloading).then(|| self.pick(call)) {
            Some(pick) if let Value::Function(function, _) = self.item(pick.functions, 0) => {
                self.in_order(pick, call, function).0.get(input as usize).copied()
            }
            _ => self.project.arguments(call).nth(input as usize),
        }
    }

    pub(super) fn picked_result(&mut self, call: ExprRef) -> Value<'a> {
        let pick = self.pick(call);
        let first = self.item(pick.functions, 0);
        match (pick.callee.value, first) {
            (Value::Type(class, given), Value::Function(constructor, bound))
                if given.is_empty() =>
            {
                let generics = self.generics(class);
                let open = Value::Instance(class, self.store(&generics));
                let (arguments, _) = self.in_order(pick, call, constructor);
                self.instantiate(open, constructor, bound, &arguments, None)
            }
            (Value::Type(class, given), _) => Value::Instance(class, given),
            (_, Value::Function(..)) => self.agreed(pick, |this, function, bound| {
                let (arguments, _) = this.in_order(pick, call, function);
                this.result(function, bound, &arguments)
            }),
            (made, _) if matches!(self.project.expr(call), Expr::New(..)) => made,
            (callee, _) => self.call(callee, &self.project.arguments(call).collect::<Vec<_>>()),
        }
    }

    /// The type that a call wants for one of its arguments.
    pub(super) fn wanted_by(
        &mut self,
        pick: Pick<'a>,
        call: ExprRef,
        position: usize,
    ) -> Value<'a> {
        self.agreed(pick, |this, function, bound| {
            let (arguments, places) = this.in_order(pick, call, function);
            match places.get(position + usize::from(pick.receiver.is_some())) {
                Some(&place) => this.wanted(Value::Function(function, bound), &arguments, place),
                None => Value::Unknown,
            }
        })
    }

    /// What holds whichever of the functions is meant.
    fn agreed(
        &mut self,
        pick: Pick<'a>,
        mut of: impl FnMut(&mut Self, DeclRef, Values) -> Value<'a>,
    ) -> Value<'a> {
        let all = self.map(pick.functions, |this, function| match function {
            Value::Function(function, bound) => of(this, function, bound),
            _ => Value::Unknown,
        });
        let Some((&first, others)) = all.split_first() else { return Value::Unknown };
        let is_alike = |&other: &Value<'a>| {
            first.is_known() == other.is_known() && self.may_match(first, other)
        };
        if others.iter().all(is_alike) {
            first
        } else {
            self.shared_inputs(&all).unwrap_or(Value::Unknown)
        }
    }

    /// A function type with the inputs on which some agree, though their results differ.
    fn shared_inputs(&mut self, all: &[Value<'a>]) -> Option<Value<'a>> {
        let mut shared = self.inputs_of(*all.first()?)?;
        for &other in &all[1..] {
            let inputs = self.inputs_of(other).filter(|it| it.len() == shared.len())?;
            for (known, input) in shared.iter_mut().zip(inputs) {
                if known.holder() != input.holder() || !self.may_match(*known, input) {
                    *known = Value::Unknown;
                }
            }
        }
        Some(self.container(Shape::Callable, &[&[Value::Unknown], &shared[..]].concat()))
    }
}
