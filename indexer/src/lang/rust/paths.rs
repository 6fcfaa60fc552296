//! Paths, types and `use` trees.

use super::Lower;
use super::definitions::{attributes, is_for_another_system};
use crate::facts::{Decl, DeclKind, Expr, ExprId, Flags, Shape};
use crate::lang::syntax::Node;

/// What all the leaves of one `use` share.
#[derive(Clone, Copy)]
struct Use {
    is_public: bool,
    is_fallback: bool,
}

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
                let arguments = node.field("type_arguments").children().filter(|argument| !argument.is("lifetime"));
                let arguments: Vec<_> = arguments.map(|argument| self.type_of(argument)).collect();
                if !node.is("generic_function") {
                    self.out.mention(name.line(), name.text(), head);
                }
                (self.out.apply(head, &arguments), name)
            }
            "bracketed_type" | "qualified_type" => {
                let parts: Vec<_> = node.children().map(|part| self.type_of(part)).collect();
                (self.out.intersection(&parts), node.absent())
            }
            _ => {
                let name = self.out.name(node.text());
                (self.out.bound(name).unwrap_or_else(|| self.out.expr(Expr::Free(self.scope, name))), node)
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
        Some(if is_type { self.out.mention(name.line(), name.text(), value) } else { value })
    }

    pub(super) fn first_segment(&mut self, name: &str) -> ExprId {
        let module = self.out.expr(Expr::Decl(self.module));
        match name {
            "self" => module,
            "super" => self.segment(module, "super"),
            "crate" | "$crate" => self.out.import("crate"),
            _ => {
                let name = self.out.name(name);
                self.out.expr(Expr::Free(self.scope, name))
            }
        }
    }

    /// A value of the type that `node` names. A reference counts as what it refers to.
    pub(super) fn type_of(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "reference_type" | "pointer_type" | "type_binding" | "higher_ranked_trait_bound" => {
                self.type_of(node.field("type"))
            }
            "abstract_type" | "dynamic_type" => self.type_of(node.field("trait")),
            "never_type" => ExprId::NOTHING,
            "unit_type" => ExprId::PRIMITIVE,
            "type_identifier" if node.text() == "_" => ExprId::UNKNOWN,
            "type_identifier"
            | "scoped_type_identifier"
            | "generic_type"
            | "generic_type_with_turbofish"
            | "identifier"
            | "scoped_identifier"
            | "primitive_type"
            | "qualified_type" => {
                let (head, name) = self.path(node);
                if !node.is("primitive_type") {
                    self.out.mention(name.line(), name.text(), head);
                }
                self.out.typed(head, &[])
            }
            "array_type" => {
                self.expression(node.field("length"));
                let item = self.type_of(node.field("element"));
                self.out.container(Shape::List, &[item])
            }
            "function_type" => {
                let mut items = vec![self.type_of(node.field("return_type"))];
                items.extend(node.field("parameters").children().map(|parameter| self.type_of(parameter)));
                self.out.container(Shape::Callable, &items)
            }
            "tuple_type" | "bounded_type" | "trait_bounds" => {
                let parts: Vec<_> =
                    node.children().filter(|part| !part.is("lifetime")).map(|part| self.type_of(part)).collect();
                if node.is("tuple_type") && parts.len() > 1 {
                    self.out.container(Shape::Tuple, &parts)
                } else {
                    self.out.intersection(&parts)
                }
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// `use`, `extern crate`, or a `mod` whose body is another file.
    pub(super) fn import(&mut self, node: Node) {
        let shared = Use { is_public: node.has("visibility_modifier"), is_fallback: is_for_another_system(node) };
        if node.is("use_declaration") {
            return self.use_tree(node.field("argument"), None, "", shared);
        }
        let name = node.field("name").text();
        let explicit = attributes(node).find(|attribute| attribute.first().text() == "path");
        let specifier = match explicit {
            _ if !node.is("mod_item") => {
                if name == "self" {
                    "crate".to_owned()
                } else {
                    format!("::{name}")
                }
            }
            Some(attribute) => format!("path {}{}", self.folder, attribute.field("value").text().trim_matches('"')),
            None => format!("mod {}{}", self.folder, name.trim_start_matches("r#")),
        };
        let module = self.out.import(&specifier);
        self.out.import_site(shared.is_public, node.line(), name, module);
        self.link(DeclKind::Link, node.field("alias").or(node.field("name")).text(), module, shared);
    }

    fn link(&mut self, kind: DeclKind, name: &str, value: ExprId, shared: Use) {
        let decl = self.out.declare(kind, Some(self.scope), name, value);
        self.out.decl(decl).flags.set(Flags::PRIVATE, !shared.is_public);
        self.out.decl(decl).flags.set(Flags::FALLBACK, shared.is_fallback);
    }

    /// `base` is what the tree's paths continue, and `written` is how that is written.
    fn use_tree(&mut self, node: Node, base: Option<ExprId>, written: &str, shared: Use) {
        let path = match node.kind() {
            "scoped_use_list" | "use_as_clause" => node.field("path"),
            "use_wildcard" => node.first(),
            "use_list" => node.absent(),
            _ => node,
        };
        let (mut value, mut written) = (base, written.to_owned());
        for segment in path.text().split("::").map(str::trim).filter(|segment| !segment.is_empty()) {
            value = Some(match value {
                Some(value) if segment == "self" => value,
                Some(value) => self.segment(value, segment),
                None if path.text().starts_with("::") => self.out.import(&format!("::{segment}")),
                None => self.first_segment(segment),
            });
            if segment != "self" || written.is_empty() {
                written.extend([if written.is_empty() { "" } else { "::" }, segment]);
            }
        }
        if node.kind().ends_with("use_list") {
            let list = node.field("list").or(node);
            return list.children().for_each(|branch| self.use_tree(branch, value, &written, shared));
        }
        let (value, last) = (value.unwrap_or_default(), written.rsplit("::").next().unwrap_or_default());
        let is_module = node.is("use_wildcard") || path.text() == "self" || last.len() == written.len();
        let module = if is_module { &*written } else { written.rsplit_once("::").map_or("", |(module, _)| module) };
        self.out.import_site(shared.is_public, node.line(), module, value);
        self.out.mention_import(node.line(), last, value);
        if node.is("use_wildcard") {
            self.link(DeclKind::Glob, Decl::GLOB, value, shared);
        } else {
            self.link(
                DeclKind::Link,
                if node.is("use_as_clause") { node.field("alias").text() } else { last },
                value,
                shared,
            );
        }
    }
}
