//! Makes declarations and expressions.

use rustc_hash::FxHashSet;

use super::Builder;
use crate::facts::{Decl, DeclId, DeclKind, Expr, ExprId, Flags, List, Name, Shape};

impl Builder {
    pub fn declare(
        &mut self,
        kind: DeclKind,
        owner: Option<DeclId>,
        name: &str,
        value: ExprId,
    ) -> DeclId {
        let name = self.name(name);
        let none = List::default();
        let flags = Flags::default();
        self.facts.decls.push(Decl {
            kind,
            name,
            owner,
            symbol: None,
            part: None,
            flags,
            value,
            inputs: none,
            generics: none,
            overloads: none,
            parameters: Name::EMPTY,
            linkage: Name::EMPTY,
        });
        DeclId(self.facts.decls.len() as u32 - 1)
    }

    /// Declares what has neither a name nor an owner, such as a closure or a type parameter.
    pub fn declare_anonymous(&mut self, kind: DeclKind) -> DeclId {
        self.declare(kind, None, "", ExprId::UNKNOWN)
    }

    pub fn declare_variable(
        &mut self,
        owner: Option<DeclId>,
        name: &str,
        value: ExprId,
        annotated: bool,
    ) -> DeclId {
        let id = self.declare(DeclKind::Variable, owner, name, value);
        self.decl(id).flags.set(Flags::ANNOTATED, annotated);
        id
    }

    /// Declares the open definition.
    pub fn declare_symbol(&mut self, kind: DeclKind, owner: Option<DeclId>) -> DeclId {
        let id = self.declare(kind, owner, "", ExprId::UNKNOWN);
        let name = self.enclosing().name;
        (self.decl(id).name, self.decl(id).symbol) = (name, Some(self.current));
        id
    }

    pub fn decl(&mut self, id: DeclId) -> &mut Decl {
        &mut self.facts.decls[id.index()]
    }

    pub fn set_inputs(&mut self, id: DeclId, inputs: &[ExprId]) {
        self.decl(id).inputs = self.list(inputs);
    }

    pub fn add_inputs(&mut self, id: DeclId, more: &[ExprId]) {
        let inputs = [self.facts.list(self.facts.decl(id).inputs), more].concat();
        self.set_inputs(id, &inputs);
    }

    pub fn set_generics(&mut self, id: DeclId, generics: &[ExprId]) {
        self.decl(id).generics = self.list(generics);
    }

    /// Notes a function that is only a `signature`, or gives those before it to their
    /// implementation.
    pub fn overload(&mut self, function: DeclId, is_signature: bool) {
        let place = |id| (self.facts.decl(id).owner, self.facts.decl(id).name);
        if self.signatures.last().is_some_and(|&last| place(last) != place(function)) {
            self.signatures.clear();
        }
        self.signatures.extend(is_signature.then_some(function));
        // Among a type's members, signatures without an implementation are found by their name.
        if !is_signature || self.facts.decl(function).owner.is_none() && self.signatures.len() > 1 {
            let signatures = self.signatures.clone().into_iter().map(|id| self.refer_to(id));
            let signatures: Vec<_> = signatures.collect();
            self.decl(function).overloads = self.list(&signatures);
        }
        if !is_signature {
            self.signatures.clear();
        }
    }

    pub fn literal(&mut self, text: &str) -> ExprId {
        let text = self.name(text);
        self.expr(Expr::Literal(text))
    }

    /// Equal expressions share an id, so each is stored and evaluated once.
    pub fn expr(&mut self, expr: Expr) -> ExprId {
        let exprs = &mut self.facts.exprs;
        *self.shared.entry(expr).or_insert_with(|| {
            exprs.push(expr);
            ExprId(exprs.len() as u32 - 1)
        })
    }

    /// An expression with an id of its own, which may be filled in later.
    pub fn fresh(&mut self, expr: Expr) -> ExprId {
        self.facts.exprs.push(expr);
        ExprId(self.facts.exprs.len() as u32 - 1)
    }

