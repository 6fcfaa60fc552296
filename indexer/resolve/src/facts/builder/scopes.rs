//! Lexical scopes, which exist only while a file is lowered.

use rustc_hash::FxHashMap;

use super::Builder;
use crate::facts::{DeclId, Expr, ExprId, Name};

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    Function,
    Block,
    /// A class body whose names its methods do not see.
    Class,
}

struct Scope {
    kind: ScopeKind,
    outer: Option<usize>,
    /// In the order of their first binding.
    names: Vec<Name>,
}

#[derive(Default)]
pub(super) struct Scopes {
    all: Vec<Scope>,
    current: usize,
    bindings: FxHashMap<(usize, Name), ExprId>,
    /// Uses that are bound when the file is finished, since a later declaration may be the one that
    /// they mean.
    late: Vec<(usize, Name, ExprId)>,
    late_by_name: FxHashMap<(usize, Name), ExprId>,
    reassigned: Vec<(usize, Name, ExprId)>,
}

impl Scopes {
    pub fn new() -> Self {
        Self {
            all: vec![Scope { kind: ScopeKind::Function, outer: None, names: Vec::new() }],
            ..Self::default()
        }
    }

    fn outwards(&self, from: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), |&scope| self.all[scope].outer)
    }

    /// The innermost scope of a function or class.
    fn frame(&self) -> usize {
        self.outwards(self.current)
            .find(|&scope| self.all[scope].kind != ScopeKind::Block)
            .unwrap_or(0)
    }

    fn find(&self, from: usize, name: Name) -> Option<(usize, ExprId)> {
        let visible = |&scope: &usize| {
            self.all[scope].kind != ScopeKind::Class && !self.all[scope].names.is_empty()
        };
        self.outwards(from)
            .filter(visible)
            .find_map(|scope| Some((scope, *self.bindings.get(&(scope, name))?)))
    }

    fn bind(&mut self, scope: usize, name: Name, value: ExprId) {
        if self.bindings.insert((scope, name), value).is_none() {
            self.all[scope].names.push(name);
        }
    }
}

impl Builder {
    pub fn enter(&mut self, kind: ScopeKind) {
        let scopes = &mut self.scopes;
        scopes.all.push(Scope { kind, outer: Some(scopes.current), names: Vec::new() });
        scopes.current = scopes.all.len() - 1;
    }

    pub fn leave(&mut self) {
        self.scopes.current = self.scopes.all[self.scopes.current].outer.unwrap_or(0);
    }

    /// Leaves a block whose bindings outlive it, and returns them.
    pub fn leave_branch(&mut self) -> Vec<(Name, ExprId)> {
        let bindings = self.bindings_here();
        self.leave();
        bindings
    }

    /// In the order of their first binding.
    pub fn bindings_here(&self) -> Vec<(Name, ExprId)> {
        let scope = self.scopes.current;
        self.scopes.all[scope]
            .names
            .iter()
            .map(|&name| (name, self.scopes.bindings[&(scope, name)]))
            .collect()
    }

    /// Whether this is the file's outermost scope.
    pub fn at_top(&self) -> bool {
        self.scopes.current == 0
    }

    pub fn bind(&mut self, name: Name, value: ExprId) {
        self.scopes.bind(self.scopes.current, name, value);
    }

    pub fn bind_text(&mut self, name: &str, value: ExprId) {
        let name = self.name(name);
        self.bind(name, value);
    }

    /// Binds a name for the whole of the enclosing function.
    pub fn bind_in_function(&mut self, name: Name, value: ExprId) {
        self.scopes.bind(self.scopes.frame(), name, value);
    }

    /// Changes the nearest binding of a name, if there is one.
    pub fn rebind(&mut self, name: Name, value: ExprId) {
        if let Some((scope, _)) = self.scopes.find(self.scopes.current, name) {
            self.scopes.bind(scope, name, value);
        }
    }

    /// The nearest binding so far.
    pub fn bound(&self, name: Name) -> Option<ExprId> {
        self.scopes.find(self.scopes.current, name).map(|(_, value)| value)
    }

    /// The binding so far in this very scope.
    pub fn bound_here(&self, name: Name) -> Option<ExprId> {
        self.scopes.bindings.get(&(self.scopes.current, name)).copied()
    }

    /// The nearest binding so far within the enclosing function or class.
    pub fn bound_in_frame(&self, name: Name) -> Option<ExprId> {
        let scopes = &self.scopes;
        let frame = self.scopes.frame();
        let mut within = scopes.outwards(scopes.current).take_while(|&scope| scope >= frame);
        within.find_map(|scope| scopes.bindings.get(&(scope, name)).copied())
    }

    /// The nearest binding once all declarations are known, or else a free name of the module.
    pub fn bound_late(&mut self, name: Name) -> ExprId {
        let key = (self.scopes.current, name);
        if let Some(&known) = self.scopes.late_by_name.get(&key) {
            return known;
        }
        let slot = self.fresh(Expr::Free(DeclId::ROOT, name));
        self.scopes.late.push((key.0, name, slot));
        self.scopes.late_by_name.insert(key, slot);
        slot
    }

    /// A binding for a variable to which [`Builder::reassign`] can add further values.
    pub fn mutable(&mut self, initial: ExprId) -> ExprId {
        let alternatives = self.list(&[initial]);
        self.fresh(Expr::Union(alternatives))
    }

    /// Notes another value of a variable, which counts if it is [`Builder::mutable`].
    pub fn reassign(&mut self, name: Name, value: ExprId) {
        self.scopes.reassigned.push((self.scopes.current, name, value));
    }

    pub(super) fn bind_late_uses(&mut self) {
        for (scope, name, slot) in std::mem::take(&mut self.scopes.late) {
            if let Some((_, value)) = self.scopes.find(scope, name) {
                self.fill(slot, Expr::Same(value));
            }
        }
        let mut later = Vec::new();
        for (scope, name, value) in std::mem::take(&mut self.scopes.reassigned) {
            let Some((_, slot)) = self.scopes.find(scope, name) else { continue };
            let decl = self.referent(Some(slot));
            later.push((decl.map_or(slot, |decl| self.facts.decl(decl).value), value));
        }
        later.sort_unstable();
        later.dedup();
        for of_one in later.chunk_by(|one, other| one.0 == other.0) {
            let slot = of_one[0].0;
            if let Expr::Union(known) = self.get(slot) {
                let known = self.facts.list(known).iter().copied();
                let values: Vec<_> = known.chain(of_one.iter().map(|&(_, value)| value)).collect();
                let values = self.list(&values);
                self.fill(slot, Expr::Union(values));
            }
        }
    }
}
