//! GoogleTest, through CTest or Bazel. Which program holds a test only the build knows, so all of
//! them get the filter.

use almanac_format::graph::{Graph, SymbolId, SymbolKind};
use almanac_format::paths::{ancestors, folder_of};
use anyhow::Result;

use super::{Filter, Launch, Project, Run};

/// The names that each macro gives its tests, as GoogleTest's filter takes them.
const FILTERS: &[(&str, &str)] = &[
    ("TEST", "{suite}.{name}"),
    ("TEST_F", "{suite}.{name}"),
    ("GTEST_TEST", "{suite}.{name}"),
    ("GTEST_TEST_F", "{suite}.{name}"),
    ("TEST_P", "{suite}.{name}/*:*/{suite}.{name}/*"),
    ("TYPED_TEST", "{suite}/*.{name}"),
    ("TYPED_TEST_P", "*/{suite}/*.{name}"),
];
/// With these, CTest knows each test by name, and passes a filter of its own.
const LISTING: [&str; 2] = ["gtest_discover_tests", "gtest_add_tests"];
const BAZEL_ROOTS: [&str; 3] = ["MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel"];

struct Case<'g> {
    filter: &'static str,
    suite: &'g str,
    /// `None` for all of the suite's.
    name: Option<&'g str>,
}

impl<'g> Case<'g> {
    fn of(graph: &Graph<'g>, symbol: SymbolId) -> Option<Self> {
        let row = graph.symbols.row(symbol);
        let opener =
            row.signature.split(['(', ' ']).next().filter(|_| row.kind == SymbolKind::Test)?;
        let &(_, filter) = FILTERS.iter().find(|(name, _)| *name == opener)?;
        Some(Self { filter, suite: row.qualified.rsplit('.').nth(1)?, name: Some(row.name) })
    }

    fn filter(&self) -> String {
        self.filter.replace("{suite}", self.suite).replace("{name}", self.name.unwrap_or("*"))
    }

    fn expression(&self) -> String {
        let name = self.name.map(|name| format!("{name}($|[/<])")).unwrap_or_default();
        format!("(^|/){}(/[^.]*)?[.]{name}", self.suite)
    }
}

pub(super) fn run(project: &Project, path: &str, case: Option<SymbolId>) -> Result<Option<Run>> {
    let graph = &project.evidence.graph;
    let cases: Vec<_> = match case.and_then(|case| Case::of(graph, case)) {
        Some(case) => vec![case],
        None => {
            let symbols = graph.file(path).into_iter().flat_map(|file| graph.symbols_in(file));
            symbols
                .filter_map(|it| Case::of(graph, it))
                .map(|it| Case { name: None, ..it })
                .collect()
        }
    };
    let lists =
        ancestors(folder_of(path)).filter(|it| project.file(it, "CMakeLists.txt").is_some());
    let mut is_listed = false;
    let mut root = None;
    for folder in lists {
        let text = project.text(folder, "CMakeLists.txt")?;
        is_listed |= LISTING.iter().any(|it| text.contains(it));
        root = Some(folder);
    }
    let mut target = Vec::new();
    let mut launch = match (root, project.home(path, &BAZEL_ROOTS)) {
        _ if cases.is_empty() => return Ok(None),
        (Some(root), _) => {
            let filter = if is_listed {
                Filter::Expression("--tests-regex")
            } else {
                Filter::Variable("GTEST_FILTER")
            };
            Launch::new(root, "ctest --test-dir build --output-on-failure", filter)
        }
        (None, Some(root)) => {
            let package = project.home(path, &["BUILD", "BUILD.bazel"]).unwrap_or(root);
            target.push(format!(
                "//{}:all",
                package.get(root.len()..).unwrap_or_default().trim_start_matches('/')
            ));
            Launch::new(root, "bazel test", Filter::Globs("--test_filter"))
        }
        (None, None) => return Ok(None),
    };
    launch.build = if root.is_some() { "cmake --build build && " } else { "" };
    let mut patterns: Vec<_> =
        cases.iter().map(if is_listed { Case::expression } else { Case::filter }).collect();
    patterns.sort_unstable();
    patterns.dedup();
    Ok(Some(Run {
        launch,
        target,
        pattern: Some(patterns.join(if is_listed { "|" } else { ":" })),
    }))
}
