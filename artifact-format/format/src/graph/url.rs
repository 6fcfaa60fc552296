//! Matches HTTP requests with routes. The indexer does so within a repository, and the server
//! across repositories.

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
        if route.method != self.method && route.method != "ANY" && self.method != "ANY" {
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

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty() && *segment != "{$}").collect()
}

fn literal_matches(pattern: &[&str], asked: &[&str]) -> Option<usize> {
    let takes_rest = |last: &&str| {
        last.starts_with('*')
            || last.contains("path:")
            || last.contains(":path")
            || last.ends_with("...}")
    };
    if pattern.len() != asked.len()
        && !(pattern.len() < asked.len() && pattern.last().is_some_and(takes_rest))
    {
        return None;
    }
    pattern.iter().zip(asked).try_fold(0, |literals, (wanted, given)| {
        // A computed end, as in `/items${query}`, is most likely a query string.
        let is_equal = wanted == given || given.strip_suffix("{}") == Some(wanted);
        if wanted.contains([':', '{', '<', '*', '(']) {
            Some(literals)
        } else {
            is_equal.then_some(literals + 1)
        }
    })
}
