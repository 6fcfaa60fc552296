//! Notes the uses of names that are no calls.

use almanac_format::graph::{EdgeKind, Usage};

use super::Builder;
use crate::facts::{Expr, ExprId, Name, Shape, Site};

/// A name is seen through this many bindings that only narrow it or join its branches.
const MAX_REBINDINGS: usize = 8;

impl Builder {
    /// Notes a use of a member, or of another name that cannot be a local, and returns `expr`.
    /// Resolution makes [`Usage::Read`] into what suits the target.
    pub fn mention(&mut self, line: u32, name: &str, expr: ExprId, usage: Usage) -> ExprId {
        if !name.is_empty() {
            let name = self.name(name);
            let kind = EdgeKind::Reference;
            self.facts.sites.push(Site { from: self.current, kind, usage, line, name, expr });
        }
        expr
    }

    /// As [`Self::mention`], for a lone name that is bound to `expr`.
    pub fn mention_name(&mut self, line: u32, name: &str, expr: ExprId, usage: Usage) -> ExprId {
        let may_name = match self.get(expr) {
            Expr::Unknown | Expr::Nothing | Expr::Primitive | Expr::Parameter(..) => false,
            Expr::Call(..) | Expr::New(..) | Expr::This(_) | Expr::Nth(..) => false,
            _ => !name.is_empty(),
        };
        if may_name {
            self.lone_names.push(self.facts.sites.len());
            self.mention(line, name, expr, usage);
        }
        expr
    }

    /// Notes a name in code that could not be read, which may thus mean anything.
    pub fn mention_unread(&mut self, line: u32, name: &str) {
        self.mention(line, name, ExprId::UNKNOWN, Usage::Read);
    }

    /// Says how the latest mention of a name on a line uses it.
    pub fn qualify(&mut self, line: u32, name: &str, usage: Usage) {
        /// A base type's arguments are mentioned after it.
        const MAX_LATER: usize = 32;
        let name = self.name(name);
        let mut latest = self.facts.sites.iter_mut().rev().take(MAX_LATER);
        let is_it = |site: &&mut Site| {
            (site.kind, site.line, site.name) == (EdgeKind::Reference, line, name)
        };
        if let Some(site) = latest.find(is_it) {
            site.usage = usage;
        }
    }

    /// Makes a use of `name`, where it is bound to `value`, a use of what that names.
    pub fn alias(&mut self, name: &str, value: ExprId) {
        let name = self.name(name);
        self.aliases.insert((name, value));
    }

    /// Notes that a value is put in a member. If it is a function, calls of the member may run it.
    pub fn stored(&mut self, line: u32, member: ExprId, value: ExprId) {
        let is_named = match self.get(value) {
            Expr::Decl(decl) => self.facts.decl(decl).symbol.is_some(),
            other => matches!(other, Expr::Free(..) | Expr::Member(..) | Expr::Path(..)),
        };
        if is_named {
            let pair = self.container(Shape::Tuple, &[member, value]);
            self.site(EdgeKind::Override, line, "", pair);
        }
    }

    pub(super) fn drop_uses_of_locals(&mut self) {
        let mut is_local = vec![false; self.facts.sites.len()];
        for position in std::mem::take(&mut self.lone_names) {
            let Site { name, expr, .. } = self.facts.sites[position];
            match self.named(name, expr, MAX_REBINDINGS) {
                Some(named) => self.facts.sites[position].expr = named,
                None => is_local[position] = true,
            }
        }
        let mut is_local = is_local.into_iter();
        self.facts.sites.retain(|_| is_local.next() == Some(false));
    }

    /// What a name that is bound to `expr` stands for, unless it only holds that value.
    fn named(&self, name: Name, expr: ExprId, depth: usize) -> Option<ExprId> {
        let inner = |expr| self.named(name, expr, depth.checked_sub(1)?);
        match self.get(expr) {
            _ if self.aliases.contains(&(name, expr)) => Some(expr),
            Expr::Decl(decl) => (self.facts.decl(decl).name == name).then_some(expr),
            Expr::Free(_, free) => (free == name).then_some(expr),
            Expr::Same(bound) | Expr::Tagged(bound, ..) => inner(bound),
            Expr::Either(value, as_type) => inner(value).or_else(|| inner(as_type)).map(|_| expr),
            Expr::Intersection(parts) => inner(*self.facts.list(parts).last()?),
            Expr::Union(branches) => {
                self.facts.list(branches).iter().take(2).find_map(|&branch| inner(branch))
            }
            _ => None,
        }
    }
}
