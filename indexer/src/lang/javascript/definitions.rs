//! Functions and variables, and the assignments that define them.

use almanac_format::graph::SymbolKind;

use super::jsdoc::JsDoc;
use super::{Frame, Lower, flow, imports, is_function, key, unwrapped};
use crate::facts::{Decl, DeclId, DeclKind, Expr, ExprId, Flags, ScopeKind, Shape};
use crate::lang::metrics::measure;
use crate::lang::outline::{Definition, kind_of_variable};
use crate::lang::syntax::Node;

/// The place that gives a function or class its name.
#[derive(Clone, Copy)]
pub(super) struct Place<'t> {
    pub name: Node<'t>,
    pub prefix: &'t str,
    /// Where the signature starts.
    pub node: Node<'t>,
    pub statement: Node<'t>,
    pub owner: Option<DeclId>,
    pub exported: bool,
    /// What `this` means in a function that has its own.
    pub this: ExprId,
    /// The type that the place declares.
    pub expected: ExprId,
}

impl<'t> Place<'t> {
    pub fn new(name: Node<'t>, node: Node<'t>) -> Self {
        let unknown = ExprId::UNKNOWN;
        Self { name, prefix: "", node, statement: node, owner: None, exported: false, this: unknown, expected: unknown }
    }

    pub fn definition(self, kind: SymbolKind, body: Node<'t>) -> Definition<'t> {
        let Self { prefix, statement, exported, .. } = self;
        let name = if self.name.exists() { key(self.name) } else { "default" };
        Definition { name, prefix, statement, body, exported, ..Definition::named(kind, self.name, self.node) }
    }
}

/// What a chain of assignments assigns.
fn assigned(node: Node) -> Node {
    let node = unwrapped(node);
    if node.is("assignment_expression") { assigned(node.field("right")) } else { node }
}

pub(super) fn is_definition(node: Node) -> bool {
    is_function(unwrapped(node)) || unwrapped(node).is("class")
}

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
        self.decorators(place.node);
        let decl =
            self.out.declare_symbol(if is_accessor { DeclKind::Variable } else { DeclKind::Function }, place.owner);
        let is_overload = !node.field("body").exists() && !node.is("abstract_method_signature");
        let tag = [(node.has("set"), "setter"), (is_overload, "overload"), (place.node.has("static"), "static")];
        self.out.tag(tag.iter().find(|(applies, _)| *applies).map_or("", |(_, tag)| tag));
        self.out.decl(decl).flags.set(Flags::FALLBACK, node.has("set") || is_overload);
        self.out.decl(decl).flags.set(Flags::STATIC, place.node.has("static"));

