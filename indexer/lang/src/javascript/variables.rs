//! Variables, and the assignments that define members and exports.

use super::definitions::{Place, is_definition};
use super::{Lower, imports, key, unwrapped};
use crate::symbol::kind_of_variable;
use crate::syntax::Node;
use almanac_resolve::facts::{Decl, DeclId, DeclKind, Expr, ExprId};

/// What a chain of assignments assigns.
fn assigned(node: Node) -> Node {
    let node = unwrapped(node);
    if node.is("assignment_expression") { assigned(node.field("right")) } else { node }
}

impl Lower<'_> {
    pub(super) fn variables(&mut self, declaration: Node, statement: Node, exported: bool) {
        for declarator in declaration.children() {
            let name = declarator.field("name");
            let value = declarator.field("value");
            let written = declarator.field("type");
            let node = if declaration.nth(1).exists() { declarator } else { declaration };
            let statement = if declarator == declaration.first() { statement } else { declarator };
            let place = Place { statement, exported, ..Place::new(name, node) };
            let is_named = name.is("identifier");
            let is_alias = imports::is_required(value) || is_definition(assigned(value));
            let is_symbol = is_named && !is_alias && (self.out.at_top() || exported);
            if is_symbol {
                place.definition(kind_of_variable(name.text()), node.absent()).open(self.out);
            }
            let declared = self.declared_type(written, statement, node);
            let expected = declared.unwrap_or_default();
            let mut bound = if is_named && is_definition(value) {
                let decl = self.define(Place { expected, ..place }, value);
                self.out.refer_to(decl)
            } else {
                let initial =
                    if value.exists() { self.expecting(value, expected) } else { ExprId::NOTHING };
                declared.unwrap_or(initial)
            };
            if is_named && declared.is_none() && !declaration.has("const") && !is_alias {
                bound = self.out.mutable(bound);
            }
            if is_symbol {
                let decl = self.out.declare_symbol(DeclKind::Variable, None);
                self.out.decl(decl).value = bound;
                bound = self.out.refer_to(decl);
                self.out.close();
            }
            if is_named && declaration.is("variable_declaration") {
                let name = self.out.name(name.text());
                self.out.bind_in_function(name, bound);
            }
            self.pattern(name, bound, exported);
        }
    }

    pub(super) fn assignment(&mut self, node: Node, statement: Node) -> ExprId {
        let target = unwrapped(node.field("left"));
        let right = node.field("right");
        if !target.is("member_expression") {
            let value = self.expression(right);
            if target.is("identifier") {
                let name = self.out.name(target.text());
                self.out.reassign(name, value);
            }
            self.expression(target);
            return value;
        }
        let object = target.field("object");
        let name = target.field("property");
        let place = Place { statement, ..Place::new(name, node) };
        if target.text() == "module.exports" {
            let place = Place { name: unwrapped(right).field("name"), exported: true, ..place };
            return self.publish(Decl::WHOLE_MODULE, place, right);
        }
        if matches!(object.text(), "exports" | "module.exports") {
            let this = self.out.refer_to(DeclId::ROOT);
            return self.publish(name.text(), Place { exported: true, this, ..place }, right);
        }
        self.assign_member(object, place, right)
    }

    /// `this.f =`, `A.prototype.f =` and `a.f =` add a member to what `object` means.
    fn assign_member(&mut self, object: Node, place: Place, right: Node) -> ExprId {
        let this = self.expression(object);
        if let Expr::This(class) = self.out.get(this) {
            return self.field(Place { owner: Some(class), this, ..place }, right);
        }
        let is_prototype = object.field("property").text() == "prototype";
        let is_outermost = self.frame.function.is_none() && object.is("identifier");
        if place.name.text() == "prototype" && !is_definition(right) {
            // Both a base and a table of methods are looked through for members.
            let value = self.expression(right);
            let extension = self.out.declare(DeclKind::Extension, None, "", this);
            self.out.set_inputs(extension, &[value]);
            return value;
        }
        if !(is_prototype || is_outermost || is_definition(right) && object.is("identifier")) {
            return self.expression(right);
        }
        let extension = self.out.declare(DeclKind::Extension, None, "", this);
        let prefix = if is_prototype { object.field("object") } else { object }.text();
        let exported = is_prototype || is_outermost;
        self.field(Place { prefix, owner: Some(extension), exported, this, ..place }, right)
    }

    /// Adds a member to `place`'s owner: a method if `value` is a function, and otherwise a field.
    pub(super) fn field(&mut self, place: Place, value: Node) -> ExprId {
        if is_definition(value) {
            let decl = self.define(place, value);
            return self.out.refer_to(decl);
        }
        let value = self.expecting(value, place.expected);
        self.out.declare_variable(place.owner, key(place.name), value, false);
        value
    }

    pub(super) fn pattern(&mut self, node: Node, value: ExprId, exported: bool) {
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                self.bind(node.text(), value);
                if exported {
                    self.export_name(node.text());
                }
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                self.expression(node.field("right"));
                self.pattern(node.field("left"), value, exported);
            }
            "rest_pattern" => self.pattern(node.first(), ExprId::UNKNOWN, exported),
            "object_pattern" => {
                for part in node.children() {
                    let name = part.field("key").or(part.field("left")).or(part);
                    let member = self.out.member(value, key(name));
                    self.pattern(part.field("value").or(part), member, exported);
                }
            }
            "array_pattern" => {
                // Holes have no node, so positions count only up to the first.
                let has_holes = node
                    .text()
                    .split(',')
                    .rev()
                    .skip(1)
                    .any(|part| part.trim_matches(['[', ' ']).is_empty());
                for (position, part) in (0..).zip(node.children()) {
                    let item = if has_holes {
                        ExprId::UNKNOWN
                    } else {
                        self.out.expr(Expr::Nth(value, position))
                    };
                    self.pattern(part, item, exported);
                }
            }
            _ => _ = self.expression(node),
        }
    }
}
