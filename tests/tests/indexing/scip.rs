//! `build --scip`. In a fixture, `«word|symbol»` is an occurrence, and `«word=symbol»` a definition.

use almanac_tests::{Repo, assert_contains, assert_same_bytes};
use protobuf::Message;
use scip::types::{
    Document, Index, Metadata, Occurrence, PositionEncoding, Relationship, SymbolInformation,
};
use serde_json::{Value, json};

const CART: &str = "<?php
interface «Priced=Priced#» {
    function «total=Priced#total().»();
}
class «Cart=Cart#» implements «Priced|Priced#» {
    function «total=Cart#total().»() { return 1; }
    function «flatten=Cart#flatten().»() { return 1; }
}
class «Bill=Bill#» {
    function «total=Bill#total().»() { return 2; }
}
";
const TILL: &str = "<?php
function «ring=ring().»(«Cart|Cart#» «$a=local 0», «$b=local 1», «$c=local 2») {
    echo 'é😀' . «$a|local 0»->«total|Cart#total().»();
    «$b|local 1»->«flatten|!Collection#flatten().»();
    «$c|local 2»->total();
}
";
const GUESSES: [&str; 5] = [
    "3 total possible cart.php:10",
    "3 total possible cart.php:3",
    "3 total possible cart.php:6",
    "4 flatten possible cart.php:7",
    "5 total possible cart.php:10",
];

fn symbol(short: &str) -> String {
    match short.strip_prefix('!') {
        Some(foreign) => format!("scip-php composer library 2.0 {foreign}"),
        None if short.starts_with("local ") => short.to_owned(),
        None => format!("scip-php composer shop 1.0 {short}"),
    }
}

/// The plain text of a fixture, and its document with columns as `width` counts them.
fn compile(path: &str, marked: &str, width: fn(char) -> usize) -> (String, Document) {
    let mut document = Document { relative_path: path.to_owned(), ..Document::default() };
    let mut text = String::new();
    for (position, piece) in marked.split(['«', '»']).enumerate() {
        let Some(mark) = piece.find(['|', '=']).filter(|_| position % 2 == 1) else {
            text.push_str(piece);
            continue;
        };
        let start: usize = text.rsplit('\n').next().unwrap().chars().map(width).sum();
        document.occurrences.push(Occurrence {
            range: [text.matches('\n').count(), start, start + mark].map(|it| it as i32).to_vec(),
            symbol: symbol(&piece[mark + 1..]),
            symbol_roles: i32::from(piece[mark..].starts_with('=')),
            ..Occurrence::default()
        });
        text.push_str(&piece[..mark]);
    }
    (text, document)
}

fn implements(heir: &str, base: &str) -> SymbolInformation {
    let relationship =
        Relationship { symbol: symbol(base), is_implementation: true, ..Relationship::default() };
    SymbolInformation {
        symbol: symbol(heir),
        relationships: vec![relationship],
        ..SymbolInformation::default()
    }
}

/// A repository of these files below `folder`, and their documents.
fn project(
    folder: &str,
    files: &[(&str, &str)],
    width: fn(char) -> usize,
) -> (Repo, Vec<Document>) {
    let repo = Repo::new("--- README.md\nA shop.\n");
    let documents = files.iter().map(|(path, marked)| {
        let (text, document) = compile(path, marked, width);
        repo.write(&format!("{folder}{path}"), text);
        document
    });
    let documents = documents.collect();
    repo.commit("Add the code");
    (repo, documents)
}

fn shop() -> (Repo, Vec<Document>) {
    project("", &[("cart.php", CART), ("till.php", TILL)], char::len_utf16)
}

/// A repository, and the path of a SCIP index of it.
pub(crate) fn compiled_shop() -> (Repo, String) {
    let (repo, mut documents) = shop();
    documents[0].symbols.push(implements("Cart#total().", "Priced#total()."));
    let index = save(&repo, "index.scip", &documents);
    (repo, index)
}

fn save(repo: &Repo, name: &str, documents: &[Document]) -> String {
    let metadata = Metadata { project_root: "file:///D:/a/ci".to_owned(), ..Metadata::default() };
    let index = Index {
        metadata: Some(metadata).into(),
        documents: documents.to_vec(),
        ..Index::default()
    };
    std::fs::write(repo.outside(name), index.write_to_bytes().unwrap()).unwrap();
    repo.outside(name).to_str().unwrap().to_owned()
}

fn build(repo: &Repo, documents: &[Document]) -> Value {
    repo.build_with(&["--scip", &save(repo, "index.scip", documents)])
}

