//! Links HTTP requests to the routes whose paths they match. That is a guess, and the edges say so.

use almanac_format::graph::{Confidence, EdgeKind, RequestUrl, RoutePattern, Usage};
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
    let base_urls: FxHashMap<_, _> = made
        .filter_map(|made| {
            Some((*made.targets.first()?, project.facts(made.file).text(made.fact.path)))
        })
        .collect();
    let patterns: Vec<_> =
        routes.iter().map(|route| RoutePattern::new(&route.method, &route.path)).collect();
    let mut edges = Vec::new();
    for (file, facts) in project.indexed().filter(|(_, facts)| !facts.requests.is_empty()) {
        let Some(mut evaluator) = Evaluator::new(world, file) else { continue };
        for request in &facts.requests {
            let client = ExprRef { file, expr: request.client };
            if !evaluator.is_http_client(client) {
                continue;
            }
            let base =
                evaluator.origins(client).first().and_then(|origin| base_urls.get(origin).copied());
            let method = facts.text(request.method);
            let url = concatenate(base.unwrap_or_default(), facts.text(request.url));
            let from = project.symbol_id(file, request.from);
            let asked = RequestUrl::new(method, &url);
            let candidates = routes.iter().zip(&patterns).filter(|_| !asked.is_remote);
            let mut found: Vec<_> = candidates
                .filter_map(|(route, pattern)| Some((route, asked.fit(pattern)?)))
                .collect();
            found.retain(|(route, _)| {
                project.is_test(from) || !project.is_test(route.registered_in)
            });
            prefer(&mut found, |(route, _)| project.file_of(route.registered_in) == file);
            let best = found.iter().map(|&(_, fit)| fit).max();
            found.retain(|&(_, fit)| Some(fit) == best);
            let edge = |to, confidence, reason| {
                let label = Label::Text(format!("{method} {url}").into());
                let outside = Box::default();
                Edge {
                    from,
                    to,
                    kind: EdgeKind::Http,
                    usage: Usage::Unstated,
                    confidence,
                    line: request.line,
                    label,
                    reason,
                    outside,
                }
            };
            let matched = |route: &Route| {
                edge(
                    Some(route.handler.unwrap_or(route.registered_in)),
                    Confidence::Possible,
                    "heuristic: the URL matches the route",
                )
            };
            match found.len() {
                0 => edges.push(edge(
                    None,
                    Confidence::External,
                    "no route in the repository matches",
                )),
                1..=MAX_GUESSES => edges.extend(found.iter().map(|(route, _)| matched(route))),
                _ => edges.push(edge(None, Confidence::Unknown, "many routes match")),
            }
        }
    }
    edges
}

impl Evaluator<'_> {
    fn is_http_client(&mut self, client: ExprRef) -> bool {
        self.refuel();
        let client = self.value(client);
        self.alternatives(client).into_iter().any(|client| {
            let Value::External { package, name, .. } = client else { return false };
            self.rules.http_clients.contains(&if package.is_empty() { name } else { package })
        })
    }
}
