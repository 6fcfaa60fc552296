//! Finds the file that a path means, with the endings that an import may leave out.

use almanac_format::graph::{FileId, Language};
use almanac_format::paths::{file_name, join};
use almanac_resolve::Project;

use crate::globs::{Globs, fixed_folder};

const TYPED_FIRST: [&str; 11] =
    [".ts", ".tsx", ".mts", ".cts", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".json"];
const PLAIN_FIRST: [&str; 11] =
    [".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".json", ".d.ts"];
/// Each ending of a compiled file, and those of its sources.
const COMPILED: [(&str, &[&str]); 7] = [
    (".d.ts", &[".ts", ".tsx", ".d.ts", ".js", ".jsx"]),
    (".d.mts", &[".mts", ".ts", ".d.mts", ".mjs"]),
    (".d.cts", &[".cts", ".ts", ".d.cts", ".cjs"]),
    (".js", &[".ts", ".tsx", ".d.ts", ".js", ".jsx"]),
    (".jsx", &[".tsx", ".ts", ".d.ts", ".jsx", ".js"]),
    (".mjs", &[".mts", ".d.mts", ".mjs", ".ts", ".tsx", ".js"]),
    (".cjs", &[".cts", ".d.cts", ".cjs", ".ts", ".tsx", ".js"]),
];
/// Folders into which sources are usually compiled. They are not in the repository, so their
/// sources stand in.
const OUTPUT_FOLDERS: [&str; 7] = ["dist", "lib", "build", "out", "esm", "cjs", "types"];
/// For each platform of React Native, what its files' names end in, in the order in which Metro
/// tries them.
const PLATFORMS: [&[&str]; 5] = [
    &[".ios", ".native", ""],
    &[".android", ".native", ""],
    &[".macos", ".native", ""],
    &[".windows", ".native", ""],
    &[".web", ""],
];

pub(super) struct Files<'a> {
    project: &'a Project<'a>,
    /// Whether any file is named for a platform. In most repositories none is.
    has_variants: bool,
}

impl<'a> Files<'a> {
    pub(super) fn new(project: &'a Project<'a>) -> Self {
        let mut code = project.written_in(super::super::RULES.languages);
        let has_variants = code.any(|file| !split_platform(project.path(file)).1.is_empty());
        Self { project, has_variants }
    }

    /// `suffixes` are the project's `moduleSuffixes`.
    pub(super) fn file(&self, from: FileId, path: &str, suffixes: &[&str]) -> Option<FileId> {
        let path = path.trim_start_matches('/');
        let is_typed = self.project.language(from) == Language::TypeScript;
        let compiled =
            COMPILED.iter().find_map(|&(ending, of)| Some((path.strip_suffix(ending)?, of)));
        // To TypeScript, `./x.js` means `x.ts`, which is compiled to it.
        let is_as_written = compiled.is_none() || !is_typed && !path.contains(".d.");
        let exact = self.project.file(path).filter(|_| is_as_written);
        let with_suffix = |suffix: &&str| {
            (compiled.and_then(|(stem, endings)| self.with_ending(stem, suffix, endings)))
                .or_else(|| self.with_ending(path, suffix, self.endings(from)))
        };
        let for_a_platform = || {
            let mut suffixes = self.platforms_of(from).flatten().filter(|_| self.has_variants);
            suffixes.find_map(|suffix| with_suffix(suffix).filter(|&file| file != from))
        };
        exact.or_else(|| suffixes.iter().chain(&[""]).find_map(with_suffix)).or_else(for_a_platform)
    }

    pub(super) fn file_or_index(&self, from: FileId, path: &str) -> Option<FileId> {
        self.file(from, path, &[]).or_else(|| self.file(from, &format!("{path}/index"), &[]))
    }

    fn endings(&self, from: FileId) -> &'static [&'static str] {
        match self.project.language(from) {
            Language::TypeScript => &TYPED_FIRST,
            _ => &PLAIN_FIRST,
        }
    }

    fn with_ending(&self, stem: &str, suffix: &str, endings: &[&str]) -> Option<FileId> {
        endings.iter().find_map(|ending| self.project.file(&[stem, suffix, ending].concat()))
    }

    /// The platforms for which a file is built.
    fn platforms_of(&self, file: FileId) -> impl Iterator<Item = &'static [&'static str]> {
        let (_, own) = split_platform(self.project.path(file));
        PLATFORMS.into_iter().filter(move |suffixes| suffixes.contains(&own))
    }

    /// The files that take the place of `found` on other platforms.
    pub(super) fn variants(
        &self,
        from: FileId,
        specifier: &str,
        found: FileId,
        is_native: impl FnOnce() -> bool,
    ) -> Vec<FileId> {
        let (stem, suffix) = split_platform(self.project.path(found));
        let is_asked_for = !suffix.is_empty() && file_name(specifier).contains(suffix);
        if !self.has_variants || is_asked_for || suffix.is_empty() && !is_native() {
            return Vec::new();
        }
        let on_platform = |suffixes: &[&str]| {
            suffixes.iter().find_map(|suffix| self.with_ending(stem, suffix, self.endings(from)))
        };
        let mut variants: Vec<_> = self.platforms_of(from).filter_map(on_platform).collect();
        variants.sort_unstable();
        variants.dedup();
        variants.retain(|&file| file != found && file != from);
        variants
    }

    /// The patterns start at the root.
    pub(super) fn matching(&self, patterns: &[String]) -> Vec<FileId> {
        let matches = patterns.iter().flat_map(|pattern| {
            let glob = Globs::new("", [pattern]);
            self.project.below(fixed_folder(pattern)).filter(move |path| glob.matches(path))
        });
        matches.filter_map(|path| self.project.file(path)).collect()
    }
}

/// `a/b` and `.ios` for `a/b.ios.ts`.
fn split_platform(path: &str) -> (&str, &'static str) {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem.trim_end_matches(".d"));
    let mut suffixes = PLATFORMS.into_iter().flatten().filter(|suffix| !suffix.is_empty());
    suffixes.find_map(|&suffix| Some((stem.strip_suffix(suffix)?, suffix))).unwrap_or((stem, ""))
}

/// Where the source of a package's compiled file usually is.
pub(super) fn usual_source(package: &str, built: &str) -> Option<String> {
    let inside = built.strip_prefix(package)?.trim_start_matches('/');
    let parts = inside.split('/').skip_while(|part| OUTPUT_FOLDERS.contains(part));
    let inner = parts.collect::<Vec<_>>().join("/");
    join(package, &format!("src/{inner}")).filter(|_| inner != inside)
}
