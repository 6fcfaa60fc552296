//! Which `tsconfig.json` a file belongs to, and what that says with all that it extends.

use almanac_format::graph::{FileId, Language};
use almanac_format::paths::{ancestors, file_name, folder_of, join};
use almanac_resolve::Project;
use almanac_resolve::facts::Key;
use rustc_hash::{FxHashMap, FxHashSet};

use super::packages::{Packages, split_package};
use super::patterns::Paths;
use crate::globs::{Globs, is_within};

/// At the start of a path: the folder of the configuration that extends all others.
const OWN_FOLDER: &str = "${configDir}";

pub(super) struct Config<'a> {
    pub base_url: Option<String>,
    pub paths: Paths,
    pub root_folders: Vec<String>,
    pub suffixes: Vec<&'a str>,
    /// Whether an import stays in the compiled file though only types of it are used.
    pub keeps_imports: bool,
    conditions: Vec<&'a str>,
    is_for_bundler: bool,
    out_folder: Option<String>,
    source_folder: String,
    listed: Vec<String>,
    included: Vec<Selection>,
    excluded: Vec<Selection>,
    references: Vec<FileId>,
}

/// An entry of `include` or `exclude`.
enum Selection {
    Below(String),
    Matching(Globs),
}

pub(super) struct Configs<'a> {
    project: &'a Project<'a>,
    all: FxHashMap<FileId, Config<'a>>,
    by_folder: FxHashMap<&'a str, FileId>,
    of_file: FxHashMap<FileId, FileId>,
}

impl<'a> Configs<'a> {
    pub(super) fn new(project: &'a Project<'a>, packages: &Packages) -> Self {
        let (all, by_folder, of_file) = Default::default();
        let mut configs = Self { project, all, by_folder, of_file };
        // In this order, so that `tsconfig.json` wins.
        for (file, _) in project.indexed() {
            if matches!(file_name(project.path(file)), "jsconfig.json" | "tsconfig.json") {
                configs.by_folder.insert(project.folder(file), file);
            }
        }
        let mut waiting: Vec<_> = configs.by_folder.values().copied().collect();
        while let Some(file) = waiting.pop() {
            configs.all.entry(file).or_insert_with(|| {
                let config = Config::new(project, packages, file);
                waiting.extend(&config.references);
                config
            });
        }
        let code = project.written_in(super::super::RULES.languages);
        configs.of_file = code.filter_map(|file| Some((file, configs.find(file)?))).collect();
        configs
    }

    /// As an editor does: the nearest configuration that has the file, itself or through a
    /// reference.
    fn find(&self, file: FileId) -> Option<FileId> {
        let path = self.project.path(file);
        let above = || ancestors(folder_of(path)).filter_map(|it| self.by_folder.get(it).copied());
        let mut seen = FxHashSet::default();
        let mut waiting: Vec<_> = above().collect();
        waiting.reverse();
        while let Some(next) = waiting.pop() {
            let config = &self.all[&next];
            if config.has(path) {
                return Some(next);
            }
            waiting.extend(config.references.iter().rev().filter(|&&it| seen.insert(it)));
        }
        // Tests are often left out of the build, and are run with its options all the same.
        let nearest = above().next()?;
        let mut family = [&nearest].into_iter().chain(&self.all[&nearest].references).copied();
        let is_beside = |it| self.project.folder(it) == self.project.folder(nearest);
        family.find(|&it| is_beside(it) && self.all[&it].has_aliases()).or(Some(nearest))
    }

    pub(super) fn of(&self, file: FileId) -> Option<&Config<'a>> {
        self.all.get(self.of_file.get(&file)?)
    }

    pub(super) fn at(&self, folder: &str) -> Option<&Config<'a>> {
        self.all.get(self.by_folder.get(folder)?)
    }

    /// Whether a condition of `exports` holds for the imports of a file.
    pub(super) fn has_condition(&self, file: FileId, condition: &str) -> bool {
        let config = self.of(file);
        let requires =
            || self.project.facts(file).settings(Key::Option).any(|it| it.0 == "require");
        match condition {
            "types" => self.project.language(file) == Language::TypeScript,
            "require" => requires(),
            "import" => !requires(),
            "node" if config.is_none_or(|config| !config.is_for_bundler) => true,
            _ => config.is_some_and(|config| config.conditions.contains(&condition)),
        }
    }
}

