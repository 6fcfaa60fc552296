//! What gives a variable its first value: an expression, a list, or a constructor.

use almanac_format::graph::{EdgeKind, Usage};
use almanac_resolve::facts::{Expr, ExprId, Shape};

use super::Lower;
use super::declarators::{Declarator, inner, last_name, parameters};
use crate::syntax::Node;

impl Lower<'_> {
    /// Whether what the grammar takes for a prototype is `Lock lock(mutex);`.
    pub(super) fn is_construction(&self, named: &Declarator) -> bool {
        let is_value = |parameter: Node| {
            let declarator = Declarator::of(parameter.field("declarator"));
            parameter.first() == parameter.field("type")
                && matches!(
                    parameter.first().kind(),
                    "type_identifier" | "qualified_identifier" | "template_type"
                )
                && (!declarator.name.exists() || !parameter.field("declarator").is("identifier"))
        };
        self.is_cpp
            && self.at.function.is_some()
            && named.parameters().next().is_some()
            && named.parameters().all(is_value)
    }

    /// The value of the variable that a declarator of `node` declares.
    pub(super) fn initialised(
        &mut self,
        node: Node,
        declarator: Node,
        base: Option<ExprId>,
    ) -> ExprId {
        let named = Declarator::of(declarator);
        let given = named.value.or(node.field("value")).or(named.function);
        let specifier = node.field("type");
        let may_construct = self.is_cpp
            && !named.is_indirect
            && node.is("declaration")
            && matches!(
                specifier.kind(),
                "type_identifier" | "qualified_identifier" | "template_type"
            )
            && match given.kind() {
                "" => !specifier.text().ends_with("_t") && !node.text().starts_with("extern"),
                "initializer_list" => !given.first().is("initializer_pair"),
                kind => matches!(kind, "argument_list" | "function_declarator"),
            };
        if may_construct {
            let made = self.construction(specifier, given);
            return self.qualified(node, made);
        }
        let base = base.unwrap_or_else(|| self.specified(node));
        let declared = self.wrapped(base, declarator, named.function);
        let value = match given.kind() {
            "argument_list" | "function_declarator" => {
                self.arguments(given).pop().unwrap_or(declared)
            }
            _ => self.initialiser(given, declared),
        };
        if declared == ExprId::UNKNOWN { self.deduced(node, &named, value) } else { declared }
    }

    /// What `auto` makes of a value. The `const` before a `*` is not the pointer's.
    fn deduced(&mut self, node: Node, named: &Declarator, value: ExprId) -> ExprId {
        if named.is_indirect || matches!(self.out.get(value), Expr::Decl(_)) {
            value
        } else {
            self.qualified(node, value)
        }
    }

    /// A new value of the type `written`.
    pub(super) fn construction(&mut self, written: Node, given: Node) -> ExprId {
        let (head, generics) = self.named(written);
        let name = last_name(written);
        let made = self.instance(head, &generics);
        let call = self.call_with(Expr::New, head, given);
        if made != head {
            self.out.site(EdgeKind::Call, name.line(), name.text(), call);
        }
        made
    }

    /// An argument that the grammar has taken for a parameter.
    pub(super) fn misread(&mut self, parameter: Node) -> ExprId {
        let written = parameter.field("type");
        let mut layers: Vec<_> =
            std::iter::successors(Some(parameter.field("declarator")), |&it| Some(inner(it)))
                .take_while(|it| it.exists())
                .collect();
        let mut value = match layers.pop_if(|it| it.is("abstract_function_declarator")) {
            Some(call) => self.call(written, call),
            None if layers.first().is_some_and(|it| it.is("parenthesized_declarator")) => {
                return self.call(written, layers[0]);
            }
            None => self.expression(written),
        };
        for layer in layers {
            if layer.kind().ends_with("array_declarator") {
                self.expression(layer.field("size"));
                value = self.out.expr(Expr::Index(value));
            } else if layer.is("identifier") {
                self.expression(layer);
            }
        }
        value
    }

    /// The values in brackets, however the grammar has read them.
    pub(super) fn arguments(&mut self, list: Node) -> Vec<ExprId> {
        if list.kind().ends_with("function_declarator") {
            return parameters(list).map(|parameter| self.misread(parameter)).collect();
        }
        list.children().map(|argument| self.expression(argument)).collect()
    }

    /// An expression where a value of the type `wanted` belongs.
    pub(super) fn initialiser(&mut self, node: Node, wanted: ExprId) -> ExprId {
        if !node.is("initializer_list") {
            return self.expression(node);
        }
        self.list(node, wanted, true);
        wanted
    }

    /// The rows of a table set the same fields, so only the first says so.
    fn list(&mut self, node: Node, of: ExprId, is_first: bool) {
        let is_array = matches!(self.out.get(of), Expr::Container(Shape::List, _));
        let is_struct = !is_array && !of.is_trivial();
        let is_zero = node.first() == node.last() && node.first().is("number_literal");
        if is_struct
            && is_first
            && !is_zero
            && !matches!(node.first().kind(), "" | "initializer_pair")
        {
            let fields = self.out.expr(Expr::Fields(of));
            self.out.site(EdgeKind::Reference, node.line(), "", fields);
        }
        let mut is_in_order = true;
        for (position, item) in (0..).zip(node.children()) {
            let is_pair = item.is("initializer_pair");
            let value = if is_pair { item.field("value") } else { item };
            is_in_order &= !is_pair;
            let mut target = of;
            for designator in item.fields("designator") {
                target = self.designated(target, designator);
            }
            let may_matter = matches!(
                value.kind(),
                "initializer_list" | "identifier" | "pointer_expression" | "cast_expression"
            );
            if !is_pair && may_matter {
                target = match is_array {
                    true => self.pointee(of),
                    false if is_struct && is_in_order => self.out.expr(Expr::Nth(of, position)),
                    false => ExprId::UNKNOWN,
                };
            }
            if value.is("initializer_list") {
                self.list(value, target, is_first && (!is_array || position == 0));
            } else {
                let given = self.expression(value);
                if may_matter && (is_pair || is_struct && is_in_order) {
                    self.stored(value, target, given);
                }
            }
        }
    }

    fn designated(&mut self, of: ExprId, designator: Node) -> ExprId {
        let name = designator.child("field_identifier").or(designator);
        if !name.is("field_identifier") {
            self.each(designator);
            return self.pointee(of);
        }
        let field = self.out.member(of, name.text());
        self.out.mention(name.line(), name.text(), field, Usage::Write)
    }

    /// Notes what is put in a field, which may be a function with a `&` or a cast before it.
    pub(super) fn stored(&mut self, mut written: Node, field: ExprId, mut value: ExprId) {
        while matches!(written.kind(), "pointer_expression" | "cast_expression") {
            written = written.last();
            value =
                if written.is("identifier") { self.lone(written.text()) } else { ExprId::UNKNOWN };
        }
        if matches!(self.out.get(value), Expr::Free(..) | Expr::Path(..)) {
            self.out.stored(written.line(), field, value);
        }
    }
}
