//! What a call gives, and what it wants for its arguments.

use super::names::prefer;
use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Space, Value, Values};
use super::{DeclRef, Effect, Evaluator, LibraryType};
use crate::facts::{DeclKind, Expr, ExprId, Flags, Shape};

impl<'a> Evaluator<'a> {
    /// The function, type or signature that runs when a value is called.
    pub(super) fn callable(&mut self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Module(_) => self.whole(value.into()).value,
            Value::Union(_) | Value::Intersection(_) => self.distribute(value, Self::callable),
            Value::Instance(..) | Value::This(_) | Value::Placeholder(_) => {
                match self.underlying(value) {
                    Some(signature @ Value::Container(Shape::Callable, _)) => signature,
                    _ if let Some(method) = self.functional_method(value) => method,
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

    /// The method of an interface that a lambda stands for.
    fn functional_method(&mut self, of: Value<'a>) -> Option<Value<'a>> {
        let project = self.project;
        let lineage = self.lineage(of.holder().filter(|_| self.rules.has(Policy::Overloading))?);
        let (ancestor, owner, method) = self.slice(lineage).iter().find_map(|&ancestor| {
            let owner =
                ancestor.holder().filter(|&it| project.decl(it).kind == DeclKind::Interface);
            let is_functional = |&it: &DeclRef| project.decl(it).flags.has(Flags::FUNCTIONAL);
            Some((ancestor, owner?, project.members(owner?).find(is_functional)?))
        })?;
        let ancestor = self.seen_from(of, ancestor);
        Some(Value::Function(method, self.bindings_of(owner, ancestor, None)))
    }

    pub(super) fn call(&mut self, callee: Value<'a>, arguments: &[ExprRef]) -> Value<'a> {
        self.step(Value::Unknown, |this| match this.callable(callee) {
            Value::Function(function, bound) => {
                let result = this.result(function, bound, arguments);
                let signatures = this.signatures(function, bound);
                if signatures.is_empty() {
                    return result;
                }
                let declared = this.overloaded_result(signatures, arguments);
                if declared.is_known()
                    && !declared.is_external()
                    && !matches!(declared, Value::Placeholder(_))
                {
                    declared
                } else {
                    result
                }
            }
            Value::Type(decl, given) => this.new_instance(decl, given, arguments),
            Value::Container(Shape::Callable | Shape::Class, items) => this.item(items, 0),
            Value::Operation(effect, receiver, _) => this.operate(effect, receiver, arguments),
            Value::Union(signatures) if this.are_overloads(signatures) => {
                this.overloaded_result(signatures, arguments)
            }
            Value::Union(alternatives) => {
                let results = this.map(alternatives, |this, one| this.call(one, arguments));
                this.union(&results)
            }
            known @ Value::External { .. }
                if let Some(result) =
                    this.typed_by(&this.family.catalogue.results, known, arguments) =>
            {
                result
            }
            Value::External { name, .. } if this.rules.opaque_results.contains(&name) => {
                Value::Unknown
            }
            class @ Value::External { .. }
                if let Some(LibraryType::Of(shape)) = this.known_type(class) =>
            {
                this.container(shape, &[])
            }
            // Without `new`, only its capital tells a library's constructor.
            class @ Value::External { name, .. }
                if this.rules.has(Policy::ImplicitReceivers)
                    && name.starts_with(char::is_uppercase) =>
            {
                class
            }
            // A conversion to a named type keeps the type's name.
            external @ Value::External { .. } if this.rules.has(Policy::ConversionsKeepNames) => {
                external
            }
            container @ Value::Container(..) => container,
            Value::Unknown
                if this.rules.has(Policy::CallsConvert)
                    && matches!(callee, Value::Instance(..)) =>
            {
                callee
            }
            other => other.derived(),
        })
    }

    /// What one signature of a function gives.
    pub(super) fn result(
        &mut self,
        function: DeclRef,
        bound: Values,
        arguments: &[ExprRef],
    ) -> Value<'a> {
        let result = self.value_of(function);
        self.instantiate(result, function, bound, arguments, None)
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
        // Where constructors are overloads, only a call can tell which is meant.
        if self.rules.has(Policy::Overloading) {
            return None;
        }
        Some(self.member(Value::Instance(decl, Values::NONE), name, Space::Value).value)
            .filter(|found| matches!(found, Value::Function(..)))
    }

    /// `value`, which is part of a function's signature, with the type arguments that a call
    /// implies. While the callback at position `skipped` is being typed, callbacks from there on
    /// say nothing.
    pub(super) fn instantiate(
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
                let is_one_of_many = self.rules.has(Policy::Overloading)
                    && declared.flags.has(Flags::VARIADIC)
                    && position + 1 == self.project.list(function.file, declared.inputs).len()
                    && !matches!(argument, Value::Container(Shape::List, _));
                let input = if is_one_of_many { self.element(input) } else { input };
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

    fn is_literal_object(&self, argument: ExprRef) -> bool {
        matches!(self.project.expr(argument), Expr::Typed(head, _) if matches!(self.project.expr(argument.at(head)), Expr::Decl(_)))
    }

    fn is_callback(&self, argument: ExprRef) -> bool {
        matches!(self.project.expr(argument), Expr::Decl(decl) if self.project.decl(argument.decl(decl)).kind == DeclKind::Function)
    }

    /// The type that a call wants for one of its arguments.
    pub(super) fn expected(&mut self, call: ExprRef, position: usize) -> Value<'a> {
        let (Expr::Call(callee, arguments) | Expr::New(callee, arguments)) =
            self.project.expr(call)
        else {
            return Value::Unknown;
        };
        let callee = match self.rules.has(Policy::Overloading).then(|| self.pick_with(call, false))
        {
            Some(pick) if pick.functions.is_empty() => pick.callee.value,
            Some(pick) => return self.wanted_by(pick, call, position),
            None => self.value(call.at(callee)),
        };
        let arguments = self.project.list(call.file, arguments).collect::<Vec<_>>();
        let callees = match self.callable(callee) {
            Value::Union(alternatives) => self.overloads(alternatives, &arguments),
            Value::Function(function, bound)
                if !self.project.decl(function).overloads.is_empty() =>
            {
                let signatures = self.signatures(function, bound);
                let mut callees = self.overloads(signatures, &arguments);
                callees.push(Value::Function(function, bound));
                callees
            }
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

    pub(super) fn wanted(
        &mut self,
        callee: Value<'a>,
        arguments: &[ExprRef],
        position: usize,
    ) -> Value<'a> {
        let callee = match callee {
            Value::Type(decl, given) => match self.underlying(Value::Instance(decl, given)) {
                Some(Value::Container(Shape::Component, items))
                    if self.item(items, 0).is_known() =>
                {
                    return self.item(items, position);
                }
                _ => self.constructor(decl).unwrap_or(Value::Unknown),
            },
            other => other,
        };
        match callee {
            Value::Function(function, bound) => {
                let mut input = self.declared_input(function, position);
                if let Some(signature) =
                    self.underlying(input).filter(|_| matches!(input, Value::Placeholder(_)))
                {
                    input = signature;
                }
                if arguments.get(position).is_some_and(|&argument| self.is_literal_object(argument))
                {
                    // What a literal is checked against does not come from the literal itself.
                    let others: Vec<_> = arguments
                        .iter()
                        .enumerate()
                        .map(|(at, &it)| if at == position { it.at(ExprId::UNKNOWN) } else { it })
                        .collect();
                    return self.instantiate(input, function, bound, &others, Some(position));
                }
                self.instantiate(input, function, bound, arguments, Some(position))
            }
            Value::Operation(Effect::Update, receiver, _) => {
                let Value::Container(_, items) = self.item(receiver, 0) else {
                    return Value::Unknown;
                };
                let state = self.item(items, 1);
                let is_callback =
                    arguments.get(position).is_some_and(|&argument| self.is_callback(argument));
                if is_callback {
                    self.container(Shape::Callable, &[state, state, self.item(items, 0)])
                } else {
                    state
                }
            }
            Value::Operation(effect, receiver, _)
                if !receiver.is_empty()
                    && arguments.get(position).is_some_and(|&argument| {
                        !self.is_callback(argument) && self.is_literal_object(argument)
                    }) =>
            {
                // What is put in a container is one of its items.
                self.fed(
                    if effect == Effect::Plain { Effect::Value } else { effect },
                    self.item(receiver, 0),
                )
            }
            Value::Operation(effect, receiver, name)
                if !receiver.is_empty() && !self.rules.unfed_callbacks.contains(&name) =>
            {
                let item = self.fed(effect, self.item(receiver, 0));
                if self.rules.has(Policy::Overloading) {
                    let arity = arguments.get(position).and_then(|&it| self.lambda_arity(it));
                    let inputs = match item {
                        Value::Container(Shape::Tuple, pair) if arity == Some(2) => {
                            self.slice(pair).to_vec()
                        }
                        _ if self.rules.comparing_callbacks.contains(&name) => vec![item; 2],
                        _ if arity == Some(2) => vec![item, Value::Unknown],
                        _ => vec![item],
                    };
                    return self
                        .container(Shape::Callable, &[&[Value::Unknown], &inputs[..]].concat());
                }
                // A comparison gets two items.
                let second = if name.contains("sort") || name.ends_with("_by") {
                    item
                } else {
                    Value::Unknown
                };
                self.container(Shape::Callable, &[Value::Unknown, item, second])
            }
            Value::Container(Shape::Callable, items) => self.item(items, position + 1),
            _ => self
                .typed_by(&self.family.catalogue.callbacks, callee, arguments)
                .unwrap_or(Value::Unknown),
        }
    }

    pub(super) fn declared_input(&mut self, function: DeclRef, position: usize) -> Value<'a> {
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

    /// The types of all parameters of a function type, if their number is known.
    pub(super) fn inputs_of(&mut self, of: Value<'a>) -> Option<Vec<Value<'a>>> {
        let count = match self.callable(of) {
            Value::Container(Shape::Callable, items) => {
                let has_receiver = self.receiver_among(self.slice(items)).is_some();
                (items.len as usize).checked_sub(1 + usize::from(has_receiver))?
            }
            Value::Function(function, _) => self.arity(function)?,
            _ => return None,
        };
        Some((0..count).map(|position| self.input(of, position)).collect())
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
