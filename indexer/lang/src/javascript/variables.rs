//! Variables, and the assignments that define members and exports.

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{Decl, DeclId, DeclKind, Expr, ExprId, Flags};

use super::definitions::{Place, is_definition};
use super::patterns::Binds;
use super::{Lower, imports, key, unwrapped};
use crate::symbol::kind_of_variable;
use crate::syntax::Node;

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
            let is_wrapped = is_named && self.is_wrapped_function(place, value);
            let is_outermost = self.out.at_top() || exported;
            let is_symbol = is_named && !is_alias && !is_wrapped && is_outermost;
            if is_symbol {
                place.definition(kind_of_variable(name.text()), node.absent()).open(self.out);
            }
            let declared = self.declared_type(written, statement, node);
            let expected = declared.unwrap_or_default();
            let mut bound = if is_named && is_definition(value) {
                let decl = self.define(Place { expected, ..place }, value);
                self.out.refer_to(decl)
            } else if is_wrapped {
                let decl = self.wrapped_function(Place { expected, ..place }, value);
                self.out.refer_to(decl)
            } else {
                let path = (is_symbol && declared.is_none()).then_some(&[][..]);
                let initial = if value.exists() {
                    self.constant(value, expected, path)
                } else {
                    ExprId::NOTHING
                };
                let initial = self.with_text(value, initial);
                let is_kept = is_symbol || self.out.is_string(initial);
                if is_kept {
                    self.initialised(declared, initial)
                } else {
                    declared.unwrap_or(initial)
                }
            };
            if is_named
                && declared.is_none()
                && !declaration.has("const")
                && !is_alias
                && !is_wrapped
            {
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
            if is_named && is_alias {
                self.out.alias(name.text(), bound);
            }
            let binds = match is_named {
                false if is_alias => Binds::Aliases,
                false if is_outermost => Binds::Parts(Place { exported, ..Place::new(name, node) }),
                _ => Binds::Locals,
            };
            self.destructure(name, bound, exported, binds);
        }
    }

    pub(super) fn assignment(&mut self, node: Node, statement: Node) -> ExprId {
        let target = unwrapped(node.field("left"));
        let right = node.field("right");
        if target.is("subscript_expression") || !unwrapped(right).is("identifier") {
            self.note_keeping(target, right);
        }
        if !target.is("member_expression") {
            let expected = self.write(target);
            let value =
                self.expecting(right, if self.is_typescript { expected } else { ExprId::UNKNOWN });
            if target.is("identifier") {
                let name = self.out.name(target.text());
                let value = self.with_text(right, value);
                self.out.reassign(name, value);
            }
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
        let member = self.out.member(this, place.name.text());
        // TypeScript declares its fields, and an assignment only sets one.
        let expected = if self.is_typescript { member } else { ExprId::UNKNOWN };
        let is_own = matches!(self.out.get(this), Expr::This(_));
        if self.is_typescript
            || !is_definition(right)
            || !is_own && !object.is("identifier") && object.field("property").text() != "prototype"
        {
            self.out.mention(place.name.line(), place.name.text(), member, Usage::Write);
        }
        if let Expr::This(class) = self.out.get(this)
            && (!self.is_typescript || is_definition(right))
        {
            return self.assigned_field(Place { owner: Some(class), this, ..place }, right);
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
            let value = self.expecting(right, expected);
            self.out.stored(place.name.line(), member, value);
            let text = self.with_text(right, value);
            if let Expr::This(class) = self.out.get(this)
                && (self.out.is_string(text) || right.is("member_expression"))
            {
                self.out.declare_variable(
                    Some(class),
                    &Decl::assigned(place.name.text()),
                    text,
                    false,
                );
            }
            return value;
        }
        let extension = self.out.declare(DeclKind::Extension, None, "", this);
        let prefix = if is_prototype { object.field("object") } else { object }.text();
        let exported = is_prototype || is_outermost;
        let place = Place { prefix, owner: Some(extension), exported, this, ..place };
        // In TypeScript only a function gains members so, and that is nearly always a component.
        let value = if self.is_typescript && !prefix.starts_with(char::is_uppercase) {
            self.field(place, right)
        } else {
            self.assigned_field(place, right)
        };
        let is_global = super::RULES.global_objects.iter().any(|&(name, _)| name == prefix);
        if (is_global || prefix == "document")
            && place.name.text().starts_with("on")
            && let Some(handler) =
                self.out.referent(Some(value)).and_then(|it| self.out.decl(it).symbol)
        {
            self.out.symbol(handler).dynamic = self.out.name("event handler");
        }
        value
    }

    fn assigned_field(&mut self, place: Place, value: Node) -> ExprId {
        if is_definition(value) {
            return self.field(place, value);
        }
        let lowered = self.expression(value);
        let value = self.with_text(value, lowered);
        let decl = self.out.declare_variable(place.owner, key(place.name), value, false);
        self.out.decl(decl).flags.set(Flags::ASSIGNED, true);
        Place { exported: true, ..place }.part(
            self.out,
            SymbolKind::Field,
            place.node.absent(),
            decl,
        );
        value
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
}
