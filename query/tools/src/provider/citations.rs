//! Finds the `path:line` citations in an answer, and checks that the model was shown those lines.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::LazyLock;

use almanac_engine::pack::Span;
use regex::Regex;
use serde::Serialize;

static LINES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r":L?([0-9]+)(?:[-–]L?([0-9]+))?").expect("the pattern is valid"));

#[derive(PartialEq, Serialize)]
pub struct Citation {
    #[serde(flatten)]
    pub span: Span,
    /// Whether the pack showed its first and its last line.
    pub verified: bool,
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Span { path, line, end_line, .. } = &self.span;
        if end_line == line {
            write!(f, "{path}:{line}")
        } else {
            write!(f, "{path}:{line}-{end_line}")
        }
    }
}

/// In the answer's order, each once.
pub fn check(answer: &str, shown: &[Span]) -> Vec<Citation> {
    let paths: BTreeSet<_> = shown.iter().map(|span| span.path.as_str()).collect();
    let mut citations = Vec::new();
    for found in LINES.captures_iter(answer) {
        let Some(path) =
            found.get(0).and_then(|lines| path_ending(&answer[..lines.start()], &paths))
        else {
            continue;
        };
        let number =
            |group| found.get(group).map(|digits| digits.as_str().parse().unwrap_or(u32::MAX));
        let line = number(1).unwrap_or_default();
        let end_line = number(2).unwrap_or(line);
        let is_shown = |line| shown.iter().any(|span| span.path == path && span.contains(line));
        let verified = line <= end_line && is_shown(line) && is_shown(end_line);
        let citation =
            Citation { span: Span { repo: None, path: path.to_owned(), line, end_line }, verified };
        if !citations.contains(&citation) {
            citations.push(citation);
        }
    }
    citations
}

/// The file that `text` ends by naming: one of `paths` whole, or by an end that only it has, or
/// else any other.
fn path_ending<'a>(text: &'a str, paths: &BTreeSet<&'a str>) -> Option<&'a str> {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "/._-@+".contains(letter);
    let word = text[text.trim_end_matches(is_in_path).len()..].trim_start_matches("./");
    let whole =
        paths.iter().copied().filter(|path| path.len() >= word.len() && text.ends_with(path));
    whole.max_by_key(|path| path.len()).or_else(|| {
        let end = format!("/{word}");
        let longer: Vec<_> = paths.iter().copied().filter(|path| path.ends_with(&end)).collect();
        let has_extension =
            word.rsplit_once('.').is_some_and(|(_, last)| last.starts_with(char::is_alphabetic));
        match longer[..] {
            [only] => Some(only),
            // After `//` comes a host and its port.
            _ => (has_extension && !word.starts_with("//")).then_some(word),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::{Span, check};

    #[test]
    fn only_lines_that_were_shown_are_verified() {
        let shown = [("src/a.py", 3, 9), ("src/a.py", 20, 22), ("app/[id] page.tsx", 1, 2)];
        let shown = shown.map(|(path, line, end_line)| Span {
            repo: None,
            path: path.into(),
            line,
            end_line,
        });
        for (answer, expected) in [
            (
                "[src/a.py:3-9], `a.py:21` and src/a.py:21.",
                &[("src/a.py:3-9", true), ("src/a.py:21", true)][..],
            ),
            ("[app/[id] page.tsx:2]", &[("app/[id] page.tsx:2", true)]),
            (
                "[src/a.py:8-12] [src/a.py:9-3]",
                &[("src/a.py:8-12", false), ("src/a.py:9-3", false)],
            ),
            ("[lib/src/a.py:3] [b.py:1]", &[("lib/src/a.py:3", false), ("b.py:1", false)]),
            ("At 12:30, on http://example.com:80 or 127.0.0.1:80, take x[:5]", &[]),
        ] {
            let found: Vec<_> =
                check(answer, &shown).iter().map(|it| (it.to_string(), it.verified)).collect();
            let found: Vec<_> =
                found.iter().map(|(span, verified)| (span.as_str(), *verified)).collect();
            assert_eq!(found, expected, "{answer}");
        }
    }
}
