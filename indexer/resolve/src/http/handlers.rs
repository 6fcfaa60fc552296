//! Finds what handles a route: a function, or the methods of a class.

use super::paths::{ANY, VERBS, concatenate, from_regex, verb};
use crate::facts::{DeclKind, Expr};
use crate::framework::{Act, Action, Arg, Framework, lists};
use crate::pending::{Change, Origin};
use crate::project::ExprRef;
use crate::strings::COMPUTED;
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

    /// The routes of a view that is made as `Class.as_view({"get": "list"})`.
    pub(super) fn mapped_view(&mut self, route: &Change, view: ExprRef) -> Option<Vec<Change>> {
        let project = self.project;
        let mut call = view;
        if project.callee(call).is_none() {
            let variable = self.meaning(view, Space::Value).decl?;
            call = variable.at(project.decl(variable).value);
        }
        let Value::Type(class, _) = self.value(project.receiver(call)?) else { return None };
        let mut routes = Vec::new();
        for method in VERBS {
            let given = project.facts(call.file).named_argument(call.expr, &method.to_lowercase());
            let Some(name) = given.and_then(|it| project.string(call.at(it))) else { continue };
            routes.push(self.action(route, class, name, method, "").unwrap_or_else(|| Change {
                method: method.to_owned(),
                handler: project.symbol_of(class),
                ..route.clone()
            }));
        }
        (!routes.is_empty()).then_some(routes)
    }

    /// The methods to which a decorator limits a function.
    pub(super) fn answered_by(&mut self, function: DeclRef) -> Option<Vec<String>> {
        let project = self.project;
        for decoration in project.decorations(function) {
            for found in self.acts(&self.family.catalogue.decorators, decoration.call) {
                if let Act::Answers(method) = *found.entry.rule {
                    return Some(self.methods(decoration, found.entry.name, method));
                }
            }
        }
        None
    }

    /// Whether the call that makes a router gives `False` for an option.
    pub(super) fn is_made_without(&mut self, router: Origin, option: Arg) -> bool {
        let Origin::Made(call) = router else { return false };
        let given = self.given(self.invocation(call), option);
        given.into_iter().any(|at| self.value(at) == Value::built_in("False"))
    }

    /// The parameter of a path that is named by the first of these fields that a class sets.
    pub(super) fn parameter_named_by(
        &mut self,
        class: DeclRef,
        fields: &'static str,
    ) -> Option<String> {
        let project = self.project;
        let name = fields.split_whitespace().find_map(|field| {
            let field =
                self.member(Value::Instance(class, Values::NONE), field, Space::Value).decl?;
            self.strings(field.at(project.decl(field).value)).pop()
        })?;
        Some(if name.contains(COMPUTED) { COMPUTED.to_owned() } else { format!("{{{name}}}") })
    }

    /// The three names of a decorator such as `@water.mapping.delete`.
    fn names_of_decorator(&self, call: ExprRef) -> Option<[&'a str; 3]> {
        let project = self.project;
        let facts = project.facts(call.file);
        let Expr::Member(before, last) = project.expr(project.callee(call)?) else { return None };
        let Expr::Member(first, middle) = facts.expr(before) else { return None };
        Some([self.name_of(call.at(first)), facts.text(middle), facts.text(last)])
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
        let decorations: Vec<_> = members.flat_map(|member| project.decorations(member)).collect();
        let mappings: Vec<_> = decorations
            .iter()
            .filter_map(|it| self.names_of_decorator(it.call).zip(it.subject))
            .collect();
        for decoration in decorations {
            self.refuel();
            for found in self.acts(&self.family.catalogue.decorators, decoration.call) {
                let (&Act::Extends { method, path, on_item, item, others }, Some(member)) =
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
                for &([action, through, method], other) in &mappings {
                    if action == name && through == others {
                        let handler = project.symbol_of(other);
                        let method = verb(method).to_owned();
                        routes.push(Change { method, path: path.clone(), handler, ..base.clone() });
                    }
                }
            }
        }
        routes
    }
}
