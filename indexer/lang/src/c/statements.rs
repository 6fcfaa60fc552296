//! Statements, and the locals that they bind.

use almanac_resolve::facts::{Expr, ExprId, ScopeKind};

use super::Lower;
use super::declarations::Written;
use super::declarators::{Declarator, has_word};
use crate::syntax::Node;

impl Lower<'_> {
    pub(super) fn each(&mut self, node: Node) {
        for child in node.children() {
            self.statement(child);
        }
    }

    pub(super) fn statement(&mut self, node: Node) {
        if !self.extracts.is_empty() {
            self.catch_up(node.line());
        }
        self.item(Written { node, statement: node });
    }

    pub(super) fn item(&mut self, written: Written) {
        let node = written.node;
        match node.kind() {
            "expression_statement" => _ = self.expression(node.first()),
            "declaration" | "field_declaration" => self.declaration(written),
            // The grammar takes a loop that a macro opens for one.
            "function_definition" if self.at.function.is_some() => self.each(node),
            "function_definition" => self.function(written, node.field("declarator"), None),
            "compound_statement" | "if_statement" | "for_statement" | "while_statement"
            | "switch_statement" => self.block(|this| this.each(node)),
            "return_statement" => self.returned(node.first()),
            "type_definition" => self.type_definition(written),
            "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
                self.lone_specifier(node, written.statement);
            }
            "alias_declaration" | "concept_definition" => self.alias(written),
            "template_declaration" => self.template(written),
            "namespace_definition" => self.namespace(node),
            "namespace_alias_definition" => self.namespace_alias(node),
            "using_declaration" => self.using(node),
            "friend_declaration" => self.friend(written),
            "linkage_specification" => self.item(Written { node: node.field("body"), ..written }),
            "field_initializer_list" => self.member_initialisers(node),
            "for_range_loop" => self.block(|this| this.range_loop(node)),
            "catch_clause" => self.block(|this| {
                let caught = node.field("parameters").first();
                this.local(caught, caught.field("declarator"), None);
                this.statement(node.field("body"));
            }),
            "declaration_list" | "case_statement" | "else_clause" | "labeled_statement"
            | "condition_clause" | "init_statement" | "ERROR" => self.each(node),
            _ => _ = self.expression(node),
        }
    }

    fn block(&mut self, lower: impl FnOnce(&mut Self)) {
        let scope = self.at.scope;
        self.out.enter(ScopeKind::Block);
        lower(self);
        self.out.leave();
        self.at.scope = scope;
    }

    fn returned(&mut self, node: Node) {
        let Some(function) = self.at.function else {
            self.expression(node);
            return;
        };
        let declared = self.out.decl(function).value;
        let value = self.initialiser(node, declared);
        if declared == ExprId::UNKNOWN && self.is_cpp {
            self.out.decl(function).value = value;
        }
    }

    fn range_loop(&mut self, node: Node) {
        self.each(node.field("initializer"));
        let range = self.expression(node.field("right"));
        let declarator = node.field("declarator");
        let declared = self.declared_type(node, declarator, None);
        let item = if declared == ExprId::UNKNOWN {
            self.out.expr(Expr::Element(range))
        } else {
            declared
        };
        self.bind_names(Declarator::of(declarator).name, item);
        self.statement(node.field("body"));
    }

    pub(super) fn local(&mut self, node: Node, declarator: Node, base: Option<ExprId>) {
        let named = Declarator::of(declarator);
        let is_prototype = named.function.exists() && !self.is_construction(&named);
        // These name what is defined elsewhere, and so hide nothing.
        if is_prototype || has_word(node, "extern") {
            self.declared_type(node, declarator, base);
            return;
        }
        // In `T *item = malloc(sizeof *item)`, the name is the new one already.
        self.bind_names(named.name, ExprId::UNKNOWN);
        let value = self.initialised(node, declarator, base);
        self.bind_names(named.name, value);
    }

    fn bind_names(&mut self, name: Node, value: ExprId) {
        if !name.is("structured_binding_declarator") {
            return self.bind_local(name.text(), value);
        }
        for (position, name) in (0..).zip(name.children()) {
            let item = self.out.expr(Expr::Nth(value, position));
            self.bind_local(name.text(), item);
        }
    }

    pub(super) fn bind_local(&mut self, name: &str, value: ExprId) {
        if !name.is_empty() {
            self.out.bind_text(name, value);
        }
    }
}
