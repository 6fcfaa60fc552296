//! Items.

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId, Flags, ScopeKind};

use super::attributes::{is_for_another_system, is_only_for_tests};
use super::{Lower, field_name, flow, macro_name};
use crate::excerpt::one_line;
use crate::metrics::measure;
use crate::preamble::comment_text;
use crate::symbol::Definition;
use crate::syntax::Node;

/// What an item is a member of.
#[derive(Clone, Copy)]
struct Owner<'t> {
    decl: DeclId,
    /// The type of an `impl`, and its trait, as written.
    prefix: &'t str,
    implemented: &'t str,
    /// Whether members are public without saying so.
    is_public: bool,
}

/// The name in `&path::Name<T>`.
fn type_name<'t>(node: Node<'t>) -> &'t str {
    match node.kind() {
        "generic_type" | "reference_type" | "pointer_type" => type_name(node.field("type")),
        "dynamic_type" => type_name(node.field("trait")),
        _ => node.field("name").or(node).text(),
    }
}

/// What tells a trait's methods from their namesakes in an id: `From<u8>` for `convert::From<u8>`.
fn trait_tag(node: Node) -> String {
    let written = one_line(if node.text().contains('<') { node.text() } else { type_name(node) });
    let unqualified = written.rsplit_once("::").filter(|(before, _)| !before.contains('<'));
    unqualified.map_or(&*written, |(_, last)| last).replace("::", ".").replace(' ', "")
}

