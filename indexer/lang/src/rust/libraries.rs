//! Which library of the repository a crate's name means, by the `Cargo.toml` of its user.

use almanac_format::graph::FileId;
use almanac_format::paths::{ancestors, file_name, join};
use almanac_resolve::Project;
use almanac_resolve::facts::{FileFacts, Key};
use rustc_hash::FxHashMap;

/// Names as code spells them, each with the first file of a library; `None` for one that is
/// downloaded.
type Names = FxHashMap<String, Option<FileId>>;

pub(super) struct Libraries<'a> {
    project: &'a Project<'a>,
    manifests: FxHashMap<&'a str, &'a FileFacts>,
    /// By the folder of a manifest.
    visible: FxHashMap<&'a str, Names>,
    /// For a name that no manifest explains, as in a project that Cargo does not build.
    all: Names,
}

impl<'a> Libraries<'a> {
    pub(super) fn new(project: &'a Project<'a>) -> Self {
        let files = project.indexed().filter(|it| file_name(project.path(it.0)) == "Cargo.toml");
        let files: Vec<_> = files.map(|(file, facts)| (project.folder(file), facts)).collect();
        let manifests = files.iter().copied().collect();
        let (visible, all) = Default::default();
        let mut libraries = Self { project, manifests, visible, all };
        let mut redirected = FxHashMap::default();
        for &(folder, facts) in &files {
            let all = facts.settings(Key::Redirection);
            redirected
                .extend(all.filter_map(|(name, to)| Some(((folder, name), join(folder, to)?))));
        }
        for (folder, facts) in files {
            let mut names = Names::default();
            let local = facts.settings(Key::LocalDependency);
            let shared =
                facts.settings(Key::SharedDependency).chain(facts.settings(Key::Dependency));
            let shared = shared.map(|(name, package)| {
                let mut roots = ancestors(folder);
                (name, roots.find_map(|root| redirected.get(&(root, package))).cloned())
            });
            for (name, to) in shared.chain(local.map(|(name, to)| (name, join(folder, to)))) {
                match to.and_then(|to| libraries.in_folder(&to)) {
                    // A dependency that is not renamed goes by the name of its library.
                    Some((package, library, root)) if package == name => {
                        names.insert(library.to_owned(), Some(root))
                    }
                    other => names.insert(name.replace('-', "_"), other.map(|(.., root)| root)),
                };
            }
            if let Some((package, library, root)) = libraries.in_folder(folder) {
                names.entry(library.to_owned()).or_insert(Some(root));
                for name in [library.to_owned(), package.replace('-', "_")] {
                    libraries.all.entry(name).or_insert(Some(root));
                }
            }
            libraries.visible.insert(folder, names);
        }
        libraries
    }

    /// The name of the package in a folder, that of its library, and the library's first file.
    fn in_folder(&self, folder: &str) -> Option<(&'a str, &'a str, FileId)> {
        let facts = *self.manifests.get(folder)?;
        let (name, path) = facts.settings(Key::Export).next()?;
        Some((facts.package()?, name, self.project.file(&join(folder, path)?)?))
    }

    pub(super) fn find(&self, from: FileId, name: &str) -> Option<FileId> {
        let own = ancestors(self.project.folder(from)).find_map(|it| self.visible.get(it));
        *own.and_then(|names| names.get(name)).or_else(|| self.all.get(name))?
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (String, FileId)> {
        self.all.iter().filter_map(|(name, root)| Some((name.clone(), (*root)?)))
    }

    pub(super) fn is_2015(&self, file: FileId) -> bool {
        let manifest = ancestors(self.project.folder(file)).find_map(|it| self.manifests.get(it));
        manifest.is_some_and(|facts| facts.settings(Key::SourceRoot).next().is_some())
    }
}
