//! Finds modules as TypeScript, Node and the bundlers do.
//!
//! The resolver crates are not used: they switch on `serde_json`'s `preserve_order` for the whole
//! workspace, read manifests' text where only facts are kept, and fail on a compiled file that is
//! not in the repository, for which the source stands in here.

mod aliases;
mod auto_imports;
mod files;
mod packages;
mod patterns;
mod tsconfig;

use almanac_format::graph::FileId;
use almanac_format::paths::{ancestors, join};
use almanac_resolve::facts::{FileFacts, Key};
use almanac_resolve::{Located, Modules, Project};

use self::aliases::Aliases;
use self::auto_imports::AutoImports;
use self::files::Files;
use self::packages::{Packages, split_package};
use self::patterns::Paths;
use self::tsconfig::{Config, Configs};
use crate::globs::is_within;

struct Workspace<'a> {
    project: &'a Project<'a>,
    files: Files<'a>,
    packages: Packages<'a>,
    configs: Configs<'a>,
    aliases: Aliases<'a>,
    auto_imports: AutoImports<'a>,
}

pub(super) fn index<'a>(project: &'a Project<'a>) -> Box<dyn Modules + 'a> {
    let packages = Packages::new(project);
    let aliases = Aliases::new(project, &packages);
    Box::new(Workspace {
        project,
        files: Files::new(project),
        configs: Configs::new(project, &packages),
        auto_imports: AutoImports::new(project, &aliases),
        aliases,
        packages,
    })
}

impl<'a> Workspace<'a> {
    /// The file that a path means, or the first file of the package in that folder.
    fn at(&self, from: FileId, path: &str) -> Option<FileId> {
        let suffixes = self.configs.of(from).map_or(&[][..], |config| &config.suffixes);
        let package = || self.in_package(from, self.packages.at(path)?, Key::Export, ".");
        (self.files.file(from, path, suffixes).or_else(package))
            .or_else(|| self.files.file(from, &format!("{path}/index"), suffixes))
    }

    fn relative(&self, from: FileId, specifier: &str) -> Option<FileId> {
        let path = join(self.project.folder(from), specifier)?;
        self.at(from, &path).or_else(|| {
            // The folders of `rootDirs` are laid over each other.
            let roots = &self.configs.of(from)?.root_folders;
            let own = roots.iter().filter(|root| is_within(&path, root)).map(String::len).max()?;
            roots.iter().find_map(|root| self.at(from, &join(root, &path[own..])?))
        })
    }

    fn aliased(&self, from: FileId, specifier: &str) -> Option<FileId> {
        let by = |paths: &Paths| paths.targets(specifier).find_map(|path| self.at(from, &path));
        let config = self.configs.of(from);
        let by_base = || self.at(from, &join(config?.base_url.as_ref()?, specifier)?);
        (config.and_then(|config| by(&config.paths)))
            .or_else(|| self.aliases.of(from).find_map(by))
            .or_else(by_base)
            // `jquery.js` that imports `jquery` means the library.
            .filter(|&file| file != from)
    }

    /// What a package's `exports` or `imports` make of a specifier.
    fn in_package(
        &self,
        from: FileId,
        package: FileId,
        key: Key,
        specifier: &str,
    ) -> Option<FileId> {
        let folder = self.project.folder(package);
        let at = |relative: &str| self.files.file_or_index(from, &join(folder, relative)?);
        let holds = |condition: &str| self.configs.has_condition(from, condition);
        let mut targets = self.packages.targets(package, key, specifier, holds).into_iter();
        let source_of = |built: &str| {
            let built = join(folder, built)?;
            let by_config = self.configs.at(folder).and_then(|it: &Config| it.source_of(&built));
            let mut sources = by_config.into_iter().chain(files::usual_source(folder, &built));
            sources.find_map(|path| self.files.file_or_index(from, &path))
        };
        (targets.find_map(|target| source_of(&target).or_else(|| at(&target))))
            .or_else(|| at(&format!("src/{specifier}")))
            .or_else(|| at(specifier))
    }

