//! What ties tests to an edit besides the graph: names in text, settings, and the history.

use almanac_engine::phrase::percent;
use almanac_engine::walk::imports;
use almanac_format::graph::{EdgeId, FileId, Language, Role, SymbolId, SymbolKind};
use almanac_format::paths::{file_name, prefix_of};
use almanac_format::text::path_fields;
use anyhow::Result;

use super::Edit;
use super::cases::{Suite, is_case, is_named_as_test};
use super::order::Picks;
use super::ties::TOP_LEVEL;
use super::walk::{LEAST_LIKELIHOOD, Start};
use crate::dependencies::Dependencies;
use crate::{Evidence, co_change};

/// For each definition of a file that has changed somewhere, and for each field of a changed type.
const SOMEWHERE_IN: f32 = 0.5;
/// For a name in a string or a template, to be shared among the files that have it.
const MENTION: f32 = 0.5;
/// For `test_cart.py` beside `cart.py`.
const NAMED_AFTER: f32 = 0.5;
/// For a test that has always changed with the file.
const CHANGES_WITH: f32 = 0.5;
/// Enough to be picked, and last.
const REMOTE: f32 = 0.1;
/// Files that every test of a language below their folder depends on, by how their names begin,
/// or after a `*` how they end.
const SETTINGS: &[(Language, &[&str])] = &[
    (
        Language::Python,
        &[
            "pyproject.toml",
            "setup.cfg",
            "setup.py",
            "pytest.ini",
            "tox.ini",
            "requirements",
            "poetry.lock",
            "uv.lock",
            "Pipfile",
        ],
    ),
    (
        Language::JavaScript,
        &[
            "package.json",
            "package-lock.json",
            "yarn.lock",
            "pnpm-lock.yaml",
            "tsconfig.",
            "jest.",
            "vitest.",
            "vite.config.",
            ".mocharc",
            "babel.config.",
            "setupTests.",
        ],
    ),
    (Language::Go, &["go.mod", "go.sum"]),
    (Language::Rust, &["Cargo.toml", "Cargo.lock", "build.rs"]),
    (Language::Java, &["pom.xml", "build.gradle", "settings.gradle", "gradle.properties"]),
    (Language::CSharp, &["*.csproj", "*.sln", "*.slnx", "Directory.", "global.json"]),
    (Language::C, &["CMakeLists.txt", "*.cmake", "meson.build", "Makefile", "configure.ac"]),
    (Language::Ruby, &["Gemfile"]),
    (Language::Php, &["composer.", "phpunit.xml"]),
];

/// Where the walk begins.
pub(super) fn starts(evidence: &Evidence, suite: &Suite, edit: &Edit) -> Result<Vec<Start>> {
    let graph = &evidence.graph;
    let start = |symbol, likelihood| Start { symbol, likelihood, cause: None };
    let mut starts = Vec::new();
    for &symbol in &edit.symbols {
        let is_top = graph.symbols.kind.get(symbol) == SymbolKind::File;
        let is_test = suite.files.contains(&graph.symbols.file.get(symbol));
        starts.push(start(symbol, if is_top && !is_test { TOP_LEVEL } else { 1.0 }));
        let parts = graph.parts_of(symbol).filter(|_| !is_top);
        starts.extend(parts.map(|part| start(part, SOMEWHERE_IN)));
    }
    let anywhere = edit.whole_files.iter().flat_map(|&file| graph.symbols_in(file));
    starts.extend(anywhere.map(|symbol| start(symbol, SOMEWHERE_IN)));
    for (path, is_there) in &edit.paths {
        almanac_engine::leash::check();
        let file = graph.file(path);
        if !file.is_some_and(|it| evidence.is_code(it) || evidence.role(it) == Role::Doc) {
            starts.extend(naming(evidence, path, *is_there)?);
        }
    }
    Ok(starts)
}

