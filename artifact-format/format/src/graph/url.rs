//! Matches HTTP requests with routes. The indexer does so within a repository, and the server
//! across repositories.

use std::collections::HashMap;

/// The method of a route that a router in the browser shows, and that no request reaches.
pub const PAGE: &str = "PAGE";

/// A route's method and path.
pub struct RoutePattern<'a> {
    method: &'a str,
    segments: Vec<&'a str>,
}

/// A request's method and URL, in which `{}` stands for each part that is computed.
pub struct RequestUrl<'a> {
    method: &'a str,
    segments: Vec<&'a str>,
    /// Whether something computed comes before the path.
    has_unknown_base: bool,
    /// Whether it names a public host, which may be anyone's.
    pub is_remote: bool,
}

/// How well a request fits a route; the greater fits better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    is_from_start: bool,
    /// How many literal segments agree.
    pub literals: usize,
}

impl<'a> RoutePattern<'a> {
    pub fn new(method: &'a str, path: &'a str) -> Self {
        Self { method, segments: segments(path) }
    }
}

impl<'a> RequestUrl<'a> {
    pub fn new(method: &'a str, url: &'a str) -> Self {
        let url = url.split(['?', '#']).next().unwrap_or(url);
        let (path, has_unknown_base, is_remote) = match url.split_once("://") {
            Some((_, rest)) => {
                let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
                (
                    path,
                    false,
                    host.contains('.') && !host.starts_with("127.") && !host.starts_with("0.0.0.0"),
                )
            }
            None if url.starts_with('{') => {
                (url.split_once('}').map_or(url, |(_, path)| path), true, false)
            }
            None => (url, !url.starts_with('/'), false),
        };
        Self { method, segments: segments(path), has_unknown_base, is_remote }
    }

    pub fn fit(&self, route: &RoutePattern) -> Option<Fit> {
        let is_other = route.method != self.method && route.method != "ANY" && self.method != "ANY";
        if is_other || route.method == PAGE {
            return None;
        }
        let pattern = &route.segments;
        let asked = &self.segments;
        let is_root = pattern.is_empty() && !self.has_unknown_base;
        let whole = literal_matches(pattern, asked).filter(|&literals| literals > 0 || is_root);
        let tail = || {
            let start = pattern.len().checked_sub(asked.len()).filter(|_| self.has_unknown_base)?;
            literal_matches(&pattern[start..], asked).filter(|&literals| literals > 0)
        };
        Some(Fit { is_from_start: whole.is_some(), literals: whole.or_else(tail)? })
    }
}

/// Routes by their segments, so that a request is only compared with those that it may fit.
pub struct RouteIndex<'a, T> {
    routes: Vec<(RoutePattern<'a>, T)>,
    /// Whole paths start at the first, and their tails at the second.
    nodes: Vec<Node<'a>>,
}

#[derive(Default)]
struct Node<'a> {
    /// A parameter is under the empty segment.
    next: HashMap<&'a str, usize>,
    routes: Vec<usize>,
    /// Those whose last segment takes all further ones.
    open_routes: Vec<usize>,
}

impl<'a, T: Copy> RouteIndex<'a, T> {
    /// Of a longer path, only tails up to this long are found below an unknown base.
    const MAX_TAIL: usize = 16;

    /// Each route is a method, a path and what a match gives.
    pub fn new(routes: impl Iterator<Item = (&'a str, &'a str, T)>) -> Self {
        let mut index = Self { routes: Vec::new(), nodes: vec![Node::default(), Node::default()] };
        for (method, path, value) in routes {
            let pattern = RoutePattern::new(method, path);
            let all = &pattern.segments;
            index.insert(0, all);
            (1..all.len())
                .rev()
                .take(Self::MAX_TAIL)
                .for_each(|start| index.insert(1, &all[start..]));
            index.routes.push((pattern, value));
        }
        index
    }

    fn insert(&mut self, mut at: usize, segments: &[&'a str]) {
        for &segment in segments {
            let fresh = self.nodes.len();
            at = *self.nodes[at]
                .next
                .entry(if is_parameter(segment) { "" } else { segment })
                .or_insert(fresh);
            self.nodes.extend((at == fresh).then(Node::default));
        }
        let node = &mut self.nodes[at];
        let is_open = segments.last().is_some_and(|last| takes_rest(last));
        if is_open { &mut node.open_routes } else { &mut node.routes }.push(self.routes.len());
    }

    /// In the order in which the routes were given.
    pub fn fitting(&self, request: &RequestUrl) -> Vec<(Fit, T)> {
        let mut reached = if request.has_unknown_base { vec![0, 1] } else { vec![0] };
        let mut found: Vec<usize> = Vec::new();
        for &segment in &request.segments {
            let keys =
                [Some(""), Some(segment), segment.strip_suffix("{}").filter(|it| !it.is_empty())];
            let next =
                |&at: &usize| keys.into_iter().filter_map(move |key| self.nodes[at].next.get(key?));
            reached = reached.iter().flat_map(next).copied().collect();
            found.extend(reached.iter().flat_map(|&at| &self.nodes[at].open_routes));
        }
        found.extend(reached.iter().flat_map(|&at| &self.nodes[at].routes));
        found.sort_unstable();
        found.dedup();
        let routes = found.into_iter().map(|at| &self.routes[at]);
        routes.filter_map(|(pattern, value)| Some((request.fit(pattern)?, *value))).collect()
    }
}

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty() && *segment != "{$}").collect()
}

fn is_parameter(segment: &str) -> bool {
    segment.contains([':', '{', '<', '*', '(', '['])
}

fn takes_rest(segment: &str) -> bool {
    segment.starts_with('*')
        || ["path:", ":path", "...}", "[...", "{*"].iter().any(|it| segment.contains(it))
}

fn literal_matches(pattern: &[&str], asked: &[&str]) -> Option<usize> {
    if pattern.len() != asked.len()
        && !(pattern.len() < asked.len() && pattern.last().is_some_and(|it| takes_rest(it)))
    {
        return None;
    }
    pattern.iter().zip(asked).try_fold(0, |literals, (wanted, given)| {
        // A computed end, as in `/items${query}`, is most likely a query string.
        let is_equal = wanted == given || given.strip_suffix("{}") == Some(wanted);
        if is_parameter(wanted) { Some(literals) } else { is_equal.then_some(literals + 1) }
    })
}
