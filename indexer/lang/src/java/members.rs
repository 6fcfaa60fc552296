//! Methods, constructors, fields and the constants of enums.

use almanac_format::graph::{EdgeKind, SymbolKind};
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId, Flags, Parameter, ScopeKind};
use almanac_resolve::facts::{Shape, Takes};

use super::classes::Class;
use super::types::type_name;
use super::{Lower, Results, flow, has_modifier, javadoc};
use crate::metrics::measure;
use crate::symbol::{Definition, is_annotation, tag_overload};
use crate::syntax::Node;

/// A parameter, a field or a component of a record.
#[derive(Clone, Copy)]
pub(super) struct Variable<'t> {
    /// What has its modifiers.
    pub node: Node<'t>,
    pub name: Node<'t>,
    pub written: Node<'t>,
    pub value: ExprId,
    pub has_initializer: bool,
}

fn is_abstract(member: Node) -> bool {
    member.is("method_declaration")
        && !member.field("body").exists()
        && !matches!(member.field("name").text(), "equals" | "hashCode" | "toString")
}

impl Lower<'_> {
    pub(super) fn parameters<'t>(&mut self, list: Node<'t>) -> Vec<Variable<'t>> {
        let parameter = |node: Node<'t>| {
            self.annotations(node, None);
            let is_type = |part: &Node| !part.is("modifiers") && !is_annotation(*part);
            let written = node.children().find(is_type).unwrap_or(node.absent());
            let declarator = node.child("variable_declarator").or(node);
            let mut value = self.type_of(written);
            value = self.with_dimensions(value, declarator);
            if node.is("spread_parameter") {
                value = self.out.container(Shape::List, &[value]);
            }
            Variable {
                node,
                name: declarator.field("name"),
                written,
                value,
                has_initializer: false,
            }
        };
        list.children().filter(|it| !it.is("receiver_parameter")).map(parameter).collect()
    }

    /// Gives the open function its parameters.
    pub(super) fn set_signature(&mut self, decl: DeclId, parameters: &[Variable]) {
        let inputs: Vec<_> = parameters.iter().map(|it| it.value).collect();
        self.out.set_inputs(decl, &inputs);
        if parameters.last().is_some_and(|last| last.node.is("spread_parameter")) {
            let rest = Parameter { name: "", takes: Takes::OtherPositions, is_optional: true };
            let fixed = vec![Parameter::PLAIN; parameters.len() - 1];
            self.out.set_formals(decl, || [fixed, vec![rest]].concat());
            self.out.decl(decl).flags.set(Flags::VARIADIC, true);
        }
        let types: Vec<_> = parameters.iter().map(|it| type_name(it.written).text()).collect();
        tag_overload(self.out, &types);
    }

    /// A compact constructor has the `components` of its record as parameters.
    pub(super) fn method(&mut self, class: Class, node: Node, components: &[Variable]) {
        let definition = Definition::of(SymbolKind::Method, node);
        Definition { prefix: class.prefix, exported: class.exports(node), ..definition }
            .open(self.out);
        javadoc::plain(self.out);
        let decl = match node.kind().contains("constructor") {
            true => self.out.declare_constructor(class.decl),
            false => self.out.declare_symbol(DeclKind::Function, Some(class.decl)),
        };
        let is_functional = class.is_interface
            && is_abstract(node)
            && class.members().filter(|it| is_abstract(*it)).nth(1).is_none();
        let flags = &mut self.out.decl(decl).flags;
        flags.set(Flags::STATIC, has_modifier(node, "static"));
        flags.set(Flags::PRIVATE, has_modifier(node, "private"));
        flags.set(Flags::FUNCTIONAL, is_functional);
        self.annotations(node, Some(decl));
        self.out.enter(ScopeKind::Function);
        self.type_parameters(node.field("type_parameters"), decl);
        let result = self.type_of(node.field("type"));
        let result = self.with_dimensions(result, node);
        self.out.decl(decl).value = result;
        let parameters = [&self.parameters(node.field("parameters"))[..], components].concat();
        self.set_signature(decl, &parameters);
        self.type_arguments(node.child("throws"));
        for parameter in &parameters {
            self.out.bind_text(parameter.name.text(), parameter.value);
        }
        self.results = Results { wanted: result, ..Results::default() };
        self.expression(node.field("body").or(node.field("value")));
        self.out.leave();
        measure(self.out.enclosing(), node.field("body"), flow);
        self.out.close();
    }

    /// A constant is a definition, and any other field a part of its class.
    pub(super) fn fields<'t>(&mut self, class: Class, node: Node<'t>, all: &mut Vec<Variable<'t>>) {
        let is_static = class.is_interface || has_modifier(node, "static");
        let is_constant = class.is_interface || is_static && has_modifier(node, "final");
        let kind = if is_constant { SymbolKind::Constant } else { SymbolKind::Field };
        let written = node.field("type");
        let mut declared = None;
        for declarator in node.fields("declarator") {
            let name = declarator.field("name");
            let initializer = declarator.field("value");
            let is_long = initializer.exists() && initializer.end_line() > initializer.line();
            let definition = Definition {
                prefix: class.prefix,
                exported: class.exports(node),
                body: if is_long { initializer } else { node.absent() },
                ..Definition::named(kind, name, node)
            };
            let decl = if is_constant {
                definition.open(self.out);
                self.out.declare_symbol(DeclKind::Variable, Some(class.decl))
            } else {
                let decl =
                    self.out.declare_variable(Some(class.decl), name.text(), ExprId::UNKNOWN, true);
                definition.declare_part(self.out, decl);
                decl
            };
            let item = *declared.get_or_insert_with(|| {
                self.annotations(node, Some(decl));
                self.type_of(written)
            });
            let value = self.with_dimensions(item, declarator);
            let is_text = is_constant && written.text() == "String";
            let kept = std::mem::replace(&mut self.keeps_strings, is_text);
            let initial = self.expecting(initializer, value);
            self.keeps_strings = kept;
            self.out.decl(decl).value =
                if is_text { self.out.built(value, &[initial]) } else { value };
            self.out.decl(decl).flags.set(Flags::STATIC, is_static);
            if is_constant {
                self.out.close();
            }
            all.push(Variable {
                node,
                name,
                written,
                value,
                has_initializer: initializer.exists(),
            });
        }
    }

    pub(super) fn enum_constant(&mut self, class: Class, node: Node, has_constructor: bool) {
        let definition = Definition::of(SymbolKind::EnumMember, node);
        let name = definition.name;
        let decl = self.out.declare_variable(Some(class.decl), name, class.instance, true);
        self.out.decl(decl).flags.set(Flags::STATIC, true);
        Definition { exported: class.exports(node), ..definition }.declare_part(self.out, decl);
        self.annotations(node, None);
        if has_constructor || node.field("arguments").exists() {
            let this = self.out.expr(Expr::This(class.decl));
            let call = self.delegation(this, node.field("arguments"));
            self.out.site(EdgeKind::Call, definition.line, class.node.field("name").text(), call);
        }
        if node.field("body").exists() {
            self.anonymous_class(class.instance, node.field("body"), name);
        }
    }
}
