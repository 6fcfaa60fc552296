//! The indexes over all files that evaluation reads.

use almanac_format::graph::{FileId, Language, SymbolId, SymbolKind};
use almanac_format::paths::ancestors;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::namespaces::Namespaces;
use super::policy::Policy;
use super::registry::Registry;
use super::{DeclRef, Located, Modules, Project, Rules};
use crate::facts::{DeclId, DeclKind, Flags, Key};
use crate::framework::{Catalogue, Injection, Settings};

/// The index of a module that has many globs.
#[derive(Default)]
pub(crate) struct Barrel<'a> {
    /// The globs that may bring each name, in order.
    pub(crate) by_name: FxHashMap<&'a str, Vec<DeclRef>>,
    /// Those of a library.
    pub(crate) external: Vec<DeclRef>,
}

/// With more methods of one name than this, a list of them all is noise.
pub const MAX_GUESSES: usize = 4;
/// Each use of a setting is looked up in all modules of settings. An application has a few.
const MAX_SETTINGS_MODULES: usize = 64;

pub struct World<'a> {
    pub project: &'a Project<'a>,
    families: Vec<Family<'a>>,
    /// What adds members to each type from outside it.
    extensions: FxHashMap<DeclRef, Vec<DeclRef>>,
    /// The members of those extensions, by type and name. A Go type may have one in each of a
    /// hundred files.
    added_members: FxHashMap<(DeclRef, &'a str), Vec<DeclRef>>,
    /// For each later part of a type that is declared in several, the first.
    pub(crate) first_parts: FxHashMap<DeclRef, DeclRef>,
    /// The extensions of library types and of type parameters.
    pub foreign_extensions: Vec<DeclRef>,
    pub(crate) barrels: FxHashMap<DeclRef, Barrel<'a>>,
    pub(crate) registry: Registry<'a>,
    /// The manifests of packages, sorted by folder.
    pub manifests: Vec<FileId>,
    pub providers: Providers,
}

/// The functions whose results a framework hands to the parameters of their names.
#[derive(Default)]
pub struct Providers {
    pub injection: Option<&'static Injection>,
    pub all: FxHashSet<DeclRef>,
    /// By their class or module, then by name.
    pub by_scope: FxHashMap<DeclRef, FxHashMap<String, DeclRef>>,
    pub automatic: FxHashMap<DeclRef, Vec<DeclRef>>,
    /// Those of modules that only something else can make visible.
    pub of_plugins: FxHashMap<String, Vec<DeclRef>>,
}

/// Languages whose files can import each other.
pub struct Family<'a> {
    pub rules: &'static Rules,
    pub modules: Box<dyn Modules + 'a>,
    pub files: Vec<FileId>,
    /// By the name of every member.
    pub members: FxHashMap<&'a str, Members>,
    pub globals: FxHashMap<&'a str, Vec<DeclRef>>,
    pub namespaces: Namespaces<'a>,
    pub catalogue: Catalogue,
    /// The modules whose constants a framework reads as its settings.
    pub settings: Vec<FileId>,
}

/// The members that share a name.
#[derive(Default)]
pub struct Members {
    pub methods: Vec<SymbolId>,
    /// Fields, properties and the like.
    pub others: Vec<SymbolId>,
    /// Whether a module has one, which only a value of unknown type could be.
    pub is_exported: bool,
}

impl<'a> World<'a> {
    /// It knows of no extension yet.
    pub fn new(project: &'a Project<'a>, languages: &[&'static Rules]) -> Self {
        let families = languages.par_iter().map(|rules| Family::new(project, rules)).collect();
        let registry = Registry::new(project);
        let (extensions, added_members, foreign_extensions, barrels) = Default::default();
        let texts = project.written_in(&[Language::Text]);
        let mut manifests: Vec<_> =
            texts.filter(|&file| project.facts(file).package().is_some()).collect();
        manifests.sort_by_key(|&file| project.folder(file));
        let providers = Providers::default();
        Self {
            project,
            families,
            extensions,
            added_members,
            first_parts: FxHashMap::default(),
            foreign_extensions,
            barrels,
            registry,
            manifests,
            providers,
        }
    }

    /// The nearest manifest above a file.
    pub fn package_of(&self, file: FileId) -> Option<FileId> {
        ancestors(self.project.folder(file)).find_map(|folder| {
            let first = self.manifests.partition_point(|&it| self.project.folder(it) < folder);
            self.manifests.get(first).copied().filter(|&it| self.project.folder(it) == folder)
        })
    }

    pub(super) fn extend(&mut self, target: DeclRef, extension: DeclRef) {
        self.extensions.entry(target).or_default().push(extension);
        for member in self.project.members(extension) {
            self.added_members.entry((target, self.project.name(member))).or_default().push(member);
        }
    }

    pub fn families(&self) -> &[Family<'a>] {
        &self.families
    }

    pub fn family(&self, file: FileId) -> Option<&Family<'a>> {
        let language = self.project.embedded(file).unwrap_or(self.project.language(file));
        self.families.iter().find(|family| family.rules.languages.contains(&language))
    }

