//! Asks the files before a change what filled a gap, and whether anything may fill it unseen.

use super::edits::{Edits, joined, plain, qualified, symbol_of};
use super::gaps::{Gap, Start};
use super::spelling::{last_name, used};
use super::{Casualty, Fate, Use};
use crate::facts::{DeclId, DeclKind, Expr, ExprId, Flags, Name, SymbolIndex};
use crate::value::{Meaning, Space, Value, Values};
use crate::world::World;
use crate::{DeclRef, Evaluator, Policy};

/// Both sides of the change, for one family of languages.
struct Sides<'a, 'e> {
    edits: &'e Edits<'e>,
    old: Evaluator<'a>,
    new: Evaluator<'a>,
}

pub(super) fn of<'a>(
    edits: &Edits,
    old: &'a World<'a>,
    new: &'a World<'a>,
    gaps: impl Iterator<Item = (Gap<'a>, Use)>,
) -> Vec<(Casualty, Use)> {
    let families = old.families().iter().zip(new.families());
    let mut all = Vec::from_iter(families.map(|(before, after)| Sides {
        edits,
        old: Evaluator::of(old, before),
        new: Evaluator::of(new, after),
    }));
    let lost = gaps.filter_map(|(gap, at)| {
        let language = new.project.language(at.file);
        let sides = all.iter_mut().find(|it| it.new.rules.languages.contains(&language))?;
        sides.old.refuel();
        sides.new.refuel();
        Some((sides.loss(&gap, at)?, at))
    });
    lost.collect()
}

