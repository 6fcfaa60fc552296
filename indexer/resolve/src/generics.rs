//! Types with arguments: applying them, inferring them, and putting them in place of placeholders.

use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Meaning, Space, Value, Values};
use super::{DeclRef, Effect, Evaluator, LibraryType};
use crate::facts::{DeclKind, List, Shape};

/// Pairs of a placeholder and its value, while they are collected.
pub(super) type Bindings<'a> = Vec<Value<'a>>;

fn binding<'a>(bindings: &[Value<'a>], placeholder: Value<'a>) -> Option<Value<'a>> {
    let is_key =
        |key| key == placeholder || matches!((key, placeholder), (Value::This(_), Value::This(_)));
    bindings.chunks_exact(2).find(|pair| is_key(pair[0])).map(|pair| pair[1])
}

impl<'a> Evaluator<'a> {
    /// The placeholders of a declaration's type parameters.
    pub(super) fn generics(&mut self, of: DeclRef) -> Vec<Value<'a>> {
        let mut distinct = Vec::new();
        for value in self.values(of.file, self.project.decl(of).generics, Space::Value) {
            if matches!(value, Value::Placeholder(_)) && !distinct.contains(&value) {
                distinct.push(value);
            }
        }
        distinct
    }

    /// A value of a type. Anything that is a value already stays as it is.
    pub(super) fn instance_of(&mut self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Type(decl, arguments) => Value::Instance(decl, arguments),
            Value::Union(_) => self.distribute(value, Self::instance_of),
            Value::Module(_) => match self.whole(value.into()).value {
                Value::Module(_) => value,
                whole => self.instance_of(whole),
            },
            Value::Absent => Value::Unknown,
            _ => value,
        }
    }

    /// A value of the type `head` with these arguments.
    pub(super) fn typed(&mut self, head: ExprRef, arguments: List) -> Value<'a> {
        let meaning = self.meaning(head, Space::Type);
        let arguments = self.type_arguments(head, arguments);
        match self.with_arguments(meaning, &arguments) {
            Value::Function(constructor, _) if self.rules.has(Policy::Prototypes) => {
                Value::Instance(constructor, Values::NONE)
            }
            value => self.instance_of(value),
        }
    }

    pub(super) fn type_arguments(&mut self, near: ExprRef, list: List) -> Vec<Value<'a>> {
        self.values(near.file, list, Space::Type)
            .into_iter()
            .map(|argument| self.as_type(argument))
            .collect()
    }

    pub(super) fn as_type(&mut self, value: Value<'a>) -> Value<'a> {
        let value = self.with_arguments(value.into(), &[]);
        self.instance_of(value)
    }

    fn with_arguments(&mut self, head: Meaning<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        match (head.value, head.decl) {
            _ if let Some(known) = self.known_type(head.value) => {
                self.library_type(known, arguments)
            }
            (Value::Union(_), _) if !self.rules.has(Policy::OneType) && arguments.is_empty() => {
                self.distribute(head.value, Self::as_type)
            }
            // Types may share a name if they differ in their number of parameters.
            (Value::Union(all), _)
                if self.rules.has(Policy::Overloading)
                    && let Some(decl) = self.with_generics(all, arguments.len()) =>
            {
                Value::Type(decl, self.store(arguments))
            }
            _ if arguments.is_empty() => head.value,
            (_, Some(alias)) if self.project.decl(alias).kind == DeclKind::TypeAlias => {
                let bindings = self.zip_generics(alias, arguments);
                let bindings = self.store(&bindings);
                self.substitute(head.value, bindings)
            }
            (Value::Type(decl, _), _) => Value::Type(decl, self.store(arguments)),
            (Value::External { package, name, trail, .. }, _) if self.is_frameworks(head.value) => {
                self.holding(Value::External { package, name, trail, is_loose: true }, arguments[0])
            }
            // A library's wrapper may dereference to its argument.
            (Value::External { package, name, trail, .. }, _)
                if arguments.iter().any(|argument| argument.holder().is_some()) =>
            {
                if self.rules.has(Policy::Dereferencing) {
                    Value::Unknown
                } else {
                    Value::External { package, name, trail, is_loose: true }
                }
            }
            (other, _) => other,
        }
    }

    /// The first of some types that has this many type parameters.
    fn with_generics(&self, types: Values, count: usize) -> Option<DeclRef> {
        let mut decls = self.slice(types).iter().filter_map(|it| it.holder());
        decls.find(|&it| self.project.list(it.file, self.project.decl(it).generics).len() == count)
    }

    /// What the language or a framework says of a library's type.
    pub(super) fn known_type(&self, value: Value<'a>) -> Option<LibraryType> {
        let Value::External { package, name, .. } = value else { return None };
        // A script may have a framework as a global.
        let mut named = self.family.catalogue.types.named(name).iter();
        let of_framework = named.find(|it| package.is_empty() || it.framework.provides(package));
        of_framework.map(|it| *it.rule).or_else(|| (self.rules.library_type)(name))
    }

    fn library_type(&mut self, known: LibraryType, arguments: &[Value<'a>]) -> Value<'a> {
        let argument = |position: usize| arguments.get(position).copied().unwrap_or(Value::Unknown);
        match known {
            // `tuple[T, ...]`
            LibraryType::Of(Shape::Tuple) if argument(1) == Value::PRIMITIVE => {
                self.container(Shape::List, &arguments[..1])
            }
            LibraryType::Of(shape) => self.container(shape, arguments),
            LibraryType::Argument(position) => argument(position),
            LibraryType::AnyOf => self.union(arguments),
            LibraryType::Signature => {
                let parameters = if let Value::Container(_, items) = argument(0) {
                    self.map(items, Self::as_type)
                } else {
                    Vec::new()
                };
                self.container(Shape::Callable, &[&[argument(1)], &parameters[..]].concat())
            }
            LibraryType::Function => {
                self.container(Shape::Callable, &[Value::Unknown, argument(0)])
            }
            LibraryType::Lambda { .. } if arguments.is_empty() => {
                self.container(Shape::Callable, &[])
            }
            LibraryType::Lambda { gives, repeats } => {
                let last = arguments.len() - 1;
                let result = if gives { argument(last) } else { Value::PRIMITIVE };
                let inputs = match (repeats, gives) {
                    (true, _) => &[argument(0); 2],
                    (false, true) => &arguments[..last],
                    (false, false) => arguments,
                };
                self.container(Shape::Callable, &[&[result], inputs].concat())
            }
            LibraryType::Procedure => {
                self.container(Shape::Callable, &[&[Value::Nothing], arguments].concat())
            }
            LibraryType::ResultOf => self.call(argument(0), &[]),
            LibraryType::Anything => Value::Unknown,
            LibraryType::Empty => Value::Nothing,
        }
    }

    /// Square brackets, or a turbofish.
    pub(super) fn apply(&mut self, of: ExprRef, list: List, space: Space) -> Meaning<'a> {
        let head = self.meaning(of, space);
        let is_library_type = self.known_type(head.value).is_some();
        let value = match head.value {
            Value::Function(function, bound) => {
                let arguments = self.type_arguments(of, list);
                let bindings =
                    [self.zip_generics(function, &arguments), self.slice(bound).to_vec()].concat();
                Value::Function(function, self.store(&bindings))
            }
            Value::Operation(_, _, name) => match self.type_arguments(of, list)[..] {
                [named @ Value::Instance(..)] if self.rules.has(Policy::TypedResults) => {
                    Value::Operation(Effect::Same, self.store(&[named]), name)
                }
                _ => head.value,
            },
            _ if space == Space::Type
                || is_library_type
                || matches!(head.value, Value::Type(..)) =>
            {
                let arguments = self.type_arguments(of, list);
                self.with_arguments(head, &arguments)
            }
            // These languages index with syntax that has another expression.
            _ if self.rules.has(Policy::IndexSyntax) && self.is_frameworks(head.value) => {
                let given = self.type_arguments(of, list).first().copied();
                self.holding(head.value, given.unwrap_or(Value::Unknown))
            }
            _ if self.rules.has(Policy::IndexSyntax) => head.value,
            _ => return self.index(head.value).into(),
        };
        Meaning {
            value,
            decl: head.decl.filter(|&decl| self.project.decl(decl).kind != DeclKind::TypeAlias),
        }
    }

    pub(super) fn zip_generics(&mut self, of: DeclRef, arguments: &[Value<'a>]) -> Bindings<'a> {
        let pairs = self.generics(of).into_iter().zip(arguments.iter().copied());
        pairs.filter(|(_, argument)| argument.is_known()).flat_map(<[_; 2]>::from).collect()
    }

    /// In a static language, a type argument that was not inferred is some type, and not the
    /// parameter's bound.
    pub(super) fn forget_unbound(&mut self, of: DeclRef, bindings: &mut Bindings<'a>) {
        if self.rules.has(Policy::ExactSignatures) {
            bindings.extend(
                self.generics(of).into_iter().flat_map(|placeholder| [placeholder, Value::Unknown]),
            );
        } else if self.rules.has(Policy::Overloading)
            && self.project.decl(of).kind == DeclKind::Function
        {
            let mut open = self.generics(of);
            open.retain(|it| it.holder().is_some_and(|it| self.project.decl(it).inputs.is_empty()));
            bindings.extend(open.into_iter().flat_map(|open| [open, Value::Unknown]));
        }
    }

    /// `value`, which is in terms of the placeholders of `receiver`'s type, with the receiver's
    /// type arguments.
    pub(super) fn seen_from(&mut self, receiver: Value<'a>, value: Value<'a>) -> Value<'a> {
        let (Value::Instance(decl, arguments) | Value::Type(decl, arguments)) = receiver else {
            return value;
        };
        if self.project.decl(decl).generics.is_empty() {
            return value;
        }
        let arguments = self.slice(arguments).to_vec();
        let mut bindings = self.zip_generics(decl, &arguments);
        self.forget_unbound(decl, &mut bindings);
        let bindings = self.store(&bindings);
        self.substitute(value, bindings)
    }

    /// What the placeholders of a type or an extension stand for in `instance`.
    pub(super) fn bindings_of(
        &mut self,
        owner: DeclRef,
        instance: Value<'a>,
        this: Option<Value<'a>>,
    ) -> Values {
        let mut bindings: Bindings =
            this.into_iter().flat_map(|this| [Value::This(owner), this]).collect();
        let declared = self.project.decl(owner);
        match instance {
            _ if declared.generics.is_empty() => {}
            _ if declared.kind == DeclKind::Extension => {
                let target = self.value_of(owner);
                self.unify(target, instance, &mut bindings);
            }
            Value::Instance(_, arguments) => {
                let arguments = self.slice(arguments).to_vec();
                let pairs = self.generics(owner).into_iter().zip(arguments);
                // Outside static languages, a placeholder that stands for itself is left for a call
                // to infer.
                bindings.extend(
                    pairs
                        .filter(|(key, value)| {
                            key != value || self.rules.has(Policy::ExactSignatures)
                        })
                        .flat_map(<[_; 2]>::from),
                );
            }
            _ => {}
        }
        self.store(&bindings)
    }

    /// A variant that a pattern has matched, with the type arguments of the enum.
    pub(super) fn matched(&mut self, value: Value<'a>, as_type: Value<'a>) -> Value<'a> {
        match (value, as_type) {
            (Value::Instance(of, _), Value::Instance(variant, _)) if of == variant => value,
            (Value::External { .. }, Value::External { .. }) => value,
            (Value::Instance(_, arguments), Value::Instance(variant, _)) => {
                Value::Instance(variant, arguments)
            }
            _ => as_type,
        }
    }

    pub(super) fn substitute(&mut self, value: Value<'a>, bindings: Values) -> Value<'a> {
        if bindings.is_empty() {
            return value;
        }
        let each = |this: &mut Self, items| {
            this.step(Vec::new(), |this| {
                this.map(items, |this, item| this.substitute(item, bindings))
            })
        };
        match value {
            Value::Placeholder(_) | Value::This(_) => {
                binding(self.slice(bindings), value).unwrap_or(value)
            }
            Value::Function(decl, bound) if bound.is_empty() => Value::Function(decl, bindings),
            Value::Instance(_, items) | Value::Type(_, items) if items.is_empty() => value,
            Value::Instance(decl, items) => {
                let items = each(self, items);
                Value::Instance(decl, self.store(&items))
            }
            Value::Container(shape, items) => {
                let items = each(self, items);
                self.container(shape, &items)
            }
            Value::Union(items) => {
                let items = each(self, items);
                self.union(&items)
            }
            Value::Intersection(items) => {
                let items = each(self, items);
                self.intersection(&items)
            }
            Value::External { .. } if self.held(value).is_known() => {
                let held =
                    self.step(Value::Unknown, |this| this.substitute(this.held(value), bindings));
                self.holding(value, held)
            }
            _ => value,
        }
    }

    /// Whether a value holds a placeholder that `bound` leaves open.
    pub(super) fn is_open(&mut self, value: Value<'a>, bound: Values) -> bool {
        match value {
            Value::Placeholder(_) => binding(self.slice(bound), value).is_none(),
            Value::Instance(_, items)
            | Value::Container(_, items)
            | Value::Union(items)
            | Value::Intersection(items) => self.step(false, |this| {
                (0..items.len as usize)
                    .any(|position| this.is_open(this.item(items, position), bound))
            }),
            Value::External { .. } => {
                self.step(false, |this| this.is_open(this.held(value), bound))
            }
            _ => false,
        }
    }

    /// Binds the placeholders in `pattern` to what stands in their place in `actual`.
    pub(super) fn unify(
        &mut self,
        pattern: Value<'a>,
        actual: Value<'a>,
        bindings: &mut Bindings<'a>,
    ) {
        let pairwise = |this: &mut Self,
                        patterns: Values,
                        actuals: Values,
                        bindings: &mut Bindings<'a>| {
            for position in 0..patterns.len.min(actuals.len) as usize {
                this.unify(this.item(patterns, position), this.item(actuals, position), bindings);
            }
        };
        self.step((), |this| match (pattern, actual) {
            _ if !actual.is_known() => {}
            (Value::Placeholder(decl), _) if binding(bindings, pattern).is_none() => {
                bindings.extend([pattern, actual]);
                this.bases(decl).into_iter().for_each(|bound| this.unify(bound, actual, bindings));
            }
            (
                Value::Instance(a, patterns),
                Value::Instance(b, actuals) | Value::Type(b, actuals),
            ) if a == b => {
                pairwise(this, patterns, actuals, bindings);
            }
            (Value::Instance(..) | Value::Container(..), _)
                if this.rules.has(Policy::Overloading)
                    && let Some((pattern, actual)) = this.comparable(pattern, actual) =>
            {
                this.unify(pattern, actual, bindings);
            }
            (Value::Container(Shape::Callable, patterns), _) => {
                let result = this.call(actual, &[]);
                this.unify(this.item(patterns, 0), result, bindings);
            }
            (Value::Container(a, patterns), Value::Container(b, actuals)) if a == b => {
                pairwise(this, patterns, actuals, bindings)
            }
            (Value::Container(Shape::Class, patterns), Value::Type(decl, arguments)) => {
                this.unify(this.item(patterns, 0), Value::Instance(decl, arguments), bindings);
            }
            (Value::Container(Shape::List | Shape::Stream, patterns), Value::Container(..)) => {
                let item = this.element(actual);
                this.unify(this.item(patterns, 0), item, bindings);
            }
            (Value::External { .. }, Value::External { .. }) => {
                this.unify(this.held(pattern), this.held(actual), bindings);
            }
            (Value::Union(patterns), _) => {
                // A bare placeholder takes whatever the others leave.
                let mut patterns = this.slice(patterns).to_vec();
                patterns.sort_by_key(|pattern| matches!(pattern, Value::Placeholder(_)));
                let is_callback = matches!(actual, Value::Function(..));
                patterns.retain(|pattern| {
                    is_callback || !matches!(pattern, Value::Container(Shape::Callable, _))
                });
                patterns.into_iter().for_each(|pattern| this.unify(pattern, actual, bindings));
            }
            _ => {}
        });
    }

    /// Two types in a form in which their parts can be paired: an heir as its ancestor, or an
    /// interface and a lambda as their results.
    pub(super) fn comparable(
        &mut self,
        pattern: Value<'a>,
        actual: Value<'a>,
    ) -> Option<(Value<'a>, Value<'a>)> {
        match (pattern, actual) {
            (Value::Instance(..), Value::Function(..)) => {
                let wanted = match self.callable(pattern) {
                    Value::Function(method, bound) => {
                        let result = self.value_of(method);
                        self.substitute(result, bound)
                    }
                    Value::Container(Shape::Callable, items) => self.item(items, 0),
                    _ => return None,
                };
                Some((wanted, self.call(actual, &[])))
            }
            (Value::Instance(wanted, _), _) => {
                let lineage = self.lineage(actual.holder()?);
                let ancestor =
                    *self.slice(lineage).iter().find(|it| it.holder() == Some(wanted))?;
                Some((pattern, self.seen_from(actual, ancestor)))
            }
            _ => Some((pattern, self.underlying(actual)?)),
        }
    }

    /// Whether two types could be the same, as far as both are known.
    pub(super) fn may_match(&mut self, left: Value<'a>, right: Value<'a>) -> bool {
        let all = |this: &mut Self, a: Values, b: Values| {
            this.step(true, |this| {
                (0..a.len.min(b.len) as usize)
                    .all(|at| this.may_match(this.item(a, at), this.item(b, at)))
            })
        };
        match (left, right) {
            (Value::Instance(a, x), Value::Instance(b, y) | Value::Type(b, y)) => {
                // Twins for other platforms count as one type.
                let is_twin = self.project.name(a) == self.project.name(b)
                    && self.project.folder(a.file) == self.project.folder(b.file);
                (a == b || is_twin) && all(self, x, y)
            }
            (Value::Container(a, x), Value::Container(b, y)) => {
                a == b && (a != Shape::Tuple || x.len == y.len) && all(self, x, y)
            }
            (Value::External { name: a, .. }, Value::External { name: b, .. }) => {
                a == b || a.is_empty() || b.is_empty()
            }
            (Value::Nothing, other) | (other, Value::Nothing) => {
                other == Value::Nothing || !self.rules.has(Policy::StrictNothing)
            }
            _ => [left, right].iter().any(|side| {
                !matches!(side, Value::Instance(..) | Value::Container(..) | Value::External { .. })
            }),
        }
    }
}
