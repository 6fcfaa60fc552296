//! Whether a value may be passed where a type is wanted, if every type says what it derives from.

pub use super::conversion::{ARRAY, Fit, Given};
use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Space, Value, Values};
use super::{DeclRef, Effect, Evaluator};
use crate::facts::{Decl, DeclKind, Expr, Flags, Shape};

/// A type's name is looked for behind this many variables and calls.
const MAX_HOPS: usize = 8;

/// A value with the name of its type, if that is a library's. A container alone has lost it.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub value: Value<'a>,
    pub name: &'a str,
    /// Whether it is a container that has only the name of its shape.
    is_vague: bool,
}

impl<'a> Evaluator<'a> {
    /// `value`, which is what an expression gives.
    pub(super) fn named(&mut self, value: Value<'a>, at: ExprRef) -> Named<'a> {
        match value {
            Value::Container(..) if let Some(name) = self.written_type(at) => {
                Named { value, name, is_vague: false }
            }
            _ => self.unwritten(value),
        }
    }

    pub(super) fn unwritten(&self, value: Value<'a>) -> Named<'a> {
        let name = match value {
            Value::External { name, .. } | Value::Operation(Effect::Named(name), ..) => name,
            Value::Container(shape, _) => (self.rules.container_name)(shape),
            _ => "",
        };
        Named { value, name, is_vague: matches!(value, Value::Container(..)) }
    }

    /// As [`Self::unwritten`], where the name of a container's shape is all that there is to go by.
    pub(super) fn by_shape(&self, value: Value<'a>) -> Named<'a> {
        Named { is_vague: false, ..self.unwritten(value) }
    }

    /// The type of each argument that a variadic parameter gathers.
    pub(super) fn gathered(&mut self, list: Value<'a>, written: ExprRef) -> Named<'a> {
        let item = self.element(list);
        let named = match self.project.expr(written) {
            Expr::Container(_, items)
                if let Some(at) = self.project.list(written.file, items).next() =>
            {
                self.named(item, at)
            }
            _ => self.unwritten(item),
        };
        self.erased(named)
    }

    pub(super) fn written_type(&mut self, mut at: ExprRef) -> Option<&'a str> {
        let project = self.project;
        let mut space = Space::Value;
        for _ in 0..MAX_HOPS {
            let declared = |decl: DeclRef| decl.at(project.decl(decl).value);
            at = match project.expr(at) {
                Expr::Container(Shape::List, _) => return Some(ARRAY),
                Expr::Typed(head, _) | Expr::Apply(head, _) | Expr::New(head, _) => {
                    space = Space::Type;
                    at.at(head)
                }
                Expr::Same(inner) | Expr::Constant(inner) | Expr::Built(inner, _) => at.at(inner),
                Expr::Parameter(function, position) => project
                    .list(at.file, project.decl(at.decl(function)).inputs)
                    .nth(position as usize)?,
                Expr::Call(..) => {
                    let pick = self.pick(at);
                    match (self.item(pick.functions, 0), pick.callee.value) {
                        (Value::Function(function, _), _) => declared(function),
                        (_, Value::Operation(Effect::Named(name), ..)) => return Some(name),
                        (_, Value::Operation(_, _, name)) => return (self.rules.result_name)(name),
                        (_, Value::Container(shape, _)) if shape != Shape::Callable => {
                            project.callee(at)?
                        }
                        _ => return None,
                    }
                }
                _ => {
                    let meaning = self.meaning(at, space);
                    match meaning.value {
                        Value::External { name, .. } => return Some(name),
                        _ => declared(meaning.decl?),
                    }
                }
            };
        }
        None
    }

    /// A type parameter as its first bound.
    pub(super) fn erased(&mut self, of: Named<'a>) -> Named<'a> {
        let Value::Placeholder(decl) = of.value else { return of };
        match self.project.list(decl.file, self.project.decl(decl).inputs).next() {
            Some(bound) => self.step(of, |this| {
                let value = this.value(bound);
                let bound = this.named(value, bound);
                this.erased(bound)
            }),
            None if self.rules.top_type.is_empty() => of,
            None => self.unwritten(Value::built_in(self.rules.top_type)),
        }
    }

    /// Whether two parameters have one type, but for its arguments.
    pub(super) fn is_same(&mut self, left: Named<'a>, right: Named<'a>) -> bool {
        match (left.value, right.value) {
            _ if self.rules.has(Policy::ReifiedGenerics)
                && self.have_other_arguments(left.value, right.value) =>
            {
                false
            }
            (Value::Placeholder(_), Value::Placeholder(_)) => true,
            (Value::Container(a, _), Value::Container(b, _)) if left.is_vague || right.is_vague => {
                a == b
            }
            (Value::Container(_, a), Value::Container(_, b)) if left.name == ARRAY => {
                let [a, b] = [a, b].map(|items| self.unwritten(self.item(items, 0)));
                let [a, b] = [a, b].map(|item| self.erased(item));
                right.name == ARRAY && self.step(true, |this| this.is_same(a, b))
            }
            (Value::Container(Shape::Callable, a), Value::Container(Shape::Callable, b)) => {
                left.name == right.name && (a.len == b.len || a.is_empty() || b.is_empty())
            }
            (a, b) => a.holder() == b.holder() && left.name == right.name,
        }
    }

    /// The number of a lambda's parameters, unless it takes any.
    pub(super) fn lambda_arity(&self, at: ExprRef) -> Option<usize> {
        let Expr::Decl(decl) = self.project.expr(at) else { return None };
        self.arity(at.decl(decl))
    }

    pub(super) fn arity(&self, function: DeclRef) -> Option<usize> {
        let declared = self.project.decl(function);
        (declared.kind == DeclKind::Function && !declared.flags.has(Flags::VARIADIC))
            .then(|| self.project.list(function.file, declared.inputs).len())
    }

    pub(super) fn passes(&mut self, given: Named<'a>, wanted: Named<'a>) -> Fit {
        self.step(Fit::Perhaps, |this| match (given.value, wanted.value) {
            (Value::Intersection(parts), _) => {
                let parts = this.slice(parts).to_vec();
                // The first is what a test or a cast has narrowed the others to.
                let fit = |(position, part)| {
                    let most = if position == 0 { Fit::Exact } else { Fit::Widened };
                    this.passes(this.unwritten(part), wanted).min(most)
                };
                parts.into_iter().enumerate().map(fit).max().unwrap_or(Fit::Perhaps)
            }
            (_, Value::Placeholder(_)) => Fit::Exact,
            (Value::Function(lambda, _), _) => this.passes_lambda(lambda, wanted),
            (_, Value::Instance(class, arguments))
                if !arguments.is_empty()
                    && !this.rules.has(Policy::ConvertingConstructors)
                    && this.has_other_arguments(given.value, class, arguments) =>
            {
                Fit::No
            }
            (_, Value::Instance(class, _) | Value::This(class)) => {
                match this.passes_as_own(given, class) {
                    Fit::No if this.rules.has(Policy::ConvertingConstructors) => {
                        this.constructs(given, class)
                    }
                    fit => fit,
                }
            }
            (_, Value::Container(Shape::Callable, _)) if wanted.name.is_empty() => {
                this.passes_as_function(given)
            }
            (
                Value::Container(Shape::Guard | Shape::Tuple, _),
                Value::Container(Shape::List | Shape::Map, _),
            ) if given.name.is_empty() => Fit::No,
            _ if wanted.name.is_empty() || wanted.is_vague => Fit::Perhaps,
            (Value::Nothing, _) => (this.rules.converts)(Given::Null, wanted.name),
            (value, _) if let Some(class) = value.holder() => this.passes_heir(class, wanted.name),
            _ if given.name.is_empty() => (this.rules.converts)(Given::Unknown, wanted.name),
            (
                Value::Container(Shape::List, a),
                Value::Container(Shape::List | Shape::Stream, b),
            ) => {
                let outer = this.converts(given.name, wanted.name);
                let [a, b] = [a, b].map(|items| this.unwritten(this.item(items, 0)));
                let b = this.erased(b);
                match this.passes(a, b) {
                    Fit::Converted if wanted.name == ARRAY => Fit::No,
                    items if wanted.name == ARRAY => outer.min(items),
                    // A wanted item may be a lower bound.
                    Fit::No if this.passes(b, a) == Fit::No => Fit::No,
                    _ => outer,
                }
            }
            _ => this.converts(given.name, wanted.name),
        })
    }

    fn converts(&self, from: &str, to: &str) -> Fit {
        if from == to { Fit::Exact } else { (self.rules.converts)(Given::Library(from), to) }
    }

    fn passes_lambda(&mut self, lambda: DeclRef, wanted: Named<'a>) -> Fit {
        let takes = match self.callable(wanted.value) {
            Value::Function(method, _) => self.arity(method),
            signature @ Value::Container(Shape::Callable, _) => {
                self.inputs_of(signature).map(|inputs| inputs.len())
            }
            _ if !wanted.name.is_empty() => {
                return (self.rules.converts)(Given::Function, wanted.name);
            }
            _ => {
                let is_closed = wanted.value.holder().is_some_and(|it| !self.has_library_base(it));
                return if is_closed { Fit::No } else { Fit::Perhaps };
            }
        };
        match self.arity(lambda).zip(takes) {
            Some((has, takes)) if has != takes => Fit::No,
            // A type that is written as a function's needs no conversion.
            _ if wanted.name.is_empty() && wanted.value.holder().is_none() => Fit::Exact,
            _ => Fit::Widened,
        }
    }

    /// Whether a value is of a generic class with a type argument that is unrelated to the wanted.
    fn has_other_arguments(&mut self, given: Value<'a>, class: DeclRef, wanted: Values) -> bool {
        let Some(lineage) = given.holder().map(|it| self.lineage(it)) else { return false };
        let ancestor = self.slice(lineage).iter().find(|it| it.holder() == Some(class)).copied();
        let Some(Value::Instance(_, actual)) = ancestor.map(|it| self.seen_from(given, it)) else {
            return false;
        };
        (0..wanted.len as usize).any(|position| {
            let [one, other] = [actual, wanted].map(|all| self.unwritten(self.item(all, position)));
            match (one.value, other.value) {
                // A given type parameter may stand for what was not inferred.
                (Value::Placeholder(_) | Value::Nothing, _) | (_, Value::Nothing) => false,
                (_, Value::Placeholder(_)) => {
                    let bound = self.erased(other);
                    bound.value.holder().is_some() && self.passes(one, bound) == Fit::No
                }
                _ => self.passes(one, other) == Fit::No && self.passes(other, one) == Fit::No,
            }
        })
    }

    fn passes_as_function(&mut self, given: Named<'a>) -> Fit {
        match self.callable(given.value) {
            Value::Container(Shape::Callable, _) => Fit::Widened,
            Value::Container(..) => Fit::No,
            _ if let Some(class) = given.value.holder() => {
                if self.has_library_base(class) {
                    Fit::Perhaps
                } else {
                    Fit::No
                }
            }
            _ if given.name.is_empty() => Fit::Perhaps,
            // What no lambda can be is no function.
            _ => (self.rules.converts)(Given::Function, given.name).min(Fit::Perhaps),
        }
    }

    fn passes_as_own(&mut self, given: Named<'a>, wanted: DeclRef) -> Fit {
        let Some(class) = given.value.holder() else {
            return match given.value {
                Value::Nothing => Fit::Widened,
                Value::Container(..) => Fit::No,
                _ if given.name.is_empty() => Fit::Perhaps,
                _ => Fit::No,
            };
        };
        let lineage = self.lineage(class);
        match self.slice(lineage).iter().position(|it| it.holder() == Some(wanted)) {
            Some(0) => Fit::Exact,
            Some(_) => Fit::Widened,
            None if self.slice(lineage).iter().all(|it| it.is_known()) => Fit::No,
            None => Fit::Perhaps,
        }
    }

    /// A value as a class that a constructor makes of it. No second one may lead there.
    fn constructs(&mut self, given: Named<'a>, class: DeclRef) -> Fit {
        let project = self.project;
        let mut best = Fit::No;
        for constructor in project.members_named(class, Decl::CONSTRUCTOR) {
            let declared = project.decl(constructor);
            let formals = project.facts(class.file).formals(constructor.decl);
            let is_single = formals.iter().skip(1).all(|it| it.is_optional);
            let first = project.list(class.file, declared.inputs).next();
            let Some(first) = first.filter(|_| is_single && !declared.flags.has(Flags::EXPLICIT))
            else {
                continue;
            };
            let wanted = self.value(first);
            best = best.max(match wanted {
                Value::Instance(other, _) => self.passes_as_own(given, other),
                _ => {
                    let wanted = self.named(wanted, first);
                    self.passes(given, wanted)
                }
            });
        }
        best.min(Fit::Converted)
    }

    /// A type of the repository as one of a library.
    fn passes_heir(&mut self, class: DeclRef, wanted: &str) -> Fit {
        let mut best = (self.rules.converts)(Given::Own, wanted);
        let lineage = self.lineage(class);
        let mut heirs: Vec<_> = self.slice(lineage).iter().filter_map(|it| it.holder()).collect();
        heirs.extend(self.world.extensions(class));
        for heir in heirs {
            for written in self.project.list(heir.file, self.project.decl(heir).inputs) {
                let base = self.value(written);
                let base = self.named(base, written);
                best = best.max(match base.name {
                    _ if base.value.holder().is_some() || base.value == Value::Nothing => Fit::No,
                    "" => Fit::Perhaps,
                    name => self.converts(name, wanted).min(Fit::Widened),
                });
            }
        }
        best
    }

    /// Whether a type may have members that the repository does not declare.
    pub(super) fn has_library_base(&mut self, class: DeclRef) -> bool {
        let lineage = self.lineage(class);
        self.slice(lineage).iter().any(|ancestor| ancestor.holder().is_none())
    }
}
