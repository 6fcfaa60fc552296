//! Functions and constructors, and their parameters.

use almanac_format::graph::{EdgeKind, SymbolKind};
use almanac_resolve::facts::{self, Decl, DeclId, DeclKind, Expr, ExprId, Flags, Shape, Takes};

use super::annotations::jvm_name;
use super::types::type_name;
use super::{Kind, Lower, Owner, Shaped, flow};
use crate::metrics::measure;
use crate::symbol::{Definition, tag_overload};
use crate::syntax::Node;

#[derive(Clone, Copy)]
pub(super) struct Parameter<'t> {
    pub node: Node<'t>,
    pub value: ExprId,
    pub is_optional: bool,
    pub is_variadic: bool,
}

pub(super) struct Signature<'t> {
    pub receiver: Option<ExprId>,
    pub parameters: Vec<Parameter<'t>>,
    pub result: Option<ExprId>,
}

fn body_of(function: Node) -> Node {
    function.the(Kind::Block).or(function.the(Kind::Value))
}

/// What a declaration is known by: an extension also by the type that it extends.
pub(super) fn extending<'t>(definition: Definition<'t>) -> Definition<'t> {
    let node = definition.node;
    let extended = type_name(node.the(Kind::Receiver));
    let is_generic = node.the(Kind::TypeParameters).children().any(|it| it.name() == extended);
    if extended.is_empty() || is_generic {
        definition
    } else {
        Definition { prefix: extended, ..definition }
    }
}

impl<'t> Lower<'_, 't> {
    pub(super) fn function(&mut self, node: Node<'t>, owner: &Owner<'t>) {
        let kind = if owner.class.exists() { SymbolKind::Method } else { SymbolKind::Function };
        let definition = owner.definition(kind, node);
        let decl = if node.shape() == Kind::Constructor {
            let line = node.the(Kind::Parameters).line();
            Definition { name: owner.class.name(), line, ..definition }.open(self.out);
            self.out.declare_constructor(owner.decl)
        } else {
            extending(definition).open(self.out);
            self.out.declare_symbol(DeclKind::Function, Some(owner.of(node)))
        };
        self.set_flags(decl, node, owner);
        let is_functional = owner.class.has_modifier("fun") && !body_of(node).exists();
        self.out.decl(decl).flags.set(Flags::FUNCTIONAL, is_functional);
        if node.has_modifier("operator") {
            self.out.reached_by("operator");
        }
        self.annotations(node, Some(decl));
        let signature = self.within(|this| {
            let signature = this.signature(node, decl);
            this.out.decl(decl).value = this.code(node, &signature);
            signature
        });
        if let Some(name) = jvm_name(node).filter(|&name| name != node.name()) {
            let twin = self.out.declare_anonymous(DeclKind::Function);
            *self.out.decl(twin) = Decl { name: self.out.name(name), ..*self.out.decl(decl) };
            self.set_parameters(twin, signature.receiver, &signature.parameters);
        }
        let types = node.the(Kind::Parameters).children().map(|it| type_name(it.the(Kind::Result)));
        tag_overload(self.out, &types.collect::<Vec<_>>());
        measure(self.out.enclosing(), body_of(node), flow);
        self.out.close();
    }

    pub(super) fn set_flags(&mut self, decl: DeclId, node: Node, owner: &Owner) {
        let flags = &mut self.out.decl(decl).flags;
        flags.set(Flags::PRIVATE, node.has_modifier("private"));
        flags.set(Flags::FALLBACK, owner.fulfils(node));
    }

    /// Declares a function's type parameters and inputs.
    pub(super) fn signature(&mut self, node: Node<'t>, decl: DeclId) -> Signature<'t> {
        self.type_parameters(node, decl);
        let receiver = node.all(Kind::Receiver).next().map(|it| self.type_of(it));
        let parameter = |node: Node<'t>| {
            let is_variadic = node.has_modifier("vararg");
            let written = self.type_of(node.the(Kind::Result));
            let value =
                if is_variadic { self.out.container(Shape::List, &[written]) } else { written };
            let is_optional = is_variadic || node.the(Kind::Value).exists();
            Parameter { node, value, is_optional, is_variadic }
        };
        let parameters = node.the(Kind::Parameters).all(Kind::Parameter);
        let parameters: Vec<_> = parameters.map(parameter).collect();
        self.set_parameters(decl, receiver, &parameters);
        let result = node.all(Kind::Result).next().map(|it| self.type_of(it));
        Signature { receiver, parameters, result }
    }

    pub(super) fn set_parameters(
        &mut self,
        decl: DeclId,
        receiver: Option<ExprId>,
        parameters: &[Parameter<'t>],
    ) {
        let inputs: Vec<_> =
            receiver.into_iter().chain(parameters.iter().map(|it| it.value)).collect();
        self.out.set_inputs(decl, &inputs);
        let flags = &mut self.out.decl(decl).flags;
        flags.set(Flags::EXTENDS, receiver.is_some());
        flags.set(Flags::VARIADIC, parameters.last().is_some_and(|last| last.is_variadic));
        let mut formals = Vec::from_iter(receiver.map(|_| facts::Parameter::PLAIN));
        let mut takes = Takes::PositionOrName;
        for &Parameter { node, is_optional, is_variadic, .. } in parameters {
            let own = if is_variadic { Takes::OtherPositions } else { takes };
            formals.push(facts::Parameter { name: node.name(), takes: own, is_optional });
            takes = if is_variadic { Takes::Name } else { takes };
        }
        self.out.add_formals(decl, formals);
    }

    pub(super) fn bind_parameters(&mut self, parameters: &[Parameter]) {
        parameters.iter().for_each(|it| self.out.bind_text(it.node.name(), it.value));
    }

    /// Binds the parameters, each after its default value.
    pub(super) fn defaults(&mut self, parameters: &[Parameter<'t>]) {
        for parameter in parameters {
            if parameter.node.token().is_empty() {
                self.annotations(parameter.node, None);
            }
            self.expecting(parameter.node.the(Kind::Value), parameter.value);
            self.out.bind_text(parameter.node.name(), parameter.value);
        }
    }

    /// Makes a value `this`, under a label.
    pub(super) fn receive(&mut self, label: &'t str, receiver: ExprId) {
        self.see(receiver);
        self.receivers.push((label, receiver));
    }

    /// Lowers a function's body, and returns its result.
    pub(super) fn code(&mut self, node: Node<'t>, signature: &Signature<'t>) -> ExprId {
        for context in node.the(Kind::Modifiers).the(Kind::Parameters).children() {
            let value = self.type_of(context.the(Kind::Result));
            match context.name() {
                "" => self.see(value),
                name => self.out.bind_text(name, value),
            }
        }
        signature.receiver.into_iter().for_each(|receiver| self.receive(node.name(), receiver));
        self.defaults(&signature.parameters);
        for delegation in node.all(Kind::Call) {
            let keyword = delegation.first();
            let object = self.expression(keyword);
            let constructor = self.out.member(object, Decl::CONSTRUCTOR);
            let call = self.apply(Expr::Call, constructor, delegation, "");
            self.out.site(EdgeKind::Call, keyword.line(), keyword.text(), call);
        }
        self.place.result = signature.result.unwrap_or(ExprId::UNKNOWN);
        let value = self.expecting(body_of(node), self.place.result);
        let value = self.as_seen_outside(node, value);
        let is_inferred = node.the(Kind::Value).exists();
        signature
            .result
            .unwrap_or_else(|| if is_inferred { value } else { self.out.literal("Unit") })
    }
}
