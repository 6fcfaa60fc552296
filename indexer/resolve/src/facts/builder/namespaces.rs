//! Namespaces that many files add to, and the scopes that see them.

use super::Builder;
use crate::facts::{Decl, DeclId, DeclKind, Expr, ExprId};

impl Builder {
    /// The owner of what the file adds to the namespace with this dotted path.
    pub fn namespace(&mut self, path: &str) -> DeclId {
        self.declare(DeclKind::Namespace, None, path, ExprId::UNKNOWN)
    }

    /// A scope inside `outer`, where the members of all that it `sees` need no qualifier.
    pub fn scope(&mut self, outer: DeclId, sees: &[ExprId]) -> DeclId {
        let outer = self.refer_to(outer);
        let scope = self.declare(DeclKind::Block, None, "", outer);
        self.set_inputs(scope, sees);
        scope
    }

    pub fn path(&mut self, of: ExprId, name: &str) -> ExprId {
        let name = self.name(name);
        self.expr(Expr::Path(of, name))
    }

    pub fn scoped(&mut self, member: ExprId, scope: DeclId) -> ExprId {
        self.expr(Expr::Scoped(member, scope))
    }

    /// Declares the open definition as a constructor.
    pub fn declare_constructor(&mut self, owner: DeclId) -> DeclId {
        let id = self.declare_symbol(DeclKind::Function, Some(owner));
        self.decl(id).name = self.name(Decl::CONSTRUCTOR);
        id
    }
}
