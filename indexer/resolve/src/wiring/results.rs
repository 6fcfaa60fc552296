//! The types of a framework's calls, fields and callbacks.

use crate::Evaluator;
use crate::facts::{DeclId, Shape};
use crate::framework::{Is, Table};
use crate::project::ExprRef;
use crate::value::{Space, Step, Trail, Value};

impl<'a> Evaluator<'a> {
    /// What a table says of a library's value, if it says something and that is known.
    pub(crate) fn typed_by(
        &mut self,
        table: &'a Table<Is>,
        value: Value<'a>,
        arguments: &[ExprRef],
    ) -> Option<Value<'a>> {
        let entry = self.entries(table, value).next()?;
        Some(self.evaluate(*entry.rule, value, arguments)).filter(|it| it.is_known())
    }

    /// What a library's value holds; unknown if nothing.
    pub(crate) fn held(&self, value: Value<'a>) -> Value<'a> {
        let Value::External { trail, .. } = value else { return Value::Unknown };
        self.trail(trail).map_or(Value::Unknown, |step| step.held)
    }

    /// A library's value, made to hold another.
    pub(crate) fn holding(&mut self, value: Value<'a>, held: Value<'a>) -> Value<'a> {
        let Value::External { package, name, trail, is_loose } = value else { return value };
        let Some(step) = self.trail(trail).filter(|step| step.held != held) else { return value };
        Value::External { package, name, trail: self.walk(Step { held, ..step }), is_loose }
    }

    /// Whether a value is of a framework, whose types hold their first argument.
    pub(crate) fn is_frameworks(&self, value: Value<'a>) -> bool {
        let Value::External { package, .. } = value else { return false };
        !package.is_empty() && self.rules.frameworks.iter().any(|it| it.provides(package))
    }

    fn evaluate(&mut self, is: Is, of: Value<'a>, arguments: &[ExprRef]) -> Value<'a> {
        let mut inner = |is: &Is| self.evaluate(*is, of, arguments);
        match is {
            Is::Unknown => Value::Unknown,
            Is::Library => of.derived(),
            Is::Given => self.held(of),
            Is::Held => self.held_by_receiver(of),
            Is::Argument(position) => {
                arguments.get(position).map_or(Value::Unknown, |&argument| self.value(argument))
            }
            Is::Instance(position) => {
                arguments.get(position).map_or(Value::Unknown, |&class| self.instance_named(class))
            }
            Is::Result(function) => match inner(function) {
                function @ (Value::Function(..) | Value::Container(Shape::Callable, _)) => {
                    self.call(function, &[])
                }
                _ => Value::Unknown,
            },
            Is::Member(owner, name) => {
                let owner = inner(owner);
                self.member(owner, name, Space::Value).value
            }
            Is::Inside(holder) => match inner(holder) {
                holder @ Value::External { .. } => self.held(holder),
                other => other,
            },
            Is::Holding(kind, held) => {
                let held = inner(held);
                let (package, name) = kind.split_once(' ').unwrap_or_default();
                let trail = self.walk(Step { before: Trail::START, name, held });
                Value::External { package, name, trail, is_loose: true }
            }
            Is::Of(shape, items) => {
                let items: Vec<_> = items.iter().map(inner).collect();
                self.container(shape, &items)
            }
            Is::First(choices) => {
                choices.iter().map(inner).find(|it| it.is_known()).unwrap_or(Value::Unknown)
            }
            Is::All(parts) => {
                let parts: Vec<_> = parts.iter().map(inner).collect();
                self.intersection(&parts)
            }
            Is::Piped(passing) => {
                let is_passing =
                    |it: &Value| matches!(it, Value::External { name, .. } if *name == passing);
                let last =
                    arguments.iter().rev().map(|&it| self.value(it)).find(|it| !is_passing(it));
                last.map_or_else(|| self.held_by_receiver(of), |last| self.held(last))
            }
            Is::Curried(_) if arguments.is_empty() => of,
            Is::Curried(result) => inner(result),
            Is::Settings => {
                let modules = self
                    .family
                    .settings
                    .iter()
                    .map(|&file| Value::Module(crate::DeclRef { file, decl: DeclId::ROOT }));
                let parts: Vec<_> = modules.chain([of]).collect();
                self.intersection(&parts)
            }
        }
    }

    fn held_by_receiver(&self, member: Value<'a>) -> Value<'a> {
        let Value::External { trail, .. } = member else { return Value::Unknown };
        let receiver = self.trail(trail).and_then(|step| self.trail(step.before));
        receiver.map_or(Value::Unknown, |receiver| receiver.held)
    }

    fn instance_named(&mut self, class: ExprRef) -> Value<'a> {
        let value = match self.value(class) {
            Value::External { package: "", name, .. } => match name.strip_prefix('"') {
                Some(word) => self.free_name(class.decl(DeclId::ROOT), word, Space::Value).value,
                None => Value::Unknown,
            },
            value => value,
        };
        match value {
            Value::Type(decl, arguments) => Value::Instance(decl, arguments),
            Value::Container(Shape::Class | Shape::Guard, items) => self.item(items, 0),
            Value::External { package: "", .. } => Value::Unknown,
            Value::External { .. } if self.held(value).is_known() => self.held(value),
            Value::External { .. } => value,
            _ => Value::Unknown,
        }
    }
}
