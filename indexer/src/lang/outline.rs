//! Describes a definition for readers: its lines, signature, comment and decorators.

use almanac_format::graph::SymbolKind;

use super::syntax::Node;
use crate::facts::{Builder, SymbolIndex};

/// Enough for a summary and a sentence or two; the rest is in the source.
const MAX_DOC_BYTES: usize = 400;
const MAX_SIGNATURE_BYTES: usize = 300;
/// A longer name is data, such as a string key, and would be repeated in the id of everything inside it.
const MAX_NAME_BYTES: usize = 200;

/// Where a definition stands in the tree.
#[derive(Clone, Copy)]
pub struct Definition<'t> {
    pub kind: SymbolKind,
    pub name: &'t str,
    pub line: u32,
    /// The type that it is a member of, if it is written outside that type.
    pub prefix: &'t str,
    /// The declaration itself.
    pub node: Node<'t>,
    /// The statement that holds it, above which its comment stands.
    pub statement: Node<'t>,
    /// What the signature leaves out; absent if the signature is all of `node`.
    pub body: Node<'t>,
    pub exported: bool,
}

impl<'t> Definition<'t> {
    /// For a node with the fields `name` and `body`.
    pub fn of(kind: SymbolKind, node: Node<'t>) -> Self {
        Self::named(kind, node.field("name"), node)
    }

    pub fn named(kind: SymbolKind, name: Node<'t>, node: Node<'t>) -> Self {
        let (line, body) = (name.or(node).line(), node.field("body"));
        Self { kind, name: name.text(), line, prefix: "", node, statement: node, body, exported: false }
    }

    /// Opens the definition's symbol, which the caller closes.
    pub fn open(self, out: &mut Builder) -> SymbolIndex {
        let name = if self.name.is_empty() { "_" } else { cut(self.name, MAX_NAME_BYTES) };
        let index = out.open(self.kind, name, cut(self.prefix, MAX_NAME_BYTES), self.line);
        let (comments, mut decorators, start_line) = preamble(self.statement);
        decorators.extend(self.statement.children().filter(|child| is_decorator(*child)));
        if self.node != self.statement {
            decorators.extend(self.node.children().filter(|child| is_decorator(*child)));
        }
        let decorators: Vec<_> = decorators.iter().map(|decorator| one_line(decorator.text())).collect();

        let head = self
            .node
            .parts()
            .next()
            .filter(|first| is_decorator(*first))
            .and_then(|_| self.node.parts().find(|part| !is_decorator(*part) && !part.is_comment()));
        let start = head.unwrap_or(self.node).bytes().start;
        let comment = self.body.preceding().take_while(|before| before.is_comment()).last();
        let end = if self.body.exists() { comment.unwrap_or(self.body).bytes().start } else { self.node.bytes().end };
        let header = self.node.source().get(start..end).unwrap_or_default().trim_end();

        let signature = out.name(one_line(header).trim_end_matches([':', ';', '=', ' ']));
        let (doc, decorators) = (out.name(&comment_text(&comments)), out.name(&decorators.join("\n")));
        let symbol = out.symbol(index);
        (symbol.signature, symbol.doc, symbol.decorators) = (signature, doc, decorators);
        symbol.start_line = start_line.min(self.line);
        symbol.end_line = self.node.end_line().max(self.line);
        symbol.signature_end_line = self.node.line_at(start + header.len()).clamp(self.line, symbol.end_line);
        symbol.exported = self.exported;
        index
    }
}

fn is_decorator(node: Node) -> bool {
    matches!(node.kind(), "decorator" | "attribute_item" | "attribute_list")
}

/// The comments and decorators directly above a statement, in source order, and the first line of them all.
pub fn preamble(statement: Node) -> (Vec<Node>, Vec<Node>, u32) {
    let (mut comments, mut decorators, mut line) = (Vec::new(), Vec::new(), statement.line());
    for before in statement.preceding() {
        // JSDoc belongs to what follows it even across a blank line.
        let gap = if comments.is_empty() && before.text().starts_with("/**") { 2 } else { 1 };
        if is_decorator(before) {
            decorators.push(before);
        } else if before.is_comment() && before.end_line() + gap >= line && starts_its_line(before) {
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
    (comments, decorators, line)
}

fn starts_its_line(node: Node) -> bool {
    let before = node.source().get(..node.bytes().start).unwrap_or_default().trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// The start of what some comments say, without their markers and without directives for tools.
pub fn comment_text(comments: &[Node]) -> String {
    let lines = comments.iter().flat_map(|comment| comment.text().lines()).filter(|line| !is_directive(line));
    doc_text(lines.map(|line| {
        let line = line.trim().trim_end_matches("*/");
        let markers = ["///", "//!", "//", "/**", "/*!", "/*", "*", "#:", "#"];
        markers.iter().find_map(|marker| line.strip_prefix(marker)).unwrap_or(line)
    }))
}

fn is_directive(line: &str) -> bool {
    ["//go:", "//nolint", "// +build", "// eslint-", "// @ts-"].iter().any(|start| line.trim_start().starts_with(start))
}

/// The start of a text, with each line trimmed.
pub fn doc_text<'l>(lines: impl Iterator<Item = &'l str>) -> String {
    let mut text = String::new();
    for line in lines.map(str::trim).skip_while(|line| line.is_empty()) {
        text.push_str(cut(line, MAX_DOC_BYTES + 1));
        text.push('\n');
        if text.len() > MAX_DOC_BYTES {
            break;
        }
    }
    shortened(text.trim_end(), MAX_DOC_BYTES)
}

pub fn set_doc(out: &mut Builder, text: &str) {
    if !text.is_empty() {
        out.enclosing().doc = out.name(text);
    }
}

/// Code on one line, cut to the length of a signature.
pub fn one_line(code: &str) -> String {
    let mut line = String::new();
    let is_comment =
        |part: &&str| *part == "*" || ["//", "# ", "/*", "* ", "*/"].iter().any(|start| part.starts_with(start));
    for part in code.lines().map(str::trim).filter(|part| !is_comment(part)) {
        if part.starts_with([')', ']', '>']) && line.ends_with(',') {
            line.pop();
        } else if !line.is_empty() && !line.ends_with(['(', '[', '<']) && !part.starts_with([')', ']', '>']) {
            line.push(' ');
        }
        for (position, word) in cut(part, 2 * MAX_SIGNATURE_BYTES).split_whitespace().enumerate() {
            line.push_str(if position == 0 { "" } else { " " });
            line.push_str(word);
        }
        if line.len() > MAX_SIGNATURE_BYTES {
            break;
        }
    }
    shortened(line.trim_end(), MAX_SIGNATURE_BYTES)
}

fn shortened(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.to_owned() } else { format!("{}…", cut(text, bytes).trim_end()) }
}

pub fn cut(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// By convention, a name in capitals is a constant.
pub fn kind_of_variable(name: &str) -> SymbolKind {
    let in_capitals = name.chars().any(char::is_uppercase) && !name.chars().any(char::is_lowercase);
    if in_capitals { SymbolKind::Constant } else { SymbolKind::Variable }
}