impl<'a> Config<'a> {
    fn new(project: &'a Project<'a>, packages: &Packages, file: FileId) -> Self {
        let own = project.folder(file);
        let chain = lineage(project, packages, file);
        let option = |name: &str| {
            chain.iter().find_map(|&file| {
                let mut options = project.facts(file).settings(Key::Option);
                options.find(|&(it, _)| it == name).map(|(_, value)| (file, value))
            })
        };
        let words = |name| option(name).map_or("", |(_, value)| value).lines();
        let place = |folder: &str, path: &str| match path.strip_prefix(OWN_FOLDER) {
            Some(rest) => join(own, rest),
            None => join(folder, path),
        };
        let places = |name| {
            let (file, value) = option(name)?;
            let all = value.lines().filter_map(|path| place(project.folder(file), path));
            Some(all.collect::<Vec<_>>())
        };
        let only = |name| places(name)?.pop();
        let base_url = only("baseUrl");
        let mut paths = Paths::default();
        if let Some((file, _)) = option("paths") {
            let base = base_url.as_deref().unwrap_or(project.folder(file));
            for (pattern, target) in project.facts(file).settings(Key::Alias) {
                place(base, target).into_iter().for_each(|path| paths.add(pattern, "", &path));
            }
        }
        let listed = places("files");
        let everything = || listed.is_none().then(|| vec![own.to_owned()]);
        let select = |all: Option<Vec<_>>| all.into_iter().flatten().map(Selection::new).collect();
        let references = project.facts(file).settings(Key::Member);
        Self {
            paths,
            root_folders: places("rootDirs").unwrap_or_default(),
            suffixes: words("moduleSuffixes").collect(),
            keeps_imports: ["verbatimModuleSyntax", "preserveValueImports"]
                .into_iter()
                .any(|name| words(name).eq(["true"]))
                || words("importsNotUsedAsValues").any(|word| word != "remove"),
            conditions: words("customConditions").collect(),
            is_for_bundler: words("moduleResolution").any(|it| it.eq_ignore_ascii_case("bundler")),
            out_folder: only("outDir"),
            source_folder: only("rootDir").unwrap_or_else(|| own.to_owned()),
            included: select(places("include").or_else(everything)),
            excluded: select(places("exclude")),
            listed: listed.unwrap_or_default(),
            references: references.filter_map(|it| config_at(project, own, it.1)).collect(),
            base_url,
        }
    }

    fn has(&self, path: &str) -> bool {
        let selects = |all: &[Selection]| all.iter().any(|selection| selection.has(path));
        selects(&self.included) && !selects(&self.excluded)
            || self.listed.iter().any(|listed| listed == path)
    }

    fn has_aliases(&self) -> bool {
        self.base_url.is_some() || !self.paths.is_empty()
    }

    /// What is compiled to a path, but for its ending.
    pub(super) fn source_of(&self, built: &str) -> Option<String> {
        let out = self.out_folder.as_ref().filter(|out| is_within(built, out))?;
        join(&self.source_folder, &built[out.len()..])
    }
}

impl Selection {
    fn new(pattern: String) -> Self {
        let folder = pattern.trim_end_matches("**/*").trim_end_matches("**").trim_end_matches('/');
        if folder.contains(['*', '?']) {
            Self::Matching(Globs::new("", [format!("{pattern}/**"), pattern]))
        } else {
            Self::Below(folder.to_owned())
        }
    }

    fn has(&self, path: &str) -> bool {
        match self {
            Self::Below(folder) => is_within(path, folder),
            Self::Matching(globs) => globs.matches(path),
        }
    }
}

/// A configuration and all that it extends. The earlier one wins.
fn lineage(project: &Project, packages: &Packages, start: FileId) -> Vec<FileId> {
    let mut chain = Vec::new();
    let mut seen = FxHashSet::default();
    let mut waiting = vec![start];
    while let Some(file) = waiting.pop() {
        if !seen.insert(file) {
            continue;
        }
        chain.push(file);
        waiting.extend(project.facts(file).settings(Key::Extends).filter_map(|(_, base)| {
            if base.starts_with('.') {
                return config_at(project, project.folder(file), base);
            }
            let (name, inside) = split_package(base);
            let package = packages.visible(file, name)?;
            let exported = packages.targets(package, Key::Export, &format!(".{inside}"), |_| true);
            let paths = exported.iter().map(String::as_str).filter(|it| it.ends_with(".json"));
            paths.chain([inside]).find_map(|it| config_at(project, project.folder(package), it))
        }));
    }
    chain
}

fn config_at(project: &Project, folder: &str, path: &str) -> Option<FileId> {
    let path = join(folder, path)?;
    let file = |ending| project.file(format!("{path}{ending}").trim_start_matches('/'));
    ["", ".json", "/tsconfig.json"].into_iter().find_map(file)
}
