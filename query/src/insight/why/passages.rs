//! Cuts a file into the paragraphs that people wrote for each other: comments and docstrings, or a document's prose.

use almanac_format::graph::Language;

use crate::insight::mentions::has_word;

/// Words with which a writer gives a reason, in lower case.
const REASONS: [&str; 27] = [
    "because",
    "so that",
    "otherwise",
    "in order to",
    "to avoid",
    "to prevent",
    "to ensure",
    "workaround",
    "work around",
    "intentionally",
    "deliberately",
    "on purpose",
    "the reason",
    "rationale",
    "why",
    "hack",
    "instead of",
    "rather than",
    "trade-off",
    "tradeoff",
    "decision",
    "decided",
    "due to",
    "backward compatibility",
    "backwards compatibility",
    "we need",
    "so we",
];

#[derive(Debug, PartialEq)]
pub struct Passage {
    pub line: u32,
    pub end_line: u32,
    /// On one line, without comment markers.
    pub text: String,
}

pub fn gives_reason(text: &str) -> bool {
    let text = text.to_lowercase();
    REASONS.iter().any(|reason| has_word(&text, reason)) || text.contains(", since ")
}

pub fn of(language: Language, source: &str) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    let mut in_block = false;
    for (number, line) in (1..).zip(source.lines().map(str::trim)) {
        let words = match language {
            _ if language.is_prose() => prose(line, &mut in_block),
            Language::Python => python(line, &mut in_block),
            Language::Text => comment(line, "#").or_else(|| comment(line, "//")),
            _ => braced(line, &mut in_block),
        };
        let Some(words) = words.map(str::trim).filter(|words| words.contains(char::is_alphanumeric)) else { continue };
        match passages.last_mut().filter(|last| last.end_line + 1 == number) {
            Some(last) => {
                last.end_line = number;
                last.text.extend([" ", words]);
            }
            None => passages.push(Passage { line: number, end_line: number, text: words.to_owned() }),
        }
    }
    passages
}

fn prose<'a>(line: &'a str, fenced: &mut bool) -> Option<&'a str> {
    *fenced ^= line.starts_with("```");
    (!*fenced && !line.starts_with('#') && !line.starts_with(".. ")).then_some(line)
}

fn python<'a>(line: &'a str, in_string: &mut bool) -> Option<&'a str> {
    let (was_inside, quotes) = (*in_string, line.matches(r#"""""#).count());
    *in_string ^= quotes % 2 == 1;
    if was_inside || line.starts_with(r#"""""#) { Some(line.trim_matches('"')) } else { comment(line, "#") }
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
    let mut trailing = line.match_indices(marker).map(|(at, _)| (&line[..at], &line[at + marker.len()..]));
    let found = trailing.find(|(code, rest)| code.is_empty() || (code.ends_with(' ') && rest.starts_with(' ')));
    found.map(|(_, words)| words.trim_start_matches(['/', '!', ':', '#']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(language: Language, source: &str, expected: &[(u32, &str)]) {
        let passages = of(language, source);
        assert_eq!(passages.iter().map(|it| (it.line, it.text.as_str())).collect::<Vec<_>>(), expected);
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
        check(Language::Markdown, "# Title\nOne\ntwo\n\n```\ncode\n```\nThree", &[(2, "One two"), (8, "Three")]);
    }
}
