//! Blanks what only a preprocessor could make sense of. Every line keeps its number.

use crate::syntax::Grammar;

pub fn grammar(language: impl Into<tree_sitter::Language>) -> Grammar {
    let mut grammar = Grammar::new(language);
    grammar.respell = |text| Some(first_branches(text)).filter(|respelled| respelled != text);
    grammar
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
