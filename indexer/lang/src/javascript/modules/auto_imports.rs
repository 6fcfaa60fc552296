//! The names that Nuxt imports for a project's files: its composables, utilities and components.

use almanac_format::graph::FileId;
use almanac_format::paths::{ancestors, join};
use almanac_resolve::facts::{Decl, DeclId};
use almanac_resolve::{DeclRef, Project};
use rustc_hash::FxHashMap;

use super::aliases::Aliases;
use crate::templates::pascal_case;

/// Below the sources, the folders whose own files export for all.
const EXPORTING: [&str; 3] = ["composables", "utils", "stores"];
/// The same below the root.
const EXPORTING_FROM_ROOT: [&str; 3] = ["shared/utils", "shared/types", "server/utils"];

pub(super) struct AutoImports<'a> {
    project: &'a Project<'a>,
    /// By the folder of a project.
    names: FxHashMap<&'a str, FxHashMap<String, DeclRef>>,
}

impl<'a> AutoImports<'a> {
    pub(super) fn new(project: &'a Project<'a>, aliases: &Aliases<'a>) -> Self {
        let files_in = |base: &str, name| {
            let folder = join(base, name).unwrap_or_default();
            let start = folder.len() + 1;
            project.below(&folder).filter_map(move |it| Some((project.file(it)?, &it[start..])))
        };
        let mut all = FxHashMap::default();
        for (root, sources) in &aliases.importing {
            let names: &mut FxHashMap<_, _> = all.entry(*root).or_default();
            let exporting = (EXPORTING.into_iter().flat_map(|name| files_in(sources, name)))
                .chain(EXPORTING_FROM_ROOT.into_iter().flat_map(|name| files_in(root, name)));
            for (file, inside) in exporting.filter(|(_, inside)| !inside.contains('/')) {
                let facts = project.facts(file);
                for &decl in facts.members(DeclId::ROOT) {
                    let name = match facts.text(facts.decl(decl).name) {
                        Decl::GLOB => continue,
                        "default" => camel_case(stem(inside)),
                        name => name.to_owned(),
                    };
                    names.entry(name).or_insert(DeclRef { file, decl });
                }
            }
            for (file, inside) in files_in(sources, "components") {
                let default = project.facts(file).members_named(DeclId::ROOT, "default");
                let Some(&decl) = default.first() else { continue };
                let name = component_name(inside);
                names.insert(format!("Lazy{name}"), DeclRef { file, decl });
                names.insert(name, DeclRef { file, decl });
                // With `pathPrefix` off, and in Nuxt 2, the file's name is enough.
                let short = pascal_case(stem(inside.rsplit('/').next().unwrap_or(inside)));
                names.entry(short).or_insert(DeclRef { file, decl });
            }
        }
        Self { project, names: all }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub(super) fn digest(&self) -> u64 {
        let all = self.names.values().flatten();
        almanac_resolve::unordered(all.map(|(name, decl)| (name, decl.file)))
    }

    pub(super) fn find(&self, from: FileId, name: &str) -> Option<DeclRef> {
        let mut folders = ancestors(self.project.folder(from)).filter(|_| !self.names.is_empty());
        folders.find_map(|folder| self.names.get(folder))?.get(name).copied()
    }
}

fn stem(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}

fn camel_case(name: &str) -> String {
    let mut name = pascal_case(name);
    name.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    name
}

/// The folders and the file, without what the file's name repeats of them.
fn component_name(path: &str) -> String {
    let parts = stem(path).split('/').filter(|&part| part != "index").map(pascal_case);
    let mut parts: Vec<_> = parts.collect();
    let name = parts.pop().unwrap_or_default();
    let repeats = |&start: &usize| name.starts_with(&parts[start..].concat());
    let kept = (0..=parts.len()).find(repeats).unwrap_or_default();
    parts[..kept].concat() + &name
}
