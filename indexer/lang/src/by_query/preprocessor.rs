//! Blanks what only a preprocessor could make sense of. Every line keeps its number.

use std::sync::LazyLock;

use regex::Regex;

use crate::syntax::Grammar;

/// A name in capitals, with any arguments.
const MACRO: &str = r"(?:[A-Z_][A-Z0-9_]{2,}|__\w+__)\b(?:\((?:[^()\n]|\([^()\n]*\))*\))?";

pub fn grammar(language: impl Into<tree_sitter::Language>) -> Grammar {
    let mut grammar = Grammar::new(language);
    grammar.respell = |text| {
        Some(without_annotations(&first_branches(text))).filter(|respelled| respelled != text)
    };
    grammar
}

/// `class API Name {` parses without an error, as a function.
pub fn without_export_macros(text: &str) -> String {
    static EXPORT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(?:class|struct) +(MACRO) +[A-Z]\w*\s*(?:final\b|:[^:]|\{)"));
    blank(text, &EXPORT)
}

/// The macros that stand for attributes: before a function's type, after its parameters, or after a
/// field's name.
fn without_annotations(text: &str) -> String {
    static PLACES: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"(?m)^ *(?:static |extern |inline )*(MACRO)\s+(?:[\w:<>]+[ *&]+)+[\w:]+ ?\(",
            r"\)(?: const| override| noexcept)*\s+((?:MACRO\s*)+)[;{]",
            r"(?m)^ *(?:[\w:<>,]+[ *&]+)+[a-z]\w*_\s+(MACRO) ?[;=]",
        ]
        .map(pattern)
    });
    PLACES.iter().fold(text.to_owned(), |text, place| blank(&text, place))
}

/// Branches that each open a brace cannot both be parsed. So a conditional's directives go, and
/// with them each later branch that does not stand on its own.
fn first_branches(text: &str) -> String {
    let mut lines: Vec<_> = text.split('\n').collect();
    // For each open conditional, the line on which its later branch starts.
    let mut open: Vec<Option<usize>> = Vec::new();
    let mut is_continued = false;
    for number in 0..lines.len() {
        let directive = lines[number].trim_start().strip_prefix('#').map_or("", str::trim_start);
        let is_any = |words: &[&str]| words.iter().any(|word| directive.starts_with(word));
        if is_any(&["if"]) {
            open.push(None);
        } else if is_any(&["else", "elif", "endif"]) {
            let branch = open.pop().flatten().map_or(0..0, |start| start..number);
            if !stands_alone(&lines[branch.clone()]) {
                lines[branch].fill("");
            }
            open.extend((!is_any(&["endif"])).then_some(Some(number)));
        } else if !is_continued {
            continue;
        }
        is_continued = std::mem::take(&mut lines[number]).trim_end().ends_with('\\');
    }
    lines.join("\n")
}

fn stands_alone(lines: &[&str]) -> bool {
    /// Nested conditionals would otherwise be counted again and again.
    const MAX_LINES: usize = 5_000;
    let count = |brace| lines.iter().map(|line| line.matches(brace).count()).sum::<usize>();
    let mut code = lines
        .iter()
        .map(|line| line.trim())
        .filter(|line| !line.is_empty() && !line.starts_with("//"));
    let ends_well = |last: &str| last.ends_with([';', '}', ',', '/']) || last.starts_with('#');
    lines.len() > MAX_LINES || count('{') == count('}') && code.next_back().is_none_or(ends_well)
}

fn pattern(source: &str) -> Regex {
    let ascii =
        source.replace("MACRO", MACRO).replace(r"\w", "[[:word:]]").replace(r"\b", r"(?-u:\b)");
    Regex::new(&ascii).expect("the pattern is valid")
}

/// Overwrites the pattern's group with spaces.
fn blank(text: &str, pattern: &Regex) -> String {
    let mut blanked = text.to_owned();
    for found in pattern.captures_iter(text).filter_map(|groups| groups.get(1)) {
        let spaces: String =
            found.as_str().bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        blanked.replace_range(found.range(), &spaces);
    }
    blanked
}
