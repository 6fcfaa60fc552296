//! Which package of the repository a name means, and what its `exports` say.

use almanac_format::graph::{FileId, Role};
use almanac_format::paths::{ancestors, file_name, join};
use almanac_resolve::Project;
use almanac_resolve::facts::Key;
use rustc_hash::FxHashMap;

use super::patterns::{best, capture};
use crate::globs::Globs;

const WORKSPACE_FILES: [&str; 3] = ["package.json", "pnpm-workspace.yaml", "lerna.json"];
/// With one of these, a package is bundled for several platforms.
const NATIVE: [&str; 3] = ["react-native", "react-native-web", "expo"];

/// A package is its `package.json`.
pub(super) struct Packages<'a> {
    project: &'a Project<'a>,
    by_folder: FxHashMap<&'a str, FileId>,
    /// Of several, the one nearest the root.
    by_name: FxHashMap<&'a str, FileId>,
    /// By the folder of a workspace and the name of a member.
    members: FxHashMap<(&'a str, &'a str), FileId>,
    /// By a package and the name of a dependency: where that comes from.
    dependencies: FxHashMap<(FileId, &'a str), (Key, &'a str)>,
}

impl<'a> Packages<'a> {
    pub(super) fn new(project: &'a Project<'a>) -> Self {
        let (by_folder, by_name, members, dependencies) = Default::default();
        let mut packages = Self { project, by_folder, by_name, members, dependencies };
        let mut manifests: Vec<_> = project
            .indexed()
            .filter(|&(file, _)| WORKSPACE_FILES.contains(&file_name(project.path(file))))
            .collect();
        let mut workspaces = FxHashMap::default();
        for &(file, facts) in &manifests {
            let patterns: Vec<_> = facts.settings(Key::Member).map(|(_, it)| it).collect();
            let folder = project.folder(file);
            let excluded = patterns.iter().filter_map(|pattern| pattern.strip_prefix('!'));
            if !patterns.is_empty() {
                workspaces
                    .insert(folder, (Globs::new(folder, &patterns), Globs::new(folder, excluded)));
            }
        }
        manifests.retain(|&(file, _)| project.path(file).ends_with("package.json"));
        manifests.sort_by_key(|&(file, _)| project.path(file).matches('/').count());
        for (file, facts) in manifests {
            let folder = project.folder(file);
            let name = facts.package().unwrap_or_default();
            packages.by_folder.insert(folder, file);
            packages.by_name.entry(name).or_insert(file);
            for root in ancestors(folder) {
                let Some((listed, excluded)) = workspaces.get(root) else { continue };
                if listed.matches(folder) && !excluded.matches(folder) {
                    packages.members.entry((root, name)).or_insert(file);
                }
            }
            for key in [Key::Dependency, Key::SharedDependency, Key::LocalDependency] {
                let all = facts.settings(key).map(|(name, value)| ((file, name), (key, value)));
                packages.dependencies.extend(all);
            }
        }
        packages
    }

    pub(super) fn at(&self, folder: &str) -> Option<FileId> {
        self.by_folder.get(folder).copied()
    }

    /// Nearest first.
    fn above(&self, file: FileId) -> impl Iterator<Item = FileId> {
        ancestors(self.project.folder(file)).filter_map(|folder| self.at(folder))
    }

    pub(super) fn around(&self, file: FileId) -> Option<FileId> {
        self.above(file).next()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = FileId> {
        self.by_folder.values().copied()
    }

    pub(super) fn named(&self) -> impl Iterator<Item = FileId> {
        self.by_name.values().copied()
    }

    pub(super) fn depends_on(&self, package: FileId, name: &str) -> bool {
        self.dependencies.contains_key(&(package, name))
    }

    pub(super) fn is_native(&self, file: FileId) -> bool {
        self.above(file).any(|package| NATIVE.iter().any(|name| self.depends_on(package, name)))
    }

    /// The package that is installed under a name where `from` is, if it is the repository's.
    pub(super) fn visible(&self, from: FileId, name: &str) -> Option<FileId> {
        let member = |name| {
            let mut folders = ancestors(self.project.folder(from));
            folders.find_map(|folder| self.members.get(&(folder, name))).copied()
        };
        for package in self.above(from) {
            if self.project.facts(package).package() == Some(name) {
                return Some(package);
            }
            match self.dependencies.get(&(package, name)) {
                Some(&(Key::LocalDependency, folder)) => {
                    return self.at(&join(self.project.folder(package), folder)?);
                }
                Some(&(Key::SharedDependency, real)) => {
                    return member(real).or(self.by_name.get(real).copied());
                }
                Some(&(_, real)) => return member(real),
                None => {}
            }
        }
        // Nothing declares it, so another tool links it. None links a fixture.
        let is_fixture = |&it: &FileId| matches!(self.project.role(it), Role::Test | Role::Data);
        member(name).or(self.by_name.get(name).copied().filter(|it| !is_fixture(it)))
    }

    /// What a package's `exports` or `imports` give for a specifier: first where all conditions
    /// hold, then the others, since only they may be in the repository.
    pub(super) fn targets(
        &self,
        package: FileId,
        key: Key,
        specifier: &str,
        holds: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let listed = || self.project.facts(package).settings(key);
        let Some(pattern) = best(listed().map(|(pattern, _)| pattern), specifier) else {
            return Vec::new();
        };
        let captured = capture(pattern, specifier).unwrap_or_default();
        let mut entries: Vec<_> = listed().filter(|&(it, _)| it == pattern).collect();
        entries.sort_by_key(|(_, lines)| !lines.lines().skip(1).all(&holds));
        let targets = entries.into_iter().filter_map(|(_, lines)| lines.lines().next());
        targets.filter(|it| !it.is_empty()).map(|target| target.replace('*', captured)).collect()
    }
}

/// The name of a package and the path inside it.
pub(super) fn split_package(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at))
}
