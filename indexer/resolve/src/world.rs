//! The indexes over all files that evaluation reads.

use almanac_format::graph::{FileId, SymbolId, SymbolKind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::value::Value;
use super::{DeclRef, Evaluator, Modules, Project, Rules};
use crate::facts::{DeclId, DeclKind};

/// With more methods of one name than this, a list of them all is noise.
pub const MAX_GUESSES: usize = 4;

pub struct World<'a> {
    pub project: &'a Project<'a>,
    families: Vec<Family<'a>>,
    /// What adds members to each type from outside it.
    extensions: FxHashMap<DeclRef, Vec<DeclRef>>,
    /// The members of those extensions, by type and name. A Go type may have one in each of a
    /// hundred files.
    added_members: FxHashMap<(DeclRef, &'a str), Vec<DeclRef>>,
    /// The extensions of library types and of type parameters.
    pub foreign_extensions: Vec<DeclRef>,
}

/// Languages whose files can import each other.
pub struct Family<'a> {
    pub rules: &'static Rules,
    pub modules: Box<dyn Modules + 'a>,
    pub files: Vec<FileId>,
    /// The name of every member, with the methods that have it.
    pub members: FxHashMap<&'a str, Vec<SymbolId>>,
}

impl<'a> World<'a> {
    pub fn new(project: &'a Project<'a>, languages: &[&'static Rules]) -> Self {
        let families = languages.par_iter().map(|rules| Family::new(project, rules)).collect();
        let (extensions, added_members, foreign_extensions) = Default::default();
        let mut world = Self { project, families, extensions, added_members, foreign_extensions };
        let files: Vec<_> =
            world.families.iter().flat_map(|family| &family.files).copied().collect();
        let found: Vec<_> =
            files.par_iter().flat_map_iter(|&file| world.extensions_in(file)).collect();
        for (extension, target) in found {
            match target {
                Some(target) => world.extend(target, extension),
                None => world.foreign_extensions.push(extension),
            }
        }
        world
    }

    fn extend(&mut self, target: DeclRef, extension: DeclRef) {
        self.extensions.entry(target).or_default().push(extension);
        for member in self.project.members(extension) {
            self.added_members.entry((target, self.project.name(member))).or_default().push(member);
        }
    }

    pub fn families(&self) -> &[Family<'a>] {
        &self.families
    }

    pub fn family(&self, file: FileId) -> Option<&Family<'a>> {
        self.families
            .iter()
            .find(|family| family.rules.languages.contains(&self.project.language(file)))
    }

    pub fn extensions(&self, of: DeclRef) -> &[DeclRef] {
        self.extensions.get(&of).map_or(&[], Vec::as_slice)
    }

    pub fn added_members(&self, of: DeclRef, name: &'a str) -> &[DeclRef] {
        self.added_members.get(&(of, name)).map_or(&[], Vec::as_slice)
    }

    /// Each extension of a file, with the type that it extends if that is in the repository.
    fn extensions_in(&self, file: FileId) -> Vec<(DeclRef, Option<DeclRef>)> {
        let Some(mut evaluator) = Evaluator::new(self, file) else { return Vec::new() };
        let mut found = Vec::new();
        for extension in self.decls_of_kind(file, DeclKind::Extension) {
            let targets = evaluator.extended_by(extension);
            if targets.is_empty() && evaluator.rules.traits {
                found.push((extension, None));
            }
            found.extend(targets.into_iter().map(|target| (extension, Some(target))));
        }
        found
    }

    pub fn decls_of_kind(
        &self,
        file: FileId,
        kind: DeclKind,
    ) -> impl Iterator<Item = DeclRef> + use<'a> {
        let decls = (0..).map(DeclId).zip(&self.project.facts(file).decls);
        decls
            .filter(move |(_, declared)| declared.kind == kind)
            .map(move |(decl, _)| DeclRef { file, decl })
    }
}

impl<'a> Family<'a> {
    fn new(project: &'a Project<'a>, rules: &'static Rules) -> Self {
        let files: Vec<_> = project.written_in(rules.languages).collect();
        let index_members = || {
            let mut members: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (file, facts) in files.iter().map(|&file| (file, project.facts(file))) {
                // In a static language, a value is never a module.
                let is_member = |owner| owner != DeclId::ROOT || !rules.is_static;
                for decl in facts.decls.iter().filter(|decl| decl.owner.is_some_and(is_member)) {
                    let method = decl
                        .symbol
                        .filter(|symbol| facts.symbols[symbol.index()].kind == SymbolKind::Method);
                    let methods = members.entry(facts.text(decl.name)).or_default();
                    methods.extend(method.map(|method| project.symbol_id(file, method)));
                }
            }
            members
        };
        let (modules, members) = rayon::join(|| (rules.modules)(project), index_members);
        Self { rules, modules, files, members }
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
