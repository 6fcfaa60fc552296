//! Finds the types to which extensions, and the later parts of a type, add members.

use almanac_format::graph::FileId;
use almanac_format::table::Id;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::policy::Policy;
use super::value::Value;
use super::world::{Extension, World};
use super::{DeclRef, Evaluator};
use crate::facts::{DeclKind, Flags};

impl World<'_> {
    pub(super) fn with_extensions(mut self, find: impl FnOnce(&World) -> Vec<Extension>) -> Self {
        self.join_parts();
        for (extension, target) in find(&self) {
            match target {
                Some(target) => self.extend(target, extension),
                None => self.foreign_extensions.push(extension),
            }
        }
        self
    }

    pub(super) fn all_extensions(&self) -> Vec<Extension> {
        let files = (0..self.project.files.len()).into_par_iter().map(FileId::at);
        files.flat_map_iter(|file| self.extensions_in(file)).collect()
    }

    fn join_parts(&mut self) {
        let project = self.project;
        let mut firsts = FxHashMap::default();
        let mut parts = Vec::new();
        for (file, facts) in project.indexed() {
            parts.extend(facts.flagged(Flags::PARTIAL).map(|decl| DeclRef { file, decl }));
        }
        // One platform's form of a type never stands for the others.
        parts.sort_by_key(|&part| project.decl(part).flags.has(Flags::FALLBACK));
        for part in parts {
            let around = std::iter::successors(Some(part), |&it| project.owner(it));
            let path: Vec<_> = around.map(|it| project.name(it)).collect();
            let generics = project.list(part.file, project.decl(part).generics).len();
            let first = *firsts.entry((self.package_of(part.file), path, generics)).or_insert(part);
            if first != part {
                self.first_parts.insert(part, first);
                self.extend(first, part);
            }
        }
    }

    /// The declaration that stands for all parts of a type.
    pub(crate) fn first_part(&self, part: DeclRef) -> DeclRef {
        if !self.project.decl(part).flags.has(Flags::PARTIAL) {
            return part;
        }
        self.first_parts.get(&part).copied().unwrap_or(part)
    }

    pub(super) fn extensions_in(&self, file: FileId) -> Vec<Extension> {
        let evaluator = Evaluator::new(self, file).filter(|_| self.project.is_indexed(file));
        let Some(mut evaluator) = evaluator else { return Vec::new() };
        let mut found = Vec::new();
        for extension in self.decls_of_kind(file, DeclKind::Extension) {
            let targets = evaluator.extended_by(extension);
            if targets.is_empty() && evaluator.rules.has(Policy::Traits) {
                found.push((extension, None));
            }
            found.extend(targets.into_iter().map(|target| (extension, Some(target))));
        }
        found
    }
}

impl Evaluator<'_> {
    /// The declarations to which an extension adds members.
    pub(super) fn extended_by(&mut self, extension: DeclRef) -> Vec<DeclRef> {
        self.refuel();
        let target = self.value_of(extension);
        let target = self.whole(target.into()).value;
        let extended = self.alternatives(target).into_iter().filter_map(|target| match target {
            Value::Type(decl, _) | Value::Instance(decl, _) | Value::Function(decl, _) => {
                Some(decl)
            }
            _ => None,
        });
        extended.collect()
    }
}
