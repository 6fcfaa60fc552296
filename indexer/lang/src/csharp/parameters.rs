//! The parameters of methods, constructors, indexers and delegates.

use almanac_resolve::facts::{DeclId, Expr, ExprId, Flags, Parameter, Takes};

use super::types::type_name;
use super::{Lower, spelling};
use crate::excerpt::cut;
use crate::syntax::Node;

/// Enough for the types of a few parameters; a number tells apart what is still alike.
const MAX_TAG_BYTES: usize = 60;

#[derive(Clone, Copy)]
pub(super) struct Variable<'t> {
    pub node: Node<'t>,
    pub name: Node<'t>,
    pub written: Node<'t>,
    pub value: ExprId,
    takes: Takes,
}

impl Lower<'_> {
    pub(super) fn parameter<'t>(&mut self, node: Node<'t>) -> Variable<'t> {
        self.attributes(node, None);
        let written = node.field("type");
        let value = self.type_of(written);
        if node.has("=") {
            self.expecting(node.last(), value);
        }
        Variable { node, name: node.field("name"), written, value, takes: Takes::PositionOrName }
    }

    pub(super) fn parameters<'t>(&mut self, list: Node<'t>) -> Vec<Variable<'t>> {
        let written = list.children().filter(|it| it.is("parameter"));
        let mut parameters: Vec<_> = written.map(|it| self.parameter(it)).collect();
        // The grammar has the parts of a `params` in the list itself.
        if list.has("params") {
            let rest = self.parameter(list);
            parameters.push(Variable { node: rest.name, takes: Takes::OtherPositions, ..rest });
        }
        parameters
    }

    pub(super) fn set_parameters(&mut self, function: DeclId, parameters: &[Variable]) {
        let inputs: Vec<_> = parameters.iter().map(|it| it.value).collect();
        self.out.set_inputs(function, &inputs);
        let formals = parameters.iter().map(|&Variable { node, name, takes, .. }| Parameter {
            name: spelling(name),
            takes,
            is_optional: takes == Takes::OtherPositions || node.has("="),
        });
        self.out.set_formals(function, || formals.collect());
        let is_variadic = parameters.last().is_some_and(|it| it.takes == Takes::OtherPositions);
        self.out.decl(function).flags.set(Flags::VARIADIC, is_variadic);
    }

    /// Gives the open function its parameters, and binds them.
    pub(super) fn set_signature(&mut self, function: DeclId, parameters: &[Variable]) {
        self.set_parameters(function, parameters);
        self.out.enclosing().parameters = parameters.len() as u32;
        let word = |it: &Variable| match it.written.kind() {
            "tuple_type" | "function_pointer_type" => "tuple".to_owned(),
            _ => type_name(it.written)
                .text()
                .replace(|it: char| it != '_' && !it.is_alphanumeric(), ""),
        };
        let types: Vec<_> = parameters.iter().map(word).collect();
        let tag = if types.is_empty() { "void".to_owned() } else { types.join("-") };
        self.out.tag(cut(&tag, MAX_TAG_BYTES));
        for (position, parameter) in (0..).zip(parameters) {
            let value = self.out.expr(Expr::Parameter(function, position));
            self.out.bind_text(spelling(parameter.name), value);
        }
    }
}
