//! Whether a receiver is constant, which picks between two methods that differ only in that. Values
//! do not say so; the types that are written for them do.

use super::overloads::Candidate;
use super::project::ExprRef;
use super::value::{Space, Value};
use super::{DeclRef, Evaluator, prefer};
use crate::facts::{DeclKind, Expr, Flags, Shape};

impl Evaluator<'_> {
    /// Leaves the methods that a constant has, if the receiver is one.
    pub(super) fn keep_constant(
        &mut self,
        found: &mut Vec<Candidate>,
        is_constant: impl FnOnce(&mut Self) -> bool,
    ) {
        let project = self.project;
        let flags = |it: Candidate| project.decl(it.decl).flags;
        if found.len() > 1
            && found.iter().any(|&it| flags(it).has(Flags::CONSTANT))
            && is_constant(self)
        {
            prefer(found, |it| flags(it).has(Flags::CONSTANT) || flags(it).has(Flags::STATIC));
        }
    }

    pub(super) fn is_in_constant_method(&self, scope: DeclRef) -> bool {
        self.outwards(scope).any(|it| self.project.decl(it).flags.has(Flags::CONSTANT))
    }

    /// Of an expression, or of what it holds or points to, `depth` levels in.
    pub(super) fn is_constant(&mut self, at: ExprRef, depth: usize) -> bool {
        let project = self.project;
        let declared = |decl: DeclRef| decl.at(project.decl(decl).value);
        self.step(false, |this| match project.expr(at) {
            Expr::Constant(inner) => depth == 0 || this.is_constant(at.at(inner), depth),
            Expr::Element(of) | Expr::Index(of) => {
                // A constant container's items are constant, but not what a constant pointer leads to.
                let owns = matches!(project.expr(at), Expr::Index(_)) && depth == 0;
                this.is_constant(at.at(of), depth + 1) || owns && this.is_constant(at.at(of), 0) && !this.is_array(at.at(of))
            }
            Expr::Container(Shape::List | Shape::Guard, items) | Expr::Typed(_, items) if depth > 0 && !items.is_empty() => {
                project.list(at.file, items).next().is_some_and(|it| this.is_constant(it, depth - 1))
            }
            Expr::Typed(head, _) => {
                let alias = this.meaning(at.at(head), Space::Type).decl;
                let alias = alias.filter(|&it| project.decl(it).kind == DeclKind::TypeAlias);
                alias.is_some_and(|alias| this.is_constant(declared(alias), depth))
            }
            Expr::Call(..) => {
                let functions = this.pick(at).functions;
                matches!(this.item(functions, 0), Value::Function(it, _) if this.is_constant(declared(it), depth))
            }
            expr @ (Expr::Free(..) | Expr::Member(..) | Expr::Path(..)) => {
                let Some(variable) = this.meaning(at, Space::Value).decl else { return false };
                let is_field = project.part_of(variable).is_some() && !project.decl(variable).flags.has(Flags::STATIC);
                this.is_constant(declared(variable), depth)
                    || depth == 0 && is_field && match expr {
                        Expr::Free(scope, _) => this.is_in_constant_method(at.decl(scope)),
                        Expr::Member(of, _) => this.is_constant(at.at(of), 0),
                        _ => false,
                    }
            }
            _ => false,
        })
    }

    fn is_array(&mut self, at: ExprRef) -> bool {
        self.written_type(at) == Some(crate::ARRAY)
    }
}
