//! The facts of a tree's files: from an artifact where it has the same text, and else by parsing.

use almanac_format::Artifact;
use almanac_format::decode::ContentHash;
use almanac_format::frames::Frames;
use almanac_format::graph::{FileId, FileRow, Graph, Language, Role};
use almanac_format::paths::file_name;
use almanac_lang as lang;
use almanac_resolve::Input;
use almanac_resolve::facts::FileFacts;
use anyhow::Result;
use rayon::prelude::*;

use crate::build::EXTRACTOR;
use crate::select::{Side, Source, Tree};

pub(super) struct Parsed<'a> {
    pub row: FileRow<'a>,
    pub facts: Option<FileFacts>,
}

#[derive(Clone, Copy)]
pub(super) struct Stored<'a> {
    graph: Graph<'a>,
    facts: Frames<'a>,
}

impl<'a> Stored<'a> {
    pub(super) fn of(artifact: &'a Artifact) -> Option<Self> {
        let facts =
            artifact.facts().ok()?.filter(|_| artifact.manifest().extractor == EXTRACTOR)?;
        Some(Self { graph: artifact.graph().ok()?, facts })
    }

    fn get(&self, path: &str, text: &str) -> Option<FileFacts> {
        let file =
            self.graph.file(path).filter(|&it| self.facts.is_of(it, &ContentHash::of(text)))?;
        self.facts_of(file)
    }

    fn facts_of(&self, file: FileId) -> Option<FileFacts> {
        FileFacts::from_bytes(&self.facts.bytes(file).ok()?).ok()
    }
}

/// A file without an extension may be a script.
pub(super) fn may_be_code(path: &str) -> bool {
    lang::detect(path, "").has_definitions() || !file_name(path).contains('.')
}

/// Prose, and code of other families than these, is listed but not read.
fn matters(language: Language, families: &[Language]) -> bool {
    language == Language::Text || families.contains(&language.family())
}

/// As [`all`], for a tree that is the artifact's but for the sorted paths that are `differing`.
pub(super) fn all_but<'a>(
    stored: Stored<'a>,
    differing: &'a [String],
    tree: &Side,
    families: &[Language],
) -> Result<Vec<Parsed<'a>>> {
    let same = Vec::from_iter(stored.graph.files.ids()).into_par_iter().filter_map(|file| {
        let row = stored.graph.files.row(file);
        let is_read = row.skipped.is_empty() && matters(row.language, families);
        let is_same = differing.binary_search_by(|path| path.as_str().cmp(row.path)).is_err();
        is_same.then(|| Ok(Parsed { row, facts: is_read.then(|| stored.facts_of(file)).flatten() }))
    });
    let others = differing.par_iter().filter_map(|path| {
        let source = tree.read(path).map(|reading| reading?.ok()).transpose()?;
        Some(source.map(|source| Parsed::of(path, &source, None)))
    });
    same.chain(others).collect()
}

pub(super) fn all<'a>(
    tree: &'a dyn Tree,
    stored: Option<Stored>,
    families: &[Language],
) -> Result<Vec<Parsed<'a>>> {
    let files = tree.candidates().par_iter().map(|candidate| {
        let path = candidate.path.as_str();
        let language = lang::detect(path, "");
        let source = matters(language, families)
            .then(|| tree.read(candidate))
            .transpose()?
            .and_then(Result::ok);
        let skipped = candidate.skip.map_or("", |skip| skip.name());
        let row = FileRow { path, language, role: Role::Data, lines: 0, skipped, problem: "" };
        Ok(source.map_or(Parsed { row, facts: None }, |source| Parsed::of(path, &source, stored)))
    });
    files.collect()
}

impl<'a> Parsed<'a> {
    pub(super) fn of(path: &'a str, source: &Source, stored: Option<Stored>) -> Self {
        let &Source { ref text, language, role, lines, problem } = source;
        let parse = || std::panic::catch_unwind(|| lang::extract(language, path, text)).ok();
        let facts = stored.and_then(|stored| stored.get(path, text)).or_else(parse);
        Self { row: FileRow { path, language, role, lines, skipped: "", problem }, facts }
    }

    pub(super) fn input(&self) -> Input<'_> {
        Input { row: self.row, facts: self.facts.as_ref() }
    }
}
