//! Overrules the roles that folders' names suggest: by what the project's configuration declares,
//! and by what its product imports.

use std::collections::BTreeSet;

use almanac_format::graph::{
    Confidence, EdgeKind, EdgeRow, FileId, FileRow, GraphRows, Language, Role, SymbolId, Usage,
};
use almanac_format::paths::{depth_of, file_name, folder_of, join};
use almanac_format::table::Id;
use almanac_lang::globs::{Globs, fixed_folder};
use almanac_resolve::Input;
use almanac_resolve::facts::Key;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::select::role;

/// How the imports start that give away a helper of tests, wherever it lies.
const TEST_LIBRARIES: [&str; 12] = [
    "@jest",
    "@playwright",
    "@storybook",
    "@testing-library",
    "chai",
    "github.com/stretchr/testify",
    "gotest.tools",
    "node:test",
    "pytest",
    "testing",
    "unittest",
    "vitest",
];

/// `files` are sorted by path.
pub(super) fn declare(files: &mut [Input]) {
    for position in 0..files.len() {
        let Input { row: config, facts: Some(facts) } = files[position] else { continue };
        let folder = folder_of(config.path);
        let is_attributes = config.path.ends_with(".gitattributes");
        for (declared, pattern) in facts.settings(Key::Role) {
            let Some(declared) = Role::from_name(declared) else { continue };
            let matches = matching(files, folder, pattern);
            if declared == Role::Test && pattern.ends_with("/**") && !are_tests(files, &matches) {
                continue;
            }
            let start = join(folder, fixed_folder(pattern)).unwrap_or_default().len();
            for file in matches {
                let row = &mut files[file].row;
                // The folders that the pattern names do not count, and all others do.
                let rest = || format!("{folder}/{}", row.path[start..].trim_start_matches('/'));
                row.role = match (declared, row.role) {
                    (_, Role::Data) => Role::Data,
                    (Role::Implementation, Role::Generated | Role::Vendored) if is_attributes => {
                        role::judge(row.path, row.language, "")
                    }
                    (Role::Implementation, Role::Test | Role::Example) if !is_attributes => {
                        role::judge(&rest(), row.language, "")
                    }
                    (Role::Generated | Role::Vendored, _)
                    | (Role::Test | Role::Example, Role::Implementation | Role::Example) => {
                        declared
                    }
                    (_, role) => role,
                };
            }
        }
    }
}

/// The positions of the files that match a pattern.
fn matching(files: &[Input], folder: &str, pattern: &str) -> Vec<usize> {
    let is_plain = !pattern.contains(['*', '?', '{', '[', '(']);
    let fixed = if is_plain { pattern } else { fixed_folder(pattern) };
    let Some(start) = join(folder, fixed) else { return Vec::new() };
    let first = files.partition_point(|file| file.row.path < &*start);
    let below = (first..files.len()).take_while(|&file| files[file].row.path.starts_with(&start));
    if is_plain {
        return below.take(1).filter(|&file| files[file].row.path == start).collect();
    }
    let glob = Globs::new(folder, [pattern]);
    below.filter(|&file| glob.matches(files[file].row.path)).collect()
}

/// A runner may also be pointed at the product's own folder, to pick the tests in it. So the
/// folder's own files must be tests, and no fewer than the other code below it.
fn are_tests(files: &[Input], below: &[usize]) -> bool {
    let code = below.iter().map(|&file| files[file].row).filter(|row| row.language.is_code());
    let code: Vec<_> = code.filter(|row| !row.path.ends_with("__init__.py")).collect();
    let top = code.iter().map(|row| depth_of(row.path)).min();
    let tests = || code.iter().filter(|row| row.role == Role::Test);
    // `cart.test.ts` and `test_cart.py` test the product's `cart`.
    let subject = |path| {
        let stem = file_name(path).split('.').next().unwrap_or_default();
        stem.trim_start_matches("test_").trim_end_matches("_test")
    };
    let tested: FxHashSet<_> = tests().map(|row| subject(row.path)).collect();
    tests().any(|row| Some(depth_of(row.path)) == top)
        && 2 * tests().count() >= code.len()
        && !code.iter().any(|row| row.role != Role::Test && tested.contains(subject(row.path)))
}

