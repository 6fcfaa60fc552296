//! Gives each route its whole path and its middleware, through the routers on which it is mounted.

use std::ops::ControlFlow;

use almanac_format::graph::{FileId, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::concatenate;
use crate::Project;
use crate::framework::{Order, RoutingKind};
use crate::pending::{Change, Origin, Pending, Return, Route};

/// Of the ways from a route up to an application, which a tangle of mounts multiplies.
const MAX_WAYS: usize = 256;
const MAX_MOUNT_DEPTH: usize = 32;

/// A path and the middleware before it, as far as they are known on the way up to the application.
#[derive(Clone, Default, PartialEq)]
struct Place<'a> {
    path: String,
    middleware: Vec<&'a str>,
}

/// By the path below which it runs; each with its position among all changes.
type Middleware<'a> = FxHashMap<&'a str, Vec<(usize, &'a Change)>>;

struct Tree<'a> {
    project: &'a Project<'a>,
    /// By the router that they are about.
    mounts: FxHashMap<Origin, Vec<&'a Change>>,
    prefixes: FxHashMap<Origin, &'a Change>,
    middleware: FxHashMap<Origin, Middleware<'a>>,
    /// For the result of a call, the routers that the function returns; and the other way round.
    inners: FxHashMap<Origin, Vec<Origin>>,
    outers: FxHashMap<Origin, Vec<Origin>>,
}

pub fn assemble<'a>(
    project: &'a Project<'a>,
    pending: &'a Pending,
    problems: &mut Vec<(FileId, &'static str)>,
) -> Vec<Route> {
    let tree = Tree::new(project, pending);
    let mut routes = Vec::new();
    for change in pending.changes.iter().filter(|change| change.kind == RoutingKind::Route) {
        let mut places = Vec::new();
        let start = through(change, &Place::default());
        if tree.climb(change, start, &mut Vec::new(), &mut places).is_break() {
            let file = project.file_of(change.from);
            problems.push((file, "a route is mounted in more ways than are followed"));
        }
        let mut seen = FxHashSet::default();
        places.retain(|place| seen.insert(place.path.clone()));
        routes.extend(places.into_iter().map(|place| Route {
            method: change.method.clone(),
            path: concatenate("/", &place.path),
            framework: change.framework.name,
            registered_in: change.from,
            line: change.line,
            handler: change.handler,
            middleware: place.middleware.join("\n"),
        }));
    }
    routes
}

/// `place`, below the path and behind the middleware of a change.
fn through<'a>(change: &'a Change, place: &Place<'a>) -> Place<'a> {
    // What `use` mounts is the router itself, and no middleware.
    let own = change.middleware.iter().filter(|_| change.kind != RoutingKind::Middleware);
    let middleware = own.map(String::as_str).chain(place.middleware.iter().copied()).collect();
    let is_bare = place.path == "/" && change.framework.has_bare_roots && !change.path.is_empty();
    Place { path: concatenate(&change.path, if is_bare { "" } else { &place.path }), middleware }
}

/// A router and all that links lead to from it.
fn along(links: &FxHashMap<Origin, Vec<Origin>>, start: Origin) -> Vec<Origin> {
    let mut found = vec![start];
    for next in 0..MAX_WAYS {
        let Some(from) = found.get(next) else { break };
        let more = links.get(from).into_iter().flatten().take(MAX_WAYS);
        let more: Vec<_> = more.filter(|it| !found.contains(it)).copied().collect();
        found.extend(more);
        found.truncate(MAX_WAYS);
    }
    found
}

impl<'a> Tree<'a> {
    fn new(project: &'a Project<'a>, Pending { changes, returns, .. }: &'a Pending) -> Self {
        let (mounts, prefixes, middleware, inners, outers) = Default::default();
        let mut tree = Self { project, mounts, prefixes, middleware, inners, outers };
        let mut seen = FxHashSet::default();
        for &Return { inner, outer } in returns.iter().filter(|&it| seen.insert(it)) {
            tree.inners.entry(outer).or_default().push(inner);
            tree.outers.entry(inner).or_default().push(outer);
        }
        let routers: FxHashSet<_> = changes.iter().flat_map(|change| &change.routers).collect();
        for (position, change) in changes.iter().enumerate() {
            let is_mount = change.kind == RoutingKind::Middleware
                && change
                    .targets
                    .iter()
                    .flat_map(|&it| along(&tree.inners, it))
                    .any(|it| routers.contains(&it));
            match change.kind {
                RoutingKind::Route => {}
                RoutingKind::Prefix => {
                    // A test sets up an application of its own.
                    let is_own = |target: &&Origin| {
                        !matches!(target, Origin::Application(_)) || !project.is_test(change.from)
                    };
                    tree.prefixes.extend(
                        change.targets.iter().filter(is_own).map(|&target| (target, change)),
                    );
                }
                RoutingKind::Middleware if !is_mount => {
                    let scope = change.path.trim_end_matches(['*', '/']);
                    for &router in &change.routers {
                        let by_scope = tree.middleware.entry(router).or_default();
                        by_scope.entry(scope).or_default().push((position, change));
                    }
                }
                _ => {
                    for &target in &change.targets {
                        tree.mounts.entry(target).or_default().push(change);
                    }
                }
            }
        }
        tree.keep_telling_outers();
        tree
    }

