//! What a call gives, and what it wants for its arguments.

use super::names::prefer;
use super::project::ExprRef;
use super::value::{Space, Value, Values};
use super::{DeclRef, Evaluator, LibraryType};
use crate::facts::{DeclKind, Expr, Flags, Shape};

impl<'a> Evaluator<'a> {
    /// The function, type or signature that runs when a value is called.
    pub(super) fn callable(&mut self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Module(_) => self.whole(value.into()).value,
            Value::Union(_) | Value::Intersection(_) => self.distribute(value, Self::callable),
            Value::Instance(..) | Value::This(_) | Value::Placeholder(_) => {
                match self.underlying(value) {
                    Some(signature @ Value::Container(Shape::Callable, _)) => signature,
                    _ if self.rules.call_operator.is_empty() => Value::Unknown,
                    _ => match self.member(value, self.rules.call_operator, Space::Value).value {
                        operator @ (Value::Function(..)
                        | Value::Union(_)
                        | Value::External { .. }) => operator,
                        _ => Value::Unknown,
                    },
                }
            }
            _ => value,
        }
    }

    pub(super) fn call(&mut self, callee: Value<'a>, arguments: &[ExprRef]) -> Value<'a> {
        self.step(Value::Unknown, |this| match this.callable(callee) {
            Value::Function(function, bound) => {
                let result = this.value_of(function);
                this.instantiate(result, function, bound, arguments, None)
            }
            Value::Type(decl, given) => this.new_instance(decl, given, arguments),
            Value::Container(Shape::Callable | Shape::Class, items) => this.item(items, 0),
            Value::Operation(effect, receiver, _) => this.operate(effect, receiver, arguments),
            Value::Union(alternatives) => {
                let results: Vec<_> = this
                    .overloads(alternatives, arguments)
                    .into_iter()
                    .map(|one| this.call(one, arguments))
                    .collect();
                if this.are_overloads(alternatives) { results[0] } else { this.union(&results) }
            }
            Value::External { name, .. } if this.rules.opaque_results.contains(&name) => {
                Value::Unknown
            }
            Value::External { name, .. }
                if let Some(LibraryType::Of(shape)) = (this.rules.library_type)(name) =>
            {
                this.container(shape, &[])
            }
            // A conversion to a named type keeps the type's name.
            external @ Value::External { .. } if this.rules.structural => external,
            container @ Value::Container(..) => container,
            Value::Unknown if this.rules.is_static && matches!(callee, Value::Instance(..)) => {
                callee
            }
            other => other.derived(),
        })
    }

    /// `new`, with which a plain function makes an instance too.
    pub(super) fn construct(&mut self, callee: Value<'a>, arguments: &[ExprRef]) -> Value<'a> {
        match self.whole(callee.into()).value {
            Value::Function(decl, _) => Value::Instance(decl, Values::NONE),
            Value::External { name: "Proxy" | "Promise", .. } => Value::Unknown,
            other => self.call(other, arguments),
        }
    }

    fn new_instance(&mut self, decl: DeclRef, given: Values, arguments: &[ExprRef]) -> Value<'a> {
        if given.is_empty()
            && !self.project.decl(decl).generics.is_empty()
            && let Some(Value::Function(constructor, bound)) = self.constructor(decl)
        {
            let generics = self.generics(decl);
            let open = Value::Instance(decl, self.store(&generics));
            return self.instantiate(open, constructor, bound, arguments, None);
        }
        Value::Instance(decl, given)
    }

    /// The function of the repository that initialises a type's instances.
    pub(super) fn constructor(&mut self, decl: DeclRef) -> Option<Value<'a>> {
        let name = Some(self.rules.constructor).filter(|name| !name.is_empty())?;
        Some(self.member(Value::Instance(decl, Values::NONE), name, Space::Value).value)
            .filter(|found| matches!(found, Value::Function(..)))
    }

    /// `value`, which is part of a function's signature, with the type arguments that a call
    /// implies. While the callback at position `skipped` is being typed, callbacks from there on
    /// say nothing.
    fn instantiate(
        &mut self,
        value: Value<'a>,
        function: DeclRef,
        bound: Values,
        arguments: &[ExprRef],
        skipped: Option<usize>,
    ) -> Value<'a> {
        if !self.is_open(value, bound) {
            return self.substitute(value, bound);
        }
        let mut bindings = self.slice(bound).to_vec();
        let declared = self.project.decl(function);
        for (position, (input, &argument)) in
            self.project.list(function.file, declared.inputs).zip(arguments).enumerate()
        {
            let input = self.value(input);
            if self.is_open(input, bound)
                && (skipped.is_none_or(|skipped| position < skipped) || !self.is_callback(argument))
            {
                let argument = self.value(argument);
                self.unify(input, argument, &mut bindings);
            }
        }
        self.forget_unbound(function, &mut bindings);
        self.project
            .owner(function)
            .into_iter()
            .for_each(|owner| self.forget_unbound(owner, &mut bindings));
        let bindings = self.store(&bindings);
        self.substitute(value, bindings)
    }

    fn is_callback(&self, argument: ExprRef) -> bool {
        matches!(self.project.expr(argument), Expr::Decl(decl) if self.project.decl(argument.decl(decl)).kind == DeclKind::Function)
    }

    /// Whether alternatives are signatures of one function, of which a call means the first that
    /// fits.
    fn are_overloads(&self, alternatives: Values) -> bool {
        let owner = |value: &Value| {
            if let Value::Function(decl, _) = *value { self.project.owner(decl) } else { None }
        };
        let all = self.slice(alternatives);
        self.rules.is_static
            || all.iter().all(|one| owner(one).is_some() && owner(one) == owner(&all[0]))
    }

    /// The alternatives that could take these arguments, or else all; for overloads, only the first
    /// few.
    pub(super) fn overloads(
        &mut self,
        alternatives: Values,
        arguments: &[ExprRef],
    ) -> Vec<Value<'a>> {
        /// Later signatures of a long list only repeat the first with more parameters.
        const MAX_TRIED: usize = 3;
        let mut fitting = self.slice(alternatives).to_vec();
        if !self.are_overloads(alternatives) {
            return fitting;
        }
        prefer(&mut fitting, |one| {
            let Value::Function(function, _) = one else { return false };
            let declared = self.project.decl(function);
            let inputs = self.project.list(function.file, declared.inputs);
            if !self.rules.is_static {
                return inputs.len() >= arguments.len() || declared.flags.has(Flags::VARIADIC);
            }
            inputs.zip(arguments).all(|(input, &argument)| {
                let input = self.value(input);
                let argument = self.value(argument);
                self.may_match(input, argument)
            })
        });
        // A signature with just as many parameters is likelier than one whose others are optional.
        let takes_as_many = |function: DeclRef| {
            self.project.list(function.file, self.project.decl(function).inputs).len()
                == arguments.len()
        };
        fitting.sort_by_key(
            |one| !matches!(*one, Value::Function(function, _) if takes_as_many(function)),
        );
        fitting.truncate(if self.rules.is_static { fitting.len() } else { MAX_TRIED });
        fitting
    }

    /// The type that a call wants for one of its arguments.
    pub(super) fn expected(&mut self, call: ExprRef, position: usize) -> Value<'a> {
        let (Expr::Call(callee, arguments) | Expr::New(callee, arguments)) =
            self.project.expr(call)
        else {
            return Value::Unknown;
        };
        let callee = self.value(call.at(callee));
        let arguments = self.project.list(call.file, arguments).collect::<Vec<_>>();
        let callees = match self.callable(callee) {
            Value::Union(alternatives) => self.overloads(alternatives, &arguments),
            only => vec![only],
        };
        let mut wanted: Vec<_> =
            callees.into_iter().map(|callee| self.wanted(callee, &arguments, position)).collect();
        wanted.retain(|wanted| wanted.is_known() && !wanted.is_external());
        if arguments.get(position).is_some_and(|&argument| self.is_callback(argument)) {
            prefer(&mut wanted, |wanted| self.input(wanted, 0).is_known());
        }
        wanted.first().copied().unwrap_or(Value::Unknown)
    }

    fn wanted(&mut self, callee: Value<'a>, arguments: &[ExprRef], position: usize) -> Value<'a> {
        let callee = if let Value::Type(decl, _) = callee {
            self.constructor(decl).unwrap_or(Value::Unknown)
        } else {
            callee
        };
        match callee {
            Value::Function(function, bound) => {
                let mut input = self.declared_input(function, position);
                if let Some(signature) =
                    self.underlying(input).filter(|_| matches!(input, Value::Placeholder(_)))
                {
                    input = signature;
                }
                self.instantiate(input, function, bound, arguments, Some(position))
            }
            Value::Operation(effect, receiver, name)
                if !receiver.is_empty() && !self.rules.unfed_callbacks.contains(&name) =>
            {
                let item = self.fed(effect, self.item(receiver, 0));
                // A comparison gets two items.
                let second = if name.contains("sort") || name.ends_with("_by") {
                    item
                } else {
                    Value::Unknown
                };
                self.container(Shape::Callable, &[Value::Unknown, item, second])
            }
            Value::Container(Shape::Callable, items) => self.item(items, position + 1),
            _ => Value::Unknown,
        }
    }

    fn declared_input(&mut self, function: DeclRef, position: usize) -> Value<'a> {
        let declared = self.project.decl(function);
        let mut inputs = self.project.list(function.file, declared.inputs);
        match (position + 1)
            .checked_sub(inputs.len())
            .filter(|_| declared.flags.has(Flags::VARIADIC))
        {
            Some(extra) => inputs.last().map_or(Value::Unknown, |rest| {
                let rest = self.value(rest);
                self.nth(rest, extra)
            }),
            None => inputs.nth(position).map_or(Value::Unknown, |input| self.value(input)),
        }
    }

    /// The type of a parameter of a function type.
    pub(super) fn input(&mut self, of: Value<'a>, position: usize) -> Value<'a> {
        let callable = self.callable(of);
        let mut inputs = Vec::new();
        for signature in self.alternatives(callable) {
            inputs.push(match signature {
                Value::Container(Shape::Callable, items) => self.item(items, position + 1),
                Value::Function(function, bound) => {
                    let input = self.declared_input(function, position);
                    self.substitute(input, bound)
                }
                _ => Value::Unknown,
            });
        }
        prefer(&mut inputs, Value::is_known);
        self.union(&inputs)
    }
}