/// The code that names a file which has no symbols: a template, data, or a module that is gone.
fn naming(evidence: &Evidence, path: &str, is_there: bool) -> Result<Vec<Start>> {
    /// A name that is in more files is a common word.
    const MAX_FILES: usize = 200;
    let graph = &evidence.graph;
    let stem = path_fields(path).1;
    let word = stem.split(['.', '-']).max_by_key(|word| word.len()).unwrap_or_default();
    let mut symbols: Vec<_> = mentions(evidence, word)?;
    symbols.retain(|&symbol| evidence.is_code(graph.symbols.file.get(symbol)));
    let files = symbols
        .chunk_by(|&one, &other| graph.symbols.file.get(one) == graph.symbols.file.get(other));
    let files: Vec<_> = files.collect();
    let is_common = files.len() > MAX_FILES;
    let mut found = Vec::new();
    for symbols in files {
        let file = graph.symbols.file.get(symbols[0]);
        let is_lost = |edge: &EdgeId| {
            let mut parts = graph.edges.name.get(*edge).rsplit(['/', '.', ':']).take(2);
            graph.edges.to.get(*edge).is_none() && parts.any(|part| part == stem)
        };
        if !is_there && imports::edges(graph, file).iter().any(is_lost) {
            let cause = format!("imports {path}, now gone");
            found.extend(graph.file_symbol(file).map(|it| (it, 1.0, cause)));
        } else if !is_common {
            let source = evidence.context.source(file)?;
            let lines =
                (1..).zip(source.lines()).filter(|(_, line)| line.contains(file_name(path)));
            let holders = lines.filter_map(|(line, _)| graph.symbol_at(file, line));
            found.extend(holders.map(|it| (it, MENTION, format!("names {path}"))));
        }
    }
    let start = |(symbol, likelihood, cause)| Start { symbol, likelihood, cause: Some(cause) };
    Ok(found.into_iter().map(start).collect())
}

fn mentions(evidence: &Evidence, name: &str) -> Result<Vec<SymbolId>> {
    let found = evidence.context.artifact()?.text()?.mentions(name)?;
    Ok(found.into_iter().map(|(symbol, _)| symbol).collect())
}

pub(super) fn pick(
    evidence: &Evidence,
    suite: &Suite,
    edit: &Edit,
    picks: &mut Picks,
) -> Result<()> {
    let graph = &evidence.graph;
    for &symbol in edit.symbols.iter().filter(|&&it| !evidence.is_test(it)) {
        pick_mentions(evidence, suite, symbol, picks)?;
    }
    for (path, is_there) in &edit.paths {
        match graph.file(path) {
            None if *is_there && is_named_as_test(path) => picks.offer_new(path),
            // New or gone, so the graph cannot tell which tests get its fixtures.
            None if file_name(path) == "conftest.py" => {
                let below = suite.below(graph, prefix_of(path));
                for test in below.filter(|&it| graph.files.language.get(it) == Language::Python) {
                    picks.offer_file(test, REMOTE, || format!("depends on {path}"));
                }
            }
            Some(file) if evidence.is_code(file) && evidence.role(file) != Role::Test => {
                pick_companions(evidence, suite, file, picks)?
            }
            _ => {}
        }
    }
    picks.forget(edit.paths.iter().filter(|(_, is_there)| !is_there).map(|(path, _)| &**path));
    Ok(())
}

