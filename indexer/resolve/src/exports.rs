//! The names under which other repositories can use this one's definitions.

use almanac_format::graph::{ExportRow, FileId, Role, SymbolId};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::policy::Policy;
use super::value::{Meaning, Space, Value};
use super::world::{Family, World};
use super::{DeclRef, Evaluator};
use crate::facts::{Decl, DeclId, Flags, SymbolIndex};

/// Bounds the modules below one import, since each may be exported under many paths.
const MAX_MODULES: usize = 2_000;
/// The names that a glob brings from a module with more members are listed there alone.
const FEW_MEMBERS: usize = 64;

/// A module as others import it.
pub struct Offer {
    pub specifier: String,
    /// Sorted, so the module itself comes first.
    names: Vec<Export>,
}

struct Export {
    name: Box<str>,
    symbol: SymbolId,
    value_type: Option<SymbolId>,
}

impl Offer {
    pub fn rows(&self) -> impl Iterator<Item = ExportRow<'_>> {
        let module = &self.specifier;
        self.names.iter().map(move |it| ExportRow {
            module,
            name: &it.name,
            symbol: it.symbol,
            value_type: it.value_type,
        })
    }
}

/// A file that others can import.
pub struct Entry {
    specifier: String,
    file: FileId,
    /// A position among the world's.
    family: usize,
}

impl Entry {
    pub fn offers<'a>(&self, world: &'a World<'a>) -> Vec<Offer> {
        let root = DeclRef { file: self.file, decl: DeclId::ROOT };
        Evaluator::of(world, &world.families()[self.family]).offers(self.specifier.clone(), root)
    }

    pub fn problem(&self, offers: &[Offer]) -> Option<(FileId, &'static str)> {
        (offers.len() == MAX_MODULES).then_some((self.file, "exports more modules than are listed"))
    }
}

fn is_offered(role: Role) -> bool {
    matches!(role, Role::Implementation | Role::Generated)
}

/// Of two that offer one module, the first counts.
pub fn entries(world: &World) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (family, Family { modules, .. }) in world.families().iter().enumerate() {
        let offered = modules.offered().into_iter();
        entries.extend(offered.map(|(specifier, file)| Entry { specifier, file, family }));
    }
    entries.retain(|it| is_offered(world.project.role(it.file)));
    entries
        .sort_by(|left, right| (&left.specifier, left.file).cmp(&(&right.specifier, right.file)));
    entries
}

/// Sorted by specifier. Also gives the files that offer more than is listed.
pub fn find<'a>(world: &'a World<'a>) -> (Vec<Offer>, Vec<(FileId, &'static str)>) {
    let entries = entries(world);
    let found: Vec<_> = entries.par_iter().map(|entry| entry.offers(world)).collect();
    let problems =
        entries.iter().zip(&found).filter_map(|(it, offers)| it.problem(offers)).collect();
    let mut offers: Vec<_> = found.into_iter().flatten().collect();
    offers.sort_by(|left, right| left.specifier.cmp(&right.specifier));
    offers.dedup_by(|later, earlier| later.specifier == earlier.specifier);
    (offers, problems)
}

impl<'a> Evaluator<'a> {
    /// A module, and those that can only be reached as its members.
    fn offers(&mut self, specifier: String, root: DeclRef) -> Vec<Offer> {
        let has_inner_modules = self.rules.has(Policy::InnerModules);
        let mut modules = vec![(specifier, vec![root])];
        let mut offers = Vec::new();
        while let Some((specifier, path)) =
            modules.get(offers.len()).filter(|_| offers.len() < MAX_MODULES).cloned()
        {
            let module = path[path.len() - 1];
            let itself = self.project.symbol_of(module);
            let symbol =
                itself.unwrap_or_else(|| self.project.symbol_id(module.file, SymbolIndex::FILE));
            let mut names = vec![Export { name: Box::default(), symbol, value_type: None }];
            let large = self.large_source(module);
            names.extend(large.iter().map(|(_, specifier)| Export {
                name: format!("{}{specifier}", ExportRow::REST).into(),
                symbol,
                value_type: None,
            }));
            for name in self.names_in(module, large.map(|(source, _)| source)) {
                self.refuel();
                let as_type = self.module_member(module, name, Space::Type, module.file).value;
                if let Value::Module(inner) = as_type
                    && has_inner_modules
                    && !path.contains(&inner)
                {
                    modules.push((format!("{specifier}.{name}"), [&path[..], &[inner]].concat()));
                }
                let meaning = self.module_member(module, name, Space::Value, module.file);
                names.extend(self.export(name, meaning));
            }
            offers.push(Offer { specifier, names });
        }
        offers
    }