impl Lower<'_> {
    pub(super) fn module_body(&mut self, body: Node) {
        let is_inner = |part: &Node| {
            part.is_comment() && (part.text().starts_with("//!") || part.text().starts_with("/*!"))
        };
        self.out.set_doc(&comment_text(&body.parts().filter(is_inner).collect::<Vec<_>>()));
        self.each(body);
    }

    /// Lowers `node` if it is an item, and says whether it was.
    pub(super) fn item(&mut self, node: Node) -> bool {
        self.member(node, Owner { decl: self.scope, prefix: "", implemented: "", is_public: false })
    }

    fn member(&mut self, node: Node, owner: Owner) -> bool {
        let is_free = owner.decl == self.scope;
        let (kind, decl_kind) = match node.kind() {
            "function_item" | "function_signature_item" if is_free => {
                (SymbolKind::Function, DeclKind::Function)
            }
            "function_item" | "function_signature_item" => (SymbolKind::Method, DeclKind::Function),
            "struct_item" | "union_item" => (SymbolKind::Struct, DeclKind::Type),
            "enum_item" => (SymbolKind::Enum, DeclKind::Type),
            "trait_item" => (SymbolKind::Trait, DeclKind::Interface),
            "type_item" if is_free => (SymbolKind::Type, DeclKind::TypeAlias),
            "const_item" => (SymbolKind::Constant, DeclKind::Variable),
            "static_item" => (SymbolKind::Variable, DeclKind::Variable),
            "mod_item" if node.field("body").exists() => (SymbolKind::Module, DeclKind::Module),
            "macro_definition" => (SymbolKind::Macro, DeclKind::Function),
            _ => return self.unnamed_item(node, owner),
        };
        let exported = owner.is_public || node.has("visibility_modifier");
        let body = if kind == SymbolKind::Macro {
            node.parts().nth(2).unwrap_or(node.absent())
        } else {
            node.field("body")
        };
        let body = if body.is("ordered_field_declaration_list") { node.absent() } else { body };
        Definition { prefix: owner.prefix, exported, body, ..Definition::of(kind, node) }
            .open(self.out);
        self.out.tag(owner.implemented);
        self.read_attributes(node, kind);
        let decl = self.out.declare_symbol(decl_kind, Some(owner.decl));
        self.out.decl(decl).flags.set(Flags::FALLBACK, is_for_another_system(node));
        self.out.enter(ScopeKind::Function);
        self.generics(node, decl);
        match kind {
            SymbolKind::Function | SymbolKind::Method => self.function(node, decl),
            SymbolKind::Struct | SymbolKind::Enum => self.data_type(node, decl),
            SymbolKind::Trait => self.trait_item(node, decl, exported),
            SymbolKind::Module => self.inline_module(node, decl),
            SymbolKind::Macro => {
                self.out.decl(decl).name = self.out.name(&macro_name(node.field("name").text()));
                self.out.enclosing().signature =
                    self.out.name(&format!("macro_rules! {}", node.field("name").text()));
                node.children().for_each(|rule| self.mentions_in_tokens(rule.field("right")));
            }
            _ => {
                let declared = self.type_of(node.field("type"));
                self.out.decl(decl).value = self.with_text(node.field("value"), declared);
                self.expression(node.field("value"));
            }
        }
        self.out.leave();
        self.out.close();
        true
    }

    /// An item that is no symbol.
    fn unnamed_item(&mut self, node: Node, owner: Owner) -> bool {
        let name = node.field("name").text();
        match node.kind() {
            "impl_item" => self.implementation(node),
            "use_declaration" | "extern_crate_declaration" | "mod_item" => self.import(node),
            "type_item" => {
                let value = self.type_of(node.field("type"));
                self.out.declare(DeclKind::TypeAlias, Some(owner.decl), name, value);
            }
            "associated_type" => {
                let decl = self.out.declare(
                    DeclKind::TypeParameter,
                    Some(owner.decl),
                    name,
                    ExprId::UNKNOWN,
                );
                self.add_bounds(decl, node.field("bounds"));
            }
            _ => return false,
        }
        true
    }

    fn function(&mut self, node: Node, decl: DeclId) {
        let mut inputs = Vec::new();
        for parameter in node.field("parameters").children() {
            if parameter.is("self_parameter") || parameter.field("pattern").is("self") {
                let receiver = self.out.name("Self");
                self.out.bind_text("self", self.out.bound(receiver).unwrap_or_default());
            } else if parameter.is("parameter") {
                let value = self.out.expr(Expr::Parameter(decl, inputs.len() as u32));
                inputs.push(self.type_of(parameter.field("type")));
                self.pattern(parameter.field("pattern"), value);
            }
        }
        self.out.set_formals(decl, || crate::passing::of_rust(node));
        self.out.set_inputs(decl, &inputs);
        let written = node.field("return_type");
        self.out.decl(decl).value =
            if written.exists() { self.type_of(written) } else { ExprId::PRIMITIVE };
        self.decorations(node, decl);
        let value = self.expression(node.field("body"));
        self.out.returned(decl, value);
        self.out.enclosing().parameters = inputs.len() as u32;
        if node.field("body").exists() {
            measure(self.out.enclosing(), node.field("body"), flow);
        }
    }

    /// A variant is lowered as a subtype of its enum.
    fn data_type(&mut self, node: Node, decl: DeclId) {
        let itself = self.out.instance(decl);
        self.out.bind_text("Self", itself);
        self.fields(node.field("body"), decl, "");
        for variant in node.field("body").children().filter(|child| child.is("enum_variant")) {
            let subtype = self.out.declare(
                DeclKind::Type,
                Some(decl),
                variant.field("name").text(),
                ExprId::UNKNOWN,
            );
            self.out.set_inputs(subtype, &[itself]);
            self.out.decl(subtype).generics = self.out.decl(decl).generics;
            let exported = self.out.enclosing().exported;
            Definition {
                exported,
                body: variant.absent(),
                ..Definition::of(SymbolKind::EnumMember, variant)
            }
            .declare_part(self.out, subtype);
            self.names_in_attributes(variant);
            self.fields(variant.field("body"), subtype, variant.field("name").text());
            self.expression(variant.field("value"));
        }
    }

    /// `variant` is empty for a struct.
    fn fields(&mut self, body: Node, owner: DeclId, variant: &str) {
        for field in body.children().filter(|field| field.is("field_declaration")) {
            let value = self.type_of(field.field("type"));
            let decl = self.out.declare_variable(
                Some(owner),
                &field_name(field.field("name").text()),
                value,
                false,
            );
            let exported = field.has("visibility_modifier")
                || !variant.is_empty() && self.out.enclosing().exported;
            Definition { prefix: variant, exported, ..Definition::of(SymbolKind::Field, field) }
                .declare_part(self.out, decl);
            self.names_in_attributes(field);
        }
        for (position, written) in body.fields("type").enumerate() {
            let value = self.type_of(written);
            self.out.declare_variable(
                Some(owner),
                &field_name(&position.to_string()),
                value,
                false,
            );
        }
    }

    fn trait_item(&mut self, node: Node, decl: DeclId, is_public: bool) {
        let this = self.out.expr(Expr::This(decl));
        self.out.bind_text("Self", this);
        self.add_bounds(decl, node.field("bounds"));
        for bound in node.field("bounds").children() {
            self.out.qualify(bound.line(), type_name(bound), Usage::Inheritance);
        }
        self.out.set_bases(&node.field("bounds").children().map(Node::text).collect::<Vec<_>>());
        self.members(node, Owner { decl, prefix: "", implemented: "", is_public });
    }

    fn implementation(&mut self, node: Node) {
        let written = node.field("type");
        let implemented = node.field("trait");
        let decl = self.out.declare_anonymous(DeclKind::Extension);
        self.out.decl(decl).flags.set(Flags::FALLBACK, is_for_another_system(node));
        self.out.enter(ScopeKind::Block);
        self.generics(node, decl);
        // An `impl` is part of its type, and no use of it.
        let target = self.type_of(written);
        self.out.qualify(written.line(), type_name(written), Usage::Receiver);
        self.out.decl(decl).value = target;
        self.out.bind_text("Self", target);
        if implemented.exists() {
            let value = self.type_of(implemented);
            self.out.qualify(implemented.line(), type_name(implemented), Usage::Inheritance);
            self.out.set_inputs(decl, &[value]);
        }
        let prefix = type_name(written);
        let is_public = implemented.exists();
        // An `impl` is no symbol, so its members learn from the one around it that they are test
        // code.
        let outer = self.out.enclosing().test;
        self.out.enclosing().test |= is_only_for_tests(node);
        self.members(node, Owner { decl, prefix, implemented: &trait_tag(implemented), is_public });
        self.out.enclosing().test = outer;
        self.out.leave();
    }

    fn members(&mut self, node: Node, owner: Owner) {
        for member in node.field("body").children() {
            if !self.member(member, owner) && !member.is("attribute_item") {
                // What a macro defines here is a member, and no item of the module.
                let outer = self.open_block();
                self.expression(member);
                self.scope = outer;
            }
        }
    }

    /// Starts a scope for items, and returns the one to go back to.
    pub(super) fn open_block(&mut self) -> DeclId {
        let outer = self.out.refer_to(self.scope);
        let block = self.out.declare(DeclKind::Block, None, "", outer);
        std::mem::replace(&mut self.scope, block)
    }

    fn inline_module(&mut self, node: Node, decl: DeclId) {
        let parent = self.out.refer_to(self.module);
        self.out.declare(DeclKind::Link, Some(decl), "super", parent);
        let outer = (self.module, self.scope, self.folder.len());
        (self.module, self.scope) = (decl, decl);
        self.folder.extend([node.field("name").text(), "/"]);
        self.module_body(node.field("body"));
        (self.module, self.scope) = (outer.0, outer.1);
        self.folder.truncate(outer.2);
    }
}
