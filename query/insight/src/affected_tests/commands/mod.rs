//! The shell commands that run picked tests, from the repository's root.

mod dotnet;
mod google_test;
mod javascript;
mod jvm;
mod native;
mod python;

use std::cell::RefCell;
use std::rc::Rc;

use almanac_engine::phrase::shell_word;
use almanac_format::graph::{FileId, SymbolId};
use almanac_format::paths::{ancestors, folder_of, join};
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::order::Pick;
use crate::Evidence;

/// How one test, or one file of them, is run.
struct Run {
    launch: Launch,
    /// What names it to the runner.
    target: Vec<String>,
    /// What narrows the target down to the case, for runners that take patterns.
    pattern: Option<String>,
}

/// What tests must have in common to share a command.
#[derive(PartialEq)]
struct Launch {
    folder: String,
    words: Vec<String>,
    filter: Filter,
    /// Keeps apart the tests that cannot share a process.
    realm: String,
    /// The shell's words that go first, for a runner that does not build what it runs.
    build: &'static str,
}

/// How a runner takes patterns.
#[derive(Clone, Copy, PartialEq)]
enum Filter {
    None,
    /// As one regular expression after this flag.
    Expression(&'static str),
    /// With colons between them, after this flag or in this variable of the environment.
    Globs(&'static str),
    Variable(&'static str),
    /// As one list with commas after this flag.
    List(&'static str),
    /// As words after `--`.
    Words,
}

/// Reads the settings around test files, each once.
struct Project<'a> {
    evidence: &'a Evidence<'a>,
    texts: RefCell<FxHashMap<FileId, Rc<str>>>,
}

impl Project<'_> {
    fn file(&self, folder: &str, name: &str) -> Option<FileId> {
        self.evidence.graph.file(&join(folder, name)?)
    }

    /// Empty if there is no such file.
    fn text(&self, folder: &str, name: &str) -> Result<Rc<str>> {
        let Some(file) = self.file(folder, name) else { return Ok("".into()) };
        if !self.texts.borrow().contains_key(&file) {
            self.texts.borrow_mut().insert(file, self.evidence.context.source(file)?.into());
        }
        Ok(self.texts.borrow()[&file].clone())
    }

    /// The nearest folder around a path that has one of these files.
    fn home<'p>(&self, path: &'p str, names: &[&str]) -> Option<&'p str> {
        ancestors(folder_of(path))
            .find(|folder| names.iter().any(|it| self.file(folder, it).is_some()))
    }

    fn run(&self, path: &str, case: Option<SymbolId>) -> Result<Option<Run>> {
        match path.rsplit('.').next().unwrap_or_default() {
            "py" => python::run(self, path, case).map(Some),
            "cc" | "cpp" | "cxx" => google_test::run(self, path, case),
            "cs" => dotnet::run(self, path, case),
            "go" => native::go(self, path, case),
            "java" | "kt" => jvm::run(self, path, case),
            "rs" => native::cargo(self, path, case),
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => {
                javascript::run(self, path, case)
            }
            _ => Ok(None),
        }
    }
}

impl Launch {
    fn new(folder: &str, words: &str, filter: Filter) -> Self {
        let words = words.split(' ').map(str::to_owned).collect();
        Self { folder: folder.to_owned(), words, filter, realm: String::new(), build: "" }
    }
}

/// A path from a folder around it, which no program takes for an option or for a file of options.
fn from_folder(folder: &str, path: &str) -> String {
    let inner = path[folder.len()..].trim_start_matches('/');
    if inner.starts_with(['-', '@']) { format!("./{inner}") } else { inner.to_owned() }
}

/// The commands for the picks' whole files, and the files that none of them runs.
pub(super) fn for_files<'p>(
    evidence: &Evidence,
    picks: &'p [Pick],
) -> Result<(Vec<String>, Vec<&'p str>)> {
    let project = Project { evidence, texts: RefCell::default() };
    let mut seen = FxHashSet::default();
    let mut runs = Vec::new();
    let mut left_out = Vec::new();
    for path in picks.iter().map(|pick| &*pick.path).filter(|&path| seen.insert(path)) {
        match project.run(path, None)? {
            Some(run) => runs.push(run),
            None => left_out.push(path),
        }
    }
    Ok((joined(runs), left_out))
}

pub(super) fn for_cases(evidence: &Evidence, picks: &[Pick]) -> Result<Vec<String>> {
    let project = Project { evidence, texts: RefCell::default() };
    let mut runs = Vec::new();
    let case_of =
        |pick: &Pick| pick.symbol.filter(|&symbol| evidence.graph.parent(symbol).is_some());
    for pick in picks {
        let is_whole =
            picks.iter().any(|other| other.path == pick.path && case_of(other).is_none());
        let case = case_of(pick).filter(|_| !is_whole);
        runs.extend(project.run(&pick.path, case)?);
    }
    Ok(joined(runs))
}

fn joined(runs: Vec<Run>) -> Vec<String> {
    let mut groups: Vec<Vec<Run>> = Vec::new();
    for run in runs {
        let fits = |it: &&mut Vec<Run>| {
            it[0].launch == run.launch && it[0].pattern.is_some() == run.pattern.is_some()
        };
        match groups.iter_mut().find(fits) {
            Some(group) => group.push(run),
            None => groups.push(vec![run]),
        }
    }
    groups.iter().map(|group| command(group)).collect()
}

fn command(runs: &[Run]) -> String {
    let Launch { folder, words, filter, build, .. } = &runs[0].launch;
    let mut seen = FxHashSet::default();
    let targets = runs.iter().map(|run| &run.target).filter(|&target| seen.insert(target));
    let mut patterns: Vec<_> = runs.iter().filter_map(|run| run.pattern.clone()).collect();
    patterns.dedup();
    let variable = match filter {
        Filter::Variable(name) => format!("{name}={} ", shell_word(&patterns.join(":"))),
        _ => String::new(),
    };
    let (before, after) = match filter {
        Filter::Globs(flag) => (vec![format!("{flag}={}", patterns.join(":"))], Vec::new()),
        Filter::Expression(flag) if !patterns.is_empty() => {
            (vec![format!("{flag}={}", patterns.join("|"))], Vec::new())
        }
        Filter::List(flag) => {
            let mut seen = FxHashSet::default();
            let items = patterns.iter().flat_map(|it| it.split(',')).filter(|&it| seen.insert(it));
            (vec![format!("{flag}={}", items.collect::<Vec<_>>().join(","))], Vec::new())
        }
        Filter::Words if !patterns.is_empty() => {
            (Vec::new(), [vec!["--".to_owned()], patterns].concat())
        }
        _ => Default::default(),
    };
    let all = words.iter().chain(&before).chain(targets.flatten()).chain(&after);
    let line = all.map(|word| shell_word(word)).collect::<Vec<_>>().join(" ");
    let line = format!("{build}{variable}{line}");
    if folder.is_empty() {
        return line;
    }
    // In a subshell, so that the next command starts from the root too.
    format!("(cd {} && {line})", shell_word(&from_folder("", folder)))
}
