//! Expressions, annotations included.

use almanac_format::graph::{EdgeKind, Usage};
use almanac_resolve::facts::{DeclId, Expr, ExprId, ScopeKind, Shape};

use super::{GRAMMAR, Lower, last_name, string_content};
use crate::excerpt::short_literal;
use crate::frameworks;
use crate::symbol::mention;
use crate::syntax::Node;

/// A longer string in an annotation is a description.
const MAX_FORWARD_REFERENCE_BYTES: usize = 200;

/// What tells overloads apart in a literal: its text if that is a short word, or else its type.
fn literal(node: Node) -> Option<String> {
    let text = match node.kind() {
        "type" => return literal(node.first()),
        "true" | "false" => node.text(),
        "integer" => "int",
        "float" => "float",
        "string" if node.text().starts_with(['b', 'B']) || node.text().starts_with("rb") => "bytes",
        "string" => return short_literal(node.text()).or_else(|| Some("str".to_owned())),
        _ => return None,
    };
    Some(text.to_owned())
}

impl Lower<'_> {
    pub(super) fn expression(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "" => ExprId::UNKNOWN,
            "none" => ExprId::NOTHING,
            "integer" | "float" | "true" | "false" | "ellipsis" => ExprId::PRIMITIVE,
            "identifier" | "attribute" | "dotted_name" | "member_type" => {
                let (value, name) = self.callee(node);
                let usage = if self.in_annotation { Usage::Type } else { Usage::Read };
                let node =
                    if node.is("dotted_name") && !node.nth(1).exists() { name } else { node };
                mention(self.out, node, name, value, usage)
            }
            "call" => self.call(node),
            "string" if self.in_annotation => self.forward_reference(node),
            "string" | "concatenated_string" => self.string(node),
            "list_splat" => {
                let items = self.expression(node.first());
                self.out.expr(Expr::Element(items))
            }
            "comparison_operator" | "not_operator" => {
                self.each(node);
                ExprId::PRIMITIVE
            }
            "type" | "parenthesized_expression" | "await" => self.expression(node.first()),
            "keyword_argument" => self.expression(node.field("value")),
            "assignment" => self.assignment(node),
            "named_expression" => {
                let value = self.expression(node.field("value"));
                self.assign(node.field("name"), value, false);
                value
            }
            "augmented_assignment" => self.augmented_assignment(node),
            "subscript" | "generic_type" => self.subscript(node),
            "lambda" => self.lambda(node, ExprId::UNKNOWN),
            "yield" => {
                let value = self.expression(node.first());
                let item =
                    if node.has("from") { self.out.expr(Expr::Element(value)) } else { value };
                self.frame.yields.push(item);
                ExprId::UNKNOWN
            }
            "boolean_operator" | "conditional_expression" | "binary_operator" | "union_type" => {
                self.operator(node)
            }
            "list" | "set" | "tuple" | "expression_list" | "dictionary" => self.display(node),
            "list_comprehension"
            | "set_comprehension"
            | "generator_expression"
            | "dictionary_comprehension" => self.comprehension(node),
            "function_definition" | "class_definition" | "decorated_definition" => {
                self.definition(node);
                ExprId::UNKNOWN
            }
            _ => {
                self.each(node);
                ExprId::UNKNOWN
            }
        }
    }

    pub(super) fn each(&mut self, node: Node) {
        for child in node.children() {
            self.expression(child);
        }
    }

    /// A value of the type that `node` names.
    pub(super) fn annotation(&mut self, node: Node) -> ExprId {
        let outer = std::mem::replace(&mut self.in_annotation, true);
        let head = self.expression(node);
        self.in_annotation = outer;
        if head.is_trivial() { head } else { self.out.typed(head, &[]) }
    }

    fn forward_reference(&mut self, node: Node) -> ExprId {
        let text = string_content(node)
            .filter(|text| text.len() <= MAX_FORWARD_REFERENCE_BYTES)
            .unwrap_or_default();
        match GRAMMAR.parse(text.trim(), node.line()) {
            Some(tree) if !tree.has_errors => {
                self.expression(tree.root().child("expression_statement").first())
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// Lowers an expression without noting a mention of its last name, and returns that name too.
    pub(super) fn callee<'t>(&mut self, node: Node<'t>) -> (ExprId, Node<'t>) {
        match node.kind() {
            "identifier" => (self.identifier(node.text()), node),
            "attribute" if self.in_annotation && node.last().text() == "Self" => {
                (self.identifier("Self"), node.last())
            }
            "attribute" | "member_type" => {
                let object = self.expression(node.first());
                let object = self.with_text(node.first(), object);
                (self.out.member(object, node.last().text()), node.last())
            }
            "dotted_name" => {
                let mut value = self.identifier(node.first().text());
                let mut last = node.first();
                for name in node.children().skip(1) {
                    mention(self.out, node.first(), last, value, Usage::Read);
                    value = self.out.member(value, name.text());
                    last = name;
                }
                (value, last)
            }
            _ => (self.expression(node), node.absent()),
        }
    }

    fn identifier(&mut self, text: &str) -> ExprId {
        let name = self.out.name(text);
        match self.out.bound_in_frame(name) {
            Some(bound) => bound,
            None if text == "Self"
                && let Some(class) = self.frame.class =>
            {
                self.out.expr(Expr::This(class))
            }
            None if self.frame.is_closure => self.out.bound_late(name),
            None => self.out.expr(Expr::Free(DeclId::ROOT, name)),
        }
    }

    fn call(&mut self, node: Node) -> ExprId {
        let outer = std::mem::replace(&mut self.in_annotation, false);
        let function = node.field("function");
        let list = node.field("arguments");
        let (callee, name) = self.callee(function);
        let expr = self.out.fresh(Expr::Unknown);
        let mut positional = Vec::new();
        let mut all = Vec::new();
        let generator = list.is("generator_expression").then_some(list);
        for argument in generator.into_iter().chain(list.children().filter(|_| generator.is_none()))
        {
            let value = match argument.kind() {
                "lambda" => {
                    let expected = self.out.expr(Expr::Expected(expr, positional.len() as u32));
                    self.lambda(argument, expected)
                }
                _ if positional.is_empty() && name.text() == "cast" => self.annotation(argument),
                "list_splat" => {
                    self.each(argument);
                    ExprId::UNKNOWN
                }
                _ => self.argument(argument, callee, expr),
            };
            positional.extend((!argument.is("keyword_argument")).then_some(value));
            all.push(value);
        }
        let arguments = self.out.list(&positional);
        crate::passing::note_arguments(self.out, expr, list);
        self.out.fill(expr, Expr::Call(callee, arguments));
        let line = name.or(list).line();
        self.out.site(EdgeKind::Call, line, name.text(), expr);
        self.grown_exports(function, list);
        if let ("get" | "pop" | "setdefault", Expr::Member(of, _)) =
            (name.text(), self.out.get(callee))
        {
            self.entry_by_key(of, list.first());
        }
        self.call_for_templates(name.text(), list, &all);
        frameworks::note_call(self.out, name.text());
        match (name.text(), &positional[..]) {
            ("setdefault", _) => self.environment(function.first(), list.first(), list.nth(1)),
            ("as_view", &[_]) => self.keys_as_names(expr, list.first()),
            ("append" | "add", &[item]) => self.note_keeping(function.first(), item),
            _ => {}
        }
        self.in_annotation = outer;
        match self.frame.class {
            Some(class) if function.text() == "super" => self.out.expr(Expr::Super(class)),
            _ => expr,
        }
    }

    /// Notes the strings in a dictionary as named arguments, since its value keeps no keys.
    fn keys_as_names(&mut self, call: ExprId, dictionary: Node) {
        for pair in dictionary.children().filter(|it| it.is("pair")) {
            if let Some(key) = string_content(pair.field("key")) {
                let value = self.with_text(pair.field("value"), ExprId::PRIMITIVE);
                self.out.named_argument(call, key, value);
            }
        }
    }

    fn argument(&mut self, node: Node, callee: ExprId, call: ExprId) -> ExprId {
        let value = self.expression(node);
        if node.is("keyword_argument") {
            let name = node.field("name");
            let key = self.out.name(name.text());
            let field = self.out.expr(Expr::Keyword(callee, key));
            self.out.mention(name.line(), name.text(), field, Usage::Write);
            self.out.stored(name.line(), field, value);
            // Queries and factories spell a path of fields as `author__born__gt`.
            for part in name.text().split("__").filter(|&part| part != name.text()) {
                let key = self.out.name(part);
                let field = self.out.expr(Expr::Keyword(callee, key));
                self.out.mention(name.line(), part, field, Usage::Read);
            }
            if frameworks::reads(name.text()) {
                let value = self.passed(node.field("value"), value);
                self.out.named_argument(call, name.text(), value);
            }
            return value;
        }
        self.passed(node, value)
    }

    fn passed(&mut self, node: Node, value: ExprId) -> ExprId {
        let Some(text) = literal(node) else { return self.with_text(node, value) };
        let kind = self.out.literal(&text);
        if node.has("interpolation") {
            self.out.built(kind, &[value])
        } else {
            self.with_text(node, kind)
        }
    }

    fn subscript(&mut self, node: Node) -> ExprId {
        let head = self.expression(node.first());
        let list = node.child("type_parameter");
        let arguments: Vec<_> = if list.exists() {
            list.children().collect()
        } else {
            node.fields("subscript").collect()
        };
        // These take values, and a string among them is no forward reference.
        let types = match last_name(node.first()) {
            "Literal" => 0,
            "Annotated" => 1,
            _ => arguments.len(),
        };
        let outer = self.in_annotation;
        let mut lowered = Vec::new();
        for (position, &argument) in arguments.iter().enumerate() {
            self.in_annotation = outer && position < types;
            let value = self.expression(argument);
            lowered.push(
                literal(argument)
                    .filter(|_| types == 0)
                    .map_or(value, |text| self.out.literal(&text)),
            );
        }
        self.in_annotation = outer;
        if let ([key], false) = (&arguments[..], outer) {
            self.entry_by_key(head, *key);
        }
        if arguments.first().is_some_and(|index| index.is("slice")) {
            return head;
        }
        match arguments[..] {
            [index] if let Ok(position) = index.text().parse() => {
                self.out.expr(Expr::Nth(head, position))
            }
            _ => self.out.apply(head, &lowered),
        }
    }

    fn operator(&mut self, node: Node) -> ExprId {
        let left = node.first();
        if node.is("conditional_expression") || node.has("and") {
            let (test, guarded) =
                if node.has("and") { (left, node.last()) } else { (node.nth(1), left) };
            self.expression(test);
            self.out.enter(ScopeKind::Block);
            self.narrow(test, true);
            let value = self.expression(guarded);
            self.out.leave();
            let otherwise =
                if node.has("and") { ExprId::NOTHING } else { self.expression(node.last()) };
            return self.out.union(&[value, otherwise]);
        }
        let operands = [self.expression(left), self.expression(node.last())];
        let value = self.operation(node, operands);
        if node.has("%") && left.is("string") {
            return self.formatted(left);
        }
        if !node.has("+") {
            return value;
        }
        let parts = [self.with_text(left, operands[0]), self.with_text(node.last(), operands[1])];
        self.out.built(value, &parts)
    }

    fn operation(&mut self, node: Node, operands: [ExprId; 2]) -> ExprId {
        let method = match node.parts().find(|part| !part.is_named()).map_or("", Node::kind) {
            "or" => return self.out.union(&operands),
            "|" if self.in_annotation
                || node.is("union_type")
                || operands[1] == ExprId::NOTHING =>
            {
                return self.out.union(&operands);
            }
            _ if operands[0].is_trivial() => return operands[0],
            "|" => "__or__",
            "&" => "__and__",
            "+" => "__add__",
            "-" => "__sub__",
            "*" => "__mul__",
            "/" => "__truediv__",
            _ => return ExprId::UNKNOWN,
        };
        let method = self.out.member(operands[0], method);
        self.out.result_of(method, &operands[1..])
    }

    fn display(&mut self, node: Node) -> ExprId {
        if node.is("dictionary") {
            let (_, values): (Vec<_>, Vec<_>) = node.children().map(|pair| self.pair(pair)).unzip();
            let value = if values.is_empty() { ExprId::UNKNOWN } else { self.out.union(&values) };
            return self.out.container(Shape::Map, &[ExprId::UNKNOWN, value]);
        }
        let items: Vec<_> = node.children().map(|item| self.expression(item)).collect();
        // Every item counts in a `Callable`'s parameters.
        if node.is("tuple") || node.is("expression_list") || self.in_annotation {
            return self.out.container(Shape::Tuple, &items);
        }
        self.out.collection(Shape::List, &items)
    }

    fn pair(&mut self, node: Node) -> (ExprId, ExprId) {
        (self.expression(node.field("key").or(node)), self.expression(node.field("value")))
    }

    fn comprehension(&mut self, node: Node) -> ExprId {
        self.out.enter(ScopeKind::Block);
        let owner = self.frame.owner.take();
        for clause in node.children().skip(1) {
            if clause.is("for_in_clause") {
                let source = self.expression(clause.field("right"));
                let item = self.out.expr(Expr::Element(source));
                self.assign(clause.field("left"), item, false);
            } else {
                self.expression(clause);
                self.narrow(clause.first(), true);
            }
        }
        let value = if node.is("dictionary_comprehension") {
            let (key, value) = self.pair(node.field("body"));
            self.out.container(Shape::Map, &[key, value])
        } else {
            let item = self.expression(node.field("body"));
            self.out.container(Shape::List, &[item])
        };
        self.frame.owner = owner;
        self.out.leave();
        value
    }
}
