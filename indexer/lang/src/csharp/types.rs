//! Types where they are named, and type parameters.

use std::borrow::Cow;

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Decl, DeclId, DeclKind, ExprId, Shape};

use super::conversions::{MATRIX, of_keyword};
use super::{Lower, spelling};
use crate::syntax::Node;

/// `Entry` in `Map<K, V>.Entry<T>[]?`.
pub(super) fn type_name(node: Node) -> Node {
    match node.kind() {
        "generic_name" => node.first(),
        "qualified_name" | "alias_qualified_name" | "member_access_expression" => {
            type_name(node.field("name"))
        }
        _ if node.field("type").exists() => type_name(node.field("type")),
        _ => node,
    }
}

/// A namespace's name, without blanks and `global::`.
pub(super) fn dotted(name: Node) -> String {
    let all = std::iter::once(name).chain(name.descendants());
    let parts = all.filter(|part| part.is("identifier") && part.role() != "alias");
    parts.map(spelling).collect::<Vec<_>>().join(".")
}

/// The name of a type as it is declared, with the number of its parameters.
fn declared_name<'t>(name: Node<'t>) -> Cow<'t, str> {
    let list = name.child("type_argument_list");
    // `Map<,>` lists none.
    let count = if list.first().exists() {
        list.children().count()
    } else {
        list.text().matches(['<', ',']).count()
    };
    Decl::generic(spelling(type_name(name)), count)
}

impl Lower<'_> {
    /// A value of the type that `node` names.
    pub(super) fn type_of(&mut self, node: Node) -> ExprId {
        self.type_used(node, Usage::Type)
    }

    /// `None` if it is left to be inferred.
    pub(super) fn declared_type(&mut self, node: Node) -> Option<ExprId> {
        (node.exists() && type_name(node).text() != "var").then(|| self.type_of(node))
    }

    pub(super) fn type_used(&mut self, node: Node, usage: Usage) -> ExprId {
        match node.kind() {
            "predefined_type" if node.text() == "void" => ExprId::NOTHING,
            "predefined_type" => self.out.literal(of_keyword(node.text())),
            "nullable_type" | "pointer_type" | "ref_type" | "scoped_type" => {
                self.type_used(node.field("type"), usage)
            }
            "array_type" => {
                let item = self.type_of(node.field("type"));
                self.each(node.field("rank"));
                match node.field("rank").text().contains(',') {
                    true => self.library_type(MATRIX, &[item]),
                    false => self.out.container(Shape::List, &[item]),
                }
            }
            "tuple_type" => {
                let element = |it: Node| {
                    (self.out.name(spelling(it.field("name"))), self.type_of(it.field("type")))
                };
                let elements: Vec<_> = node.children().map(element).collect();
                self.tuple(&elements)
            }
            "identifier" if node.text() == "dynamic" => ExprId::UNKNOWN,
            "identifier" if let Some(parameter) = self.type_parameter(node) => parameter,
            "identifier"
            | "generic_name"
            | "qualified_name"
            | "alias_qualified_name"
            | "member_access_expression" => {
                let head = self.type_head(node);
                let name = type_name(node);
                self.out.mention(name.line(), spelling(name), head, usage);
                let arguments = self.type_arguments(node.field("name").or(node));
                self.out.typed(head, &arguments)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    pub(super) fn type_parameter(&mut self, name: Node) -> Option<ExprId> {
        self.type_parameters.last()?;
        let name = self.out.name(spelling(name));
        self.type_parameters.iter().rev().find(|it| it.0 == name).map(|it| it.1)
    }

    /// The type itself, without its arguments, and without a mention of its last name.
    pub(super) fn type_head(&mut self, node: Node) -> ExprId {
        self.head_called(node, &declared_name(node.field("name").or(node)))
    }

    /// As [`Self::type_head`], with another last name.
    pub(super) fn head_called(&mut self, node: Node, name: &str) -> ExprId {
        let outer = match node.kind() {
            "alias_qualified_name" => self.out.import(""),
            "qualified_name" | "member_access_expression" => {
                let qualifier = node.first();
                let outer = self.type_head(qualifier);
                let name = type_name(qualifier);
                self.type_arguments(qualifier.field("name").or(qualifier));
                self.out.mention(name.line(), spelling(name), outer, Usage::Type)
            }
            _ => return self.out.free(self.scope, name),
        };
        self.out.path(outer, name)
    }

    /// Those of a simple name.
    pub(super) fn type_arguments(&mut self, name: Node) -> Vec<ExprId> {
        name.child("type_argument_list").children().map(|argument| self.type_of(argument)).collect()
    }

    /// `named`, with the type arguments of a simple name if it has any.
    pub(super) fn applied(&mut self, named: ExprId, name: Node) -> ExprId {
        let arguments = self.type_arguments(name);
        if arguments.is_empty() { named } else { self.out.apply(named, &arguments) }
    }

    pub(super) fn library_type(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let head = self.out.literal(name);
        self.out.typed(head, arguments)
    }

    /// Brings those of a declaration into scope, until the caller truncates the list. They are
    /// bound first, since a constraint may name any of them.
    pub(super) fn declare_type_parameters(&mut self, node: Node) -> Vec<ExprId> {
        let mut generics = Vec::new();
        for parameter in node.child("type_parameter_list").children() {
            let name = spelling(parameter.field("name"));
            let decl = self.out.declare(DeclKind::TypeParameter, None, name, ExprId::UNKNOWN);
            let value = self.out.refer_to(decl);
            self.type_parameters.push((self.out.name(name), value));
            self.attributes(parameter, None);
            generics.push(value);
        }
        for clause in node.children().filter(|it| it.is("type_parameter_constraints_clause")) {
            let is_type = |it: &Node| it.exists() && !matches!(it.text(), "notnull" | "unmanaged");
            let written = clause.children().map(|it| it.field("type")).filter(is_type);
            let bounds: Vec<_> = written.map(|bound| self.type_of(bound)).collect();
            let parameter = self.type_parameter(clause.first());
            let decl: Option<DeclId> = self.out.referent(parameter);
            decl.into_iter().for_each(|decl| self.out.set_inputs(decl, &bounds));
        }
        generics
    }
}
