//! Finds Go packages by their whole import path.

use std::sync::OnceLock;

use almanac_format::graph::{EdgeKind, FileId};
use almanac_format::paths::{ancestors, join};
use almanac_resolve::facts::{DeclId, DeclKind, FileFacts, Key, SymbolIndex};
use almanac_resolve::{DeclRef, Located, Modules, Project, prefer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::module_files::ModuleFiles;
use super::platforms;

#[derive(Default)]
struct Package<'a> {
    files: Vec<FileId>,
    facts: Vec<&'a FileFacts>,
    /// Made when first asked for, since an edit touches few packages.
    members: OnceLock<FxHashMap<&'a str, Vec<DeclRef>>>,
}

impl Package<'_> {
    fn named(&self, name: &str) -> &[DeclRef] {
        let by_name = || {
            let mut named: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (&file, &facts) in self.files.iter().zip(&self.facts) {
                for &decl in facts.members(DeclId::ROOT) {
                    let name = facts.text(facts.decl(decl).name);
                    named.entry(name).or_default().push(DeclRef { file, decl });
                }
            }
            named
        };
        self.members.get_or_init(by_name).get(name).map_or(&[], Vec::as_slice)
    }
}

struct Packages<'a> {
    project: &'a Project<'a>,
    modules: ModuleFiles<'a>,
    packages: Vec<Package<'a>>,
    package_of: FxHashMap<FileId, usize>,
    /// A file of the package that importers of each folder get.
    importable: FxHashMap<&'a str, FileId>,
    importable_names: FxHashSet<&'a str>,
}

pub fn index<'a>(project: &'a Project<'a>) -> Box<dyn Modules + 'a> {
    let modules = ModuleFiles::new(project);
    let (packages, package_of, importable, importable_names) = Default::default();
    let mut index =
        Packages { project, modules, packages, package_of, importable, importable_names };
    let mut numbers = FxHashMap::default();
    for file in project.written_in(super::RULES.languages) {
        let facts = project.facts(file);
        let folder = project.folder(file);
        let name = facts.package().unwrap_or_default();
        let number = *numbers.entry((folder, name)).or_insert_with(|| {
            index.packages.push(Package::default());
            index.packages.len() - 1
        });
        index.package_of.insert(file, number);
        let package = &mut index.packages[number];
        package.files.push(file);
        package.facts.push(facts);
        if name != "main"
            && !project.path(file).ends_with("_test.go")
            && index.platforms(file) != Some("")
        {
            index.importable.entry(folder).or_insert(file);
            index.importable_names.insert(name);
        }
    }
    Box::new(index)
}

impl<'a> Packages<'a> {
    fn platforms(&self, file: FileId) -> Option<&'a str> {
        self.project.facts(file).settings(Key::Platforms).next().map(|(_, letters)| letters)
    }

    /// A file with no constraint is compiled on all.
    fn systems(&self, file: FileId) -> &'a str {
        self.platforms(file).unwrap_or(platforms::ALL)
    }

    fn package_in(&self, folder: &str) -> Option<Located<'a>> {
        self.importable.get(folder).map(|&file| Located::file(file))
    }
}

impl Modules for Packages<'_> {
    fn digest(&self) -> Option<u64> {
        Some(0)
    }

    fn take_in(&mut self, file: FileId, _: &FileFacts) -> bool {
        let Some(&number) = self.package_of.get(&file) else { return false };
        let package = &mut self.packages[number];
        package.facts = package.files.iter().map(|&file| self.project.facts(file)).collect();
        package.members.take();
        true
    }

    fn offered(&self) -> Vec<(String, FileId)> {
        let import_path = |(&folder, &file): (&&str, &FileId)| {
            let (module, root) = self.modules.around(folder)?;
            let path = join(module, &folder[root.len()..])?;
            path.split('/').all(|part| part != "internal").then_some((path, file))
        };
        self.importable.iter().filter_map(import_path).collect()
    }

    fn locate(&self, from: FileId, specifier: &str) -> Located<'_> {
        let here = self.project.folder(from);
        if specifier.starts_with('.') {
            return join(here, specifier)
                .and_then(|folder| self.package_in(&folder))
                .unwrap_or(Located::Missing);
        }
        let vendored = || {
            ancestors(here)
                .find_map(|it| self.package_in(&join(it, &format!("vendor/{specifier}"))?))
        };
        match self.modules.folder_of(here, specifier) {
            Some(folder) => self.package_in(&folder).or_else(vendored).unwrap_or(Located::Missing),
            None => vendored().unwrap_or(Located::External),
        }
    }

    /// A package whose name is not what its path suggests.
    fn implicit(&self, from: FileId, name: &str) -> Option<Located<'_>> {
        // Most names that get here are built in, and need no search.
        self.importable_names.get(name)?;
        let facts = self.project.facts(from);
        let imports = facts
            .sites
            .iter()
            .take_while(|site| site.from == SymbolIndex::FILE)
            .filter(|site| site.kind == EdgeKind::Import);
        imports.map(|site| self.locate(from, facts.text(site.name))).find(|located| {
            matches!(located, Located::Module(module) if self.project.facts(module.file).package() == Some(name))
        })
    }

    fn package_members(&self, of: FileId, name: &str, user: FileId) -> Option<Vec<DeclRef>> {
        let mut found = self.packages[*self.package_of.get(&of)?].named(name).to_vec();
        let shares = |twin: DeclRef, is_same: fn(&u8, &u8) -> bool| {
            self.systems(twin.file)
                .bytes()
                .any(|theirs| self.systems(user).bytes().any(|ours| is_same(&ours, &theirs)))
        };
        prefer(&mut found, |twin| shares(twin, u8::eq_ignore_ascii_case));
        // Each twin of a function is a callee. Twins of a type that differ by a tag would blur its
        // methods.
        prefer(&mut found, |twin| {
            self.project.facts(twin.file).decl(twin.decl).kind == DeclKind::Function
                || shares(twin, u8::eq)
        });
        Some(found)
    }

    fn has_twin(&self, file: FileId, name: &str) -> bool {
        let declarations =
            self.package_of.get(&file).map(|&number| self.packages[number].named(name));
        declarations.is_some_and(|all| all.iter().any(|twin| twin.file != file))
    }

    fn package_files(&self, of: FileId) -> &[FileId] {
        self.package_of.get(&of).map_or(&[], |&number| &self.packages[number].files)
    }
}
