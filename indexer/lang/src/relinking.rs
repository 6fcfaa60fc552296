//! Edits the files of every suite at random, and checks that linking again gives what linking afresh
//! does. `RELINK_ROUNDS` says how often to go through them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use almanac_format::graph::{FileId, FileRow, Role};
use almanac_format::table::Id;
use almanac_resolve::facts::FileFacts;
use almanac_resolve::{Input, Memory, Project, Revisions, link};
use fastrand::Rng;

use crate::suite::files_of;

const EDITS_FOR_EACH_TEST: usize = 12;

/// A repository, and what was last said of each file and module.
struct Subject<'a> {
    paths: &'a [&'a str],
    texts: Vec<String>,
    facts: Vec<Arc<FileFacts>>,
    memory: Memory<'a>,
    edges: Vec<String>,
    modules: BTreeMap<String, String>,
}

fn with_subject<'t>(files: impl Iterator<Item = (&'t str, &'t str)>, test: impl FnOnce(Subject)) {
    let files = BTreeMap::from_iter(files);
    let paths = Vec::from_iter(files.keys().copied());
    let facts = Vec::from_iter(files.iter().map(|(path, text)| extract(path, text)));
    let inputs = inputs(&paths, &facts);
    let revisions = Revisions::new(paths.len());
    let project = Project::editable(&inputs, &revisions);
    let mut subject = Subject {
        paths: &paths,
        texts: files.values().map(|&text| text.to_owned()).collect(),
        facts: facts.clone(),
        memory: Memory::new(&project, &crate::RULES),
        edges: vec![String::new(); paths.len()],
        modules: BTreeMap::new(),
    };
    subject.check(&[]).unwrap();
    test(subject);
}

impl Subject<'_> {
    /// Returns how many files were resolved again, or what went wrong.
    fn edit(&mut self, file: usize, text: String) -> Result<usize, String> {
        self.facts[file] = extract(self.paths[file], &text);
        self.texts[file] = text;
        self.check(&[(FileId::at(file), self.facts[file].clone())])
    }

    fn check(&mut self, edits: &[(FileId, Arc<FileFacts>)]) -> Result<usize, String> {
        let inputs = inputs(self.paths, &self.facts);
        let again = self.memory.update(edits.to_vec()).ok_or("no room")?;
        let project = Project::new(&inputs);
        let afresh = link(&project, &crate::RULES);
        let expected = afresh.rows(&project);
        let ids = || (0..inputs.len()).map(FileId::at);
        let rows = Vec::from_iter(ids().map(|file| again.rows(file, inputs[file.index()].row)));
        let edges =
            [0, 1].into_iter().flat_map(|kind| rows.iter().flat_map(move |it| &it.edges[kind]));
        same(edges.copied(), afresh.edges(&project))?;
        same(rows.iter().map(|it| it.file), expected.files.iter().copied())?;
        same(rows.iter().flat_map(|it| &it.symbols), &expected.symbols)?;
        same(rows.iter().flat_map(|it| &it.parts), &expected.parts)?;
        same(again.routes(), expected.routes.iter().copied())?;
        same([again.calls, again.imports], [afresh.calls, afresh.imports])?;

        // What it does not name as changed is as it was, apart from the ids of an edited file.
        let name = |id| (expected.symbol(id).file, expected.symbol(id).qualified);
        for rows in &rows {
            let edges = rows.edges.iter().flatten();
            let edges =
                edges.map(|it| (name(it.from), it.to.map(name), it.line, it.name, it.reason));
            let dynamic = rows.symbols.iter().map(|symbol| symbol.dynamic);
            let now = format!("{:?} {:?}", Vec::from_iter(edges), Vec::from_iter(dynamic));
            let before = std::mem::replace(&mut self.edges[rows.id.index()], now.clone());
            let is_named = edits.is_empty()
                || again.changed.contains(&rows.id)
                || edits.iter().any(|it| it.0 == rows.id)
                || again.renumbered.iter().any(|it| before.contains(&format!("{it:?}")));
            if !is_named && before != now {
                return Err(format!("{} is not named as changed", rows.file.path));
            }
        }
        let describe = |it: &almanac_format::graph::ExportRow| {
            format!("{:?}", (it.name, name(it.symbol), it.value_type.map(name)))
        };
        for (module, rows) in again.exports(&again.modules) {
            self.modules.insert(module.to_owned(), rows.iter().map(describe).collect());
        }
        let offered = expected.exports.chunk_by(|left, right| left.module == right.module);
        same(
            self.modules.iter().filter(|it| !it.1.is_empty()).map(|it| (&**it.0, it.1.clone())),
            offered.map(|rows| (rows[0].module, rows.iter().map(describe).collect())),
        )?;
        Ok(again.resolved)
    }
}

fn extract(path: &str, text: &str) -> Arc<FileFacts> {
    crate::extract(crate::detect(path, ""), path, text).into()
}

