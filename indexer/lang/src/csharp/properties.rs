//! Properties, indexers, events, fields and the members of enums.

use almanac_format::graph::SymbolKind;
use almanac_resolve::facts::{DeclKind, ExprId, Flags, ScopeKind};

use super::classes::Place;
use super::{Lower, flow, has_modifier, spelling};
use crate::metrics::measure;
use crate::symbol::Definition;
use crate::syntax::Node;

impl Lower<'_> {
    pub(super) fn property(&mut self, node: Node, place: Place) {
        let accessors = node.field("accessors");
        let initial = node.field("value");
        let name = node.field("name").or(node.child("this"));
        let definition = Definition::named(SymbolKind::Property, name, node);
        self.open(Definition {
            body: accessors.or(initial),
            exported: place.exports(node),
            ..definition
        });
        let is_indexer = node.is("indexer_declaration");
        let kind = if is_indexer { DeclKind::Function } else { DeclKind::Variable };
        let decl = self.out.declare_symbol(kind, Some(place.owner));
        self.note_modifiers(node, decl, place);
        self.out.decl(decl).flags.set(Flags::ANNOTATED, !is_indexer);
        self.attributes(node, Some(decl));
        let value = self.type_of(node.field("type"));
        self.out.decl(decl).value = value;
        self.out.enter(ScopeKind::Function);
        if is_indexer {
            let parameters = self.parameters(node.field("parameters"));
            self.set_signature(decl, &parameters);
        } else if let Some((receiver, generics)) = place.receiver {
            self.out.set_generics(decl, generics);
            self.out.set_inputs(decl, &[receiver.value]);
            self.out.bind_text(spelling(receiver.name), receiver.value);
        }
        self.lower_body(initial, value);
        for accessor in accessors.children() {
            self.attributes(accessor, None);
            self.out.enter(ScopeKind::Block);
            if !accessor.has("get") {
                self.out.bind_text("value", value);
            }
            self.lower_body(accessor.field("body"), value);
            self.out.leave();
        }
        self.out.leave();
        if initial.is("arrow_expression_clause")
            || accessors.children().any(|it| it.field("body").exists())
        {
            measure(self.out.enclosing(), accessors.or(initial), flow);
        }
        self.out.close();
    }

    /// A constant is a definition, and any other field a part of its type.
    pub(super) fn fields(&mut self, node: Node, place: Place) {
        let is_static = has_modifier(node, "const") || has_modifier(node, "static");
        let is_constant =
            has_modifier(node, "const") || is_static && has_modifier(node, "readonly");
        let kind = if is_constant { SymbolKind::Constant } else { SymbolKind::Field };
        let declaration = node.child("variable_declaration");
        let written = declaration.field("type");
        let mut declared = None;
        for declarator in declaration.children().filter(|it| it.is("variable_declarator")) {
            let name = declarator.field("name");
            let initializer = if declarator.has("=") { declarator.last() } else { node.absent() };
            let is_long = initializer.exists() && initializer.end_line() > initializer.line();
            let definition = Definition {
                name: spelling(name),
                exported: place.exports(node),
                body: if is_long { initializer } else { node.absent() },
                ..Definition::named(kind, name, node)
            };
            let decl = if is_constant {
                self.open(definition);
                let decl = self.out.declare_symbol(DeclKind::Variable, Some(place.owner));
                self.note_condition(decl);
                decl
            } else {
                let decl = self.out.declare_variable(
                    Some(place.owner),
                    spelling(name),
                    ExprId::UNKNOWN,
                    true,
                );
                definition.declare_part(self.out, decl);
                decl
            };
            let value = *declared.get_or_insert_with(|| {
                self.attributes(node, Some(decl));
                self.type_of(written)
            });
            let is_text = is_constant && written.text() == "string";
            let kept = std::mem::replace(&mut self.keeps_strings, is_text);
            let initial = self.expecting(initializer, value);
            self.keeps_strings = kept;
            self.out.decl(decl).value =
                if is_text { self.out.built(value, &[initial]) } else { value };
            self.out.decl(decl).flags.set(Flags::STATIC, is_static);
            if is_constant {
                self.out.close();
            }
        }
    }

    pub(super) fn enum_member(&mut self, node: Node, place: Place) {
        let name = spelling(node.field("name"));
        let value = self.out.instance(place.owner);
        let decl = self.out.declare_variable(Some(place.owner), name, value, true);
        self.out.decl(decl).flags.set(Flags::STATIC, true);
        Definition {
            name,
            exported: place.is_exported,
            ..Definition::of(SymbolKind::EnumMember, node)
        }
        .declare_part(self.out, decl);
        self.attributes(node, None);
        self.expression(node.field("value"));
    }
}
