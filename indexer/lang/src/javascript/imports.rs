//! Imports and exports, of ES modules and of CommonJS.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Decl, DeclKind, ExprId};
use rustc_hash::FxHashSet;

use super::definitions::{Place, is_definition};
use super::{Lower, key, string_content, unwrapped};
use crate::symbol::kind_of_variable;
use crate::syntax::Node;

/// Whether an expression is `require("x")` or a member of it.
pub(super) fn is_required(node: Node) -> bool {
    if node.is("member_expression") {
        is_required(node.field("object"))
    } else {
        node.field("function").text() == "require"
    }
}

/// Whether an `import` or `export` says that it takes types alone, so that the compiler erases it.
fn is_of_types(statement: Node) -> bool {
    let list = statement.child("import_clause").first().or(statement.child("export_clause"));
    let is_list = list.is("named_imports") || list.is("export_clause");
    statement.has("type")
        || is_list && list.first().exists() && list.children().all(|name| name.has("type"))
}

/// The names that a file uses other than as types.
pub(super) fn value_names(root: Node<'_>) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    let mut skipped = root.absent();
    for node in root.descendants() {
        match node.kind() {
            _ if skipped.contains(node) => {}
            "import_statement" | "type_query" | "nested_type_identifier" => skipped = node,
            "export_statement" if is_of_types(node) => skipped = node,
            "identifier" | "shorthand_property_identifier" => _ = names.insert(node.text()),
            _ => {}
        }
    }
    names
}

impl Lower<'_> {
    /// The module that a string names; unknown if it is no string.
    pub(super) fn module_named(
        &mut self,
        source: Node,
        exported: bool,
        is_deferred: bool,
    ) -> ExprId {
        let usage = if is_deferred { Usage::Deferred } else { Usage::Eager };
        self.module_used(source, exported, usage)
    }

    fn module_used(&mut self, source: Node, exported: bool, usage: Usage) -> ExprId {
        let Some(specifier) = string_content(source) else { return ExprId::UNKNOWN };
        let module = self.out.import(specifier);
        self.out.import_site(exported, usage, source.line(), specifier, module);
        module
    }

    pub(super) fn import(&mut self, node: Node) {
        let required = node.child("import_require_clause");
        let module = self.module_used(required.or(node).field("source"), false, self.loading(node));
        self.bind_alias(required.first().text(), module);
        for clause in node.child("import_clause").children() {
            match clause.kind() {
                "namespace_import" => self.bind(clause.first().text(), module),
                "identifier" => {
                    let value = self.out.member(module, "default");
                    self.out.mention(clause.line(), clause.text(), value, Usage::Import);
                    self.bind_alias(clause.text(), value);
                }
                _ => {
                    for specifier in clause.children() {
                        let value = self.imported(module, specifier.field("name"));
                        self.bind_alias(specifier.last().text(), value);
                    }
                }
            }
        }
    }

    /// TypeScript drops an import of which no name is used as a value, unless it is told not to.
    fn loading(&self, import: Node) -> Usage {
        let clause = import.child("import_clause");
        let is_unused = |values: &FxHashSet<&str>| {
            clause.exists() && clause.descendants().all(|name| !values.contains(name.text()))
        };
        match &self.value_names {
            _ if import.has("type") => Usage::Deferred,
            _ if is_of_types(import) => Usage::Type,
            Some(values) if is_unused(values) => Usage::Type,
            _ => Usage::Eager,
        }
    }

    fn bind_alias(&mut self, name: &str, value: ExprId) {
        self.out.alias(name, value);
        self.bind(name, value);
    }

    fn imported(&mut self, module: ExprId, name: Node) -> ExprId {
        let value = self.out.member(module, key(name));
        self.out.mention(name.line(), key(name), value, Usage::Import)
    }

    pub(super) fn export(&mut self, node: Node) {
        let declaration = node.field("declaration");
        let source = node.field("source");
        if self.declaration(declaration, node, true) {
            if node.has("default") {
                let value = self.local(declaration.field("name").text());
                self.link("default", value);
            }
            return;
        }
        if node.has("default") || node.has("=") {
            let value = node.field("value").or(node.last());
            let place =
                Place { statement: node, exported: true, ..Place::new(value.field("name"), value) };
            self.publish(if node.has("=") { Decl::WHOLE_MODULE } else { "default" }, place, value);
            return;
        }
        let module = self.module_named(source, true, is_of_types(node));
        if node.has("namespace_export") {
            self.link(key(node.child("namespace_export").first()), module);
        } else if node.has("*") {
            self.out.declare(DeclKind::Glob, Some(self.module), Decl::GLOB, module);
        }
        for specifier in node.child("export_clause").children() {
            let name = specifier.field("name");
            let value =
                if source.exists() { self.imported(module, name) } else { self.published(name) };
            self.link(key(specifier.last()), value);
        }
    }

    fn link(&mut self, name: &str, value: ExprId) {
        self.out.declare(DeclKind::Link, Some(self.module), name, value);
    }

    /// What a name means here once all declarations are known.
    fn local(&mut self, name: &str) -> ExprId {
        let name = self.out.name(name);
        self.out.bound_late(name)
    }

    /// As [`Self::local`], for a name that is exported away from its declaration.
    fn published(&mut self, name: Node) -> ExprId {
        self.published.push(self.out.name(name.text()));
        let value = self.local(name.text());
        self.out.mention_name(name.line(), name.text(), value, Usage::Import)
    }

    pub(super) fn export_name(&mut self, name: &str) {
        let value = self.local(name);
        self.link(name, value);
    }

    /// Exports the value of an expression under a name.
    pub(super) fn publish(&mut self, name: &str, place: Place, node: Node) -> ExprId {
        let value = if is_definition(node) {
            let decl = self.define(place, node);
            self.out.refer_to(decl)
        } else if node.is("identifier") {
            self.published(node)
        } else {
            let members = unwrapped(node).children().filter(|_| unwrapped(node).is("object"));
            let names = members
                .map(|member| member.field("value").or(member))
                .filter(|held| held.kind().ends_with("identifier"));
            self.published.extend(names.map(|name| self.out.name(name.text())));
            let value = self.expression(node);
            if place.name.exists() && place.name.text() == name && !is_required(node) {
                let decl = self.out.declare_variable(None, name, value, false);
                place.part(self.out, kind_of_variable(name), node.absent(), decl);
                self.out.refer_to(decl)
            } else {
                value
            }
        };
        self.link(name, value);
        value
    }

    pub(super) fn mark_published(&mut self) {
        for name in std::mem::take(&mut self.published) {
            if let Some(decl) = self.out.referent(self.out.bound(name))
                && let Some(symbol) = self.out.decl(decl).symbol
            {
                self.out.symbol(symbol).exported = true;
            }
        }
    }
}