impl<'a> Sides<'a, '_> {
    fn loss(&mut self, gap: &Gap<'a>, at: Use) -> Option<Casualty> {
        let lost = self.former_target(gap);
        let casualty = match lost {
            Some(lost) => self.describe(gap, lost)?,
            None => self.lost_local(gap, at)?,
        };
        // A definition that is still there under a new name has not been replaced by anything.
        let is_renamed = matches!(casualty.fate, Fate::Renamed(_));
        let is_sound = self.has_catch_all(gap) || !is_renamed && self.may_be_replaced(gap, lost);
        (!is_sound).then_some(casualty)
    }

    /// The declaration that stood where this one does.
    fn formerly(&self, mut decl: DeclRef) -> Option<DeclRef> {
        let project = self.new.project;
        let path = project.path(decl.file);
        let file = self.old.project.file(path)?;
        let Some(edited) = self.edits.of(path) else { return Some(DeclRef { file, ..decl }) };
        while project.decl(decl).kind == DeclKind::Block {
            match project.expr(decl.at(project.decl(decl).value)) {
                Expr::Decl(outer) if outer < decl.decl => decl.decl = outer,
                _ => return None,
            }
        }
        if decl.decl == DeclId::ROOT {
            return Some(DeclRef { file, ..decl });
        }
        let is_alike = |old: &DeclId| {
            let old = self.old.project.facts(file).decls.get(old.index());
            old.is_some_and(|old| old.kind == project.decl(decl).kind)
        };
        let Some(qualified) = qualified(project.facts(decl.file), decl.decl) else {
            let in_place = Some(decl.decl).filter(is_alike).map(|decl| DeclRef { file, decl });
            return self.by_kept_member(decl).or(in_place);
        };
        let old = edited.before.get(&qualified)?.decls.iter().copied().find(is_alike)?;
        Some(DeclRef { file, decl: old })
    }

    /// As [`Self::formerly`], for an object without a name.
    fn by_kept_member(&self, object: DeclRef) -> Option<DeclRef> {
        let project = self.new.project;
        let holders = [object].into_iter().chain(self.new.world.extensions(object).iter().copied());
        let members = holders.flat_map(|holder| project.members(holder));
        let mut named = members.filter(|&member| project.target_of(member).is_some());
        let owner = named.find_map(|member| self.old.project.owner(self.formerly(member)?))?;
        match self.old.project.decl(owner).kind {
            DeclKind::Extension => {
                Evaluator::of(self.old.world, self.old.family).extended_by(owner).pop()
            }
            _ => Some(owner),
        }
    }

    fn former_target(&mut self, gap: &Gap<'a>) -> Option<DeclRef> {
        let mut trail = gap.trail.iter().copied();
        let mut meaning: Meaning = match gap.start {
            Start::Scope(scope) => {
                let space = if gap.trail.len() > 1 { Space::Type } else { gap.space };
                self.old.free_name(self.formerly(scope)?, trail.next()?, space)
            }
            Start::Module(module) => {
                let module = self.formerly(module)?;
                self.old.module_member(module, trail.next()?, gap.space, module.file)
            }
            Start::Folder(folder) => {
                self.old.member(Value::Folder(folder), trail.next()?, gap.space)
            }
            Start::Type(holder) => {
                let instance = Value::Instance(self.formerly(holder)?, Values::NONE);
                self.old.member(instance, trail.next()?, gap.space)
            }
            Start::Import(file, specifier) => {
                let file = self.old.project.file(self.new.project.path(file))?;
                self.old.located(
                    self.old.family.modules.locate(file, specifier),
                    specifier,
                    gap.space,
                )
            }
        };
        while let (Value::Module(_) | Value::Folder(_), Some(name)) = (meaning.value, trail.next())
        {
            meaning = self.old.member(meaning.value, name, gap.space);
        }
        meaning.decl
    }

    /// The definition, if that is gone; else the import, export or base that led to it.
    fn describe(&self, gap: &Gap, lost: DeclRef) -> Option<Casualty> {
        let path = self.old.project.path(lost.file);
        let removed = |path: &str, qualified| Casualty {
            path: path.to_owned(),
            qualified,
            fate: Fate::Removed,
        };
        let name = qualified(self.old.project.facts(lost.file), lost.decl)?;
        if name.is_empty() {
            return self.edits.of(path)?.edit.after.is_none().then(|| removed(path, name));
        }
        if let Some(casualty) = self.edits.casualty(path, &name) {
            return Some(casualty);
        }
        let (Start::Scope(scope) | Start::Module(scope)) = gap.start else { return None };
        if self.old.project.decl(lost).kind == DeclKind::Module {
            return None;
        }
        let owner = qualified(self.new.project.facts(scope.file), scope.decl).unwrap_or_default();
        Some(removed(self.new.project.path(scope.file), joined(&owner, gap.trail.first()?)))
    }

    /// A definition that only its own file, or the function around it, could name.
    fn lost_local(&self, gap: &Gap, at: Use) -> Option<Casualty> {
        let (Start::Scope(scope), [name]) = (gap.start, &gap.trail[..]) else { return None };
        let path = self.new.project.path(scope.file);
        let edited = self.edits.of(path)?;
        let facts = self.new.project.facts(scope.file);
        let user = if scope.file == at.file { at.site.from } else { SymbolIndex::FILE };
        let outer =
            |it: &SymbolIndex| (*it != SymbolIndex::FILE).then(|| facts.symbols[it.index()].parent);
        let around = std::iter::successors(Some(user), outer)
            .map(|it| plain(facts, &facts.symbols[it.index()]));
        around.map(|outer| joined(outer, name)).find_map(|qualified| {
            let old = edited.edit.before?;
            let mut decls = edited.before.get(&qualified)?.decls.iter();
            let is_local = decls.any(|&decl| old.decl(decl).owner.is_none());
            is_local.then(|| self.edits.casualty(path, &qualified))?
        })
    }

    /// Whether the scope makes up the members that it lacks.
    fn has_catch_all(&mut self, gap: &Gap<'a>) -> bool {
        let name = self.new.rules.missing_member;
        let of = match gap.start {
            Start::Module(module) => Value::Module(module),
            Start::Type(holder) => Value::Instance(holder, Values::NONE),
            _ => return false,
        };
        !name.is_empty() && self.new.member(of, name, Space::Value).decl.is_some()
    }

    /// Whether the language, a library, a macro or a subtype may now give what was removed.
    fn may_be_replaced(&mut self, gap: &Gap<'a>, lost: Option<DeclRef>) -> bool {
        let Some(&name) = gap.trail.first() else { return false };
        if lost.is_some_and(|lost| self.is_in_unread_code(lost, name)) {
            return true;
        }
        match gap.start {
            Start::Scope(scope) => (self.new.rules.is_built_in)(name) || self.has_new_glob(scope),
            Start::Module(module) => gap.is_open && self.has_new_glob(module),
            Start::Type(holder) => {
                lost.is_none_or(|lost| self.is_loose(lost) || gap.is_open && self.overrode(lost))
                    || gap.is_open && (self.new.rules.is_common(name) || self.has_new_base(holder))
                    || self.has_heir_with(holder, name)
            }
            Start::Folder(_) | Start::Import(..) => false,
        }
    }

    fn is_in_unread_code(&self, lost: DeclRef, name: &str) -> bool {
        let edited = self.edits.of(self.old.project.path(lost.file));
        edited.and_then(|it| it.edit.after).is_some_and(|facts| {
            facts.sites.iter().any(|it| it.expr == ExprId::UNKNOWN && facts.text(it.name) == name)
        })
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
