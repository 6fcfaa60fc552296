//! TypeScript's types.

use super::{Lower, string_content};
use crate::syntax::Node;
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId, ScopeKind, Shape};

impl Lower<'_> {
    /// A value of the type that `node` names.
    pub(super) fn type_of(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "type_annotation"
            | "parenthesized_type"
            | "readonly_type"
            | "optional_type"
            | "constraint"
            | "default_type"
            | "opting_type_annotation"
            | "omitting_type_annotation" => self.type_of(node.first()),
            "predefined_type" | "literal_type" => match node.text() {
                "any" | "unknown" | "object" => ExprId::UNKNOWN,
                "void" | "never" | "null" | "undefined" => ExprId::NOTHING,
                _ => ExprId::PRIMITIVE,
            },
            "this_type" => self.frame.this,
            "type_identifier" | "nested_type_identifier" | "generic_type" | "member_expression" => {
                let head = self.expression(if node.is("generic_type") {
                    node.field("name")
                } else {
                    node
                });
                let arguments = self.type_arguments(node);
                self.out.typed(head, &arguments)
            }
            "type_query" => self.expression(node.first()),
            "array_type" => {
                let item = self.type_of(node.first());
                self.out.container(Shape::List, &[item])
            }
            "required_parameter" | "optional_parameter" => self.type_of(node.field("type")),
            "lookup_type" => {
                let of = self.type_of(node.first());
                let index = node.last();
                self.type_of(index);
                match string_content(index.first()) {
                    Some(name) => self.out.member(of, name),
                    None => self.out.expr(Expr::Index(of)),
                }
            }
            "function_type" | "constructor_type" => self.function_type(node),
            "object_type" => {
                let decl = self.out.declare_anonymous(DeclKind::Interface);
                self.type_members(node, decl);
                self.out.instance(decl)
            }
            kind => {
                let parts: Vec<_> = node.children().map(|part| self.type_of(part)).collect();
                match kind {
                    "union_type" => self.out.union(&parts),
                    "intersection_type" => self.out.intersection(&parts),
                    "tuple_type" => self.out.container(Shape::Tuple, &parts),
                    "conditional_type" => self.out.union(parts.get(2..).unwrap_or_default()),
                    "template_literal_type" | "index_type_query" | "type_predicate_annotation" => {
                        ExprId::PRIMITIVE
                    }
                    _ => ExprId::UNKNOWN,
                }
            }
        }
    }

    fn function_type(&mut self, node: Node) -> ExprId {
        self.out.enter(ScopeKind::Block);
        self.bind_type_parameters(node);
        let mut items = vec![self.type_of(node.field("return_type").or(node.field("type")))];
        let parameters = node
            .field("parameters")
            .children()
            .filter(|parameter| !parameter.field("pattern").is("this"));
        items.extend(parameters.map(|parameter| self.type_of(parameter)));
        self.out.leave();
        self.out.container(Shape::Callable, &items)
    }

    pub(super) fn type_arguments(&mut self, node: Node) -> Vec<ExprId> {
        node.field("type_arguments").children().map(|argument| self.type_of(argument)).collect()
    }

    pub(super) fn type_parameters(&mut self, node: Node, of: DeclId) {
        let generics = self.bind_type_parameters(node);
        self.out.set_generics(of, &generics);
    }

    fn bind_type_parameters(&mut self, node: Node) -> Vec<ExprId> {
        let declare = |parameter: Node| {
            let decl = self.out.declare_anonymous(DeclKind::TypeParameter);
            let value = self.out.refer_to(decl);
            self.bind(parameter.field("name").text(), value);
            let bounds =
                parameter.children().skip(1).map(|bound| self.type_of(bound)).collect::<Vec<_>>();
            self.out.set_inputs(decl, &bounds);
            value
        };
        node.field("type_parameters").children().map(declare).collect()
    }
}
