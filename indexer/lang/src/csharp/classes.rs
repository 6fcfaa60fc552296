//! Classes, structs, interfaces, records, enums and delegates.

use std::sync::LazyLock;

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{Decl, DeclId, DeclKind, Expr, ExprId, Flags, ScopeKind, Shape};
use regex::Regex;

use super::attributes::is_test;
use super::parameters::Variable;
use super::types::type_name;
use super::{Lower, conversions, has_modifier, spelling};
use crate::excerpt::doc_text;
use crate::symbol::Definition;
use crate::syntax::Node;

/// What a member is declared in.
#[derive(Clone, Copy)]
pub(super) struct Place<'t> {
    pub owner: DeclId,
    pub is_exported: bool,
    /// Whether members are public unless they say otherwise.
    pub is_open: bool,
    /// In an `extension` block: the value that its members extend, and its type parameters.
    pub receiver: Option<(Variable<'t>, &'t [ExprId])>,
}

impl Place<'_> {
    pub(super) fn outermost(owner: DeclId) -> Self {
        Self { owner, is_exported: true, is_open: false, receiver: None }
    }

    pub(super) fn exports(self, member: Node) -> bool {
        let has = |word| has_modifier(member, word);
        self.is_exported
            && !has("private")
            && (has("public") || has("protected") || self.is_open && !has("internal"))
    }

    pub(super) fn hides(self, member: Node) -> bool {
        let has = |word| has_modifier(member, word);
        !has("public") && !has("protected") && !has("internal") && (!self.is_open || has("private"))
    }
}

pub(super) fn kind_of_type(node: Node) -> Option<SymbolKind> {
    Some(match node.kind() {
        "record_declaration" if node.has("struct") => SymbolKind::Struct,
        "class_declaration" | "record_declaration" => SymbolKind::Class,
        "struct_declaration" | "union_declaration" => SymbolKind::Struct,
        "interface_declaration" => SymbolKind::Interface,
        "enum_declaration" => SymbolKind::Enum,
        "delegate_declaration" => SymbolKind::Type,
        _ => return None,
    })
}

