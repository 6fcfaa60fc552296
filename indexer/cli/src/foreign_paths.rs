//! Finds the repository's file for a path in a coverage report or a SCIP index.
//!
//! Reports come from other machines and other folders: a CI runner's checkout, a container, an
//! installed copy, a Go import path, one package of a monorepo. So a path is matched by its last
//! parts, and the rest of the report shows which folder of its stands for which of ours.

use std::cmp::Reverse;

use almanac_format::graph::FileRow;
use almanac_format::paths::{ancestors, join};
use rustc_hash::FxHashMap;

/// Folders of other people's code, whose file names may equal ours.
const FOREIGN: &[&str] =
    &["node_modules/", "/usr/lib/", "/usr/include/", ".cargo/registry/", "/rustc/", "/pkg/mod/"];
/// What follows these is a package's own path, be it ours or not.
const INSTALLED: &[&str] = &["site-packages/", "dist-packages/"];

pub(crate) struct Tree<'a> {
    lines: FxHashMap<&'a str, u32>,
    by_ending: FxHashMap<&'a str, Vec<&'a str>>,
}

/// A folder of the report, and the folder of the repository that it stands for.
type Mapping<'a> = (&'a str, &'a str);

/// The whole path, then what follows each `/`.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |rest| Some(rest.split_once('/')?.1))
}

/// What stands before each of the [`endings`].
fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    endings(path).map(|ending| &path[..path.len() - ending.len()])
}

fn tidy(path: &str) -> String {
    let path = path.trim_start_matches("file://").replace('\\', "/");
    let start = if path.starts_with('/') { "/" } else { "" };
    join("", &path).map_or_else(|| path.clone(), |inner| format!("{start}{inner}"))
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.get(1..3) == Some(":/")
}

impl<'a> Tree<'a> {
    pub(crate) fn of(files: &[FileRow<'a>]) -> Self {
        let mut tree = Self { lines: FxHashMap::default(), by_ending: FxHashMap::default() };
        for file in files.iter().filter(|file| file.skipped.is_empty()) {
            tree.lines.insert(file.path, file.lines);
            endings(file.path).for_each(|it| tree.by_ending.entry(it).or_default().push(file.path));
        }
        tree
    }

    /// How many lines one of the repository's files has.
    pub(crate) fn lines(&self, path: &str) -> u32 {
        self.lines[path]
    }

    /// Our path for each file, given its [`spellings`]. `folder` is where the report lies, if that
    /// is in the repository.
    pub(crate) fn locate(
        &self,
        files: &[Vec<String>],
        folder: Option<&str>,
    ) -> Vec<Option<&'a str>> {
        let candidates: Vec<Vec<_>> = files
            .iter()
            .map(|it| it.iter().flat_map(|path| self.candidates(path)).collect())
            .collect();
        let mut votes = FxHashMap::<Mapping, usize>::default();
        let mut voters = FxHashMap::<&str, usize>::default();
        for path in files.iter().flatten() {
            prefixes(path).for_each(|prefix| *voters.entry(prefix).or_default() += 1);
        }
        candidates
            .iter()
            .flatten()
            .for_each(|&(mapping, _)| *votes.entry(mapping).or_default() += 1);

        let mut strongest = FxHashMap::<&str, usize>::default();
        for (&(theirs, _), &count) in votes.iter().filter(|((theirs, _), _)| !theirs.is_empty()) {
            let most = strongest.entry(theirs).or_default();
            *most = count.max(*most);
        }

        let choose = |candidates: &[(Mapping, &'a str)]| {
            // Where both paths go on, each its own way, most files of the folder must agree. And a
            // folder lies where the folder around it does, unless it is an installed copy.
            let is_plausible = |&&(mapping @ (theirs, ours), _): &&(Mapping, &str)| {
                let is_installed = INSTALLED.iter().any(|folder| theirs.ends_with(folder));
                let agree = 2 * votes[&mapping] >= voters[theirs];
                let outer = prefixes(theirs).filter(|it| it.len() < theirs.len());
                let is_outvoted =
                    outer.filter_map(|it| strongest.get(it)).any(|&most| most > votes[&mapping]);
                is_installed || !is_outvoted && (agree || ours.is_empty() || theirs.is_empty())
            };
            let merit = |&(mapping @ (_, ours), path): &(Mapping, &str)| {
                (votes[&mapping], path.len() - ours.len(), ours.is_empty())
            };
            let mut ranked: Vec<_> = candidates.iter().filter(is_plausible).collect();
            ranked.sort_by_key(|it| Reverse(merit(it)));
            let best = ranked.first()?;
            ranked.iter().all(|it| it.1 == best.1 || merit(it) < merit(best)).then_some(best.1)
        };
        let beside = |path: &String| {
            let folders = folder.filter(|_| !is_absolute(path)).into_iter().flat_map(ancestors);
            folders
                .filter_map(|it| join(it, path))
                .find_map(|it| Some(*self.lines.get_key_value(&*it)?.0))
        };
        let each = files.iter().zip(&candidates);
        each.map(|(paths, candidates)| paths.iter().find_map(beside).or_else(|| choose(candidates)))
            .collect()
    }

    /// The files that share the longest ending with a path.
    fn candidates<'p>(&self, path: &'p str) -> Vec<(Mapping<'p>, &'a str)>
    where
        'a: 'p,
    {
        let Some((ending, files)) = endings(path).find_map(|it| self.by_ending.get_key_value(it))
        else {
            return Vec::new();
        };
        let theirs = &path[..path.len() - ending.len()];
        let is_foreign = match INSTALLED.iter().find(|folder| theirs.contains(*folder)) {
            Some(folder) => !theirs.ends_with(folder),
            None => FOREIGN.iter().any(|folder| theirs.contains(folder)),
        };
        let files = files.iter().filter(|_| !is_foreign);
        files.map(|&file| ((theirs, &file[..file.len() - ending.len()]), file)).collect()
    }
}

