//! Each file in `fixtures/` is a test. A comment `= KIND ID; …` lists the definitions on its line,
//! and `> ID; …` the targets of its calls and, after a `&`, of its references.
//! Whatever is found and not listed fails too.

use almanac_format::graph::{Confidence, EdgeKind, Language, Level, SymbolKind};
use almanac_resolve::facts::FileFacts;

use crate::suite::with_graph;
use crate::{detect, extract};

fn fixtures() -> Vec<(String, String)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/by_query/fixtures");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files
        .map(|file| {
            (
                file.file_name().unwrap().to_str().unwrap().into(),
                std::fs::read_to_string(file).unwrap(),
            )
        })
        .collect()
}

fn facts(path: &str, text: &str) -> FileFacts {
    extract(detect(path, text), path, text)
}

fn expected(text: &str) -> Vec<String> {
    let mut claims = Vec::new();
    for (line, code) in (1..).zip(text.lines()) {
        let Some((_, comment)) =
            [" // ", " # ", " -- "].iter().find_map(|mark| code.split_once(mark))
        else {
            continue;
        };
        let comment = format!(" {comment}");
        let (definitions, calls) = comment.split_once(" > ").unwrap_or((&comment, ""));
        for (sign, list) in
            [('=', definitions.strip_prefix(" = ").unwrap_or_default()), ('>', calls)]
        {
            claims
                .extend(list.split_terminator("; ").map(|claim| format!("{line} {sign} {claim}")));
        }
    }
    claims
}

fn found(path: &str, text: &str) -> Vec<String> {
    with_graph(&[(path, text.to_owned())], |graph, edges| {
        assert_eq!(graph.files[0].problem, "", "{path}");
        assert!(edges.iter().all(|edge| edge.confidence != Confidence::Resolved));
        let definitions = graph.symbols[1..]
            .iter()
            .chain(&graph.parts)
            .map(|it| format!("{} = {} {}", it.line, it.kind, it.qualified));
        let calls = edges.iter().filter_map(|it| {
            let sign = if it.kind == EdgeKind::Call { "" } else { "&" };
            Some(format!("{} > {sign}{}", it.line, graph.symbol(it.to?).qualified))
        });
        definitions.chain(calls).collect()
    })
}

#[test]
fn fixtures_have_exactly_their_definitions_and_calls() {
    let mut faults = Vec::new();
    for (path, text) in fixtures() {
        let expected = expected(&text);
        let found = found(&path, &text);
        faults.extend(
            expected
                .iter()
                .filter(|it| !found.contains(it))
                .map(|it| format!("{path}: missing {it}")),
        );
        faults.extend(
            found
                .iter()
                .filter(|it| !expected.contains(it))
                .map(|it| format!("{path}: unexpected {it}")),
        );
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn every_outline_language_has_a_fixture() {
    let covered: Vec<_> = fixtures().iter().map(|(path, text)| detect(path, text)).collect();
    for language in Language::ALL.iter().filter(|language| language.level() == Level::Outline) {
        assert!(covered.contains(language), "{language}");
    }
}

#[test]
fn a_class_has_its_comment_signature_decorators_and_bases() {
    let mut described = Vec::new();
    for (path, text) in fixtures() {
        let facts = facts(&path, &text);
        let class = facts.symbols.iter().find(|symbol| symbol.kind == SymbolKind::Class);
        described.extend(class.map(|it| {
            [it.signature, it.doc, it.decorators, it.bases].map(|it| facts.text(it)).join("|")
        }));
    }
    for expected in [
        "class Shop < Base|Sells things.||Base\nOpen",
        "class Shop extends Base implements Open|Sells things.|#[Service]|Base\nOpen\nCounts",
        "public final class Shop: Base, Open|Sells things.|@MainActor|Base\nOpen",
        "class Shop(till: Till) extends Base with Open|Sells things.|@Service|Base\nOpen",
    ] {
        assert!(described.iter().any(|it| it == expected), "no {expected:?} in {described:#?}");
    }
}

#[test]
fn branches_are_counted_alike() {
    let braces = "f() { if (a && b) { while (c) { g(); } } else if (d) { g(); } }";
    for (path, text) in [
        ("a.c", format!("void {braces}")),
        ("A.java", format!("class A {{ void {braces} }}")),
        ("A.cs", format!("class A {{ void {braces} }}")),
        ("a.php", format!("<?php function {braces}")),
        ("a.swift", format!("func {braces}")),
        ("a.scala", "def f() = { if (a && b) { while (c) { g() } } else if (d) { g() } }".into()),
        ("a.sh", "f() { if a && b; then while c; do g; done; elif d; then g; fi; }".into()),
        ("a.rb", "def f\n if a && b\n while c\n g\n end\n elsif d\n g\n end\nend".into()),
    ] {
        let function = *facts(path, &text).symbols.last().unwrap();
        assert_eq!((function.complexity, function.nesting), (5, 2), "{path}");
    }
}

#[test]
fn broken_and_deep_code_keeps_what_came_before() {
    let deep = format!("\nx = {}1{};", "(".repeat(20_000), ")".repeat(20_000));
    for (path, text) in fixtures().into_iter().filter(|(path, _)| !path.ends_with(".sql")) {
        let whole = facts(&path, &text).symbols.len();
        for tail in [&deep, "\n) } ] ( @"] {
            let facts = facts(&path, &format!("{text}{tail}"));
            assert!(
                facts.symbols.len() >= whole - 2 && !facts.text(facts.problem).is_empty(),
                "{path}"
            );
        }
    }
}
