//! Expressions.

use almanac_format::graph::EdgeKind;

use super::definitions::Place;
use super::{Lower, is_function, routes, string_content, unwrapped};
use crate::syntax::Node;
use almanac_resolve::facts::{Call, DeclId, DeclKind, Expr, ExprId, Shape};

impl Lower<'_> {
    pub(super) fn each(&mut self, node: Node) {
        for child in node.children() {
            self.expression(child);
        }
    }

    pub(super) fn expression(&mut self, node: Node) -> ExprId {
        self.expecting(node, ExprId::UNKNOWN)
    }

    /// `expected` is the type that the context wants, from which a function's parameters get
    /// theirs.
    pub(super) fn expecting(&mut self, node: Node, expected: ExprId) -> ExprId {
        match node.kind() {
            ""
            | "property_identifier"
            | "jsx_text"
            | "jsx_closing_element"
            | "statement_identifier" => ExprId::UNKNOWN,
            "null" | "undefined" => ExprId::NOTHING,
            "string" | "number" | "regex" | "true" | "false" => ExprId::PRIMITIVE,
            "template_string" | "unary_expression" | "update_expression" => {
                self.each(node);
                ExprId::PRIMITIVE
            }
            "this" => self.frame.this,
            "super" => {
                self.frame.class.map_or(ExprId::UNKNOWN, |class| self.out.expr(Expr::Super(class)))
            }
            "identifier"
            | "shorthand_property_identifier"
            | "member_expression"
            | "nested_identifier"
            | "type_identifier"
            | "nested_type_identifier" => {
                let (value, name) = self.callee(node);
                self.out.mention(name.line(), name.text(), value)
            }
            "call_expression" | "new_expression" => self.call(node),
            "arrow_function" | "function_expression" | "generator_function" => {
                self.callback(node, expected)
            }
            "class" => {
                let decl =
                    self.class(Place::new(node.field("name").or(node.child("class")), node), node);
                self.out.refer_to(decl)
            }
            "object" => self.object(node, expected),
            "array" => self.array(node, expected),
            "assignment_expression" => self.assignment(node, node),
            "parenthesized_expression"
            | "await_expression"
            | "non_null_expression"
            | "instantiation_expression" => self.expecting(node.first(), expected),
            "as_expression" | "satisfies_expression" if node.nth(1).exists() => {
                let asserted = self.type_of(node.last());
                let value = self.expecting(node.first(), asserted);
                if node.is("as_expression") { asserted } else { value }
            }
            "as_expression" => self.expecting(node.first(), expected),
            "type_assertion" => {
                self.expression(node.last());
                self.type_of(node.first().first())
            }
            "subscript_expression" => self.subscript(node),
            "ternary_expression" => {
                let condition = node.field("condition");
                self.expression(condition);
                let chosen = self.narrowed(condition, node.field("consequence"), expected);
                let values = [chosen, self.expecting(node.field("alternative"), expected)];
                self.out.union(&values)
            }
            "binary_expression" | "augmented_assignment_expression" => {
                self.operator(node, expected)
            }
            "jsx_opening_element" | "jsx_self_closing_element" => {
                // A name in lower case is an HTML tag.
                let is_tag = |part: &Node| {
                    part.is("identifier") && part.text().starts_with(char::is_lowercase)
                };
                node.children()
                    .filter(|part| !is_tag(part))
                    .for_each(|part| _ = self.expression(part));
                ExprId::UNKNOWN
            }
            "type_arguments" | "type_annotation" => self.type_of(node.first()),
            _ => {
                self.statement(node);
                ExprId::UNKNOWN
            }
        }
    }

    fn array(&mut self, node: Node, expected: ExprId) -> ExprId {
        let expected = if expected == ExprId::UNKNOWN {
            expected
        } else {
            self.out.expr(Expr::Element(expected))
        };
        let item = |item: Node| match item.kind() {
            "spread_element" => {
                let spread = self.expression(item.first());
                self.out.expr(Expr::Element(spread))
            }
            _ => self.expecting(item, expected),
        };
        let items: Vec<_> = node.children().map(item).collect();
        self.out.collection(Shape::List, &items)
    }

    fn subscript(&mut self, node: Node) -> ExprId {
        let object = self.expression(node.field("object"));
        let index = node.field("index");
        self.expression(index);
        match (string_content(index), index.text().parse()) {
            (Some(name), _) => self.out.member(object, name),
            (None, Ok(position)) => self.out.expr(Expr::Nth(object, position)),
            (None, Err(_)) => self.out.expr(Expr::Index(object)),
        }
    }

    fn operator(&mut self, node: Node, expected: ExprId) -> ExprId {
        let left = node.field("left");
        let right = node.field("right");
        let first = self.expression(left);
        if node.has("&&") {
            return self.narrowed(left, right, expected);
        }
        let second = self.expecting(right, expected);
        if left.is("identifier") && (node.has("||=") || node.has("??=")) {
            let name = self.out.name(left.text());
            self.out.reassign(name, second);
        }
        let chooses = ["||", "??", "||=", "??="].iter().any(|operator| node.has(operator));
        if chooses { self.out.union(&[first, second]) } else { ExprId::PRIMITIVE }
    }

    /// Lowers an expression without noting a mention of its last name, and returns that name too.
    fn callee<'t>(&mut self, node: Node<'t>) -> (ExprId, Node<'t>) {
        match node.kind() {
            "identifier" | "shorthand_property_identifier" | "type_identifier" => {
                (self.identifier(node.text()), node)
            }
            "member_expression" if node.text() == "module.exports" => {
                (self.identifier("exports"), node.absent())
            }
            "member_expression" | "nested_identifier" | "nested_type_identifier" => {
                let object = self.expression(node.first());
                (self.out.member(object, node.last().text()), node.last())
            }
            // The grammar takes `await f<T>()` for a call of `await f`.
            "parenthesized_expression" | "non_null_expression" | "await_expression" => {
                self.callee(node.first())
            }
            "as_expression" if node.last().text() == "any" => self.callee(node.first()),
            "super" => {
                let base = self.expression(node);
                (self.out.member(base, super::RULES.constructor), node)
            }
            _ => (self.expression(node), node.absent()),
        }
    }

    fn identifier(&mut self, text: &str) -> ExprId {
        let name = self.out.name(text);
        if text == "exports" && self.out.bound(name).is_none() {
            return self.out.refer_to(DeclId::ROOT);
        }
        self.out.bound_here(name).unwrap_or_else(|| self.out.bound_late(name))
    }

    fn call(&mut self, node: Node) -> ExprId {
        let function = node.field("function").or(node.field("constructor"));
        let list = node.field("arguments");
        if matches!(function.text(), "require" | "import") && string_content(list.first()).is_some()
        {
            let is_deferred = function.text() == "import" || self.frame.function.is_some();
            return self.module_named(list.first(), false, is_deferred);
        }
        let (mut callee, name) = self.callee(function);
        if node.field("type_arguments").exists() {
            let arguments = self.type_arguments(node);
            callee = self.out.apply(callee, &arguments);
        }
        let expr = self.out.fresh(Expr::Unknown);
        let arguments = self.arguments(list, expr);
        let lowered = self.out.list(&arguments);
        let is_new = node.is("new_expression");
        self.out.fill(
            expr,
            if is_new { Expr::New(callee, lowered) } else { Expr::Call(callee, lowered) },
        );
        // A function that is called on the spot is as transparent as any other.
        if !is_function(unwrapped(function)) {
            let line = name.or(list).or(node).line();
            self.out.site(EdgeKind::Call, line, name.text(), expr);
            routes::call(
                self.out,
                function,
                list,
                &Call { expr, callee, arguments: &arguments, line },
            );
        }
        if function.text() == "Object.create" {
            let decl = self.out.declare_anonymous(DeclKind::Type);
            self.out.set_inputs(decl, arguments.get(..1).unwrap_or_default());
            return self.out.instance(decl);
        }
        expr
    }

    fn arguments(&mut self, list: Node, call: ExprId) -> Vec<ExprId> {
        let outer = std::mem::replace(&mut self.in_arguments, true);
        let argument = |(position, argument): (u32, Node)| {
            let holds_functions = argument.is("object")
                && argument
                    .descendants()
                    .any(|node| node.is("formal_parameters") || is_function(node));
            if is_function(unwrapped(argument)) || holds_functions {
                let expected = self.out.expr(Expr::Expected(call, position));
                self.expecting(argument, expected)
            } else {
                self.expression(argument)
            }
        };
        let arguments = (0..).zip(list.children()).map(argument).collect();
        self.in_arguments = outer;
        arguments
    }
}
