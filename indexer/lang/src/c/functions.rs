//! Functions, methods, their prototypes, and lambdas.

use almanac_format::graph::{EdgeKind, SymbolKind, Usage};
use almanac_resolve::facts::{
    Decl, DeclId, DeclKind, Expr, ExprId, Flags, Parameter, ScopeKind, Shape, Takes,
};

use super::declarations::Written;
use super::declarators::{Declarator, has_word, last_name, parameters};
use super::{Lower, flow};
use crate::metrics::measure;
use crate::symbol::Definition;
use crate::syntax::Node;

/// The attributes with which a function runs, or is kept, though nothing calls it.
const KEEPING_ATTRIBUTES: [&str; 6] =
    ["constructor", "destructor", "used", "section", "interrupt", "alias"];
/// Systems, loaders and fuzzers call these.
const ENTRY_POINTS: [&str; 8] = [
    "wmain",
    "WinMain",
    "wWinMain",
    "DllMain",
    "JNI_OnLoad",
    "JNI_OnUnload",
    "LLVMFuzzerTestOneInput",
    "LLVMFuzzerInitialize",
];
const ENTRY_PREFIXES: [&str; 3] = ["Java_", "PyInit_", "luaopen_"];

impl Lower<'_> {
    /// `base` is the specifier of its result, if that is lowered already.
    pub(super) fn function(&mut self, written: Written, declarator: Node, base: Option<ExprId>) {
        let node = written.node;
        let named = Declarator::of(declarator);
        if !named.function.exists() || named.name.text().is_empty() {
            return self.each(node);
        }
        if self.opened_by_macro(written, &named) {
            return;
        }
        let prefix = &named.prefix();
        let is_member = self.at.is_in_type() || !prefix.is_empty();
        let is_static = has_word(node, "static");
        let body = node.field("body").or(node.child("try_statement"));
        let kind = if is_member { SymbolKind::Method } else { SymbolKind::Function };
        let exported = self.exports(is_static || self.at.is_in_type());
        let cut = node.child("field_initializer_list").or(body);
        let definition = written.definition(kind, named.name);
        Definition { name: &named.text(), prefix, body: cut, exported, ..definition }
            .open(self.out);

        let outer = self.at;
        let generics = std::mem::take(&mut self.generics);
        let typed = if node.field("type").exists() { node } else { named.name };
        let base = base.unwrap_or_else(|| self.specified(typed));
        let result = self.wrapped(base, declarator, named.function);
        self.enter_qualifiers(&named.qualifiers);
        // A method that is defined outside its class is found through its prototype.
        let owner = Some(self.at.owner).filter(|_| prefix.is_empty());
        let decl = self.out.declare_symbol(DeclKind::Function, owner);
        self.note_place(decl);
        self.describe(decl, node, &named, is_member);
        self.out.set_generics(decl, &generics);
        self.out.decl(decl).value = result;
        self.out.enclosing().parameters = self.signature_and_body(decl, named.function, node);
        measure(self.out.enclosing(), body, flow);
        self.at = outer;
        self.close();
    }

    fn describe(&mut self, decl: DeclId, node: Node, named: &Declarator, is_member: bool) {
        let name = named.name.text();
        let path = self.out.text(self.at.path).to_owned();
        // C has one function of a name, but the header may be C++'s.
        if self.is_cpp || self.is_header && !self.out.decl(decl).flags.has(Flags::CONDITIONAL) {
            self.out.decl(decl).linkage = self.out.name(&format!("{path}{}", named.signature()));
        }
        if is_member && !node.field("type").exists() && path.rsplit('.').next() == Some(name) {
            self.out.decl(decl).name = self.out.name(Decl::CONSTRUCTOR);
        }
        let is_static = has_word(node, "static");
        let flags = &mut self.out.decl(decl).flags;
        flags.set(
            if is_member { Flags::STATIC } else { Flags::INTERNAL },
            is_static || !is_member && self.at.is_internal,
        );
        flags.set(
            Flags::VIRTUAL,
            has_word(node, "virtual") || named.function.has("virtual_specifier"),
        );
        flags.set(Flags::EXPLICIT, node.has("explicit_function_specifier"));
        // A receiver that is not constant gets the method that is not.
        let is_constant = has_word(named.function, "const");
        flags.set(Flags::FALLBACK, is_constant);
        flags.set(Flags::CONSTANT, is_constant);
        if is_constant && node.is("function_definition") {
            self.at.this = self.at.this.map(|this| self.out.expr(Expr::Constant(this)));
            self.at.scope = self.out.scope(self.at.scope, &[]);
            self.out.decl(self.at.scope).flags.set(Flags::CONSTANT, true);
        }
        // Calls and overrides lead to a pure virtual method itself, so readers see a definition.
        let is_pure = node.field("default_value").exists() || node.has("pure_virtual_clause");
        self.out.decl(decl).flags.set(Flags::PURE, is_pure);
        self.out.decl(decl).flags.set(Flags::ANNOUNCES, is_pure);
        let is_prototype = !node.is("function_definition") && !is_pure;
        if is_prototype {
            self.announce(decl);
        }
        if self.is_cpp {
            let start = if is_prototype { "declaration-" } else { "" };
            self.out.tag(&format!("{start}{}", named.tag()));
        }
        let attributes = node
            .children()
            .chain(named.function.children())
            .filter(|it| it.kind().starts_with("attribute"));
        let mut words =
            attributes.flat_map(Node::descendants).map(|it| it.text().trim_matches('_'));
        if words.any(|word| KEEPING_ATTRIBUTES.contains(&word)) {
            self.out.reached_by("attribute");
        } else if ENTRY_POINTS.contains(&name)
            || ENTRY_PREFIXES.iter().any(|it| name.starts_with(it))
        {
            self.out.reached_by("entry point");
        }
    }

    /// `node` has the body, if there is one. Returns the number of parameters.
    pub(super) fn signature_and_body(&mut self, decl: DeclId, function: Node, node: Node) -> u32 {
        self.out.enter(ScopeKind::Function);
        let mut inputs = Vec::new();
        let mut formals = Vec::new();
        for parameter in parameters(function) {
            let value = self.type_of(parameter);
            let default = parameter.field("default_value");
            self.expression(default);
            let name = Declarator::of(parameter.field("declarator").or(parameter)).name;
            self.bind_local(name.text(), value);
            if !parameter.is("variadic_parameter_declaration") {
                inputs.push(value);
                formals.push(Parameter { is_optional: default.exists(), ..Parameter::PLAIN });
            }
        }
        let list = function.field("parameters");
        let is_variadic = list.parts().any(|it| it.is("...") || it.kind().starts_with("variadic"));
        let count = inputs.len() as u32 + u32::from(is_variadic);
        // In C, `f()` says nothing of the parameters.
        let is_unsaid = !self.is_cpp && !self.is_header && !list.first().exists();
        self.set_signature(decl, inputs, formals, is_variadic || is_unsaid);
        let trailing = function.child("trailing_return_type");
        if trailing.exists() {
            self.out.decl(decl).value = self.type_of(trailing);
        }
        let outer = self.at;
        self.at.function = Some(decl);
        for part in node.children() {
            match part.kind() {
                "field_initializer_list" => self.member_initialisers(part),
                "compound_statement" | "try_statement" | "declaration" => self.statement(part),
                _ => {}
            }
        }
        self.catch_up(node.end_line());
        self.at = outer;
        self.out.leave();
        count
    }

    pub(super) fn set_signature(
        &mut self,
        decl: DeclId,
        mut inputs: Vec<ExprId>,
        mut formals: Vec<Parameter>,
        is_variadic: bool,
    ) {
        if is_variadic {
            inputs.push(self.out.container(Shape::List, &[ExprId::UNKNOWN]));
            formals.push(Parameter {
                takes: Takes::OtherPositions,
                is_optional: true,
                ..Parameter::PLAIN
            });
        }
        self.out.decl(decl).flags.set(Flags::VARIADIC, is_variadic);
        self.out.set_inputs(decl, &inputs);
        self.out.set_formals(decl, || formals);
    }

    /// Each names a field or a base, and constructs it.
    pub(super) fn member_initialisers(&mut self, list: Node) {
        for initialiser in list.children() {
            let written = initialiser.first();
            let name = last_name(written);
            // A parameter may have the name of its field.
            let target = match written.kind() {
                "field_identifier" => self.out.free(self.at.scope, name.text()),
                _ => self.named(written).0,
            };
            let call = self.call_with(Expr::Call, target, initialiser.last());
            if name.text().starts_with(char::is_uppercase) || !written.is("field_identifier") {
                self.out.site(EdgeKind::Call, name.line(), name.text(), call);
            } else {
                self.out.mention(name.line(), name.text(), target, Usage::Write);
            }
        }
    }

    pub(super) fn lambda(&mut self, node: Node) -> ExprId {
        self.out.enter(ScopeKind::Block);
        for capture in node.field("captures").children() {
            if capture.is("lambda_capture_initializer") {
                let value = self.expression(capture.field("right"));
                self.bind_local(capture.field("left").text(), value);
            }
        }
        self.template_parameters(node.field("template_parameters"));
        self.generics.clear();
        let decl = self.out.declare_anonymous(DeclKind::Function);
        self.signature_and_body(decl, node.field("declarator"), node);
        self.out.leave();
        self.out.refer_to(decl)
    }
}
