//! Statements, and the names that declarations and patterns bind.

use super::Lower;
use super::definitions::Place;
use crate::facts::{DeclId, DeclKind, Expr, ExprId, Flags, ScopeKind};
use crate::lang::syntax::Node;

impl Lower<'_> {
    pub(super) fn statements(&mut self, block: Node) {
        block.children().for_each(|statement| self.statement(statement));
    }

    pub(super) fn statement(&mut self, node: Node) {
        if self.declaration(node, node, self.is_ambient && self.frame.function.is_none()) {
            return;
        }
        match node.kind() {
            "import_statement" => self.import(node),
            "export_statement" => self.export(node),
            "expression_statement" if node.first().is("assignment_expression") => {
                _ = self.assignment(node.first(), node)
            }
            "return_statement" => self.give_back(node.first()),
            "statement_block" | "for_statement" | "switch_body" => self.scoped(|lower| lower.statements(node)),
            "if_statement" => {
                self.expression(node.field("condition"));
                self.narrowed(node.field("condition"), node.field("consequence"), ExprId::UNKNOWN);
                self.expression(node.field("alternative"));
            }
            "for_in_statement" => {
                let source = self.expression(node.field("right"));
                let item = if node.has("of") { self.out.expr(Expr::Element(source)) } else { ExprId::PRIMITIVE };
                self.scoped(|lower| {
                    lower.pattern(node.field("left"), item, false);
                    lower.expression(node.field("body"));
                });
            }
            "catch_clause" => self.scoped(|lower| {
                lower.pattern(node.field("parameter"), ExprId::UNKNOWN, false);
                lower.expression(node.field("body"));
            }),
            _ => self.each(node),
        }
    }

    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.out.enter(ScopeKind::Block);
        let result = lower(self);
        self.out.leave();
        result
    }

    /// Lowers `node` with what `instanceof` proves when `condition` holds.
    pub(super) fn narrowed(&mut self, condition: Node, node: Node, expected: ExprId) -> ExprId {
        let mut proved = Vec::new();
        self.proofs(condition, &mut proved);
        if proved.is_empty() {
            return self.expecting(node, expected);
        }
        self.scoped(|lower| {
            proved.into_iter().for_each(|(name, value)| lower.bind(name, value));
            lower.expecting(node, expected)
        })
    }

    fn proofs<'t>(&mut self, condition: Node<'t>, proved: &mut Vec<(&'t str, ExprId)>) {
        let (left, right) = (condition.field("left"), condition.field("right"));
        if condition.is("parenthesized_expression") || condition.has("&&") {
            condition.children().for_each(|operand| self.proofs(operand, proved));
        } else if condition.has("instanceof") && left.is("identifier") && right.is("identifier") {
            let class = self.expression(right);
            proved.push((left.text(), self.out.typed(class, &[])));
        }
    }

    /// Lowers `node` if it is a declaration, and says whether it was.
    pub(super) fn declaration(&mut self, node: Node, statement: Node, exported: bool) -> bool {
        let place = Place { statement, exported, ..Place::new(node.field("name"), node) };
        let decl = match node.kind() {
            "function_declaration"
            | "generator_function_declaration"
            | "function_signature"
            | "class_declaration"
            | "abstract_class_declaration" => self.define(place, node),
            "interface_declaration" | "type_alias_declaration" => self.type_declaration(place, node),
            "enum_declaration" => self.enumeration(place, node),
            "internal_module" | "module" => self.namespace(place, node),
            "lexical_declaration" | "variable_declaration" => {
                self.variables(node, statement, exported);
                return true;
            }
            "ambient_declaration" => return self.declaration(node.first(), statement, exported),
            _ => return false,
        };
        self.inherit_overload(place.name.text(), decl, node);
        self.bind_declaration(place.name.text(), decl);
        if exported && !statement.has("default") {
            self.export_name(place.name.text());
        }
        true
    }

    /// Callers see the signatures above an implementation, and not what its body returns.
    fn inherit_overload(&mut self, name: &str, decl: DeclId, node: Node) {
        let name = self.out.name(name);
        if let Some(Expr::Decl(earlier)) = self.out.bound_here(name).map(|bound| self.out.get(bound))
            && self.out.decl(earlier).flags.has(Flags::FALLBACK)
            && node.is("function_declaration")
        {
            let results = [self.out.decl(earlier).value, self.out.decl(decl).value];
            self.out.decl(decl).value = self.out.intersection(&results);
        }
    }

    fn is_only_a_type(&mut self, value: ExprId) -> bool {
        let Expr::Decl(decl) = self.out.get(value) else { return false };
        matches!(self.out.decl(decl).kind, DeclKind::Interface | DeclKind::TypeAlias | DeclKind::Module)
    }

    /// TypeScript lets a type or a namespace share its name with a value, and merges interfaces.
    fn bind_declaration(&mut self, name: &str, decl: DeclId) {
        let (value, key) = (self.out.expr(Expr::Decl(decl)), self.out.name(name));
        let Some(earlier) = self.out.bound_here(key).filter(|_| self.is_only_a_type(value)) else {
            return self.bind(name, value);
        };
        let as_type = match self.out.decl(decl).kind {
            DeclKind::Interface | DeclKind::Module => {
                let parts = [self.out.typed(earlier, &[]), self.out.typed(value, &[])];
                self.out.intersection(&parts)
            }
            _ => value,
        };
        let either = self.out.expr(Expr::Either(earlier, as_type));
        self.out.bind(key, either);
    }

    pub(super) fn bind(&mut self, name: &str, value: ExprId) {
        let name = self.out.name(name);
        let value = match self.out.bound_here(name) {
            Some(earlier) if self.is_only_a_type(earlier) => self.out.expr(Expr::Either(value, earlier)),
            _ => value,
        };
        self.out.bind(name, value);
    }

    pub(super) fn pattern(&mut self, node: Node, value: ExprId, exported: bool) {
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                self.bind(node.text(), value);
                if exported {
                    self.export_name(node.text());
                }
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                self.expression(node.field("right"));
                self.pattern(node.field("left"), value, exported);
            }
            "rest_pattern" => self.pattern(node.first(), ExprId::UNKNOWN, exported),
            "object_pattern" => {
                for part in node.children() {
                    let name = part.field("key").or(part.field("left")).or(part);
                    let member = self.out.member(value, super::key(name));
                    self.pattern(part.field("value").or(part), member, exported);
                }
            }
            "array_pattern" => {
                // Holes have no node, so positions count only up to the first.
                let has_holes =
                    node.text().split(',').rev().skip(1).any(|part| part.trim_matches(['[', ' ']).is_empty());
                for (position, part) in (0..).zip(node.children()) {
                    let item = if has_holes { ExprId::UNKNOWN } else { self.out.expr(Expr::Nth(value, position)) };
                    self.pattern(part, item, exported);
                }
            }
            _ => _ = self.expression(node),
        }
    }
}
