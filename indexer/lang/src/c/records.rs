//! Structs, classes, unions and enums.

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId, Flags};

use super::declarators::{Declarator, last_name};
use super::types::tag_key;
use super::{Lower, Place};
use crate::symbol::Definition;
use crate::syntax::Node;

fn kind_of(specifier: Node) -> SymbolKind {
    match specifier.kind() {
        "class_specifier" => SymbolKind::Class,
        "enum_specifier" => SymbolKind::Enum,
        _ => SymbolKind::Struct,
    }
}

impl Lower<'_> {
    /// A type that is a whole declaration.
    pub(super) fn lone_specifier(&mut self, specifier: Node, statement: Node) {
        if specifier.field("body").exists() {
            self.record(specifier, statement, specifier.absent());
        } else if specifier.field("name").is("type_identifier") {
            self.forward_declaration(specifier, None);
        } else {
            self.type_of(specifier);
        }
    }

    /// `struct name;`, which is a symbol only as part of a `typedef`.
    pub(super) fn forward_declaration(&mut self, specifier: Node, typedef: Option<Definition>) {
        self.generics.clear();
        let name = specifier.field("name");
        let is_shared = self.at.function.is_none() && !self.at.is_in_type();
        match typedef {
            Some(typedef) if is_shared => {
                Definition { kind: kind_of(specifier), exported: self.exports(true), ..typedef }
                    .open(self.out);
                let decl = self.declare(DeclKind::Type);
                self.announce(decl);
                return self.close();
            }
            None if is_shared => {
                let decl = self.out.declare(
                    DeclKind::Type,
                    Some(self.at.owner),
                    name.text(),
                    ExprId::UNKNOWN,
                );
                self.out.decl(decl).flags.set(Flags::ANNOUNCES, true);
                self.out.decl(decl).linkage = self.at.path;
            }
            _ => {}
        }
        let value = self.out.free(self.at.scope, name.text());
        self.out.mention(name.line(), name.text(), value, Usage::Import);
    }

    /// A type with a body, which may be known only by the `variable` that has it.
    pub(super) fn record(&mut self, specifier: Node, statement: Node, variable: Node) -> ExprId {
        if specifier.field("name").exists() {
            return self.named_record(specifier, statement, specifier.field("name"));
        }
        let decl = self.out.declare(DeclKind::Type, None, variable.text(), ExprId::UNKNOWN);
        self.members(specifier, decl);
        self.out.instance(decl)
    }

    pub(super) fn named_record(&mut self, specifier: Node, statement: Node, name: Node) -> ExprId {
        if !name.exists() {
            return self.record(specifier, statement, name);
        }
        let named = Declarator::of(name);
        // A type is known where its tag stands, though a `typedef` repeats that.
        let line = last_name(specifier.field("name")).or(named.name).line();
        let definition = Definition::named(kind_of(specifier), named.name, specifier);
        let exported = self.exports(true);
        Definition { line, prefix: &named.prefix(), statement, exported, ..definition }
            .open(self.out);
        let outer = self.at;
        if let Some(around) = self.enter_qualifiers(&named.qualifiers) {
            self.at.owner = self.out.declare(DeclKind::Extension, None, "", around);
        }
        // The types that C declares inside a struct are not its members.
        if !self.is_cpp {
            self.at.owner = self.at.namespace;
        }
        let decl = self.declare(DeclKind::Type);
        // A name means a template, and not one of its specialisations.
        let is_special = name.is("template_type") || name.field("name").is("template_type");
        self.out.decl(decl).flags.set(Flags::FALLBACK, is_special);
        self.template_arguments(name);
        let generics = std::mem::take(&mut self.generics);
        self.out.set_generics(decl, &generics);
        if self.at.function.is_some() {
            let value = self.out.refer_to(decl);
            self.out.bind_text(&tag_key(named.name.text()), value);
            self.has_local_tags = true;
        }
        self.bases(specifier.child("base_class_clause"), decl);
        self.members(specifier, decl);
        self.at = outer;
        self.close();
        self.out.instance(decl)
    }

    fn bases(&mut self, clause: Node, decl: DeclId) {
        let written = clause
            .children()
            .filter(|it| !it.is("access_specifier") && !it.is("attribute_declaration"));
        let mut bases = Vec::new();
        for base in written.clone() {
            bases.push(self.type_of(base));
            let name = last_name(base);
            self.out.qualify(name.line(), name.text(), Usage::Inheritance);
        }
        self.out.set_inputs(decl, &bases);
        self.out.set_bases(&written.map(Node::text).collect::<Vec<_>>());
    }

    fn members(&mut self, specifier: Node, decl: DeclId) {
        let outer = self.at;
        let this = self.out.expr(Expr::This(decl));
        let name = self.out.decl(decl).name;
        let name = self.out.text(name).to_owned();
        let scope = if self.is_cpp { self.out.scope(outer.scope, &[this]) } else { outer.scope };
        if specifier.is("enum_specifier") {
            self.at.scope = scope;
            self.enumerators(specifier, decl);
            self.at = outer;
            return;
        }
        let path = if self.is_cpp { self.path_to(&name) } else { outer.path };
        let is_hidden = outer.is_private || outer.function.is_some();
        let is_private = is_hidden || specifier.is("class_specifier");
        self.at = Place {
            owner: decl,
            path,
            scope,
            this: Some(this),
            function: None,
            is_private,
            ..outer
        };
        for member in specifier.field("body").children() {
            if member.is("access_specifier") {
                self.at.is_private = is_hidden || member.text().starts_with("private");
            } else {
                self.statement(member);
            }
        }
        self.at = outer;
    }

    fn enumerators(&mut self, specifier: Node, decl: DeclId) {
        let is_scoped = specifier.has("class") || specifier.has("struct");
        let around = if self.is_cpp { self.at.owner } else { self.at.namespace };
        let around = Some(around).filter(|_| self.at.function.is_none());
        let value = self.out.instance(decl);
        let number = self.out.literal("int");
        self.type_of(specifier.field("base"));
        let is_member = self.is_cpp && specifier.field("name").exists();
        for item in specifier.field("body").children() {
            self.catch_up(item.line());
            self.expression(item.field("value"));
            let name = item.field("name");
            if !item.is("enumerator") || name.text().is_empty() {
                continue;
            }
            let owner = if is_member { Some(decl) } else { around };
            let member = self.out.declare_variable(
                owner,
                name.text(),
                if self.is_cpp { value } else { number },
                true,
            );
            let definition = Definition::of(SymbolKind::EnumMember, item);
            Definition { exported: self.exports(true), ..definition }
                .declare_part(self.out, member);
            let member = self.out.refer_to(member);
            match around {
                _ if is_scoped => {}
                None => self.out.bind_text(name.text(), member),
                Some(_) if is_member => {
                    _ = self.out.declare(DeclKind::Link, around, name.text(), member)
                }
                Some(_) => {}
            }
        }
    }
}
