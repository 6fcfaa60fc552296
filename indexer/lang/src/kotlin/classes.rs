//! Classes, interfaces, enums, objects and companions.

use almanac_format::graph::{EdgeKind, SymbolKind, Usage};
use almanac_resolve::facts::{Decl, DeclId, DeclKind, Expr, ExprId, Flags};

use super::functions::Parameter;
use super::types::type_name;
use super::{Kind, Lower, Owner, Shaped};
use crate::syntax::Node;

fn kind_of(node: Node) -> SymbolKind {
    match node.token() {
        "interface" => SymbolKind::Interface,
        _ if node.has_modifier("enum") => SymbolKind::Enum,
        _ => SymbolKind::Class,
    }
}

impl<'t> Lower<'_, 't> {
    /// Returns a value of it. A companion without a name is no symbol: its members are known by the
    /// name of its class, as they are called.
    pub(super) fn class(&mut self, node: Node<'t>, outer: &Owner<'t>) -> ExprId {
        let is_named = !node.name().is_empty();
        let is_companion = node.has_modifier("companion");
        let kind = kind_of(node);
        let declared =
            if kind == SymbolKind::Interface { DeclKind::Interface } else { DeclKind::Type };
        let decl = if is_named {
            outer.definition(kind, node).open(self.out);
            self.out.declare_symbol(declared, Some(outer.of(node)))
        } else if is_companion {
            self.out.declare(declared, Some(outer.decl), "Companion", ExprId::UNKNOWN)
        } else {
            self.out.declare_anonymous(declared)
        };
        // Directly in a type, this keeps the ids of its members apart from those of that type's own.
        let needs_prefix = !is_named && !is_companion && self.out.enclosing().kind.is_type();
        let owner = Owner {
            class: node,
            prefix: if needs_prefix { type_name(node.the(Kind::Base).first()) } else { "" },
            is_exported: outer.exports(node),
            is_expected: outer.is_expected || node.has_modifier("expect"),
            is_actual: outer.fulfils(node),
            ..Owner::plain(decl, node)
        };
        let flags = &mut self.out.decl(decl).flags;
        flags.set(Flags::PARTIAL, owner.is_expected || owner.is_actual);
        flags.set(Flags::FALLBACK, owner.is_actual);
        let instance = self.within(|this| {
            if outer.class.exists() && !node.has_modifier("inner") {
                this.place.scope = outer.nested;
                this.place.types = outer.nested;
            }
            this.annotations(node, Some(decl));
            this.contents(owner)
        });
        if is_companion {
            self.out.declare(DeclKind::Link, Some(outer.decl), Decl::COMPANION, instance);
        } else if is_named && node.token() == "object" {
            self.out.declare_variable(Some(decl), "INSTANCE", instance, true);
        }
        if outer.class.exists() && (is_named || is_companion) {
            let name = if is_named { node.name() } else { "Companion" };
            let head = self.out.refer_to(decl);
            self.out.declare(DeclKind::Link, Some(outer.nested), name, head);
        }
        if is_named {
            self.out.close();
        }
        instance
    }

    fn contents(&mut self, mut owner: Owner<'t>) -> ExprId {
        let node = owner.class;
        let generics = self.type_parameters(node, owner.decl);
        let head = self.out.refer_to(owner.decl);
        let instance = self.out.typed(head, &generics);
        let bases = self.bases(node, owner.decl);
        let this = self.out.expr(Expr::This(owner.decl));
        let inherited = self.out.expr(Expr::Super(owner.decl));
        let mut seen = Vec::new();
        if node.token() == "object" {
            seen.extend(owner.is_named().then_some(instance));
        } else if node.the(Kind::Body).all(Kind::Class).any(|it| it.has_modifier("companion")) {
            seen.push(self.out.member(this, Decl::COMPANION));
        }
        seen.extend((!bases.is_empty()).then(|| self.out.member(inherited, Decl::COMPANION)));
        owner.nested = self.out.scope(self.place.scope, &seen);
        self.place.scope = owner.nested;
        self.place.types = owner.nested;

        let parameters = self.primary_constructor(&owner, instance);
        self.within(|this| {
            this.bind_parameters(&parameters);
            node.all(Kind::Base).zip(bases).for_each(|(base, made)| this.initialise(base, made));
        });
        self.members(&owner, &parameters, instance);
        instance
    }

    /// The first of a class's inputs is the class that it extends.
    fn bases(&mut self, node: Node<'t>, decl: DeclId) -> Vec<ExprId> {
        let written: Vec<_> = node.all(Kind::Base).collect();
        let bases = written.iter().map(|base| self.type_used(base.first(), Usage::Inheritance));
        let bases: Vec<_> = bases.collect();
        let calls_super = || {
            let mut constructors = node.the(Kind::Body).all(Kind::Constructor);
            constructors.any(|it| it.the(Kind::Call).the(Kind::Super).exists())
        };
        let extended = written.iter().position(|base| base.the(Kind::Arguments).exists());
        let mut inputs = bases.clone();
        let implements = node.token() != "interface" && !bases.is_empty();
        match extended.or_else(|| (implements && calls_super()).then_some(0)) {
            Some(position) => inputs[..=position].rotate_right(1),
            None if implements => inputs.insert(0, ExprId::NOTHING),
            None => {}
        }
        self.out.set_inputs(decl, &inputs);
        self.out.decl(decl).flags.set(Flags::IMPLEMENTS, implements);
        if !node.name().is_empty() {
            self.out.set_bases(&written.iter().map(|base| base.first().text()).collect::<Vec<_>>());
        }
        bases
    }

    fn initialise(&mut self, base: Node<'t>, made: ExprId) {
        if base.the(Kind::Arguments).exists() {
            let call = self.apply(Expr::New, made, base, "");
            self.out.site(EdgeKind::Call, base.line(), type_name(base.first()), call);
        }
        self.expecting(base.the(Kind::Delegate), made);
    }

    /// The type that others see in a declaration whose value is an `object :` expression.
    pub(super) fn as_seen_outside(&mut self, declaration: Node, value: ExprId) -> ExprId {
        let is_object = declaration.the(Kind::Value).first().shape() == Kind::Class;
        if let Expr::Typed(head, _) = self.out.get(value)
            && is_object
            && !declaration.has_modifier("private")
            && let Some(class) = self.out.referent(Some(head))
        {
            let bases = self.out.decl(class).inputs;
            return self.out.items(bases).last().copied().unwrap_or(value);
        }
        value
    }

    /// It has no symbol but that of its class.
    fn primary_constructor(&mut self, owner: &Owner<'t>, instance: ExprId) -> Vec<Parameter<'t>> {
        let node = owner.class.the(Kind::Constructor);
        if owner.class.has_modifier("fun") {
            let decl = self.implied(owner, Decl::CONSTRUCTOR, instance);
            self.out.set_inputs(decl, &[instance]);
        }
        if !node.exists() {
            return Vec::new();
        }
        let decl = self.out.declare_constructor(owner.decl);
        self.set_flags(decl, node, owner);
        self.annotations(node, Some(decl));
        let parameters = self.signature(node, decl).parameters;
        self.within(|this| this.defaults(&parameters));
        if owner.class.has_modifier("data") {
            let copy = self.implied(owner, "copy", instance);
            let optional = parameters.iter().map(|&it| Parameter { is_optional: true, ..it });
            self.set_parameters(copy, None, &optional.collect::<Vec<_>>());
            for (number, parameter) in (1..).zip(&parameters) {
                self.implied(owner, &format!("component{number}"), parameter.value);
            }
        }
        parameters
    }

    /// A function that the compiler adds.
    fn implied(&mut self, owner: &Owner, name: &str, result: ExprId) -> DeclId {
        self.out.declare(DeclKind::Function, Some(owner.decl), name, result)
    }

    fn members(&mut self, owner: &Owner<'t>, parameters: &[Parameter<'t>], instance: ExprId) {
        let this = self.out.expr(Expr::This(owner.decl));
        self.see(this);
        self.place.types = self.place.scope;
        self.place.class = Some(owner.decl);
        let label = Some(owner.class.name()).filter(|it| !it.is_empty()).unwrap_or("Companion");
        self.receivers.push((label, this));
        let (properties, plain): (Vec<_>, Vec<_>) =
            parameters.iter().partition(|it| !it.node.token().is_empty());
        properties.into_iter().for_each(|it| self.parameter_as_property(it, owner));
        for member in owner.class.the(Kind::Body).children() {
            match member.shape() {
                Kind::Entry => self.entry(member, owner, instance),
                Kind::Constructor => self.function(member, owner),
                Kind::Property => self.property(member, owner, &plain),
                Kind::Block => self.within(|this| {
                    this.bind_parameters(&plain);
                    this.expression(member);
                }),
                _ => _ = self.declaration(member, owner),
            }
        }
        if owner.class.has_modifier("enum") {
            self.members_of_enum(owner, instance);
        }
    }

    fn members_of_enum(&mut self, owner: &Owner, instance: ExprId) {
        let all = self.library_type("List", &[instance]);
        let [text, number] = ["String", "int"].map(|name| self.out.literal(name));
        self.implied(owner, "values", all);
        let by_name = self.implied(owner, "valueOf", instance);
        self.out.set_inputs(by_name, &[text]);
        for (name, value) in [("entries", all), ("name", text), ("ordinal", number)] {
            self.out.declare_variable(Some(owner.decl), name, value, true);
        }
    }

    fn entry(&mut self, node: Node<'t>, owner: &Owner<'t>, instance: ExprId) {
        let decl = self.out.declare_variable(Some(owner.decl), node.name(), instance, true);
        self.out.decl(decl).flags.set(Flags::STATIC, true);
        owner.definition(SymbolKind::EnumMember, node).declare_part(self.out, decl);
        let entry = self.out.refer_to(decl);
        self.out.declare(DeclKind::Link, Some(owner.nested), node.name(), entry);
        self.annotations(node, None);
        if node.the(Kind::Arguments).exists() {
            self.apply(Expr::New, instance, node, "");
        }
        if node.the(Kind::Body).exists() {
            let heir = self.out.declare_anonymous(DeclKind::Type);
            self.out.set_inputs(heir, &[instance]);
            let nested = self.out.scope(self.place.scope, &[]);
            let heir =
                Owner { class: node, prefix: node.name(), nested, ..Owner::plain(heir, node) };
            self.within(|this| this.members(&heir, &[], instance));
        }
    }
}
