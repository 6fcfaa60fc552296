//! Finds modules as a bundler does: relative paths, `tsconfig.json` aliases, and the packages of a
//! workspace.

use almanac_format::graph::{FileId, Language};
use rustc_hash::FxHashMap;

use almanac_format::paths::{ancestors, file_name, join};
use almanac_resolve::facts::Key;
use almanac_resolve::{Located, Modules, Project};

const TYPED_FIRST: [&str; 9] =
    [".ts", ".tsx", ".mts", ".cts", ".d.ts", ".js", ".jsx", ".mjs", ".cjs"];
const PLAIN_FIRST: [&str; 9] =
    [".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".json"];
/// Folders into which sources are usually compiled. They are not in the repository, so their
/// sources stand in.
const OUTPUT_FOLDERS: [&str; 7] = ["dist", "lib", "build", "out", "esm", "cjs", "types"];

#[derive(Default)]
struct Config<'a> {
    base_url: Option<String>,
    /// Patterns, their targets, and the folder of the file that has them.
    paths: Vec<(&'a str, &'a str, &'a str)>,
}

struct Workspace<'a> {
    project: &'a Project<'a>,
    /// Each `package.json`, by the package's name and by its folder.
    named: FxHashMap<&'a str, FileId>,
    packages: FxHashMap<&'a str, FileId>,
    configs: FxHashMap<&'a str, Config<'a>>,
}

pub fn index<'a>(project: &'a Project<'a>) -> Box<dyn Modules + 'a> {
    let (named, packages, configs) = Default::default();
    let mut workspace = Workspace { project, named, packages, configs };
    let called = |names: &'static [&str]| {
        project.indexed().filter(move |(file, _)| names.contains(&file_name(project.path(*file))))
    };
    let mut manifests: Vec<_> = called(&["package.json"]).collect();
    manifests.sort_by_key(|(file, _)| project.path(*file).matches('/').count());
    for (file, facts) in manifests {
        workspace.packages.insert(project.folder(file), file);
        workspace.named.entry(facts.package().unwrap_or_default()).or_insert(file);
    }
    for (file, _) in called(&["tsconfig.json", "jsconfig.json"]) {
        let config = workspace.config(file);
        workspace.configs.insert(project.folder(file), config);
    }
    Box::new(workspace)
}

/// The name of a package and the path inside it.
fn split_package(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at))
}

/// `target` for `specifier`, if that matches `pattern`, which may hold one `*`.
fn substitute(pattern: &str, target: &str, specifier: &str) -> Option<String> {
    match pattern.split_once('*') {
        Some((before, after)) => {
            Some(target.replace('*', specifier.strip_prefix(before)?.strip_suffix(after)?))
        }
        None => (pattern == specifier).then(|| target.to_owned()),
    }
}

