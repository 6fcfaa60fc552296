//! Statements and the locals that they bind.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Expr, ExprId, ScopeKind};

use super::Lower;
use crate::syntax::Node;

impl Lower<'_> {
    pub(super) fn each(&mut self, node: Node) {
        for child in node.children() {
            self.expression(child);
        }
    }

    /// Anything that has no value.
    pub(super) fn statement(&mut self, node: Node) {
        match node.kind() {
            "package_clause" => self.package(node),
            "import_spec" => self.import(node),
            "function_declaration" | "method_declaration" => self.function_declaration(node),
            "type_declaration" => {
                node.children().for_each(|spec| self.type_declaration(spec, node))
            }
            "var_declaration" | "const_declaration" => self.variables(node),
            "short_var_declaration" | "receive_statement" | "assignment_statement" => {
                let values =
                    self.values(node.field("right"), node.field("left").children().count());
                self.assign(node, &values);
            }
            "inc_statement" | "dec_statement" => _ = self.write(node.first()),
            "range_clause" => {
                let source = self.expression(node.field("right"));
                let values = [self.out.expr(Expr::Key(source)), self.out.expr(Expr::Index(source))];
                self.assign(node, &values);
            }
            "return_statement" => {
                let values = self.values(node.first(), 1);
                self.function
                    .into_iter()
                    .for_each(|function| self.out.returned(function, values[0]));
            }
            "type_switch_statement" => self.type_switch(node),
            "block"
            | "if_statement"
            | "for_statement"
            | "expression_switch_statement"
            | "expression_case"
            | "default_case"
            | "communication_case" => {
                self.out.enter(ScopeKind::Block);
                self.each(node);
                self.out.leave();
            }
            _ => self.each(node),
        }
    }

    /// The values that a list of expressions gives to `count` names; at least that many.
    pub(super) fn values(&mut self, list: Node, count: usize) -> Vec<ExprId> {
        let mut values: Vec<_> = if list.is("expression_list") {
            list.children().map(|item| self.spelled(item)).collect()
        } else {
            vec![self.expression(list)]
        };
        if count > values.len() && list.first().is("call_expression") {
            return (0..count as u32)
                .map(|position| self.out.expr(Expr::Nth(values[0], position)))
                .collect();
        }
        values.resize(count.max(values.len()), ExprId::PRIMITIVE);
        values
    }

    fn assign(&mut self, node: Node, values: &[ExprId]) {
        let declares = node.has(":=");
        for (target, &value) in node.field("left").children().zip(values) {
            if !target.is("identifier") {
                let member = self.write(target);
                if target.is("selector_expression") {
                    self.out.stored(target.line(), member, value);
                }
                continue;
            }
            let name = self.out.name(target.text());
            match if declares { self.out.bound_here(name) } else { self.out.bound(name) } {
                None if declares => self.bind(target.text(), value),
                None => _ = self.write(target),
                // A variable keeps its type, but one that held a function may now hold another.
                Some(held)
                    if matches!(
                        self.out.get(held),
                        Expr::Free(..) | Expr::Member(..) | Expr::Union(_)
                    ) =>
                {
                    let either = self.out.union(&[held, value]);
                    self.out.rebind(name, either);
                }
                Some(_) => {}
            }
        }
    }

    fn write(&mut self, target: Node) -> ExprId {
        let value = self.expression(target);
        let name = target.field("field").or(target);
        self.out.qualify(name.line(), name.text(), Usage::Write);
        value
    }

    fn type_switch(&mut self, node: Node) {
        self.out.enter(ScopeKind::Block);
        self.expression(node.field("initializer"));
        let subject = self.expression(node.field("value"));
        for case in node.children().filter(|case| case.kind().ends_with("_case")) {
            let types: Vec<_> = case.fields("type").map(|written| self.type_of(written)).collect();
            self.out.enter(ScopeKind::Block);
            self.bind(
                node.field("alias").text(),
                if let [only] = types[..] { only } else { subject },
            );
            self.each(case.child("statement_list"));
            self.out.leave();
        }
        self.out.leave();
    }
}
