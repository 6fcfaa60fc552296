//! The folders from which Python's modules are imported: those that manifests name, and those that
//! the layout implies.

use almanac_format::graph::FileId;
use almanac_format::paths::{ancestors, file_name, folder_of, join};
use almanac_resolve::Project;
use almanac_resolve::facts::Key;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::globs::is_within;

const PROJECT_FILES: [&str; 6] =
    ["pyproject.toml", "setup.cfg", "setup.py", "manage.py", "pytest.ini", "tox.ini"];
/// Where a project's modules are unless it says otherwise.
const USUAL: [&str; 3] = [".", "src", "lib"];
/// With more roots of one name that are as near as each other, the rest are not tried.
const MAX_TRIED: usize = 256;

pub(super) struct Roots<'a> {
    project: &'a Project<'a>,
    /// Each root, with the names of the projects that have it.
    owners: FxHashMap<String, Vec<String>>,
    /// By the top-level names that they hold, sorted.
    shared: FxHashMap<&'a str, Vec<&'a str>>,
    /// Packages that `package_dir` puts in a folder of another name.
    pub moved: FxHashMap<&'a str, String>,
    /// Folders with an `__init__.py`, other than the root.
    pub packages: FxHashSet<&'a str>,
    /// By the folder of a project: the names of those that it needs.
    needs: FxHashMap<&'a str, Vec<String>>,
}

impl<'a> Roots<'a> {
    pub(super) fn new(project: &'a Project<'a>) -> Self {
        let paths = || project.written_in(super::RULES.languages).map(|file| project.path(file));
        let packages = paths().filter_map(|path| path.strip_suffix("/__init__.py")).collect();
        let owners = ["", "src", "lib"].map(|root| (root.to_owned(), Vec::new()));
        let (shared, moved, needs) = Default::default();
        let owners = owners.into_iter().collect();
        let mut roots = Self { project, owners, shared, moved, packages, needs };
        for (file, _) in project.indexed() {
            if PROJECT_FILES.contains(&file_name(project.path(file))) {
                roots.add_project(file);
            }
        }
        for path in paths() {
            for root in ancestors(folder_of(path)) {
                if roots.owners.contains_key(root) && !roots.packages.contains(root) {
                    roots.shared.entry(top_name(&path[root.len()..])).or_default().push(root);
                }
            }
        }
        for known in roots.shared.values_mut() {
            known.sort_unstable_by(|one, other| one.split('/').cmp(other.split('/')));
            known.dedup();
        }
        roots
    }

    fn add_project(&mut self, manifest: FileId) {
        let facts = self.project.facts(manifest);
        let folder = self.project.folder(manifest);
        for (module, root) in facts.settings(Key::SourceRoot).chain(USUAL.map(|root| ("", root))) {
            let Some(root) = join(folder, root) else { continue };
            if module.is_empty() {
                self.owners.entry(root).or_default().extend(facts.package().map(normalised));
            } else {
                self.moved.insert(module, root);
            }
        }
        let needed = facts.settings(Key::Dependency).map(|(name, _)| normalised(name));
        self.needs.entry(folder).or_default().extend(needed);
    }

    /// The roots that hold a top-level name, the likeliest for an importer first: its own
    /// project's, those of the projects that it needs, and then the nearest.
    pub(super) fn holding(&self, top: &str, importer: &str) -> Vec<&'a str> {
        let all = self.shared.get(top).map_or(&[][..], Vec::as_slice);
        if all.len() <= 1 {
            return all.to_vec();
        }
        let below = |folder: &str| {
            let first = all.partition_point(|root| root.split('/').lt(folder.split('/')));
            let count = all[first..].partition_point(|root| is_within(root, folder));
            &all[first..first + count.min(MAX_TRIED)]
        };
        let own = ancestors(importer).find_map(|folder| self.needs.get_key_value(folder));
        let mut found: Vec<_> = ancestors(importer).flat_map(below).copied().collect();
        if let Some((project, needs)) = own {
            let is_needed = |root: &str| self.owners[root].iter().any(|name| needs.contains(name));
            let is_own = |root: &str| {
                ancestors(root).find(|it| self.needs.contains_key(it)) == Some(*project)
            };
            found.sort_by_cached_key(|&root| (!is_own(root), !is_needed(root)));
        }
        found
    }

    /// A path's root, and the rest of it.
    pub(super) fn split<'p>(&self, path: &'p str) -> Option<(&'p str, &'p str)> {
        let mut below = ancestors(folder_of(path))
            .map(|root| (root, path[root.len()..].trim_start_matches('/')));
        below.find(|(root, _)| self.owners.contains_key(*root) && !self.packages.contains(root))
    }
}

pub(super) fn top_name(path: &str) -> &str {
    path.trim_start_matches('/').split(['/', '.']).next().unwrap_or_default()
}

fn normalised(project: &str) -> String {
    project.to_lowercase().replace(['-', '.'], "_")
}
