//! Chooses among the signatures of one function, and among the alternatives of a union, where
//! types are only hints and the first that fits counts.

use almanac_format::graph::SymbolKind;

use super::binder::Arguments;
use super::fit::Fit;
use super::names::prefer;
use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Meaning, Space, Value, Values};
use super::{DeclRef, Evaluator};
use crate::facts::{DeclKind, Flags, Shape};

impl<'a> Evaluator<'a> {
    /// The overloads that stand before a function's implementation.
    pub(super) fn signatures(&mut self, function: DeclRef, bound: Values) -> Values {
        let overloads = self.project.decl(function).overloads;
        if overloads.is_empty() {
            return Values::NONE;
        }
        let mut signatures = self.values(function.file, overloads, Space::Value);
        for signature in &mut signatures {
            if let Value::Function(_, given) = signature {
                *given = bound;
            }
        }
        self.store(&signatures)
    }

    /// Whether alternatives are signatures of one function, of which a call means the first that
    /// fits.
    pub(super) fn are_overloads(&self, alternatives: Values) -> bool {
        let place = |value: &Value| match *value {
            Value::Function(decl, _) => {
                let declared = self.project.decl(decl);
                let is_signature = declared.owner.is_some() || declared.flags.has(Flags::FALLBACK);
                is_signature.then(|| self.project.owner(decl))
            }
            _ => None,
        };
        let all = self.slice(alternatives);
        self.rules.has(Policy::ExactSignatures)
            || all.iter().all(|one| place(one).is_some() && place(one) == place(&all[0]))
    }

