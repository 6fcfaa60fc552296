//! The aliases that bundlers' configurations set, and those that frameworks bring.

use almanac_format::graph::{FileId, Role};
use almanac_format::paths::{ancestors, file_name, join};
use almanac_resolve::Project;
use almanac_resolve::facts::Key;
use rustc_hash::FxHashMap;

use super::packages::Packages;
use super::patterns::Paths;

/// A framework writes its aliases to a `tsconfig.json` that is not in the repository.
struct Framework {
    packages: &'static [&'static str],
    /// How the name of its configuration starts.
    config: &'static str,
    /// The option that moves its sources, and where they are otherwise: the first that exists.
    sources: (&'static str, &'static [&'static str]),
    to_sources: &'static [&'static str],
    to_root: &'static [(&'static str, &'static str)],
    imports_by_itself: bool,
}

const FRAMEWORKS: [Framework; 3] = [
    Framework {
        packages: &["@sveltejs/kit"],
        config: "svelte.config.",
        sources: ("lib", &["src/lib"]),
        to_sources: &["$lib"],
        to_root: &[],
        imports_by_itself: false,
    },
    Framework {
        packages: &["nuxt"],
        config: "nuxt.config.",
        sources: ("srcDir", &["app", ""]),
        to_sources: &["~", "@"],
        to_root: &[("~~", ""), ("@@", ""), ("#shared", "shared"), ("#server", "server")],
        imports_by_itself: true,
    },
    Framework {
        packages: &["@vue/cli-service"],
        config: "vue.config.",
        sources: ("", &["src"]),
        to_sources: &["@"],
        to_root: &[],
        imports_by_itself: false,
    },
];

pub(super) struct Aliases<'a> {
    project: &'a Project<'a>,
    /// By the folder below which they hold, and by whether they are a test runner's, whose mocks
    /// the product does not see.
    tables: FxHashMap<(&'a str, bool), Paths>,
    /// The folder of each project that imports by itself, and that of its sources.
    pub importing: Vec<(&'a str, String)>,
}

impl<'a> Aliases<'a> {
    pub(super) fn new(project: &'a Project<'a>, packages: &Packages) -> Self {
        let mut aliases = Self { project, tables: FxHashMap::default(), importing: Vec::new() };
        let mut uses = FxHashMap::default();
        for file in project.written_in(super::super::RULES.languages) {
            aliases.add_config(file, packages);
            let name = file_name(project.path(file));
            if let Some(position) = FRAMEWORKS.iter().position(|it| name.starts_with(it.config)) {
                uses.insert((project.folder(file), position), Some(file));
            }
        }
        for package in packages.all() {
            for (position, framework) in FRAMEWORKS.iter().enumerate() {
                if framework.packages.iter().any(|name| packages.depends_on(package, name)) {
                    uses.entry((project.folder(package), position)).or_default();
                }
            }
        }
        let mut uses: Vec<_> = uses.into_iter().collect();
        uses.sort();
        for ((folder, position), config) in uses {
            aliases.add_framework(&FRAMEWORKS[position], folder, config);
        }
        aliases
    }

    /// A configuration may lie in a folder of its own, beside the sources, and a path in it may
    /// start there or where the tool is run.
    fn add_config(&mut self, file: FileId, packages: &Packages) {
        let folder = self.project.folder(file);
        let name = file_name(self.project.path(file));
        let is_for_tests = ["jest.", "vitest."].iter().any(|runner| name.starts_with(runner));
        for (pattern, target) in self.project.facts(file).settings(Key::Alias) {
            let root = packages.around(file).map_or("", |package| self.project.folder(package));
            self.tables.entry((folder, is_for_tests)).or_default().add(pattern, folder, target);
            if root != folder {
                let table = self.tables.entry((root, is_for_tests)).or_default();
                [folder, root].into_iter().for_each(|start| table.add(pattern, start, target));
            }
        }
    }

    fn add_framework(&mut self, framework: &Framework, root: &'a str, config: Option<FileId>) {
        let project = self.project;
        let (option, usual) = framework.sources;
        let mut options = config.into_iter().flat_map(|it| project.facts(it).settings(Key::Option));
        let chosen = options.find(|&(name, _)| name == option).map(|(_, folder)| folder);
        let holds_code = |folder: &String| project.below(folder).any(|it| !it.ends_with(".html"));
        let folders = chosen.iter().chain(usual).filter_map(|folder| join(root, folder));
        let Some(sources) = folders.into_iter().find(holds_code) else { return };
        let to_sources = framework.to_sources.iter().map(|&name| (name, &*sources, ""));
        let to_root = framework.to_root.iter().map(|&(name, inside)| (name, root, inside));
        let table = self.tables.entry((root, false)).or_default();
        for (name, folder, inside) in to_sources.chain(to_root) {
            table.add(name, folder, inside);
            table.add(&format!("{name}/*"), folder, &format!("{inside}/*"));
        }
        if framework.imports_by_itself {
            self.importing.push((root, sources));
        }
    }

    /// Nearest first.
    pub(super) fn of(&self, file: FileId) -> impl Iterator<Item = &Paths> {
        let is_test = self.project.role(file) == Role::Test;
        let folders = ancestors(self.project.folder(file));
        let keys = folders.flat_map(|folder| [(folder, false), (folder, true)]);
        keys.filter(move |&(_, is_for_tests)| is_test || !is_for_tests)
            .filter_map(|key| self.tables.get(&key))
    }
}
