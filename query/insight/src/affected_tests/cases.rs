//! What a test runner takes for a test file, and for a case.

use std::collections::BTreeSet;
use std::sync::Arc;

use almanac_format::graph::reason::TEST_RUNNER;
use almanac_format::graph::{FileId, Graph, Language, Role, SymbolId, SymbolKind};
use almanac_format::paths::file_name;
use almanac_format::table::Id;
use anyhow::Result;

use crate::Evidence;

/// Runners pass these folders by.
const DATA_FOLDERS: &[&str] = &["testdata", "fixtures", "__fixtures__"];
/// How the names of test files begin and end.
const FILE_NAMES: &[(&str, &str)] = &[
    ("test_", ".py"),
    ("", "_test.py"),
    ("", "_test.go"),
    ("", "_spec.rb"),
    ("", "_test.rb"),
    ("", "Test.java"),
    ("", "Tests.java"),
    ("", "IT.java"),
    ("", "Test.kt"),
    ("", "Tests.kt"),
    ("", "Test.cs"),
    ("", "Tests.cs"),
    ("", "Test.php"),
    ("", "_test.c"),
    ("", "_test.cc"),
    ("", "_test.cpp"),
    ("", "_unittest.cc"),
    ("test", ".c"),
    ("test", ".cc"),
    ("test", ".cpp"),
];
const SCRIPT_EXTENSIONS: &[&str] = &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"];
const GO_PREFIXES: &[&str] = &["Test", "Example", "Fuzz"];
/// Attributes and annotations that make a function a test, without their modules.
const MARKS: &[&str] = &[
    "test",
    "rstest",
    "test_case",
    "quickcheck",
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
    "Fact",
    "Theory",
    "TestMethod",
    "TestCase",
];

/// The repository's test files.
pub(super) struct Suite {
    pub files: BTreeSet<FileId>,
}

impl Suite {
    pub(super) fn of(evidence: &Evidence) -> Result<Arc<Self>> {
        let graph = &evidence.graph;
        let files =
            graph.files.ids().filter(|&file| evidence.is_code(file) && is_test_file(graph, file));
        evidence.context.kept()?.get_or_make(|| Ok(Self { files: files.collect() }))
    }

    /// `folder` ends in `/`, or is empty.
    pub(super) fn below(&self, graph: &Graph, folder: &str) -> impl Iterator<Item = FileId> {
        let range = graph.files_with_prefix(folder);
        self.files.range(FileId::at(range.start)..FileId::at(range.end)).copied()
    }
}

fn is_test_file(graph: &Graph, file: FileId) -> bool {
    let path = graph.files.path.get(file);
    let role = graph.files.role.get(file);
    let has_case = || {
        let tests = graph.symbols.test.range(graph.symbol_range(file));
        graph.symbols_in(file).zip(tests).any(|(symbol, is_test)| is_test && is_case(graph, symbol))
    };
    let is_collected = match graph.files.language.get(file) {
        Language::Go => path.ends_with("_test.go") && has_case(),
        Language::Python if file_name(path) == "conftest.py" => false,
        // Its cases may come from a macro, which hides them.
        Language::Rust if role == Role::Test && path.split('/').any(|it| it == "tests") => true,
        _ => role == Role::Test && is_named_as_test(path) || has_case(),
    };
    is_collected && role != Role::Vendored && !path.split('/').any(|it| DATA_FOLDERS.contains(&it))
}

/// All that can be told of a file that the index lacks.
pub(super) fn is_named_as_test(path: &str) -> bool {
    let name = file_name(path);
    let mut parts = name.rsplit('.');
    let is_script = parts.next().is_some_and(|it| SCRIPT_EXTENSIONS.contains(&it));
    is_script && matches!(parts.next(), Some("test" | "spec")) && parts.next().is_some()
        || FILE_NAMES.iter().any(|(start, end)| name.starts_with(start) && name.ends_with(end))
}

pub(super) fn is_case(graph: &Graph, symbol: SymbolId) -> bool {
    let symbols = &graph.symbols;
    let kind = symbols.kind.get(symbol);
    let is_local = || graph.parent(symbol).is_some_and(|it| symbols.kind.get(it).is_callable());
    if !kind.is_callable() || !symbols.test.get(symbol) || is_local() {
        return kind == SymbolKind::Test;
    }
    let name = symbols.name.get(symbol);
    let decorators = symbols.decorators.get(symbol);
    let is_mark = |decorator: &str| {
        let path = decorator.split('(').next().unwrap_or_default();
        MARKS.contains(
            &path.trim_end_matches(']').rsplit(['[', '@', ':', '.']).next().unwrap_or_default(),
        )
    };
    match graph.files.language.get(symbols.file.get(symbol)).family() {
        Language::JavaScript => false,
        Language::CSharp if symbols.dynamic.get(symbol) == TEST_RUNNER => true,
        Language::Go => name != "TestMain" && GO_PREFIXES.iter().any(|it| name.starts_with(it)),
        Language::Python => name.starts_with("test") && !decorators.contains("fixture"),
        Language::Ruby | Language::Php if name.starts_with("test") => true,
        // JUnit 3 goes by the name, and TestNG takes all public methods of a marked class.
        Language::Java if decorators.is_empty() => graph.parent(symbol).is_some_and(|class| {
            symbols.signature.get(symbol).starts_with("public void ")
                && (name.starts_with("test") && !symbols.bases.get(class).is_empty()
                    || symbols.decorators.get(class).lines().any(is_mark))
        }),
        _ => decorators.lines().any(is_mark),
    }
}

/// What to run so that a symbol of a test file runs: its case, or the class, suite or file that it
/// sets up. `None` for a helper, whose callers decide.
pub(super) fn unit_of(graph: &Graph, symbol: SymbolId) -> Option<SymbolId> {
    let kind = |symbol| graph.symbols.kind.get(symbol);
    let is_group = |&group: &SymbolId| {
        matches!(kind(group), SymbolKind::Class | SymbolKind::Suite)
            && graph.descendants(group).any(|inner| is_case(graph, inner))
    };
    let is_called = |symbol| kind(symbol).is_callable() && graph.incoming(symbol).len() > 0;
    graph.lineage(symbol).find(|&outer| is_case(graph, outer)).or_else(|| match kind(symbol) {
        SymbolKind::File => Some(symbol),
        _ if is_called(symbol) => None,
        _ => graph.lineage(symbol).find(is_group),
    })
}