    /// The first large module that a glob takes from, with its specifier. With only one such, no
    /// name is in doubt between two.
    fn large_source(&mut self, module: DeclRef) -> Option<(DeclRef, String)> {
        let project = self.project;
        let globs = project.members_named(module, Decl::GLOB);
        globs.filter(|&glob| !project.decl(glob).flags.has(Flags::PRIVATE)).find_map(|glob| {
            self.refuel();
            let Value::Module(source) = self.declared(glob, Space::Type).value else { return None };
            project.members(source).nth(FEW_MEMBERS)?;
            let specifier = self.family.modules.specifier(source.file)?;
            (source != module && is_offered(project.role(source.file)))
                .then_some((source, specifier))
        })
    }

    /// What a module declares or gets from globs, sorted. The module `except` adds nothing.
    pub(super) fn names_in(&mut self, module: DeclRef, except: Option<DeclRef>) -> Vec<&'a str> {
        let project = self.project;
        let package = self
            .family
            .modules
            .package_files(module.file)
            .iter()
            .filter(|&&file| file != module.file);
        let mut sources: Vec<_> =
            package.map(|&file| DeclRef { file, decl: DeclId::ROOT }).collect();
        sources.retain(|source| project.role(source.file) != Role::Test);
        sources.push(module);
        let mut names =
            if self.rules.has(Policy::DefaultExports) { vec!["default"] } else { Vec::new() };
        let mut seen: FxHashSet<_> = sources.iter().copied().chain(except).collect();
        for next in 0.. {
            let Some(&source) = sources.get(next) else { break };
            for member in project
                .members(source)
                .filter(|&member| !project.decl(member).flags.has(Flags::PRIVATE))
            {
                match project.name(member) {
                    Decl::GLOB | Decl::WHOLE_MODULE => {
                        self.refuel();
                        let more = match self.declared(member, Space::Type).value {
                            Value::Module(more) | Value::Function(more, _) => Some(more),
                            object => object.holder(),
                        };
                        sources.extend(more.filter(|&more| seen.insert(more)));
                    }
                    name if !name.is_empty() && self.is_public(project.symbol_of(member)) => {
                        names.push(name)
                    }
                    _ => {}
                }
            }
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Only a compiler keeps others from naming what is private.
    fn is_public(&self, symbol: Option<SymbolId>) -> bool {
        !self.rules.has(Policy::EnforcedPrivacy)
            || symbol.is_none_or(|symbol| self.project.symbol(symbol).exported)
    }

    fn export(&mut self, name: &str, meaning: Meaning<'a>) -> Option<Export> {
        let project = self.project;
        let meaning = self.whole(meaning);
        let (defined, value) = match *self.alternatives(meaning.value).last()? {
            Value::Module(_) => return None,
            Value::Function(function, _) => (Some(function), self.value_of(function)),
            Value::Type(decl, _) => (Some(decl), Value::Unknown),
            value => (None, value),
        };
        let symbol =
            defined.into_iter().chain(meaning.decl).find_map(|decl| project.symbol_of(decl))?;
        let value_type = value.holder().and_then(|decl| project.symbol_of(decl));
        Some(Export { name: name.into(), symbol, value_type })
    }
}
