//! What conditions prove of the names in them.

use almanac_resolve::facts::{Expr, ExprId, Name};

use super::expressions::word;
use super::{Lower, unwrapped};
use crate::syntax::Node;

/// Each use of a name looks through this many of the latest proofs.
const MAX_PROOFS: usize = 32;

/// Whether the code after a statement is not reached from its end.
fn leaves(statement: Node) -> bool {
    match statement.kind() {
        "statement_block" => leaves(statement.last()),
        kind => matches!(
            kind,
            "return_statement" | "throw_statement" | "continue_statement" | "break_statement"
        ),
    }
}

impl Lower<'_> {
    pub(super) fn proved(&self, name: Name) -> Option<ExprId> {
        self.proofs.iter().rev().take(MAX_PROOFS).find(|&&(proved, _)| proved == name)?.1
    }

    /// For a name that is bound or assigned again.
    pub(super) fn forget_proofs(&mut self, name: Name) {
        if self.proved(name).is_some() {
            self.proofs.push((name, None));
        }
    }

    pub(super) fn if_statement(&mut self, node: Node) {
        let condition = node.field("condition");
        self.expression(condition);
        self.narrowed(condition, true, node.field("consequence"), ExprId::UNKNOWN);
        self.narrowed(condition, false, node.field("alternative"), ExprId::UNKNOWN);
        if leaves(node.field("consequence")) {
            self.prove(condition, false);
        }
    }

    pub(super) fn switch_statement(&mut self, node: Node) {
        let subject = unwrapped(node.field("value"));
        self.expression(subject);
        self.scoped(|lower| {
            // The cases that lead here, unless one of them is no word.
            let mut words = Some(Vec::new());
            for case in node.field("body").children() {
                lower.expression(case.field("value"));
                words = words.zip(word(case.field("value"))).map(|(mut words, word)| {
                    words.push(word);
                    words
                });
                let outer = lower.proofs.len();
                if case.field("body").exists() {
                    lower.prove_tag(subject, words.as_deref().unwrap_or_default());
                }
                case.fields("body").for_each(|statement| lower.statement(statement));
                lower.proofs.truncate(outer);
                if leaves(case.last()) {
                    words = Some(Vec::new());
                }
            }
        });
    }

    /// Lowers `node` with what is known where `condition` is as `holds` says.
    pub(super) fn narrowed(
        &mut self,
        condition: Node,
        holds: bool,
        node: Node,
        expected: ExprId,
    ) -> ExprId {
        let outer = self.proofs.len();
        if node.exists() {
            self.prove(condition, holds);
        }
        let value = self.expecting(node, expected);
        self.proofs.truncate(outer);
        value
    }

    fn prove(&mut self, condition: Node, holds: bool) {
        let left = condition.field("left");
        let right = condition.field("right");
        let is_equal = condition.has("===") || condition.has("==");
        let is_unequal = condition.has("!==") || condition.has("!=");
        match condition.kind() {
            "parenthesized_expression" => self.prove(condition.first(), holds),
            "unary_expression" if condition.has("!") => self.prove(condition.first(), !holds),
            "binary_expression" if condition.has(if holds { "&&" } else { "||" }) => {
                self.prove(left, holds);
                self.prove(right, holds);
            }
            "binary_expression"
                if holds && condition.has("instanceof") && right.is("identifier") =>
            {
                let class = self.identifier(right.text());
                let instance = self.out.typed(class, &[]);
                self.prove_type(left, instance);
            }
            "binary_expression" if if holds { is_equal } else { is_unequal } => {
                self.prove_tag(left, word(right).as_slice());
            }
            "call_expression"
                if holds && self.is_typescript && condition.field("function").is("identifier") =>
            {
                let subject = condition.field("arguments").first();
                if subject.is("identifier") {
                    let guard = self.identifier(condition.field("function").text());
                    let before = self.identifier(subject.text());
                    let test = self.out.result_of(guard, &[before]);
                    let proved = self.out.expr(Expr::Proved(test));
                    self.prove_type(subject, proved);
                }
            }
            _ => {}
        }
    }

    fn prove_type(&mut self, subject: Node, proved: ExprId) {
        if subject.is("identifier") {
            let before = self.identifier(subject.text());
            let both = self.out.intersection(&[proved, before]);
            self.proofs.push((self.out.name(subject.text()), Some(both)));
        }
    }

    /// That `name.tag` is one of some words.
    fn prove_tag(&mut self, tested: Node, words: &[String]) {
        let subject = tested.field("object");
        if self.is_typescript
            && tested.is("member_expression")
            && subject.is("identifier")
            && !words.is_empty()
        {
            let before = self.identifier(subject.text());
            let tag = tested.field("property").text();
            let each: Vec<_> = words.iter().map(|word| self.tagged(before, tag, word)).collect();
            let any = self.out.union(&each);
            self.proofs.push((self.out.name(subject.text()), Some(any)));
        }
    }
}
