//! Looks a lone name up in the scopes around it, each of which sees namespaces, types or receivers.

use almanac_format::graph::FileId;

use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Meaning, Space, Value};
use super::{DeclRef, Effect, Evaluator, Located};
use crate::facts::{DeclKind, Expr, Flags};

impl<'a> Evaluator<'a> {
    /// A scope, those around it, and those that all files have.
    pub(super) fn outwards(&self, scope: DeclRef) -> impl Iterator<Item = DeclRef> + use<'a> {
        let project = self.project;
        let outer = move |&inner: &DeclRef| match project.expr(inner.at(project.decl(inner).value))
        {
            Expr::Decl(outer) if outer < inner.decl => Some(inner.sibling(outer)),
            _ => None,
        };
        let family = self.family;
        let preludes = std::iter::once_with(move || {
            family.visible(project, family.namespaces.preludes(), scope.file)
        });
        std::iter::successors(Some(scope), outer).chain(preludes.flatten())
    }

    /// What a scope sees the members of.
    pub(super) fn seen_by(&self, scope: DeclRef) -> impl Iterator<Item = ExprRef> + use<'a> {
        self.project.list(scope.file, self.project.decl(scope).inputs)
    }

    /// The values that a scope sees, on which a lone name may be an extension.
    pub(super) fn receivers_in(&mut self, scope: DeclRef) -> Vec<ExprRef> {
        let mut seen: Vec<_> = self.seen_by(scope).collect();
        seen.retain(|&it| match self.project.expr(it) {
            Expr::Import(_) | Expr::Path(..) => false,
            // A companion, if there is one.
            Expr::Member(..) => self.value(it).holder().is_some(),
            _ => self.value(it) != Value::Nothing,
        });
        seen
    }

    pub(super) fn in_scopes(&mut self, from: DeclRef, name: &'a str, space: Space) -> Meaning<'a> {
        let project = self.project;
        // A function, or an import that leads nowhere, counts only if nothing else has the name.
        let mut otherwise = None;
        let may_extend = space == Space::Value
            && self.rules.has(Policy::ImplicitReceivers)
            && self.may_be_extension(from, name);
        for scope in self.outwards(from) {
            let own: Vec<_> = project.members_named(scope, name).collect();
            let import =
                own.first().filter(|&&it| project.decl(it).kind == DeclKind::Link).copied();
            match self.choose(own, space) {
                Some(found) if self.is_function(found) => otherwise = otherwise.or(Some(found)),
                Some(found) => return found,
                None if import.is_some() && self.leads_nowhere(import) => {
                    return Meaning { value: Value::Unknown, decl: import };
                }
                None => {}
            }
            for seen in self.seen_by(scope) {
                let seen = self.value(seen);
                match self.seen_member(seen, name, space, from.file) {
                    Some(Meaning { value: Value::Namespace(_), .. })
                        if project.decl(scope).flags.has(Flags::SHALLOW) => {}
                    Some(found) if self.is_function(found) => otherwise = otherwise.or(Some(found)),
                    Some(found) => return found,
                    None => {}
                }
            }
            if may_extend {
                for receiver in self.receivers_in(scope) {
                    if let Some(found) = self.extension_property(receiver, from, name) {
                        return found;
                    }
                }
            }
        }
        otherwise.unwrap_or_else(|| match self.family.modules.implicit(from.file, name) {
            Some(located) if located != Located::Missing => self.located(located, name, space),
            _ => self.external(Value::PRIMITIVE, name, space).into(),
        })
    }

    /// What the innermost class around a scope is known to have from a library's base.
    pub(super) fn library_property(&mut self, from: DeclRef, name: &'a str) -> Option<Value<'a>> {
        let project = self.project;
        let rules = self.rules;
        let is_known =
            |owner| matches!((rules.library_function)(owner, name), Some(Effect::Property(_)));
        let mut seen = self
            .outwards(from)
            .flat_map(|scope| project.list(scope.file, project.decl(scope).inputs));
        let class = seen.find_map(|it| {
            if let Expr::This(class) = project.expr(it) { Some(it.decl(class)) } else { None }
        })?;
        let lineage = self.lineage(self.world.first_part(class));
        let base = *self
            .slice(lineage)
            .iter()
            .find(|it| matches!(it, Value::External { name, .. } if is_known(name)))?;
        Some(self.external(base, name, Space::Value))
    }

    fn leads_nowhere(&mut self, import: Option<DeclRef>) -> bool {
        import.is_some_and(|import| self.declared(import, Space::Value).value == Value::Absent)
    }

    pub(super) fn is_function(&self, found: Meaning<'a>) -> bool {
        found.decl.is_some_and(|decl| self.project.decl(decl).kind == DeclKind::Function)
    }

    /// `None` unless the member is known to exist.
    fn seen_member(
        &mut self,
        seen: Value<'a>,
        name: &'a str,
        space: Space,
        user: FileId,
    ) -> Option<Meaning<'a>> {
        match seen {
            Value::Namespace(path) => self.in_namespace(path, name, space, user),
            Value::External { package, name: owner, .. } => {
                let is_known = self.family.catalogue.knows(package, name)
                    || (self.rules.library_function)(owner, name).is_some();
                is_known.then(|| self.external(seen, name, space).into())
            }
            // Most names are no member of any type, which spares a walk through its ancestors.
            _ if seen.holder().is_some() && !self.family.members.contains_key(name) => None,
            _ => Some(self.member_for(user, seen, name, space)).filter(|it| it.decl.is_some()),
        }
    }
}
