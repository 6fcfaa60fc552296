//! Splits the product's code into the modules that get a page.

use almanac_engine::target::Place;
use almanac_format::graph::{FileId, Language, Role};
use almanac_format::paths::{ancestors, file_name, folder_of};

use crate::dependencies::Dependencies;
use crate::overview::{Part, children, lines, place_of};
use crate::{Evidence, summary};

/// A part needs about one such share of all lines for a page, which makes up to a hundred pages.
const SHARES: u64 = 150;
/// A folder at the top needs this many times fewer.
const TOP_FAVOUR: u64 = 16;
/// A folder whose own files have less of its lines only gathers others, as `crates/` does.
const MIN_OWN_PERCENT: u64 = 1;
/// A folder with such a name only serves tests if they have [`TEST_RATIO`] times its other lines.
const SUITE_STARTS: [&str; 3] = ["integration", "e2e", "acceptance"];
const TEST_RATIO: u64 = 6;
const OTHER_WORDS: [&str; 6] = ["latest", "contest", "contests", "attest", "protest", "backtest"];
/// As in `graphtest` and `test-utils`.
const TEST_ENDINGS: [&str; 8] =
    ["test", "tests", "testutil", "testutils", "test-utils", "testfiles", "mocks", "fuzz"];

pub(super) struct Node<'a> {
    /// Of the root, the innermost folder that holds all.
    pub part: Part<'a>,
    pub parent: Option<usize>,
    /// Each folder and file in it, with its position among the nodes if it is one.
    pub children: Vec<(Part<'a>, Option<usize>)>,
}

impl Node<'_> {
    pub(super) fn place(&self, evidence: &Evidence) -> Place {
        match self.parent {
            Some(_) => place_of(evidence, &self.part),
            None => Place::Folder { prefix: String::new(), files: 0..evidence.graph.files.len() },
        }
    }

    /// The files that no page below has.
    pub(super) fn own_files(&self) -> Vec<FileId> {
        if self.children.is_empty() {
            return self.part.files.to_vec();
        }
        let without_page = self.children.iter().filter(|(_, node)| node.is_none());
        without_page.flat_map(|(part, _)| part.files).copied().collect()
    }
}

/// The product's files, without those that are there for its tests.
pub(super) fn product(evidence: &Evidence, dependencies: &Dependencies) -> Vec<FileId> {
    let mut files: Vec<_> =
        evidence.graph.files.ids().filter(|&it| evidence.is_product(it)).collect();
    let total = lines(evidence, &files);
    let mut folders: Vec<_> =
        files.iter().flat_map(|&file| ancestors(folder_of(evidence.path(file)))).collect();
    folders.sort_unstable();
    folders.dedup();
    let serves_tests = |prefix: &String| {
        let files = evidence.graph.files_with_prefix(prefix);
        let place = Place::Folder { prefix: prefix.clone(), files };
        let (own, others): (Vec<_>, Vec<_>) =
            place.files().partition(|&it| evidence.is_product(it));
        let is_test = |file: &FileId| evidence.role(*file) == Role::Test && evidence.is_code(*file);
        let tests: Vec<_> = others.into_iter().filter(is_test).collect();
        let size = lines(evidence, &own);
        let name = file_name(prefix).trim_end_matches('/');
        let is_named_so =
            TEST_ENDINGS.iter().any(|it| name.ends_with(it)) && !OTHER_WORDS.contains(&name);
        let is_suite = SUITE_STARTS.iter().any(|it| name.starts_with(it));
        let mut users = own.iter().flat_map(|&file| dependencies.used_by(file));
        (is_named_so || (is_suite && lines(evidence, &tests) > TEST_RATIO * size))
            && TEST_RATIO * size < total
            && !users.any(|&user| evidence.is_product(user) && !place.contains(user))
    };
    let left_out: Vec<_> = folders.iter().map(|it| format!("{it}/")).filter(serves_tests).collect();
    files.retain(|&file| !left_out.iter().any(|prefix| evidence.path(file).starts_with(prefix)));
    files
}

/// The root comes first, and each node before those in it.
pub(super) fn grow<'a>(evidence: &Evidence<'a>, files: &'a [FileId]) -> Vec<Node<'a>> {
    // A power of two, so that pages do not come and go as the repository grows by a few lines.
    let min_lines = 1 << (lines(evidence, files) / SHARES).max(1).ilog2();
    let mut nodes = Vec::<Node>::new();
    let mut waiting = vec![(innermost(evidence, Part { path: "", files }), None::<(usize, usize)>)];
    while let Some((part, seat)) = waiting.pop() {
        let position = nodes.len();
        if let Some((parent, child)) = seat {
            nodes[parent].children[child].1 = Some(position);
        }
        let inner = parts(evidence, part).into_iter().map(|part| (part, None));
        let node = Node { part, parent: seat.map(|(parent, _)| parent), children: inner.collect() };
        for (child, &(inner, _)) in node.children.iter().enumerate().rev() {
            let size = lines(evidence, inner.files);
            let is_large = size >= min_lines;
            let has_page = match inner.path.ends_with('/') {
                true => is_large || (position == 0 && size * TOP_FAVOUR >= min_lines),
                false => {
                    is_large
                        && is_module(evidence, inner)
                        && (part.files.len() > 1 || position == 0)
                }
            };
            waiting.extend(has_page.then_some((inner, Some((position, child)))));
        }
        nodes.push(node);
    }
    nodes
}

/// What is in a folder. One that has most of it and only gathers others gives way to those.
fn parts<'a>(evidence: &Evidence<'a>, whole: Part<'a>) -> Vec<Part<'a>> {
    let total = lines(evidence, whole.files);
    let opened = |part: Part<'a>| {
        let size = lines(evidence, part.files);
        let loose = loose_files(&children(evidence, part));
        let is_front =
            |&file: &FileId| summary::FRONT_FILES.contains(&file_name(evidence.path(file)));
        let only_gathers = part.path.ends_with('/')
            && 100 * lines(evidence, &loose) < MIN_OWN_PERCENT * size
            && !loose.iter().any(is_front);
        if only_gathers && 2 * size > total { parts(evidence, part) } else { vec![part] }
    };
    children(evidence, whole).into_iter().flat_map(|it| opened(innermost(evidence, it))).collect()
}

pub(super) fn loose_files(parts: &[Part]) -> Vec<FileId> {
    parts.iter().filter(|part| !part.path.ends_with('/')).map(|part| part.files[0]).collect()
}

/// Passes through folders that hold nothing but one folder.
fn innermost<'a>(evidence: &Evidence<'a>, mut part: Part<'a>) -> Part<'a> {
    while let [only] = children(evidence, part)[..]
        && only.path.ends_with('/')
    {
        part = only;
    }
    part
}

/// Whether a file is imported by itself, and neither as a package's part nor as its folder.
fn is_module(evidence: &Evidence, file: Part) -> bool {
    let language = evidence.graph.files.language.get(file.files[0]);
    !matches!(language.family(), Language::Go | Language::Java | Language::CSharp)
        && !summary::FRONT_FILES.contains(&file_name(file.path))
}
