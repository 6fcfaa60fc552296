//! Variables, fields and the other names of types.

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{DeclId, DeclKind, ExprId, Flags};

use super::Lower;
use super::declarators::{Declarator, has_word, last_name};
use super::preprocess::Presence;
use crate::excerpt::one_line;
use crate::symbol::{Definition, kind_of_variable};
use crate::syntax::Node;

/// A declaration, and the statement above which its comment stands.
#[derive(Clone, Copy)]
pub(super) struct Written<'t> {
    pub node: Node<'t>,
    pub statement: Node<'t>,
}

impl<'t> Written<'t> {
    pub fn definition(self, kind: SymbolKind, name: Node<'t>) -> Definition<'t> {
        Definition { statement: self.statement, ..Definition::named(kind, name, self.node) }
    }
}

impl Lower<'_> {
    /// Declares the open definition where it stands. One that is local is bound instead.
    pub(super) fn declare(&mut self, kind: DeclKind) -> DeclId {
        let owner = Some(self.at.owner).filter(|_| self.at.function.is_none());
        let decl = self.out.declare_symbol(kind, owner);
        self.note_place(decl);
        if owner.is_none() {
            let name = self.out.decl(decl).name;
            let value = self.out.refer_to(decl);
            self.out.bind(name, value);
        }
        decl
    }

    /// Says in which builds the open definition is compiled, and in which namespace or type.
    pub(super) fn note_place(&mut self, decl: DeclId) {
        let presence = self.prepared.presence(self.out.enclosing().line);
        let declared = self.out.decl(decl);
        declared.linkage = self.at.path;
        declared.flags.set(Flags::CONDITIONAL, presence != Presence::Always);
        declared.flags.set(Flags::FOREIGN, presence == Presence::Elsewhere);
        declared.flags.set(Flags::INTERNAL, self.at.is_internal && !self.at.is_in_type());
    }

    /// Makes the open definition one that only announces another.
    pub(super) fn announce(&mut self, decl: DeclId) {
        self.out.decl(decl).flags.set(Flags::ANNOUNCES, true);
        let signature = self.out.enclosing().signature;
        self.out.enclosing().signature = self.out.name(&format!("{};", self.out.text(signature)));
        self.out.tag("declaration");
    }

    /// Whether other files can use what is declared here. Only a header shares what `is_inline`.
    pub(super) fn exports(&self, is_inline: bool) -> bool {
        let is_own = is_inline || self.at.is_internal;
        self.at.function.is_none() && !self.at.is_private && (self.is_header || !is_own)
    }

    pub(super) fn close(&mut self) {
        let end = self.out.enclosing().end_line;
        self.catch_up(end + 1);
        self.out.close();
    }

    pub(super) fn declaration(&mut self, written: Written) {
        let Written { node, statement } = written;
        let specifier = node.field("type");
        let declarators = node.fields("declarator").filter(|it| !it.is("gnu_asm_expression"));
        let first = declarators.clone().next().map(Declarator::of);
        let is_unnamed = specifier.field("body").exists() && !specifier.field("name").exists();
        let mut base = None;
        match &first {
            None if is_unnamed && self.at.is_in_type() && !specifier.is("enum_specifier") => {
                return self.each(specifier.field("body"));
            }
            None => return self.lone_specifier(specifier, statement),
            Some(first) if specifier.field("body").exists() => {
                let variable = if is_unnamed { first.name } else { node.absent() };
                base = Some(self.record(specifier, statement, variable));
            }
            Some(_) => {}
        }
        for declarator in declarators {
            match Declarator::of(declarator) {
                _ if self.at.function.is_some() => self.local(node, declarator, base),
                named if named.function.exists() && !self.is_construction(&named) => {
                    self.function(written, declarator, base);
                }
                _ if self.at.is_in_type() => self.field(written, declarator, base),
                _ => self.variable(written, declarator, base),
            }
        }
    }

    /// The type of what a declarator of `node` declares. `base` is its specifier, if that is
    /// lowered already.
    pub(super) fn declared_type(
        &mut self,
        node: Node,
        declarator: Node,
        base: Option<ExprId>,
    ) -> ExprId {
        let base = base.unwrap_or_else(|| self.specified(node));
        self.wrapped(base, declarator, node.absent())
    }

