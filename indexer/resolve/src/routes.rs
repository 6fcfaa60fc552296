//! Gives each route its whole path and its middleware, through the routers on which it is mounted.

use std::ops::ControlFlow;

use almanac_format::graph::{FileId, Language, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Project;
use super::names::prefer;
use super::routers::{Change, Origin};
use crate::facts::{Routing, RoutingKind};

/// Of the ways from a route up to an application, which a tangle of mounts multiplies.
const MAX_WAYS: usize = 256;
const MAX_MOUNT_DEPTH: usize = 32;

#[derive(PartialEq)]
pub struct Route {
    pub method: String,
    pub path: String,
    pub framework: String,
    pub registered_in: SymbolId,
    pub line: u32,
    pub handler: Option<SymbolId>,
    pub middleware: String,
}

/// A path and the middleware before it, as far as they are known on the way up to the application.
#[derive(Clone, PartialEq)]
struct Place<'a> {
    path: String,
    middleware: Vec<&'a str>,
}

struct Tree<'a> {
    project: &'a Project<'a>,
    /// By the router that they are about.
    mounts: FxHashMap<Origin, Vec<&'a Change<'a>>>,
    prefixes: FxHashMap<Origin, &'a Change<'a>>,
    middleware: FxHashMap<Origin, Vec<&'a Change<'a>>>,
}

pub fn assemble<'a>(
    project: &'a Project<'a>,
    changes: &'a [Change<'a>],
    problems: &mut Vec<(FileId, &'static str)>,
) -> Vec<Route> {
    let tree = Tree::new(project, changes);
    let mut routes = Vec::new();
    for change in changes.iter().filter(|change| change.fact.kind == RoutingKind::Route) {
        let facts = project.facts(change.file);
        let mut places = Vec::new();
        let start = tree.through(change, &Place { path: String::new(), middleware: Vec::new() });
        if tree.climb(change, start, &mut Vec::new(), &mut places).is_break() {
            problems.push((change.file, "a route is mounted in more ways than are followed"));
        }
        let mut seen = FxHashSet::default();
        places.retain(|place| seen.insert(place.path.clone()));
        routes.extend(places.into_iter().map(|place| Route {
            method: facts.text(change.fact.method).to_owned(),
            path: concatenate("/", &place.path),
            framework: change.framework.to_owned(),
            registered_in: project.symbol_id(change.file, change.fact.from),
            line: change.fact.line,
            handler: change.handler,
            middleware: place.middleware.join("\n"),
        }));
    }
    routes
}

/// Joins two parts of a path with one `/`.
pub(super) fn concatenate(prefix: &str, path: &str) -> String {
    if path.is_empty() || prefix.is_empty() {
        return [prefix, path].concat();
    }
    format!("{}/{}", prefix.trim_end_matches('/'), path.trim_start_matches('/'))
}

impl<'a> Tree<'a> {
    fn new(project: &'a Project<'a>, changes: &'a [Change<'a>]) -> Self {
        let (mounts, prefixes, middleware) = Default::default();
        let mut tree = Self { project, mounts, prefixes, middleware };
        let routers: FxHashSet<_> = changes.iter().flat_map(|change| &change.routers).collect();
        for change in changes {
            let is_mount = change.targets.iter().any(|target| routers.contains(target));
            match change.fact.kind {
                RoutingKind::Route => {}
                RoutingKind::Prefix => {
                    tree.prefixes.extend(change.targets.iter().map(|&target| (target, change)))
                }
                RoutingKind::Middleware if !is_mount => {
                    change.routers.iter().for_each(|&router| {
                        tree.middleware.entry(router).or_default().push(change)
                    });
                }
                _ => change
                    .targets
                    .iter()
                    .for_each(|&target| tree.mounts.entry(target).or_default().push(change)),
            }
        }
        tree
    }

    /// `place`, below the path and behind the middleware of a change.
    fn through(&self, change: &Change, place: &Place<'a>) -> Place<'a> {
        let facts = self.project.facts(change.file);
        // What `use` mounts is the router itself, and no middleware.
        let own = facts
            .text(change.fact.middleware)
            .lines()
            .filter(|_| change.fact.kind != RoutingKind::Middleware);
        let middleware = own.chain(place.middleware.iter().copied()).collect();
        // Express and Hono serve a router's `/` at the very path where it is mounted.
        let is_bare = place.path == "/"
            && matches!(
                self.project.language(change.file),
                Language::JavaScript | Language::TypeScript
            );
        let prefix = facts.text(change.fact.path);
        let path = if is_bare && !prefix.is_empty() {
            prefix.to_owned()
        } else {
            concatenate(prefix, &place.path)
        };
        Place { path, middleware }
    }

    /// Adds each place at which something is served that `change` has put at `place` on its
    /// routers.
    fn climb(
        &self,
        change: &Change,
        place: Place<'a>,
        below: &mut Vec<Origin>,
        places: &mut Vec<Place<'a>>,
    ) -> ControlFlow<()> {
        let routers = change
            .routers
            .iter()
            .filter(|router| !below.contains(router))
            .copied()
            .collect::<Vec<_>>();
        if places.len() >= MAX_WAYS || below.len() == MAX_MOUNT_DEPTH {
            return ControlFlow::Break(());
        }
        if routers.is_empty() {
            places.push(place);
            return ControlFlow::Continue(());
        }
        for router in routers {
            let mut place = place.clone();
            let before = self
                .middleware
                .get(&router)
                .into_iter()
                .flatten()
                .filter(|used| self.applies(used, change, &place.path));
            let before: Vec<_> = before
                .flat_map(|used| self.project.facts(used.file).text(used.fact.middleware).lines())
                .collect();
            place.middleware.splice(0..0, before);
            let prefixed = self
                .prefixes
                .get(&router)
                .map_or_else(|| place.clone(), |prefix| self.through(prefix, &place));
            let mut mounts = self.mounts.get(&router).cloned().unwrap_or_default();
            // Being returned from a function counts only if the function's result is mounted in
            // turn.
            prefer(&mut mounts, |mount| {
                mount.fact.line != Routing::RETURNED
                    || mount.routers.iter().any(|outer| self.mounts.contains_key(outer))
            });
            if mounts.is_empty() {
                places.push(prefixed.clone());
            }
            below.push(router);
            for mount in mounts {
                let inner =
                    if mount.fact.kind == RoutingKind::Remount { &place } else { &prefixed };
                self.climb(mount, self.through(mount, inner), below, places)?;
            }
            below.pop();
        }
        ControlFlow::Continue(())
    }

    /// Whether middleware runs before what `change` has put at `path`. Only Python's frameworks
    /// ignore the order.
    fn applies(&self, middleware: &Change, change: &Change, path: &str) -> bool {
        let scope = self
            .project
            .facts(middleware.file)
            .text(middleware.fact.path)
            .trim_end_matches(['*', '/']);
        let is_ordered = self.project.language(middleware.file) != Language::Python;
        let is_late = is_ordered
            && middleware.file == change.file
            && middleware.fact.line > change.fact.line
            && change.fact.line != Routing::RETURNED;
        !is_late
            && path
                .strip_prefix(scope)
                .is_some_and(|rest| scope.is_empty() || rest.is_empty() || rest.starts_with('/'))
    }
}
