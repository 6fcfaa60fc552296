//! Types where they are named, and type parameters.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{DeclId, DeclKind, ExprId, Shape};

use super::Lower;
use crate::symbol::is_annotation;
use crate::syntax::Node;

/// `Entry` in `Map.Entry<K, V>[]`.
pub(super) fn type_name(node: Node) -> Node {
    match node.kind() {
        "generic_type" | "array_type" => type_name(node.first()),
        "scoped_type_identifier" | "scoped_identifier" | "annotated_type" => type_name(node.last()),
        _ => node,
    }
}

impl Lower<'_> {
    /// A value of the type that `node` names.
    pub(super) fn type_of(&mut self, node: Node) -> ExprId {
        self.type_used(node, Usage::Type)
    }

    pub(super) fn type_used(&mut self, node: Node, usage: Usage) -> ExprId {
        match node.kind() {
            "void_type" => ExprId::NOTHING,
            "integral_type" | "floating_point_type" | "boolean_type" => {
                self.out.literal(node.text())
            }
            "array_type" => {
                let item = self.type_of(node.field("element"));
                self.with_dimensions(item, node)
            }
            "annotated_type" | "wildcard" => {
                self.annotations(node, None);
                let is_bare = is_annotation(node.last());
                if is_bare { ExprId::UNKNOWN } else { self.type_used(node.last(), usage) }
            }
            "type_identifier" | "scoped_type_identifier" | "generic_type" | "identifier" => {
                let head = self.type_head(node);
                let name = type_name(node);
                self.out.mention_name(name.line(), name.text(), head, usage);
                let arguments = self.type_arguments(node.child("type_arguments"));
                self.out.typed(head, &arguments)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// The type itself, without its arguments, and without a mention of its last name.
    pub(super) fn type_head(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "generic_type" => self.type_head(node.first()),
            "annotated_type" => self.type_head(node.last()),
            "scoped_type_identifier" | "scoped_identifier" => {
                let named = self.in_package(node).unwrap_or_else(|| {
                    let outer = self.type_head(node.first());
                    let name = type_name(node.first());
                    self.out.mention_name(name.line(), name.text(), outer, Usage::Type);
                    self.type_arguments(node.first().child("type_arguments"));
                    self.out.path(outer, node.last().text())
                });
                self.out.alias(node.last().text(), named);
                named
            }
            _ => {
                let name = self.out.name(node.text());
                let local = self.local_types.contains(&name).then(|| self.out.bound(name));
                local.flatten().unwrap_or_else(|| self.out.free(self.scope, node.text()))
            }
        }
    }

    pub(super) fn type_arguments(&mut self, list: Node) -> Vec<ExprId> {
        list.children().map(|argument| self.type_of(argument)).collect()
    }

    /// An array for each pair of square brackets that `node` has.
    pub(super) fn with_dimensions(&mut self, item: ExprId, node: Node) -> ExprId {
        let count = |brackets: Node| match brackets.kind() {
            "dimensions" => brackets.text().matches('[').count(),
            _ => 1,
        };
        let count = node.fields("dimensions").map(count).sum();
        (0..count).fold(item, |item, _| self.out.container(Shape::List, &[item]))
    }

    /// A value of a type of `java.lang`, or one that a generator names.
    pub(super) fn library_type(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let head = self.out.literal(name);
        self.out.typed(head, arguments)
    }

    pub(super) fn bind_type(&mut self, name: &str, decl: DeclId) -> ExprId {
        let name = self.out.name(name);
        let value = self.out.refer_to(decl);
        self.local_types.insert(name);
        self.out.bind(name, value);
        value
    }

    /// Binds them all first, since a bound may name any of them.
    pub(super) fn type_parameters(&mut self, list: Node, of: DeclId) -> Vec<ExprId> {
        let mut decls = Vec::new();
        let mut generics = Vec::new();
        for parameter in list.children() {
            let decl = self.out.declare_anonymous(DeclKind::TypeParameter);
            decls.push(decl);
            generics.push(self.bind_type(parameter.child("type_identifier").text(), decl));
        }
        for (parameter, decl) in list.children().zip(decls) {
            self.annotations(parameter, None);
            let bounds = self.type_arguments(parameter.child("type_bound"));
            self.out.set_inputs(decl, &bounds);
        }
        self.out.set_generics(of, &generics);
        generics
    }
}