    fn variable(&mut self, written: Written, declarator: Node, base: Option<ExprId>) {
        let named = Declarator::of(declarator);
        let name = named.name.text();
        if name.is_empty() {
            return self.each(declarator);
        }
        let is_static = has_word(written.node, "static");
        let is_constant = has_word(written.node, "const") && !named.is_indirect
            || has_word(written.node, "constexpr");
        let is_extern = has_word(written.node, "extern");
        let prefix = &named.prefix();
        Definition {
            prefix,
            body: if named.value.is("initializer_list") {
                named.value
            } else {
                declarator.absent()
            },
            exported: self.exports(
                is_static || self.is_cpp && is_constant && !is_extern && prefix.is_empty(),
            ),
            ..written.definition(kind_of_variable(name), named.name)
        }
        .open(self.out);
        let outer = self.at;
        self.enter_qualifiers(&named.qualifiers);
        let decl = self.declare(DeclKind::Variable);
        if !prefix.is_empty() {
            // The class declares it, and its uses are of that field.
            self.out.decl(decl).owner = None;
            self.out.reached_by("declared in its class");
        }
        if is_static {
            self.out.decl(decl).flags.set(Flags::INTERNAL, true);
        }
        if is_extern && !named.value.exists() {
            self.announce(decl);
        }
        self.out.decl(decl).value = self.initialised(written.node, declarator, base);
        self.at = outer;
        self.close();
    }

    fn field(&mut self, written: Written, declarator: Node, base: Option<ExprId>) {
        let name = Declarator::of(declarator).name;
        let declared = self.declared_type(written.node, declarator, base);
        self.each(written.node.child("bitfield_clause"));
        let given = self.initialiser(written.node.field("default_value"), declared);
        if name.text().is_empty() {
            return;
        }
        let value = if declared == ExprId::UNKNOWN { given } else { declared };
        let decl = self.out.declare_variable(Some(self.at.owner), name.text(), value, true);
        self.out.decl(decl).flags.set(Flags::STATIC, has_word(written.node, "static"));
        let owner = *self.out.decl(self.at.owner);
        let start = self.out.enclosing().line;
        let presence = self.prepared.presence(name.line());
        self.out
            .decl(decl)
            .flags
            .set(Flags::CONDITIONAL, presence != self.prepared.presence(start));
        let prefix = if owner.symbol.is_none() { self.out.text(owner.name) } else { "" }.to_owned();
        Definition {
            prefix: &prefix,
            body: written.node.field("type").field("body"),
            exported: self.exports(true),
            ..written.definition(SymbolKind::Field, name)
        }
        .declare_part(self.out, decl);
    }

    pub(super) fn type_definition(&mut self, written: Written) {
        let specifier = written.node.field("type");
        let tag = specifier.field("name");
        let has_body = specifier.field("body").exists();
        let mut declarators: Vec<_> = written.node.fields("declarator").collect();
        let is_alike =
            |it: &Node| it.is("type_identifier") && (!tag.exists() || tag.text() == it.text());
        let base = has_body.then(|| {
            // `typedef struct {..} name` and `typedef struct name {..} name` are one type.
            let own = declarators.iter().position(is_alike).map(|at| declarators.remove(at));
            self.named_record(specifier, written.statement, own.unwrap_or(tag))
        });
        for declarator in declarators {
            let name = Declarator::of(declarator).name;
            if !has_body && specifier.kind().ends_with("_specifier") && tag.text() == name.text() {
                self.forward_declaration(
                    specifier,
                    Some(written.definition(SymbolKind::Type, name)),
                );
                continue;
            }
            let definition = written.definition(SymbolKind::Type, name);
            Definition { exported: self.exports(true), ..definition }.open(self.out);
            if has_body {
                let head = &specifier.source()
                    [written.node.bytes().start..specifier.field("body").bytes().start];
                let signature = self.out.name(&one_line(&format!("{head} {}", declarator.text())));
                let symbol = self.out.enclosing();
                symbol.signature = signature;
                symbol.start_line = symbol.line;
            }
            // Its own name may be that of the type which it stands for.
            let value = self.declared_type(written.node, declarator, base);
            let decl = self.declare(DeclKind::TypeAlias);
            self.out.decl(decl).value = value;
            self.close();
        }
    }

    /// `using Name = Type;`, or a concept.
    pub(super) fn alias(&mut self, written: Written) {
        let Written { node, .. } = written;
        let kind =
            if node.is("concept_definition") { SymbolKind::Interface } else { SymbolKind::Type };
        let definition = written.definition(kind, node.field("name"));
        Definition { exported: self.exports(true), ..definition }.open(self.out);
        let generics = std::mem::take(&mut self.generics);
        let value = self.type_of(node.field("type").or(node.last()));
        let decl = self.declare(DeclKind::TypeAlias);
        self.out.decl(decl).value = value;
        self.out.set_generics(decl, &generics);
        self.close();
    }

    /// A friend that is only declared is another's.
    pub(super) fn friend(&mut self, written: Written) {
        let node = written.node.last();
        if node.is("function_definition") {
            let outer = self.at;
            self.at.owner = self.at.namespace;
            self.at.path = self.out.decl(self.at.namespace).name;
            self.at.is_private = false;
            self.function(Written { node, ..written }, node.field("declarator"), None);
            self.at = outer;
        } else if node.is("declaration") {
            let declarator = node.field("declarator");
            self.declared_type(node, declarator, None);
            let name = Declarator::of(declarator).name;
            let value = self.lone(last_name(name).text());
            self.out.mention(name.line(), name.text(), value, Usage::Import);
        } else {
            self.type_of(node);
        }
    }
}
