//! Functions, methods, variables and constants.

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId, ScopeKind, Shape};

use super::types::type_name;
use super::{Lower, flow};
use crate::metrics::measure;
use crate::preamble::preamble;
use crate::symbol::Definition;
use crate::syntax::Node;

const TEST_PREFIXES: [&str; 4] = ["Test", "Benchmark", "Fuzz", "Example"];

impl Lower<'_> {
    pub(super) fn bind(&mut self, name: &str, value: ExprId) {
        if name != "_" {
            self.out.bind_text(name, value);
        }
    }

    pub(super) fn open(&mut self, definition: Definition) {
        let exported = self.function.is_none() && definition.name.starts_with(char::is_uppercase);
        Definition { exported, ..definition }.open(self.out);
    }

    pub(super) fn function_declaration(&mut self, node: Node) {
        let receiver = node.field("receiver").first();
        let prefix = type_name(receiver.field("type")).text();
        let kind = if receiver.exists() { SymbolKind::Method } else { SymbolKind::Function };
        self.open(Definition { prefix, ..Definition::of(kind, node) });
        self.out.enter(ScopeKind::Block);
        let owner = if receiver.exists() { self.receiver(receiver) } else { DeclId::ROOT };
        let decl = self.out.declare_symbol(DeclKind::Function, Some(owner));
        self.type_parameters(node.field("type_parameters"), decl);
        self.out.enclosing().parameters = self.function(node, decl);
        self.out.leave();
        self.note_dynamic(node, receiver.exists());
        measure(self.out.enclosing(), node.field("body"), flow);
        self.out.close();
    }

    fn note_dynamic(&mut self, node: Node, is_method: bool) {
        let name = node.field("name").text();
        let is_directive = |comment: &Node| {
            ["//export ", "//go:linkname "].iter().any(|start| comment.text().starts_with(start))
        };
        if preamble(node).comments.iter().any(is_directive) {
            self.out.reached_by("linker directive");
        } else if !is_method && name == "init" {
            self.out.reached_by("package initialiser");
        } else if !is_method
            && self.is_test
            && TEST_PREFIXES.iter().any(|start| name.starts_with(start))
        {
            self.out.reached_by("go test");
        }
    }

    /// Binds a method's receiver, and returns the extension that holds the method.
    fn receiver(&mut self, receiver: Node) -> DeclId {
        let written = receiver.field("type");
        let (head, name) = self.callee(type_name(written));
        self.out.mention_name(name.line(), name.text(), head, Usage::Receiver);
        let list = written
            .descendants()
            .find(|node| node.is("type_arguments"))
            .unwrap_or(written.absent());
        let generics: Vec<_> =
            list.children().map(|parameter| self.type_parameter(parameter.text()).1).collect();
        let value = self.out.typed(head, &generics);
        self.bind(receiver.field("name").text(), value);
        let key = self.out.name(name.text());
        if let Some(&known) = self.extensions.get(&key).filter(|_| generics.is_empty()) {
            return known;
        }
        let extension = self.out.declare(DeclKind::Extension, None, "", value);
        self.out.set_generics(extension, &generics);
        self.extensions.insert(key, extension);
        extension
    }

    /// Each parameter's name, which may be absent, and type.
    pub(super) fn parameters<'t>(&mut self, list: Node<'t>) -> Vec<(Node<'t>, ExprId)> {
        let mut parameters = Vec::new();
        for group in list.children() {
            let mut value = self.type_of(group.field("type"));
            if group.is("variadic_parameter_declaration") {
                value = self.out.container(Shape::List, &[value]);
            }
            parameters.push((group.field("name"), value));
            parameters.extend(group.fields("name").skip(1).map(|name| (name, value)));
        }
        parameters
    }

    /// A function's result, and the names of its parts.
    pub(super) fn result<'t>(&mut self, node: Node<'t>) -> (ExprId, Vec<(Node<'t>, ExprId)>) {
        if !node.is("parameter_list") {
            return (if node.exists() { self.type_of(node) } else { ExprId::NOTHING }, Vec::new());
        }
        let parts = self.parameters(node);
        let types: Vec<_> = parts.iter().map(|&(_, value)| value).collect();
        (
            if let [only] = types[..] { only } else { self.out.container(Shape::Tuple, &types) },
            parts,
        )
    }

    /// Lowers a signature and a body, and returns the number of parameters.
    pub(super) fn function(&mut self, node: Node, decl: DeclId) -> u32 {
        let parameters = self.parameters(node.field("parameters"));
        let (result, named_results) = self.result(node.field("result"));
        let inputs: Vec<_> = parameters.iter().map(|&(_, value)| value).collect();
        self.out.set_formals(decl, || crate::passing::of_go(node));
        self.out.set_inputs(decl, &inputs);
        self.out.decl(decl).value = result;
        if node.field("body").exists() {
            let outer = self.function.replace(decl);
            let names =
                parameters.iter().map(|(name, _)| if name.exists() { name.text() } else { "_" });
            self.out.set_parameters(decl, names);
            self.out.enter(ScopeKind::Function);
            for (position, (name, _)) in (0..).zip(parameters) {
                let value = self.out.expr(Expr::Parameter(decl, position));
                self.bind(name.text(), value);
            }
            named_results.into_iter().for_each(|(name, value)| self.bind(name.text(), value));
            self.each(node.field("body"));
            self.out.leave();
            self.function = outer;
        }
        inputs.len() as u32
    }

    /// `declaration` holds `spec`, alone or in a group.
    pub(super) fn definition<'t>(
        kind: SymbolKind,
        name: Node<'t>,
        spec: Node<'t>,
        declaration: Node<'t>,
    ) -> Definition<'t> {
        let is_alone = declaration.first() == spec && declaration.bytes().end == spec.bytes().end;
        Definition::named(kind, name, if is_alone { declaration } else { spec })
    }

    pub(super) fn variables(&mut self, declaration: Node) {
        let kind = if declaration.is("const_declaration") {
            SymbolKind::Constant
        } else {
            SymbolKind::Variable
        };
        // A constant with no value repeats the one before it.
        let mut values = Vec::new();
        for spec in declaration.child("var_spec_list").or(declaration).children() {
            let names: Vec<_> = spec.fields("name").filter(|name| name.is_named()).collect();
            for (position, &name) in names.iter().enumerate() {
                let is_symbol = self.function.is_none() && name.text() != "_";
                if is_symbol {
                    self.open(Self::definition(kind, name, spec, declaration));
                }
                if position == 0 && (spec.field("type").exists() || spec.field("value").exists()) {
                    values = self.values(spec.field("value"), names.len());
                    if spec.field("type").exists() {
                        let declared = self.type_of(spec.field("type"));
                        for value in &mut values {
                            let is_string = self.out.is_string(*value);
                            *value = if is_string {
                                self.out.built(declared, &[*value])
                            } else {
                                declared
                            };
                        }
                    }
                }
                let value = values.get(position).copied().unwrap_or(ExprId::UNKNOWN);
                if is_symbol {
                    let decl = self.out.declare_symbol(DeclKind::Variable, Some(DeclId::ROOT));
                    self.out.decl(decl).value = value;
                    self.out.close();
                } else {
                    self.bind(name.text(), value);
                }
            }
        }
    }
}
