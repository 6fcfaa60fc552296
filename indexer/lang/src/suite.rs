//! Runs each language's `suite.md`, and those of the frameworks.
//!
//! A heading names a test, and the fenced blocks below it are the files of a repository. A comment
//! that starts with `=>` lists, separated by `; `, all that the graph has at its line:
//!
//! | Written | Means |
//! |---|---|
//! | `a.py::f`, or `f` in the same file | a resolved call |
//! | `?f` | a possible call |
//! | `inherit B`, `implement I`, `override B.f`, `http ?f` | an edge of that kind |
//! | `read A.x`, `write A.x`, `type A`, `value f`, `imported f`, `jsx A`, ... | a reference; each must be listed if the heading starts with "Uses" |
//! | `route GET /path handler [middleware, ...]` | a route |
//!
//! Any of these that is not listed fails the test. What is too plentiful for that is checked only
//! where it is listed: `reference f`, `import a.py`, `external name`, `outside package name`,
//! `symbol kind id` and `dynamic reason`.

use std::collections::BTreeSet;

use almanac_format::graph::{
    Confidence, EdgeKind, EdgeRow, FileRow, GraphRows, Language, Role, SymbolId,
};
use almanac_format::table::Id;
use almanac_resolve::facts::FileFacts;
use almanac_resolve::{Input, Project, link};

/// A path, a line, and something that the graph has there.
type Finding = (String, u32, String);

/// A file's path, its language, and the stored form of its facts.
pub(super) type Stored<'a> = (&'a str, Language, Vec<u8>);

/// Builds the graph of some files, from facts that have been through their stored form.
pub(super) fn with_graph<T>(
    files: &[(&str, String)],
    read: impl FnOnce(&GraphRows, &[EdgeRow]) -> T,
) -> T {
    with_graph_of(&stored(files), read).expect("facts are read as they were written")
}

/// Sorted by path.
pub(super) fn stored<'a>(files: &[(&'a str, String)]) -> Vec<Stored<'a>> {
    let stored = files.iter().map(|&(path, ref text)| {
        let language = super::detect(path, text);
        (path, language, super::extract(language, path, text).to_bytes())
    });
    let mut stored: Vec<_> = stored.collect();
    stored.sort();
    stored
}

/// `None` if a file's facts are refused.
pub(super) fn with_graph_of<T>(
    files: &[Stored],
    read: impl FnOnce(&GraphRows, &[EdgeRow]) -> T,
) -> Option<T> {
    let facts = files.iter().map(|(_, _, bytes)| FileFacts::from_bytes(bytes).ok());
    let facts: Vec<_> = facts.collect::<Option<_>>()?;
    let inputs = files.iter().zip(&facts).map(|(&(path, language, _), facts)| Input {
        row: FileRow {
            path,
            language,
            role: Role::Implementation,
            lines: 0,
            skipped: "",
            problem: "",
        },
        facts: Some(facts),
    });
    let inputs: Vec<_> = inputs.collect();
    let project = Project::new(&inputs);
    let linked = link(&project, &super::RULES);
    Some(read(&linked.rows(&project), &linked.edges(&project).collect::<Vec<_>>()))
}

/// What must be listed, and what may be.
fn findings(
    graph: &GraphRows,
    edges: &[EdgeRow],
    checks_uses: bool,
) -> (BTreeSet<Finding>, BTreeSet<Finding>) {
    let path = |symbol: SymbolId| graph.files[graph.symbol(symbol).file.index()].path;
    let id = |symbol: SymbolId, seen_from: SymbolId| match graph.symbol(symbol).qualified {
        "" => path(symbol).to_owned(),
        qualified if path(symbol) == path(seen_from) => qualified.to_owned(),
        qualified => format!("{}::{qualified}", path(symbol)),
    };
    let mut required = BTreeSet::new();
    let mut optional = BTreeSet::new();
    for edge in edges {
        let at = |text| (path(edge.from).to_owned(), edge.line, text);
        let Some(to) = edge.to else {
            optional.insert(at(format!("{} {}", edge.confidence, edge.name)));
            optional.insert(at(format!("outside {}", edge.outside)));
            continue;
        };
        let target = format!(
            "{}{}",
            if edge.confidence == Confidence::Possible { "?" } else { "" },
            id(to, edge.from)
        );
        match edge.kind {
            EdgeKind::Call => required.insert(at(target)),
            EdgeKind::Inherit | EdgeKind::Implement | EdgeKind::Override | EdgeKind::Http => {
                required.insert(at(format!("{} {target}", edge.kind)))
            }
            EdgeKind::Reference => {
                optional.insert(at(format!("reference {target}")));
                let is_wanted = edge.confidence == Confidence::Resolved && checks_uses;
                if is_wanted { &mut required } else { &mut optional }.insert(at(format!(
                    "{} {target}",
                    edge.usage.name().replace("import", "imported")
                )))
            }
            kind => optional.insert(at(format!("{kind} {target}"))),
        };
    }
    for route in &graph.routes {
        let handler = route
            .handler
            .map_or_else(|| "-".to_owned(), |handler| id(handler, route.registered_in));
        let text = format!(
            "route {} {} {handler} [{}]",
            route.method,
            route.path,
            route.middleware.replace('\n', ", ")
        );
        required.insert((
            path(route.registered_in).to_owned(),
            route.line,
            text.trim_end_matches(" []").to_owned(),
        ));
    }
    for (index, symbol) in graph.symbols.iter().chain(&graph.parts).enumerate() {
        let texts = [
            format!("symbol {} {}", symbol.kind, symbol.qualified),
            format!("dynamic {}", symbol.dynamic),
        ];
        optional
            .extend(texts.map(|text| (path(SymbolId::at(index)).to_owned(), symbol.line, text)));
    }
    (required, optional)
}

