//! How arguments fit where type arguments, and the results of lambdas, tell overloads apart.

use super::fit::{Fit, Given, Named};
use super::project::ExprRef;
use super::type_arguments::parts_of;
use super::value::{Value, Values};
use super::{DeclRef, Evaluator};
use crate::facts::{Decl, Expr, ExprId, Flags, Shape};

/// What a language is asked to convert to, for a parameter that takes whatever type it is given.
pub const TYPE_PARAMETER: &str = "<T>";

fn type_arguments_of(value: Value) -> Values {
    if let Value::Instance(_, items) | Value::Container(_, items) = value {
        items
    } else {
        Values::NONE
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn passes_reified(
        &mut self,
        given: Named<'a>,
        wanted: Named<'a>,
        callee: DeclRef,
        reads_lambdas: bool,
    ) -> Fit {
        let project = self.project;
        match (given.value, wanted.value) {
            (_, Value::Placeholder(parameter)) if self.generics(callee).contains(&wanted.value) => {
                let facts = project.facts(callee.file);
                let inputs = facts.list(project.decl(callee).inputs).iter().copied();
                let uses = parts_of(facts, inputs)
                    .filter(|&it| facts.expr(it) == Expr::Decl(parameter.decl))
                    .count();
                match given.value {
                    // Neither says what the type is.
                    Value::Nothing if uses == 1 => Fit::No,
                    Value::Function(..) => Fit::Converted,
                    _ => (self.rules.converts)(Given::Library(given.name), TYPE_PARAMETER),
                }
            }
            // Each part of a type has parameters of its own, with the same names.
            (Value::Placeholder(own), Value::Placeholder(other))
                if project.name(own) == project.name(other) =>
            {
                Fit::Exact
            }
            (_, Value::Placeholder(_)) => Fit::Perhaps,
            (Value::Function(function, _), _) => {
                match (self.passes(given, wanted), self.callable(wanted.value)) {
                    (Fit::No, _) => Fit::No,
                    (_, Value::Container(Shape::Callable, items)) => {
                        self.passes_function(function, items, callee, reads_lambdas)
                    }
                    (fit, _) => fit,
                }
            }
            // A library may hand back what it was given.
            (_, Value::Instance(..)) if given.value.is_loose() => Fit::Perhaps,
            _ => match self.passes(given, wanted) {
                Fit::No => self.passes_converted(given, wanted),
                fit => fit.min(self.passes_type_arguments(given.value, wanted.value)),
            },
        }
    }

    /// `signature` is the wanted result, then the inputs.
    fn passes_function(
        &mut self,
        function: DeclRef,
        signature: Values,
        callee: DeclRef,
        reads_lambdas: bool,
    ) -> Fit {
        let project = self.project;
        let declared = project.decl(function);
        let mut fit = Fit::Exact;
        for (position, input) in (1..).zip(project.list(function.file, declared.inputs)) {
            if !matches!(project.expr(input), Expr::Input(..)) {
                let taken = self.value(input);
                fit = fit.min(self.passes_argument(self.item(signature, position), taken));
            }
        }
        let written = function.at(declared.value);
        let is_readable =
            reads_lambdas || declared.symbol.is_some() || written.expr == ExprId::NOTHING;
        let result = if is_readable { self.value(written) } else { Value::Unknown };
        let result = self.named(result, written);
        let is_told =
            result.value.is_known() && !(result.value.is_external() && result.name.is_empty());
        let gives = declared.flags.has(Flags::GIVES)
            || declared.symbol.is_some() && result.value != Value::Nothing;
        let wanted = self.by_shape(self.item(signature, 0));
        fit.min(match (result.value, wanted.value) {
            (_, Value::Nothing) if gives => Fit::No,
            (Value::Nothing, Value::Nothing) => Fit::Exact,
            (Value::Nothing, _) if !gives && wanted.value.is_known() => Fit::No,
            _ if !is_told => Fit::Perhaps,
            (_, Value::Nothing) => Fit::Converted,
            _ => self.step(Fit::Perhaps, |this| this.passes_reified(result, wanted, callee, false)),
        })
    }

    fn passes_type_arguments(&mut self, given: Value<'a>, wanted: Value<'a>) -> Fit {
        let (wanted, given) = match (wanted, given) {
            (Value::Container(one, _), Value::Container(other, _)) if one == other => {
                (wanted, given)
            }
            (Value::Instance(..), Value::Instance(..))
                if let Some(pair) = self.comparable(wanted, given) =>
            {
                pair
            }
            _ => return Fit::Exact,
        };
        let [has, takes] = [given, wanted].map(type_arguments_of);
        match wanted {
            // A task with a result is a task too.
            Value::Container(Shape::Optional, _) if has.len > takes.len => Fit::Widened,
            Value::Container(Shape::Optional | Shape::Callable | Shape::Tuple, _)
                if has.len != takes.len =>
            {
                Fit::No
            }
            _ => {
                let pairs = 0..has.len.min(takes.len) as usize;
                pairs
                    .map(|at| self.passes_argument(self.item(has, at), self.item(takes, at)))
                    .min()
                    .unwrap_or(Fit::Exact)
            }
        }
    }

    /// Which way a type argument may vary is not kept, so either will do.
    fn passes_argument(&mut self, given: Value<'a>, wanted: Value<'a>) -> Fit {
        self.step(Fit::Perhaps, |this| match (given, wanted) {
            (Value::Nothing, _) | (_, Value::Nothing) => Fit::of(given == wanted),
            (_, Value::Placeholder(_)) => Fit::Exact,
            (Value::Placeholder(_), _) => Fit::Perhaps,
            _ => {
                let [has, takes] = [given, wanted].map(|it| this.by_shape(it));
                match this.passes(has, takes) {
                    Fit::No => this.passes(takes, has).min(Fit::Converted),
                    fit => fit.min(this.passes_type_arguments(given, wanted)),
                }
            }
        })
    }

    /// By a conversion that one of the two types defines.
    fn passes_converted(&mut self, given: Named<'a>, wanted: Named<'a>) -> Fit {
        let project = self.project;
        let mut best = Fit::No;
        for class in [given, wanted].into_iter().filter_map(|it| it.value.holder()) {
            let added = self.world.added_members(class, Decl::CONVERSION).iter().copied();
            for conversion in project.members_named(class, Decl::CONVERSION).chain(added) {
                let declared = project.decl(conversion);
                let Some(input) = project.list(conversion.file, declared.inputs).next() else {
                    continue;
                };
                let [input, result] = [input, conversion.at(declared.value)].map(|it: ExprRef| {
                    let value = self.value(it);
                    self.named(value, it)
                });
                best = best.max(self.passes(given, input).min(self.passes(result, wanted)));
            }
        }
        best.min(Fit::Converted)
    }

    /// Whether two types with one name are known to differ in their arguments.
    pub(super) fn have_other_arguments(&mut self, left: Value<'a>, right: Value<'a>) -> bool {
        let [left, right] = [left, right].map(type_arguments_of);
        let differs = |at| {
            let [one, other] = [left, right].map(|items| self.item(items, at));
            let [one, other] = [one, other].map(|it| self.unwritten(it));
            let is_told = [one, other].iter().all(|it| it.value != Value::Unknown);
            is_told && !self.step(true, |this| this.is_same(one, other))
        };
        left.len != right.len || (0..left.len as usize).any(differs)
    }
}
