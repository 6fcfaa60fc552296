//! Methods, constructors, operators and local functions.

use almanac_format::graph::reason::TEST_RUNNER;
use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{Decl, DeclId, DeclKind, Expr, ExprId, Flags, ScopeKind};

use super::attributes::is_test;
use super::classes::Place;
use super::{Body, Lower, flow, has_modifier};
use crate::metrics::measure;
use crate::symbol::Definition;
use crate::syntax::Node;

/// The methods that every type has, and that libraries call.
const OF_OBJECTS: &[&str] = &["Equals", "GetHashCode", "ToString"];

impl Lower<'_> {
    pub(super) fn method(&mut self, node: Node, place: Place) {
        let keyword = node.child("operator");
        let is_conversion = node.is("conversion_operator_declaration");
        let name = match node.kind() {
            "destructor_declaration" => format!("~{}", node.field("name").text()),
            "operator_declaration" => {
                let sign = node.field("parameters").preceding().find(|it| !it.is_comment());
                format!("operator{}", sign.map_or("", Node::text))
            }
            _ => node.field("name").or(keyword).text().to_owned(),
        };
        let definition =
            Definition::named(SymbolKind::Method, node.field("name").or(keyword), node);
        self.open(Definition { name: &name, exported: place.exports(node), ..definition });
        let is_static = has_modifier(node, "static");
        let is_constructor = node.is("constructor_declaration");
        let decl = self.out.declare_symbol(DeclKind::Function, Some(place.owner));
        if is_constructor {
            self.out.decl(decl).name =
                self.out.name(if is_static { "" } else { Decl::CONSTRUCTOR });
        } else if is_conversion && node.has("implicit") {
            self.out.decl(decl).name = self.out.name(Decl::CONVERSION);
        }
        self.note_modifiers(node, decl, place);
        if is_test(node) {
            self.out.reached_by(TEST_RUNNER);
        } else if is_static && (is_constructor || name == "Main") || OF_OBJECTS.contains(&&*name) {
            self.out.reached_by("the runtime");
        } else if keyword.exists() {
            self.out.reached_by("an operator");
        }
        self.function(node, decl, Some(place));
        if is_constructor && is_static {
            self.out.tag("static");
        }
        self.out.close();
    }

    /// Of the open member.
    pub(super) fn note_modifiers(&mut self, node: Node, decl: DeclId, place: Place) {
        let has = |word| has_modifier(node, word);
        let interface = node.child("explicit_interface_specifier");
        let is_announced =
            has("partial") && node.is("method_declaration") && !node.field("body").exists();
        let is_virtual = place.is_open || has("virtual") || has("abstract") || has("override");
        let flags = &mut self.out.decl(decl).flags;
        flags.set(Flags::STATIC, has("static"));
        flags.set(Flags::PRIVATE, place.hides(node) && !interface.exists());
        flags.set(Flags::FALLBACK, is_announced || interface.exists());
        flags.set(Flags::IMPLEMENTS, interface.exists());
        flags.set(Flags::FINAL, !is_virtual);
        flags.set(
            Flags::EXTENDS,
            place.receiver.is_some() || has_modifier(node.field("parameters").first(), "this"),
        );
        self.note_condition(decl);
        if interface.exists() {
            self.type_used(interface.first(), Usage::Type);
            self.out.reached_by("its interface");
        }
    }

    /// `owner` is the scope of the block that holds it.
    pub(super) fn local_function(&mut self, node: Node, owner: DeclId) {
        self.open(Definition::of(SymbolKind::Function, node));
        let decl = self.out.declare_symbol(DeclKind::Function, Some(owner));
        self.note_condition(decl);
        self.function(node, decl, None);
        self.out.close();
    }

    fn function(&mut self, node: Node, decl: DeclId, place: Option<Place>) {
        let receiver = place.and_then(|place| place.receiver);
        let outer_parameters = self.type_parameters.len();
        let generics = self.declare_type_parameters(node);
        self.out.set_generics(decl, &[receiver.map_or(&[][..], |it| it.1), &generics].concat());
        self.attributes(node, Some(decl));
        let written = node.field("returns").or(node.field("type"));
        let result = if written.exists() { self.type_of(written) } else { ExprId::NOTHING };
        self.out.decl(decl).value = result;
        self.out.enter(ScopeKind::Function);
        let mut parameters = Vec::from_iter(receiver.map(|it| it.0));
        parameters.extend(self.parameters(node.field("parameters")));
        self.set_signature(decl, &parameters);
        let initializer = node.child("constructor_initializer");
        if initializer.exists() {
            let receiver = self.expression(initializer.first());
            self.delegation(receiver, initializer.first(), initializer.last());
        }
        let wanted =
            if has_modifier(node, "async") { self.out.expr(Expr::Element(result)) } else { result };
        for value in self.lower_body(node.field("body"), wanted) {
            self.out.returned(decl, value);
        }
        self.out.leave();
        self.type_parameters.truncate(outer_parameters);
        if node.field("body").exists() {
            measure(self.out.enclosing(), node.field("body"), flow);
        }
    }

    /// Lowers a block or an expression, and returns the values that it returns.
    pub(super) fn lower_body(&mut self, body: Node, wanted: ExprId) -> Vec<ExprId> {
        let outer = std::mem::replace(&mut self.body, Body { wanted, returned: Vec::new() });
        let value = self.expecting(body, wanted);
        let returned = std::mem::replace(&mut self.body, outer).returned;
        if body.is("block") { returned } else { vec![value] }
    }
}
