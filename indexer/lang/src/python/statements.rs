//! Statements, and how bindings flow through their branches.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Expr, ExprId, Name, ScopeKind};

use super::{Lower, last_name};
use crate::syntax::Node;

/// What one branch has bound by its end; `None` if it never gets there.
type Arm = Option<Vec<(Name, ExprId)>>;

fn is_false_on_import(condition: Node) -> bool {
    let is_script_test =
        condition.has("==") && condition.children().any(|side| side.text() == "__name__");
    is_script_test
        || matches!(last_name(condition), "TYPE_CHECKING" | "MYPY")
        || condition.is("false")
}

impl Lower<'_> {
    pub(super) fn block(&mut self, block: Node) {
        block.children().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, node: Node) {
        match node.kind() {
            "function_definition" | "class_definition" | "decorated_definition" => {
                self.definition(node)
            }
            "import_statement" | "import_from_statement" => self.import(node),
            "future_import_statement" | "nonlocal_statement" => {}
            "expression_statement" => {
                let is_symbol = self.open_variable(node.first(), node);
                self.each(node);
                if is_symbol {
                    self.out.close();
                }
            }
            "return_statement" => {
                let value = if node.first().exists() {
                    self.spelled(node.first())
                } else {
                    ExprId::NOTHING
                };
                self.frame.returns.push(value);
                self.frame
                    .function
                    .into_iter()
                    .for_each(|function| self.out.returned(function, value));
            }
            "global_statement" => {
                self.frame.globals.extend(node.children().map(|name| self.out.name(name.text())))
            }
            "assert_statement" => {
                self.each(node);
                self.narrow(node.first(), true);
            }
            "type_alias_statement" => self.type_alias(node),
            "if_statement" => self.if_statement(node),
            "for_statement" | "while_statement" => self.repeat(node),
            "try_statement" => self.try_statement(node),
            "with_statement" => self.with_statement(node),
            "match_statement" => self.match_statement(node),
            "block" | "ERROR" => self.block(node),
            _ => _ = self.expression(node),
        }
    }

    fn arm(&mut self, body: Node, before: impl FnOnce(&mut Self)) -> Arm {
        self.out.enter(ScopeKind::Block);
        before(self);
        self.block(body);
        let leaves = matches!(
            body.last().kind(),
            "return_statement" | "raise_statement" | "continue_statement"
        );
        Some(self.out.leave_branch()).filter(|_| !leaves)
    }

    /// After the branches, a name is any of the values that it has at their ends.
    fn join(&mut self, arms: Vec<Arm>) {
        let mut arms: Vec<_> = arms.into_iter().flatten().collect();
        arms.iter_mut().for_each(|arm| arm.sort_unstable());
        let mut names: Vec<_> = arms.iter().flatten().map(|&(name, _)| name).collect();
        names.sort_unstable();
        names.dedup();
        for name in names {
            let before = self.out.bound_in_frame(name);
            let at_end = |arm: &Vec<(Name, ExprId)>| {
                arm.binary_search_by_key(&name, |&(name, _)| name).ok().map(|at| arm[at].1)
            };
            let values: Vec<_> = arms.iter().filter_map(|arm| at_end(arm).or(before)).collect();
            let value = self.out.union(&values);
            self.out.bind(name, value);
        }
    }

    fn if_statement(&mut self, node: Node) {
        let mut arms = Vec::new();
        for clause in std::iter::once(node).chain(node.fields("alternative")) {
            self.expression(clause.field("condition"));
            // What a test proves ends with its branch, so it gets a scope of its own.
            self.out.enter(ScopeKind::Block);
            self.narrow(clause.field("condition"), true);
            let body = clause.field("consequence").or(clause.field("body"));
            let arm = |lower: &mut Self| lower.arm(body, |_| {});
            let is_skipped = is_false_on_import(clause.field("condition"));
            arms.push(if is_skipped { self.deferred(arm) } else { arm(self) });
            self.out.leave();
        }
        let first_leaves = arms[0].is_none();
        let has_else = node.last().is("else_clause");
        arms.extend((!has_else).then(|| Some(Vec::new())));
        self.join(arms);
        if first_leaves {
            self.narrow(node.field("condition"), false);
        }
    }

    /// Binds what `isinstance` proves when `condition` is as `holds` says.
    pub(super) fn narrow(&mut self, condition: Node, holds: bool) {
        match condition.kind() {
            "parenthesized_expression" => self.narrow(condition.first(), holds),
            "not_operator" => self.narrow(condition.first(), !holds),
            "boolean_operator" if condition.has("and") == holds => {
                condition.children().for_each(|operand| self.narrow(operand, holds));
            }
            "call"
                if holds && last_name(condition) == "isinstance" && self.frame.owner.is_none() =>
            {
                let subject = condition.field("arguments").first();
                let class = condition.field("arguments").nth(1);
                let name = self.out.name(subject.text());
                if let Some(before) = self.out.bound_in_frame(name).filter(|_| !class.is("call")) {
                    let proved = self.classes(class);
                    let value = self.out.intersection(&[proved, before]);
                    self.out.bind(name, value);
                }
            }
            _ => {}
        }
    }

    /// An instance of a class, or of one of a tuple of classes.
    fn classes(&mut self, node: Node) -> ExprId {
        if node.is("tuple") {
            let classes: Vec<_> = node.children().map(|class| self.classes(class)).collect();
            return self.out.union(&classes);
        }
        self.annotation(node)
    }

    fn repeat(&mut self, node: Node) {
        let source = self.expression(node.field("right").or(node.field("condition")));
        let body = self.arm(node.field("body"), |lower| {
            if node.is("for_statement") {
                let item = lower.out.expr(Expr::Element(source));
                lower.assign(node.field("left"), item, false);
            }
        });
        self.join(vec![body, Some(Vec::new())]);
        self.block(node.field("alternative").field("body"));
    }

    fn try_statement(&mut self, node: Node) {
        let mut arms =
            vec![self.arm(node.child("else_clause").field("body"), |lower| {
                lower.block(node.field("body"))
            })];
        for clause in node.children().filter(|clause| clause.is("except_clause")) {
            let caught = clause.field("value");
            arms.push(self.arm(clause.child("block"), |lower| {
                if caught.is("as_pattern") {
                    let error = lower.classes(caught.first());
                    lower.assign(caught.field("alias").first(), error, false);
                } else {
                    lower.expression(caught);
                }
            }));
        }
        self.join(arms);
        self.block(node.child("finally_clause").child("block"));
    }

    fn with_statement(&mut self, node: Node) {
        for item in node.child("with_clause").children().map(|item| item.field("value")) {
            let item = if item.is("parenthesized_expression") { item.first() } else { item };
            if item.is("as_pattern") {
                let manager = self.expression(item.first());
                let enter = self
                    .out
                    .member(manager, if node.has("async") { "__aenter__" } else { "__enter__" });
                let entered = self.out.result_of(enter, &[]);
                self.assign(item.field("alias").first(), entered, false);
            } else {
                self.expression(item);
            }
        }
        self.block(node.field("body"));
    }

    fn match_statement(&mut self, node: Node) {
        node.fields("subject").for_each(|subject| _ = self.expression(subject));
        let mut arms = vec![Some(Vec::new())];
        for case in node.field("body").children() {
            arms.push(self.arm(case.field("consequence"), |lower| {
                case.children()
                    .filter(|part| part.is("case_pattern"))
                    .for_each(|part| _ = lower.case_pattern(part));
                lower.expression(case.field("guard"));
            }));
        }
        self.join(arms);
    }

    /// Binds a pattern's captures, and returns what the pattern proves of its subject.
    fn case_pattern(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "case_pattern" => return self.case_pattern(node.first()),
            "dotted_name" if node.nth(1).exists() => _ = self.expression(node),
            "dotted_name" | "splat_pattern" => self.assign(node.first(), ExprId::UNKNOWN, false),
            "as_pattern" => {
                let value = self.case_pattern(node.first());
                self.assign(node.last(), value, false);
            }
            "class_pattern" => {
                let class = self.annotation(node.first());
                for part in node.children().skip(1) {
                    let keyword = part.child("keyword_pattern").first();
                    let field = self.out.member(class, keyword.text());
                    self.out.mention(keyword.line(), keyword.text(), field, Usage::Read);
                    self.case_pattern(part);
                }
                return class;
            }
            _ => node.children().for_each(|part| _ = self.case_pattern(part)),
        }
        ExprId::UNKNOWN
    }
}