/// The path and the text of each of a test's files.
pub(super) fn files_of(test: &str) -> impl Iterator<Item = (&str, &str)> {
    let blocks = test.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.map(|(info, block)| (info.split(' ').next_back().unwrap(), block))
}

/// What is wrong with one test.
fn failures(test: &str) -> Vec<String> {
    let mut files = Vec::new();
    let mut listed = BTreeSet::new();
    for (path, block) in files_of(test) {
        let mut text = String::new();
        for (number, line) in (1..).zip(block.lines()) {
            let (code, list) =
                line.split_once("# => ").or(line.split_once("// => ")).unwrap_or((line, ""));
            listed.extend(
                list.split_terminator("; ").map(|item| (path.to_owned(), number, item.to_owned())),
            );
            text.extend([code, "\n"]);
        }
        files.push((path, text));
    }
    assert!(!files.is_empty(), "a test has files");
    let (required, optional) =
        with_graph(&files, |graph, edges| findings(graph, edges, test.starts_with("Uses")));
    let missing = listed.difference(&required).filter(|finding| !optional.contains(finding));
    let all = missing
        .map(|finding| ("missing", finding))
        .chain(required.difference(&listed).map(|finding| ("extra", finding)));
    let name = test.lines().next().unwrap();
    all.map(|(fault, (path, line, text))| format!("{name}: {path}:{line}: {fault} {text}"))
        .collect()
}

pub(crate) fn check(suite: &str) {
    let failures: Vec<_> = suite.split("\n## ").skip(1).flat_map(failures).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn python() {
    check(include_str!("python/suite.md"));
}

#[test]
fn csharp() {
    check(include_str!("csharp/suite.md"));
}

#[test]
fn go() {
    check(include_str!("go/suite.md"));
}

#[test]
fn java() {
    check(include_str!("java/suite.md"));
}

#[test]
fn c() {
    check(include_str!("c/suite.md"));
}

#[test]
fn cpp() {
    check(include_str!("c/cpp.md"));
}

#[test]
fn javascript() {
    check(include_str!("javascript/suite.md"));
}

#[test]
fn kotlin() {
    check(include_str!("kotlin/suite.md"));
}

#[test]
fn rust() {
    check(include_str!("rust/suite.md"));
}

#[test]
fn modules() {
    check(include_str!("modules.md"));
}

#[test]
fn templates() {
    check(include_str!("templates/suite.md"));
}

#[test]
fn an_extra_edge_fails_like_a_missing_one() {
    let test = "Name\n```python a.py\ndef f(): pass\nf()\nlen(f) # => f\n```\n";
    assert_eq!(failures(test), ["Name: a.py:3: missing f", "Name: a.py:2: extra f"]);
}

#[test]
fn a_barrel_of_many_globs_brings_each_name() {
    let each = |line: fn(usize) -> String| (0..40).map(line).collect::<String>();
    let test = [
        "Barrel\n```ts index.ts\nexport * from 'library'\n".to_owned(),
        each(|at| format!("export * from './m{at}'\n")),
        "```\n```ts deep.ts\nexport function deep() {}\n```\n".to_owned(),
        each(|at| {
            format!("```ts m{at}.ts\nexport function f{at}() {{}}\nexport * from './deep'\n```\n")
        }),
        "```ts main.ts\nimport { f39, deep, other } from './index'\nf39() // => m39.ts::f39\n\
         deep() // => deep.ts::deep\nother() // => external other\n```\n"
            .to_owned(),
    ];
    assert_eq!(failures(&test.concat()), [""; 0]);
}
