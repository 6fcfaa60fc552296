//! Finds the statement of a function that is most worth extracting.
//!
//! The server has no parser, so statements are told by indentation, which formatted code of every
//! language keeps.

use std::ops::Range;

use almanac_engine::source_line::indent;

/// A statement with more of the function than this would only move the problem.
const MAX_SHARE_PERCENT: usize = 70;
const MIN_LINES: usize = 6;
const BRANCHES: [&str; 11] =
    ["if", "elif", "for", "while", "loop", "case", "match", "switch", "select", "except", "catch"];
/// A line that starts with one of these goes on with the statement above it.
const CONTINUATIONS: [&str; 7] = ["else", "elif", "except", "finally", "catch", "case", "default"];
/// A statement that starts with one of these can stand alone as a function's body.
const OPENERS: [&str; 9] =
    ["if", "for", "while", "loop", "match", "switch", "select", "try", "with"];

#[derive(Debug, PartialEq)]
pub(super) struct Block {
    /// Positions in the body.
    pub lines: Range<usize>,
    pub branches: usize,
    /// Whether it returns from the function, which its caller will then have to do.
    pub returns: bool,
}

/// The statement with the most branches that leaves enough of the body behind.
pub(super) fn best(body: &[&str]) -> Option<Block> {
    let openers = (0..body.len())
        .filter(|&at| OPENERS.contains(&first_word(body[at])) && !follows_else(body, at));
    let blocks = openers.map(|start| {
        let lines = start..end_of(body, start);
        let words = || {
            body[lines.clone()]
                .iter()
                .map(|line| first_word(line.trim_start().trim_start_matches("} else")))
        };
        let branches = words().filter(|word| BRANCHES.contains(word)).count();
        Block { branches, returns: words().any(|word| word == "return"), lines }
    });
    let fitting = blocks.filter(|it| {
        it.lines.len() >= MIN_LINES && it.lines.len() * 100 <= body.len() * MAX_SHARE_PERCENT
    });
    // Prose in a docstring can start with "if", but it opens no block.
    let opens = |block: &Block| {
        body[block.lines.clone()].iter().any(|line| line.trim_end().ends_with([':', '{']))
    };
    fitting.filter(opens).max_by_key(|block| (block.branches, block.lines.len()))
}

fn follows_else(body: &[&str], at: usize) -> bool {
    at > 0 && body[at - 1].trim_end().ends_with("else")
}

fn end_of(body: &[&str], start: usize) -> usize {
    let mut end = start + 1;
    for (at, line) in body.iter().enumerate().skip(end) {
        let text = line.trim_start();
        if text.is_empty() || text.starts_with('#') || text.starts_with("//") {
            continue;
        }
        let goes_on =
            text.starts_with(['}', ')', ']', '{']) || CONTINUATIONS.contains(&first_word(text));
        if indent(line) < indent(body[start]) || (indent(line) == indent(body[start]) && !goes_on) {
            break;
        }
        end = at + 1;
    }
    end
}

fn first_word(line: &str) -> &str {
    let text = line.trim_start();
    let text = text.strip_prefix("async ").unwrap_or(text);
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(body: &str, expected: Option<(Range<usize>, usize, bool)>) {
        let found = best(&body.split('|').collect::<Vec<_>>());
        assert_eq!(found.map(|block| (block.lines, block.branches, block.returns)), expected);
    }

    #[test]
    fn takes_a_whole_statement_with_its_else() {
        check("a|if b:| c|elif d:| e|else:| return f|g|h|i", Some((1..7, 2, true)));
        check("a|if b {| c|} else if d {| e|| f|}|g|h", Some((1..8, 2, false)));
    }

    #[test]
    fn goes_inside_a_statement_that_is_the_whole_function() {
        check("for a:| b| if c:|  d|  e|  if f:|   g|  h| i| j", Some((2..8, 2, false)));
        check("a|b|if c:| d", None);
    }
}
