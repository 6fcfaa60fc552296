//! Hands the instances that a container makes to the fields and parameters of their types.

use almanac_format::graph::SymbolId;

use crate::DeclRef;
use crate::edges::FileResolver;
use crate::facts::{DeclKind, Expr, Shape};
use crate::framework::lists;
use crate::pending::{Channel, Message};
use crate::project::{ExprRef, Invocation};
use crate::value::{Value, Values};

impl<'a> FileResolver<'a> {
    pub(super) fn supply(&mut self, at: Invocation) {
        let project = self.evaluator.project;
        let Some(subject) = at.subject else { return };
        let (supplied, makers) = match project.decl(subject).kind {
            DeclKind::Function => (self.evaluator.value_of(subject), vec![subject]),
            DeclKind::Type => {
                let constructors = project.members_named(subject, self.evaluator.rules.constructor);
                (Value::Instance(subject, Values::NONE), constructors.collect())
            }
            _ => return,
        };
        // Of several constructors, only a decorator tells which one runs.
        let maker = if let [only] = makers[..] { Some(only) } else { None };
        let symbol = maker.and_then(|maker| project.symbol_of(maker)).unwrap_or(at.from);
        maker.into_iter().for_each(|maker| self.ask(symbol, maker));
        for one in self.with_ancestors(supplied) {
            if let Some(channel) = self.channel_of(one) {
                self.out.pending.messages.push(Message {
                    channel,
                    symbol,
                    line: at.line,
                    is_listener: true,
                });
            }
        }
    }

    /// The types are a call's type arguments, or else arguments that name types.
    pub(super) fn register(&mut self, at: Invocation, hooks: &str) {
        let project = self.evaluator.project;
        let Expr::Call(callee, _) = project.expr(at.call) else { return };
        let named = |argument: ExprRef| match project.expr(argument) {
            Expr::Built(_, parts) => project
                .list(argument.file, parts)
                .find(|&it| matches!(project.expr(it), Expr::Typed(..))),
            _ => None,
        };
        let types: Vec<_> = match project.expr(at.call.at(callee)) {
            Expr::Apply(_, types) => project.list(at.call.file, types).collect(),
            _ => project.arguments(at.call).filter_map(named).collect(),
        };
        let (Some(&service), Some(&made)) = (types.first(), types.last()) else { return };
        let Value::Instance(class, _) = self.evaluator.value(made) else { return };
        let is_made = project.decl(class).kind == DeclKind::Type;
        let Some(symbol) = is_made.then(|| self.construct_by_container(class)).flatten() else {
            return;
        };
        let constructors = project.members_named(class, self.evaluator.rules.constructor);
        let hooks = project.members(class).filter(|&it| lists(hooks, project.name(it)));
        for function in [class].into_iter().chain(constructors).chain(hooks) {
            self.run(at.from, at.line, function, "run by a framework");
        }
        let service = self.evaluator.value(service);
        // What a test registers is no part of the product.
        let channel = self.channel_of(service).filter(|_| !project.is_test(at.from));
        self.out.pending.messages.extend(channel.map(|channel| Message {
            channel,
            symbol,
            line: at.line,
            is_listener: true,
        }));
    }

    /// Notes what a class's one constructor asks for, and returns the symbol that stands for it.
    pub(super) fn construct_by_container(&mut self, class: DeclRef) -> Option<SymbolId> {
        let project = self.evaluator.project;
        let constructors: Vec<_> =
            project.members_named(class, self.evaluator.rules.constructor).collect();
        let &[only] = &constructors[..] else { return project.symbol_of(class) };
        let symbol = project.symbol_of(only).or(project.symbol_of(class))?;
        self.ask(symbol, only);
        Some(symbol)
    }

    pub(super) fn receive(&mut self, at: Invocation) {
        at.subject.into_iter().for_each(|subject| self.ask(at.from, subject));
    }

    /// Notes that a field, or the parameters of a function, need what is supplied for their types.
    fn ask(&mut self, symbol: SymbolId, asker: DeclRef) {
        let project = self.evaluator.project;
        let declared = project.decl(asker);
        let written = match declared.kind {
            DeclKind::Function => project.list(asker.file, declared.inputs).collect(),
            _ => vec![asker.at(declared.value)],
        };
        let line = project.symbol(project.target_of(asker).unwrap_or(symbol)).line;
        for written in written {
            let wanted = match self.evaluator.value(written) {
                all @ Value::Container(Shape::Map, _) => self.evaluator.index(all),
                some @ Value::Container(..) => self.evaluator.element(some),
                later if self.evaluator.held(later).is_known() => self.evaluator.held(later),
                one => one,
            };
            if let Some(channel) = self.channel_of(wanted) {
                self.out.pending.messages.push(Message {
                    channel,
                    symbol,
                    line,
                    is_listener: false,
                });
            }
        }
    }

    pub(super) fn with_ancestors(&mut self, value: Value<'a>) -> Vec<Value<'a>> {
        let Some(class) = value.holder() else { return vec![value] };
        let lineage = self.evaluator.lineage(class);
        self.evaluator.slice(lineage).to_vec()
    }

    /// Strings and numbers come from settings, whatever else has their type.
    fn channel_of(&self, of: Value<'a>) -> Option<Channel> {
        match of {
            Value::Instance(class, _) => Some(Channel::Type(class)),
            Value::External { package, name, .. } if !package.is_empty() => {
                let around = self.evaluator.world.package_of(self.file);
                Some(Channel::LibraryType(around, name.to_owned()))
            }
            _ => None,
        }
    }
}
