//! Follows the repository's types through the containers and functions of libraries.

use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Space, Value, Values};
use super::{Effect, Evaluator};
use crate::facts::Shape;

impl<'a> Evaluator<'a> {
    /// What a loop over a value yields, or what an optional holds.
    pub(super) fn element(&mut self, of: Value<'a>) -> Value<'a> {
        self.inside(of, Self::element, self.rules.iteration, |this, shape, items| match shape {
            Shape::Map if this.rules.maps_yield_keys => this.item(items, 0),
            Shape::Map => Value::Container(Shape::Tuple, items),
            Shape::Tuple => {
                let items = this.slice(items).to_vec();
                this.union(&items)
            }
            _ => this.item(items, 0),
        })
    }

    /// The first variable of Go's `range`.
    pub(super) fn key(&mut self, of: Value<'a>) -> Value<'a> {
        self.inside(of, Self::key, &[], |this, shape, items| {
            if shape == Shape::List { Value::PRIMITIVE } else { this.item(items, 0) }
        })
    }

    pub(super) fn index(&mut self, of: Value<'a>) -> Value<'a> {
        if let Some(item) =
            of.holder().and_then(|_| self.result_of_method(of, self.rules.index_operator))
        {
            return item;
        }
        self.inside(of, Self::index, &[], |this, shape, items| match shape {
            Shape::Map => this.item(items, 1),
            _ => this.element(Value::Container(shape, items)),
        })
    }

    pub(super) fn nth(&mut self, of: Value<'a>, position: usize) -> Value<'a> {
        match of {
            Value::Union(_) | Value::Intersection(_) => {
                self.distribute(of, |this, one| this.nth(one, position))
            }
            Value::Container(Shape::Tuple | Shape::Optional, items) => self.item(items, position),
            _ => self.index(of),
        }
    }

    /// Applies `open` to the container that a value is, derives from, or gives through one of
    /// `methods`.
    fn inside(
        &mut self,
        of: Value<'a>,
        again: fn(&mut Self, Value<'a>) -> Value<'a>,
        methods: &[&'static str],
        open: impl FnOnce(&mut Self, Shape, Values) -> Value<'a>,
    ) -> Value<'a> {
        self.step(Value::Unknown, |this| match of {
            Value::Container(shape, items) => open(this, shape, items),
            Value::Union(_) | Value::Intersection(_) => this.distribute(of, again),
            Value::Instance(..) | Value::This(_) | Value::Placeholder(_) => {
                for &method in methods.iter().chain([&this.rules.dereference]) {
                    match this.result_of_method(of, method) {
                        Some(item) if method.ends_with("next__") => return item,
                        Some(inner) if inner.holder() != of.holder() => return again(this, inner),
                        _ => {}
                    }
                }
                this.underlying(of).map_or(Value::Unknown, |container| again(this, container))
            }
            Value::External { .. } if this.held(of).is_known() => this.held(of),
            _ => of.derived(),
        })
    }

    /// What a library method gives to its callback.
    pub(super) fn fed(&mut self, effect: Effect, receiver: Value<'a>) -> Value<'a> {
        match (effect, receiver) {
            (Effect::Then, _) if !self.rules.has(Policy::CallbacksLast) => receiver,
            (Effect::Value, _) => self.index(receiver),
            _ => self.element(receiver),
        }
    }

    /// A member of a library's type.
    pub(super) fn operation(
        &mut self,
        effect: Effect,
        receiver: &[Value<'a>],
        name: &'a str,
    ) -> Value<'a> {
        let receiver = self.store(receiver);
        match effect {
            Effect::Property(_) => self.operate(effect, receiver, &[]),
            _ => Value::Operation(effect, receiver, name),
        }
    }

    /// The result of a library function.
    pub(super) fn operate(
        &mut self,
        effect: Effect,
        receiver: Values,
        arguments: &[ExprRef],
    ) -> Value<'a> {
        let subject = match (receiver.is_empty(), arguments.first()) {
            (false, _) => self.item(receiver, 0),
            (true, Some(&first)) if effect == Effect::Instantiate => {
                self.meaning(first, Space::Type).value
            }
            (true, Some(&first)) => self.value(first),
            (true, None) => Value::Unknown,
        };
        let shape = match subject {
            Value::Container(shape, _) if shape != Shape::Map => shape,
            _ => Shape::List,
        };
        let (shape, item) = match effect {
            Effect::Same => return subject,
            // No table lists all that a static language's containers can do.
            Effect::Plain if self.rules.has(Policy::Overloading) => {
                return Value::PRIMITIVE.derived();
            }
            Effect::Plain | Effect::Update => return Value::PRIMITIVE,
            Effect::Nothing => return Value::Nothing,
            Effect::Property(inner) => return self.operate(*inner, receiver, arguments),
            Effect::Opaque => return Value::Unknown,
            Effect::Named(name) => return self.as_type(Value::built_in(name)),
            Effect::Instantiate => return self.instance_of(subject),
            Effect::Element => return self.element(subject),
            Effect::Value => return self.index(subject),
            Effect::First => return self.nth(subject, 0),
            Effect::Second => return self.nth(subject, 1),
            Effect::Then => return self.callback_result(arguments),
            Effect::Merge => {
                let parts: Vec<_> =
                    arguments.iter().rev().map(|&argument| self.value(argument)).collect();
                return self.intersection(&parts);
            }
            Effect::Empty(shape) => (shape, Value::Unknown),
            Effect::Gather(shape) if matches!(subject, Value::Container(Shape::List, _)) => {
                (shape, self.element(subject))
            }
            Effect::Wrap(shape) | Effect::Gather(shape) => (shape, subject),
            Effect::Fill => match arguments.first().map(|&argument| self.value(argument)) {
                Some(Value::Container(Shape::List, _)) => (Shape::List, self.element(subject)),
                Some(made) if !made.is_loose() && arguments.len() == 1 => return made,
                _ => return Value::Unknown,
            },
            Effect::Collect(shape) => (shape, self.element(subject)),
            Effect::Values(shape) => (shape, self.index(subject)),
            Effect::Keys => (Shape::Stream, self.key(subject)),
            Effect::Map => (shape, self.callback_result(arguments)),
            Effect::Flatten | Effect::FlatMap => {
                let inner = if effect == Effect::Flatten {
                    self.element(subject)
                } else {
                    self.callback_result(arguments)
                };
                (shape, self.element(inner))
            }
            Effect::Entries | Effect::Enumerate | Effect::Zip => {
                (Shape::Stream, self.pair(effect, subject, arguments))
            }
        };
        self.container(shape, &[item])
    }

    fn pair(&mut self, effect: Effect, subject: Value<'a>, arguments: &[ExprRef]) -> Value<'a> {
        let pair = match (effect, arguments.last()) {
            (Effect::Zip, Some(&other)) if arguments.len() <= 2 => {
                let other = self.value(other);
                [self.element(subject), self.element(other)]
            }
            (Effect::Zip, _) => return Value::Unknown,
            (Effect::Entries, _) => [self.key(subject), self.index(subject)],
            _ => [Value::PRIMITIVE, self.element(subject)],
        };
        self.container(Shape::Tuple, &pair)
    }

    fn callback_result(&mut self, arguments: &[ExprRef]) -> Value<'a> {
        let callback = if self.rules.has(Policy::CallbacksLast) {
            arguments.last()
        } else {
            arguments.first()
        };
        let callback = callback.map_or(Value::Unknown, |&callback| self.value(callback));
        if callback.is_external() { Value::Unknown } else { self.call(callback, &[]) }
    }
}
