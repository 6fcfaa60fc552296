//! Classes, interfaces, enums and namespaces.

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId, Flags, ScopeKind};

use super::definitions::{Place, is_definition};
use super::{Lower, key};
use crate::preamble::preamble;
use crate::syntax::Node;

impl Lower<'_> {
    pub(super) fn class(&mut self, place: Place, node: Node) -> DeclId {
        place.definition(SymbolKind::Class, node.field("body")).open(self.out);
        let mut decorators = self.decorators(node);
        if place.statement != node {
            decorators.extend(self.decorators(place.statement));
        }
        let decl = self.out.declare_symbol(DeclKind::Type, place.owner);
        self.decorate(decl, decorators);
        self.out.enter(ScopeKind::Block);
        let itself = self.out.refer_to(decl);
        self.bind(node.field("name").text(), itself);
        self.type_parameters(node, decl);
        self.heritage(node.child("class_heritage"), decl);
        self.angular_class(node, place.statement, decl);
        let outer = (
            self.frame.class.replace(decl),
            self.frame.this,
            std::mem::take(&mut self.in_arguments),
        );
        for member in node.field("body").children() {
            let is_static = member.has("static") || member.is("class_static_block");
            self.frame.this = if is_static { itself } else { self.out.expr(Expr::This(decl)) };
            self.member(member, decl, ExprId::UNKNOWN);
        }
        (self.frame.class, self.frame.this, self.in_arguments) = outer;
        self.out.leave();
        self.out.close();
        decl
    }

    /// Lowers the decorators of the open definition, which hand it to a framework. Returns each
    /// with its line.
    pub(super) fn decorators(&mut self, node: Node) -> Vec<(u32, ExprId)> {
        let mut lowered = Vec::new();
        for decorator in preamble(node).decorators.into_iter().chain(node.fields("decorator")) {
            lowered.push((decorator.line(), self.expression(decorator.first())));
            self.out.reached_by(&format!(
                "decorator {}",
                decorator.text().split('(').next().unwrap_or_default()
            ));
        }
        lowered
    }

    pub(super) fn decorate(&mut self, decl: DeclId, decorators: Vec<(u32, ExprId)>) {
        decorators.into_iter().for_each(|(line, call)| self.out.decorate(decl, line, call));
    }

    fn heritage(&mut self, node: Node, class: DeclId) {
        let mut bases = Vec::new();
        let mut written = Vec::new();
        for clause in node.children() {
            if clause.is("implements_clause") {
                self.out.decl(class).flags.set(Flags::IMPLEMENTS, true);
                // The first base is the superclass, even if there is none.
                bases.resize(1, ExprId::NOTHING);
                bases.extend(clause.children().map(|interface| self.base_type(interface)));
                written.extend(clause.children().map(Node::text));
            } else {
                let base = if clause.is("extends_clause") { clause.field("value") } else { clause };
                let head = self.expression(base);
                self.qualify(base, Usage::Inheritance);
                let arguments = self.type_arguments(clause);
                bases.push(self.out.typed(head, &arguments));
                written.push(base.text());
            }
        }
        self.out.set_inputs(class, &bases);
        self.out.set_bases(&written);
    }

    fn base_type(&mut self, node: Node) -> ExprId {
        let base = self.type_of(node);
        self.qualify(
            if node.is("generic_type") { node.field("name") } else { node },
            Usage::Inheritance,
        );
        base
    }

    /// A member of a class, an interface or an object literal. `expected` is the type that the
    /// object should have.
    pub(super) fn member(&mut self, node: Node, owner: DeclId, expected: ExprId) {
        let name = node.field("name").or(node.field("property")).or(node.field("key"));
        let is_private = name.text().starts_with('#')
            || node.child("accessibility_modifier").text() == "private";
        let expected = if expected == ExprId::UNKNOWN {
            expected
        } else {
            self.out.member(expected, key(name))
        };
        let place = Place {
            owner: Some(owner),
            exported: !is_private,
            this: self.frame.this,
            expected,
            ..Place::new(name, node)
        };
        if name.is("computed_property_name") {
            self.each(name);
        }
        match node.kind() {
            "method_definition" | "method_signature" | "abstract_method_signature" => {
                let decl = self.define(place, node);
                self.out.decl(decl).flags.set(Flags::OPTIONAL, node.has("?"));
                if expected != ExprId::UNKNOWN {
                    let method = self.out.refer_to(decl);
                    self.out.stored(name.line(), expected, method);
                }
            }
            "call_signature" | "construct_signature" => {
                let name = super::RULES.call_operator;
                let decl = self.out.declare(DeclKind::Function, Some(owner), name, ExprId::UNKNOWN);
                self.function(node, decl, Place::new(node.absent(), node));
            }
            "index_signature" => {
                let item = self.type_of(node.field("type"));
                self.out.declare(
                    DeclKind::Function,
                    Some(owner),
                    super::RULES.index_operator,
                    item,
                );
            }
            "public_field_definition" | "field_definition" | "property_signature" => {
                self.property(node, place)
            }

            "decorator" => {}
            _ => _ = self.expression(node),
        }
    }

    fn property(&mut self, node: Node, place: Place) {
        let value = node.field("value");
        let written = node.field("type");
        let outer = self.prefix.len();
        self.prefix.extend([if outer == 0 { "" } else { "." }, key(place.name)]);
        let declared = self.declared_type(written, node, node);
        self.prefix.truncate(outer);
        let expected = declared.unwrap_or_default();
        if is_definition(value) {
            self.define(Place { expected, ..place }, value);
            return;
        }
        node.fields("decorator").for_each(|decorator| self.each(decorator));
        if self.is_wrapped_function(place, value) {
            let decl = self.wrapped_function(Place { expected, ..place }, value);
            return self.out.decl(decl).flags.set(Flags::STATIC, node.has("static"));
        }
        let initial =
            if value.exists() { self.expecting(value, expected) } else { ExprId::NOTHING };
        let initial = self.with_text(value, initial);
        let held = self.initialised(declared, initial);
        let field =
            self.out.declare_variable(place.owner, key(place.name), held, declared.is_some());
        self.out.decl(field).flags.set(Flags::STATIC, node.has("static"));
        self.out.decl(field).flags.set(Flags::OPTIONAL, node.has("?"));
        let is_nested = written.first().is("object_type");
        let body = if is_nested { written.first() } else { node.absent() };
        Place { prefix: &self.prefix, ..place }.part(self.out, SymbolKind::Field, body, field);
    }

    /// An interface, or an alias of a type.
    pub(super) fn type_declaration(&mut self, place: Place, node: Node) -> DeclId {
        let value = node.field("value");
        let body = if value.is("object_type") { value } else { node.field("body") };
        let kind = if value.exists() { SymbolKind::Type } else { SymbolKind::Interface };
        place.definition(kind, body).open(self.out);
        let decl = self.out.declare_symbol(
            if body.exists() { DeclKind::Interface } else { DeclKind::TypeAlias },
            None,
        );
        self.out.decl(decl).flags.set(Flags::STRUCTURAL, body.exists());
        self.out.enter(ScopeKind::Block);
        self.type_parameters(node, decl);
        let extended = node.child("extends_type_clause");
        let bases: Vec<_> = extended.children().map(|base| self.base_type(base)).collect();
        self.out.set_inputs(decl, &bases);
        self.out.set_bases(&extended.children().map(Node::text).collect::<Vec<_>>());
        if body.exists() {
            self.type_members(body, decl);
        } else {
            self.out.decl(decl).value = self.type_of(value);
        }
        self.out.leave();
        self.out.close();
        decl
    }

    pub(super) fn type_members(&mut self, body: Node, decl: DeclId) {
        let outer = self.frame.this;
        self.frame.this = self.out.expr(Expr::This(decl));
        body.children().for_each(|member| self.member(member, decl, ExprId::UNKNOWN));
        self.frame.this = outer;
    }

    pub(super) fn enumeration(&mut self, place: Place, node: Node) -> DeclId {
        place.definition(SymbolKind::Enum, node.field("body")).open(self.out);
        let decl = self.out.declare_symbol(DeclKind::Type, None);
        self.scoped(|lower| {
            for member in node.field("body").children() {
                let name = member.field("name").or(member);
                lower.expression(member.field("value"));
                let value = lower.with_text(member.field("value"), ExprId::PRIMITIVE);
                let constant = lower.out.declare_variable(Some(decl), key(name), value, true);
                Place { exported: place.exported, ..Place::new(name, member) }.part(
                    lower.out,
                    SymbolKind::EnumMember,
                    node.absent(),
                    constant,
                );
                let constant = lower.out.refer_to(constant);
                lower.bind(key(name), constant);
            }
        });
        self.out.close();
        decl
    }

    pub(super) fn namespace(&mut self, place: Place, node: Node) -> DeclId {
        place.definition(SymbolKind::Module, node.field("body")).open(self.out);
        let decl = self.out.declare_symbol(DeclKind::Module, None);
        let outer = std::mem::replace(&mut self.module, decl);
        self.expression(node.field("body"));
        self.module = outer;
        self.out.close();
        decl
    }
}
