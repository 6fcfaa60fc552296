//! Expressions.

use almanac_format::graph::{EdgeKind, Usage};
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId, Shape};

use super::definitions::Place;
use super::{Lower, is_function, key, string_content, unwrapped};
use crate::excerpt::short_literal;
use crate::frameworks;
use crate::symbol::mention;
use crate::syntax::Node;

/// A short string, as the facts spell it.
pub(super) fn word(node: Node) -> Option<String> {
    short_literal(node.text()).filter(|_| node.is("string"))
}

/// What tells overloads apart in a literal: its text if that is short, or else its type.
pub(super) fn literal(node: Node) -> Option<String> {
    match node.kind() {
        "string" | "template_string" => word(node).or_else(|| Some("string".to_owned())),
        "number" => Some("number".to_owned()),
        "true" | "false" => Some(node.kind().to_owned()),
        _ => None,
    }
}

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
            "" | "property_identifier" | "jsx_text" | "statement_identifier" => ExprId::UNKNOWN,
            "null" | "undefined" => ExprId::NOTHING,
            "string" | "number" | "regex" | "true" | "false" => ExprId::PRIMITIVE,
            "update_expression" => {
                self.write(node.first());
                ExprId::PRIMITIVE
            }
            "template_string" => self.interpolated(node),
            "unary_expression" => {
                self.each(node);
                ExprId::PRIMITIVE
            }
            "this" => self.frame.this,
            "meta_property" => self.out.free(DeclId::ROOT, node.text()),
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
                let usage = if node.kind().ends_with("type_identifier") {
                    Usage::Type
                } else {
                    Usage::Read
                };
                mention(self.out, node, name, value, usage)
            }
            "call_expression" | "new_expression" => self.test_or_call(node),
            "arrow_function" | "function_expression" | "generator_function" => {
                self.callback(node, expected)
            }
            "class" => {
                let decl =
                    self.class(Place::new(node.field("name").or(node.child("class")), node), node);
                self.out.refer_to(decl)
            }
            "object" => self.object(node, expected, None),
            "array" => self.array(node, expected),
            "assignment_expression" => self.assignment(node, node),
            "instantiation_expression" => {
                let generic = self.expression(node.first());
                let arguments = self.type_arguments(node);
                self.out.apply(generic, &arguments)
            }
            "parenthesized_expression" | "await_expression" | "non_null_expression" => {
                self.expecting(node.first(), expected)
            }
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
                let chosen = self.narrowed(condition, true, node.field("consequence"), expected);
                let other = self.narrowed(condition, false, node.field("alternative"), expected);
                let chosen = self.with_text(node.field("consequence"), chosen);
                let values = [chosen, self.with_text(node.field("alternative"), other)];
                self.out.union(&values)
            }
            "binary_expression" | "augmented_assignment_expression" => {
                self.operator(node, expected)
            }
            "jsx_opening_element" | "jsx_self_closing_element" => {
                self.element(node);
                ExprId::UNKNOWN
            }
            "jsx_closing_element" => {
                self.closing_element(node);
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
            (Some(name), _) => {
                let member = self.out.member(object, name);
                self.out.mention(index.line(), name, member, Usage::Read)
            }
            (None, Ok(position)) => self.out.expr(Expr::Nth(object, position)),
            (None, Err(_)) => self.out.expr(Expr::Index(object)),
        }
    }

    fn operator(&mut self, node: Node, expected: ExprId) -> ExprId {
        let left = node.field("left");
        let right = node.field("right");
        let first = if node.is("binary_expression") {
            self.expecting(left, if node.has("&&") { ExprId::UNKNOWN } else { expected })
        } else {
            self.write(left)
        };
        if node.has("&&") {
            return self.narrowed(left, true, right, expected);
        }
        let second = if node.has("||") {
            self.narrowed(left, false, right, expected)
        } else {
            self.expecting(right, expected)
        };
        if left.is("identifier") && (node.has("||=") || node.has("??=")) {
            let name = self.out.name(left.text());
            self.out.reassign(name, second);
        }
        if node.has("+") || node.has("+=") {
            return self.sum(node, first, second);
        }
        let chooses = ["||", "??", "||=", "??="].iter().any(|operator| node.has(operator));
        if chooses { self.out.union(&[first, second]) } else { ExprId::PRIMITIVE }
    }

    /// Says how the last name of `node`, which has just been lowered, is used.
    pub(super) fn qualify(&mut self, node: Node, usage: Usage) {
        let node = unwrapped(node);
        let name = node.field("property").or(node.field("name")).or(node.field("index")).or(node);
        self.out.qualify(name.line(), key(name), usage);
    }

    /// Lowers the target of an assignment.
    pub(super) fn write(&mut self, target: Node) -> ExprId {
        if target.is("identifier") {
            let name = self.out.name(target.text());
            self.forget_proofs(name);
        }
        let value = self.expression(target);
        self.qualify(target, Usage::Write);
        value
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

    pub(super) fn identifier(&mut self, text: &str) -> ExprId {
        if let Some(specifier) = super::respell::imported_by(text) {
            return self.out.import(&specifier);
        }
        let name = self.out.name(text);
        if text == "exports" && self.out.bound(name).is_none() {
            return self.out.refer_to(DeclId::ROOT);
        }
        self.proved(name).or(self.out.bound_here(name)).unwrap_or_else(|| self.out.bound_late(name))
    }

    pub(super) fn call(&mut self, node: Node) -> ExprId {
        let function = node.field("function").or(node.field("constructor"));
        let list = node.field("arguments");
        if matches!(function.text(), "require" | "import") && string_content(list.first()).is_some()
        {
            let is_deferred = function.text() == "import" || self.frame.function.is_some();
            return self.module_named(list.first(), false, is_deferred);
        }
        self.loaded_files(function, list);
        let (mut callee, name) = self.callee(function);
        if list.is("template_string") {
            mention(self.out, function, name, callee, Usage::Read);
        }
        let type_arguments = self.type_arguments(node);
        if !type_arguments.is_empty() {
            callee = self.out.apply(callee, &type_arguments);
        }
        let expr = self.out.fresh(Expr::Unknown);
        // `forwardRef<Element, Props>` types the function that it takes.
        let props = type_arguments.get(1).filter(|_| name.text() == "forwardRef");
        let render =
            props.map(|&props| self.out.container(Shape::Callable, &[ExprId::UNKNOWN, props]));
        let arguments = self.arguments(list, expr, render);
        crate::passing::note_arguments(self.out, expr, list);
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
            frameworks::note_call(self.out, name.text());
        }
        if matches!(name.text(), "lazy" | "dynamic" | "defineAsyncComponent" | "loadable") {
            self.loaded(list.first(), arguments.first());
        }
        if matches!(name.text(), "push" | "add" | "set") {
            self.note_keeping(function, list.last());
        }
        if function.text() == "Object.create" {
            let decl = self.out.declare_anonymous(DeclKind::Type);
            self.out.set_inputs(decl, arguments.get(..1).unwrap_or_default());
            return self.out.instance(decl);
        }
        expr
    }

    /// A loader, such as `() => import("./Page")`, uses the module's default export.
    fn loaded(&mut self, loader: Node, value: Option<&ExprId>) {
        if let Some(&value) = value.filter(|_| is_function(loader)) {
            let module = self.out.result_of(value, &[]);
            let default = self.out.member(module, "default");
            self.out.mention(loader.line(), "default", default, Usage::Value);
        }
    }

    fn arguments(&mut self, list: Node, call: ExprId, wanted: Option<ExprId>) -> Vec<ExprId> {
        let outer = std::mem::replace(&mut self.in_arguments, true);
        let argument = |(position, argument): (u32, Node)| {
            let is_typed_by_context = is_function(unwrapped(argument))
                || matches!(
                    unwrapped(argument).kind(),
                    "object" | "array" | "ternary_expression" | "binary_expression"
                );
            let expected = if is_typed_by_context {
                self.out.expr(Expr::Expected(call, position))
            } else {
                ExprId::UNKNOWN
            };
            let value = self.expecting(argument, wanted.unwrap_or(expected));
            let kind = literal(argument).map(|text| self.out.literal(&text));
            let value = self.initialised(kind, value);
            self.with_text(argument, value)
        };
        let arguments = (0..).zip(list.children()).map(argument).collect();
        self.in_arguments = outer;
        arguments
    }
}
