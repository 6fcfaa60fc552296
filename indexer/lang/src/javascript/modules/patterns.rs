//! Patterns with one `*`, as `paths`, `exports` and aliases have.

use std::cmp::Reverse;

use almanac_format::paths::join;

/// What the `*` of a pattern stands for in a specifier that matches it.
pub(super) fn capture<'s>(pattern: &str, specifier: &'s str) -> Option<&'s str> {
    match pattern.split_once('*') {
        Some((before, after)) => specifier.strip_prefix(before)?.strip_suffix(after),
        None => (pattern == specifier).then_some(""),
    }
}

/// Of the patterns that match, only one counts: the one without a `*`, or with the most before it.
pub(super) fn best<'p>(
    patterns: impl Iterator<Item = &'p str>,
    specifier: &str,
) -> Option<&'p str> {
    let matching = patterns.filter(|pattern| capture(pattern, specifier).is_some());
    matching.min_by_key(|it| Reverse((it.find('*').unwrap_or(usize::MAX), it.len())))
}

/// Patterns, each with a path from the repository's root.
#[derive(Default)]
pub(super) struct Paths(Vec<(String, String)>);

impl Paths {
    pub(super) fn add(&mut self, pattern: &str, folder: &str, target: &str) {
        self.0.extend(join(folder, target).map(|path| (pattern.to_owned(), path)));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In the order in which they are tried.
    pub(super) fn targets(&self, specifier: &str) -> impl Iterator<Item = String> {
        let best = best(self.0.iter().map(|(pattern, _)| pattern.as_str()), specifier);
        let entries = self.0.iter().filter(move |(pattern, _)| Some(pattern.as_str()) == best);
        entries.filter_map(|(pattern, path)| {
            join("", &path.replace('*', capture(pattern, specifier)?))
        })
    }
}
