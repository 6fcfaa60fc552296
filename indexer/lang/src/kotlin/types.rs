//! Types where they are named, type parameters and aliases.

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::ARRAY;
use almanac_resolve::facts::{DeclId, DeclKind, ExprId, Flags, Shape};
use rustc_hash::FxHashMap;

use super::{Kind, Lower, Owner, Shaped};
use crate::syntax::Node;

/// `Entry` in `Map.Entry<K, V>?`.
pub(super) fn type_name(node: Node<'_>) -> &str {
    match node.shape() {
        Kind::Wrapped | Kind::Result | Kind::Receiver => type_name(node.last()),
        Kind::FunctionType => "Function",
        _ => node.name(),
    }
}

impl<'t> Lower<'_, 't> {
    /// A value of the type that `node` names.
    pub(super) fn type_of(&mut self, node: Node<'t>) -> ExprId {
        self.type_used(node, Usage::Type)
    }

    pub(super) fn type_used(&mut self, node: Node<'t>, usage: Usage) -> ExprId {
        match node.shape() {
            Kind::Wrapped | Kind::Result | Kind::Receiver => {
                self.annotations(node, None);
                self.type_used(node.last(), usage)
            }
            Kind::Type if node.name() == "Nothing" => ExprId::NOTHING,
            Kind::Type => {
                let head = self.type_head(node, usage);
                let arguments = self.type_arguments(node);
                match node.name() {
                    ARRAY => self.out.container(Shape::List, &arguments),
                    _ => self.out.typed(head, &arguments),
                }
            }
            Kind::FunctionType => {
                let mut items = vec![self.type_of(node.the(Kind::Result))];
                items.extend(self.type_arguments(node));
                for receiver in node.all(Kind::Receiver) {
                    let receiver = self.type_of(receiver);
                    items.push(self.out.container(Shape::Receiver, &[receiver]));
                }
                self.out.container(Shape::Callable, &items)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// The type itself, without its arguments.
    pub(super) fn type_head(&mut self, node: Node<'t>, usage: Usage) -> ExprId {
        let name = node.name();
        let qualifier = node.the(Kind::Type);
        let head = if qualifier.exists() {
            let outer = self.type_head(qualifier, Usage::Type);
            self.type_arguments(qualifier);
            self.out.path(outer, name)
        } else if let Some(parameter) = self.type_parameter(name) {
            return parameter;
        } else {
            self.needs.note(name);
            self.out.free(self.place.types, name)
        };
        if self.notes_uses {
            self.out.mention(node.the(Kind::Name).line(), name, head, usage);
        }
        head
    }

    pub(super) fn type_parameter(&self, name: &str) -> Option<ExprId> {
        self.generics.iter().rev().find(|(known, _)| *known == name).map(|&(_, value)| value)
    }

    pub(super) fn type_arguments(&mut self, node: Node<'t>) -> Vec<ExprId> {
        node.the(Kind::TypeArguments).children().map(|argument| self.type_of(argument)).collect()
    }

    /// A value of a type of the standard library, by the name that Java has for it.
    pub(super) fn library_type(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let head = self.out.literal(name);
        self.out.typed(head, arguments)
    }

    /// Names them all first, since a bound may name any of them.
    pub(super) fn type_parameters(&mut self, node: Node<'t>, of: DeclId) -> Vec<ExprId> {
        let parameters = node.the(Kind::TypeParameters).all(Kind::Constraint);
        let mut decls = FxHashMap::default();
        let mut generics = Vec::new();
        for parameter in parameters.clone() {
            let decl = self.out.declare_anonymous(DeclKind::TypeParameter);
            let value = self.out.refer_to(decl);
            decls.insert(parameter.name(), decl);
            generics.push(value);
            self.generics.push((parameter.name(), value));
        }
        for constraint in parameters.chain(node.all(Kind::Constraint)) {
            self.annotations(constraint, None);
            let bound = constraint.the(Kind::Result);
            if let Some(&decl) = decls.get(constraint.name())
                && !matches!(type_name(bound), "" | "Any")
            {
                let bound = self.type_of(bound);
                self.out.add_inputs(decl, &[bound]);
            }
        }
        self.out.set_generics(of, &generics);
        generics
    }

    pub(super) fn alias(&mut self, node: Node<'t>, owner: &Owner<'t>) {
        owner.definition(SymbolKind::Type, node).open(self.out);
        let decl = self.out.declare_symbol(DeclKind::TypeAlias, Some(owner.of(node)));
        self.out.decl(decl).flags.set(Flags::FALLBACK, owner.fulfils(node));
        self.annotations(node, Some(decl));
        self.aliased(node, decl);
        self.out.close();
    }

    pub(super) fn aliased(&mut self, node: Node<'t>, decl: DeclId) {
        self.out.decl(decl).value = self.within(|this| {
            this.type_parameters(node, decl);
            this.type_of(node.the(Kind::Result))
        });
    }
}
