//! Statements, patterns and the locals that they bind.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{DeclId, Expr, ExprId, ScopeKind};

use super::Lower;
use super::classes::kind_of_type;
use crate::syntax::Node;

impl Lower<'_> {
    pub(super) fn each(&mut self, node: Node) {
        for child in node.children() {
            self.expression(child);
        }
    }

    /// Anything that has no value.
    pub(super) fn statement(&mut self, node: Node) {
        match node.kind() {
            "import_declaration" | "break_statement" | "continue_statement" => {}
            "package_declaration" => self.annotations(node, None),
            "module_declaration" => self.module(node),
            "labeled_statement" => _ = self.expression(node.last()),
            "local_variable_declaration" => {
                self.annotations(node, None);
                let declared = self.declared_type(node.field("type"));
                node.fields("declarator").for_each(|it| self.local(it, declared));
            }
            "resource" if node.field("name").exists() => {
                let declared = self.declared_type(node.field("type"));
                self.local(node, declared);
            }
            "catch_formal_parameter" => {
                let types = self.type_arguments(node.child("catch_type"));
                let caught =
                    if let [only] = types[..] { only } else { self.out.literal("Throwable") };
                self.out.bind_text(node.field("name").text(), caught);
            }
            "enhanced_for_statement" => {
                let declared = self.declared_type(node.field("type"));
                let source = self.expression(node.field("value"));
                let item = match declared {
                    Some(declared) => self.with_dimensions(declared, node),
                    None => self.out.expr(Expr::Element(source)),
                };
                self.out.enter(ScopeKind::Block);
                self.out.bind_text(node.field("name").text(), item);
                self.expression(node.field("body"));
                self.out.leave();
            }
            "return_statement" => {
                let value = self.expecting(node.first(), self.results.wanted);
                self.results.returned.push(value);
            }
            "yield_statement" => {
                let value = self.expression(node.first());
                self.results.yielded.push(value);
            }
            "block"
            | "constructor_body"
            | "for_statement"
            | "catch_clause"
            | "try_with_resources_statement" => {
                self.out.enter(ScopeKind::Block);
                self.each(node);
                self.out.leave();
            }
            _ if let Some(kind) = kind_of_type(node) => self.named_type(kind, node, None),
            _ => self.each(node),
        }
    }

    /// Only its services name types.
    fn module(&mut self, node: Node) {
        let directives = node.field("body").children();
        let services = directives.filter(|it| it.has("provides") || it.has("uses"));
        for name in services.flat_map(Node::children) {
            let named = self.type_head(name);
            let last = name.field("name").or(name);
            self.out.mention(last.line(), last.text(), named, Usage::Type);
        }
    }

    /// `None` if it is left to be inferred.
    pub(super) fn declared_type(&mut self, written: Node) -> Option<ExprId> {
        let is_inferred = written.text() == "var" || self.has_lombok && written.text() == "val";
        (!is_inferred).then(|| self.type_of(written))
    }

    fn local(&mut self, declarator: Node, declared: Option<ExprId>) {
        let declared = declared.map(|item| self.with_dimensions(item, declarator));
        let initial = self.expecting(declarator.field("value"), declared.unwrap_or_default());
        self.out.bind_text(declarator.field("name").text(), declared.unwrap_or(initial));
    }

    pub(super) fn switch(&mut self, node: Node, wanted: ExprId) -> ExprId {
        let subject = self.expression(node.field("condition"));
        // A label may be a constant of the subject's enum.
        let labels = self.out.scope(self.scope, &[subject]);
        let outer = std::mem::take(&mut self.results.yielded);
        self.out.enter(ScopeKind::Block);
        for case in node.field("body").children() {
            for part in case.children() {
                if part.is("switch_label") {
                    part.children().for_each(|label| self.label(label, labels));
                } else if case.is("switch_rule") && part.is("expression_statement") {
                    let value = self.expecting(part.first(), wanted);
                    self.results.yielded.push(value);
                } else {
                    self.expression(part);
                }
            }
        }
        self.out.leave();
        let yielded = std::mem::replace(&mut self.results.yielded, outer);
        self.out.union(&yielded)
    }

    fn label(&mut self, label: Node, scope: DeclId) {
        match label.kind() {
            "identifier" => {
                let constant = self.out.free(scope, label.text());
                self.out.mention(label.line(), label.text(), constant, Usage::Read);
            }
            "pattern" => self.pattern(label.first()),
            _ => _ = self.expression(label),
        }
    }

    /// Its names stay bound to the end of the block, since the flow decides where they hold.
    pub(super) fn pattern(&mut self, node: Node) {
        let value = self.declared_type(node.first()).unwrap_or_default();
        if node.is("record_pattern") {
            node.child("record_pattern_body").children().for_each(|part| self.pattern(part));
        } else {
            self.out.bind_text(node.last().text(), value);
        }
    }
}
