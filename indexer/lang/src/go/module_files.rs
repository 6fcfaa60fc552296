//! Which folder an import path means, by the `go.mod` and `go.work` of the importer.

use almanac_format::paths::{ancestors, file_name, join};
use almanac_resolve::Project;
use almanac_resolve::facts::{FileFacts, Key};
use rustc_hash::FxHashMap;

/// Module paths, each with its folder; `None` for one that is downloaded.
type Sources<'a> = FxHashMap<&'a str, Option<String>>;

#[derive(Default)]
pub(super) struct ModuleFiles<'a> {
    /// By its folder: a module's path, and what its code can import.
    modules: FxHashMap<&'a str, (&'a str, Sources<'a>)>,
    /// By the folder of a module: that of the workspace that uses it.
    used_by: FxHashMap<String, &'a str>,
    workspaces: FxHashMap<&'a str, Sources<'a>>,
    /// For an import that nothing requires, as where `go.work` is not committed.
    all: Sources<'a>,
}

impl<'a> ModuleFiles<'a> {
    pub(super) fn new(project: &'a Project<'a>) -> Self {
        let called = |name| {
            let files = project.indexed().filter(move |it| file_name(project.path(it.0)) == name);
            files.map(|(file, facts)| (project.folder(file), facts))
        };
        let replaced = |folder: &'a str, facts: &'a FileFacts| {
            facts.settings(Key::Redirection).map(move |(module, to)| (module, join(folder, to)))
        };
        let mut found = Self::default();
        for (folder, facts) in called("go.mod") {
            let path = facts.package().unwrap_or_default();
            let required = facts.settings(Key::Dependency).map(|(module, _)| (module, None));
            let own = (path, Some(folder.to_owned()));
            let sources = required.chain(replaced(folder, facts)).chain([own.clone()]).collect();
            found.modules.insert(folder, (path, sources));
            found.all.entry(path).or_insert(own.1);
        }
        for (root, facts) in called("go.work") {
            let mut sources = Sources::default();
            let mut members = Vec::new();
            for folder in facts.settings(Key::Member).filter_map(|(_, used)| join(root, used)) {
                let Some((path, own)) = found.modules.get(folder.as_str()) else { continue };
                // What one module of a workspace replaces is replaced for all.
                sources.extend(own.clone().into_iter().filter(|(_, folder)| folder.is_some()));
                members.push((*path, Some(folder.clone())));
                found.used_by.insert(folder, root);
            }
            sources.extend(replaced(root, facts).chain(members));
            found.workspaces.insert(root, sources);
        }
        found
    }

    /// The path and the folder of the module that holds a folder.
    pub(super) fn around<'f>(&self, folder: &'f str) -> Option<(&'a str, &'f str)> {
        ancestors(folder).find_map(|root| Some((self.modules.get(root)?.0, root)))
    }

    /// `None` if the package is not the repository's. The longest module path counts.
    pub(super) fn folder_of(&self, importer: &str, import: &str) -> Option<String> {
        let root = self.around(importer).map(|(_, root)| root);
        let workspace = root.and_then(|root| self.workspaces.get(self.used_by.get(root)?));
        let own = root.map(|root| &self.modules[root].1);
        let longest = |tables: &[Option<&Sources>]| {
            ancestors(import).filter(|module| !module.is_empty()).find_map(|module| {
                let folder = tables.iter().flatten().find_map(|table| table.get(module))?;
                Some(folder.as_ref().and_then(|folder| join(folder, &import[module.len()..])))
            })
        };
        longest(&[workspace, own]).or_else(|| longest(&[Some(&self.all)]))?
    }
}