fn pick_mentions(
    evidence: &Evidence,
    suite: &Suite,
    symbol: SymbolId,
    picks: &mut Picks,
) -> Result<()> {
    let graph = &evidence.graph;
    let is_special = |it: &SymbolId| graph.symbols.name.get(*it).starts_with("__");
    let named = graph.lineage(symbol).find(|it| !is_special(it));
    let Some(named) = named.filter(|&it| graph.symbols.kind.get(it).has_identifier()) else {
        return Ok(());
    };
    let name = graph.symbols.name.get(named);
    let mut found = mentions(evidence, name)?;
    let family = |file| graph.files.language.get(file).family();
    found.retain(|&it| {
        let file = graph.symbols.file.get(it);
        graph.symbols.test.get(it)
            && suite.files.contains(&file)
            && family(file) == family(graph.symbols.file.get(symbol))
    });
    let mut files: Vec<_> = found.iter().map(|&it| graph.symbols.file.get(it)).collect();
    files.dedup();
    let likelihood = MENTION / files.len() as f32;
    files.iter().for_each(|&file| picks.favour(file, likelihood.sqrt()));
    found.retain(|&it| {
        likelihood >= LEAST_LIKELIHOOD && !picks.is_near(graph.symbols.file.get(it), likelihood)
    });
    for test in found {
        let reason = || format!("mentions {name}");
        // Outside a case, the name is mostly in an import.
        match graph.lineage(test).any(|outer| is_case(graph, outer)) {
            true => picks.offer(test, likelihood, reason),
            false => picks.offer_file(graph.symbols.file.get(test), likelihood, reason),
        }
    }
    Ok(())
}

pub(super) fn pick_by_settings(evidence: &Evidence, suite: &Suite, path: &str, picks: &mut Picks) {
    let graph = &evidence.graph;
    let name = file_name(path);
    let fits = |pattern: &&str| match pattern.strip_prefix('*') {
        Some(ending) => name.ends_with(ending),
        None => name.starts_with(pattern),
    };
    if let Some(&(family, _)) = SETTINGS.iter().find(|(_, patterns)| patterns.iter().any(fits)) {
        let files = suite.below(graph, prefix_of(path));
        for file in files.filter(|&it| graph.files.language.get(it).family() == family) {
            picks.offer_file(file, REMOTE, || format!("depends on {path}"));
        }
    }
}

/// The tests that belong to a file by their names, their imports or their history.
fn pick_companions(
    evidence: &Evidence,
    suite: &Suite,
    file: FileId,
    picks: &mut Picks,
) -> Result<()> {
    let graph = &evidence.graph;
    let path = evidence.path(file);
    let stem = path_fields(path).1.trim_matches('_');
    let family = |file| graph.files.language.get(file).family();
    let named = suite
        .files
        .iter()
        .filter(|&&it| subject(evidence.path(it)) == stem && family(it) == family(file));
    let named: Vec<_> =
        named.copied().filter(|&it| graph.files.role.get(it) == Role::Test).collect();
    let shared = |test| {
        let folders = prefix_of(evidence.path(test)).split('/');
        folders.filter(|folder| prefix_of(path).split('/').any(|own| own == *folder)).count()
    };
    let nearest = named.iter().map(|&test| shared(test)).max();
    for test in named.into_iter().filter(|&test| Some(shared(test)) == nearest) {
        picks.favour(test, NAMED_AFTER);
        picks.offer_file(test, REMOTE, || format!("is named after {path}"));
    }
    picks.favour(file, NAMED_AFTER);
    picks.offer_file(file, REMOTE, || "is changed".to_owned());
    for (importer, _) in imports::importers(graph, file) {
        picks.offer_file(importer, REMOTE, || format!("imports {path}"));
    }
    for partner in co_change::partners(evidence, &*Dependencies::of(evidence)?, file) {
        picks.favour(partner.file, CHANGES_WITH * partner.share as f32);
        let reason = || format!("changed in {} of the commits to {path}", percent(partner.share));
        picks.offer_file(partner.file, LEAST_LIKELIHOOD, reason);
    }
    Ok(())
}

/// `cart`, for `test_cart.py`, `cart_test.go`, `cart.spec.ts` and `CartTest.java` alike.
fn subject(path: &str) -> &str {
    let stem = path_fields(path).1.trim_start_matches("test_");
    let endings = ["_test", ".test", "_spec", ".spec", "Tests", "Test"];
    endings.iter().find_map(|ending| stem.strip_suffix(ending)).unwrap_or(stem)
}
