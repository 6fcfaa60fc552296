//! The routes of a router in the browser, which are a tree of objects.

use almanac_format::graph::PAGE;
use rustc_hash::FxHashSet;

use super::paths::concatenate;
use crate::facts::{DeclKind, Expr};
use crate::pending::Change;
use crate::project::ExprRef;
use crate::value::{Space, Value};
use crate::{DeclRef, Evaluator};

impl Evaluator<'_> {
    pub(super) fn pages(
        &mut self,
        base: &Change,
        tree: ExprRef,
        views: &str,
        children: &str,
    ) -> Vec<Change> {
        let mut routes = Vec::new();
        let mut seen = FxHashSet::default();
        let mut waiting = vec![(tree, String::from("/"))];
        while let Some((at, prefix)) = waiting.pop() {
            self.refuel();
            if !seen.insert(at) {
                continue;
            }
            if let Some(inner) = self.holders_of_pages(at) {
                waiting.extend(inner.into_iter().rev().map(|inner| (inner, prefix.clone())));
                continue;
            }
            let mut given = |keys: &str| {
                let all = keys.split(' ').filter_map(|key| self.option(at, key));
                all.filter(|it| !it.expr.is_trivial()).collect::<Vec<_>>()
            };
            let own = given("path").pop();
            let view = given(views).pop();
            let below = given(children);
            let path = match own.and_then(|own| self.strings(own).pop()) {
                Some(own) if own.starts_with('/') => own,
                own => concatenate(&prefix, &own.unwrap_or_default()),
            };
            if let Some(view) = view.filter(|_| own.is_some() || below.is_empty()) {
                let handler = self.view(view).and_then(|view| self.project.symbol_of(view));
                routes.push(Change {
                    method: PAGE.to_owned(),
                    path: path.clone(),
                    handler,
                    ..base.clone()
                });
            }
            waiting.extend(below.into_iter().map(|below| (below, path.clone())));
        }
        routes
    }

    /// The expressions that an expression leads on to; `None` if it is an object.
    fn holders_of_pages(&mut self, at: ExprRef) -> Option<Vec<ExprRef>> {
        let project = self.project;
        Some(match project.expr(at) {
            Expr::Typed(..) => return None,
            Expr::Same(inner) | Expr::Element(inner) => vec![at.at(inner)],
            Expr::Built(_, parts) | Expr::Union(parts) | Expr::Container(_, parts) => {
                project.list(at.file, parts).collect()
            }
            // What a method returns comes after the type that is expected of it.
            Expr::Intersection(parts) => project.list(at.file, parts).last().into_iter().collect(),
            // `import("./more").then((it) => it.routes)`, or a function that makes routes.
            Expr::Call(callee, _) => match self.value(at.at(callee)) {
                Value::Function(..) => vec![at.at(callee)],
                _ => project.arguments(at).collect(),
            },
            _ => {
                let named =
                    self.default_of(at).filter(|&it| project.decl(it).kind != DeclKind::Type);
                named.map(|it| it.at(project.decl(it).value)).into_iter().collect()
            }
        })
    }

    /// What an expression names, or the default export of the module that it names.
    fn default_of(&mut self, at: ExprRef) -> Option<DeclRef> {
        let meaning = self.meaning(at, Space::Value);
        match meaning.value {
            Value::Module(_) => self.member(meaning.value, "default", Space::Value).decl,
            _ => meaning.decl,
        }
    }

    /// A component, or the one that a loader gives.
    fn view(&mut self, at: ExprRef) -> Option<DeclRef> {
        // An element is built from its component, and a method's result has two types.
        let at = match self.project.expr(at) {
            Expr::Built(_, parts) | Expr::Intersection(parts) => {
                self.project.list(at.file, parts).last()?
            }
            _ => at,
        };
        let mut value = self.value(at);
        if matches!(value, Value::Function(loader, _) if self.project.symbol_of(loader).is_none()) {
            value = self.call(value, &[]);
        }
        match value {
            Value::Function(view, _) | Value::Type(view, _) => Some(view),
            Value::Module(module) => {
                let default = self.member(value, "default", Space::Value).decl;
                default.filter(|&it| self.project.symbol_of(it).is_some()).or(Some(module))
            }
            _ => self.default_of(at),
        }
    }
}
