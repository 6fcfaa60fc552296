//! Links HTTP requests to the routes whose paths they match. That is a guess, and the edges say so.

use std::cell::OnceCell;

use almanac_format::graph::{Confidence, EdgeKind, RequestUrl, RouteIndex, SymbolId, Usage};
use almanac_format::table::Id;
use rustc_hash::{FxHashMap, FxHashSet};

use super::callers::calls_of;
use super::paths::{concatenate, verb};
use crate::edges::{Edge, Label, Resolved};
use crate::facts::DeclKind;
use crate::framework::RoutingKind;
use crate::names::prefer;
use crate::pending::{Origin, Pending, Request, Route, Verb};
use crate::strings::{COMPUTED, Frame, Reading};
use crate::world::{MAX_GUESSES, World};
use crate::{DeclRef, Evaluator};

/// How many of a project's own functions may lie between the URL and the client.
const MAX_WRAPPERS: usize = 3;

/// A request, as one of the places sees it that decide its URL.
#[derive(Clone)]
struct Attempt {
    request: Request,
    from: SymbolId,
    line: u32,
    frames: Vec<Frame>,
    class: Option<DeclRef>,
}

struct Linker<'a, 'r> {
    world: &'a World<'a>,
    routes: RouteIndex<'r, &'r Route>,
    base_urls: FxHashMap<Origin, &'r str>,
    /// The direct subclasses of each class.
    heirs: OnceCell<FxHashMap<SymbolId, Vec<DeclRef>>>,
    resolved: Resolved<'r>,
    edges: Vec<Edge>,
    /// By the function whose callers may say more of the URL.
    deferred: FxHashMap<SymbolId, Vec<(DeclRef, Attempt)>>,
}

pub fn link<'a>(
    world: &'a World<'a>,
    edges: Resolved,
    pending: &Pending,
    routes: &[Route],
) -> Vec<Edge> {
    if pending.requests.is_empty() {
        return Vec::new();
    }
    let made = pending.changes.iter().filter(|change| change.kind == RoutingKind::Prefix);
    let mut linker = Linker {
        world,
        routes: RouteIndex::new(routes.iter().map(|it| (&*it.method, &*it.path, it))),
        base_urls: made.filter_map(|it| Some((*it.targets.first()?, &*it.path))).collect(),
        heirs: OnceCell::new(),
        resolved: edges,
        edges: Vec::new(),
        deferred: FxHashMap::default(),
    };
    for made in &pending.returns {
        let base = linker.base_urls.get(&made.inner).copied();
        linker.base_urls.extend(base.map(|base| (made.outer, base)));
    }
    let first = |&request: &Request| Attempt {
        request,
        from: request.at.from,
        line: request.at.line,
        frames: Vec::new(),
        class: None,
    };
    let mut attempts: Vec<_> = pending.requests.iter().map(first).collect();
    while !attempts.is_empty() {
        for of_file in attempts.chunk_by(|a, b| a.request.url.file == b.request.url.file) {
            let Some(mut evaluator) = Evaluator::new(world, of_file[0].request.url.file) else {
                continue;
            };
            of_file.iter().for_each(|attempt| linker.attempt(&mut evaluator, attempt));
        }
        attempts.clear();
        let deferred = std::mem::take(&mut linker.deferred);
        let calls = if deferred.is_empty() {
            Vec::new()
        } else {
            calls_of(world.project, edges, &deferred)
        };
        for (symbol, at) in calls {
            attempts.extend(deferred[&symbol].iter().map(|(function, inner)| Attempt {
                from: at.from,
                line: at.line,
                frames:
                    [&inner.frames[..], &[Frame { function: *function, call: at.call }]].concat(),
                ..*inner
            }));
        }
    }
    linker.edges
}

fn heirs(world: &World, edges: Resolved) -> FxHashMap<SymbolId, Vec<DeclRef>> {
    let project = world.project;
    let mut heirs: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (file, _) in project.indexed() {
        let edges = &edges.files[file.index()].edges;
        for class in world.decls_of_kind(file, DeclKind::Type) {
            let Some(symbol) = project.symbol_of(class) else { continue };
            let leaving = edges.leaving(|from| from < symbol, |from| from == symbol);
            let bases = leaving.filter(|it| it.kind == EdgeKind::Inherit);
            bases
                .filter_map(|it| it.to)
                .for_each(|base| heirs.entry(base).or_default().push(class));
        }
    }
    heirs
}

/// Whether a string could be what a client requests.
fn is_url(text: &str) -> bool {
    text.contains('/') && !text.contains(char::is_whitespace)
}

