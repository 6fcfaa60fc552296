//! The members that no code spells out: those of records and enums, and what a generator adds.

use almanac_format::graph::SymbolKind;
use almanac_resolve::facts::{Decl, DeclId, DeclKind, ExprId, Flags, Shape};

use super::Lower;
use super::classes::Class;
use super::members::Variable;
use super::types::type_name;
use crate::excerpt::one_line;
use crate::symbol::Definition;
use crate::syntax::Node;

/// A method that a generator adds.
pub(super) struct Made<'m, 't> {
    pub owner: DeclId,
    pub name: &'m str,
    /// Where it is said to be.
    pub line: u32,
    pub parameters: &'m [Variable<'t>],
    /// As written and as a value; `None` for a constructor.
    pub result: Option<(&'m str, ExprId)>,
    pub is_static: bool,
}

impl<'t> Class<'t> {
    /// Whether it has a method of this name with so many parameters.
    pub(super) fn declares(self, name: &str, parameters: usize) -> bool {
        self.members().any(|member| {
            member.field("parameters").exists()
                && member.field("name").text() == name
                && member.field("parameters").children().count() == parameters
        })
    }
}

impl Lower<'_> {
    /// A component is a field and its accessor in one symbol, unless the record spells that out.
    pub(super) fn components<'t>(&mut self, class: Class<'t>) -> Vec<Variable<'t>> {
        let components = self.parameters(class.node.field("parameters"));
        for &Variable { node, name, value, .. } in &components {
            let field = self.out.declare_variable(Some(class.decl), name.text(), value, true);
            if class.declares(name.text(), 0) {
                Definition::named(SymbolKind::Field, name, node).declare_part(self.out, field);
                continue;
            }
            let definition = Definition::named(SymbolKind::Property, name, node);
            Definition { exported: class.is_exported, ..definition }.open(self.out);
            self.out.reached_by("component of a record");
            let accessor = self.out.declare_symbol(DeclKind::Function, Some(class.decl));
            self.out.decl(accessor).value = value;
            self.out.decl(field).symbol = Some(self.out.current());
            self.out.close();
        }
        components
    }

    /// What the compiler adds has a type, and no symbol.
    pub(super) fn implied_members(&mut self, class: Class, components: &[Variable]) {
        let is_canonical = |member: Node| {
            let types = member.field("parameters").children().map(|it| it.field("type"));
            member.is("compact_constructor_declaration")
                || member.is("constructor_declaration")
                    && (types.map(|it| type_name(it).text()))
                        .eq(components.iter().map(|it| type_name(it.written).text()))
        };
        if class.node.is("record_declaration") && !class.members().any(is_canonical) {
            let inputs: Vec<_> = components.iter().map(|it| it.value).collect();
            self.implied(class, Decl::CONSTRUCTOR, &inputs, ExprId::NOTHING);
        } else if class.node.is("enum_declaration") {
            let all = self.out.container(Shape::List, &[class.instance]);
            let [text, number] = ["String", "int"].map(|name| self.out.literal(name));
            self.implied(class, "values", &[], all);
            self.implied(class, "valueOf", &[text], class.instance);
            self.implied(class, "name", &[], text);
            self.implied(class, "ordinal", &[], number);
        }
    }

    fn implied(&mut self, class: Class, name: &str, inputs: &[ExprId], result: ExprId) {
        let decl = self.out.declare(DeclKind::Function, Some(class.decl), name, result);
        self.out.set_inputs(decl, inputs);
    }

    /// Opens the method's symbol, which the caller closes.
    pub(super) fn open_made(&mut self, made: Made, maker: &str) {
        let is_exported = self.out.enclosing().exported;
        self.out.open(SymbolKind::Method, made.name, "", made.line);
        let written = |it: &Variable| format!("{} {}", it.written.text(), it.name.text());
        let parameters: Vec<_> = made.parameters.iter().map(written).collect();
        let modifier = if made.is_static { "static " } else { "" };
        let result = made.result.map(|(written, _)| format!("{written} ")).unwrap_or_default();
        let signature = format!("{modifier}{result}{}({})", made.name, parameters.join(", "));
        self.out.enclosing().signature = self.out.name(&one_line(&signature));
        self.out.enclosing().exported = is_exported;
        self.out.reached_by(maker);
        let decl = match made.result {
            Some(_) => self.out.declare_symbol(DeclKind::Function, Some(made.owner)),
            None => self.out.declare_constructor(made.owner),
        };
        self.out.decl(decl).value = made.result.map_or(ExprId::NOTHING, |(_, value)| value);
        self.out.decl(decl).flags.set(Flags::STATIC, made.is_static);
        self.set_signature(decl, made.parameters);
    }
}
