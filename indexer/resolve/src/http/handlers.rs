//! Finds what handles a route: a function, or the methods of a class.

use super::paths::{ANY, VERBS, concatenate, from_regex};
use crate::facts::DeclKind;
use crate::framework::{Act, Action, Framework, lists};
use crate::pending::Change;
use crate::project::ExprRef;
use crate::value::{Space, Value, Values};
use crate::{DeclRef, Evaluator};

impl<'a> Evaluator<'a> {
    /// Through wrappers such as `login_required(view)` or `View.as_view()`.
    pub(super) fn handler(
        &mut self,
        at: ExprRef,
        framework: &'static Framework,
    ) -> Option<DeclRef> {
        let project = self.project;
        let is_symbol = |decl: &DeclRef| project.symbol_of(*decl).is_some();
        self.step(None, |this| {
            if let Some(callee) = project.callee(at) {
                let is_code = |decl: &DeclRef| {
                    let kind = project.symbol_of(*decl).map(|symbol| project.symbol(symbol).kind);
                    kind.is_some_and(|kind| kind.is_callable() || kind.is_type())
                };
                let class = project.receiver(at).map(|class| this.value(class));
                if let Some(Value::Type(class, _)) = class {
                    return Some(class);
                }
                let mut arguments = project.arguments(at);
                let inner = arguments.find_map(|it| this.handler(it, framework).filter(is_code));
                return inner.or_else(|| this.handler(callee, framework));
            }
            let meaning = this.meaning(at, Space::Value);
            let meaning = this.whole(meaning);
            let defined = match meaning.value {
                Value::Function(decl, _) | Value::Type(decl, _) => Some(decl),
                Value::Instance(..) => {
                    this.member(meaning.value, framework.handler_method, Space::Value).decl
                }
                _ => None,
            };
            defined.filter(is_symbol).or(meaning.decl.filter(is_symbol))
        })
    }

    /// The routes of a class whose methods are named after HTTP's; `None` if it is no class.
    pub(super) fn class_view(&mut self, route: &Change, class: DeclRef) -> Option<Vec<Change>> {
        if self.project.decl(class).kind != DeclKind::Type {
            return None;
        }
        let action = |method| self.action(route, class, &str::to_lowercase(method), method, "");
        let mut routes: Vec<_> = VERBS.into_iter().filter_map(action).collect();
        let bases = &self.family.catalogue.bases;
        let lineage = self.lineage(class);
        let may_serve_more = |&base: &Value<'a>| {
            base.is_external()
                && !self.entries(bases, base).any(|it| matches!(it.rule, Act::Serves(_)))
        };
        if routes.is_empty() || self.slice(lineage).iter().any(may_serve_more) {
            let handler = self.project.symbol_of(class);
            routes.push(Change { method: ANY.to_owned(), handler, ..route.clone() });
        }
        Some(routes)
    }

    /// The route of a method that a class defines, or inherits from a library.
    fn action(
        &mut self,
        base: &Change,
        class: DeclRef,
        name: &str,
        method: &str,
        path: &str,
    ) -> Option<Change> {
        let project = self.project;
        let lineage = self.lineage(class);
        let mut owners = self.slice(lineage).iter().filter_map(|it| it.holder());
        let own = owners.find_map(|owner| project.members_named(owner, name).last());
        let bases = self.of_ancestors(&self.family.catalogue.bases, class);
        let is_inherited =
            bases.iter().any(|it| matches!(it.rule, Act::Serves(names) if lists(names, name)));
        (own.is_some() || is_inherited).then(|| Change {
            method: method.to_owned(),
            path: concatenate(&base.path, path),
            handler: own.and_then(|own| project.symbol_of(own)).or(project.symbol_of(class)),
            ..base.clone()
        })
    }

    pub(super) fn resource(
        &mut self,
        base: &Change,
        class: DeclRef,
        actions: &[Action],
    ) -> Vec<Change> {
        let project = self.project;
        let standard = |it: &Action| self.action(base, class, it.name, it.method, it.path);
        let mut routes: Vec<_> = actions.iter().filter_map(standard).collect();
        let lineage = self.lineage(class);
        let owners: Vec<_> = self.slice(lineage).iter().filter_map(|it| it.holder()).collect();
        let members = owners.into_iter().flat_map(|owner| project.members(owner));
        for decoration in members.flat_map(|member| project.decorations(member)) {
            self.refuel();
            for found in self.acts(&self.family.catalogue.decorators, decoration.call) {
                let (&Act::Extends { method, path, on_item, item }, Some(member)) =
                    (found.entry.rule, decoration.subject)
                else {
                    continue;
                };
                let name = project.name(member);
                let path = self.given_strings(decoration, path).pop();
                let path = from_regex(path.as_deref().unwrap_or(name));
                let item = if self.is_given_true(decoration, on_item) { item } else { "" };
                let path = concatenate(&concatenate(&base.path, &concatenate(item, &path)), "/");
                let winner =
                    self.member(Value::Instance(class, Values::NONE), name, Space::Value).decl;
                let handler = winner.and_then(|winner| project.symbol_of(winner));
                let route = |method| Change { method, path: path.clone(), handler, ..base.clone() };
                routes.extend(self.methods(decoration, name, method).into_iter().map(route));
            }
        }
        routes
    }
}
