//! Functions, methods and callbacks.

use almanac_format::graph::SymbolKind;
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId, Flags, ScopeKind, Shape};

use super::definitions::Place;
use super::jsdoc::JsDoc;
use super::{Frame, Lower, flow, unwrapped};
use crate::metrics::measure;
use crate::syntax::Node;

impl Lower<'_> {
    /// Defines the function or class `node` under the name that `place` gives it.
    pub(super) fn define(&mut self, place: Place, node: Node) -> DeclId {
        let node = unwrapped(node);
        if node.kind().contains("class") {
            return self.class(place, node);
        }
        let is_accessor = node.has("get") || node.has("set");
        let kind = match place.owner {
            _ if is_accessor => SymbolKind::Property,
            Some(owner) if owner != DeclId::ROOT => SymbolKind::Method,
            _ => SymbolKind::Function,
        };
        place.definition(kind, node.field("body")).open(self.out);
        let decorators = self.decorators(place.node);
        let decl = self.out.declare_symbol(
            if is_accessor { DeclKind::Variable } else { DeclKind::Function },
            place.owner,
        );
        self.decorate(decl, decorators);
        let is_overload = !node.field("body").exists() && !node.is("abstract_method_signature");
        let tag = [
            (node.has("set"), "setter"),
            (is_overload, "overload"),
            (place.node.has("static"), "static"),
        ];
        self.out.tag(tag.iter().find(|(applies, _)| *applies).map_or("", |(_, tag)| tag));
        self.out.decl(decl).flags.set(Flags::FALLBACK, node.has("set") || is_overload);
        self.out.decl(decl).flags.set(Flags::STATIC, place.node.has("static"));
        if !is_accessor {
            self.out.overload(decl, is_overload);
        }

        let is_constructor =
            place.owner.is_none() && place.name.text().starts_with(char::is_uppercase);
        let this = if is_constructor { self.out.expr(Expr::This(decl)) } else { place.this };
        self.out.enclosing().parameters = self.function(node, decl, Place { this, ..place });
        if node.field("body").exists() {
            measure(self.out.enclosing(), node.field("body"), flow);
        }
        self.out.close();
        decl
    }

    /// A function that is no symbol: its calls belong to the definition around it.
    pub(super) fn callback(&mut self, node: Node, expected: ExprId) -> ExprId {
        let decl = self.out.declare_anonymous(DeclKind::Function);
        self.function(node, decl, Place { expected, ..Place::new(node.absent(), node) });
        self.out.refer_to(decl)
    }

    /// Lowers a signature and a body, and returns the number of parameters.
    pub(super) fn function(&mut self, node: Node, decl: DeclId, place: Place) -> u32 {
        let doc = self.jsdoc(place.statement);
        let expected = doc
            .get("@type", "")
            .map_or(place.expected, |written| self.documented_type(written, node));
        let is_typed = self.is_typescript && expected == ExprId::UNKNOWN;
        self.out.set_formals(decl, || crate::passing::of_javascript(node, is_typed));
        let this = if node.is("arrow_function") { self.frame.this } else { place.this };
        let frame =
            Frame { function: Some(decl), this, class: self.frame.class, ..Frame::default() };
        let outer =
            (std::mem::replace(&mut self.frame, frame), std::mem::take(&mut self.in_arguments));
        self.out.enter(ScopeKind::Function);
        let proofs = self.proofs.len();
        if node.is("function_expression") && node.field("name").exists() {
            let value = self.out.refer_to(decl);
            self.bind(node.field("name").text(), value);
        }
        self.type_parameters(node, decl);
        let count = self.parameters(node, decl, expected, &doc);

        let written = node.field("return_type").or(node.field("type"));
        let declared = match doc.get("@returns", "").or(doc.get("@return", "")) {
            _ if written.exists() => Some(self.type_of(written)),
            documented => documented.map(|written| self.documented_type(written, node)),
        };
        let by_context = (expected != ExprId::UNKNOWN).then(|| self.out.result_of(expected, &[]));
        self.frame.expected = declared.or(by_context).unwrap_or_default();
        let body = node.field("body");
        if body.is("statement_block") {
            self.statements(body);
        } else {
            self.give_back(body);
        }
        self.out.leave();
        self.proofs.truncate(proofs);
        let returns = std::mem::replace(&mut self.frame, outer.0).returns;
        self.in_arguments = outer.1;
        let inferred = if node.has("*") { ExprId::UNKNOWN } else { self.out.union(&returns) };
        self.out.decl(decl).value = match (declared, by_context) {
            (Some(declared), _) => declared,
            (None, Some(by_context)) if place.name.exists() => {
                self.out.intersection(&[by_context, inferred])
            }
            (None, _) => inferred,
        };
        count
    }

    pub(super) fn give_back(&mut self, node: Node) {
        let value =
            if node.exists() { self.expecting(node, self.frame.expected) } else { ExprId::NOTHING };
        let value = self.with_text(node, value);
        self.frame.returns.push(value);
        self.frame.function.into_iter().for_each(|function| self.out.returned(function, value));
    }

    fn parameters(&mut self, node: Node, decl: DeclId, expected: ExprId, doc: &JsDoc) -> u32 {
        let mut inputs = Vec::new();
        let mut names = Vec::new();
        for parameter in node.field("parameters").children().chain(node.fields("parameter")) {
            let pattern = parameter.field("pattern").or(parameter.field("left")).or(parameter);

            parameter.fields("decorator").for_each(|decorator| self.each(decorator));
            let written = parameter.field("type");
            let position = inputs.len() as u32;
            let declared = written.exists().then(|| self.type_of(written));
            let default = self.expecting(
                parameter.field("value").or(parameter.field("right")),
                declared.unwrap_or_default(),
            );
            let input = match doc.get("@param", pattern.text()) {
                _ if let Some(declared) = declared => declared,
                Some(documented) => self.documented_type(documented, node),
                None if pattern.is("rest_pattern") => self.out.collection(Shape::List, &[]),
                None if expected != ExprId::UNKNOWN => {
                    self.out.expr(Expr::Input(expected, position))
                }
                // A default that is a function says nothing of which function is passed.
                None if matches!(self.out.get(default), Expr::New(..)) => default,
                None => ExprId::UNKNOWN,
            };
            if pattern.is("this") {
                self.frame.this = input;
                continue;
            }
            inputs.push(input);
            names.push(if pattern.is("identifier") { pattern.text() } else { "_" });
            self.out.decl(decl).flags.set(Flags::VARIADIC, pattern.is("rest_pattern"));
            let value = self.out.expr(Expr::Parameter(decl, position));
            self.pattern(
                if pattern.is("rest_pattern") { pattern.first() } else { pattern },
                value,
                false,
            );
            if (parameter.has("accessibility_modifier") || parameter.has("readonly"))
                && self.frame.class.is_some()
            {
                let field =
                    self.out.declare_variable(self.frame.class, pattern.text(), input, true);
                let exported = parameter.child("accessibility_modifier").text() != "private";
                Place { exported, ..Place::new(pattern, parameter) }.part(
                    self.out,
                    SymbolKind::Field,
                    node.absent(),
                    field,
                );
            }
        }
        self.out.set_inputs(decl, &inputs);
        self.out.set_parameters(decl, names.into_iter());
        inputs.len() as u32
    }
}