/// A path below each of the report's roots, or else as it is written.
pub(crate) fn spellings(path: &str, roots: &[String]) -> Vec<String> {
    let path = tidy(path);
    let roots = roots.iter().filter(|root| !root.is_empty() && !is_absolute(&path));
    let rooted: Vec<_> = roots.map(|root| tidy(&format!("{root}/{path}"))).collect();
    if rooted.is_empty() { vec![path] } else { rooted }
}

#[cfg(test)]
mod tests {
    use almanac_format::graph::{Language, Role};

    use super::*;

    /// Each case is a path of the report and the file that it should be, or `-`.
    #[track_caller]
    fn check(ours: &str, folder: Option<&str>, cases: &[(&str, &str)]) {
        let row = |path| FileRow {
            path,
            language: Language::Text,
            role: Role::Implementation,
            lines: 1,
            skipped: "",
            problem: "",
        };
        let files: Vec<_> = ours.split(' ').map(row).collect();
        let written: Vec<_> = cases.iter().map(|(path, _)| spellings(path, &[])).collect();
        let found = Tree::of(&files).locate(&written, folder);
        let found: Vec<_> = found.into_iter().map(|it| it.unwrap_or("-")).collect();
        assert_eq!(found, cases.iter().map(|&(_, file)| file).collect::<Vec<_>>());
    }

    #[test]
    fn paths_of_other_machines_are_matched_by_their_ends() {
        let ours = "src/shop/cart.py src/shop/json/tag.py index.js";
        check(ours, None, &[("/home/runner/work/shop/shop/src/shop/cart.py", "src/shop/cart.py")]);
        check(ours, None, &[(r"D:\a\shop\src\shop\cart.py", "src/shop/cart.py")]);
        check(
            ours,
            None,
            &[
                (".tox/py/lib/site-packages/shop/cart.py", "src/shop/cart.py"),
                (".tox/py/lib/site-packages/other/json/tag.py", "-"),
                ("/ci/node_modules/left/index.js", "-"),
            ],
        );
    }

    #[test]
    fn the_other_files_show_which_namesake_is_meant() {
        check(
            "main.go api/main.go api/db/open.go",
            None,
            &[
                ("example.com/shop/main.go", "api/main.go"),
                ("example.com/shop/db/open.go", "api/db/open.go"),
            ],
        );
    }

    #[test]
    fn a_package_is_known_by_where_its_report_lies_and_is_never_guessed() {
        let ours = "a/src/index.ts b/src/index.ts";
        check(ours, Some("b/coverage"), &[("src/index.ts", "b/src/index.ts")]);
        check(ours, None, &[("src/index.ts", "-")]);
    }

    #[test]
    fn a_file_that_is_gone_does_not_pass_for_its_namesake() {
        check(
            "one/util.py a.py b.py",
            None,
            &[("/ci/a.py", "a.py"), ("/ci/b.py", "b.py"), ("/ci/two/util.py", "-")],
        );
    }
}
