//! Takes any text through redaction, lowering and linking, and panics if one of them misbehaves.
//! `tests/fuzz/` gives it bytes from libFuzzer, and the test below garbled tests of the suites.

use almanac_format::secrets::redact;
use almanac_format::table::Id;

use crate::suite::with_graph;

/// The input is read as a test of a suite is, so that those are its corpus: each fenced block is a
/// file, named by the last word of its first line.
pub fn sources(input: &[u8]) {
    let input = String::from_utf8_lossy(input);
    let blocks = input.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let named = blocks.map(|(info, text)| (info.rsplit(' ').next().unwrap_or_default(), text));
    let mut files = Vec::new();
    for (path, text) in std::collections::BTreeMap::from_iter(named) {
        let redacted = redact(path, text);
        assert_eq!(redacted.matches('\n').count(), text.matches('\n').count(), "{path}");
        if path.split('/').all(|part| !["", ".", ".."].contains(&part)) {
            files.push((path, redacted.into_owned()));
        }
    }
    with_graph(&files, |graph, edges| {
        for symbol in &graph.symbols {
            let (path, text) = &files[symbol.file.index()];
            let last = text.matches('\n').count() + 1;
            assert!(symbol.line as usize <= last, "{path} has no line {}", symbol.line);
        }
        let ends = edges.iter().flat_map(|edge| edge.to.into_iter().chain([edge.from]));
        assert!(ends.map(|end| graph.symbol(end).file).all(|file| file.index() < files.len()));
    });
}

#[test]
fn a_garbled_source_is_read_without_a_fault() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut folders = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
    let mut suites = std::collections::BTreeSet::new();
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|it| it == "md") {
                suites.insert(std::fs::read_to_string(path).unwrap());
            }
        }
    }
    assert!(suites.len() > 20);
    for test in suites.iter().flat_map(|suite| suite.split("\n## ")) {
        let mut bytes = test.as_bytes().to_vec();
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
