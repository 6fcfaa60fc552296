//! Matches a request's URL with a route's path. A `{}` in the URL stands for a part that is computed.

/// A URL's path, and whether something computed comes before it; `None` if it names someone else's host.
pub fn local_path(url: &str) -> Option<(&str, bool)> {
    let url = url.split(['?', '#']).next()?;
    let Some((_, rest)) = url.split_once("://") else {
        return Some(if url.starts_with('{') { (url.split_once('}')?.1, true) } else { (url, !url.starts_with('/')) });
    };
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    (!host.contains('.') || host.starts_with("127.") || host.starts_with("0.0.0.0")).then_some((path, false))
}

pub fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty() && *segment != "{$}")
}

/// How well a request fits a route: whether it matches from the route's start, and how many literal segments agree.
pub fn fit(pattern: &[&str], asked: &[&str], has_unknown_base: bool) -> Option<(bool, usize)> {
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
