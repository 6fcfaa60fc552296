//! The parallel half of a build: each file becomes its facts and two compressed frames, and its
//! text is dropped.

use std::borrow::Cow;
use std::sync::Arc;

use almanac_format::decode::ContentHash;
use almanac_format::frames::{self, FrameRow};
use almanac_format::graph::{FileRow, Language, Role};
use almanac_format::secrets;
use almanac_lang as lang;
use almanac_resolve::facts::FileFacts;
use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::bases::{Bases, Cache};
use super::shard::Shard;
use crate::allocator::apart;
use crate::scip;
use crate::select::{Skip, Source, Tree};

pub(super) struct File<'a> {
    pub row: FileRow<'a>,
    /// `None` if the file is skipped.
    pub indexed: Option<Indexed<'a>>,
}

pub(super) struct Indexed<'a> {
    pub facts: Arc<FileFacts>,
    pub was_parsed: bool,
    pub hash: ContentHash,
    source_frame: Cow<'a, [u8]>,
    facts_frame: Cow<'a, [u8]>,
}

/// Files at the root that have no facts of their own, and are seldom edited.
pub(super) const CARRIERS: [&str; 4] = [".gitignore", "CMakeLists.txt", "Makefile", "meson.build"];
const NO_FRAME: FrameRow = FrameRow { hash: &[], frame: &[] };

pub(super) fn read_all<'a>(
    tree: &'a dyn Tree,
    shard: Option<Shard>,
    bases: &'a Bases,
    progress: &ProgressBar,
) -> Result<Vec<File<'a>>> {
    let cache = bases.cache();
    let in_shard = tree
        .candidates()
        .iter()
        .filter(|candidate| shard.is_none_or(|shard| shard.holds(&candidate.path)));
    let candidates: Vec<_> = in_shard.collect();
    progress.set_length(candidates.len() as u64);
    // Files differ in size a thousandfold, so a thread that is given a long run of them may finish
    // alone.
    let files = candidates.into_par_iter().with_max_len(1).map(|candidate| {
        let file = match tree.read(candidate)? {
            Ok(source) => File::index(&candidate.path, &source, &cache)?,
            Err(skip) => File::skip(&candidate.path, skip),
        };
        progress.inc(1);
        Ok(file)
    });
    let mut files = files.collect::<Result<Vec<_>>>()?;
    note_compile_commands(tree, &mut files)?;
    Ok(files)
}

/// A `compile_commands.json` is mostly ignored, and full of one machine's paths. So it is not
/// indexed: what it says of the repository goes into the facts of one of [`CARRIERS`], which are
/// made anew in each build.
fn note_compile_commands(tree: &dyn Tree, files: &mut [File]) -> Result<()> {
    let is_carrier = |file: &File| CARRIERS.contains(&file.row.path) && file.indexed.is_some();
    let paths: Vec<_> = tree.candidates().iter().map(|it| it.path.as_str()).collect();
    let has_sources = paths.iter().any(|path| lang::detect(path, "").family() == Language::C);
    let commands = has_sources.then(|| tree.compile_commands()).flatten();
    let mut commands = commands.as_deref();
    for File { row, indexed } in files.iter_mut().filter(|file| is_carrier(file)) {
        let Some(indexed) = indexed else { continue };
        let facts =
            lang::extract_commands(row.path, row.lines, commands.take().unwrap_or("[]"), &paths);
        if !facts.settings.is_empty()
            || !indexed.facts.settings.is_empty()
            || facts.problem != indexed.facts.problem
        {
            indexed.facts_frame = frames::compress(&facts.to_bytes())?.into();
            indexed.facts = facts.into();
        }
    }
    Ok(())
}

impl<'a> File<'a> {
    fn skip(path: &'a str, skip: Skip) -> Self {
        tracing::debug!(path, reason = skip.name(), "skipped");
        let role = if skip == Skip::Vendored { Role::Vendored } else { Role::Data };
        let row = FileRow {
            path,
            language: lang::detect(path, ""),
            role,
            lines: 0,
            skipped: skip.name(),
            problem: "",
        };
        Self { row, indexed: None }
    }

    fn index(path: &'a str, source: &Source, cache: &Cache<'a>) -> Result<Self> {
        let &Source { ref text, language, role, lines, problem } = source;
        let indexed = Indexed::of(path, language, text, cache)?;
        Ok(match indexed {
            None => Self::skip(path, Skip::ParserFailed),
            indexed => {
                Self { row: FileRow { path, language, role, lines, skipped: "", problem }, indexed }
            }
        })
    }

    pub(super) fn source(&self) -> FrameRow<'_> {
        self.indexed.as_ref().map_or(NO_FRAME, Indexed::source)
    }

    pub(super) fn facts(&self) -> Option<&FileFacts> {
        self.indexed.as_ref().map(|indexed| &*indexed.facts)
    }

    pub(super) fn for_scip(&self) -> scip::Text<'_> {
        scip::Text { row: self.row, source: self.source(), facts: self.facts() }
    }

    pub(super) fn take_facts_frame(&mut self) -> Cow<'a, [u8]> {
        self.indexed.as_mut().map(|it| std::mem::take(&mut it.facts_frame)).unwrap_or_default()
    }

    /// Frees the rest of its facts, unless a watcher keeps them.
    pub(super) fn keep_outline(&mut self) {
        if let Some(facts) = self.indexed.as_mut().and_then(|it| Arc::get_mut(&mut it.facts)) {
            *facts = facts.outline();
        }
    }
}

impl<'a> Indexed<'a> {
    pub(super) fn source(&self) -> FrameRow<'_> {
        FrameRow { hash: self.hash.as_bytes(), frame: &self.source_frame }
    }

    pub(super) fn stored_facts(&self) -> FrameRow<'_> {
        FrameRow { hash: self.hash.as_bytes(), frame: &self.facts_frame }
    }

    pub(super) fn of(
        path: &str,
        language: Language,
        text: &str,
        cache: &Cache<'a>,
    ) -> Result<Option<Self>> {
        let hash = ContentHash::of(text);
        // A base holds only redacted text, so text that it has needs no search for credentials.
        if let Some(cached) = Self::recall(path, hash, cache) {
            return Ok(Some(cached));
        }
        let Cow::Owned(text) = secrets::redact(path, text) else {
            return Self::parse(path, language, text, hash);
        };
        let hash = ContentHash::of(&text);
        Self::recall(path, hash, cache)
            .map_or_else(|| Self::parse(path, language, &text, hash), |it| Ok(Some(it)))
    }

    fn recall(path: &str, hash: ContentHash, cache: &Cache<'a>) -> Option<Self> {
        let cached = cache.get(path, &hash)?;
        let bytes = frames::decompress(cached.facts).ok()?;
        let facts = apart(|| FileFacts::from_bytes(&bytes)).ok()?;
        Some(Self {
            facts: facts.into(),
            was_parsed: false,
            hash,
            source_frame: cached.source.into(),
            facts_frame: cached.facts.into(),
        })
    }

    /// `None` if the extractor has a bug that this file meets: one file never fails a build.
    fn parse(
        path: &str,
        language: Language,
        text: &str,
        hash: ContentHash,
    ) -> Result<Option<Self>> {
        let Ok(facts) = std::panic::catch_unwind(|| lang::extract(language, path, text)) else {
            return Ok(None);
        };
        Ok(Some(Self {
            was_parsed: true,
            hash,
            source_frame: frames::compress(text.as_bytes())?.into(),
            facts_frame: frames::compress(&facts.to_bytes())?.into(),
            // A copy also sheds the room that its tables had for growing.
            facts: apart(|| facts.clone()).into(),
        }))
    }
}
