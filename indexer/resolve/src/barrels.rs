//! Indexes the modules that have many globs, so that looking a name up does not try them all.

use almanac_format::graph::FileId;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::value::{Space, Value};
use super::world::World;
use super::{DeclRef, Evaluator};
use crate::facts::{Decl, DeclKind};

/// Fewer globs are tried sooner than they are indexed.
const MIN_GLOBS: usize = 16;

impl World<'_> {
    pub(crate) fn with_barrels(mut self) -> Self {
        let files: Vec<_> = self.families().iter().flat_map(|it| &it.files).copied().collect();
        let project = self.project;
        let modules_in = |&file: &FileId| {
            let has_enough = self.decls_of_kind(file, DeclKind::Glob).nth(MIN_GLOBS - 1).is_some();
            has_enough.then(|| self.decls_of_kind(file, DeclKind::Module)).into_iter().flatten()
        };
        let modules = files.par_iter().flat_map_iter(modules_in);
        let barrels = modules
            .filter(|&module| project.members_named(module, Decl::GLOB).count() >= MIN_GLOBS);
        // An evaluator's values borrow the world, so the names are taken from the project.
        let sources: Vec<_> = barrels
            .filter_map(|module| {
                Some((module, Evaluator::new(&self, module.file)?.sources(module)))
            })
            .collect();
        for (module, globs) in sources {
            let barrel = self.barrels.entry(module).or_default();
            for (glob, sources) in globs {
                barrel.external.extend(sources.is_empty().then_some(glob));
                for member in sources.iter().flat_map(|&source| project.members(source)) {
                    let globs = barrel.by_name.entry(project.name(member)).or_default();
                    globs.extend((globs.last() != Some(&glob)).then_some(glob));
                }
                barrel.sources.push(sources);
            }
        }
        self
    }

    /// The globs of a module that may bring a name, or with none, that may be of a library.
    pub(crate) fn globs(&self, module: DeclRef, name: Option<&str>) -> Vec<DeclRef> {
        match (self.barrels.get(&module), name) {
            (Some(barrel), Some(name)) => barrel.by_name.get(name).cloned().unwrap_or_default(),
            (Some(barrel), None) => barrel.external.clone(),
            (None, _) => self.project.members_named(module, Decl::GLOB).collect(),
        }
    }
}

impl Evaluator<'_> {
    /// Each glob of a module, with all whose members it may bring.
    fn sources(&mut self, module: DeclRef) -> Vec<(DeclRef, Vec<DeclRef>)> {
        let project = self.project;
        let reach = |glob| {
            let mut seen = FxHashSet::from_iter([module]);
            let mut sources = Vec::new();
            let mut waiting = vec![glob];
            while let Some(glob) = waiting.pop() {
                self.refuel();
                let value = self.declared(glob, Space::Type).value;
                for value in self.alternatives(value) {
                    let (Value::Module(source) | Value::Type(source, _)) = value else { continue };
                    let package = self.family.modules.package_files(source.file).iter();
                    let parts = package.map(|&file| DeclRef { file, ..source }).chain([source]);
                    for part in parts.filter(|&part| seen.insert(part)) {
                        sources.push(part);
                        waiting.extend(project.members_named(part, Decl::GLOB));
                    }
                }
            }
            (glob, sources)
        };
        project.members_named(module, Decl::GLOB).map(reach).collect()
    }
}
