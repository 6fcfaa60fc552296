//! Finds out which router each change to a router is about, by following values back to where they
//! are made.

use almanac_format::graph::{EdgeKind, FileId, SymbolId};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::edges::{Edge, Label};
use super::project::ExprRef;
use super::value::{Space, Value};
use super::world::World;
use super::{DeclRef, Evaluator};
use crate::facts::{DeclKind, Expr, ExprId, FileFacts, Name, Routing, RoutingKind, Site};

/// How many functions deep a router is followed as it is handed on.
const MAX_HAND_OVERS: usize = 32;
/// Methods of routers that return their receiver.
const CHAINED: &str =
    "get post put patch delete head options all on use route onError notFound Use";

/// The identity of a router.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Made(ExprRef),
    Parameter(DeclRef, u32),
    /// A field, or whatever a function returns.
    Declared(DeclRef),
}

/// A [`Routing`] with its expressions resolved.
pub struct Change<'a> {
    pub file: FileId,
    pub fact: Routing,
    pub routers: Vec<Origin>,
    pub targets: Vec<Origin>,
    /// For a route; empty if the receiver is no router.
    pub framework: &'a str,
    pub handler: Option<SymbolId>,
}

pub fn find<'a>(
    world: &'a World<'a>,
    edges: &[Vec<Edge>],
    problems: &mut Vec<(FileId, &'static str)>,
) -> Vec<Change<'a>> {
    let files: Vec<_> =
        world.project.indexed().filter(|(_, facts)| !facts.routing.is_empty()).collect();
    let in_file = |&(file, facts): &(FileId, &'a FileFacts)| {
        let mut evaluator = Evaluator::new(world, file);
        facts.routing.iter().filter_map(move |&fact| Some(evaluator.as_mut()?.change(file, fact)))
    };
    let mut changes: Vec<_> = files.par_iter().flat_map_iter(in_file).collect();
    changes.retain(|change| change.fact.kind != RoutingKind::Route || !change.framework.is_empty());
    let mut followed = FxHashSet::default();
    for round in 0.. {
        let mut wanted: FxHashMap<SymbolId, Vec<(DeclRef, u32)>> = FxHashMap::default();
        for &origin in changes
            .iter()
            .flat_map(|change| &change.routers)
            .filter(|&&origin| followed.insert(origin))
        {
            if let Origin::Parameter(function, position) = origin
                && let Some(symbol) = world.project.symbol_of(function)
            {
                wanted.entry(symbol).or_default().push((function, position));
            }
        }
        if wanted.is_empty() || !changes.iter().any(|change| change.fact.kind == RoutingKind::Route)
        {
            break;
        }
        if round == MAX_HAND_OVERS {
            let files = wanted.keys().map(|&function| world.project.file_of(function));
            problems
                .extend(files.map(|file| (file, "a router is handed on further than is followed")));
            break;
        }
        for edge in edges.iter().flatten().filter(|edge| edge.kind == EdgeKind::Call) {
            let parameters = edge.to.and_then(|to| wanted.get(&to)).into_iter().flatten();
            changes
                .extend(parameters.filter_map(|&(function, position)| {
                    hand_over(world, edge, function, position)
                }));
        }
    }
    changes
}

/// A call that passes a router mounts the callee's parameter on it.
fn hand_over<'a>(
    world: &'a World<'a>,
    edge: &Edge,
    function: DeclRef,
    position: u32,
) -> Option<Change<'a>> {
    let file = world.project.file_of(edge.from);
    let facts = world.project.facts(file);
    let is_it = |site: &&Site| {
        site.kind == EdgeKind::Call
            && site.line == edge.line
            && edge.label == Label::Written(site.name)
    };
    let site = facts.sites.iter().find(is_it)?;
    let (Expr::Call(_, arguments) | Expr::New(_, arguments)) = facts.expr(site.expr) else {
        return None;
    };
    let router = *facts.list(arguments).get(position as usize)?;
    let none = Name::EMPTY;
    let kind = RoutingKind::Mount;
    let from = site.from;
    let line = site.line;
    let target = ExprId::UNKNOWN;
    let fact = Routing {
        kind,
        from,
        line,
        router,
        method: none,
        path: none,
        target,
        middleware: none,
        assumed: none,
    };
    let change = Evaluator::new(world, file)?.change(file, fact);
    Some(Change { targets: vec![Origin::Parameter(function, position)], ..change })
}

