//! Picks what a row is about from a call or a decorator.

use crate::facts::{DeclKind, Expr, ExprId};
use crate::framework::{Act, Arg};
use crate::project::{ExprRef, Invocation};
use crate::value::Value;
use crate::{DeclRef, Evaluator};

impl<'a> Evaluator<'a> {
    /// Nothing if it is not given, or is no expression.
    pub(crate) fn given(&mut self, to: Invocation, arg: Arg) -> Vec<ExprRef> {
        let call = to.call;
        let facts = self.project.facts(call.file);
        let all = self.project.arguments(call);
        let count = all.len();
        let named = |name| facts.named_argument(call.expr, name).map(|value| call.at(value));
        match arg {
            Arg::At(position) => all.skip(position).take(1).collect(),
            Arg::Named(name) => named(name).into_iter().collect(),
            Arg::Either(position, name) => {
                named(name).or(all.clone().nth(position)).into_iter().collect()
            }
            Arg::Key(position, name) => all
                .clone()
                .nth(position)
                .and_then(|object| self.option(object, name))
                .into_iter()
                .collect(),
            Arg::Last => all.last().into_iter().collect(),
            Arg::From(first) => all.skip(first).collect(),
            Arg::Between(first) => all.take(count.saturating_sub(1)).skip(first).collect(),
            Arg::First(choices) => {
                let mut found = choices.iter().map(|&choice| self.given(to, choice));
                found.find(|found| !found.is_empty()).unwrap_or_default()
            }
            Arg::All(parts) => parts.iter().flat_map(|&part| self.given(to, part)).collect(),
            Arg::Receiver => vec![self.project.receiver(call).unwrap_or(call)],
            Arg::Result => vec![call],
            Arg::Inputs => {
                let inputs = |it: DeclRef| self.project.list(it.file, self.project.decl(it).inputs);
                to.subject.into_iter().flat_map(inputs).collect()
            }
            Arg::Wrappers => self.wrappers(to),
            Arg::None | Arg::Callback | Arg::Decorated | Arg::Owner | Arg::Application => {
                Vec::new()
            }
        }
    }

    /// The decorators below one that are not routes themselves.
    fn wrappers(&mut self, of: Invocation) -> Vec<ExprRef> {
        let project = self.project;
        let all = of.subject.into_iter().flat_map(|subject| project.decorations(subject));
        let below = all.map(|it| it.call).skip_while(|&call| call != of.call).skip(1);
        let is_wrapper = |&call: &ExprRef| {
            let acts = self.acts(&self.family.catalogue.decorators, call);
            !acts.iter().any(|it| matches!(it.entry.rule, Act::Routes(_)))
        };
        below.filter(is_wrapper).collect()
    }

    /// What an object literal has under a key. It is unknown, and not absent, in an object whose
    /// keys are not all known.
    pub(crate) fn option(&mut self, object: ExprRef, name: &str) -> Option<ExprRef> {
        let unknown = object.at(ExprId::UNKNOWN);
        match self.value(object) {
            Value::Instance(literal, _) if self.project.decl(literal).kind == DeclKind::Type => {
                let has_more = !self.project.decl(literal).inputs.is_empty();
                let held = self.project.members_named(literal, name).last();
                held.map(|held| held.at(self.project.decl(held).value))
                    .or(has_more.then_some(unknown))
            }
            Value::Container(..) => None,
            value if value == Value::PRIMITIVE || self.is_literal(value) => None,
            _ => Some(unknown),
        }
    }

    /// The items of a list as it is written; any other expression is its own item.
    pub(crate) fn items(&mut self, at: ExprRef) -> Vec<ExprRef> {
        self.step(Vec::new(), |this| match this.project.expr(at) {
            Expr::Container(_, items) | Expr::Union(items) => {
                this.project.list(at.file, items).flat_map(|item| this.items(item)).collect()
            }
            _ => vec![at],
        })
    }

    /// The function or class that is given.
    pub(crate) fn given_definitions(&mut self, to: Invocation, arg: Arg) -> Vec<DeclRef> {
        if arg == Arg::Decorated {
            return to.subject.into_iter().collect();
        }
        let given = self.given(to, arg);
        let definition = |at| {
            let value = self.value(at);
            match self.callable(value) {
                Value::Function(decl, _) | Value::Type(decl, _) => Some(decl),
                _ => None,
            }
        };
        given.into_iter().filter_map(definition).collect()
    }

    pub(crate) fn is_given_true(&mut self, to: Invocation, arg: Arg) -> bool {
        let given = self.given(to, arg);
        given.into_iter().any(|at| self.value(at) == Value::built_in("True"))
    }
}
