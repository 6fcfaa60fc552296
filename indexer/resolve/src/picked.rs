//! What a call gives, and wants for its arguments, once its function has been picked.

use super::binder::Arguments;
use super::picks::Pick;
use super::project::ExprRef;
use super::value::{Value, Values};
use super::{DeclRef, Evaluator};
use crate::facts::{Expr, ExprId, Takes};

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
        if others.iter().all(is_alike) { first } else { Value::Unknown }
    }
}