impl Lower<'_> {
    /// Opens a definition, with the words of its comment's summary.
    pub(super) fn open(&mut self, definition: Definition) {
        static TAG: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"<\w+ \w+="([^"]*)" ?/>|</?\w[^<>]*(>|$)"#).expect("the pattern is valid")
        });
        Definition { name: definition.name.trim_start_matches('@'), ..definition }.open(self.out);
        let doc = self.out.enclosing().doc;
        if self.out.text(doc).starts_with('<') {
            let summary = self.out.text(doc).split("</summary>").next().unwrap_or_default();
            let words = doc_text(TAG.replace_all(summary, "$1").lines());
            self.out.enclosing().doc = self.out.name(&words);
        }
    }

    /// Marks the open definition if a default build passes over it.
    pub(super) fn note_condition(&mut self, decl: DeclId) {
        let line = self.out.enclosing().line;
        if self.arms.is_inactive(line) {
            self.out.decl(decl).flags.set(Flags::FALLBACK, true);
            self.out.reached_by("another build configuration");
        }
    }

    pub(super) fn named_type(&mut self, kind: SymbolKind, node: Node, place: Place) {
        let exported = place.exports(node);
        self.open(Definition { exported, ..Definition::of(kind, node) });
        let is_interface = kind == SymbolKind::Interface;
        let decl_kind = if is_interface { DeclKind::Interface } else { DeclKind::Type };
        let decl = self.out.declare_symbol(decl_kind, Some(place.owner));
        self.out.decl(decl).flags.set(Flags::PARTIAL, has_modifier(node, "partial"));
        self.note_condition(decl);
        if node.field("body").children().any(is_test) {
            self.out.enclosing().test = true;
        }
        let outer_parameters = self.type_parameters.len();
        let generics = self.declare_type_parameters(node);
        self.out.set_generics(decl, &generics);
        self.out.decl(decl).name =
            self.out.name(&Decl::generic(spelling(node.field("name")), generics.len()));
        let parameters =
            node.child("type_parameter_list").children().map(|it| spelling(it.field("name")));
        self.out.tag(&parameters.collect::<Vec<_>>().join("-"));
        if kind != SymbolKind::Enum {
            self.bases(node, decl, is_interface);
        }
        let around = self.scope;
        let this = self.out.expr(Expr::This(decl));
        self.scope = self.out.scope(around, &[this]);
        let outer_class = self.class.replace(decl);
        self.attributes(node, Some(decl));
        self.out.enter(ScopeKind::Block);
        let is_open = is_interface || kind == SymbolKind::Enum;
        let inside = Place { owner: decl, is_exported: exported, is_open, receiver: None };
        if node.is("delegate_declaration") {
            let mut items = vec![self.type_of(node.field("type"))];
            items.extend(self.parameters(node.field("parameters")).iter().map(|it| it.value));
            self.out.decl(decl).value = self.out.container(Shape::Callable, &items);
        } else {
            self.unwritten_constructors(node, inside, kind);
        }
        node.field("cases").children().for_each(|case| _ = self.type_of(case));
        self.members(node.field("body"), inside);
        self.out.leave();
        self.class = outer_class;
        self.scope = around;
        self.type_parameters.truncate(outer_parameters);
        self.out.close();
    }

    fn bases(&mut self, node: Node, decl: DeclId, is_interface: bool) {
        let listed = node.child("base_list").children().filter(|it| !it.is("argument_list"));
        let written: Vec<_> = listed
            .map(|it| if it.is("primary_constructor_base_type") { it.first() } else { it })
            .collect();
        let Some(&first) = written.first() else { return };
        // The first input is the class that it extends.
        let none = (!is_interface && conversions::is_interface(type_name(first).text()))
            .then_some(ExprId::NOTHING);
        let bases = written.iter().map(|&base| self.type_used(base, Usage::Inheritance));
        let bases: Vec<_> = none.into_iter().chain(bases).collect();
        self.out.set_inputs(decl, &bases);
        self.out.decl(decl).flags.set(Flags::IMPLEMENTS, !is_interface);
        self.out.set_bases(&written.iter().map(|base| base.text()).collect::<Vec<_>>());
    }

    /// A primary constructor, and the one without parameters that every struct has.
    fn unwritten_constructors(&mut self, node: Node, place: Place, kind: SymbolKind) {
        let list = node.child("parameter_list");
        let takes_none = |it: Node| {
            it.is("constructor_declaration")
                && !it.field("parameters").first().exists()
                && !has_modifier(it, "static")
        };
        if kind == SymbolKind::Struct && !node.field("body").children().any(takes_none) {
            self.out.declare(
                DeclKind::Function,
                Some(place.owner),
                Decl::CONSTRUCTOR,
                ExprId::NOTHING,
            );
        }
        if !list.exists() {
            return;
        }
        let constructor = self.out.declare(
            DeclKind::Function,
            Some(place.owner),
            Decl::CONSTRUCTOR,
            ExprId::NOTHING,
        );
        let parameters = self.parameters(list);
        self.set_parameters(constructor, &parameters);
        let members = node.field("body").children().filter(|it| it.is("property_declaration"));
        let declared: Vec<_> = members.map(|it| it.field("name").text()).collect();
        for &Variable { node: written, name, value, .. } in &parameters {
            if declared.contains(&name.text()) {
                continue;
            }
            if !node.is("record_declaration") {
                self.out.bind_text(spelling(name), value);
                continue;
            }
            let property =
                self.out.declare_variable(Some(place.owner), spelling(name), value, true);
            Definition {
                exported: place.is_exported,
                ..Definition::named(SymbolKind::Field, name, written)
            }
            .declare_part(self.out, property);
        }
        let bases = node.child("base_list");
        let arguments = bases.child("argument_list").or(bases.first().child("argument_list"));
        if arguments.exists() {
            self.out.enter(ScopeKind::Block);
            parameters.iter().for_each(|it| self.out.bind_text(spelling(it.name), it.value));
            let base = self.out.expr(Expr::Super(place.owner));
            self.delegation(base, type_name(bases.first()), arguments);
            self.out.leave();
        }
    }

    fn members(&mut self, body: Node, place: Place) {
        for member in body.children() {
            match member.kind() {
                "method_declaration"
                | "constructor_declaration"
                | "destructor_declaration"
                | "operator_declaration"
                | "conversion_operator_declaration" => self.method(member, place),
                "property_declaration" | "indexer_declaration" | "event_declaration" => {
                    self.property(member, place)
                }
                "field_declaration" | "event_field_declaration" => self.fields(member, place),
                "enum_member_declaration" => self.enum_member(member, place),
                "extension_declaration" => self.extension(member, place),
                "ERROR" => self.members(member, place),
                _ if let Some(kind) = kind_of_type(member) => self.named_type(kind, member, place),
                _ => _ = self.expression(member),
            }
        }
    }

    fn extension(&mut self, node: Node, place: Place) {
        let outer_parameters = self.type_parameters.len();
        let generics = self.declare_type_parameters(node);
        let receiver = self.parameter(node.child("receiver_parameter"));
        self.members(
            node.child("extension_body"),
            Place { receiver: Some((receiver, &generics)), ..place },
        );
        self.type_parameters.truncate(outer_parameters);
    }
}
