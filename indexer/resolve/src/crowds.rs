//! Finds the few that matter among very many declarations, such as the overloads of a generated
//! visitor. Otherwise each use would look at all of them.

use std::hash::{BuildHasher, Hash};
use std::sync::PoisonError;

use rustc_hash::FxBuildHasher;

use super::asker::{Asker, Purpose};
use super::groups::{Grouping, Groups};
use super::overloads::Candidate;
use super::project::ExprRef;
use super::value::{Space, Value, Values};
use super::{DeclRef, Evaluator};
use crate::facts::{DeclKind, Flags};

/// Up to so many are simply gone through.
const FEW: usize = 64;

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl<'a> Evaluator<'a> {
    /// Of very many overloads, only those for the very class of the first argument, if one of these
    /// will do: no other can beat it.
    pub(super) fn likely<I>(&mut self, all: I, asker: Asker) -> Vec<DeclRef>
    where
        I: DoubleEndedIterator<Item = DeclRef> + ExactSizeIterator + Clone,
    {
        let narrowed = (all.len() > FEW).then(|| self.for_first(all.clone(), asker)).flatten();
        narrowed.unwrap_or_else(|| all.collect())
    }

    fn for_first<I>(&mut self, all: I, asker: Asker) -> Option<Vec<DeclRef>>
    where
        I: DoubleEndedIterator<Item = DeclRef> + ExactSizeIterator + Clone,
    {
        let first = match asker.purpose {
            Purpose::Any => return None,
            Purpose::Call(call) => ExprRef { file: asker.file, expr: *call.values.first()? },
            Purpose::Override(member) => self.first_input(member)?,
        };
        let class = self.class_of(first)?;
        let group = self.group(all, Grouping::FirstParameter, hash(class))?;
        let alone = |decl| Candidate { decl, bound: Values::NONE, distance: 0 };
        let candidates = Vec::from_iter(group.iter().copied().map(alone));
        let will_do = match asker.purpose {
            Purpose::Any => false,
            Purpose::Call(call) => self.best(&candidates, asker.file, call).takes_first,
            Purpose::Override(member) => {
                candidates.into_iter().any(|it| self.has_same_signature(alone(member), it))
            }
        };
        will_do.then_some(group)
    }

    /// At least those of a type's extensions that give it a base.
    pub(super) fn extensions_with_bases(&self, of: DeclRef) -> Vec<DeclRef> {
        let all = self.world.extensions(of);
        self.group(all.iter().copied(), Grouping::Base, 0).unwrap_or_else(|| all.to_vec())
    }

    /// At least those extensions of foreign types that bring a member of this name.
    pub(super) fn foreign_extensions_with(&self, name: &str) -> Vec<DeclRef> {
        let all = &self.world.foreign_extensions;
        self.group(all.iter().copied(), Grouping::Member, hash(name)).unwrap_or_else(|| all.clone())
    }

    /// `None` if the list is not grouped.
    fn group<I>(&self, all: I, grouping: Grouping, key: u64) -> Option<Vec<DeclRef>>
    where
        I: DoubleEndedIterator<Item = DeclRef> + ExactSizeIterator + Clone,
    {
        let crowds = self.crowds.as_ref().filter(|_| all.len() > FEW)?;
        let held = || crowds.0.lock().unwrap_or_else(PoisonError::into_inner);
        let list = (grouping, all.clone().next()?, all.clone().next_back()?, all.len());
        let known = held().get(&list).cloned();
        let groups = known.unwrap_or_else(|| {
            let mut fresh = Evaluator::of(self.world, self.family);
            fresh.crowds = None;
            let mut groups = Groups::default();
            for decl in all {
                fresh.refuel();
                for key in fresh.keys(decl, grouping) {
                    groups.entry(key).or_default().push(decl);
                }
            }
            held().entry(list).or_insert(groups.into()).clone()
        });
        Some(groups.get(&key).cloned().unwrap_or_default())
    }

    fn keys(&mut self, decl: DeclRef, grouping: Grouping) -> Vec<u64> {
        let project = self.project;
        let declared = project.decl(decl);
        if grouping == Grouping::FirstParameter {
            let class = self.first_input(decl).and_then(|it| self.class_of(it));
            return Vec::from_iter(class.map(hash));
        }
        let implemented = self.values(decl.file, declared.inputs, Space::Value);
        let is_base = |it: &Value| declared.flags.has(Flags::PARTIAL) || it.holder().is_some();
        match (grouping, implemented.first()) {
            (Grouping::Member, Some(&Value::Instance(implemented, _))) => {
                project.members(implemented).map(|it| hash(project.name(it))).collect()
            }
            (Grouping::Base, _) if implemented.iter().any(is_base) => vec![0],
            _ => Vec::new(),
        }
    }

    fn first_input(&self, function: DeclRef) -> Option<ExprRef> {
        let declared = Some(self.project.decl(function)).filter(|it| it.kind == DeclKind::Function);
        self.project.list(function.file, declared?.inputs).next()
    }

    fn class_of(&mut self, expr: ExprRef) -> Option<DeclRef> {
        match self.value(expr) {
            Value::Instance(class, _) | Value::This(class) => Some(class),
            _ => None,
        }
    }
}
