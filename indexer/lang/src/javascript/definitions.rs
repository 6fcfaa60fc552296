//! Declarations, and the places that give functions and classes their names.

use almanac_format::graph::SymbolKind;
use almanac_resolve::facts::{Builder, DeclId, DeclKind, Expr, ExprId, Flags};

use super::{Lower, is_function, key, unwrapped};
use crate::symbol::Definition;
use crate::syntax::Node;

/// The place that gives a function or class its name.
#[derive(Clone, Copy)]
pub(super) struct Place<'t> {
    pub name: Node<'t>,
    pub prefix: &'t str,
    /// Where the signature starts.
    pub node: Node<'t>,
    pub statement: Node<'t>,
    pub owner: Option<DeclId>,
    pub exported: bool,
    /// What `this` means in a function that has its own.
    pub this: ExprId,
    /// The type that the place declares.
    pub expected: ExprId,
}

impl<'t> Place<'t> {
    pub fn new(name: Node<'t>, node: Node<'t>) -> Self {
        let unknown = ExprId::UNKNOWN;
        Self {
            name,
            prefix: "",
            node,
            statement: node,
            owner: None,
            exported: false,
            this: unknown,
            expected: unknown,
        }
    }

    pub fn part(self, out: &mut Builder, kind: SymbolKind, body: Node<'t>, decl: DeclId) {
        if self.name.exists() && !self.name.is("computed_property_name") {
            self.definition(kind, body).declare_part(out, decl);
        }
    }

    pub fn definition(self, kind: SymbolKind, body: Node<'t>) -> Definition<'t> {
        let Self { prefix, statement, exported, .. } = self;
        let name = if self.name.exists() { key(self.name) } else { "default" };
        Definition {
            name,
            prefix,
            statement,
            body,
            exported,
            ..Definition::named(kind, self.name, self.node)
        }
    }
}

pub(super) fn is_definition(node: Node) -> bool {
    is_function(unwrapped(node)) || unwrapped(node).is("class")
}

impl Lower<'_> {
    /// Lowers `node` if it is a declaration, and says whether it was.
    pub(super) fn declaration(&mut self, node: Node, statement: Node, exported: bool) -> bool {
        let place = Place { statement, exported, ..Place::new(node.field("name"), node) };
        let decl = match node.kind() {
            "function_declaration"
            | "generator_function_declaration"
            | "function_signature"
            | "class_declaration"
            | "abstract_class_declaration" => self.define(place, node),
            "interface_declaration" | "type_alias_declaration" => {
                self.type_declaration(place, node)
            }
            "enum_declaration" => self.enumeration(place, node),
            "internal_module" | "module" => self.namespace(place, node),
            "lexical_declaration" | "variable_declaration" => {
                self.variables(node, statement, exported);
                return true;
            }
            "ambient_declaration" if node.has("global") => {
                self.scoped(|lower| lower.globals(node.first()));
                return true;
            }
            "ambient_declaration" => return self.declaration(node.first(), statement, exported),
            _ => return false,
        };
        self.inherit_overload(place.name.text(), decl, node);
        self.bind_declaration(place.name.text(), decl);
        if exported && !statement.has("default") {
            self.export_name(place.name.text());
        }
        true
    }

    /// Lowers declarations that every file sees.
    pub(super) fn globals(&mut self, block: Node) {
        self.statements(block);
        for (name, value) in self.out.bindings_here() {
            let decl = self.out.declare(DeclKind::Link, None, "", value);
            self.out.decl(decl).name = name;
            self.out.decl(decl).flags.set(Flags::GLOBAL, true);
        }
    }

    /// Callers see the signatures above an implementation, and not what its body returns.
    fn inherit_overload(&mut self, name: &str, decl: DeclId, node: Node) {
        let name = self.out.name(name);
        if let Some(earlier) = self.out.referent(self.out.bound_here(name))
            && self.out.decl(earlier).flags.has(Flags::FALLBACK)
            && node.is("function_declaration")
        {
            let results = [self.out.decl(earlier).value, self.out.decl(decl).value];
            self.out.decl(decl).value = self.out.intersection(&results);
        }
    }

    fn is_only_a_type(&mut self, value: ExprId) -> bool {
        let Expr::Decl(decl) = self.out.get(value) else { return false };
        matches!(
            self.out.decl(decl).kind,
            DeclKind::Interface | DeclKind::TypeAlias | DeclKind::Module
        )
    }

    /// TypeScript lets a type or a namespace share its name with a value, and merges interfaces.
    fn bind_declaration(&mut self, name: &str, decl: DeclId) {
        let value = self.out.refer_to(decl);
        let key = self.out.name(name);
        let Some(earlier) = self.out.bound_here(key).filter(|_| self.is_only_a_type(value)) else {
            return self.bind(name, value);
        };
        let as_type = match self.out.decl(decl).kind {
            DeclKind::Interface | DeclKind::Module => {
                let parts = [self.out.typed(earlier, &[]), self.out.typed(value, &[])];
                self.out.intersection(&parts)
            }
            _ => value,
        };
        let either = self.out.expr(Expr::Either(earlier, as_type));
        self.out.bind(key, either);
    }

    pub(super) fn bind(&mut self, name: &str, value: ExprId) {
        let name = self.out.name(name);
        self.forget_proofs(name);
        let value = match self.out.bound_here(name) {
            Some(earlier) if self.is_only_a_type(earlier) => {
                self.out.expr(Expr::Either(value, earlier))
            }
            _ => value,
        };
        self.out.bind(name, value);
    }
}
