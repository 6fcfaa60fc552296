//! Finds Python's modules.

use almanac_format::graph::{EdgeKind, FileId, Role};
use almanac_format::paths::{ancestors, file_name, join};
use almanac_resolve::facts::{Decl, FileFacts, Key, SymbolIndex};
use almanac_resolve::{Located, Modules, Project, unordered};
use rustc_hash::FxHashSet;

use super::roots::{Roots, top_name};
use super::standard::{can_be_shadowed, is_standard};

/// An `__init__.py` that calls one of these shares its package with other roots.
const EXTENDING: [&str; 2] = ["extend_path", "declare_namespace"];

struct Finder<'a> {
    project: &'a Project<'a>,
    roots: Roots<'a>,
    /// Each name that the path of an import starts with.
    imported: FxHashSet<&'a str>,
}

pub(super) fn index<'a>(project: &'a Project<'a>) -> Box<dyn Modules + 'a> {
    let files = project.written_in(super::RULES.languages);
    let imported = files.flat_map(|file| imports(project.facts(file))).map(top_name).collect();
    Box::new(Finder { project, roots: Roots::new(project), imported })
}

/// A file's imports, as they are written.
fn imports(facts: &FileFacts) -> impl Iterator<Item = &str> {
    let sites = facts.sites.iter().take_while(|site| site.from == SymbolIndex::FILE);
    sites.filter(|site| site.kind == EdgeKind::Import).map(|site| facts.text(site.name))
}

impl<'a> Finder<'a> {
    fn module_at(&self, folder: &str, dotted: &str) -> Option<Located<'a>> {
        let path = join(folder, &dotted.replace('.', "/"))?;
        let candidates = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"].into_iter();
        let mut candidates =
            candidates.filter(|ending| !dotted.is_empty() || ending.starts_with('/'));
        let file = candidates.find_map(|ending| {
            self.project.file(format!("{path}{ending}").trim_start_matches('/'))
        });
        file.map(Located::file).or_else(|| self.project.existing_folder(&path).map(Located::Folder))
    }

    /// As when the file or a test near it is run: the folders above it that are no packages, then
    /// the roots.
    fn absolute(&self, from: FileId, dotted: &str) -> Located<'a> {
        if is_standard(dotted) {
            return self.beside_script(from, dotted).unwrap_or(Located::External);
        }
        if let Some(found) = self.moved(dotted) {
            return found;
        }
        let top = top_name(dotted);
        let folder = self.project.folder(from);
        let packages = &self.roots.packages;
        // A folder inside a package is part of it even without an `__init__.py`, unless the file is
        // a script in it.
        let inside = ancestors(folder).filter(|folder| packages.contains(folder)).last();
        let near = ancestors(folder).filter(|&above| {
            let is_outside = inside.is_none_or(|package| above.len() < package.len());
            is_outside || above == folder && !packages.contains(above)
        });
        let near = near.map(|root| (root, true));
        let shared = std::iter::once_with(|| self.roots.holding(top, folder)).flatten();
        let mut fallback = Located::External;
        for (root, is_near) in near.chain(shared.map(|root| (root, false))) {
            match (self.module_at(root, top), self.module_at(root, dotted)) {
                // `redis.py` that imports `redis` means the library.
                (Some(Located::Module(first)), _)
                    if first.file == from && !self.project.path(from).ends_with("__init__.py") => {}
                (Some(Located::Module(first)), _)
                    if !is_near && self.is_fixture(first.file, from) => {}
                (_, Some(found @ Located::Module(_))) => return found,
                (_, Some(found)) if fallback == Located::External && self.holds_python(found) => {
                    fallback = found
                }
                (Some(Located::Module(_)), None) if fallback == Located::External => {
                    fallback = Located::Missing
                }
                _ => {}
            }
        }
        fallback
    }

    /// A project among the tests is not installed where the product runs.
    fn is_fixture(&self, module: FileId, user: FileId) -> bool {
        self.project.role(module) == Role::Test && self.project.role(user) != Role::Test
    }

    /// A script's own folder comes before the standard library. A file is no script if it is
    /// imported through a folder above it.
    fn beside_script(&self, from: FileId, dotted: &str) -> Option<Located<'a>> {
        let folder = self.project.folder(from);
        let Located::Module(shadow) = self.module_at(folder, top_name(dotted))? else {
            return None;
        };
        let is_package =
            |it: &str| self.roots.packages.contains(it) || self.imported.contains(file_name(it));
        let is_script = !ancestors(folder).any(|it| !it.is_empty() && is_package(it))
            && self.module_at(folder, "").is_none_or(|it| matches!(it, Located::Folder(_)))
            && !imports(self.project.facts(from)).any(|import| import.starts_with('.'));
        let is_shadowed = is_script && shadow.file != from && can_be_shadowed(dotted);
        self.module_at(folder, dotted).filter(|_| is_shadowed)
    }

    fn moved(&self, dotted: &str) -> Option<Located<'a>> {
        let ends = dotted.match_indices('.').map(|(at, _)| at).chain([dotted.len()]);
        ends.rev().find_map(|end| {
            let folder = self.roots.moved.get(&dotted[..end])?;
            self.module_at(folder, dotted[end..].trim_start_matches('.'))
        })
    }

    /// A module of a namespace package, of which any root may hold a part.
    fn in_namespace(&self, folder: &str, dotted: &str) -> Option<Located<'a>> {
        self.module_at(folder, dotted).or_else(|| {
            let (_, inside) = self.roots.split(folder).filter(|it| !it.1.is_empty())?;
            let mut roots = self.roots.holding(top_name(inside), folder).into_iter();
            roots.find_map(|root| self.module_at(&join(root, inside)?, dotted))
        })
    }

    fn is_extended(&self, init: FileId) -> bool {
        let facts = self.project.facts(init);
        facts.sites.iter().any(|site| EXTENDING.contains(&facts.text(site.name)))
    }

    fn holds_python(&self, located: Located) -> bool {
        let Located::Folder(folder) = located else { return false };
        self.project.below(folder).any(|path| path.ends_with(".py"))
    }
}