/// Makes a file part of the product if the product imports it, and only its folder said otherwise.
pub(super) fn follow_imports<'e>(
    graph: &mut GraphRows,
    files: &[Input],
    edges: impl Iterator<Item = EdgeRow<'e>>,
) {
    let file_of = |symbol: SymbolId| graph.symbol(symbol).file.index();
    let mut imports: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    let mut helpers = FxHashSet::default();
    for edge in edges.filter(|edge| is_import(edge.kind)) {
        let from = file_of(edge.from);
        match Import::of(&edge, files[from].row.language) {
            Some(Import::Of(to)) => imports.entry(from).or_default().push(file_of(to)),
            Some(Import::TestLibrary) => _ = helpers.insert(from),
            None => {}
        }
    }
    let is_product = |&file: &usize| {
        let row = graph.files[file];
        row.role == Role::Implementation
            && !helpers.contains(&file)
            && !row.path.contains(".stories.")
    };
    let mut waiting: Vec<_> = imports.keys().copied().filter(is_product).collect();
    let mut promoted = FxHashSet::default();
    while let Some(importer) = waiting.pop() {
        for file in imports.remove(&importer).unwrap_or_default() {
            let row = &mut graph.files[file];
            if role::is_by_folder(row.path, row.language, row.role) && !helpers.contains(&file) {
                row.role = Role::Implementation;
                promoted.insert(file);
                waiting.push(file);
            }
        }
    }
    for file in promoted {
        let Some(facts) = files[file].facts else { continue };
        for (rows, own) in [(&mut graph.symbols, &facts.symbols), (&mut graph.parts, &facts.parts)]
        {
            let first = rows.partition_point(|row| row.file.index() < file);
            rows[first..].iter_mut().zip(own).for_each(|(row, symbol)| row.test = symbol.test);
        }
    }
}

/// All that [`follow_imports`] makes of one file's edges: the files that they may promote, and
/// `None` if they mark a helper of tests. While that stays the same, so does every role.
pub(super) fn promotions<'e>(
    files: &[Input],
    from: FileId,
    edges: impl Iterator<Item = EdgeRow<'e>>,
    file_of: impl Fn(SymbolId) -> FileId,
) -> BTreeSet<Option<FileId>> {
    let language = files[from.index()].row.language;
    let imports =
        edges.filter(|edge| is_import(edge.kind)).filter_map(|edge| Import::of(&edge, language));
    let promoted = |import| match import {
        Import::Of(to) => {
            let FileRow { path, language, role, .. } = files[file_of(to).index()].row;
            role::is_by_folder(path, language, role).then(|| Some(file_of(to)))
        }
        Import::TestLibrary => Some(None),
    };
    imports.filter_map(promoted).collect()
}

/// What an import says of roles.
enum Import {
    Of(SymbolId),
    TestLibrary,
}

impl Import {
    fn of(edge: &EdgeRow, language: Language) -> Option<Self> {
        // Elsewhere, an import that runs late is how a product offers to run its tests.
        let is_loaded = edge.usage != Usage::Deferred || language.family() == Language::JavaScript;
        match edge.to.filter(|_| edge.confidence == Confidence::Resolved) {
            Some(to) if is_loaded => Some(Self::Of(to)),
            None if is_loaded && is_test_library(edge.name) => Some(Self::TestLibrary),
            _ => None,
        }
    }
}

pub(super) fn is_import(kind: EdgeKind) -> bool {
    matches!(kind, EdgeKind::Import | EdgeKind::ReExport)
}

fn is_test_library(import: &str) -> bool {
    let mut rests = TEST_LIBRARIES.iter().filter_map(|name| import.strip_prefix(name));
    rests.any(|rest| rest.is_empty() || rest.starts_with(['/', '.']))
}
