//! The indexes over all files that evaluation reads.

use std::ptr;
use std::sync::{Arc, OnceLock};

use almanac_format::graph::{FileId, Language};
use almanac_format::paths::ancestors;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::Crowds;
use super::member_index::MemberIndex;
use super::namespaces::Namespaces;
use super::policy::Policy;
use super::registry::Registry;
use super::{DeclRef, Located, Modules, Project, Rules};
use crate::facts::{DeclId, DeclKind, FileFacts, Flags, Key};
use crate::framework::{Catalogue, Injection, Settings};

/// The index of a module that has many globs.
#[derive(Default)]
pub(crate) struct Barrel<'a> {
    /// The globs that may bring each name, in order.
    pub(crate) by_name: FxHashMap<&'a str, Vec<DeclRef>>,
    /// Those of a library.
    pub(crate) external: Vec<DeclRef>,
    /// What each glob reaches.
    pub(crate) sources: Vec<Vec<DeclRef>>,
}

/// An extension, and the type that it extends if that is in the repository.
pub type Extension = (DeclRef, Option<DeclRef>);

/// With more methods of one name than this, a list of them all is noise.
pub const MAX_GUESSES: usize = 4;
/// Each use of a setting is looked up in all modules of settings. An application has a few.
const MAX_SETTINGS_MODULES: usize = 64;

pub struct World<'a> {
    pub project: &'a Project<'a>,
    pub(crate) families: Vec<Family<'a>>,
    pub(crate) extensions: FxHashMap<DeclRef, Extended>,
    /// For each later part of a type that is declared in several, the first.
    pub(crate) first_parts: FxHashMap<DeclRef, DeclRef>,
    /// The extensions of library types and of type parameters.
    pub foreign_extensions: Vec<DeclRef>,
    pub(crate) barrels: FxHashMap<DeclRef, Barrel<'a>>,
    pub(crate) registry: Registry<'a>,
    /// The manifests of packages, sorted by folder.
    pub manifests: Vec<FileId>,
    pub providers: Providers,
    pub(crate) crowds: Arc<Crowds>,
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
    /// Whether those are in more than one language.
    pub is_mixed: bool,
    pub members: MemberIndex,
    pub globals: FxHashMap<&'a str, Vec<DeclRef>>,
    pub namespaces: Namespaces<'a>,
    pub catalogue: Catalogue,
    /// The modules whose constants a framework reads as its settings.
    pub settings: Vec<FileId>,
}

/// What is added to one type from outside it.
#[derive(Default)]
pub(crate) struct Extended {
    extensions: Vec<DeclRef>,
    /// Their members by name, once asked for. A Go type may have one in each of a hundred files.
    members: OnceLock<FxHashMap<Box<str>, Vec<DeclRef>>>,
}

