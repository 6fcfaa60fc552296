//! Finds out which router an expression is, by following it back to where it is made.

use crate::facts::{DeclKind, Expr, Flags, SymbolIndex};
use crate::framework::{Act, Arg};
use crate::pending::{Origin, Return};
use crate::project::{ExprRef, Invocation};
use crate::value::{Meaning, Space, Value};
use crate::{DeclRef, Evaluator};

impl<'a> Evaluator<'a> {
    pub(super) fn given_routers(&mut self, to: Invocation, arg: Arg) -> Vec<Origin> {
        let project = self.project;
        match arg {
            Arg::Result => vec![Origin::Made(to.call)],
            Arg::Receiver if project.receiver(to.call).is_none() => vec![Origin::Made(to.call)],
            Arg::Decorated => to.subject.map(Origin::Declared).into_iter().collect(),
            Arg::Owner => to
                .subject
                .and_then(|it| project.owner(it))
                .map(Origin::Declared)
                .into_iter()
                .collect(),
            Arg::Application => vec![Origin::Application(self.world.package_of(to.call.file))],
            Arg::Callback => {
                let functions = self.given_definitions(to, Arg::Last);
                functions.into_iter().map(|function| Origin::Parameter(function, 0)).collect()
            }
            _ => self.given(to, arg).into_iter().flat_map(|at| self.origins(at)).collect(),
        }
    }

    pub(super) fn origins(&mut self, at: ExprRef) -> Vec<Origin> {
        if let Some(known) = self.origins.get(&at) {
            return known.clone();
        }
        // This ends cycles.
        self.origins.insert(at, Vec::new());
        let mut found = self.step(Vec::new(), |this| this.trace(at));
        let mut seen = rustc_hash::FxHashSet::default();
        found.retain(|&origin| seen.insert(origin));
        self.origins.insert(at, found.clone());
        found
    }

    fn trace(&mut self, at: ExprRef) -> Vec<Origin> {
        let project = self.project;
        if let Some(dotted) = project.string(at) {
            let named = self.dotted(at.file, dotted);
            return if named.decl.is_some() { self.origins_of_name(at, named) } else { Vec::new() };
        }
        match project.expr(at) {
            Expr::Unknown | Expr::Nothing | Expr::Primitive | Expr::Literal(_) => Vec::new(),
            Expr::Same(inner) | Expr::Either(inner, _) | Expr::Element(inner) => {
                self.origins(at.at(inner))
            }
            Expr::Union(items) | Expr::Container(_, items) | Expr::Built(_, items) => {
                let items = project.list(at.file, items);
                items.flat_map(|item| self.afresh(|this| this.origins(item))).collect()
            }
            Expr::Intersection(parts) => {
                project.list(at.file, parts).take(1).flat_map(|part| self.origins(part)).collect()
            }
            Expr::Parameter(function, position) => {
                vec![Origin::Parameter(at.decl(function), position)]
            }
            Expr::Input(function, position) => match self.value(at.at(function)) {
                Value::Function(function, _) => vec![Origin::Parameter(function, position)],
                _ => Vec::new(),
            },
            Expr::Call(..) => self.origins_of_call(at),
            Expr::Member(of, _) if self.is_chained(at) => self.origins(at.at(of)),
            Expr::Decl(_)
            | Expr::Free(..)
            | Expr::Member(..)
            | Expr::Path(..)
            | Expr::Import(_) => {
                let meaning = self.meaning(at, Space::Value);
                self.origins_of_name(at, meaning)
            }
            _ => vec![Origin::Made(at)],
        }
    }

    /// Whether a member stands for the router that has it.
    pub(super) fn is_chained(&mut self, member: ExprRef) -> bool {
        let value = self.value(member);
        self.entries(&self.family.catalogue.calls, value).any(|it| matches!(it.rule, Act::Chains))
    }

    /// A call as the tables read it, where its place does not matter.
    pub(super) fn invocation(&self, call: ExprRef) -> Invocation {
        let from = self.project.symbol_id(call.file, SymbolIndex::FILE);
        Invocation { call, from, line: 0, subject: None }
    }

    fn origins_of_call(&mut self, call: ExprRef) -> Vec<Origin> {
        let invocation = self.invocation(call);
        for found in self.acts(&self.family.catalogue.calls, call) {
            let stands_for = match *found.entry.rule {
                Act::Chains => Arg::Receiver,
                Act::Forwards(inner) => inner,
                Act::Routes(choices) => match self.fitting(invocation, found, choices) {
                    Some(it) if it.router == Arg::Receiver && it.target != Arg::Result => it.router,
                    Some(_) => Arg::Result,
                    None => continue,
                },
                _ => continue,
            };
            return self.given_routers(invocation, stands_for);
        }
        match self.function_called(call) {
            Value::Function(function, _)
                if self.project.decl(function).flags.has(Flags::ROUTES) =>
            {
                self.returned(function, call)
            }
            _ => vec![Origin::Made(call)],
        }
    }

    /// A function hands back a router that it was given, or makes one anew for each caller.
    fn returned(&mut self, function: DeclRef, call: ExprRef) -> Vec<Origin> {
        let mut found = Vec::new();
        for inner in self.origins(function.at(self.project.decl(function).value)) {
            match inner {
                Origin::Parameter(of, position) if of == function => {
                    let argument = self.argument_for(call, position);
                    found.extend(
                        argument.map(|argument| self.origins(argument)).unwrap_or_default(),
                    );
                }
                _ => {
                    self.returns.push(Return { inner, outer: Origin::Made(call) });
                    found.push(Origin::Made(call));
                }
            }
        }
        found
    }

    fn origins_of_name(&mut self, at: ExprRef, meaning: Meaning<'a>) -> Vec<Origin> {
        let mut meaning = self.whole(meaning);
        if let Value::Module(_) = meaning.value {
            let mut names = self.rules.frameworks.iter().map(|it| it.module_router);
            let name = names.find(|name| !name.is_empty()).unwrap_or_default();
            meaning = self.member(meaning.value, name, Space::Value);
        }
        let Some(decl) = meaning.decl else { return vec![Origin::Made(at)] };
        let declared = self.project.decl(decl);
        let value = decl.at(declared.value);
        match (declared.kind, self.project.expr(value)) {
            (DeclKind::Link, Expr::Import(_) | Expr::Member(..))
            | (_, Expr::Typed(..) | Expr::Unknown) => vec![Origin::Declared(decl)],
            (DeclKind::Variable | DeclKind::Link, _) => self.origins(value),
            _ => vec![Origin::Declared(decl)],
        }
    }
}
