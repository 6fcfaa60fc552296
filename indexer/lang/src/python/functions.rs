//! The parameters, bodies and results of functions and lambdas.

use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId, Flags, ScopeKind, Shape};

use super::{Frame, Lower, flow, last_name};
use crate::frameworks;
use crate::metrics::measure;
use crate::syntax::Node;

impl Lower<'_> {
    pub(super) fn function(&mut self, node: Node, decl: DeclId, decorators: &[&str]) {
        let class = self
            .frame
            .owner
            .filter(|&owner| owner != DeclId::ROOT && !decorators.contains(&"staticmethod"));
        let takes_class = decorators.contains(&"classmethod")
            || matches!(
                node.field("name").text(),
                "__new__" | "__init_subclass__" | "__class_getitem__"
            );
        let receiver = class.map(|class| {
            let this = self.out.expr(Expr::This(class));
            if takes_class { self.out.container(Shape::Class, &[this]) } else { this }
        });
        self.out
            .set_formals(decl, || crate::passing::of_python(node, class.is_some(), takes_class));
        let returned = node.field("return_type");
        let mut declared = returned.exists().then(|| self.annotation(returned));
        if let Some(class) = class.filter(|_| returns_its_receiver(node, takes_class)) {
            declared = Some(self.out.expr(Expr::This(class)));
        }
        let (frame, parameters) = self
            .body(node, decl, receiver, ExprId::UNKNOWN, |lower| lower.block(node.field("body")));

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
        let decl = self.out.declare_anonymous(DeclKind::Function);
        self.body(node, decl, None, expected, |lower| {
            lower.out.decl(decl).value = lower.expression(node.field("body"));
        });
        self.out.refer_to(decl)
    }

    /// Lowers a function's parameters and body. Returns its frame, and how many parameters it has
    /// besides a receiver.
    fn body(
        &mut self,
        node: Node,
        decl: DeclId,
        mut receiver: Option<ExprId>,
        expected: ExprId,
        lower_body: impl FnOnce(&mut Self),
    ) -> (Frame, u32) {
        let mut bindings = Vec::new();
        let mut inputs = Vec::new();
        let mut declared = Vec::new();
        let mut names = Vec::new();
        for parameter in node
            .field("parameters")
            .children()
            .filter(|child| !child.kind().ends_with("_separator"))
        {
            let pattern = parameter.field("name").or(if parameter.is("typed_parameter") {
                parameter.first()
            } else {
                parameter
            });
            let name = self.out.name(pattern.first().or(pattern).text());
            let annotation = parameter.field("type");
            let position = inputs.len() as u32;
            let default = self.expression(parameter.field("value"));
            let input = match expected {
                _ if annotation.exists() => self.annotation(annotation),
                _ if frameworks::injects(last_name(parameter.field("value"))) => default,
                ExprId::UNKNOWN => ExprId::UNKNOWN,
                expected => self.out.expr(Expr::Input(expected, position)),
            };
            let value = match (pattern.kind(), receiver.take()) {
                ("list_splat_pattern", _) => self.out.container(Shape::List, &[input]),
                ("dictionary_splat_pattern", _) => {
                    self.out.container(Shape::Map, &[ExprId::PRIMITIVE, input])
                }
                (_, Some(receiver)) => {
                    bindings.push((name, receiver));
                    continue;
                }
                _ => self.out.expr(Expr::Parameter(decl, position)),
            };
            declared.extend(annotation.exists().then_some((name, value)));
            bindings.push((name, value));
            inputs.push(input);
            names.push(pattern.first().or(pattern).text());
        }
        self.out.set_inputs(decl, &inputs);
        self.out.set_parameters(decl, names.into_iter());
        let is_closure = self.encloses_names(node);
        let frame = Frame {
            class: self.frame.class,
            function: Some(decl),
            is_closure,
            declared,
            ..Frame::default()
        };
        let frame = self.within(ScopeKind::Function, frame, |lower| {
            bindings.into_iter().for_each(|(name, value)| lower.out.bind(name, value));
            lower.deferred(lower_body);
        });
        (frame, inputs.len() as u32)
    }
}

/// Whether a method has the form `def f(self: T) -> T`, the older spelling of `Self`.
fn returns_its_receiver(node: Node, takes_class: bool) -> bool {
    let written = node.field("parameters").first().field("type").text();
    let of_class =
        written.strip_suffix(']').and_then(|class| class.split_once('[')).filter(|_| takes_class);
    let returned = node.field("return_type");
    returned.exists() && of_class.map_or(written, |(_, inner)| inner) == returned.text()
}
