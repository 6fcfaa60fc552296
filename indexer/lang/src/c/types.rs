//! Types as they are written. A pointer is a list of what it points to, and a reference is what it
//! refers to.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{DeclKind, Expr, ExprId, Shape};

use super::Lower;
use super::declarators::{has_word, inner, last_name, parameters};
use crate::symbol::mention;
use crate::syntax::Node;

impl Lower<'_> {
    pub(super) fn type_of(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "" | "auto" | "placeholder_type_specifier" => ExprId::UNKNOWN,
            "primitive_type" => self.out.literal(node.text()),
            "sized_type_specifier" => {
                let words = ["double", "char", "unsigned", "long", "short"];
                let word = words.into_iter().find(|word| node.text().contains(word));
                self.out.literal(word.unwrap_or("int"))
            }
            "type_descriptor"
            | "parameter_declaration"
            | "optional_parameter_declaration"
            | "variadic_parameter_declaration" => {
                let base = self.specified(node);
                self.wrapped(base, node.field("declarator"), node.absent())
            }
            "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
                match node.field("body").exists() {
                    true => self.record(node, node, node.absent()),
                    false => self.tagged(node.field("name")),
                }
            }
            "dependent_type" | "trailing_return_type" | "parameter_pack_expansion" => {
                self.type_of(node.first())
            }
            "decltype" => self.expression(node.first()),
            "type_identifier" | "qualified_identifier" | "template_type" => {
                let (head, arguments) = self.named(node);
                let name = last_name(node);
                mention(self.out, node, name, head, Usage::Type);
                self.instance(head, &arguments)
            }
            _ => self.expression(node),
        }
    }

    /// The type that a declaration starts with.
    pub(super) fn specified(&mut self, declaration: Node) -> ExprId {
        let value = self.type_of(declaration.field("type"));
        self.qualified(declaration, value)
    }

    /// `value`, as a constant if a declaration says so and methods may care.
    pub(super) fn qualified(&mut self, declaration: Node, value: ExprId) -> ExprId {
        let may_have_methods =
            !value.is_trivial() && !matches!(self.out.get(value), Expr::Literal(_));
        if self.is_cpp && may_have_methods && has_word(declaration, "const") {
            return self.out.expr(Expr::Constant(value));
        }
        value
    }

    /// A value of the type `head`.
    pub(super) fn instance(&mut self, head: ExprId, arguments: &[ExprId]) -> ExprId {
        match self.out.referent(Some(head)).map(|decl| self.out.decl(decl).kind) {
            Some(DeclKind::TypeParameter) => head,
            _ => self.out.typed(head, arguments),
        }
    }

    /// The name after `struct`, which no variable hides.
    fn tagged(&mut self, name: Node) -> ExprId {
        if !name.is("type_identifier") {
            return self.type_of(name);
        }
        let local = self.has_local_tags.then(|| self.out.name(&tag_key(name.text())));
        let local = local.and_then(|key| self.out.bound(key));
        let head = local.unwrap_or_else(|| self.out.free(self.at.scope, name.text()));
        self.out.mention(name.line(), name.text(), head, Usage::Type);
        self.out.typed(head, &[])
    }

    /// What a name or a path means, and its template arguments. Only its last name is not
    /// mentioned.
    pub(super) fn named(&mut self, node: Node) -> (ExprId, Vec<ExprId>) {
        let mut outer = None;
        let mut node = node;
        while node.is("qualified_identifier") {
            let scope = node.field("scope");
            outer = Some(match scope.kind() {
                "" => self.out.import(""),
                "decltype" => self.type_of(scope),
                _ => self.qualifier(outer, scope),
            });
            node = inner(node);
        }
        (self.step(outer, last_name(node).text()), self.template_arguments(node))
    }

    /// What stands before a `::`, inside `outer`.
    pub(super) fn qualifier(&mut self, outer: Option<ExprId>, scope: Node) -> ExprId {
        let name = last_name(scope);
        if outer.is_none() && name.text() == "std" {
            return self.out.import("std");
        }
        let mut head = self.step(outer, name.text());
        // No variable hides a namespace or a class.
        if outer.is_none() && self.out.referent(Some(head)).is_none() {
            head = self.out.free(self.at.scope, name.text());
        }
        self.out.mention(name.line(), name.text(), head, Usage::Type);
        let arguments = self.template_arguments(scope);
        if arguments.is_empty() { head } else { self.out.typed(head, &arguments) }
    }

    fn step(&mut self, outer: Option<ExprId>, name: &str) -> ExprId {
        match outer {
            Some(outer) => self.out.path(outer, name),
            None => self.lone(name),
        }
    }

    pub(super) fn lone(&mut self, name: &str) -> ExprId {
        if let Some(&Some(latest)) = self.redefined.get(name) {
            return self.out.refer_to(latest);
        }
        let name = self.out.name(name);
        self.out.bound(name).unwrap_or_else(|| self.out.expr(Expr::Free(self.at.scope, name)))
    }

    pub(super) fn template_arguments(&mut self, node: Node) -> Vec<ExprId> {
        let node = if node.is("dependent_name") { node.last() } else { node };
        node.field("arguments").children().map(|argument| self.type_of(argument)).collect()
    }

    /// The type that a declarator makes of `base`, up to the declarator `until`.
    pub(super) fn wrapped(&mut self, base: ExprId, mut node: Node, until: Node) -> ExprId {
        let mut value = base;
        while node.exists() && node != until {
            match node.kind().trim_start_matches("abstract_") {
                "pointer_declarator" => value = self.pointer(value),
                "array_declarator" => {
                    self.expression(node.field("size"));
                    value = self.pointer(value);
                }
                "function_declarator" => {
                    let inputs = parameters(node).map(|parameter| self.type_of(parameter));
                    let items: Vec<_> = [value].into_iter().chain(inputs).collect();
                    value = self.out.container(Shape::Callable, &items);
                }
                _ => {}
            }
            node = inner(node);
        }
        value
    }

    pub(super) fn pointer(&mut self, to: ExprId) -> ExprId {
        match self.out.get(to) {
            Expr::Container(Shape::Callable, _) | Expr::Unknown => to,
            Expr::Literal(name) if self.out.text(name) == "char" => self.out.literal("char*"),
            Expr::Literal(name) if self.out.text(name) == "void" => self.out.literal("void*"),
            _ => self.out.container(Shape::List, &[to]),
        }
    }

    /// What a pointer, an iterator or an optional leads to.
    pub(super) fn pointee(&mut self, of: ExprId) -> ExprId {
        match self.out.get(of) {
            Expr::Container(Shape::List, items) => self.out.items(items)[0],
            Expr::Literal(name) if self.out.text(name) == "char*" => self.out.literal("char"),
            Expr::Unknown | Expr::Container(Shape::Callable, _) => of,
            _ => self.out.expr(Expr::Element(of)),
        }
    }
}

/// The name to which a function's own `struct` is bound beside its variables.
pub(super) fn tag_key(name: &str) -> String {
    format!("struct {name}")
}