impl Modules for Finder<'_> {
    fn digest(&self) -> Option<u64> {
        Some(unordered(self.imported.iter()))
    }

    fn take_in(&mut self, file: FileId, before: &FileFacts) -> bool {
        imports(before).eq(imports(self.project.facts(file)))
    }

    fn specifier(&self, module: FileId) -> Option<String> {
        let (_, inside) = self.roots.split(self.project.path(module))?;
        let (stem, _) = inside.rsplit_once('.').filter(|it| it.1.starts_with("py"))?;
        Some(stem.trim_end_matches("/__init__").replace('/', "."))
    }

    fn offered(&self) -> Vec<(String, FileId)> {
        let files = self.project.written_in(super::RULES.languages);
        files.filter_map(|file| Some((self.specifier(file)?, file))).collect()
    }

    fn locate(&self, from: FileId, specifier: &str) -> Located<'_> {
        let dotted = specifier.trim_start_matches('.');
        let Some(up) = (specifier.len() - dotted.len()).checked_sub(1) else {
            return self.absolute(from, dotted);
        };
        let found = ancestors(self.project.folder(from)).nth(up).and_then(|folder| {
            if self.roots.packages.contains(folder) {
                self.module_at(folder, dotted)
            } else {
                self.in_namespace(folder, dotted)
            }
        });
        found.unwrap_or(Located::Missing)
    }

    fn submodule(&self, of: Located, name: &str) -> Option<Located<'_>> {
        match of {
            Located::Folder(folder) => self.in_namespace(folder, name),
            Located::Module(module) if self.project.path(module.file).contains("__init__.py") => {
                let folder = self.project.folder(module.file);
                self.module_at(folder, name).or_else(|| {
                    self.in_namespace(folder, name).filter(|_| self.is_extended(module.file))
                })
            }
            _ => None,
        }
    }

    fn glob_passes(&self, from: FileId, name: &str) -> bool {
        let mut listed = self.project.facts(from).settings(Key::Export).peekable();
        let is_public = !name.starts_with('_');
        if listed.peek().is_some() {
            listed.any(|(listed, _)| listed == name || listed == Decl::GLOB && is_public)
        } else {
            is_public
        }
    }
}