    pub fn fill(&mut self, id: ExprId, expr: Expr) {
        self.facts.exprs[id.index()] = expr;
    }

    pub fn get(&self, id: ExprId) -> Expr {
        self.facts.expr(id)
    }

    pub fn list(&mut self, items: &[ExprId]) -> List {
        if items.is_empty() {
            return List::default();
        }
        let start = self.facts.lists.len() as u32;
        self.facts.lists.extend_from_slice(items);
        List { start, len: items.len() as u32 }
    }

    pub fn items(&self, list: List) -> &[ExprId] {
        self.facts.list(list)
    }

    pub fn refer_to(&mut self, decl: DeclId) -> ExprId {
        self.expr(Expr::Decl(decl))
    }

    /// The declaration that a binding stands for, if it stands for one.
    pub fn referent(&self, bound: Option<ExprId>) -> Option<DeclId> {
        if let Expr::Decl(decl) = self.get(bound?) { Some(decl) } else { None }
    }

    pub fn free(&mut self, scope: DeclId, name: &str) -> ExprId {
        let name = self.name(name);
        self.expr(Expr::Free(scope, name))
    }

    pub fn member(&mut self, of: ExprId, name: &str) -> ExprId {
        let name = self.name(name);
        self.expr(Expr::Member(of, name))
    }

    pub fn import(&mut self, specifier: &str) -> ExprId {
        let specifier = self.name(specifier);
        self.expr(Expr::Import(specifier))
    }

    pub fn register(&mut self, name: &str, value: ExprId) {
        self.declare(DeclKind::Registration, None, name, value);
    }

    pub fn registered(&mut self, name: &str, otherwise: ExprId) -> ExprId {
        let name = self.name(name);
        self.expr(Expr::Registered(name, otherwise))
    }

    pub fn typed(&mut self, head: ExprId, arguments: &[ExprId]) -> ExprId {
        let arguments = self.list(arguments);
        self.expr(Expr::Typed(head, arguments))
    }

    /// A value of the type that `decl` declares.
    pub fn instance(&mut self, decl: DeclId) -> ExprId {
        let head = self.expr(Expr::Decl(decl));
        self.typed(head, &[])
    }

    pub fn apply(&mut self, of: ExprId, arguments: &[ExprId]) -> ExprId {
        let arguments = self.list(arguments);
        self.expr(Expr::Apply(of, arguments))
    }

    pub fn container(&mut self, shape: Shape, items: &[ExprId]) -> ExprId {
        let items = self.list(items);
        self.expr(Expr::Container(shape, items))
    }

    /// The result of a call that has no site of its own.
    pub fn result_of(&mut self, callee: ExprId, arguments: &[ExprId]) -> ExprId {
        let arguments = self.list(arguments);
        self.fresh(Expr::Call(callee, arguments))
    }

    pub fn intersection(&mut self, parts: &[ExprId]) -> ExprId {
        if let [only] = parts {
            return *only;
        }
        let parts = self.list(parts);
        self.expr(Expr::Intersection(parts))
    }

    pub fn union(&mut self, alternatives: &[ExprId]) -> ExprId {
        /// A search is faster than a set up to here.
        const FEW: usize = 16;
        let mut distinct = Vec::new();
        let mut seen = FxHashSet::default();
        for &one in alternatives.iter().filter(|&&one| one != ExprId::NOTHING) {
            if !distinct.iter().take(FEW).any(|&known| known == one)
                && (distinct.len() < FEW || seen.insert(one))
            {
                distinct.push(one);
            }
        }
        match distinct[..] {
            [] => ExprId::NOTHING,
            [only] => only,
            _ => {
                let distinct = self.list(&distinct);
                self.fresh(Expr::Union(distinct))
            }
        }
    }

    /// A collection that starts with these items.
    pub fn collection(&mut self, shape: Shape, items: &[ExprId]) -> ExprId {
        let item = if items.is_empty() { ExprId::UNKNOWN } else { self.union(items) };
        self.container(shape, &[item])
    }
}