fn edges(repo: &Repo, kind: &str, from: &str) -> Vec<String> {
    let rows = repo.almanac(&["export", kind]).json_lines();
    let rows = rows.iter().filter(|row| row["path"].as_str().unwrap().ends_with(from));
    let describe = |row: &Value| {
        let [name, confidence, path] =
            ["name", "confidence", "target_path"].map(|it| row[it].as_str().unwrap_or("-"));
        format!("{} {name} {confidence} {path}:{}", row["line"], row["target_line"])
    };
    let mut edges: Vec<_> =
        rows.filter(|row| !row["target_line"].is_null()).map(describe).collect();
    edges.sort();
    edges
}

/// Up to the first of the guesses at line 5, of which the compiler says nothing.
fn calls(repo: &Repo) -> Vec<String> {
    let mut calls = edges(repo, "calls", "till.php");
    calls.truncate(calls.len() - 2);
    calls
}

#[test]
fn exact_edges_replace_the_guesses_at_their_sites() {
    let (repo, documents) = shop();
    repo.build();
    assert_eq!(calls(&repo), GUESSES);
    assert_contains(&repo.text(&["impact", "Cart.total"]), "guessed by name");
    let summary = build(&repo, &documents);
    assert_eq!(summary["warnings"], json!([]));
    assert_eq!(
        summary["counts"]["calls"],
        json!({"resolved": 1, "possible": 1, "external": 1, "unknown": 0})
    );
    assert_eq!(calls(&repo), ["3 total resolved cart.php:6", GUESSES[4]]);
    assert_eq!(edges(&repo, "references", "till.php"), ["2 Cart resolved cart.php:5"]);
    assert!(!repo.text(&["impact", "Cart.total"]).contains("guessed"));
    assert_contains(&repo.text(&["status"]), "exact edges in 2 files");
}

#[test]
fn columns_are_counted_in_any_encoding_stated_or_not() {
    type Width = fn(char) -> usize;
    let encodings: [(Width, _); 3] = [
        (char::len_utf8, PositionEncoding::UTF8CodeUnitOffsetFromLineStart),
        (char::len_utf16, PositionEncoding::UTF16CodeUnitOffsetFromLineStart),
        (|_| 1, PositionEncoding::UTF32CodeUnitOffsetFromLineStart),
    ];
    for (width, encoding) in encodings {
        let (repo, mut documents) =
            project("api/", &[("cart.php", CART), ("till.php", TILL)], width);
        repo.write(
            "api/till.php",
            format!("\u{feff}{}", repo.read("api/till.php").replace('\n', "\r\n")),
        );
        for stated in [PositionEncoding::UnspecifiedPositionEncoding, encoding] {
            documents[1].position_encoding = stated.into();
            assert_eq!(build(&repo, &documents)["warnings"], json!([]));
            assert_eq!(calls(&repo)[0], "3 total resolved api/cart.php:6");
        }
    }
}

#[test]
fn several_indexes_meet_and_give_the_same_bytes_in_any_order() {
    let (repo, documents) = shop();
    let first = save(&repo, "first.scip", &documents[..1]);
    let second = save(&repo, "second.scip", &documents[1..]);
    repo.build_with(&["--scip", &first, "--scip", &second]);
    assert_eq!(calls(&repo)[0], "3 total resolved cart.php:6");
    let other = repo.outside("other.alm");
    repo.build_with(&[
        "--scip",
        &second,
        "--scip",
        &first,
        "--clean",
        "--out",
        other.to_str().unwrap(),
    ]);
    assert_same_bytes(other, repo.index_path());
    // What was left out of the index is not thereby outside the repository.
    repo.build_with(&["--scip", &second]);
    assert_eq!(calls(&repo), [&GUESSES[..3], &GUESSES[4..]].concat());
    assert_contains(&repo.text(&["impact", "Cart.total"]), "guessed by name");
}

#[test]
fn implementations_carry_calls_to_their_heirs() {
    let till = TILL.replace("Cart#total", "Priced#total");
    let (repo, mut documents) =
        project("", &[("cart.php", CART), ("till.php", &till)], char::len_utf16);
    documents[0].symbols = vec![
        implements("Cart#", "Priced#"),
        implements("Cart#total().", "Priced#total()."),
        implements("Priced#total().", "Cart#total()."),
    ];
    build(&repo, &documents);
    let artifact = almanac_format::Artifact::open(&repo.index_path()).unwrap();
    let graph = artifact.graph().unwrap();
    let rows = graph.edges.ids().map(|id| graph.edges.row(id));
    let relations = rows.filter(|row| ["implement", "override"].contains(&row.kind.name()));
    let relations: Vec<_> = relations
        .map(|row| [row.from, row.to.unwrap()].map(|it| graph.symbols.qualified.get(it)))
        .collect();
    assert_eq!(relations, [["Cart", "Priced"], ["Cart.total", "Priced.total"]]);
}

