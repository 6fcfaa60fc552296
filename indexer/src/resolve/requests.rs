//! Links HTTP requests to the routes whose paths they match. That is a guess, and the edges say so.

use almanac_format::graph::{Confidence, EdgeKind};
use rustc_hash::FxHashMap;

use super::Evaluator;
use super::edges::{Edge, Label};
use super::names::prefer;
use super::project::ExprRef;
use super::routers::Change;
use super::routes::{Route, concatenate};
use super::value::Value;
use super::world::{MAX_GUESSES, World};
use crate::facts::RoutingKind;

pub fn link<'a>(world: &'a World<'a>, changes: &[Change], routes: &[Route]) -> Vec<Edge> {
    let project = world.project;
    let made = changes.iter().filter(|change| change.fact.kind == RoutingKind::Prefix);
    let base_urls: FxHashMap<_, _> =
        made.filter_map(|made| Some((*made.targets.first()?, project.facts(made.file).text(made.fact.path)))).collect();
    let patterns: Vec<Vec<_>> = routes.iter().map(|route| segments(&route.path).collect()).collect();
    let mut edges = Vec::new();
    for (file, facts) in project.indexed().filter(|(_, facts)| !facts.requests.is_empty() && !routes.is_empty()) {
        let Some(mut evaluator) = Evaluator::new(world, file) else { continue };
        for request in &facts.requests {
            let client = ExprRef { file, expr: request.client };
            if !evaluator.is_http_client(client) {
                continue;
            }
            let base = evaluator.origins(client).first().and_then(|origin| base_urls.get(origin).copied());
            let (method, url) =
                (facts.text(request.method), concatenate(base.unwrap_or_default(), facts.text(request.url)));
            let Some((path, has_unknown_base)) = local_path(&url) else { continue };
            let (from, asked) = (project.symbol_id(file, request.from), segments(path).collect::<Vec<_>>());
            let allows = |route: &Route| route.method == method || route.method == "ANY" || method == "ANY";
            let candidates = routes.iter().zip(&patterns).filter(|(route, _)| allows(route));
            let mut found: Vec<_> = candidates
                .filter_map(|(route, pattern)| Some((route, fit(pattern, &asked, has_unknown_base)?)))
                .collect();
            found.retain(|(route, _)| project.is_test(from) || !project.is_test(route.registered_in));
            prefer(&mut found, |(route, _)| project.file_of(route.registered_in) == file);
            let best = found.iter().map(|&(_, fit)| fit).max();
            found.retain(|&(_, fit)| Some(fit) == best);
            edges.extend(found.iter().filter(|_| found.len() <= MAX_GUESSES).map(|(route, _)| Edge {
                from,
                to: Some(route.handler.unwrap_or(route.registered_in)),
                kind: EdgeKind::Http,
                confidence: Confidence::Possible,
                line: request.line,
                label: Label::Text(format!("{method} {url}").into()),
                reason: "heuristic: the URL matches the route",
            }));
        }
    }
    edges
}

impl Evaluator<'_> {
    fn is_http_client(&mut self, client: ExprRef) -> bool {
        self.refuel();
        let client = self.value(client);
        self.alternatives(client).into_iter().any(|client| {
            let Value::External { package, name } = client else { return false };
            self.rules.http_clients.contains(&if package.is_empty() { name } else { package })
        })
    }
}

/// A URL's path, and whether something computed comes before it; `None` if it names someone else's host.
fn local_path(url: &str) -> Option<(&str, bool)> {
    let url = url.split(['?', '#']).next()?;
    let Some((_, rest)) = url.split_once("://") else {
        return Some(if url.starts_with('{') { (url.split_once('}')?.1, true) } else { (url, !url.starts_with('/')) });
    };
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    (!host.contains('.') || host.starts_with("127.") || host.starts_with("0.0.0.0")).then_some((path, false))
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty() && *segment != "{$}")
}

/// How well a request fits a route: whether it matches from the route's start, and how many literal segments agree.
fn fit(pattern: &[&str], asked: &[&str], has_unknown_base: bool) -> Option<(bool, usize)> {
    let whole =
        literal_matches(pattern, asked).filter(|&literals| literals > 0 || pattern.is_empty() && !has_unknown_base);
    let tail = || {
        literal_matches(&pattern[pattern.len().checked_sub(asked.len())?..], asked)
            .filter(|&literals| literals > 0 && has_unknown_base)
    };
    whole.map(|literals| (true, literals)).or_else(|| tail().map(|literals| (false, literals)))
}

fn literal_matches(pattern: &[&str], asked: &[&str]) -> Option<usize> {
    let takes_rest = |last: &&str| {
        last.starts_with('*') || last.contains("path:") || last.contains(":path") || last.ends_with("...}")
    };
    if pattern.len() != asked.len() && !(pattern.len() < asked.len() && pattern.last().is_some_and(takes_rest)) {
        return None;
    }
    pattern.iter().zip(asked).try_fold(0, |literals, (wanted, given)| {
        // A computed end, as in `/items${query}`, is most likely a query string.
        let is_equal = wanted == given || given.strip_suffix("{}") == Some(wanted);
        if wanted.contains([':', '{', '<', '*', '(']) { Some(literals) } else { is_equal.then_some(literals + 1) }
    })
}
