//! Types, where they are declared and where they are named.

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{DeclId, DeclKind, ExprId, Flags, ScopeKind, Shape};

use super::Lower;
use crate::symbol::Definition;
use crate::syntax::Node;

/// The name in `*pkg.Name[T]`.
pub(super) fn type_name(node: Node) -> Node {
    match node.kind() {
        "pointer_type" | "parenthesized_type" | "generic_type" => type_name(node.first()),
        _ => node.field("name").or(node),
    }
}

impl Lower<'_> {
    pub(super) fn type_declaration(&mut self, spec: Node, declaration: Node) {
        let name = spec.field("name");
        let written = spec.field("type");
        let (kind, decl_kind, body) = match written.kind() {
            _ if spec.is("type_alias") => (SymbolKind::Type, DeclKind::TypeAlias, spec.absent()),
            "struct_type" => (SymbolKind::Struct, DeclKind::Type, written.first()),
            "interface_type" => (SymbolKind::Interface, DeclKind::Interface, written),
            _ => (SymbolKind::Type, DeclKind::Type, spec.absent()),
        };
        self.open(Definition { body, ..Self::definition(kind, name, spec, declaration) });
        if kind == SymbolKind::Interface {
            let signature = self.out.enclosing().signature;
            self.out.enclosing().signature =
                self.out.name(&format!("{} interface", self.out.text(signature)));
        }
        let decl =
            self.out.declare_symbol(decl_kind, self.function.is_none().then_some(DeclId::ROOT));
        self.out.decl(decl).flags.set(Flags::STRUCTURAL, decl_kind == DeclKind::Interface);
        if self.function.is_some() {
            let value = self.out.refer_to(decl);
            self.bind(name.text(), value);
        }
        self.out.enter(ScopeKind::Block);
        self.type_parameters(spec.field("type_parameters"), decl);
        if body.exists() {
            let bases = self.members(body, decl);
            self.out.set_bases(&bases);
        } else {
            self.out.decl(decl).value = self.type_of(written);
        }
        self.out.leave();
        self.out.close();
    }

    /// Declares the fields of a struct or the methods of an interface, and returns what it embeds,
    /// as written.
    fn members<'t>(&mut self, body: Node<'t>, owner: DeclId) -> Vec<&'t str> {
        let mut bases = Vec::new();
        let mut written = Vec::new();
        for member in body.children() {
            if member.is("method_elem") {
                self.open(Definition::of(SymbolKind::Method, member));
                let decl = self.out.declare_symbol(DeclKind::Function, Some(owner));
                self.out.enclosing().parameters = self.function(member, decl);
                self.out.close();
                continue;
            }
            let node = member.field("type").or(member);
            let value = self.type_of(node);
            if !member.field("name").exists() {
                bases.push(value);
                let name = type_name(if node.is("type_elem") { node.first() } else { node });
                self.out.qualify(name.line(), name.text(), Usage::Inheritance);
                written.push(node.text());
            }
            let embedded = (member.is("field_declaration") && !member.field("name").exists())
                .then(|| type_name(node));
            for name in member.fields("name").chain(embedded) {
                let field = self.out.declare_variable(Some(owner), name.text(), value, true);
                // The rows of a function's own table are used nowhere else.
                if self.function.is_none() || self.out.decl(owner).symbol.is_some() {
                    let exported = name.text().starts_with(char::is_uppercase);
                    let body = if node.is("struct_type") { node.first() } else { node.absent() };
                    Definition {
                        exported,
                        body,
                        ..Definition::named(SymbolKind::Field, name, member)
                    }
                    .declare_part(self.out, field);
                }
            }
        }
        self.out.set_inputs(owner, &bases);
        written
    }

    pub(super) fn type_parameter(&mut self, name: &str) -> (DeclId, ExprId) {
        let decl = self.out.declare_anonymous(DeclKind::TypeParameter);
        let value = self.out.refer_to(decl);
        self.bind(name, value);
        (decl, value)
    }

    pub(super) fn type_parameters(&mut self, list: Node, of: DeclId) {
        let named = list
            .children()
            .flat_map(|group| group.fields("name").map(move |name| (name, group.field("type"))));
        let declared: Vec<_> =
            named.map(|(name, bound)| (self.type_parameter(name.text()), bound)).collect();
        for &((decl, _), bound) in &declared {
            let bound = self.type_of(bound);
            self.out.set_inputs(decl, &[bound]);
        }
        let generics: Vec<_> = declared.iter().map(|&((_, value), _)| value).collect();
        self.out.set_generics(of, &generics);
    }

    /// A value of the type that `node` names. A pointer counts as what it points to.
    pub(super) fn type_of(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "pointer_type" | "parenthesized_type" | "negated_type" => self.type_of(node.first()),
            "type_elem" | "type_constraint" => {
                let terms: Vec<_> = node.children().map(|term| self.type_of(term)).collect();
                if let [only] = terms[..] { only } else { ExprId::PRIMITIVE }
            }
            "slice_type" | "array_type" | "implicit_length_array_type" | "channel_type" => {
                self.expression(node.field("length"));
                let item = self.type_of(node.last());
                self.out.container(
                    if node.is("channel_type") { Shape::Stream } else { Shape::List },
                    &[item],
                )
            }
            "map_type" => {
                let items = [self.type_of(node.field("key")), self.type_of(node.field("value"))];
                self.out.container(Shape::Map, &items)
            }
            "function_type" => {
                let mut items = vec![self.result(node.field("result")).0];
                items.extend(
                    self.parameters(node.field("parameters")).into_iter().map(|(_, value)| value),
                );
                self.out.container(Shape::Callable, &items)
            }
            "interface_type" if !node.first().exists() => ExprId::UNKNOWN,
            "struct_type" if !node.first().first().exists() => ExprId::PRIMITIVE,
            "struct_type" | "interface_type" => {
                let is_struct = node.is("struct_type");
                let kind = if is_struct { DeclKind::Type } else { DeclKind::Interface };
                let decl = self.out.declare_anonymous(kind);
                self.out.decl(decl).flags.set(Flags::STRUCTURAL, !is_struct);
                self.members(if is_struct { node.first() } else { node }, decl);
                self.out.instance(decl)
            }
            "type_identifier" | "qualified_type" | "generic_type" => {
                let head = self.expression(node);
                self.out.typed(head, &[])
            }
            _ => ExprId::UNKNOWN,
        }
    }
}
