//! Classes, interfaces, enums and records, with and without a name.

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId, Flags, ScopeKind};

use super::{Lower, has_modifier, javadoc};
use crate::symbol::Definition;
use crate::syntax::Node;

/// The type whose members are being lowered.
#[derive(Clone, Copy)]
pub(super) struct Class<'t> {
    pub decl: DeclId,
    /// Absent if it has no name.
    pub node: Node<'t>,
    pub body: Node<'t>,
    /// A value of it.
    pub instance: ExprId,
    /// What stands for it in the ids of its members, if it is no symbol itself.
    pub prefix: &'t str,
    pub is_interface: bool,
    pub is_exported: bool,
}

impl<'t> Class<'t> {
    /// An enum keeps them after its constants.
    pub(super) fn members(self) -> impl Iterator<Item = Node<'t>> + Clone {
        let of_enum = self.body.children().filter(|it| it.is("enum_body_declarations"));
        self.body.children().chain(of_enum.flat_map(Node::children))
    }

    pub(super) fn exports(self, member: Node) -> bool {
        self.is_exported
            && (has_modifier(member, "public")
                || has_modifier(member, "protected")
                || (self.is_interface || member.is("enum_constant"))
                    && !has_modifier(member, "private"))
    }
}

pub(super) fn kind_of_type(node: Node) -> Option<SymbolKind> {
    match node.kind() {
        "class_declaration" | "record_declaration" => Some(SymbolKind::Class),
        "interface_declaration" | "annotation_type_declaration" => Some(SymbolKind::Interface),
        "enum_declaration" => Some(SymbolKind::Enum),
        _ => None,
    }
}

impl Lower<'_> {
    /// `outer` is the type that it is a member of.
    pub(super) fn named_type(&mut self, kind: SymbolKind, node: Node, outer: Option<Class>) {
        let is_local = outer.is_none() && !self.classes.is_empty();
        let exported = outer.map_or(has_modifier(node, "public"), |outer| outer.exports(node));
        let prefix = outer.map_or("", |outer| outer.prefix);
        Definition { exported, prefix, ..Definition::of(kind, node) }.open(self.out);
        javadoc::plain(self.out);
        let is_interface = kind == SymbolKind::Interface;
        let owner = outer.map(|outer| outer.decl).or((!is_local).then_some(self.package));
        let kind = if is_interface { DeclKind::Interface } else { DeclKind::Type };
        let decl = self.out.declare_symbol(kind, owner);
        if is_local {
            self.bind_type(node.field("name").text(), decl);
        }
        self.annotations(node, Some(decl));
        self.out.enter(ScopeKind::Block);
        let generics = self.type_parameters(node.field("type_parameters"), decl);
        self.bases(node, decl);
        let head = self.out.refer_to(decl);
        let instance = self.out.typed(head, &generics);
        let body = node.field("body");
        self.class_body(Class {
            decl,
            node,
            body,
            instance,
            prefix: "",
            is_interface,
            is_exported: exported,
        });
        self.out.leave();
        self.out.close();
    }

    fn bases(&mut self, node: Node, decl: DeclId) {
        let superclass = node.field("superclass").first();
        let listed = node.field("interfaces").or(node.child("extends_interfaces")).first();
        let written: Vec<_> =
            node.field("superclass").children().chain(listed.children()).collect();
        let implements = node.field("interfaces").exists();
        // The first input is the class that it extends.
        let none = (implements && !superclass.exists()).then_some(ExprId::NOTHING);
        let bases = written.iter().map(|&base| self.type_used(base, Usage::Inheritance));
        let bases: Vec<_> = none.into_iter().chain(bases).collect();
        self.out.set_inputs(decl, &bases);
        self.out.decl(decl).flags.set(Flags::IMPLEMENTS, implements);
        self.out.set_bases(&written.iter().map(|base| base.text()).collect::<Vec<_>>());
    }

    /// An instance of a subtype of `base`. Directly in a type, `prefix` keeps its methods' ids
    /// apart from those of that type's own.
    pub(super) fn anonymous_class(&mut self, base: ExprId, body: Node, prefix: &str) -> ExprId {
        let decl = self.out.declare_anonymous(DeclKind::Type);
        self.out.set_inputs(decl, &[base]);
        let instance = self.out.instance(decl);
        self.out.enter(ScopeKind::Block);
        let prefix = if self.out.enclosing().kind.is_type() { prefix } else { "" };
        self.class_body(Class {
            decl,
            node: body.absent(),
            body,
            instance,
            prefix,
            is_interface: false,
            is_exported: false,
        });
        self.out.leave();
        instance
    }

    fn class_body(&mut self, class: Class) {
        let this = self.out.expr(Expr::This(class.decl));
        let outer = self.scope;
        self.scope = self.out.scope(outer, &[this]);
        self.classes.push(class.decl);
        let results = std::mem::take(&mut self.results);
        self.type_arguments(class.node.field("permits").first());
        let components = self.components(class);
        let has_constructor = class.members().any(|it| it.is("constructor_declaration"));
        let mut fields = Vec::new();
        for member in class.members() {
            match member.kind() {
                "method_declaration"
                | "annotation_type_element_declaration"
                | "constructor_declaration" => self.method(class, member, &[]),
                "compact_constructor_declaration" => self.method(class, member, &components),
                "field_declaration" | "constant_declaration" => {
                    self.fields(class, member, &mut fields);
                }
                "enum_constant" => self.enum_constant(class, member, has_constructor),
                "enum_body_declarations" => {}
                _ if let Some(kind) = kind_of_type(member) => {
                    self.named_type(kind, member, Some(class));
                }
                _ => _ = self.expression(member),
            }
        }
        self.implied_members(class, &components);
        if class.node.exists() && class.declares("main", 1) {
            self.out.reached_by("has a main method");
        }
        if self.has_lombok {
            self.lombok(class, if components.is_empty() { &fields } else { &components });
        }
        self.results = results;
        self.classes.pop();
        self.scope = outer;
    }
}