impl<'a> Evaluator<'a> {
    fn change(&mut self, file: FileId, fact: Routing) -> Change<'a> {
        self.refuel();
        let router = ExprRef { file, expr: fact.router };
        let target = ExprRef { file, expr: fact.target };
        let mut change = Change {
            file,
            fact,
            routers: self.origins(router),
            targets: Vec::new(),
            framework: "",
            handler: None,
        };
        if fact.kind == RoutingKind::Route {
            change.framework = self.framework(router, self.project.facts(file).text(fact.assumed));
            change.handler = self.handler(target);
        } else {
            change.targets = self.origins(target);
        }
        change
    }

    /// The framework that a router belongs to, by its package or by its type's name.
    fn framework(&mut self, router: ExprRef, assumed: &'a str) -> &'a str {
        if matches!(self.project.expr(router), Expr::Call(..)) && assumed == "django" {
            return assumed;
        }
        let value = self.value(router);
        let mut types = self.alternatives(value);
        if let Some(decl) = types.iter().find_map(|value| value.holder()) {
            let lineage = self.lineage(decl);
            types.extend(self.slice(lineage));
        }
        let is_sign = |sign: &&str| {
            types.iter().any(|value| match *value {
                Value::External { package, .. } => package
                    .strip_prefix(sign)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '.'])),
                Value::Instance(decl, _) => {
                    sign.starts_with(char::is_uppercase) && self.project.name(decl) == *sign
                }
                _ => false,
            })
        };
        match self.rules.frameworks.iter().find(|(_, signs)| signs.iter().any(is_sign)) {
            Some((framework, _)) => framework,
            None if value.is_external()
                || value.holder().is_some()
                || matches!(value, Value::Container(..)) =>
            {
                ""
            }
            None => assumed,
        }
    }

    /// The symbol that handles a route, through wrappers such as `login_required(view)` or
    /// `View.as_view()`.
    fn handler(&mut self, at: ExprRef) -> Option<SymbolId> {
        self.step(None, |this| {
            if let Expr::Call(callee, arguments) = this.project.expr(at) {
                let project = this.project;
                let function = |argument| {
                    this.handler(argument)
                        .filter(|&symbol| project.symbol(symbol).kind.is_callable())
                };
                let inner = project.list(at.file, arguments).find_map(function);
                let class = match this.project.expr(at.at(callee)) {
                    Expr::Member(class, _)
                        if matches!(this.value(at.at(class)), Value::Type(..)) =>
                    {
                        this.handler(at.at(class))
                    }
                    _ => None,
                };
                return inner.or(class).or_else(|| this.handler(at.at(callee)));
            }
            let meaning = this.meaning(at, Space::Value);
            let meaning = this.whole(meaning);
            let named = meaning.decl.and_then(|decl| this.project.symbol_of(decl));
            match meaning.value {
                Value::Function(decl, _) | Value::Type(decl, _) => {
                    this.project.symbol_of(decl).or(named)
                }
                Value::Instance(..) => this
                    .member(meaning.value, "ServeHTTP", Space::Value)
                    .decl
                    .and_then(|method| this.project.symbol_of(method))
                    .or(named),
                _ => named,
            }
        })
    }

    pub(super) fn origins(&mut self, at: ExprRef) -> Vec<Origin> {
        let facts = self.project.facts(at.file);
        self.step(Vec::new(), |this| match facts.expr(at.expr) {
            Expr::Unknown | Expr::Nothing | Expr::Primitive => Vec::new(),
            Expr::Same(inner) | Expr::Either(inner, _) => this.origins(at.at(inner)),
            Expr::Union(items) | Expr::Container(_, items) => {
                this.project.list(at.file, items).flat_map(|item| this.origins(item)).collect()
            }
            Expr::Intersection(parts) => this
                .project
                .list(at.file, parts)
                .take(1)
                .flat_map(|part| this.origins(part))
                .collect(),
            Expr::Parameter(function, position) => {
                vec![Origin::Parameter(at.decl(function), position)]
            }
            Expr::Input(function, position) => match this.value(at.at(function)) {
                Value::Function(function, _) => vec![Origin::Parameter(function, position)],
                _ => Vec::new(),
            },
            Expr::Call(..) => this.origins_of_call(at),
            Expr::Decl(_) | Expr::Free(..) | Expr::Member(..) | Expr::Import(_) => {
                this.origins_of_name(at)
            }
            _ => vec![Origin::Made(at)],
        })
    }

    fn origins_of_call(&mut self, at: ExprRef) -> Vec<Origin> {
        let facts = self.project.facts(at.file);
        let Expr::Call(callee, arguments) = facts.expr(at.expr) else { return Vec::new() };
        let is_group = || {
            facts
                .routing
                .iter()
                .any(|fact| fact.kind == RoutingKind::Group && fact.target == at.expr)
        };
        if let Expr::Member(receiver, name) = facts.expr(callee) {
            match (facts.text(name), facts.list(arguments).last()) {
                ("StripPrefix", Some(&inner)) => return self.origins(at.at(inner)),
                (name, _) if CHAINED.split(' ').any(|chained| chained == name) && !is_group() => {
                    return self.origins(at.at(receiver));
                }
                _ => {}
            }
        }
        let callee = self.value(at.at(callee));
        if let Value::Function(function, _) = self.callable(callee) {
            let facts = self.project.facts(function.file);
            let returns_router = facts
                .routing
                .iter()
                .any(|fact| facts.expr(fact.router) == Expr::Decl(function.decl));
            if returns_router && !is_group() {
                return vec![Origin::Declared(function)];
            }
        }
        vec![Origin::Made(at)]
    }

    fn origins_of_name(&mut self, at: ExprRef) -> Vec<Origin> {
        let meaning = self.meaning(at, Space::Value);
        let mut meaning = self.whole(meaning);
        if let Value::Module(_) = meaning.value {
            meaning = self.member(meaning.value, "urlpatterns", Space::Value);
        }
        let Some(decl) = meaning.decl else { return vec![Origin::Made(at)] };
        let declared = self.project.decl(decl);
        let is_typed =
            matches!(self.project.expr(decl.at(declared.value)), Expr::Typed(..) | Expr::Unknown);
        let is_imported = matches!(
            self.project.expr(decl.at(declared.value)),
            Expr::Import(_) | Expr::Member(..)
        );
        match declared.kind {
            DeclKind::Link if is_imported => vec![Origin::Declared(decl)],
            DeclKind::Variable | DeclKind::Link if !is_typed => {
                self.origins(decl.at(declared.value))
            }
            _ => vec![Origin::Declared(decl)],
        }
    }
}