    pub fn extensions(&self, of: DeclRef) -> &[DeclRef] {
        self.extensions.get(&of).map_or(&[], Vec::as_slice)
    }

    pub fn added_members(&self, of: DeclRef, name: &'a str) -> &[DeclRef] {
        self.added_members.get(&(of, name)).map_or(&[], Vec::as_slice)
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
            let mut members: FxHashMap<_, Members> = FxHashMap::default();
            for (file, facts) in files.iter().map(|&file| (file, project.facts(file))) {
                // In a static language, a value is never a module.
                let is_member = |owner| match facts.decl(owner).kind {
                    DeclKind::Namespace => false,
                    DeclKind::Block => !rules.has(Policy::Namespaces),
                    _ => owner != DeclId::ROOT || !rules.has(Policy::ClosedTypes),
                };
                for (id, decl) in (0..).map(DeclId).zip(&facts.decls) {
                    if !decl.owner.is_some_and(is_member) && !decl.flags.has(Flags::EXTENDS) {
                        continue;
                    }
                    let named = members.entry(facts.text(decl.name)).or_default();
                    let is_method = decl.symbol.is_some_and(|symbol| {
                        facts.symbols[symbol.index()].kind == SymbolKind::Method
                    });
                    let symbol = project.target_of(DeclRef { file, decl: id });
                    match decl.owner {
                        Some(DeclId::ROOT) => named.is_exported = true,
                        _ if is_method || decl.flags.has(Flags::EXTENDS) => {
                            named.methods.extend(symbol)
                        }
                        _ => named
                            .others
                            .extend(symbol.filter(|symbol| named.others.last() != Some(symbol))),
                    }
                }
            }
            members
        };
        let (modules, members) = rayon::join(|| (rules.modules)(project), index_members);
        let mut globals: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &file in files.iter().filter(|_| !rules.global_objects.is_empty()) {
            let decls = (0..).map(DeclId).zip(&project.facts(file).decls);
            for (decl, _) in decls.filter(|(_, decl)| decl.flags.has(Flags::GLOBAL)) {
                let global = DeclRef { file, decl };
                globals.entry(project.name(global)).or_default().push(global);
            }
        }
        let catalogue = Catalogue::new(rules.frameworks);
        let namespaces =
            Namespaces::new(project, if rules.has(Policy::Namespaces) { &files } else { &[] });
        let settings = Vec::new();
        let mut family =
            Self { rules, modules, files, members, globals, namespaces, catalogue, settings };
        for settings in rules.frameworks.iter().filter_map(|framework| framework.settings) {
            family.find_settings(project, settings);
        }
        family
    }

    /// Those that the environment names come first.
    fn find_settings(&mut self, project: &Project, settings: Settings) {
        let named = self.files.iter().flat_map(|&file| {
            let set = project.facts(file).settings(Key::Environment);
            set.filter(|&(name, _)| name == settings.variable)
                .map(move |(_, module)| (file, module))
        });
        let named = named.filter_map(|(file, module)| match self.modules.locate(file, module) {
            Located::Module(module) => Some(module.file),
            _ => None,
        });
        let is_marked = |&file: &FileId| {
            !project.facts(file).members_named(DeclId::ROOT, settings.marker).is_empty()
        };
        let mut seen = FxHashSet::default();
        let all = named.chain(self.files.iter().copied().filter(is_marked));
        self.settings = all.filter(|&file| seen.insert(file)).take(MAX_SETTINGS_MODULES).collect();
    }
}
