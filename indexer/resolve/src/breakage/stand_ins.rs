//! Whether something that the repository's facts do not show may fill a gap.

use super::edits::{qualified, symbol_of};
use super::gaps::{Gap, Start};
use super::losses::Sides;
use super::spelling::{last_name, used};
use crate::facts::{DeclId, DeclKind, ExprId, Flags, Name};
use crate::value::{Space, Value, Values};
use crate::{DeclRef, Evaluator, Policy};

impl<'a> Sides<'a, '_> {
    /// Whether the scope makes up the members that it lacks.
    pub(super) fn has_catch_all(&mut self, gap: &Gap<'a>) -> bool {
        let name = self.new.rules.missing_member;
        let of = match gap.start {
            Start::Module(module) => Value::Module(module),
            Start::Type(holder) => Value::Instance(holder, Values::NONE),
            _ => return false,
        };
        !name.is_empty() && self.new.member(of, name, Space::Value).decl.is_some()
    }

    /// Whether the language, a library, a macro or a subtype may now give what was removed.
    pub(super) fn may_be_replaced(&mut self, gap: &Gap<'a>, lost: Option<DeclRef>) -> bool {
        let Some(&name) = gap.trail.first() else { return false };
        if lost.is_some_and(|lost| self.is_in_unread_code(lost, name)) {
            return true;
        }
        match gap.start {
            Start::Scope(scope) if self.may_be_seen(scope, lost) => true,
            Start::Scope(scope) => (self.new.rules.is_built_in)(name) || self.has_new_glob(scope),
            Start::Module(module) => gap.is_open && self.has_new_glob(module),
            Start::Type(holder) => {
                lost.is_none_or(|lost| self.is_loose(lost) || gap.is_open && self.overrode(lost))
                    || gap.is_open && (self.new.rules.is_common(name) || self.has_new_base(holder))
                    || self.has_heir_with(holder, name)
            }
            Start::Folder(_) | Start::Namespace(..) | Start::Import(..) | Start::Injection(_) => {
                false
            }
        }
    }

    fn is_in_unread_code(&self, lost: DeclRef, name: &str) -> bool {
        let edited = self.edits.of(self.old.project.path(lost.file));
        edited.and_then(|it| it.edit.after).is_some_and(|facts| {
            facts.sites.iter().any(|it| it.expr == ExprId::UNKNOWN && facts.text(it.name) == name)
        })
    }

    /// Whether an edit has left a name to a library of which a scope sees all. It takes the place
    /// of a definition only if it is new there.
    fn may_be_seen(&mut self, scope: DeclRef, lost: Option<DeclRef>) -> bool {
        let libraries = |side: &mut Evaluator<'a>, scope| {
            let seen: Vec<_> = side.outwards(scope).flat_map(|it| side.seen_by(it)).collect();
            let is_open = |&seen: &_| match side.value(seen) {
                Value::This(class) => side.has_library_base(class),
                other => other.is_external(),
            };
            seen.into_iter().filter(is_open).count()
        };
        let is_gone = |lost: &DeclRef| {
            let name = qualified(self.old.project.facts(lost.file), lost.decl).unwrap_or_default();
            self.edits.casualty(self.old.project.path(lost.file), &name).is_some()
        };
        let former = lost.filter(is_gone).and(self.formerly(scope));
        self.new.rules.has(Policy::Namespaces)
            && libraries(&mut self.new, scope) > former.map_or(0, |it| libraries(&mut self.old, it))
    }

    fn has_new_glob(&mut self, scope: DeclRef) -> bool {
        self.new.external_glob(scope).is_some()
            && self.formerly(scope).is_none_or(|old| self.old.external_glob(old).is_none())
    }

    /// Whether a member is of a kind that code may set from anywhere or test for, or that comes
    /// with a trait of a library's.
    fn is_loose(&mut self, lost: DeclRef) -> bool {
        let project = self.old.project;
        let declared = project.decl(lost);
        let Some(owner) = project.owner(lost) else { return true };
        if project.decl(owner).kind == DeclKind::Extension && self.old.rules.has(Policy::Traits) {
            let traits = self.old.values(owner.file, project.decl(owner).inputs, Space::Value);
            return traits.iter().any(|it| it.holder().is_none());
        }
        declared.kind == DeclKind::Variable
            && !self.old.rules.has(Policy::ClosedTypes)
            && (declared.flags.has(Flags::ASSIGNED) || project.symbol_of(owner).is_none())
    }

    /// Whether a member said that it overrides another, or called on one of its own name.
    fn overrode(&self, lost: DeclRef) -> bool {
        let facts = self.old.project.facts(lost.file);
        let Some(symbol) = symbol_of(facts, lost.decl) else { return true };
        let mut own = facts.sites.iter().filter(|it| Some(it.from) == facts.decl(lost.decl).symbol);
        let says = |text: Name| facts.text(text).to_lowercase().contains("override");
        !symbol.kind.is_callable()
            || says(symbol.decorators)
            || says(symbol.signature)
            || own.any(|it| last_name(facts, used(facts, it)) == Some(facts.text(symbol.name)))
    }

    fn has_new_base(&self, holder: DeclRef) -> bool {
        let bases = |side: &Evaluator<'a>, decl: DeclRef| {
            let facts = side.project.facts(decl.file);
            symbol_of(facts, decl.decl).map(|symbol| facts.text(symbol.bases))
        };
        self.formerly(holder).is_none_or(|old| bases(&self.old, old) != bases(&self.new, holder))
    }

    fn has_heir_with(&mut self, holder: DeclRef, name: &str) -> bool {
        let project = self.new.project;
        let members = self.new.family.members.get(name);
        let members = members.filter(|_| !self.new.rules.has(Policy::ClosedTypes));
        members.into_iter().flat_map(|it| it.methods.iter().chain(&it.others)).any(|&member| {
            let file = project.file_of(member);
            let decls = (0..project.facts(file).decls.len() as u32).map(DeclId);
            let mut decls = decls.map(|decl| DeclRef { file, decl });
            let owner = decls.find(|&it| project.target_of(it) == Some(member));
            owner.and_then(|it| project.owner(it)).is_some_and(|owner| {
                let lineage = self.new.lineage(owner);
                self.new.slice(lineage).iter().any(|it| it.holder() == Some(holder))
            })
        })
    }
}
