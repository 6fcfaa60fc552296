//! Describes a definition for readers: its lines, signature, comment and decorators.

use std::ops::Range;

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{Builder, DeclId, ExprId};

use super::excerpt::{cut, one_line};
use super::preamble::{Preamble, comment_text, is_decorator, preamble};
use super::syntax::Node;

/// A longer name is data, such as a string key, and would be repeated in the id of everything
/// inside it.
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
        let line = name.or(node).line();
        let body = node.field("body");
        Self {
            kind,
            name: name.text(),
            line,
            prefix: "",
            node,
            statement: node,
            body,
            exported: false,
        }
    }

    /// Opens the definition's symbol, which the caller closes.
    pub fn open(self, out: &mut Builder) {
        let name = if self.name.is_empty() { "_" } else { cut(self.name, MAX_NAME_BYTES) };
        out.open(self.kind, name, cut(self.prefix, MAX_NAME_BYTES), self.line);
        let Preamble { comments, mut decorators, line: start_line } = preamble(self.statement);
        decorators.extend(self.statement.children().filter(|child| is_decorator(*child)));
        if self.node != self.statement {
            decorators.extend(self.node.children().filter(|child| is_decorator(*child)));
        }
        decorators.extend(self.node.child("modifiers").children().filter(|it| is_annotation(*it)));
        let decorators: Vec<_> =
            decorators.iter().map(|decorator| one_line(decorator.text())).collect();

        let bytes = self.header();
        let start = bytes.start;
        let header = self.node.source().get(bytes).unwrap_or_default().trim_end();
        let signature = out.name(one_line(header).trim_end_matches([':', ';', '=', '{', ' ']));
        let doc = out.name(&comment_text(&comments));
        let decorators = out.name(&decorators.join("\n"));
        let symbol = out.enclosing();
        (symbol.signature, symbol.doc, symbol.decorators) = (signature, doc, decorators);
        symbol.start_line = start_line.min(self.line);
        symbol.end_line = self.node.end_line().max(self.line);
        symbol.signature_end_line =
            self.node.line_at(start + header.len()).clamp(self.line, symbol.end_line);
        symbol.exported = self.exported;
    }

    /// Makes a declaration a part: a symbol that encloses nothing.
    pub fn declare_part(self, out: &mut Builder, decl: DeclId) {
        let Preamble { comments, line: start_line, .. } = preamble(self.statement);
        let header = self.node.source().get(self.header()).unwrap_or_default();
        let signature = out.name(one_line(header).trim_end_matches([':', ';', ',', '=', ' ']));
        let doc = out.name(&comment_text(&comments));
        let name = cut(self.name, MAX_NAME_BYTES);
        let part = out.part(decl, self.kind, name, cut(self.prefix, MAX_NAME_BYTES), self.line);
        part.signature = signature;
        part.doc = doc;
        part.start_line = start_line.min(self.line);
        part.end_line = self.node.end_line().max(self.line);
        part.exported = self.exported;
    }

    /// The bytes of the signature: after any decorators, and before the body and its comments.
    fn header(self) -> Range<usize> {
        // Some grammars put annotations among the modifiers.
        let modifiers = self.node.parts().take(1).filter(|part| part.is("modifiers"));
        let others = self.node.parts().skip(modifiers.clone().count());
        let mut parts = modifiers.flat_map(Node::parts).chain(others);
        let decorates = |part| is_decorator(part) || is_annotation(part);
        let is_decorated = parts.next().is_some_and(decorates);
        let head = is_decorated
            .then(|| parts.find(|part| !decorates(*part) && !part.is_comment()))
            .flatten();
        let comment = self.body.preceding().take_while(|before| before.is_comment()).last();
        let end = if self.body.exists() {
            comment.unwrap_or(self.body).bytes().start
        } else {
            self.node.bytes().end
        };
        head.unwrap_or(self.node).bytes().start..end
    }
}

/// Tells the open function from its overloads by the names of its parameters' types.
pub fn tag_overload(out: &mut Builder, types: &[&str]) {
    /// Enough for a few; a number tells apart what is still alike.
    const MAX_BYTES: usize = 60;
    out.enclosing().parameters = types.len() as u32;
    let tag = if types.is_empty() { "void".to_owned() } else { types.join("-") };
    out.tag(cut(&tag, MAX_BYTES));
}

pub fn is_annotation(node: Node) -> bool {
    matches!(node.kind(), "annotation" | "marker_annotation")
}

/// By convention, a name in capitals is a constant.
pub fn kind_of_variable(name: &str) -> SymbolKind {
    let in_capitals = name.chars().any(char::is_uppercase) && !name.chars().any(char::is_lowercase);
    if in_capitals { SymbolKind::Constant } else { SymbolKind::Variable }
}

/// Notes the use of `name`, the last name of `node`, and returns `value`.
pub fn mention(out: &mut Builder, node: Node, name: Node, value: ExprId, usage: Usage) -> ExprId {
    if node == name {
        out.mention_name(name.line(), name.text(), value, usage)
    } else {
        out.mention(name.line(), name.text(), value, usage)
    }
}
