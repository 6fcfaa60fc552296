//! The comments and decorators above a statement.

use super::excerpt::doc_text;
use super::syntax::Node;

pub struct Preamble<'t> {
    /// In source order, as the decorators are.
    pub comments: Vec<Node<'t>>,
    pub decorators: Vec<Node<'t>>,
    /// The first line of them all, or else the statement's.
    pub line: u32,
}

pub fn preamble(statement: Node) -> Preamble {
    let mut comments = Vec::new();
    let mut decorators = Vec::new();
    let mut line = statement.line();
    for before in statement.preceding() {
        // JSDoc belongs to what follows it even across a blank line.
        let gap = if comments.is_empty() && before.text().starts_with("/**") { 2 } else { 1 };
        if is_decorator(before) {
            decorators.push(before);
        } else if before.is_comment() && before.end_line() + gap >= line && starts_its_line(before)
        {
            if before.text().starts_with("//!") || before.text().starts_with("#!") {
                break;
            }
            comments.push(before);
        } else {
            break;
        }
        line = before.line();
    }
    comments.reverse();
    decorators.reverse();
    Preamble { comments, decorators, line }
}

/// The last of some comments, if they stand right above a line.
pub fn comments_above<'c, 't>(comments: &'c [Node<'t>], mut line: u32) -> &'c [Node<'t>] {
    let is_above = |comment: &&Node| {
        let below = std::mem::replace(&mut line, comment.line());
        comment.end_line() + 1 == below && starts_its_line(**comment)
    };
    &comments[comments.len() - comments.iter().rev().take_while(is_above).count()..]
}

pub fn is_decorator(node: Node) -> bool {
    matches!(node.kind(), "decorator" | "attribute_item" | "attribute_list")
}

fn starts_its_line(node: Node) -> bool {
    let before =
        node.source().get(..node.bytes().start).unwrap_or_default().trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// The start of what some comments say, without their markers and without directives for tools.
pub fn comment_text(comments: &[Node]) -> String {
    let lines = comments
        .iter()
        .flat_map(|comment| comment.text().lines())
        .filter(|line| !is_directive(line));
    doc_text(lines.map(|line| {
        let line = line.trim().trim_end_matches("*/");
        let markers = ["///", "//!", "//", "/**", "/*!", "/*", "*", "#:", "#"];
        markers.iter().find_map(|marker| line.strip_prefix(marker)).unwrap_or(line)
    }))
}

fn is_directive(line: &str) -> bool {
    ["//go:", "//nolint", "// +build", "// eslint-", "// @ts-"]
        .iter()
        .any(|start| line.trim_start().starts_with(start))
}
