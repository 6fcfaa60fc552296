//! `new` and its initialisers, arrays, collections and tuples.

use almanac_format::graph::{EdgeKind, Usage};
use almanac_resolve::facts::{DeclKind, Expr, ExprId, Name, Shape};

use super::conversions::COLLECTION;
use super::types::type_name;
use super::{Lower, library, spelling};
use crate::syntax::Node;

impl Lower<'_> {
    /// A `new()` has no value of its own, which would depend on the call that it is passed to.
    pub(super) fn creation(&mut self, node: Node, wanted: ExprId) -> ExprId {
        let written = node.field("type");
        let name = type_name(written);
        let made = match written.kind() {
            "" => self.out.expr(Expr::Matched(ExprId::UNKNOWN, wanted)),
            "identifier" if let Some(parameter) = self.type_parameter(written) => {
                self.initializer(node.child("initializer_expression"), parameter);
                return parameter;
            }
            "identifier" | "generic_name" | "qualified_name" | "alias_qualified_name" => {
                let head = self.type_head(written);
                self.applied(head, written.field("name").or(written))
            }
            _ => self.type_of(written),
        };
        let call = self.call(Expr::New, made, node.child("argument_list"), None);
        let name = name.or(node.child("new"));
        self.out.site(EdgeKind::Call, name.line(), spelling(name), call);
        let initializer = node.child("initializer_expression");
        let is_own = written.exists() && library::kind_of(name.text()).is_none();
        if is_own && !initializer.first().is("assignment_expression") {
            initializer.children().for_each(|item| self.add(call, item));
        } else {
            self.initializer(initializer, call);
        }
        if written.exists() { call } else { ExprId::UNKNOWN }
    }

    /// An item of a collection's initialiser is a call of `Add`.
    fn add(&mut self, collection: ExprId, item: Node) {
        let call = self.out.fresh(Expr::Unknown);
        let is_group = item.is("initializer_expression");
        let written = item.children().filter(|_| is_group).chain((!is_group).then_some(item));
        let argument = |(position, argument)| {
            let wanted = [Expr::Expected(call, position), Expr::Index(collection)]
                .map(|it| self.out.expr(it));
            let wanted = self.out.union(&wanted);
            self.expecting(argument, wanted)
        };
        let arguments: Vec<_> = (0..).zip(written).map(argument).collect();
        let arguments = self.out.list(&arguments);
        let method = self.out.member(collection, "Add");
        let method = self.out.scoped(method, self.scope);
        self.out.fill(call, Expr::Call(method, arguments));
        self.out.mention(item.line(), "Add", call, Usage::Value);
    }

    /// Sets the members of `of`, or fills it. Returns the items.
    fn initializer(&mut self, node: Node, of: ExprId) -> Vec<ExprId> {
        let mut items = Vec::new();
        for part in node.children() {
            match (part.kind(), part.first().kind()) {
                ("assignment_expression", "identifier") => self.set_member(of, part),
                ("assignment_expression", "element_binding_expression") => {
                    part.first().children().for_each(|key| _ = self.expression(key.last()));
                    let item = self.out.expr(Expr::Index(of));
                    self.expecting(part.last(), item);
                }
                // The arguments of one `Add`, or a row of an array.
                ("initializer_expression", _) => {
                    let item = self.out.expr(Expr::Index(of));
                    let last = part.last();
                    for one in part.children() {
                        self.expecting(one, if one == last { item } else { ExprId::UNKNOWN });
                    }
                }
                _ => {
                    let item = self.out.expr(Expr::Element(of));
                    items.push(self.expecting(part, item));
                }
            }
        }
        items
    }

    fn set_member(&mut self, of: ExprId, assignment: Node) {
        let name = assignment.first();
        let member = self.out.member(of, spelling(name));
        self.out.mention(name.line(), spelling(name), member, Usage::Write);
        self.expecting(assignment.last(), member);
    }

    /// `None` if the node is something else.
    pub(super) fn aggregate(&mut self, node: Node, wanted: ExprId) -> Option<ExprId> {
        let initializer = || node.child("initializer_expression");
        Some(match node.kind() {
            "initializer_expression" => {
                self.initializer(node, wanted);
                wanted
            }
            "array_creation_expression" | "stackalloc_expression" => {
                let array = self.type_of(node.field("type"));
                self.initializer(initializer(), array);
                array
            }
            "implicit_array_creation_expression" | "implicit_stackalloc_expression" => {
                let items = self.initializer(initializer(), ExprId::UNKNOWN);
                self.out.collection(Shape::List, &items)
            }
            "collection_expression" => {
                let item = self.out.expr(Expr::Element(wanted));
                let items: Vec<_> = node.children().map(|it| self.expecting(it, item)).collect();
                let item = if items.is_empty() { ExprId::UNKNOWN } else { self.out.union(&items) };
                let item = self.out.expr(Expr::Matched(ExprId::UNKNOWN, item));
                let collection = self.library_type(COLLECTION, &[item]);
                if !self.keeps_strings {
                    return Some(collection);
                }
                let written = self.out.container(Shape::List, &items);
                self.out.built(collection, &[written])
            }
            "spread_element" => {
                let source = self.expression(node.first());
                self.out.expr(Expr::Element(source))
            }
            "with_expression" => {
                let original = self.expression(node.first());
                node.children().skip(1).for_each(|it| self.set_member(original, it));
                original
            }
            "tuple_expression" => {
                let element = |(position, it): (u32, Node)| {
                    let wanted = self.out.expr(Expr::Nth(wanted, position));
                    (
                        self.name_given(it.field("name"), it.last()),
                        self.expecting(it.last(), wanted),
                    )
                };
                let elements: Vec<_> = (0..).zip(node.children()).map(element).collect();
                self.tuple(&elements)
            }
            "anonymous_object_creation_expression" => self.anonymous_object(node),
            _ => return None,
        })
    }

    /// An element without a name of its own has that of its variable.
    fn name_given(&mut self, name: Node, value: Node) -> Name {
        let last = if value.is("member_access_expression") { value.last() } else { value };
        Some(name.or(last))
            .filter(|it| it.is("identifier"))
            .map_or(Name::EMPTY, |it| self.out.name(spelling(it)))
    }

    fn anonymous_object(&mut self, node: Node) -> ExprId {
        let mut members = Vec::new();
        let mut parts = node.parts().filter(|it| it.is_named() || it.is("=")).peekable();
        while let Some(first) = parts.next() {
            let (name, value) = match parts.next_if(|it| it.is("=")) {
                Some(_) => (first, parts.next().unwrap_or(node.absent())),
                None if first.is("assignment_expression") => (first.first(), first.last()),
                None => (node.absent(), first),
            };
            members.push((self.name_given(name, value), self.expression(value)));
        }
        self.object_of(&members)
    }

    fn object_of(&mut self, members: &[(Name, ExprId)]) -> ExprId {
        let decl = self.out.declare_anonymous(DeclKind::Type);
        for &(name, value) in members.iter().filter(|(name, _)| !name.is_empty()) {
            let member = self.out.declare_variable(Some(decl), "", value, true);
            self.out.decl(member).name = name;
        }
        self.out.instance(decl)
    }

    pub(super) fn tuple(&mut self, elements: &[(Name, ExprId)]) -> ExprId {
        let values: Vec<_> = elements.iter().map(|&(_, value)| value).collect();
        let tuple = self.out.container(Shape::Tuple, &values);
        if elements.iter().all(|(name, _)| name.is_empty()) {
            return tuple;
        }
        let named = self.object_of(elements);
        self.out.intersection(&[tuple, named])
    }
}