impl<'a> Workspace<'a> {
    /// A configuration with all that it extends.
    fn config(&self, start: FileId) -> Config<'a> {
        let mut config = Config::default();
        let mut chain = vec![start];
        let mut next = 0;
        while let Some(&file) = chain.get(next) {
            next += 1;
            let facts = self.project.facts(file);
            let folder = self.project.folder(file);
            config.base_url =
                config.base_url.or_else(|| join(folder, facts.settings(Key::SourceRoot).next()?.1));
            if config.paths.is_empty() {
                config.paths = facts
                    .settings(Key::Alias)
                    .map(|(pattern, target)| (pattern, target, folder))
                    .collect();
            }
            for (kind, base) in facts.settings(Key::Extends) {
                let (name, inside) = split_package(base);
                let path = match self.named.get(name) {
                    Some(&package) if kind.is_empty() => join(self.project.folder(package), inside),
                    _ => join(folder, base),
                };
                let file = |ending| self.project.file(&format!("{}{ending}", path.as_ref()?));
                chain.extend(
                    ["", ".json", "/tsconfig.json"]
                        .into_iter()
                        .find_map(file)
                        .filter(|file| !chain.contains(file)),
                );
            }
        }
        config.paths.sort_by_key(|(pattern, ..)| {
            std::cmp::Reverse(pattern.find('*').unwrap_or(usize::MAX))
        });
        config
    }

    /// The file that a path means, with any extension or `index`.
    fn file_at(&self, from: FileId, path: &str) -> Option<FileId> {
        let is_typed = self.project.language(from) == Language::TypeScript;
        let endings = if is_typed { TYPED_FIRST } else { PLAIN_FIRST };
        let with_ending = |stem: &str| {
            endings.iter().find_map(|ending| {
                self.project.file(format!("{stem}{ending}").trim_start_matches('/'))
            })
        };
        // `./x.js` also means `x.ts`, which is compiled to it.
        let compiled = [".d.ts", ".js", ".jsx", ".mjs", ".cjs"]
            .iter()
            .find_map(|ending| path.strip_suffix(ending));
        let exact = self
            .project
            .file(path)
            .filter(|_| compiled.is_none() || !is_typed && !path.ends_with(".d.ts"));
        (exact.or_else(|| with_ending(compiled?)).or_else(|| with_ending(path)))
            .or_else(|| with_ending(&format!("{path}/index")))
    }

    fn file_or_package(&self, from: FileId, folder: &str, relative: &str) -> Option<FileId> {
        let path = join(folder, relative)?;
        self.file_at(from, &path)
            .or_else(|| self.in_package(from, *self.packages.get(path.as_str())?, Key::Export, "."))
    }

    /// What a package's `exports` or `imports` make of a specifier.
    fn in_package(
        &self,
        from: FileId,
        package: FileId,
        key: Key,
        specifier: &str,
    ) -> Option<FileId> {
        let at =
            |relative: &str| self.file_at(from, &join(self.project.folder(package), relative)?);
        let source_of = |built: &str| {
            let parts = built
                .trim_start_matches("./")
                .split('/')
                .skip_while(|part| OUTPUT_FOLDERS.contains(part));
            let inner = parts.collect::<Vec<_>>().join("/");
            at(&format!("src/{inner}"))
        };
        let listed = self.project.facts(package).settings(key);
        let mut targets: Vec<_> =
            listed.filter_map(|(pattern, target)| substitute(pattern, target, specifier)).collect();
        targets.sort_by_key(|target| {
            target.contains(".d.") != (self.project.language(from) == Language::TypeScript)
        });
        (targets.iter().find_map(|target| source_of(target)))
            .or_else(|| targets.iter().find_map(|target| at(target)))
            .or_else(|| at(&format!("src/{specifier}")))
            .or_else(|| at(specifier))
    }

    fn by_config(&self, from: FileId, specifier: &str) -> Option<FileId> {
        let config =
            ancestors(self.project.folder(from)).find_map(|folder| self.configs.get(folder))?;
        let aliased = config.paths.iter().find_map(|&(pattern, target, folder)| {
            let base = config.base_url.as_deref().unwrap_or(folder);
            self.file_or_package(from, base, &substitute(pattern, target, specifier)?)
        });
        aliased.or_else(|| {
            self.file_at(from, &join(config.base_url.as_ref()?, specifier)?)
                .filter(|&file| file != from)
        })
    }
}

impl Modules for Workspace<'_> {
    fn offered(&self) -> Vec<(String, FileId)> {
        let mut paths = Vec::new();
        for &package in self.named.values() {
            let listed = self.project.facts(package).settings(Key::Export).map(|(path, _)| path);
            paths.extend(listed.chain(["."]).map(|path| (package, path.to_owned())));
        }
        // Any file can be imported by its path, with or without the folder of the sources.
        for file in self.project.written_in(super::RULES.languages) {
            let Some(&package) =
                ancestors(self.project.folder(file)).find_map(|it| self.packages.get(it))
            else {
                continue;
            };
            let inside = self.project.path(file)[self.project.folder(package).len()..]
                .trim_start_matches('/');
            let stem =
                inside.rsplit_once('.').map_or(inside, |(stem, _)| stem).trim_end_matches("/index");
            paths.push((package, format!("./{}", stem.trim_start_matches("src/"))));
        }
        paths.sort();
        paths.dedup();
        let locate = |(package, path): (FileId, String)| {
            let name = self.project.facts(package).package().filter(|name| !name.is_empty())?;
            Some((
                format!("{name}{}", path.strip_prefix('.')?),
                self.in_package(package, package, Key::Export, &path)?,
            ))
        };
        paths.into_iter().filter_map(locate).collect()
    }

    fn locate(&self, from: FileId, specifier: &str) -> Located<'_> {
        let here = self.project.folder(from);
        let (name, inside) = split_package(specifier);
        let found = if specifier.starts_with('.') {
            self.file_or_package(from, here, specifier.split('?').next().unwrap_or(specifier))
        } else if let Some(aliased) = self.by_config(from, specifier) {
            Some(aliased)
        } else if specifier.starts_with('#') {
            let package = ancestors(here).find_map(|folder| self.packages.get(folder));
            package.and_then(|&package| self.in_package(from, package, Key::Alias, specifier))
        } else if let Some(&package) = self.named.get(name) {
            self.in_package(from, package, Key::Export, &format!(".{inside}"))
        } else if specifier.starts_with("@/") || specifier.starts_with("~/") {
            None
        } else {
            return Located::External;
        };
        found.map_or(Located::Missing, Located::file)
    }

    fn glob_passes(&self, _: FileId, name: &str) -> bool {
        name != "default"
    }
}