impl<'a> World<'a> {
    pub fn of(project: &'a Project<'a>, languages: &[&'static Rules]) -> Self {
        Self::new(project, languages).complete(|world| world.all_extensions())
    }

    /// Adds the tables that take evaluation. `extensions` gives those of all files, in order.
    pub fn complete(self, extensions: impl FnOnce(&World) -> Vec<Extension>) -> Self {
        let world = self.with_barrels().with_extensions(extensions).with_providers();
        // Those so far were grouped without some of the tables.
        Self { crowds: Arc::default(), ..world }
    }

    pub fn new(project: &'a Project<'a>, languages: &[&'static Rules]) -> Self {
        let families = languages.par_iter().map(|rules| Family::new(project, rules, None, None));
        let texts = project.written_in(&[Language::Text]);
        let mut manifests: Vec<_> =
            texts.filter(|&file| project.facts(file).package().is_some()).collect();
        manifests.sort_by_key(|&file| project.folder(file));
        Self::of_families(project, families.collect(), manifests)
    }

    /// As [`Self::new`], after edits that have left all settings alone. `edits` has the facts that
    /// the files had before.
    pub fn edited(self, edits: &[(FileId, &FileFacts)]) -> Self {
        let project = self.project;
        let is_of = |family: &Family, file| self.family(file).is_some_and(|it| ptr::eq(it, family));
        let of_family = |family| Vec::from_iter(edits.iter().filter(|it| is_of(family, it.0)));
        let edits: Vec<_> = self.families.iter().map(of_family).collect();
        let renew = |(family, edits): (Family<'a>, Vec<&(FileId, &FileFacts)>)| {
            if edits.is_empty() {
                return family;
            }
            let Family { rules, mut modules, mut members, .. } = family;
            edits.iter().for_each(|it| members.replace(project, rules, it.0, it.1));
            let is_kept = edits.iter().all(|it| modules.take_in(it.0, it.1));
            Family::new(project, rules, is_kept.then_some(modules), Some(members))
        };
        let families = self.families.into_iter().zip(edits).map(renew).collect();
        Self::of_families(project, families, self.manifests)
    }

    fn of_families(
        project: &'a Project<'a>,
        families: Vec<Family<'a>>,
        manifests: Vec<FileId>,
    ) -> Self {
        let registry = Registry::new(project);
        let (extensions, foreign_extensions, barrels) = Default::default();
        let providers = Providers::default();
        Self {
            project,
            families,
            extensions,
            first_parts: FxHashMap::default(),
            foreign_extensions,
            barrels,
            registry,
            manifests,
            providers,
            crowds: Arc::default(),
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
        let extended = self.extensions.entry(target).or_default();
        extended.extensions.push(extension);
        extended.members.take();
    }

    pub fn families(&self) -> &[Family<'a>] {
        &self.families
    }

    pub fn family(&self, file: FileId) -> Option<&Family<'a>> {
        let language = self.project.embedded(file).unwrap_or(self.project.language(file));
        self.families.iter().find(|family| family.rules.languages.contains(&language))
    }

    pub fn extensions(&self, of: DeclRef) -> &[DeclRef] {
        self.extensions.get(&of).map_or(&[], |extended| &extended.extensions)
    }

    pub fn added_members(&self, of: DeclRef, name: &str) -> &[DeclRef] {
        let Some(Extended { extensions, members }) = self.extensions.get(&of) else { return &[] };
        let by_name = || {
            let mut named: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for member in extensions.iter().flat_map(|&it| self.project.members(it)) {
                named.entry(self.project.name(member).into()).or_default().push(member);
            }
            named
        };
        members.get_or_init(by_name).get(name).map_or(&[], Vec::as_slice)
    }

    pub fn decls_of_kind(
        &self,
        file: FileId,
        kind: DeclKind,
    ) -> impl Iterator<Item = DeclRef> + use<'a> {
        self.project.facts(file).of_kind(kind).map(move |decl| DeclRef { file, decl })
    }
}

impl<'a> Family<'a> {
    fn new(
        project: &'a Project<'a>,
        rules: &'static Rules,
        modules: Option<Box<dyn Modules + 'a>>,
        members: Option<MemberIndex>,
    ) -> Self {
        let files: Vec<_> = project.written_in(rules.languages).collect();
        let index_members = || members.unwrap_or_else(|| MemberIndex::new(project, rules, &files));
        let index_modules = || modules.unwrap_or_else(|| (rules.modules)(project));
        let (modules, members) = rayon::join(index_modules, index_members);
        let mut globals: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &file in files.iter().filter(|_| !rules.global_objects.is_empty()) {
            for decl in project.facts(file).flagged(Flags::GLOBAL) {
                let global = DeclRef { file, decl };
                globals.entry(project.name(global)).or_default().push(global);
            }
        }
        let catalogue = Catalogue::new(rules.frameworks);
        // A project's manifest may add to what all its files see.
        let speaks =
            |&file: &FileId| project.embedded(file).is_some_and(|it| rules.languages.contains(&it));
        let all = files.iter().copied().chain(project.written_in(&[Language::Text]).filter(speaks));
        let mut all = Vec::from_iter(all.take_while(|_| rules.has(Policy::Namespaces)));
        all.sort_unstable();
        let namespaces = Namespaces::new(project, &all);
        let settings = Vec::new();
        let is_mixed = files.iter().any(|&it| project.language(it) != project.language(files[0]));
        let mut family = Self {
            rules,
            modules,
            files,
            is_mixed,
            members,
            globals,
            namespaces,
            catalogue,
            settings,
        };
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
