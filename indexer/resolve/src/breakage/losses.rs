//! Asks the files before a change what filled a gap.

use almanac_format::graph::FileId;

use super::edits::{Edits, joined, plain, qualified};
use super::gaps::{Gap, Start};
use super::{Casualty, Fate, Use};
use crate::facts::{DeclId, DeclKind, Expr, SymbolIndex};
use crate::value::{Meaning, Space, Value, Values};
use crate::world::World;
use crate::{DeclRef, Evaluator, Located, Policy};

/// Both sides of the change, for one family of languages.
pub(super) struct Sides<'a, 'e> {
    pub edits: &'e Edits<'e>,
    pub old: Evaluator<'a>,
    pub new: Evaluator<'a>,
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
        let is_function =
            lost.is_some_and(|it| self.old.project.decl(it).kind == DeclKind::Function);
        let is_sound = match gap.start {
            _ if gap.is_faint => !(is_renamed && is_function),
            Start::Type(_) if is_renamed => false,
            _ => self.has_catch_all(gap) || !is_renamed && self.may_be_replaced(gap, lost),
        };
        (!is_sound).then_some(casualty)
    }

    /// The declaration that stood where this one does.
    pub(super) fn formerly(&self, mut decl: DeclRef) -> Option<DeclRef> {
        let project = self.new.project;
        let path = project.path(decl.file);
        let file = self.old.project.file(path)?;
        let Some(edited) = self.edits.of(path) else { return Some(DeclRef { file, ..decl }) };
        if project.decl(decl).kind == DeclKind::Block && self.new.rules.has(Policy::Namespaces) {
            return self.former_scope(decl, file);
        }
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

    /// As [`Self::formerly`], for a scope: that of the nearest class around it which the old `file`
    /// has too, or else the last before all classes.
    fn former_scope(&self, scope: DeclRef, file: FileId) -> Option<DeclRef> {
        let class_of = |side: &Evaluator<'a>, scope: DeclRef| {
            side.seen_by(scope).find_map(|seen| match side.project.expr(seen) {
                Expr::This(class) => Some(scope.sibling(class)),
                _ => None,
            })
        };
        let scopes = || self.old.world.decls_of_kind(file, DeclKind::Block);
        let in_class = self.new.outwards(scope).find_map(|around| {
            let class = self.formerly(class_of(&self.new, around)?)?;
            scopes().find(|&old| class_of(&self.old, old) == Some(class))
        });
        in_class.or_else(|| scopes().take_while(|&old| class_of(&self.old, old).is_none()).last())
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
            Start::Namespace(user, path) => {
                // A file that is new sees it as any of its own files did.
                let former = self.old.project.file(self.new.project.path(user));
                let user = former.or(self.old.family.namespaces.files(path).first().copied())?;
                self.old.namespace_member(path, trail.next()?, gap.space, user)
            }
            Start::Type(holder) => {
                let class = self.formerly(holder)?;
                let name = trail.next()?;
                let own = self.old.member(Value::Instance(class, Values::NONE), name, gap.space);
                match self.old.companion(Value::Type(class, Values::NONE)) {
                    Some(companion) if own.decl.is_none() => {
                        self.old.member(companion, name, gap.space)
                    }
                    _ => own,
                }
            }
            Start::Injection(function) => {
                return self.old.provider_of(self.formerly(function)?, trail.next()?);
            }
            Start::Import(file, specifier) => {
                let file = self.old.project.file(self.new.project.path(file))?;
                match self.old.family.modules.locate(file, specifier) {
                    Located::Missing if self.old.rules.has(Policy::Namespaces) => {
                        self.old.at_path(file, specifier, gap.space)
                    }
                    located => self.old.located(located, specifier, gap.space),
                }
            }
        };
        while let (Value::Module(_) | Value::Folder(_) | Value::Namespace(_), Some(name)) =
            (meaning.value, trail.next())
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
        // What is out of sight and unharmed was inherited or imported, and only an edit here took it.
        if self.new.rules.has(Policy::Namespaces) {
            self.edits.of(self.new.project.path(scope.file))?;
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
}
