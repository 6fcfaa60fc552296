//! `def` and `class`, with their decorators and docstrings.

use almanac_format::graph::{EdgeKind, SymbolKind, Usage};
use almanac_resolve::facts::{DeclId, DeclKind, ExprId, Flags, ScopeKind};

use super::{Frame, Lower, last_name, string_content};
use crate::excerpt::doc_text;
use crate::symbol::{Definition, mention};
use crate::syntax::Node;
use crate::word_set::WordSet;

/// Decorators that change a definition without handing it to anyone.
static INERT_DECORATORS: WordSet = WordSet::new(
    "staticmethod classmethod abstractmethod overload override final wraps cache lru_cache \
     contextmanager asynccontextmanager dataclass total_ordering runtime_checkable setter getter \
     deleter deprecated",
);

fn is_property(decorator: &str) -> bool {
    decorator.to_ascii_lowercase().ends_with("property")
        || matches!(decorator, "setter" | "getter" | "deleter" | "reify")
}

impl Lower<'_> {
    /// `statement` is the definition with its decorators, if it has any.
    pub(super) fn definition(&mut self, statement: Node) {
        let node = statement.field("definition").or(statement);
        let decorators: Vec<_> =
            statement.children().filter(|child| child.is("decorator")).collect();
        let names: Vec<_> = decorators.iter().map(|&decorator| last_name(decorator)).collect();
        let in_class = self.frame.owner.is_some_and(|owner| owner != DeclId::ROOT);
        let kind = match node.kind() {
            "class_definition" => SymbolKind::Class,
            _ if in_class && names.iter().any(|name| is_property(name)) => SymbolKind::Property,
            _ if in_class => SymbolKind::Method,
            _ => SymbolKind::Function,
        };
        let name = node.field("name").text();
        let exported = self.is_exported(name);
        Definition { statement, exported, ..Definition::of(kind, node) }.open(self.out);
        self.docstring(node.field("body"));
        self.note_dynamic(name, &names);
        let lowered: Vec<_> =
            decorators.iter().map(|decorator| self.decorator(decorator.first())).collect();

        let decl_kind = match kind {
            SymbolKind::Class => DeclKind::Type,
            SymbolKind::Property => DeclKind::Variable,
            _ => DeclKind::Function,
        };
        let decl = self.out.declare_symbol(decl_kind, self.frame.owner);
        let twin = names.iter().find(|name| matches!(**name, "setter" | "deleter" | "overload"));
        if let Some(tag) = twin {
            self.out.tag(tag);
            self.out.decl(decl).flags.set(Flags::FALLBACK, true);
        }
        if decl_kind == DeclKind::Function {
            self.out.overload(decl, twin == Some(&"overload"));
        }
        self.out.enter(ScopeKind::Block);
        let generics = self.type_parameters(node.field("type_parameters"));
        if kind == SymbolKind::Class {
            self.class(node, decl, generics);
        } else {
            self.function(node, decl, &names);
        }
        self.out.leave();
        self.out.close();
        if twin.is_none() {
            self.bind_decl(name, decl);
        }
        let defined = self.out.refer_to(decl);
        decorators.iter().for_each(|&it| self.decorated_for_templates(name, it, defined));
        for (decorator, call) in decorators.iter().zip(lowered) {
            self.out.decorate(decl, decorator.line(), call);
        }
    }

    pub(super) fn is_exported(&mut self, name: &str) -> bool {
        let visible = self.frame.owner == Some(DeclId::ROOT)
            || self.frame.owner.is_some() && self.out.enclosing().exported;
        visible && (!name.starts_with('_') || name.ends_with("__"))
    }

    pub(super) fn docstring(&mut self, body: Node) {
        if body.first().is("expression_statement")
            && let Some(text) = string_content(body.first().first())
        {
            self.out.set_doc(&doc_text(text.lines()));
        }
    }

    fn note_dynamic(&mut self, name: &str, decorators: &[&str]) {
        let is_inert = |name: &str| is_property(name) || INERT_DECORATORS.contains(name);
        if let Some(decorator) = decorators.iter().find(|name| !is_inert(name)) {
            self.out.reached_by(&format!("decorator @{decorator}"));
        } else if name.starts_with("__") && name.ends_with("__") && name != "__init__" {
            self.out.reached_by("special method");
        }
    }

    /// A bare decorator is called too, with the definition.
    fn decorator(&mut self, node: Node) -> ExprId {
        if node.is("call") || is_property(last_name(node)) {
            return self.expression(node);
        }
        let (callee, name) = self.callee(node);
        mention(self.out, node, name, callee, Usage::Read);
        let call = self.out.result_of(callee, &[]);
        self.out.site(EdgeKind::Call, name.or(node).line(), name.text(), call);
        call
    }

    fn type_parameters(&mut self, list: Node) -> Vec<ExprId> {
        let declare = |parameter: Node| {
            let constrained = parameter.first().is("constrained_type");
            let name = if constrained { parameter.first().first() } else { parameter };
            let decl = self.out.declare_anonymous(DeclKind::TypeParameter);
            if constrained {
                let bound = self.annotation(parameter.first().last());
                self.out.set_inputs(decl, &[bound]);
            }
            let value = self.out.refer_to(decl);
            self.out.bind_text(name.text(), value);
            value
        };
        list.children().map(declare).collect()
    }

    fn class(&mut self, node: Node, decl: DeclId, mut generics: Vec<ExprId>) {
        let mut bases = Vec::new();
        let mut written = Vec::new();
        let mut is_enum = false;
        for base in node.field("superclasses").children() {
            if base.is("keyword_argument") {
                self.expression(base);
                continue;
            }
            bases.push(self.annotation(base));
            let head = base.field("value").or(base);
            self.out.qualify(
                head.field("attribute").or(head).line(),
                last_name(head),
                Usage::Inheritance,
            );
            let flags = &mut self.out.decl(decl).flags;
            flags.set(
                Flags::STRUCTURAL,
                flags.has(Flags::STRUCTURAL) || last_name(head) == "Protocol",
            );
            is_enum |= ["Enum", "Flag", "Choices"].iter().any(|end| last_name(head).ends_with(end));
            written.push(base.text());
            // Resolution keeps those of the arguments that are type variables.
            if matches!(last_name(base.field("value")), "Generic" | "Protocol") {
                generics.clear();
            }
            for argument in base.fields("subscript") {
                generics.push(self.annotation(argument));
            }
        }
        self.out.set_bases(&written);
        self.out.set_inputs(decl, &bases);
        self.out.set_generics(decl, &generics);
        let is_closure = self.encloses_names(node);
        let frame =
            Frame { owner: Some(decl), class: Some(decl), is_closure, is_enum, ..Frame::default() };
        self.within(ScopeKind::Class, frame, |lower| lower.block(node.field("body")));
    }

    /// Whether a definition here can see names besides the module's: a function's locals, or its
    /// own type parameters.
    pub(super) fn encloses_names(&self, node: Node) -> bool {
        self.frame.is_closure
            || self.frame.owner.is_none()
            || node.field("type_parameters").exists()
    }

    pub(super) fn within(
        &mut self,
        kind: ScopeKind,
        frame: Frame,
        lower: impl FnOnce(&mut Self),
    ) -> Frame {
        let outer = std::mem::replace(&mut self.frame, frame);
        self.out.enter(kind);
        lower(self);
        self.out.leave();
        std::mem::replace(&mut self.frame, outer)
    }
}
