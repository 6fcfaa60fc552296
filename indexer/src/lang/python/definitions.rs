//! Functions, classes, variables and imports.

use almanac_format::graph::{EdgeKind, SymbolKind};

use super::{Frame, Lower, flow, keyword, last_name, routes, string_content};
use crate::facts::{Decl, DeclId, DeclKind, Expr, ExprId, Flags, Key, ScopeKind, Shape};
use crate::lang::metrics::measure;
use crate::lang::outline::{Definition, doc_text, kind_of_variable, set_doc};
use crate::lang::syntax::Node;

/// Decorators that change a definition without handing it to anyone.
const INERT_DECORATORS: &str = "staticmethod classmethod abstractmethod overload override final wraps cache lru_cache \
    contextmanager asynccontextmanager dataclass total_ordering runtime_checkable setter getter deleter deprecated";

fn is_property(decorator: &str) -> bool {
    decorator.to_ascii_lowercase().ends_with("property")
        || matches!(decorator, "setter" | "getter" | "deleter" | "reify")
}

impl Lower<'_> {
    /// `statement` is the definition with its decorators, if it has any.
    pub(super) fn definition(&mut self, statement: Node) {
        let node = statement.field("definition").or(statement);
        let decorators: Vec<_> = statement.children().filter(|child| child.is("decorator")).collect();
        let names: Vec<_> = decorators.iter().map(|&decorator| last_name(decorator)).collect();
        let in_class = self.frame.owner.is_some_and(|owner| owner != DeclId::ROOT);
        let kind = match node.kind() {
            "class_definition" => SymbolKind::Class,
            _ if in_class && names.iter().any(|name| is_property(name)) => SymbolKind::Property,
            _ if in_class => SymbolKind::Method,
            _ => SymbolKind::Function,
        };
        let name = node.field("name").text();
        let exported = self.is_exported(name);
        Definition { statement, exported, ..Definition::of(kind, node) }.open(self.out);
        self.docstring(node.field("body"));
        self.note_dynamic(name, &names);
        let lowered: Vec<_> = decorators.iter().map(|decorator| self.decorator(decorator.first())).collect();

        let decl_kind = match kind {
            SymbolKind::Class => DeclKind::Type,
            SymbolKind::Property => DeclKind::Variable,
            _ => DeclKind::Function,
        };
        let decl = self.out.declare_symbol(decl_kind, self.frame.owner);
        let twin = names.iter().find(|name| matches!(**name, "setter" | "deleter" | "overload"));
        if let Some(tag) = twin {
            self.out.tag(tag);
            self.out.decl(decl).flags.set(Flags::FALLBACK, true);
        }
        self.out.enter(ScopeKind::Block);
        let generics = self.type_parameters(node.field("type_parameters"));
        if kind == SymbolKind::Class {
            self.class(node, decl, generics);
        } else {
            self.function(node, decl, &names);
        }
        self.out.leave();
        self.out.close();
        if twin.is_none() {
            self.bind_decl(name, decl);
        }
        let defined = self.out.expr(Expr::Decl(decl));
        routes::decorated(self, node, defined, &decorators, &lowered);
    }

    fn is_exported(&mut self, name: &str) -> bool {
        let visible =
            self.frame.owner == Some(DeclId::ROOT) || self.frame.owner.is_some() && self.out.enclosing().exported;
        visible && (!name.starts_with('_') || name.ends_with("__"))
    }

    pub(super) fn docstring(&mut self, body: Node) {
        if body.first().is("expression_statement")
            && let Some(text) = string_content(body.first().first())
        {
            set_doc(self.out, &doc_text(text.lines()));
        }
    }

    fn note_dynamic(&mut self, name: &str, decorators: &[&str]) {
        let is_inert = |name: &str| is_property(name) || INERT_DECORATORS.split(' ').any(|inert| inert == name);
        if decorators.contains(&"fixture") {
            self.out.reached_by("pytest fixture");
        } else if let Some(decorator) = decorators.iter().find(|name| !is_inert(name)) {
            self.out.reached_by(&format!("decorator @{decorator}"));
        } else if name.starts_with("pytest_") {
            self.out.reached_by("pytest hook");
        } else if name.starts_with("__") && name.ends_with("__") && name != "__init__" {
            self.out.reached_by("special method");
        }
    }

    /// A bare decorator is called too, with the definition.
    fn decorator(&mut self, node: Node) -> ExprId {
        if node.is("call") || is_property(last_name(node)) {
            return self.expression(node);
        }
        let (callee, name) = self.callee(node);
        let call = self.out.result_of(callee, &[]);
        self.out.site(EdgeKind::Call, name.or(node).line(), name.text(), call);
        call
    }

    fn type_parameters(&mut self, list: Node) -> Vec<ExprId> {
        let declare = |parameter: Node| {
            let constrained = parameter.first().is("constrained_type");
            let name = if constrained { parameter.first().first() } else { parameter };
            let decl = self.out.declare(DeclKind::TypeParameter, None, "", ExprId::UNKNOWN);
            if constrained {
                let bound = self.annotation(parameter.first().last());
                self.out.set_inputs(decl, &[bound]);
            }
            let (name, value) = (self.out.name(name.text()), self.out.expr(Expr::Decl(decl)));
            self.out.bind(name, value);
            value
        };
        list.children().map(declare).collect()
    }

    fn class(&mut self, node: Node, decl: DeclId, mut generics: Vec<ExprId>) {
        let (mut bases, mut written) = (Vec::new(), Vec::new());
        for base in node.field("superclasses").children() {
            if base.is("keyword_argument") {
                self.expression(base);
                continue;
            }
            bases.push(self.annotation(base));
            written.push(base.text());
            // Resolution keeps those of the arguments that are type variables.
            if matches!(last_name(base.field("value")), "Generic" | "Protocol") {
                generics.clear();
            }
            for argument in base.fields("subscript") {
                generics.push(self.annotation(argument));
            }
        }
        self.out.set_bases(&written);
        self.out.set_inputs(decl, &bases);
        self.out.set_generics(decl, &generics);
        let is_closure = self.frame.is_closure || self.frame.owner.is_none() || node.field("type_parameters").exists();
        let frame = Frame { owner: Some(decl), class: Some(decl), is_closure, ..Frame::default() };
        self.within(ScopeKind::Class, frame, |lower| lower.block(node.field("body")));
    }

    fn function(&mut self, node: Node, decl: DeclId, decorators: &[&str]) {
        let class = self.frame.owner.filter(|&owner| owner != DeclId::ROOT && !decorators.contains(&"staticmethod"));
        let takes_class = decorators.contains(&"classmethod")
            || matches!(node.field("name").text(), "__new__" | "__init_subclass__" | "__class_getitem__");
        let receiver = class.map(|class| {
            let this = self.out.expr(Expr::This(class));
            if takes_class { self.out.container(Shape::Class, &[this]) } else { this }
        });
        let returned = node.field("return_type");
        let mut declared = returned.exists().then(|| self.annotation(returned));
        // `def f(self: T) -> T` is the older spelling of `Self`.
        let own_type = node.field("parameters").first().field("type").text();
        let own_type = own_type
            .strip_suffix(']')
            .and_then(|class| class.split_once('['))
            .filter(|_| takes_class)
            .map_or(own_type, |(_, inner)| inner);
        if let Some(class) = class.filter(|_| returned.exists() && own_type == returned.text()) {
            declared = Some(self.out.expr(Expr::This(class)));
        }
        let (frame, parameters) =
            self.body(node, decl, receiver, ExprId::UNKNOWN, |lower| lower.block(node.field("body")));

        let mut result = match declared {
            Some(declared) => declared,
            None if !frame.yields.is_empty() => self.out.collection(Shape::Stream, &frame.yields),
            None if frame.returns.is_empty() => ExprId::UNKNOWN,
            None => self.out.union(&frame.returns),
        };
        if decorators.iter().any(|name| name.ends_with("contextmanager")) {
            let yielded = self.out.expr(Expr::Element(result));
            result = self.out.container(Shape::Guard, &[yielded]);
        }
        self.out.decl(decl).value = result;
        self.out.decl(decl).flags.set(Flags::ANNOTATED, declared.is_some());
        self.out.enclosing().parameters = parameters;
        measure(self.out.enclosing(), node.field("body"), flow);
    }

    pub(super) fn lambda(&mut self, node: Node, expected: ExprId) -> ExprId {
        let decl = self.out.declare(DeclKind::Function, None, "", ExprId::UNKNOWN);
        self.body(node, decl, None, expected, |lower| {
            lower.out.decl(decl).value = lower.expression(node.field("body"));
        });
        self.out.expr(Expr::Decl(decl))
    }

    /// Lowers a function's parameters and body. Returns its frame, and how many parameters it has besides a receiver.
    fn body(
        &mut self,
        node: Node,
        decl: DeclId,
        mut receiver: Option<ExprId>,
        expected: ExprId,
        lower_body: impl FnOnce(&mut Self),
    ) -> (Frame, u32) {
        let (mut bindings, mut inputs, mut declared) = (Vec::new(), Vec::new(), Vec::new());
        for parameter in node.field("parameters").children().filter(|child| !child.kind().ends_with("_separator")) {
            let pattern =
                parameter.field("name").or(if parameter.is("typed_parameter") { parameter.first() } else { parameter });
            let name = self.out.name(pattern.first().or(pattern).text());
            let (annotation, position) = (parameter.field("type"), inputs.len() as u32);
            self.expression(parameter.field("value"));
            let input = match expected {
                _ if annotation.exists() => self.annotation(annotation),
                ExprId::UNKNOWN => ExprId::UNKNOWN,
                expected => self.out.expr(Expr::Input(expected, position)),
            };
            let value = match (pattern.kind(), receiver.take()) {
                ("list_splat_pattern", _) => self.out.container(Shape::List, &[input]),
                ("dictionary_splat_pattern", _) => self.out.container(Shape::Map, &[ExprId::PRIMITIVE, input]),
                (_, Some(receiver)) => {
                    bindings.push((name, receiver));
                    continue;
                }
                _ => self.out.expr(Expr::Parameter(decl, position)),
            };
            declared.extend(annotation.exists().then_some((name, value)));
            bindings.push((name, value));
            inputs.push(input);
        }
        self.out.set_inputs(decl, &inputs);
        let is_closure = self.frame.is_closure || self.frame.owner.is_none() || node.field("type_parameters").exists();
        let frame = Frame { class: self.frame.class, function: Some(decl), is_closure, declared, ..Frame::default() };
        let frame = self.within(ScopeKind::Function, frame, |lower| {
            bindings.into_iter().for_each(|(name, value)| lower.out.bind(name, value));
            lower_body(lower);
        });
        (frame, inputs.len() as u32)
    }

    fn within(&mut self, kind: ScopeKind, frame: Frame, lower: impl FnOnce(&mut Self)) -> Frame {
        let outer = std::mem::replace(&mut self.frame, frame);
        self.out.enter(kind);
        lower(self);
        self.out.leave();
        std::mem::replace(&mut self.frame, outer)
    }

    /// Binds a name to a declaration, which replaces an earlier one unless that is in another branch.
    fn bind_decl(&mut self, name: &str, decl: DeclId) {
        let name = self.out.name(name);
        if let Some(Expr::Decl(earlier)) = self.out.bound_here(name).map(|bound| self.out.get(bound)) {
            let earlier = self.out.decl(earlier);
            let keeps_its_type = earlier.kind == DeclKind::Variable && earlier.flags.has(Flags::ANNOTATED);
            earlier.flags.set(Flags::FALLBACK, !keeps_its_type || earlier.flags.has(Flags::FALLBACK));
        }
        let value = self.out.expr(Expr::Decl(decl));
        self.out.bind(name, value);
    }

    /// Opens a symbol if the statement is the first to assign to a name of the module.
    pub(super) fn open_variable(&mut self, assignment: Node, statement: Node) -> bool {
        let target = assignment.field("left");
        let name = self.out.name(target.text());
        let is_new = self.frame.owner == Some(DeclId::ROOT)
            && target.is("identifier")
            && assignment.is("assignment")
            && self.out.bound_in_frame(name).is_none()
            && target.text() != "__all__";
        if is_new {
            let (kind, exported) = (kind_of_variable(target.text()), self.is_exported(target.text()));
            Definition { statement, exported, ..Definition::named(kind, target, assignment) }.open(self.out);
        }
        is_new
    }

    pub(super) fn assign_name(&mut self, target: Node, value: ExprId, annotated: bool) {
        let name = self.out.name(target.text());
        let owner = if self.frame.globals.contains(&name) { Some(DeclId::ROOT) } else { self.frame.owner };
        if owner.is_none() {
            let declared = self.frame.declared.iter().find(|(declared, _)| *declared == name).map(|&(_, value)| value);
            self.frame.declared.extend(annotated.then_some((name, value)));
            let value =
                declared.filter(|_| !annotated).map_or(value, |declared| self.out.intersection(&[value, declared]));
            return self.out.bind(name, value);
        }
        let decl = self.out.declare(DeclKind::Variable, owner, target.text(), value);
        self.out.decl(decl).flags.set(Flags::ANNOTATED, annotated);
        if self.frame.owner.is_none() {
            return;
        }
        let earlier = self.out.bound_in_frame(name).map(|bound| self.out.get(bound));
        self.out.decl(decl).symbol = match earlier {
            Some(Expr::Decl(earlier)) => self.out.decl(earlier).symbol,
            _ if owner != Some(DeclId::ROOT) => None,
            _ => (self.out.enclosing().name == name).then(|| self.out.current()),
        };
        self.bind_decl(target.text(), decl);
    }

    /// `T = TypeVar("T", bound=Base)`.
    pub(super) fn type_variable(&mut self, call: Node) -> ExprId {
        let decl = self.out.declare(DeclKind::TypeParameter, None, "", ExprId::UNKNOWN);
        let bound = keyword(call.field("arguments"), "bound");
        if bound.exists() {
            let bound = self.annotation(bound);
            self.out.set_inputs(decl, &[bound]);
        }
        self.out.expr(Expr::Decl(decl))
    }

    /// `__all__ = [...]`.
    pub(super) fn list_exports(&mut self, names: Node) {
        for (item, name) in names.children().filter_map(|item| Some((item, string_content(item)?))) {
            self.out.setting(Key::Export, name, "");
            let free = Expr::Free(DeclId::ROOT, self.out.name(name));
            let free = self.out.expr(free);
            self.out.mention(item.line(), name, free);
        }
    }

    pub(super) fn import(&mut self, node: Node) {
        let from = node.field("module_name").text();
        routes::note_import(self, if from.is_empty() { node.field("name").text() } else { from });
        if node.has("wildcard_import") {
            let module = self.out.import(from);
            self.out.declare(DeclKind::Glob, Some(DeclId::ROOT), Decl::GLOB, module);
            self.out.import_site(self.is_package, node.line(), from, module);
        }
        for item in node.fields("name") {
            let (path, alias) = (item.field("name").or(item).text(), item.field("alias").text());
            let (bound, value) = if from.is_empty() {
                let module = self.out.import(path);
                self.out.import_site(false, item.line(), path, module);
                let top = path.split('.').next().unwrap_or(path);
                if alias.is_empty() { (top, self.out.import(top)) } else { (alias, module) }
            } else {
                let module = self.out.import(from);
                let value = self.out.member(module, path);
                let exported = self.frame.owner.is_some() && (self.is_package || alias == path);
                self.out.import_site(exported, node.line(), from, value);
                (if alias.is_empty() { path } else { alias }, self.out.mention_import(item.line(), path, value))
            };
            if self.frame.owner.is_some() {
                let decl = self.out.declare(DeclKind::Link, self.frame.owner, bound, value);
                self.bind_decl(bound, decl);
            } else {
                let bound = self.out.name(bound);
                self.out.bind(bound, value);
            }
        }
    }
}
