//! Properties and local variables.

use almanac_format::graph::SymbolKind;
use almanac_resolve::facts::{DeclId, DeclKind, ExprId};

use super::functions::{Parameter, Signature, extending};
use super::{Kind, Lower, Owner, Shaped, flow};
use crate::metrics::measure;
use crate::symbol::kind_of_variable;
use crate::syntax::Node;

/// With these, another declaration may stand behind a property's name.
const OPEN: [&str; 5] = ["abstract", "open", "override", "expect", "actual"];

/// One that only stores a value is a field of its class.
fn kind_of(node: Node, owner: &Owner) -> SymbolKind {
    let has_code = node.all(Kind::Accessor).any(|it| it.the(Kind::Parameters).exists());
    let is_open = owner.class.token() == "interface" || OPEN.iter().any(|it| node.has_modifier(it));
    let is_single = !owner.class.exists() || owner.class.token() == "object" && owner.is_named();
    match kind_of_variable(node.name()) {
        _ if node.has_modifier("const") => SymbolKind::Constant,
        _ if has_code || node.the(Kind::Receiver).exists() => SymbolKind::Property,
        kind if !owner.class.exists() => kind,
        _ if is_open || node.the(Kind::Delegate).exists() => SymbolKind::Property,
        SymbolKind::Constant if is_single => SymbolKind::Constant,
        _ => SymbolKind::Field,
    }
}

impl<'t> Lower<'_, 't> {
    /// Declares a property, whose symbol is open while `lower` finds its type.
    fn declare_property(
        &mut self,
        node: Node<'t>,
        owner: &Owner<'t>,
        lower: impl FnOnce(&mut Self, DeclId) -> ExprId,
    ) {
        let kind = kind_of(node, owner);
        let definition = extending(owner.definition(kind, node));
        let decl = if kind == SymbolKind::Field {
            let decl =
                self.out.declare_variable(Some(owner.decl), node.name(), ExprId::UNKNOWN, true);
            definition.declare_part(self.out, decl);
            decl
        } else {
            definition.open(self.out);
            self.out.declare_symbol(DeclKind::Variable, Some(owner.of(node)))
        };
        self.set_flags(decl, node, owner);
        self.annotations(node, Some(decl));
        self.out.decl(decl).value = self.within(|this| lower(this, decl));
        if kind == SymbolKind::Property {
            measure(self.out.enclosing(), node, flow);
        }
        if kind != SymbolKind::Field {
            self.out.close();
        }
    }

    pub(super) fn parameter_as_property(&mut self, parameter: Parameter<'t>, owner: &Owner<'t>) {
        self.declare_property(parameter.node, owner, |_, _| parameter.value);
    }

    /// Its initial value sees the `parameters` of the primary constructor.
    pub(super) fn property(&mut self, node: Node<'t>, owner: &Owner<'t>, parameters: &[Parameter]) {
        // Only a script has a pattern here.
        if node.name().is_empty() {
            return self.local(node);
        }
        self.declare_property(node, owner, |this, decl| {
            let Signature { receiver, result, .. } = this.signature(node, decl);
            let is_constant = node.has_modifier("const");
            let kept = std::mem::replace(&mut this.keeps_strings, is_constant);
            let initial = this.within(|this| {
                this.bind_parameters(parameters);
                this.initial_value(node, result)
            });
            let initial = initial.map(|value| this.as_seen_outside(node, value));
            this.keeps_strings = kept;
            let mut known = match result.zip(initial) {
                Some((declared, text)) if is_constant => Some(this.out.built(declared, &[text])),
                _ => result.or(initial),
            };
            receiver.into_iter().for_each(|receiver| this.receive(node.name(), receiver));
            for accessor in node.all(Kind::Accessor) {
                let given = this.within(|this| this.accessor(accessor, known));
                known = known.or((accessor.name() == "get").then_some(given));
            }
            known.unwrap_or(ExprId::UNKNOWN)
        });
    }

    fn accessor(&mut self, node: Node<'t>, known: Option<ExprId>) -> ExprId {
        self.annotations(node, None);
        let value = known.unwrap_or(ExprId::UNKNOWN);
        self.out.bind_text("field", value);
        for parameter in node.the(Kind::Parameters).children() {
            self.type_of(parameter.the(Kind::Result));
            self.out.bind_text(parameter.name(), value);
        }
        let result = node.all(Kind::Result).next().map(|it| self.type_of(it)).or(known);
        self.code(node, &Signature { receiver: None, parameters: Vec::new(), result })
    }

    fn initial_value(&mut self, node: Node<'t>, declared: Option<ExprId>) -> Option<ExprId> {
        if let Some(delegate) = node.all(Kind::Delegate).next() {
            let value = self.expression(delegate);
            return Some(self.implied_call(delegate, value, "getValue", &[ExprId::UNKNOWN; 2]));
        }
        let initial = node.all(Kind::Value).next()?;
        Some(self.expecting(initial, declared.unwrap_or(ExprId::UNKNOWN)))
    }

    pub(super) fn local(&mut self, node: Node<'t>) {
        self.annotations(node, None);
        let declared = node.all(Kind::Result).next().map(|it| self.type_of(it));
        let initial = self.initial_value(node, declared);
        self.bind_pattern(node, declared.or(initial).unwrap_or(ExprId::UNKNOWN));
    }

    /// Binds a parameter to its written type, or else to `given`, and returns that.
    pub(super) fn bind_variable(&mut self, node: Node<'t>, given: ExprId) -> ExprId {
        self.annotations(node, None);
        let value = node.all(Kind::Result).next().map_or(given, |it| self.type_of(it));
        self.bind_pattern(node, value);
        value
    }

    fn bind_pattern(&mut self, node: Node<'t>, value: ExprId) {
        self.out.bind_text(node.name(), value);
        for (number, part) in (1..).zip(node.the(Kind::Parameters).children()) {
            let component = self.implied_call(part, value, &format!("component{number}"), &[]);
            self.bind_variable(part, component);
        }
    }
}
