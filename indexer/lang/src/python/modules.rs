//! Finds Python modules, from source roots that manifests name or that the layout implies.

use almanac_format::graph::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::word_set::WordSet;
use almanac_format::paths::{ancestors, file_name, folder_of, join};
use almanac_resolve::facts::Key;
use almanac_resolve::{Located, Modules, Project};

/// Modules of the standard library whose names repositories often use for their own.
static STANDARD_MODULES: WordSet = WordSet::new(
    "abc argparse array ast asyncio base64 calendar code collections concurrent configparser \
     contextlib copy csv dataclasses datetime decimal email enum functools glob gzip hashlib html \
     http importlib inspect io itertools json locale logging math numbers operator os pathlib \
     pickle platform queue random re secrets select shutil signal socket ssl stat statistics \
     string subprocess sys tempfile threading time token traceback types typing unittest urllib \
     uuid warnings xml",
);

pub(super) fn is_standard(module: &str) -> bool {
    let top = module.split('.').next().unwrap_or(module);
    STANDARD_MODULES.contains(top)
}

struct Roots<'a> {
    project: &'a Project<'a>,
    /// Folders from which any file of the repository can import, by the top-level names that they
    /// hold.
    shared: FxHashMap<&'a str, Vec<&'a str>>,
    /// Folders with an `__init__.py`, other than the root.
    packages: FxHashSet<&'a str>,
}

pub fn index<'a>(project: &'a Project<'a>) -> Box<dyn Modules + 'a> {
    let mut roots = vec![String::new(), "src".to_owned(), "lib".to_owned()];
    for (file, facts) in project.indexed() {
        if matches!(
            file_name(project.path(file)),
            "pyproject.toml" | "setup.cfg" | "setup.py" | "manage.py"
        ) {
            let named = facts.settings(Key::SourceRoot).map(|(_, root)| root);
            roots.extend(
                named
                    .chain([".", "src", "lib"])
                    .filter_map(|root| join(project.folder(file), root)),
            );
        }
    }
    roots.sort();
    let is_root = |folder: &&str| roots.binary_search_by(|root| root.as_str().cmp(folder)).is_ok();
    let paths = project.written_in(super::RULES.languages).map(|file| project.path(file));
    let packages: FxHashSet<_> =
        paths.filter_map(|path| path.strip_suffix("/__init__.py")).collect();
    let mut shared: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for file in project.written_in(super::RULES.languages) {
        let path = project.path(file);
        for root in ancestors(folder_of(path)).filter(is_root) {
            let top = path[root.len()..]
                .trim_start_matches('/')
                .split(['/', '.'])
                .next()
                .unwrap_or_default();
            let known = shared.entry(top).or_default();
            if !known.contains(&root) && !packages.contains(root) {
                known.push(root);
            }
        }
    }
    Box::new(Roots { project, shared, packages })
}

impl<'a> Roots<'a> {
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
    /// the shared roots.
    fn absolute(&self, from: FileId, dotted: &str) -> Located<'a> {
        if is_standard(dotted) {
            return Located::External;
        }
        let top = dotted.split('.').next().unwrap_or(dotted);
        let folder = self.project.folder(from);
        // A folder inside a package is part of it even without an `__init__.py`, unless the file is
        // a script in it.
        let inside = ancestors(folder).filter(|folder| self.packages.contains(folder)).last();
        let near = ancestors(folder).filter(|&above| {
            let is_outside = inside.is_none_or(|package| above.len() < package.len());
            is_outside || above == folder && !self.packages.contains(above)
        });
        let shared = self.shared.get(top).into_iter().flatten().copied();
        let mut fallback = Located::External;
        for root in near.chain(shared) {
            match (self.module_at(root, top), self.module_at(root, dotted)) {
                // `redis.py` that imports `redis` means the library.
                (Some(Located::Module(first)), _)
                    if first.file == from && !self.project.path(from).ends_with("__init__.py") => {}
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

    fn holds_python(&self, located: Located) -> bool {
        matches!(located, Located::Folder(folder) if self.project.below(folder).any(|path| path.ends_with(".py")))
    }
}

impl Modules for Roots<'_> {
    fn offered(&self) -> Vec<(String, FileId)> {
        let dotted = |file| {
            let path = self.project.path(file);
            let mut below = ancestors(folder_of(path))
                .map(|root| (root, path[root.len()..].trim_start_matches('/')));
            let (_, inside) = below.find(|(root, inside)| {
                let roots = inside.split(['/', '.']).next().and_then(|top| self.shared.get(top));
                roots.is_some_and(|roots| roots.contains(root))
            })?;
            Some((inside.rsplit_once('.')?.0.trim_end_matches("/__init__").replace('/', "."), file))
        };
        self.project.written_in(super::RULES.languages).filter_map(dotted).collect()
    }

    fn locate(&self, from: FileId, specifier: &str) -> Located<'_> {
        let dotted = specifier.trim_start_matches('.');
        let Some(up) = (specifier.len() - dotted.len()).checked_sub(1) else {
            return self.absolute(from, dotted);
        };
        let folder = ancestors(self.project.folder(from)).nth(up);
        folder.and_then(|folder| self.module_at(folder, dotted)).unwrap_or(Located::Missing)
    }

    fn submodule(&self, of: Located, name: &str) -> Option<Located<'_>> {
        match of {
            Located::Folder(folder) => self.module_at(folder, name),
            Located::Module(module) if self.project.path(module.file).contains("__init__.py") => {
                self.module_at(self.project.folder(module.file), name)
            }
            _ => None,
        }
    }

    fn glob_passes(&self, from: FileId, name: &str) -> bool {
        let mut listed = self.project.facts(from).settings(Key::Export).peekable();
        if listed.peek().is_some() {
            listed.any(|(listed, _)| listed == name)
        } else {
            !name.starts_with('_')
        }
    }
}
