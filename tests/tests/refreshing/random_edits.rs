//! Incremental equals clean over seeded sequences of edits: byte for byte after a build, and row for
//! row under a watcher.

use std::fs;
use std::path::Path;

use almanac_format::Artifact;
use almanac_tests::Repo;
use fastrand::Rng;

use crate::PROJECT;
use crate::watcher::{Watcher, assert_reads_like_a_clean_build};

const SEEDS: std::ops::Range<u64> = 0..4;
const STEPS: usize = 25;
/// Of a suite's tests, this many make up a repository.
const TESTS_OF_A_SUITE: usize = 6;
const STEPS_FOR_A_SUITE: usize = 12;
/// Few, so that files keep importing, shadowing and losing each other's definitions.
const NAMES: [&str; 4] = ["core", "main", "util", "extra"];
const FOLDERS: [&str; 3] = ["app", "lib", "tests"];
/// Each extension with a text in which `NAME` and `OTHER` are filled in.
const TEMPLATES: [(&str, &str); 6] = [
    (
        "py",
        "from app.OTHER import OTHER\nclass NAME:\n    def run(self):\n        return \
         OTHER().run()\n",
    ),
    ("go", "package lib\nfunc NAME() { OTHER() }\n"),
    ("ts", "import { OTHER } from './OTHER.js'\nexport function NAME() { OTHER() }\n"),
    ("rs", "mod OTHER;\npub fn NAME() { OTHER::OTHER() }\n"),
    ("md", "# NAME\nSee `OTHER`.\n"),
    ("yml", "NAME: OTHER\npassword: OTHER\n"),
];

#[test]
fn incremental_equals_clean() {
    for seed in SEEDS {
        let repo = Repo::indexed(PROJECT);
        let mut random = Rng::with_seed(seed);
        let mut steps = Vec::new();
        for _ in 0..STEPS {
            steps.push(change(&repo, &mut random));
            repo.build();
            assert!(repo.builds_cleanly_to(&repo.index_path()), "seed {seed}, after {steps:#?}");
        }
    }
}

#[test]
fn a_watcher_equals_a_clean_build_in_every_language() {
    let suites = suites(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../indexer/lang/src"));
    let mut overlays = 0;
    for (seed, suite) in (0..).zip(&suites) {
        let mut random = Rng::with_seed(seed);
        let repo = Repo::new(PROJECT);
        let tests = random.choose_multiple(suite.split("\n## ").skip(1), TESTS_OF_A_SUITE);
        for (number, test) in tests.into_iter().enumerate() {
            let blocks = test.split("```").skip(1).step_by(2);
            for (info, text) in blocks.filter_map(|block| block.split_once('\n')) {
                repo.write(&format!("{number}/{}", info.rsplit(' ').next().unwrap()), text);
            }
        }
        repo.commit("Add code");
        let watcher = Watcher::start(&repo);
        watcher.catch_up(&repo);
        let mut steps = Vec::new();
        for _ in 0..STEPS_FOR_A_SUITE {
            let step = if random.u8(..6) == 0 { change } else { move_lines };
            steps.extend((0..random.u8(1..4)).map(|_| step(&repo, &mut random)));
            watcher.catch_up(&repo);
            let index = Artifact::open_edited(&repo.index_path()).unwrap();
            let story = format!("{steps:#?} with seed {seed}");
            overlays += usize::from(assert_reads_like_a_clean_build(&repo, &index, &story));
        }
    }
    assert!(overlays > suites.len() * STEPS_FOR_A_SUITE / 4, "only {overlays} overlays");
}

/// The texts of the Markdown suites of languages and frameworks.
fn suites(folder: &Path) -> Vec<String> {
    let mut paths = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    let deeper = paths.iter().filter(|path| path.is_dir()).flat_map(|path| suites(path));
    let own = paths.iter().filter(|path| path.extension().is_some_and(|it| it == "md"));
    own.map(|path| fs::read_to_string(path).unwrap()).chain(deeper).collect()
}

fn any_file(repo: &Repo, random: &mut Rng) -> Option<String> {
    let listed = repo.git(&["ls-files", "--cached", "--others", "--exclude-standard"]);
    let existing = Vec::from_iter(listed.lines().filter(|path| repo.path(path).exists()));
    random.choice(existing).map(str::to_owned)
}

/// Drops some lines of a file, and puts some of its own elsewhere. Returns what it did.
fn move_lines(repo: &Repo, random: &mut Rng) -> String {
    let path = any_file(repo, random).unwrap();
    let text = repo.read(&path);
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let [dropped, copied] = [(); 2].map(|()| {
        let start = random.usize(..=lines.len());
        start..lines.len().min(start + random.usize(..4))
    });
    lines.splice(dropped.clone(), lines[copied.clone()].to_vec());
    repo.write(&path, lines.concat());
    format!("put {copied:?} for {dropped:?} in {path}")
}

/// Returns what it did.
fn change(repo: &Repo, random: &mut Rng) -> String {
    let (extension, template) = random.choice(TEMPLATES).unwrap();
    let [name, other] = [(); 2].map(|()| random.choice(NAMES).unwrap());
    let fresh = format!("{}/{name}.{extension}", random.choice(FOLDERS).unwrap());
    let text = template.replace("NAME", name).replace("OTHER", other);
    let existing = any_file(repo, random);
    match (random.u8(..10), existing.as_deref()) {
        (0 | 1, Some(path)) => {
            repo.write(path, text + &repo.read(path));
            format!("edit {path}")
        }
        (2, Some(path)) => {
            let moved = repo.read(path);
            repo.remove(path).write(&fresh, moved);
            format!("rename {path} to {fresh}")
        }
        (3, Some(path)) => {
            repo.remove(path);
            format!("delete {path}")
        }
        (4, _) => format!("commit {}", repo.commit("Fix a fault")),
        (5, _) => {
            repo.commit("Save before switching");
            let branches = repo.git(&["branch", "--format=%(refname:short)"]);
            let target = if branches.lines().any(|branch| branch == name) {
                vec![name]
            } else {
                vec!["-b", name, "HEAD~"]
            };
            repo.git(&[&["checkout", "--quiet"], &target[..]].concat());
            format!("switch to {name}")
        }
        (6, _) => {
            repo.git(&["add", "--all"]);
            repo.git(&["commit", "--quiet", "--amend", "--allow-empty", "--message", other]);
            "rewrite the last commit".to_owned()
        }
        _ => {
            repo.write(&fresh, text);
            format!("write {fresh}")
        }
    }
}
