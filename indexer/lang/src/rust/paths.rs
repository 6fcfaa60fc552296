//! Paths.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Expr, ExprId};

use super::Lower;
use crate::symbol::mention;
use crate::syntax::Node;

impl Lower<'_> {
    /// Lowers a path without noting a mention of its last name, and returns that name too.
    pub(super) fn path<'t>(&mut self, node: Node<'t>) -> (ExprId, Node<'t>) {
        match node.kind() {
            "scoped_identifier" | "scoped_type_identifier" => {
                let name = node.field("name").or(node.last());
                let value = match self.prefix(node.field("path")) {
                    Some(prefix) => self.segment(prefix, name.text()),
                    None => self.out.import(&format!("::{}", name.text())),
                };
                (value, name)
            }
            "generic_type" | "generic_type_with_turbofish" | "generic_function" => {
                let (head, name) = self.callee(node.first());
                let arguments = node
                    .field("type_arguments")
                    .children()
                    .filter(|argument| !argument.is("lifetime"));
                let arguments: Vec<_> = arguments.map(|argument| self.type_of(argument)).collect();
                if !node.is("generic_function") {
                    mention(self.out, node.first(), name, head, Usage::Type);
                }
                (self.out.apply(head, &arguments), name)
            }
            "bracketed_type" | "qualified_type" => {
                let parts: Vec<_> = node.children().map(|part| self.type_of(part)).collect();
                (self.out.intersection(&parts), node.absent())
            }
            _ => {
                let name = self.out.name(node.text());
                (
                    self.out
                        .bound(name)
                        .unwrap_or_else(|| self.out.expr(Expr::Free(self.scope, name))),
                    node,
                )
            }
        }
    }

    pub(super) fn segment(&mut self, of: ExprId, name: &str) -> ExprId {
        let name = self.out.name(name);
        self.out.expr(Expr::Path(of, name))
    }

    /// What stands before `::`, which no local can hide.
    pub(super) fn prefix(&mut self, node: Node) -> Option<ExprId> {
        if !node.exists() {
            return None;
        }
        if !node.first().exists() && !node.text().starts_with(char::is_uppercase) {
            return Some(self.first_segment(node.text()));
        }
        let (value, name) = self.path(node);
        let is_type = name.text().starts_with(char::is_uppercase);
        Some(if is_type && !node.kind().starts_with("generic") {
            mention(self.out, node, name, value, Usage::Type)
        } else {
            value
        })
    }

    pub(super) fn first_segment(&mut self, name: &str) -> ExprId {
        let module = self.out.refer_to(self.module);
        match name {
            "self" => module,
            "super" => self.segment(module, "super"),
            "crate" | "$crate" => self.out.import("crate"),
            _ => self.out.free(self.scope, name),
        }
    }
}