    /// Of the callers that get a router, keeps those that mount it. Else one that adds middleware
    /// speaks for all, since the paths are the same.
    fn keep_telling_outers(&mut self) {
        let tell = |(&inner, outers): (_, &Vec<Origin>)| {
            let leads_to = |outer: Origin, is_wanted: &dyn Fn(&Origin) -> bool| {
                along(&self.outers, outer).iter().any(is_wanted)
            };
            let all = outers.iter().copied();
            let mut kept: Vec<_> = all
                .clone()
                .filter(|&it| leads_to(it, &|it| self.mounts.contains_key(it)))
                .collect();
            if kept.is_empty() {
                kept.extend(
                    all.clone().find(|&it| leads_to(it, &|it| self.middleware.contains_key(it))),
                );
            }
            (inner, kept)
        };
        self.outers = self.outers.iter().map(tell).collect();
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
        let routers: Vec<_> =
            change.routers.iter().filter(|it| !below.contains(it)).copied().collect();
        if places.len() >= MAX_WAYS || below.len() >= MAX_MOUNT_DEPTH {
            return ControlFlow::Break(());
        }
        if routers.is_empty() {
            places.push(place);
            return ControlFlow::Continue(());
        }
        for router in routers {
            self.leave(&along(&self.inners, router), change, place.clone(), below, places)?;
        }
        ControlFlow::Continue(())
    }

    /// Goes on from one router. `parts` are it, then what it was made from in other functions.
    fn leave(
        &self,
        parts: &[Origin],
        change: &Change,
        mut place: Place<'a>,
        below: &mut Vec<Origin>,
        places: &mut Vec<Place<'a>>,
    ) -> ControlFlow<()> {
        for &part in parts {
            place.middleware.splice(0..0, self.before(part, change, &place.path));
        }
        let prefix = parts.iter().find_map(|part| self.prefixes.get(part));
        let prefixed = prefix.map_or_else(|| place.clone(), |prefix| through(prefix, &place));
        let mut mounts = parts.iter().filter_map(|part| self.mounts.get(part)).flatten().peekable();
        let outers = self.outers.get(&parts[0]).map_or(&[][..], Vec::as_slice);
        let is_top = mounts.peek().is_none();
        below.push(parts[0]);
        for mount in mounts {
            let inner = if mount.kind == RoutingKind::Remount { &place } else { &prefixed };
            self.climb(mount, through(mount, inner), below, places)?;
        }
        let outers = outers.iter().filter(|it| !below.contains(it));
        let outers: Vec<_> = outers.filter(|it| is_top || self.mounts.contains_key(it)).collect();
        for &&outer in &outers {
            if places.len() >= MAX_WAYS || below.len() >= MAX_MOUNT_DEPTH {
                return ControlFlow::Break(());
            }
            self.leave(&[outer], change, prefixed.clone(), below, places)?;
        }
        below.pop();
        places.extend((is_top && outers.is_empty()).then_some(prefixed));
        ControlFlow::Continue(())
    }

    /// The file and the function within which the lines of changes tell their order.
    fn body_of(&self, change: &Change) -> (FileId, Option<SymbolId>) {
        let is_function = self.project.symbol(change.from).kind.is_callable();
        (self.project.file_of(change.from), is_function.then_some(change.from))
    }

    /// The middleware of a router that runs before what `change` has put at `path`.
    fn before(&self, router: Origin, change: &Change, path: &str) -> Vec<&'a str> {
        let Some(by_scope) = self.middleware.get(&router) else { return Vec::new() };
        let ends = path.match_indices('/').map(|(end, _)| end).chain([0, path.len()]);
        let mut found: Vec<_> =
            ends.filter_map(|end| by_scope.get(&path[..end])).flatten().collect();
        found.sort_by_key(|it| it.0);
        found.dedup_by_key(|it| it.0);
        let is_in_order = |used: &&Change| {
            self.body_of(used) != self.body_of(change)
                || match used.framework.order {
                    Order::All => true,
                    Order::Later => used.line <= change.line,
                    Order::Earlier => used.line >= change.line,
                }
        };
        let used = found.into_iter().map(|&(_, used)| used).filter(is_in_order);
        used.flat_map(|used| &used.middleware).map(String::as_str).collect()
    }
}