impl<'a, 'r> Linker<'a, 'r> {
    fn attempt(&mut self, evaluator: &mut Evaluator<'a>, attempt: &Attempt) {
        let project = self.world.project;
        let Attempt { request, frames, class, .. } = attempt;
        evaluator.refuel();
        let mut reading = Reading { class: *class, ..Reading::default() };
        let urls = evaluator.read(request.url, frames, &mut reading);
        let methods = match request.method {
            Verb::Fixed(method) => vec![method],
            Verb::Given(given) => {
                let names = evaluator.read(given, frames, &mut Reading::default());
                let verbs: Vec<_> = names.iter().map(|name| verb(name)).collect();
                if verbs.is_empty() { vec!["GET"] } else { verbs }
            }
        };
        let without_base = evaluator.read_without_base(request.url, &mut Reading::default());
        let base = request.client.and_then(|client| self.base_urls.get(&client)).copied();
        let mut is_matched = false;
        for method in methods {
            for url in &urls {
                let whole =
                    base.filter(|_| !url.contains("://")).map(|base| concatenate(base, url));
                let whole = whole.as_ref().unwrap_or(url);
                // A base that is named may be another where the code is deployed, or a proxy's.
                let relative = match base {
                    Some(base) => (!base.is_empty()).then(|| concatenate(COMPUTED, url)),
                    None => without_base.as_ref().and_then(|all| all.first().cloned()),
                };
                is_matched |=
                    self.request(attempt, method, whole, relative.filter(|_| class.is_none()));
            }
        }
        let subclasses = reading.varies_below.filter(|_| class.is_none() && frames.is_empty());
        for heir in subclasses.map(|class| self.descendants(class)).unwrap_or_default() {
            evaluator.refuel();
            let mut as_heir = Reading { class: Some(heir), ..Reading::default() };
            if let Some(from) = project.symbol_of(heir)
                && evaluator.read(request.url, &[], &mut as_heir) != urls
            {
                let line = project.symbol(from).line;
                self.attempt(
                    evaluator,
                    &Attempt { from, line, class: Some(heir), ..attempt.clone() },
                );
            }
        }
        if let Some(function) = reading.varies_with.filter(|_| !is_matched && class.is_none())
            && let Some(symbol) =
                project.symbol_of(function).filter(|_| frames.len() < MAX_WRAPPERS)
        {
            self.deferred.entry(symbol).or_default().push((function, attempt.clone()));
        }
    }

    fn descendants(&self, class: DeclRef) -> Vec<DeclRef> {
        let all = self.heirs.get_or_init(|| heirs(self.world, self.resolved));
        let mut found = vec![class];
        let mut seen = FxHashSet::from_iter([class]);
        for next in 0.. {
            let Some(&class) = found.get(next) else { break };
            let heirs = self.world.project.symbol_of(class).and_then(|it| all.get(&it));
            found.extend(heirs.into_iter().flatten().filter(|&&heir| seen.insert(heir)));
        }
        found.split_off(1)
    }

    /// Adds the edges of one request, and says whether a route matches it. `relative` is the URL
    /// with an unknown base.
    fn request(
        &mut self,
        attempt: &Attempt,
        method: &str,
        url: &str,
        relative: Option<String>,
    ) -> bool {
        if !is_url(url) {
            return false;
        }
        let mut url = url;
        let mut found = self.matches(attempt.from, method, url);
        if let Some(relative) = relative.as_deref().filter(|it| found.is_empty() && is_url(it)) {
            found = self.matches(attempt.from, method, relative);
            url = if found.is_empty() && !url.contains("://") { url } else { relative };
        }
        let edge = |to, confidence, reason| Edge {
            from: attempt.from,
            to,
            kind: EdgeKind::Http,
            usage: Usage::Unstated,
            confidence,
            line: attempt.line,
            label: Label::Text(format!("{method} {url}").into()),
            reason,
            outside: Box::default(),
        };
        let matched =
            |&to| edge(Some(to), Confidence::Possible, "heuristic: the URL matches the route");
        match found.len() {
            0 => self.edges.push(edge(
                None,
                Confidence::External,
                "no route in the repository matches",
            )),
            1..=MAX_GUESSES => self.edges.extend(found.iter().map(matched)),
            _ => self.edges.push(edge(None, Confidence::Unknown, "many routes match")),
        }
        !found.is_empty()
    }

    /// The handlers of the routes that fit best.
    fn matches(&self, from: SymbolId, method: &str, url: &str) -> Vec<SymbolId> {
        let project = self.world.project;
        let asked = RequestUrl::new(method, url);
        let mut found = if asked.is_remote { Vec::new() } else { self.routes.fitting(&asked) };
        found.retain(|(_, route)| project.is_test(from) || !project.is_test(route.registered_in));
        let best = found.iter().map(|&(fit, _)| fit).max();
        found.retain(|&(fit, _)| Some(fit) == best);
        prefer(&mut found, |(_, route)| {
            project.file_of(route.registered_in) == project.file_of(from)
        });
        prefer(&mut found, |(_, route)| route.method == method);
        let mut handlers: Vec<_> =
            found.iter().map(|(_, it)| it.handler.unwrap_or(it.registered_in)).collect();
        handlers.sort_unstable();
        handlers.dedup();
        handlers
    }
}