fn inputs<'a>(paths: &[&'a str], facts: &'a [Arc<FileFacts>]) -> Vec<Input<'a>> {
    let row = |path| {
        let language = crate::detect(path, "");
        FileRow { path, language, role: Role::Implementation, lines: 0, skipped: "", problem: "" }
    };
    paths
        .iter()
        .zip(facts)
        .map(|(&path, facts)| Input { row: row(path), facts: Some(facts) })
        .collect()
}

fn same<T: PartialEq + std::fmt::Debug>(
    found: impl IntoIterator<Item = T>,
    expected: impl IntoIterator<Item = T>,
) -> Result<(), String> {
    let mut expected = expected.into_iter();
    for found in found.into_iter().map(Some).chain([None]) {
        let expected = expected.next();
        if found != expected {
            return Err(format!("found {found:?}\nexpected {expected:?}"));
        }
    }
    Ok(())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

/// Drops or moves some lines, takes some from another file, or puts one name in another's place.
fn mutate(texts: &[String], file: usize, random: &mut Rng) -> String {
    let other = &texts[random.usize(..texts.len())];
    let mut lines: Vec<_> = texts[file].split_inclusive('\n').collect();
    let run_in = |random: &mut Rng, lines: usize| {
        let start = random.usize(..=lines);
        start..lines.min(start + random.choice([1, 1, 1, 2, 3, 5, 50]).unwrap())
    };
    let moved = match random.u8(..6) {
        0 | 1 => {
            lines.drain(run_in(random, lines.len()));
            Vec::new()
        }
        2 => lines.drain(run_in(random, lines.len())).collect(),
        3 => {
            let theirs: Vec<_> = other.split_inclusive('\n').collect();
            theirs[run_in(random, theirs.len())].to_vec()
        }
        kind => {
            let [old, new] = [&texts[file], other]
                .map(|text| random.choice(BTreeSet::from_iter(words(text))).unwrap_or("x"));
            return texts[file].replacen(old, new, if kind == 4 { 1 } else { usize::MAX });
        }
    };
    let at = random.usize(..=lines.len());
    lines.splice(at..at, moved);
    lines.concat()
}

fn suites(folder: &Path) -> Vec<String> {
    let mut paths = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    let read = |path: &Path| match path.extension() {
        None if path.is_dir() => suites(path),
        Some(extension) if extension == "md" => vec![std::fs::read_to_string(path).unwrap()],
        _ => Vec::new(),
    };
    paths.iter().flat_map(|path| read(path)).collect()
}

#[test]
fn linking_again_equals_linking_afresh() {
    let rounds = std::env::var("RELINK_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let suites = suites(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let tests = suites.iter().flat_map(|suite| suite.split("\n## ").skip(1));
    let tests: Vec<_> = tests.filter(|test| files_of(test).count() > 1).collect();
    let mut spared = 0;
    for (seed, test) in (0..).zip(tests.iter().cycle().take(rounds * tests.len())) {
        let mut random = Rng::with_seed(seed);
        with_subject(files_of(test), |mut subject| {
            let written = subject.texts.clone();
            for _ in 0..EDITS_FOR_EACH_TEST {
                let file = random.usize(..written.len());
                // To undo an edit adds what is sure to mean something.
                let is_undone = subject.texts[file] != written[file] && random.u8(..4) > 0;
                let text = match is_undone {
                    true => written[file].clone(),
                    false => mutate(&subject.texts, file, &mut random),
                };
                let before = subject.texts[file].clone();
                let resolved = subject.edit(file, text).unwrap_or_else(|fault| {
                    let title = test.lines().next().unwrap();
                    let Subject { paths, texts, .. } = &subject;
                    panic!(
                        "{title}, seed {seed}: {fault}\n{}:\n{before}\nto\n{}",
                        paths[file], texts[file]
                    )
                });
                spared += usize::from(resolved < written.len());
            }
        });
    }
    assert!(spared > rounds * tests.len(), "only {spared} edits left a file alone");
}

#[test]
fn only_what_has_read_a_change_is_resolved_again() {
    let files = [
        ("a/one.go", "package a\nfunc One() int { return 1 }\n"),
        ("a/two.go", "package a\nfunc Two() { Later() }\n"),
        ("b/three.go", "package b\nimport \"m/a\"\nfunc Three() { a.One() }\n"),
        ("c/four.go", "package c\nfunc Four() {}\n"),
        ("go.mod", "module m\n"),
    ];
    let edits = [
        (3, "package c\nimport \"m/gone\"\nfunc Four() { gone.Get().Run() }\n", 1),
        // Its caller.
        (0, "package a\nfunc One(more int) int { return 2 }\n", 2),
        (0, "package a\nfunc One() {}\nfunc Unused() {}\n", 2),
        // Also the file that has looked for the name in vain.
        (0, "package a\nfunc One() {}\nfunc Later() {}\n", 3),
        // Also the one that guesses by the names of all methods.
        (1, "package a\ntype T int\nfunc (T) Run() {}\n", 2),
    ];
    with_subject(files.into_iter(), |mut subject| {
        for (file, text, resolved) in edits {
            assert_eq!(subject.edit(file, text.to_owned()), Ok(resolved), "{text}");
        }
    });
}
