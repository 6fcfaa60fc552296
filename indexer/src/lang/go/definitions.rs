//! Packages, imports, functions, types and variables.

use almanac_format::graph::SymbolKind;

use super::{Lower, flow, modules, string_content};
use crate::facts::{Decl, DeclId, DeclKind, Expr, ExprId, Flags, Key, ScopeKind, Shape};
use crate::lang::metrics::measure;
use crate::lang::outline::{Definition, comment_text, preamble, set_doc};
use crate::lang::syntax::Node;

/// The name in `*pkg.Name[T]`.
fn type_name(node: Node) -> Node {
    match node.kind() {
        "pointer_type" | "parenthesized_type" | "generic_type" => type_name(node.first()),
        _ => node.field("name").or(node),
    }
}

impl Lower<'_> {
    pub(super) fn package(&mut self, node: Node) {
        self.out.setting(Key::Package, node.first().text(), "");
        set_doc(self.out, &comment_text(&preamble(node).0));
    }

    pub(super) fn import(&mut self, spec: Node) {
        let (path, alias) = (string_content(spec.field("path")).unwrap_or_default(), spec.field("name"));
        let module = self.out.import(path);
        self.out.import_site(false, spec.line(), path, module);
        if alias.is("dot") {
            self.out.declare(DeclKind::Glob, Some(DeclId::ROOT), Decl::GLOB, module);
        } else {
            self.bind(if alias.exists() { alias.text() } else { modules::likely_name(path) }, module);
        }
    }

    pub(super) fn bind(&mut self, name: &str, value: ExprId) {
        if name != "_" {
            let name = self.out.name(name);
            self.out.bind(name, value);
        }
    }

    /// The package, unless the code is inside a function.
    fn owner(&self) -> Option<DeclId> {
        self.function.is_none().then_some(DeclId::ROOT)
    }

    fn open(&mut self, definition: Definition) {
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
        let is_directive =
            |comment: &Node| ["//export ", "//go:linkname "].iter().any(|start| comment.text().starts_with(start));
        if preamble(node).0.iter().any(is_directive) {
            self.out.reached_by("linker directive");
        } else if is_method {
        } else if name == "init" {
            self.out.reached_by("package initialiser");
        } else if self.is_test && ["Test", "Benchmark", "Fuzz", "Example"].iter().any(|start| name.starts_with(start)) {
            self.out.reached_by("go test");
        }
    }

    /// Binds a method's receiver, and returns the extension that holds the method.
    fn receiver(&mut self, receiver: Node) -> DeclId {
        let written = receiver.field("type");
        let (head, name) = self.callee(type_name(written));
        let list = written.descendants().find(|node| node.is("type_arguments")).unwrap_or(written.absent());
        let generics: Vec<_> = list.children().map(|parameter| self.type_parameter(parameter.text()).1).collect();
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

    fn type_parameter(&mut self, name: &str) -> (DeclId, ExprId) {
        let decl = self.out.declare(DeclKind::TypeParameter, None, "", ExprId::UNKNOWN);
        let value = self.out.expr(Expr::Decl(decl));
        self.bind(name, value);
        (decl, value)
    }

    fn type_parameters(&mut self, list: Node, of: DeclId) {
        let named = list.children().flat_map(|group| group.fields("name").map(move |name| (name, group.field("type"))));
        let declared: Vec<_> = named.map(|(name, bound)| (self.type_parameter(name.text()), bound)).collect();
        for &((decl, _), bound) in &declared {
            let bound = self.type_of(bound);
            self.out.set_inputs(decl, &[bound]);
        }
        let generics: Vec<_> = declared.iter().map(|&((_, value), _)| value).collect();
        self.out.set_generics(of, &generics);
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
        (if let [only] = types[..] { only } else { self.out.container(Shape::Tuple, &types) }, parts)
    }

    /// Lowers a signature and a body, and returns the number of parameters.
    pub(super) fn function(&mut self, node: Node, decl: DeclId) -> u32 {
        let parameters = self.parameters(node.field("parameters"));
        let (result, named_results) = self.result(node.field("result"));
        let inputs: Vec<_> = parameters.iter().map(|&(_, value)| value).collect();
        self.out.set_inputs(decl, &inputs);
        self.out.decl(decl).value = result;
        if node.field("body").exists() {
            let outer = self.function.replace(decl);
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
    fn definition<'t>(kind: SymbolKind, name: Node<'t>, spec: Node<'t>, declaration: Node<'t>) -> Definition<'t> {
        let is_alone = declaration.first() == spec && declaration.bytes().end == spec.bytes().end;
        Definition::named(kind, name, if is_alone { declaration } else { spec })
    }

    pub(super) fn type_declaration(&mut self, spec: Node, declaration: Node) {
        let (name, written) = (spec.field("name"), spec.field("type"));
        let (kind, decl_kind, body) = match written.kind() {
            _ if spec.is("type_alias") => (SymbolKind::Type, DeclKind::TypeAlias, spec.absent()),
            "struct_type" => (SymbolKind::Struct, DeclKind::Type, written.first()),
            "interface_type" => (SymbolKind::Interface, DeclKind::Interface, written),
            _ => (SymbolKind::Type, DeclKind::Type, spec.absent()),
        };
        self.open(Definition { body, ..Self::definition(kind, name, spec, declaration) });
        if kind == SymbolKind::Interface {
            let signature = self.out.enclosing().signature;
            self.out.enclosing().signature = self.out.name(&format!("{} interface", self.out.text(signature)));
        }
        let decl = self.out.declare_symbol(decl_kind, self.owner());
        if self.function.is_some() {
            let value = self.out.expr(Expr::Decl(decl));
            self.bind(name.text(), value);
        }
        self.out.enter(ScopeKind::Block);
        self.type_parameters(spec.field("type_parameters"), decl);
        if body.exists() {
            let bases = self.members(body, decl);
            self.out.set_bases(&bases);
        } else {
            self.out.decl(decl).value = self.type_of(written);
        }
        self.out.leave();
        self.out.close();
    }

    /// Declares the fields of a struct or the methods of an interface, and returns what it embeds, as written.
    pub(super) fn members<'t>(&mut self, body: Node<'t>, owner: DeclId) -> Vec<&'t str> {
        let (mut bases, mut written) = (Vec::new(), Vec::new());
        for member in body.children() {
            if member.is("method_elem") {
                self.open(Definition::of(SymbolKind::Method, member));
                let decl = self.out.declare_symbol(DeclKind::Function, Some(owner));
                self.out.enclosing().parameters = self.function(member, decl);
                self.out.close();
                continue;
            }
            let node = member.field("type").or(member);
            let value = self.type_of(node);
            if !member.field("name").exists() {
                bases.push(value);
                written.push(node.text());
            }
            let embedded = (member.is("field_declaration") && !member.field("name").exists()).then(|| type_name(node));
            for name in member.fields("name").chain(embedded) {
                let field = self.out.declare(DeclKind::Variable, Some(owner), name.text(), value);
                self.out.decl(field).flags.set(Flags::ANNOTATED, true);
            }
        }
        self.out.set_inputs(owner, &bases);
        written
    }

    pub(super) fn variables(&mut self, declaration: Node) {
        let kind = if declaration.is("const_declaration") { SymbolKind::Constant } else { SymbolKind::Variable };
        // A constant with no value repeats the one before it.
        let mut values = Vec::new();
        for spec in declaration.child("var_spec_list").or(declaration).children() {
            let names: Vec<_> = spec.fields("name").filter(|name| name.is_named()).collect();
            let is_symbol = |name: Node| self.function.is_none() && name.text() != "_";
            let symbols: Vec<_> = names.iter().map(|&name| is_symbol(name)).collect();
            for (position, &name) in names.iter().enumerate() {
                if symbols[position] {
                    self.open(Self::definition(kind, name, spec, declaration));
                }
                if position == 0 && (spec.field("type").exists() || spec.field("value").exists()) {
                    values = self.values(spec.field("value"), names.len());
                    if spec.field("type").exists() {
                        values.fill(self.type_of(spec.field("type")));
                    }
                }
                let value = values.get(position).copied().unwrap_or(ExprId::UNKNOWN);
                if symbols[position] {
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