    /// The files that a pattern such as `./pages/*.vue` matches.
    fn matching(&self, from: FileId, pattern: &str) -> Vec<FileId> {
        let folder = self.project.folder(from);
        let patterns: Vec<_> = if pattern.starts_with('.') {
            join(&globset::escape(folder), pattern).into_iter().collect()
        } else if pattern.starts_with('/') {
            let package = self.packages.around(from).map_or("", |it| self.project.folder(it));
            join(package, pattern).into_iter().collect()
        } else {
            let by_config = self.configs.of(from).map(|config| &config.paths);
            let tables = by_config.into_iter().chain(self.aliases.of(from));
            tables.flat_map(|paths| paths.targets(pattern)).collect()
        };
        let mut files = self.files.matching(&patterns);
        files.retain(|&file| file != from);
        files
    }

    fn find(&self, from: FileId, specifier: &str) -> Located<'a> {
        let (name, inside) = split_package(specifier);
        let found = if specifier.contains('*') {
            self.matching(from, specifier).first().copied()
        } else if specifier.starts_with('.') {
            self.relative(from, specifier)
        } else if let Some(aliased) = self.aliased(from, specifier) {
            Some(aliased)
        } else if specifier.starts_with('/') {
            // Vite serves a project's files from its root.
            let mut folders = ancestors(self.project.folder(from));
            let root = folders.find(|folder| self.packages.at(folder).is_some()).unwrap_or("");
            join(root, specifier).and_then(|path| self.at(from, &path))
        } else if specifier.starts_with('#') {
            let Some(package) = self.packages.around(from) else { return Located::Missing };
            let targets = self.packages.targets(package, Key::Alias, specifier, |_| true);
            // A framework's own module, or another name for a library.
            if targets.iter().all(|target| !target.starts_with('.')) {
                return Located::External;
            }
            self.in_package(from, package, Key::Alias, specifier)
        } else if let Some(package) = self.packages.visible(from, name) {
            self.in_package(from, package, Key::Export, &format!(".{inside}"))
        } else if specifier.starts_with("@/") || specifier.starts_with("~/") {
            None
        } else {
            return Located::External;
        };
        found.map_or(Located::Missing, Located::file)
    }
}

/// Without what it tells a bundler, as `?raw` does.
fn plain(specifier: &str) -> &str {
    specifier.split('?').next().unwrap_or(specifier)
}

impl Modules for Workspace<'_> {
    fn digest(&self) -> Option<u64> {
        Some(self.auto_imports.digest())
    }

    fn take_in(&mut self, _: FileId, _: &FileFacts) -> bool {
        self.auto_imports.is_empty()
    }

    fn offered(&self) -> Vec<(String, FileId)> {
        let mut paths = Vec::new();
        for package in self.packages.named() {
            let listed = self.project.facts(package).settings(Key::Export).map(|(path, _)| path);
            paths.extend(listed.chain(["."]).map(|path| (package, path.to_owned())));
        }
        // Any file can be imported by its path, with or without the folder of the sources.
        for file in self.project.written_in(super::RULES.languages) {
            let Some(package) = self.packages.around(file) else { continue };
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
        self.find(from, plain(specifier))
    }

    fn alternatives(&self, from: FileId, specifier: &str, found: FileId) -> Vec<FileId> {
        if specifier.contains('*') {
            return self.matching(from, plain(specifier)).into_iter().skip(1).collect();
        }
        self.files.variants(from, specifier, found, || self.packages.is_native(from))
    }

    fn keeps_unused_imports(&self, file: FileId) -> bool {
        self.configs.of(file).is_some_and(|config| config.keeps_imports)
    }

    fn implicit(&self, from: FileId, name: &str) -> Option<Located<'_>> {
        self.auto_imports.find(from, name).map(Located::Module)
    }

    fn glob_passes(&self, _: FileId, name: &str) -> bool {
        name != "default"
    }
}
