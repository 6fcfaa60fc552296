//! Takes any text through decoding, redaction, lowering and linking, then links its facts again with
//! their stored form damaged, and panics if one of these misbehaves. `tests/fuzz/` gives it bytes
//! from libFuzzer, and the test below garbled [`seeds`].

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use almanac_format::container::ContainerWriter;
use almanac_format::decode::Decoded;
use almanac_format::graph::{EdgeRow, GraphRows};
use almanac_format::paths::file_name;
use almanac_format::secrets::redact;
use almanac_format::table::Id;

use crate::suite::{Stored, files_of, stored, with_graph_of};

/// Most damage is refused at once, which costs little beside the parse.
const DAMAGES: usize = 4;

/// The input is read as a test of a suite is, so that those are its corpus: each fenced block is a
/// file, named by the last word of its first line.
pub fn sources(input: &[u8]) {
    let input = Decoded::lossy(input).text;
    let mut files = Vec::new();
    for (path, text) in BTreeMap::from_iter(files_of(&input)) {
        let redacted = redact(path, text);
        assert_eq!(redacted.matches('\n').count(), text.matches('\n').count(), "{path}");
        if path.split('/').all(|part| !["", ".", ".."].contains(&part)) {
            files.push((path, redacted.into_owned()));
        }
    }
    let paths = Vec::from_iter(files.iter().map(|file| file.0));
    for (_, commands) in files.iter().filter(|it| file_name(it.0) == "compile_commands.json") {
        crate::extract_commands("Makefile", 1, commands, &paths);
    }
    let stored = stored(&files);
    let check = |graph: &GraphRows, edges: &[EdgeRow]| {
        for symbol in &graph.symbols {
            let (path, text) = &files[symbol.file.index()];
            let last = text.matches('\n').count() + 1;
            assert!(symbol.line as usize <= last, "{path} has no line {}", symbol.line);
        }
        check_graph(graph, edges);
    };
    with_graph_of(&stored, check).expect("facts are read as they were written");
    for round in 0..DAMAGES {
        let choice = BuildHasherDefault::<DefaultHasher>::new().hash_one((&input, round));
        with_graph_of(&damaged(stored.clone(), choice), check_graph);
    }
}

/// As a forged base would have them. A number that is only a little wrong gets furthest.
fn damaged(mut files: Vec<Stored>, choice: u64) -> Vec<Stored> {
    let [change, reach, ..] = choice.to_le_bytes();
    let length = files.iter().map(|file| file.2.len()).sum::<usize>().max(1);
    let mut bytes = files.iter_mut().flat_map(|file| &mut file.2);
    if let Some(byte) = bytes.nth((choice >> 32) as usize % length) {
        *byte ^= change >> (reach % 8);
    }
    files
}

/// The writer has checks of its own.
fn check_graph(graph: &GraphRows, edges: &[EdgeRow]) {
    let ends = edges.iter().flat_map(|edge| edge.to.into_iter().chain([edge.from]));
    assert!(ends.map(|end| graph.symbol(end).file).all(|file| file.index() < graph.files.len()));
    let mut unfinished = ContainerWriter::create(&std::env::temp_dir().join("fuzz.alm")).unwrap();
    graph.write(edges.iter().copied(), &mut unfinished).unwrap();
}

/// Sound inputs: the suites' tests, the outlined languages' fixtures, the cases of redaction, and
/// what `tests/fuzz/seeds.md` adds to them.
pub fn seeds() -> BTreeSet<String> {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let fenced = |name: &str, text: &str| format!("```{name}\n{text}\n```\n");
    let mut paths = Vec::from(
        ["indexer/lang/src", "artifact-format/format/src/secrets/cases", "tests/fuzz/seeds.md"]
            .map(|path| project.join(path)),
    );
    let mut seeds = BTreeSet::new();
    while let Some(path) = paths.pop() {
        let name = path.file_name().unwrap().to_str().unwrap();
        let text = || std::fs::read_to_string(&path).unwrap();
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if name.ends_with(".md") {
            seeds.extend(text().split("\n## ").map(str::to_owned));
        } else if path.parent().is_some_and(|folder| folder.ends_with("fixtures")) {
            seeds.insert(fenced(name, &text()));
        } else if path.parent().is_some_and(|folder| folder.ends_with("cases")) {
            let cases = text().replace('§', "Zq7hunter2Lm9x").replace(['«', '»', '¦'], "");
            let cases = cases.lines().filter_map(|case| case.split_once(' '));
            seeds.extend(cases.map(|(name, text)| fenced(name, &text.replace('↵', "\n"))));
        }
    }
    seeds
}

/// Writes the seeds into the folder that `FUZZ_CORPUS` names, if it names one.
pub fn sow() {
    let Some(corpus) = std::env::var_os("FUZZ_CORPUS").map(PathBuf::from) else { return };
    for (number, seed) in seeds().iter().enumerate() {
        std::fs::write(corpus.join(number.to_string()), seed).unwrap();
    }
}

#[test]
fn every_language_has_a_seed() {
    let seeds = seeds();
    let files = seeds.iter().flat_map(|seed| files_of(seed));
    let languages = BTreeSet::from_iter(files.map(|(path, text)| crate::detect(path, text)));
    assert_eq!(Vec::from_iter(languages), almanac_format::graph::Language::ALL);
}

#[test]
fn a_garbled_source_is_read_without_a_fault() {
    let mut random = fastrand::Rng::with_seed(1);
    for seed in seeds() {
        let mut bytes = seed.into_bytes();
        for _ in 0..4 {
            let at = random.usize(..=bytes.len());
            let end = bytes.len().min(at + random.usize(..12));
            let pieces = ["", "é", "\"", "{", ")", "<", "\n", "\r", "."];
            bytes.splice(at..end, random.choice(pieces).unwrap().bytes());
        }
        let outcome = std::panic::catch_unwind(|| sources(&bytes));
        assert!(outcome.is_ok(), "{}", String::from_utf8_lossy(&bytes));
    }
}
