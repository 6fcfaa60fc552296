//! Finds the types to which extensions, and the later parts of a type, add members.

use almanac_format::graph::FileId;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::policy::Policy;
use super::value::Value;
use super::world::World;
use super::{DeclRef, Evaluator};
use crate::facts::{DeclId, DeclKind, Flags};

impl World<'_> {
    pub fn with_extensions(mut self) -> Self {
        let files: Vec<_> =
            self.families().iter().flat_map(|family| &family.files).copied().collect();
        self.join_parts(&files);
        let found: Vec<_> =
            files.par_iter().flat_map_iter(|&file| self.extensions_in(file)).collect();
        for (extension, target) in found {
            match target {
                Some(target) => self.extend(target, extension),
                None => self.foreign_extensions.push(extension),
            }
        }
        self
    }

    fn join_parts(&mut self, files: &[FileId]) {
        let project = self.project;
        let mut firsts = FxHashMap::default();
        for &file in files {
            let decls = (0..).map(DeclId).zip(&project.facts(file).decls);
            for (decl, declared) in decls.filter(|(_, decl)| decl.flags.has(Flags::PARTIAL)) {
                let part = DeclRef { file, decl };
                let around = std::iter::successors(Some(part), |&it| project.owner(it));
                let path: Vec<_> = around.map(|it| project.name(it)).collect();
                let generics = project.list(file, declared.generics).len();
                let first = *firsts.entry((self.package_of(file), path, generics)).or_insert(part);
                if first != part {
                    self.first_parts.insert(part, first);
                    self.extend(first, part);
                }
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

    /// Each extension of a file, with the type that it extends if that is in the repository.
    fn extensions_in(&self, file: FileId) -> Vec<(DeclRef, Option<DeclRef>)> {
        let Some(mut evaluator) = Evaluator::new(self, file) else { return Vec::new() };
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
