//! Object literals. A key uses a field of the type that is expected, and is a part of its own in a
//! constant that has none.

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId};

use super::definitions::{Place, is_definition};
use super::{Lower, key, unwrapped};
use crate::frameworks;
use crate::syntax::Node;

/// Deeper keys of a constant are data.
const MAX_PART_DEPTH: usize = 3;

impl Lower<'_> {
    /// `path` has the keys that lead from the open constant to a literal whose keys are parts.
    pub(super) fn object(&mut self, node: Node, expected: ExprId, path: Option<&[&str]>) -> ExprId {
        let decl = self.out.declare_anonymous(DeclKind::Type);
        let value = self.out.instance(decl);
        let expected = self.discriminated(node, expected);
        let outer = self.frame.this;
        let mut spread = Vec::new();
        for member in node.children() {
            let has_own_this =
                member.is("method_definition") || member.field("value").is("function_expression");
            self.frame.this = if has_own_this { value } else { outer };
            match member.kind() {
                "spread_element" => spread.insert(0, self.expecting(member.first(), expected)),
                "pair" | "shorthand_property_identifier" => {
                    self.entry(member, decl, expected, path)
                }
                _ => self.member(member, decl, expected),
            }
        }
        self.frame.this = outer;
        self.out.set_inputs(decl, &spread);
        value
    }

    /// Of the types of a union, those that the literal's first word allows, as `type: "text"` does.
    fn discriminated(&mut self, node: Node, expected: ExprId) -> ExprId {
        let tags = node.children().filter(|_| expected != ExprId::UNKNOWN).filter_map(|member| {
            Some((
                key(member.field("key")),
                super::expressions::word(unwrapped(member.field("value")))?,
            ))
        });
        tags.take(2)
            .collect::<Vec<_>>()
            .into_iter()
            .fold(expected, |of, (name, word)| self.tagged(of, name, &word))
    }

    pub(super) fn tagged(&mut self, of: ExprId, name: &str, word: &str) -> ExprId {
        let name = self.out.name(name);
        let word = self.out.name(word);
        self.out.expr(Expr::Tagged(of, name, word))
    }

    fn entry(&mut self, node: Node, owner: DeclId, expected: ExprId, path: Option<&[&str]>) {
        let name = node.field("key").or(node);
        let written = node.field("value").or(node);
        let wanted = match name.kind() {
            "computed_property_name" => {
                self.each(name);
                if expected == ExprId::UNKNOWN {
                    expected
                } else {
                    self.out.expr(Expr::Index(expected))
                }
            }
            _ => {
                let field = self.out.member(expected, key(name));
                if path.is_none() && !name.is("number") {
                    self.out.mention(name.line(), key(name), field, Usage::Write);
                }
                if expected == ExprId::UNKNOWN { expected } else { field }
            }
        };
        let this = self.frame.this;
        let place = Place {
            owner: Some(owner),
            exported: true,
            this,
            expected: wanted,
            ..Place::new(name, node)
        };
        if is_definition(written) && !self.in_arguments {
            let value = self.field(place, written);
            return self.store(name, wanted, value);
        }
        let inner = path
            .filter(|path| path.len() + 1 < MAX_PART_DEPTH)
            .map(|path| [path, &[key(name)]].concat());
        let value = self.constant(written, wanted, inner.as_deref());
        self.store(name, wanted, value);
        // Data says nothing about calls, and tables of it can be huge.
        let is_read = path.is_some() || frameworks::reads(key(name));
        if !is_read && (value == ExprId::PRIMITIVE || written.is("template_string")) {
            return;
        }
        let value = if is_read { self.with_text(written, value) } else { value };
        let kind =
            if written == node && path.is_none() { DeclKind::Link } else { DeclKind::Variable };
        let decl = self.out.declare(kind, Some(owner), key(name), value);
        if let Some(path) = path {
            let body = if written.is("object") { written } else { node.absent() };
            let exported = self.out.enclosing().exported;
            Place { prefix: &path.join("."), exported, ..place }.part(
                self.out,
                SymbolKind::Field,
                body,
                decl,
            );
        }
    }

    fn store(&mut self, name: Node, field: ExprId, value: ExprId) {
        if field != ExprId::UNKNOWN {
            self.out.stored(name.line(), field, value);
        }
    }

    /// As [`Self::expecting`]. With a `path`, the keys of a literal that has no other type are
    /// parts.
    pub(super) fn constant(
        &mut self,
        node: Node,
        expected: ExprId,
        path: Option<&[&str]>,
    ) -> ExprId {
        let inner =
            if node.is("as_expression") && !node.nth(1).exists() { node.first() } else { node };
        match inner.kind() {
            "object" => self.object(inner, expected, path),
            // A table of pages holds their components so.
            "jsx_self_closing_element" => {
                let component = self.element(inner);
                self.out.built(ExprId::UNKNOWN, &[component])
            }
            "satisfies_expression" if path.is_some() => {
                let checked = self.type_of(inner.last());
                self.constant(inner.first(), checked, path)
            }
            "call_expression"
                if path.is_some() && inner.field("function").text() == "Object.freeze" =>
            {
                self.constant(inner.field("arguments").first(), expected, path)
            }
            _ => self.expecting(node, expected),
        }
    }
}
