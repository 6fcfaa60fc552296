//! Statements and the locals that they bind.

use almanac_resolve::facts::{Expr, ExprId, ScopeKind};

use super::{Lower, spelling};
use crate::syntax::Node;

impl Lower<'_> {
    pub(super) fn each(&mut self, node: Node) {
        for child in node.children() {
            self.expression(child);
        }
    }

    /// They are the body of a program's `Main`, and belong to the file.
    pub(super) fn top_level_statements(&mut self, root: Node) {
        let statements = root.children().filter(|it| it.is("global_statement")).map(Node::first);
        if statements.clone().next().is_some() {
            self.out.reached_by("the runtime");
            self.block(statements);
        }
    }

    /// A local function can be called before it is declared.
    fn block<'t>(&mut self, statements: impl Iterator<Item = Node<'t>> + Clone) {
        let around = self.scope;
        if statements.clone().any(|it| it.is("local_function_statement")) {
            self.scope = self.out.scope(around, &[]);
        }
        self.out.enter(ScopeKind::Block);
        statements.for_each(|statement| _ = self.expression(statement));
        self.out.leave();
        self.scope = around;
    }

    /// Anything that has no value.
    pub(super) fn statement(&mut self, node: Node) {
        match node.kind() {
            "modifier"
            | "break_statement"
            | "continue_statement"
            | "interpolation_format_clause" => {}
            "goto_statement" if !node.has("case") => {}
            "labeled_statement" => _ = self.expression(node.last()),
            "local_function_statement" => self.local_function(node, self.scope),
            "variable_declaration" => self.locals(node),
            "catch_declaration" => {
                let caught = self.type_of(node.field("type"));
                self.bind(node.field("name"), caught);
            }
            "foreach_statement" => {
                let declared = self.declared_type(node.field("type"));
                let source = self.expression(node.field("right"));
                let item = declared.unwrap_or_else(|| self.out.expr(Expr::Element(source)));
                self.out.enter(ScopeKind::Block);
                match node.field("left") {
                    name if name.is("identifier") => self.bind(name, item),
                    targets => _ = self.assign(targets, item),
                }
                self.expression(node.field("body"));
                self.out.leave();
            }
            "return_statement" if node.first().exists() => {
                let value = self.expecting(node.first(), self.body.wanted);
                self.body.returned.push(value);
            }
            "yield_statement" => {
                let item = self.out.expr(Expr::Element(self.body.wanted));
                self.expecting(node.first(), item);
            }
            "switch_statement" => self.switch(node),
            "block" | "for_statement" | "catch_clause" | "using_statement" | "fixed_statement"
            | "while_statement" => self.block(node.children()),
            "attribute_list" => self.attribute_list(node, None),
            _ => self.each(node),
        }
    }

    pub(super) fn bind(&mut self, name: Node, value: ExprId) {
        if name.exists() {
            self.out.bind_text(spelling(name), value);
        }
    }

    fn locals(&mut self, node: Node) {
        let declared = self.declared_type(node.field("type"));
        for declarator in node.children().filter(|it| it.is("variable_declarator")) {
            let written = if declarator.has("=") { declarator.last() } else { node.absent() };
            let initial = self.expecting(written, declared.unwrap_or_default());
            // A path or a router is followed behind its declared type.
            let is_followed = self.out.is_string(initial) || written.is("invocation_expression");
            let value = match declared {
                Some(declared) if is_followed => self.out.built(declared, &[initial]),
                _ => declared.unwrap_or(initial),
            };
            self.bind(declarator.field("name"), value);
        }
    }

    fn switch(&mut self, node: Node) {
        let subject = self.expression(node.field("value"));
        self.out.enter(ScopeKind::Block);
        for part in node.field("body").children().flat_map(Node::children) {
            self.pattern(part, subject);
        }
        self.out.leave();
    }
}
