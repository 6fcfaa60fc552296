//! Parses a source file, and tries again without what is known to break a parse.

use almanac_resolve::facts::Builder;

use super::asides;
use super::syntax::{Grammar, Node};

/// Hands the root of the best tree to `lower`, and reports what is still wrong with it.
pub fn parse(
    out: &mut Builder,
    grammar: &Grammar,
    text: &str,
    lower: impl for<'t> FnOnce(&'t mut Builder, Node<'t>),
) {
    parse_excerpt(out, grammar, text, &[], lower);
}

/// The same for code that was taken from a file, whose line `origins` gives for each of its own.
pub(crate) fn parse_excerpt(
    out: &mut Builder,
    grammar: &Grammar,
    text: &str,
    origins: &[u32],
    lower: impl for<'t> FnOnce(&'t mut Builder, Node<'t>),
) {
    let tree = grammar.parse(text, 1);
    let easier = if tree.is_none() { (grammar.respell)(text) } else { None };
    let Some(mut tree) = tree.or_else(|| grammar.parse(easier.as_deref()?, 1)) else {
        return out.report("too costly to parse");
    };
    let merged = if tree.has_errors { without_conflict_markers(text) } else { None };
    if let Some(merged) = &merged {
        out.report("merge conflict markers");
        tree = grammar.parse(merged, 1).unwrap_or(tree);
    }
    let respelled =
        if tree.has_errors { (grammar.respell)(merged.as_deref().unwrap_or(text)) } else { None };
    if let Some(better) = respelled.as_deref().and_then(|text| grammar.parse(text, 1))
        && better.damage() < tree.damage()
    {
        tree = better;
    }
    tree.origins = origins;
    if let Some(problem) = tree.problem() {
        out.report(&problem);
    }
    if origins.is_empty() {
        asides::note(out, tree.root(), text);
    }
    lower(out, tree.root());
}

/// The text with both sides of each conflict and the same line numbers; `None` if it has no
/// markers.
fn without_conflict_markers(text: &str) -> Option<String> {
    let is_marker = |line: &str| {
        line.trim_end() == "======="
            || ["<<<<<<<", "|||||||", ">>>>>>>"].iter().any(|start| line.starts_with(start))
    };
    let lines = text.split_inclusive('\n').map(|line| if is_marker(line) { "\n" } else { line });
    memchr::memmem::find(text.as_bytes(), b"<<<<<<< ").is_some().then(|| lines.collect())
}