#[test]
fn an_index_of_other_text_gives_no_edges_and_the_build_says_so() {
    let edits = [
        ("till.php", "(Cart $a", "(Bill $a"),
        ("till.php", "$a->total", "$c->total"),
        ("till.php", "    echo", "  echo"),
        ("cart.php", "class Cart", "class Tray"),
    ];
    for (path, old, new) in edits {
        let (repo, documents) = shop();
        repo.edit(path, old, new);
        let warnings = build(&repo, &documents)["warnings"].to_string();
        assert_contains(&warnings, "1 of its 2 files were compiled from other text");
        assert_contains(&warnings, path);
        assert_eq!(calls(&repo)[..3], GUESSES[..3], "{new}");
    }
    let (repo, mut documents) = shop();
    documents[0].text = repo.read("cart.php").replace('\n', "\r\n");
    assert_eq!(build(&repo, &documents)["warnings"], json!([]));
    repo.edit("cart.php", "return 2", "return 3");
    assert_contains(&build(&repo, &documents)["warnings"].to_string(), "other text");
}

#[test]
fn later_builds_keep_what_still_holds() {
    let (repo, documents) = shop();
    build(&repo, &documents);
    repo.write("README.md", "A till.\n").indexer(&["build", "--refresh"]).text();
    assert_eq!(calls(&repo), ["3 total resolved cart.php:6", GUESSES[4]]);
    repo.edit("cart.php", "class Cart", "\nclass Cart").indexer(&["build", "--refresh"]).text();
    assert_eq!(calls(&repo), ["3 total possible cart.php:7", "5 total possible cart.php:11"]);
    repo.edit("cart.php", "\nclass Cart", "class Cart").edit("till.php", "echo", "print").build();
    assert_eq!(calls(&repo), GUESSES);
    assert_contains(&repo.text(&["status"]), "exact edges in 1 file; 1 edited since");
    repo.edit("till.php", "print", "echo").build();
    assert_eq!(calls(&repo)[0], "3 total resolved cart.php:6");
    repo.build_with(&["--clean"]);
    assert_eq!(calls(&repo), GUESSES);
}

#[test]
fn what_the_resolver_followed_stays_and_a_twin_on_the_line_keeps_its_guess() {
    let code = "class «Cart=Cart#»:
    def «tally=Cart#tally().»(self): pass
class «Bill=Bill#»:
    def «tally=Bill#tally().»(self): pass
def «ring=ring().»(a, b):
    «again=local 0» = «ring|ring().»
    «again|local 0»(a, b)
    a.«tally|Bill#tally().»(b.tally())
    a.«tally|Bill#tally().»()
";
    let (repo, documents) = project("", &[("till.py", code)], char::len_utf16);
    build(&repo, &documents);
    let expected = [
        "7 again resolved till.py:5",
        "8 tally possible till.py:2",
        "8 tally resolved till.py:4",
        "9 tally resolved till.py:4",
    ];
    assert_eq!(edges(&repo, "calls", "till.py"), expected);
}

#[test]
fn a_syntax_error_that_hides_nothing_is_no_blind_spot() {
    let till = TILL.replace("->total();\n}", "->total();\n    $c ?? ?? 1;\n}");
    let (repo, documents) =
        project("", &[("cart.php", CART), ("till.php", &till)], char::len_utf16);
    assert_eq!(repo.build()["incomplete"], 1);
    assert_eq!(build(&repo, &documents)["incomplete"], 0);
}

#[test]
fn a_file_that_is_no_index_of_this_repository_fails_the_build() {
    let (repo, mut documents) = shop();
    repo.build();
    let whole = std::fs::read(save(&repo, "index.scip", &documents)).unwrap();
    documents.iter_mut().for_each(|document| document.relative_path.push_str(".old"));
    let foreign = std::fs::read(save(&repo, "index.scip", &documents)).unwrap();
    let cases: [(&[u8], _); 5] = [
        (&whole[..whole.len() - 9], "cut short or damaged after 1 of its documents"),
        (b"{\"documents\": []}", "not in SCIP's binary format"),
        (b"\x1f\x8b\x08\0", "not in SCIP's binary format"),
        (b"", "holds no document"),
        (&foreign, "2 of its 2 files match no indexed file"),
    ];
    for (bytes, cause) in cases {
        let path = repo.outside("index.scip");
        std::fs::write(&path, bytes).unwrap();
        assert_contains(
            &repo.indexer(&["build", "--scip", path.to_str().unwrap()]).error(1),
            cause,
        );
        assert_eq!(calls(&repo), GUESSES);
    }
}
