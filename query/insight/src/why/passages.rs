//! Cuts a file into the paragraphs that people wrote for each other: comments and docstrings, or a
//! document's prose.

use almanac_engine::grep::word_positions;
use almanac_format::graph::Language;

/// Words with which a writer gives a reason, in lower case.
const REASONS: &str = "because|to avoid|to prevent|workaround|work \
    around|intentionally|deliberately|on purpose|the \
    reason|rationale|why|hack|trade-off|tradeoff|decision|decided|due to|backward \
    compatibility|backwards compatibility|we need|so we";
/// These give a reason in a comment or a commit message. In documentation they mostly describe
/// behaviour.
const HINTS: &str = "so that|otherwise|in order to|to ensure|instead of|rather than|since|must not";
/// How much of what leads up to a reason is quoted with it.
const LEAD_IN: usize = 200;

const DOCUMENTING: [&str; 5] = [r#"""""#, "#:", "///", "//!", "/**"];

#[derive(Debug, PartialEq)]
pub(super) struct Passage {
    pub line: u32,
    pub end_line: u32,
    /// On one line, without comment markers.
    pub text: String,
    /// Whether it is written for the code's users: a document, a docstring or a doc comment.
    pub is_documentation: bool,
}

impl Passage {
    /// The text from a sentence shortly before the first reason that it gives, if it gives any.
    pub(super) fn reasoning(&self) -> Option<String> {
        let at = reason_at(&self.text, !self.is_documentation)?;
        let starts = self.text[..at].match_indices(". ").map(|(stop, _)| stop + 2);
        let start = starts
            .clone()
            .find(|start| at - start <= LEAD_IN)
            .or(starts.last())
            .filter(|_| at > LEAD_IN);
        Some(start.map_or_else(
            || self.text.clone(),
            |start| format!("… {}", self.text[start..].trim_start()),
        ))
    }
}

pub(super) fn gives_reason(text: &str) -> bool {
    reason_at(text, true).is_some()
}

fn reason_at(text: &str, with_hints: bool) -> Option<usize> {
    let text = text.to_ascii_lowercase();
    let phrases = REASONS.split('|').chain(HINTS.split('|').filter(|_| with_hints));
    phrases.filter_map(|phrase| word_positions(&text, phrase).next()).min()
}

pub(super) fn of(language: Language, source: &str) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    let mut in_block = false;
    for (number, line) in (1..).zip(source.lines().map(str::trim)) {
        let is_documentation = language.is_prose()
            || in_block
            || DOCUMENTING.iter().any(|marker| line.starts_with(marker));
        let words = match language {
            _ if language.is_prose() => prose(line, &mut in_block),
            Language::Python => python(line, &mut in_block),
            Language::Ruby | Language::Shell => comment(line, "#"),
            Language::Sql => comment(line, "--").or_else(|| braced(line, &mut in_block)),
            Language::Text => comment(line, "#").or_else(|| comment(line, "//")),
            _ => braced(line, &mut in_block),
        };
        let Some(words) =
            words.map(str::trim).filter(|words| words.contains(char::is_alphanumeric))
        else {
            continue;
        };
        match passages.last_mut().filter(|last| last.end_line + 1 == number) {
            Some(last) => {
                last.end_line = number;
                last.text.extend([" ", words]);
            }
            None => passages.push(Passage {
                line: number,
                end_line: number,
                text: words.to_owned(),
                is_documentation,
            }),
        }
    }
    passages
}

fn prose<'a>(line: &'a str, fenced: &mut bool) -> Option<&'a str> {
    let is_fence = almanac_format::markdown::fence(line).is_some();
    *fenced ^= is_fence;
    (!*fenced && !is_fence && !line.starts_with('#') && !line.starts_with(".. ")).then_some(line)
}

fn python<'a>(line: &'a str, in_string: &mut bool) -> Option<&'a str> {
    let was_inside = *in_string;
    let quotes = line.matches(r#"""""#).count();
    *in_string ^= quotes % 2 == 1;
    if was_inside || line.starts_with(r#"""""#) {
        Some(line.trim_matches('"'))
    } else {
        comment(line, "#")
    }
}

fn braced<'a>(line: &'a str, in_comment: &mut bool) -> Option<&'a str> {
    if !*in_comment && !line.starts_with("/*") {
        return comment(line, "//");
    }
    *in_comment = !line.contains("*/");
    Some(line.trim_start_matches(['/', '*', '!']).trim_end_matches(['*', '/']))
}

/// A comment that fills the line, or that follows code with a space on both sides of its marker.
fn comment<'a>(line: &'a str, marker: &str) -> Option<&'a str> {
    let mut trailing =
        line.match_indices(marker).map(|(at, _)| (&line[..at], &line[at + marker.len()..]));
    let found = trailing
        .find(|(code, rest)| code.is_empty() || (code.ends_with(' ') && rest.starts_with(' ')));
    found.map(|(_, words)| words.trim_start_matches(['/', '!', ':', '#']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(language: Language, source: &str, expected: &[(u32, &str)]) {
        let passages = of(language, source);
        assert_eq!(
            passages.iter().map(|it| (it.line, it.text.as_str())).collect::<Vec<_>>(),
            expected
        );
    }

    #[test]
    fn finds_paragraphs_in_each_syntax() {
        let python = "\"\"\"One\ntwo.\n\nThree.\"\"\"\nx = '#no'\ny = 1  # four";
        check(Language::Python, python, &[(1, "One two."), (4, "Three."), (6, "four")]);
        check(
            Language::Go,
            "// One\n// two\nu := \"http://x\"\n/*\n * Three\n */\nf()",
            &[(1, "One two"), (5, "Three")],
        );
        check(
            Language::Markdown,
            "# Title\nOne\ntwo\n\n1. ```\ncode\n   ```\nThree",
            &[(2, "One two"), (8, "Three")],
        );
    }
}
