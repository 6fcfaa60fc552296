//! Types, type parameters and their bounds.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{DeclId, DeclKind, ExprId, Shape};

use super::Lower;
use crate::symbol::mention;
use crate::syntax::Node;

impl Lower<'_> {
    /// A value of the type that `node` names. A reference counts as what it refers to.
    pub(super) fn type_of(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "reference_type" | "pointer_type" | "type_binding" | "higher_ranked_trait_bound" => {
                self.type_of(node.field("type"))
            }
            "abstract_type" | "dynamic_type" => self.type_of(node.field("trait")),
            "never_type" => ExprId::NOTHING,
            "unit_type" => ExprId::PRIMITIVE,
            "type_identifier" if node.text() == "_" => ExprId::UNKNOWN,
            "type_identifier"
            | "scoped_type_identifier"
            | "generic_type"
            | "generic_type_with_turbofish"
            | "identifier"
            | "scoped_identifier"
            | "primitive_type"
            | "qualified_type" => {
                let (head, name) = self.path(node);
                if !node.is("primitive_type") && !node.kind().starts_with("generic") {
                    mention(self.out, node, name, head, Usage::Type);
                }
                self.out.typed(head, &[])
            }
            "array_type" => {
                self.expression(node.field("length"));
                let item = self.type_of(node.field("element"));
                self.out.container(Shape::List, &[item])
            }
            "function_type" => {
                let mut items = vec![self.type_of(node.field("return_type"))];
                items.extend(
                    node.field("parameters").children().map(|parameter| self.type_of(parameter)),
                );
                self.out.container(Shape::Callable, &items)
            }
            "tuple_type" | "bounded_type" | "trait_bounds" => {
                let parts: Vec<_> = node
                    .children()
                    .filter(|part| !part.is("lifetime"))
                    .map(|part| self.type_of(part))
                    .collect();
                if node.is("tuple_type") && parts.len() > 1 {
                    self.out.container(Shape::Tuple, &parts)
                } else {
                    self.out.intersection(&parts)
                }
            }
            "macro_invocation" | "block" => self.expression(node),
            _ => ExprId::UNKNOWN,
        }
    }

    pub(super) fn generics(&mut self, node: Node, of: DeclId) {
        let parameters = node
            .field("type_parameters")
            .children()
            .filter(|parameter| !parameter.is("lifetime_parameter"));
        let declare = |parameter: Node| {
            let decl = self.out.declare_anonymous(DeclKind::TypeParameter);
            let value = self.out.refer_to(decl);
            self.out.bind_text(parameter.field("name").text(), value);
            value
        };
        let generics: Vec<_> = parameters.clone().map(declare).collect();
        self.out.set_generics(of, &generics);
        for parameter in parameters.clone() {
            self.type_of(parameter.field("default_type").or(parameter.field("type")));
        }
        for bounded in parameters.chain(node.child("where_clause").children()) {
            let name = self.out.name(bounded.field("name").or(bounded.field("left")).text());
            match self.out.referent(self.out.bound(name)) {
                Some(decl) => self.add_bounds(decl, bounded.field("bounds")),
                _ => _ = self.type_of(bounded.field("bounds")),
            }
        }
    }

    pub(super) fn add_bounds(&mut self, decl: DeclId, bounds: Node) {
        let bounds: Vec<_> = bounds
            .children()
            .filter(|bound| !bound.is("lifetime"))
            .map(|bound| self.type_of(bound))
            .collect();
        self.out.add_inputs(decl, &bounds);
    }
}
