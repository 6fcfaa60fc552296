//! Namespaces, `using`, templates, and the scopes that they open.

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId, Flags, Name, ScopeKind};

use super::Lower;
use super::declarations::Written;
use super::declarators::{Declarator, last_name};
use crate::symbol::Definition;
use crate::syntax::Node;

/// Where what a repository adds to `std` goes, so that `std` itself stays a library's.
const ADDED_TO_STD: &str = "std.+";

impl Lower<'_> {
    /// The dotted path of a member of what is open.
    pub(super) fn path_to(&mut self, name: &str) -> Name {
        match self.out.text(self.at.path) {
            "" => self.out.name(name),
            _ if name.is_empty() => self.at.path,
            outer => self.out.name(&format!("{outer}.{name}")),
        }
    }

    pub(super) fn namespace(&mut self, node: Node) {
        let outer = self.at;
        let written = node.field("name");
        let names = [written].into_iter().chain(written.descendants());
        let names: Vec<_> = names.filter(|it| it.is("namespace_identifier")).collect();
        // The members of an inline namespace are also those of the one around it.
        for name in names.iter().filter(|_| !node.has("inline")) {
            let is_standard = self.at.path.is_empty() && name.text() == "std";
            self.at.path = self.path_to(if is_standard { ADDED_TO_STD } else { name.text() });
            let path = self.out.text(self.at.path).to_owned();
            let members = self.out.import(&path);
            self.at.namespace = self.out.namespace(&path);
            self.at.owner = self.at.namespace;
            self.at.scope = self.out.scope(self.at.scope, &[members]);
        }
        if let Some((&name, before)) = names.split_last() {
            let prefix = &before.iter().map(|it| it.text()).collect::<Vec<_>>().join(".");
            let definition = Definition::named(SymbolKind::Module, name, node);
            Definition { prefix, exported: true, ..definition }.open(self.out);
        }
        self.at.is_internal |= names.is_empty();
        self.each(node.field("body"));
        if names.is_empty() {
            // What an anonymous namespace uses is used after it too.
            self.at.is_internal = outer.is_internal;
        } else {
            self.close();
            self.at = outer;
        }
    }

    /// Goes where a name with these qualifiers is declared, and gives the last of them.
    pub(super) fn enter_qualifiers(&mut self, qualifiers: &[Node]) -> Option<ExprId> {
        let mut inner = None;
        let outside = self.at.scope;
        let mut scope = outside;
        for &qualifier in qualifiers {
            let name = last_name(qualifier);
            let head = self.qualifier(inner, qualifier);
            self.out.qualify(name.line(), name.text(), Usage::Receiver);
            let value = self.out.typed(head, &[]);
            scope = self.out.scope(scope, &[value]);
            self.at.path = self.path_to(name.text());
            self.at.this = Some(value);
            inner = Some(head);
        }
        self.at.scope = scope;
        inner
    }

    pub(super) fn using(&mut self, node: Node) {
        let written = node.last();
        let name = last_name(written);
        let (target, _) = self.named(written);
        if node.has("namespace") || node.has("enum") {
            return self.see(target);
        }
        self.out.mention(name.line(), name.text(), target, Usage::Import);
        // A class sees what it takes from a base anyway.
        if !self.at.is_in_type() {
            self.link(name.text(), target);
        }
    }

    pub(super) fn namespace_alias(&mut self, node: Node) {
        let written = node.last();
        let mut target = written.text().starts_with("::").then(|| self.out.import(""));
        let names = [written].into_iter().chain(written.descendants());
        for name in names.filter(|it| it.is("namespace_identifier")) {
            target = Some(self.qualifier(target, name));
        }
        self.link(node.field("name").text(), target.unwrap_or(ExprId::UNKNOWN));
    }

    fn link(&mut self, name: &str, target: ExprId) {
        if self.at.function.is_some() {
            self.at.scope = self.out.scope(self.at.scope, &[]);
        }
        let owner = if self.at.function.is_some() { self.at.scope } else { self.at.owner };
        self.out.declare(DeclKind::Link, Some(owner), name, target);
    }

    /// `using namespace`, whose names are on one level with those of the namespace that says so.
    fn see(&mut self, members: ExprId) {
        let current = *self.out.decl(self.at.scope);
        if self.is_header && self.at.function.is_none() && self.at.namespace == self.at.global {
            let shared = self.out.scope(DeclId::ROOT, &[members]);
            self.out.decl(shared).flags.set(Flags::GLOBAL, true);
        }
        self.at.scope = match self.out.get(current.value) {
            Expr::Decl(outer) if self.at.function.is_none() => {
                let seen = [self.out.items(current.inputs), &[members]].concat();
                self.out.scope(outer, &seen)
            }
            _ => self.out.scope(self.at.scope, &[members]),
        };
    }

    pub(super) fn template(&mut self, Written { node, statement }: Written) {
        self.out.enter(ScopeKind::Block);
        self.template_parameters(node.field("parameters"));
        self.each(node.child("requires_clause"));
        self.item(Written { node: node.last(), statement });
        self.generics.clear();
        self.out.leave();
    }

    pub(super) fn template_parameters(&mut self, list: Node) {
        self.generics.clear();
        for mut parameter in list.children() {
            if parameter.is("template_template_parameter_declaration") {
                parameter = parameter.last();
            }
            let name = if parameter.field("type").exists() {
                self.type_of(parameter.field("type"));
                Declarator::of(parameter.field("declarator")).name
            } else {
                parameter.field("name").or(parameter.first())
            };
            self.type_of(parameter.field("default_type").or(parameter.field("default_value")));
            let decl = self.out.declare_anonymous(DeclKind::TypeParameter);
            let value = self.out.refer_to(decl);
            self.out.bind_text(name.text(), value);
            self.generics.push(value);
        }
    }
}
