//! Looks for whole words in what was not read, within a budget.

use std::io::Read;
use std::path::{Component, Path};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use almanac_format::decode::decode;
use almanac_format::graph::{FileId, Graph, Skip};
use almanac_format::secrets::is_secret_file;
use almanac_host::platform::open_without_links;
use anyhow::Result;
use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::session::{Context, folder};

/// What one answer may look through: a few milliseconds of reading.
const BUDGET_BYTES: usize = 8 << 20;
/// Opening a file costs about as much as reading this.
const OPENING_BYTES: usize = 16 << 10;
/// Enough to tell an image from text.
const HEAD_BYTES: usize = 8 << 10;
/// Nothing rebuilds the index when these bytes change, so only a burst of calls shares them.
const KEPT_FOR: Duration = Duration::from_secs(2);
/// With more words than this, splitting the text once beats a pass for each.
const MAX_PASSES: usize = 32;

pub(super) fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

#[derive(Default)]
pub(super) struct Words(FxHashSet<String>);

impl Words {
    /// As typed, in either case, and with a capital.
    pub(super) fn spellings_of(word: &str) -> Self {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        let capitalised = first.to_uppercase() + rest;
        Self(
            [word.to_owned(), word.to_lowercase(), word.to_uppercase(), capitalised]
                .into_iter()
                .collect(),
        )
    }

    pub(super) fn extend<'w>(&mut self, words: impl IntoIterator<Item = &'w str>) {
        self.0.extend(words.into_iter().filter(|word| !word.is_empty()).map(str::to_owned));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn contains(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    /// Whether any does, whole. Parts of words would let a caller spell out what a file holds.
    pub(super) fn occur_in(&self, text: &str) -> bool {
        let is_many = self.0.len() > MAX_PASSES;
        if is_many && text.split(|letter| !is_word_letter(letter)).any(|it| self.contains(it)) {
            return true;
        }
        // Scripts without spaces have no edges between their words.
        let joins = |letter: char| letter.is_ascii() && is_word_letter(letter);
        let mut rest = self.0.iter().filter(|word| !is_many || !word.chars().all(is_word_letter));
        rest.any(|word| {
            memmem::find_iter(text.as_bytes(), word).any(|at| {
                !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins)
            })
        })
    }
}

#[derive(Clone)]
struct Reading {
    /// `None` if it is not here, or costs more than there was to spend.
    text: Option<Arc<String>>,
    cost: usize,
    time: Instant,
}

#[derive(Default)]
struct Readings(Mutex<FxHashMap<FileId, Reading>>);

pub(super) struct Probe<'a> {
    context: &'a Context,
    graph: Graph<'a>,
    readings: Arc<Readings>,
    left: usize,
    /// So that looking twice at a file costs once.
    last: Option<(FileId, Option<Arc<String>>)>,
}

impl<'a> Probe<'a> {
    pub(super) fn new(context: &'a Context) -> Result<Self> {
        let readings = context.kept()?.get_or_make(|| Ok(Readings::default()))?;
        let mut held = readings.0.lock().unwrap_or_else(PoisonError::into_inner);
        held.retain(|_, reading| reading.time.elapsed() < KEPT_FOR);
        drop(held);
        Ok(Self { context, graph: context.graph()?, readings, left: BUDGET_BYTES, last: None })
    }

    /// The text of a file, or of all the files in a folder; `None` if it cannot be had within the
    /// budget.
    pub(super) fn text_of(&mut self, file: FileId) -> Option<Arc<String>> {
        if let Some((_, text)) = self.last.as_ref().filter(|(last, _)| *last == file) {
            return text.clone();
        }
        let row = self.graph.files.row(file);
        let is_elsewhere = matches!(
            row.skip(),
            Some(Skip::NotCheckedOut | Skip::LargeFileStorage | Skip::UnusablePath)
        );
        let stays_inside =
            || Path::new(row.path).components().all(|part| matches!(part, Component::Normal(_)));
        if is_elsewhere || self.left < OPENING_BYTES || !stays_inside() {
            return None;
        }
        let readings = || self.readings.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = readings().get(&file).cloned();
        let known = known.filter(|it| it.text.is_some() || it.cost >= self.left);
        let reading = known.unwrap_or_else(|| {
            let reading = self.read(file);
            readings().insert(file, reading.clone());
            reading
        });
        let text = reading.text.filter(|_| reading.cost <= self.left);
        self.left = self.left.saturating_sub(reading.cost);
        self.last = Some((file, text.clone()));
        text
    }

    /// A file's text as it is now, which is empty if it is gone; `None` if that cannot be had within
    /// the budget.
    pub(super) fn on_disk(&mut self, path: &str) -> Option<String> {
        let root = self.context.root();
        if !root.join(path).exists() {
            return Some(String::new());
        }
        let mut disk = Disk { root, left: self.left };
        let text = disk.file(path, false);
        self.left = disk.left;
        text
    }

    fn read(&self, file: FileId) -> Reading {
        let row = self.graph.files.row(file);
        let mut disk = Disk { root: self.context.root(), left: self.left };
        let text = match row.skip() {
            None => self.context.source(file).ok().inspect(|text| {
                disk.left = disk.left.saturating_sub(text.len().max(OPENING_BYTES));
            }),
            Some(_) if row.path.ends_with('/') => disk.folder(row.path),
            Some(skip) => disk.file(row.path, skip == Skip::Binary),
        };
        Reading { text: text.map(Arc::new), cost: self.left - disk.left, time: Instant::now() }
    }
}

struct Disk<'a> {
    root: &'a Path,
    left: usize,
}

impl Disk<'_> {
    /// An empty folder is a submodule that is not checked out.
    fn folder(&mut self, path: &str) -> Option<String> {
        let folder = self.root.join(path);
        folder.canonicalize().ok().filter(|real| *real == folder)?;
        let most = self.left / OPENING_BYTES;
        let files: Vec<_> = folder::files(&folder, |_| true).take(most + 1).collect();
        if files.len() > most {
            self.left = 0;
        }
        let mut text = (1..=most).contains(&files.len()).then(String::new)?;
        for file in files.iter().filter(|file| !is_secret_file(file)) {
            text += &self.file(&format!("{path}{file}"), false)?;
            text.push('\n');
        }
        Some(text)
    }

    /// A binary file has no text, unless it is source that only looks binary.
    fn file(&mut self, path: &str, is_source: bool) -> Option<String> {
        self.left = self.left.checked_sub(OPENING_BYTES)?;
        let mut file = open_without_links(self.root, path).ok()?;
        let length = file.metadata().ok().filter(|metadata| metadata.is_file())?.len();
        let mut bytes = Vec::with_capacity(HEAD_BYTES);
        file.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut bytes).ok()?;
        if !is_source && decode(bytes.clone()).is_none() {
            return Some(String::new());
        }
        let rest = usize::try_from(length).ok()?.saturating_sub(bytes.len());
        self.left = self.left.checked_sub(rest)?;
        bytes.reserve(rest);
        file.take(rest as u64).read_to_end(&mut bytes).ok()?;
        if is_source {
            bytes.retain(|&byte| byte != 0);
        }
        decode(bytes)
    }
}