    /// What the overload that a call means gives. Where the arguments do not tell which of several
    /// types that is, it is any of them or something else.
    pub(super) fn overloaded_result(
        &mut self,
        signatures: Values,
        arguments: &[ExprRef],
    ) -> Value<'a> {
        let fitting = self.overloads(signatures, arguments);
        let mut result = |signature| match signature {
            Value::Function(function, bound) => self.result(function, bound, arguments),
            other => self.call(other, arguments),
        };
        let results: Vec<_> = fitting.into_iter().map(&mut result).collect();
        let first = results.first().copied().unwrap_or(Value::Unknown);
        let is_class = |value: &Value| matches!(*value, Value::Instance(decl, _) if self.project.symbol_of(decl).is_some());
        let is_rival = |other: &Value| is_class(other) && other.holder() != first.holder();
        if self.rules.has(Policy::ExactSignatures)
            || !is_class(&first)
            || !results.iter().any(is_rival)
        {
            return first;
        }
        self.union(&[&results[..], &[Value::Unknown]].concat())
    }

    /// The alternatives that could take these arguments, likeliest first, or else all.
    pub(super) fn overloads(
        &mut self,
        alternatives: Values,
        arguments: &[ExprRef],
    ) -> Vec<Value<'a>> {
        /// Later signatures of a long list only repeat the first with more parameters.
        const MAX_TRIED: usize = 3;
        let all = self.slice(alternatives).to_vec();
        if !self.are_overloads(alternatives) {
            return all;
        }
        let judge = |one| match one {
            Value::Function(function, _) => {
                let inputs = self.project.list(function.file, self.project.decl(function).inputs);
                (one, self.binds(function, arguments), inputs.len() == arguments.len())
            }
            _ => (one, Fit::No, false),
        };
        let mut fitting: Vec<_> = all.into_iter().map(judge).collect();
        prefer(&mut fitting, |(_, fit, _)| fit != Fit::No);
        // A signature with just as many parameters is likelier than one whose others are optional.
        fitting.sort_by_key(|&(_, _, takes_as_many)| !takes_as_many);
        if !self.rules.has(Policy::ExactSignatures) {
            let certain = fitting.iter().position(|&(_, fit, _)| fit == Fit::Exact);
            fitting.truncate(certain.map_or(MAX_TRIED, |at| MAX_TRIED.min(at + 1)));
        }
        fitting.into_iter().map(|(one, ..)| one).collect()
    }

    /// The field that a named argument sets; nothing if it is a parameter.
    pub(super) fn keyword(&mut self, callee: ExprRef, name: &'a str) -> Meaning<'a> {
        let made = match self.value(callee) {
            Value::Type(class, arguments) => Value::Instance(class, arguments),
            Value::Container(Shape::Class, items) => self.item(items, 0),
            Value::Function(..) => return Value::PRIMITIVE.into(),
            _ => return Value::Unknown.into(),
        };
        let field = self.member(made, name, Space::Value);
        let is_declared = field.decl.is_some_and(|decl| {
            self.project.part_of(decl).is_some()
                && !self.project.decl(decl).flags.has(Flags::ASSIGNED)
        });
        match made.holder().and_then(|class| self.constructor(class)) {
            None if is_declared => field,
            // A constructor that takes any names may set the field.
            Some(_) if is_declared => Value::Unknown.into(),
            _ => Value::PRIMITIVE.into(),
        }
    }

    /// The alternatives of a union whose member `name` can be `word`, or else all.
    pub(super) fn tagged(&mut self, of: Value<'a>, name: &'a str, word: Value<'a>) -> Value<'a> {
        let mut alternatives = self.alternatives(of);
        prefer(&mut alternatives, |one| {
            let tag = self.member(one, name, Space::Value).value;
            tag != Value::Absent && self.fit(tag, word) != Fit::No
        });
        self.union(&alternatives)
    }

    fn binds(&mut self, function: DeclRef, arguments: &[ExprRef]) -> Fit {
        let declared = self.project.decl(function);
        let inputs = self.project.list(function.file, declared.inputs);
        let is_variadic = declared.flags.has(Flags::VARIADIC);
        let written = Arguments::starting_with(arguments.iter().map(|it| it.expr).collect());
        let parameters = self.project.facts(function.file).formals(function.decl);
        if !self.rules.has(Policy::ExactSignatures)
            && !is_variadic
            && written.place(&parameters, true).is_none()
        {
            return Fit::No;
        }
        let mut inputs: Vec<_> = inputs.map(|input| self.value(input)).collect();
        let mut at_best = Fit::Exact;
        match inputs.pop_if(|_| is_variadic) {
            Some(Value::Container(Shape::Tuple, rest)) => {
                inputs.extend(self.slice(rest));
                at_best = if inputs.len() == arguments.len() {
                    Fit::Exact
                } else if inputs.len() < arguments.len() {
                    Fit::No
                } else {
                    Fit::Perhaps
                };
            }
            Some(_) => at_best = Fit::Perhaps,
            None => {}
        }
        let fits = inputs.into_iter().zip(arguments).map(|(input, &argument)| {
            let argument = self.value(argument);
            if self.rules.has(Policy::ExactSignatures) {
                Fit::of(self.may_match(input, argument))
            } else {
                self.fit(input, argument)
            }
        });
        fits.fold(at_best, Fit::min)
    }

    fn fit(&mut self, input: Value<'a>, argument: Value<'a>) -> Fit {
        self.step(Fit::Perhaps, |this| match (input, argument) {
            (Value::Union(inputs), _) => {
                let inputs = this.slice(inputs).to_vec();
                inputs
                    .into_iter()
                    .map(|input| this.fit(input, argument))
                    .max()
                    .unwrap_or(Fit::Perhaps)
            }
            (Value::Instance(wanted, _), Value::Instance(given, _) | Value::This(given)) => {
                let lineage = this.lineage(given);

                match this.slice(lineage).iter().any(|ancestor| ancestor.holder() == Some(wanted)) {
                    false if !this.is_class(wanted) || !this.is_class(given) => Fit::Perhaps,
                    is_heir => Fit::of(is_heir),
                }
            }
            _ => match (this.literal_type(input), this.literal_type(argument)) {
                (Some((kind, wanted)), Some((other, given))) => {
                    Fit::of(kind == other && (wanted == kind || wanted == given))
                }
                (Some(_), None)
                    if matches!(argument, Value::Container(..) | Value::Function(..)) =>
                {
                    Fit::No
                }
                (Some(_), None) | (None, Some(_)) => {
                    let other = if this.is_literal(input) { argument } else { input };

                    match other {
                        Value::Container(Shape::Callable | Shape::List | Shape::Map, _) => Fit::No,
                        // A class with a base may derive from the built-in type.
                        Value::Instance(decl, _)
                            if this.is_class(decl) && this.project.decl(decl).inputs.is_empty() =>
                        {
                            Fit::No
                        }
                        _ => Fit::Perhaps,
                    }
                }
                (None, None) => Fit::Perhaps,
            },
        })
    }

    /// Whether only a type's heirs are of it.
    fn is_class(&self, decl: DeclRef) -> bool {
        let is_class = |symbol| self.project.symbol(symbol).kind == SymbolKind::Class;
        !self.project.decl(decl).flags.has(Flags::STRUCTURAL)
            && self.project.symbol_of(decl).is_some_and(is_class)
    }

    /// Whether a member can be used where an interface declares another: it takes no fewer
    /// arguments.
    pub(super) fn may_stand_for(&mut self, member: DeclRef, declared: DeclRef) -> bool {
        let [given, wanted] = [member, declared].map(|decl| self.project.decl(decl));
        if (given.kind, wanted.kind) != (DeclKind::Function, DeclKind::Function) {
            return true;
        }
        let given = self.values(member.file, given.inputs, Space::Value);
        let wanted = self.values(declared.file, wanted.inputs, Space::Value);
        // JavaScript lets a function leave out the parameters that it does not need.
        (self.rules.has(Policy::OptionalParameters)
            || given.len() >= wanted.len()
            || given.iter().any(|it| !it.is_known()))
            && given
                .into_iter()
                .zip(wanted)
                .all(|(given, wanted)| self.fit(given, wanted) != Fit::No)
    }

    /// The built-in type of a value, and the value as written, which is that type's name if it is
    /// any.
    fn literal_type(&self, value: Value<'a>) -> Option<(&'static str, &'a str)> {
        let Value::External { package: "", name, is_loose: false, .. } = value else { return None };
        Some(((self.rules.literal_type)(name)?, name))
    }

    pub(super) fn is_literal(&self, value: Value<'a>) -> bool {
        self.literal_type(value).is_some()
    }

    /// A value that may be either of two built-in ones.
    pub(super) fn widened(&self, one: Value<'a>, other: Value<'a>) -> Value<'a> {
        match (self.literal_type(one), self.literal_type(other)) {
            (Some((kind, text)), Some((other, _))) if kind == other && text == kind => one,
            _ => Value::PRIMITIVE,
        }
    }
}
