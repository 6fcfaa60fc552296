//! Assignments, and the variables and fields that they define.

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId, Flags, Shape};

use super::{Lower, keyword, last_name};
use crate::symbol::{Definition, kind_of_variable};
use crate::syntax::Node;

impl Lower<'_> {
    /// Opens a symbol if the statement is the first to assign to a name of the module.
    pub(super) fn open_variable(&mut self, assignment: Node, statement: Node) -> bool {
        let target = assignment.field("left");
        let name = self.out.name(target.text());
        let is_new = self.frame.owner == Some(DeclId::ROOT)
            && target.is("identifier")
            && assignment.is("assignment")
            && self.out.bound_in_frame(name).is_none()
            && target.text() != "__all__";
        if is_new {
            let kind = kind_of_variable(target.text());
            let exported = self.is_exported(target.text());
            Definition { statement, exported, ..Definition::named(kind, target, assignment) }
                .open(self.out);
        }
        is_new
    }

    /// `type Name[T] = ...`.
    pub(super) fn type_alias(&mut self, node: Node) {
        let written = node.field("left").first();
        let name = written.first().or(written);
        let is_symbol = self.frame.owner == Some(DeclId::ROOT);
        if is_symbol {
            let exported = self.is_exported(name.text());
            Definition { exported, ..Definition::named(SymbolKind::Type, name, node) }
                .open(self.out);
        }
        let value = self.annotation(node.field("right"));
        self.assign_name(node, name, value, true);
        if is_symbol {
            self.out.close();
        }
    }

    pub(super) fn assignment(&mut self, node: Node) -> ExprId {
        let target = node.field("left");
        let annotation = node.field("type");
        let right = node.field("right");
        if target.text() == "__all__" {
            self.list_exports(right);
        }
        let value = match last_name(annotation) {
            "TypeAlias" => self.annotation(right),
            _ if right.is("call") && last_name(right) == "TypeVar" => self.type_variable(right),
            _ => self.spelled(right),
        };
        self.assignment_for_templates(target, right, value);
        let annotated = annotation.exists()
            && !matches!(last_name(annotation), "TypeAlias" | "Final" | "ClassVar");
        let mut typed = if annotated { self.annotation(annotation) } else { value };
        if annotated && (self.frame.owner.is_some() || self.out.is_string(value)) {
            typed = self.out.built(typed, &[value]);
        }
        if target.is("subscript") {
            self.environment(target.first(), target.last(), right);
            self.note_keeping(target.first(), value);
        }
        self.assign_in(node, target, typed, annotated);
        value
    }

    pub(super) fn augmented_assignment(&mut self, node: Node) -> ExprId {
        let target = node.field("left");
        let right = node.field("right");
        let before = self.expression(target);
        self.out.qualify(
            target.field("attribute").or(target).line(),
            last_name(target),
            Usage::Write,
        );
        let more = self.spelled(right);
        let name = self.out.name(target.text());
        if target.text() == "__all__" {
            self.list_exports(right);
        } else if node.has("+=") && !more.is_trivial() && self.out.bound_in_frame(name).is_some() {
            let is_certain = self.frame.owner.is_some() || self.out.bound_here(name).is_some();
            let both = self.out.extended(before, more, is_certain);
            self.assign(target, both, false);
        }
        ExprId::UNKNOWN
    }

    /// Notes a function that puts its parameter in a collection which is not its own.
    pub(super) fn note_keeping(&mut self, collection: Node, value: ExprId) {
        let name = self.out.name(collection.text());
        if let Expr::Parameter(function, _) = self.out.get(value)
            && self.out.bound_in_frame(name).is_none()
        {
            self.out.decl(function).flags.set(Flags::KEEPS, true);
        }
    }

    pub(super) fn assign(&mut self, target: Node, value: ExprId, annotated: bool) {
        self.assign_in(target, target, value, annotated);
    }

    /// `statement` describes a field that the assignment makes.
    fn assign_in(&mut self, statement: Node, target: Node, value: ExprId, annotated: bool) {
        match target.kind() {
            "identifier" => self.assign_name(statement, target, value, annotated),
            "attribute" => {
                let object = self.expression(target.field("object"));
                let name = target.field("attribute");
                if let Expr::This(class) = self.out.get(object) {
                    let decl =
                        self.out.declare_variable(Some(class), name.text(), value, annotated);
                    self.out.decl(decl).flags.set(Flags::ASSIGNED, true);
                    self.part(SymbolKind::Field, name, statement, decl);
                }
                let member = self.out.member(object, name.text());
                self.out.mention(name.line(), name.text(), member, Usage::Write);
                if !matches!(self.out.get(object), Expr::This(_)) {
                    self.out.stored(name.line(), member, value);
                }
            }
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
                let mut is_counted = true;
                for (position, part) in (0..).zip(target.children()) {
                    is_counted &= !part.kind().starts_with("list_splat");
                    let item = if is_counted {
                        self.out.expr(Expr::Nth(value, position))
                    } else {
                        ExprId::UNKNOWN
                    };
                    self.assign_in(statement, part, item, false);
                }
            }
            "list_splat_pattern" | "list_splat" => {
                let rest = self.out.collection(Shape::List, &[]);
                self.assign(target.first(), rest, false);
            }
            _ => _ = self.expression(target),
        }
    }

    fn part(&mut self, kind: SymbolKind, name: Node, statement: Node, decl: DeclId) {
        let exported = !name.text().starts_with('_');
        Definition { exported, ..Definition::named(kind, name, statement) }
            .declare_part(self.out, decl);
    }

    fn assign_name(&mut self, statement: Node, target: Node, value: ExprId, annotated: bool) {
        let name = self.out.name(target.text());
        let owner =
            if self.frame.globals.contains(&name) { Some(DeclId::ROOT) } else { self.frame.owner };
        if owner.is_none() {
            let declared = self
                .frame
                .declared
                .iter()
                .find(|(declared, _)| *declared == name)
                .map(|&(_, value)| value);
            self.frame.declared.extend(annotated.then_some((name, value)));
            let value = declared
                .filter(|_| !annotated)
                .map_or(value, |declared| self.out.intersection(&[value, declared]));
            return self.out.bind(name, value);
        }
        let decl = self.out.declare_variable(owner, target.text(), value, annotated);
        let variable = self.out.refer_to(decl);
        if self.frame.owner.is_none() {
            let global = self.out.free(DeclId::ROOT, target.text());
            self.out.mention(target.line(), target.text(), global, Usage::Write);
            self.out.decl(decl).flags.set(Flags::ASSIGNED, true);
            return self.part(kind_of_variable(target.text()), target, statement, decl);
        }
        let is_rebound = self.out.bound_in_frame(name).is_some();
        self.out.decl(decl).symbol = match self.out.referent(self.out.bound_in_frame(name)) {
            Some(earlier) => self.out.decl(earlier).symbol,
            _ if owner != Some(DeclId::ROOT) => None,
            _ => (self.out.enclosing().name == name).then(|| self.out.current()),
        };
        if self.out.decl(decl).symbol.is_none() && !matches!(target.text(), "__all__" | "_") {
            let kind = match kind_of_variable(target.text()) {
                _ if self.frame.is_enum && !target.text().starts_with('_') => {
                    SymbolKind::EnumMember
                }
                SymbolKind::Variable if owner != Some(DeclId::ROOT) => SymbolKind::Field,
                kind => kind,
            };
            self.part(kind, target, statement, decl);
            let made_by = last_name(statement.field("right"));
            if kind == SymbolKind::Field
                && !is_rebound
                && let Some(column) = crate::frameworks::key_column(made_by, target.text())
            {
                // One field with two names.
                let part = self.out.decl(decl).part;
                let key = self.out.declare_variable(owner, &column, ExprId::PRIMITIVE, false);
                self.out.decl(key).part = part;
            }
        }
        if is_rebound {
            self.out.mention(target.line(), target.text(), variable, Usage::Write);
        }
        self.bind_decl(target.text(), decl);
    }

    /// Binds a name to a declaration, which replaces an earlier one unless that is in another
    /// branch.
    pub(super) fn bind_decl(&mut self, name: &str, decl: DeclId) {
        let name = self.out.name(name);
        if let Some(earlier) = self.out.referent(self.out.bound_here(name)) {
            let earlier = self.out.decl(earlier);
            let keeps_its_type =
                earlier.kind == DeclKind::Variable && earlier.flags.has(Flags::ANNOTATED);
            earlier
                .flags
                .set(Flags::FALLBACK, !keeps_its_type || earlier.flags.has(Flags::FALLBACK));
        }
        let value = self.out.refer_to(decl);
        self.out.bind(name, value);
    }

    /// `T = TypeVar("T", bound=Base)`.
    fn type_variable(&mut self, call: Node) -> ExprId {
        let decl = self.out.declare_anonymous(DeclKind::TypeParameter);
        let bound = keyword(call.field("arguments"), "bound");
        if bound.exists() {
            let bound = self.annotation(bound);
            self.out.set_inputs(decl, &[bound]);
        }
        self.out.refer_to(decl)
    }
}
