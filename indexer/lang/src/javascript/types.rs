//! TypeScript's types.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId, ScopeKind, Shape};

use super::expressions::literal;
use super::{Lower, string_content};
use crate::syntax::Node;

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
            | "omitting_type_annotation"
            | "adding_type_annotation" => self.type_of(node.first()),
            "predefined_type" | "literal_type" => match node.text() {
                "any" | "unknown" | "object" => ExprId::UNKNOWN,
                "void" | "never" | "null" | "undefined" => ExprId::NOTHING,
                "string" | "number" | "boolean" => self.out.literal(node.text()),
                // A number stands for its type, so it fits any other.
                _ => {
                    literal(node.first()).map_or(ExprId::PRIMITIVE, |text| self.out.literal(&text))
                }
            },
            "this_type" => self.frame.this,
            "type_identifier" | "nested_type_identifier" | "generic_type" | "member_expression" => {
                let head = self.expression(if node.is("generic_type") {
                    node.field("name")
                } else {
                    node
                });
                let arguments = self.type_arguments(node);
                if let ("Pick" | "Omit", &[of, _]) = (node.field("name").text(), &arguments[..]) {
                    self.picked_keys(of, node.field("type_arguments").last());
                }
                self.out.typed(head, &arguments)
            }
            "type_query" => self.expression(node.first()),
            "asserts_annotation" => {
                self.type_of(node.first());
                ExprId::NOTHING
            }
            "identifier" => ExprId::UNKNOWN,
            "type_predicate_annotation" => {
                let proved = self.type_of(node.first().field("type"));
                self.out.container(Shape::Proof, &[proved])
            }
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
                    Some(name) => {
                        let member = self.out.member(of, name);
                        self.out.mention(index.line(), name, member, Usage::Read)
                    }
                    None => self.out.expr(Expr::Index(of)),
                }
            }
            "function_type" | "constructor_type" => self.function_type(node),
            "object_type" if node.first().has("mapped_type_clause") => {
                self.mapped_type(node.first())
            }
            "object_type" => {
                let decl = self.out.declare_anonymous(DeclKind::Interface);
                self.type_members(node, decl);
                self.out.instance(decl)
            }
            kind => {
                let mut parts: Vec<_> = node.children().map(|part| self.type_of(part)).collect();
                match kind {
                    "union_type" => self.out.union(&parts),
                    // A later part is the one that replaces a member, as in `Omit<A, "x"> & { x: T
                    // }`.
                    "intersection_type" => {
                        parts.reverse();
                        self.out.intersection(&parts)
                    }
                    "tuple_type" => self.out.container(Shape::Tuple, &parts),
                    "conditional_type" => self.out.union(parts.get(2..).unwrap_or_default()),
                    "template_literal_type" | "index_type_query" => ExprId::PRIMITIVE,
                    _ => ExprId::UNKNOWN,
                }
            }
        }
    }

    /// The members that `Pick<T, "a" | "b">` names.
    fn picked_keys(&mut self, of: ExprId, keys: Node) {
        for key in keys.descendants() {
            let Some(text) = string_content(key) else { continue };
            let name = self.out.name(text);
            let entry = self.out.expr(Expr::Entry(of, name));
            self.out.mention(key.line(), text, entry, Usage::Read);
        }
    }

    /// A type that maps the keys of another has that one's members; any other is a map.
    fn mapped_type(&mut self, signature: Node) -> ExprId {
        let clause = signature.child("mapped_type_clause");
        self.scoped(|lower| {
            lower.bind(clause.field("name").text(), ExprId::PRIMITIVE);
            let keys = clause.field("type");
            let source =
                lower.type_of(if keys.is("index_type_query") { keys.first() } else { keys });
            lower.type_of(clause.field("alias"));
            let item = lower.type_of(signature.field("type"));
            if keys.is("index_type_query") {
                source
            } else {
                lower.out.container(Shape::Map, &[source, item])
            }
        })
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