        let is_constructor = place.owner.is_none() && place.name.text().starts_with(char::is_uppercase);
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
        let decl = self.out.declare(DeclKind::Function, None, "", ExprId::UNKNOWN);
        self.function(node, decl, Place { expected, ..Place::new(node.absent(), node) });
        self.out.expr(Expr::Decl(decl))
    }

    /// Lowers a signature and a body, and returns the number of parameters.
    pub(super) fn function(&mut self, node: Node, decl: DeclId, place: Place) -> u32 {
        let doc = self.jsdoc(place.statement);
        let expected = doc.get("@type", "").map_or(place.expected, |written| self.documented_type(written, node));
        let this = if node.is("arrow_function") { self.frame.this } else { place.this };
        let frame = Frame { function: Some(decl), this, class: self.frame.class, ..Frame::default() };
        let outer = (std::mem::replace(&mut self.frame, frame), std::mem::take(&mut self.in_arguments));
        self.out.enter(ScopeKind::Function);
        if node.is("function_expression") && node.field("name").exists() {
            let value = self.out.expr(Expr::Decl(decl));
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
        let returns = std::mem::replace(&mut self.frame, outer.0).returns;
        self.in_arguments = outer.1;
        let inferred = if node.has("*") { ExprId::UNKNOWN } else { self.out.union(&returns) };
        self.out.decl(decl).value = match (declared, by_context) {
            (Some(declared), _) => declared,
            (None, Some(by_context)) if place.name.exists() => self.out.intersection(&[by_context, inferred]),
            (None, _) => inferred,
        };
        count
    }

    pub(super) fn give_back(&mut self, node: Node) {
        let value = if node.exists() { self.expecting(node, self.frame.expected) } else { ExprId::NOTHING };
        self.frame.returns.push(value);
        self.frame.function.into_iter().for_each(|function| self.out.returned(function, value));
    }

    fn parameters(&mut self, node: Node, decl: DeclId, expected: ExprId, doc: &JsDoc) -> u32 {
        let mut inputs = Vec::new();
        for parameter in node.field("parameters").children().chain(node.fields("parameter")) {
            let pattern = parameter.field("pattern").or(parameter.field("left")).or(parameter);
            let default = self.expression(parameter.field("value").or(parameter.field("right")));
            parameter.fields("decorator").for_each(|decorator| self.each(decorator));
            let (written, position) = (parameter.field("type"), inputs.len() as u32);
            let input = match doc.get("@param", pattern.text()) {
                _ if written.exists() => self.type_of(written),
                Some(documented) => self.documented_type(documented, node),
                None if pattern.is("rest_pattern") => self.out.collection(Shape::List, &[]),
                None if expected != ExprId::UNKNOWN => self.out.expr(Expr::Input(expected, position)),
                // A default that is a function says nothing of which function is passed.
                None if matches!(self.out.get(default), Expr::New(..)) => default,
                None => ExprId::UNKNOWN,
            };
            if pattern.is("this") {
                self.frame.this = input;
                continue;
            }
            inputs.push(input);
            self.out.decl(decl).flags.set(Flags::VARIADIC, pattern.is("rest_pattern"));
            let value = self.out.expr(Expr::Parameter(decl, position));
            self.pattern(if pattern.is("rest_pattern") { pattern.first() } else { pattern }, value, false);
            if (parameter.has("accessibility_modifier") || parameter.has("readonly")) && self.frame.class.is_some() {
                let field = self.out.declare(DeclKind::Variable, self.frame.class, pattern.text(), input);
                self.out.decl(field).flags.set(Flags::ANNOTATED, true);
            }
        }
        self.out.set_inputs(decl, &inputs);
        inputs.len() as u32
    }

    pub(super) fn variables(&mut self, declaration: Node, statement: Node, exported: bool) {
        for declarator in declaration.children() {
            let (name, value, written) =
                (declarator.field("name"), declarator.field("value"), declarator.field("type"));
            let node = if declaration.nth(1).exists() { declarator } else { declaration };
            let statement = if declarator == declaration.first() { statement } else { declarator };
            let place = Place { statement, exported, ..Place::new(name, node) };
            let is_named = name.is("identifier");
            let is_alias = imports::is_required(value) || is_definition(assigned(value));
            let is_symbol = is_named && !is_alias && (self.out.at_top() || exported);
            if is_symbol {
                place.definition(kind_of_variable(name.text()), node.absent()).open(self.out);
            }
            let declared = match self.jsdoc(statement).get("@type", "") {
                _ if written.exists() => Some(self.type_of(written)),
                documented => documented.map(|documented| self.documented_type(documented, node)),
            };
            let expected = declared.unwrap_or_default();
            let mut bound = if is_named && is_definition(value) {
                let decl = self.define(Place { expected, ..place }, value);
                self.out.expr(Expr::Decl(decl))
            } else {
                let initial = if value.exists() { self.expecting(value, expected) } else { ExprId::NOTHING };
                declared.unwrap_or(initial)
            };
            if is_named && declared.is_none() && !declaration.has("const") && !is_alias {
                bound = self.out.mutable(bound);
            }
            if is_symbol {
                let decl = self.out.declare_symbol(DeclKind::Variable, None);
                self.out.decl(decl).value = bound;
                bound = self.out.expr(Expr::Decl(decl));
                self.out.close();
            }
            if is_named && declaration.is("variable_declaration") {
                let name = self.out.name(name.text());
                self.out.bind_in_function(name, bound);
            }
            self.pattern(name, bound, exported);
        }
    }

    pub(super) fn assignment(&mut self, node: Node, statement: Node) -> ExprId {
        let (target, right) = (unwrapped(node.field("left")), node.field("right"));
        if !target.is("member_expression") {
            let value = self.expression(right);
            if target.is("identifier") {
                let name = self.out.name(target.text());
                self.out.reassign(name, value);
            }
            self.expression(target);
            return value;
        }
        let (object, name) = (target.field("object"), target.field("property"));
        let place = Place { statement, ..Place::new(name, node) };
        if target.text() == "module.exports" {
            let place = Place { name: unwrapped(right).field("name"), exported: true, ..place };
            return self.publish(Decl::WHOLE_MODULE, place, right);
        }
        if matches!(object.text(), "exports" | "module.exports") {
            let this = self.out.expr(Expr::Decl(DeclId::ROOT));
            return self.publish(name.text(), Place { exported: true, this, ..place }, right);
        }
        let this = self.expression(object);
        if let Expr::This(class) = self.out.get(this) {
            return self.field(Place { owner: Some(class), this, ..place }, right);
        }
        let is_prototype = object.field("property").text() == "prototype";
        let is_outermost = self.frame.function.is_none() && object.is("identifier");
        if name.text() == "prototype" && !is_definition(right) {
            // Both a base and a table of methods are looked through for members.
            let (value, extension) = (self.expression(right), self.out.declare(DeclKind::Extension, None, "", this));
            self.out.set_inputs(extension, &[value]);
            return value;
        }
        if !(is_prototype || is_outermost || is_definition(right) && object.is("identifier")) {
            return self.expression(right);
        }
        let extension = self.out.declare(DeclKind::Extension, None, "", this);
        let prefix = if is_prototype { object.field("object") } else { object }.text();
        self.field(
            Place { prefix, owner: Some(extension), exported: is_prototype || is_outermost, this, ..place },
            right,
        )
    }

    /// Adds a member to `place`'s owner: a method if `value` is a function, and otherwise a field.
    pub(super) fn field(&mut self, place: Place, value: Node) -> ExprId {
        if is_definition(value) {
            let decl = self.define(place, value);
            return self.out.expr(Expr::Decl(decl));
        }
        let value = self.expecting(value, place.expected);
        self.out.declare(DeclKind::Variable, place.owner, key(place.name), value);
        value
    }
}
