//! The state that the log's records add up to: a mapped index of the older ones, and the newer ones
//! in memory.

pub(crate) mod activation;
pub(crate) mod figures;
mod key;
mod mapped;
mod row;
pub(crate) mod wording;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use almanac_format::table::Id;
use almanac_format::vectors::{self, Code, DIMENSIONS, Vector};
use anyhow::{Result, ensure};
pub(crate) use key::Key;
pub(crate) use mapped::Mapped;
use mapped::{Contents, Postings};
pub(crate) use row::{Origin, Place, Row, RowId, State};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use wording::{Lexicon, WordTable};

use crate::log::read_range;
use crate::record::{Memory, MemoryId, Record, Triage, Use};

/// Holds a line's checksum unless the line is very long, and then enough of its text.
const SEAM_BYTES: u64 = 1024;

/// How much of the log has been read, and what was in it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub end: u64,
    /// A hash of the bytes before `end`, which shows whether a file continues what was read.
    seam: String,
    pub lines: usize,
    pub damaged: usize,
    pub foreign: usize,
    pub unsealed: usize,
}

impl Progress {
    pub(crate) fn advance(&mut self, log: &File, end: u64) {
        (self.end, self.seam) = (end, seam(log, end));
    }

    pub(crate) fn is_of(&self, log: &File) -> bool {
        self.end == 0 || self.seam == seam(log, self.end)
    }
}

fn seam(log: &File, end: u64) -> String {
    blake3::hash(&read_range(log, end.saturating_sub(SEAM_BYTES)..end).unwrap_or_default())
        .to_string()
}

#[derive(Default)]
pub(crate) struct Catalog {
    pub progress: Progress,
    /// The hash of the word table that every vector was made with.
    word_table: Option<String>,
    mapped: Option<Mapped>,
    /// The rows after the mapped ones.
    fresh: Vec<(Row, Option<Arc<Memory>>)>,
    fresh_keys: FxHashMap<u32, Vec<RowId>>,
    /// One for each fresh row whose wording has been read, which waits until a search needs it.
    fresh_codes: Vec<[u8; DIMENSIONS]>,
    fresh_findings: BTreeMap<String, Triage>,
    /// Joined with a row only when that is read. Finding all their rows would touch most of the
    /// index.
    fresh_uses: FxHashMap<MemoryId, Use>,
    /// Rows that a later revision or a tombstone has taken the place of.
    replaced: FxHashSet<RowId>,
    /// What the team log has superseded, and by what.
    team_successors: FxHashMap<MemoryId, MemoryId>,
}

impl Catalog {
    pub(crate) fn over(mapped: Option<Mapped>) -> Self {
        let (progress, word_table) =
            mapped.as_ref().map(|it| (it.progress.clone(), it.word_table.clone())).unzip();
        Self {
            progress: progress.unwrap_or_default(),
            word_table: word_table.flatten(),
            mapped,
            ..Self::default()
        }
    }

    /// Whether all that was read from the index can be believed. If not, load the log without it
    /// and ask again.
    pub(crate) fn is_intact(&self) -> bool {
        self.mapped.as_ref().is_none_or(Mapped::is_intact)
    }

    /// One more than the greatest row id.
    pub(crate) fn len(&self) -> usize {
        self.mapped_len() + self.fresh.len()
    }

    /// Memories and tombstones.
    pub(crate) fn live_rows(&self) -> usize {
        self.len() - self.replaced.len()
    }

    /// How many rows and how many lines of the log the index file lacks.
    pub(crate) fn backlog(&self) -> (usize, usize) {
        let rows = self.fresh.iter().filter(|(row, _)| row.origin == Origin::Own).count();
        (rows, self.progress.lines - self.mapped.as_ref().map_or(0, |mapped| mapped.progress.lines))
    }

    /// `None` if the row has been replaced.
    pub(crate) fn row(&self, id: RowId) -> Option<Row> {
        let row = match id.index().checked_sub(self.mapped_len()) {
            _ if self.replaced.contains(&id) => None,
            Some(fresh) => self.fresh.get(fresh).map(|&(row, _)| row),
            None => self.mapped.as_ref()?.row(id),
        }?;
        Some(
            match self.fresh_uses.get(&row.id).filter(|used| used.at > row.touched || row.uses == 0)
            {
                Some(used) => Row { uses: used.count, touched: used.at.max(row.touched), ..row },
                None => row,
            },
        )
    }

    pub(crate) fn memory(&self, id: RowId) -> Option<Arc<Memory>> {
        match id.index().checked_sub(self.mapped_len()) {
            Some(fresh) => self.fresh.get(fresh)?.1.clone(),
            None => self
                .mapped
                .as_ref()?
                .memory(&self.row(id).filter(|row| row.state != State::Gone)?)
                .map(Arc::new),
        }
    }

    /// The team log cannot take a memory from its author, who is only told of this.
    pub(crate) fn team_successor(&self, id: MemoryId) -> Option<MemoryId> {
        self.team_successors.get(&id).copied()
    }

    /// Keep it for as many keys as there are to look up.
    pub(crate) fn finder(&self) -> Finder<'_> {
        Finder { catalog: self, mapped: self.mapped.as_ref().and_then(Mapped::postings) }
    }

    /// The cosine of each row with a unit vector. Call [`Self::read_wording`] first.
    pub(crate) fn cosines(&self, query: &Vector) -> Vec<f32> {
        let mut cosines = vectors::scan(query, self.mapped.as_ref().map_or(&[], Mapped::codes));
        cosines.resize(self.mapped_len(), 0.0);
        cosines.extend(vectors::scan(query, &self.fresh_codes));
        cosines
    }

    pub(crate) fn findings(&self) -> BTreeMap<String, Triage> {
        let mut findings = self.mapped.as_ref().map(Mapped::findings).unwrap_or_default();
        self.fresh_findings.values().for_each(|triage| keep_later(&mut findings, triage.clone()));
        findings
    }

    /// Takes in a record by the rules of [`settle`](crate::log::settle).
    pub(crate) fn apply(&mut self, record: Record, place: Place, origin: Origin) {
        match record {
            Record::Memory(memory) => {
                if let Some(successor) = memory.superseded_by.filter(|_| origin == Origin::Team) {
                    self.team_successors.insert(memory.id, successor);
                }
                self.add(Row::of(&memory, place, origin), Some(memory.into()))
            }
            Record::Tombstone(tombstone) => self.add(Row::gone(&tombstone), None),
            Record::Use(used) => self.count_use(used),
            Record::Finding(triage) => keep_later(&mut self.fresh_findings, triage),
        }
    }

    fn add(&mut self, mut row: Row, memory: Option<Arc<Memory>>) {
        if let Some((old_id, old)) = self.finder().by_id(row.id) {
            let is_later = old.origin != Origin::Own || row.state == State::Gone || row.at > old.at;
            // Another log never takes the place of anything.
            if row.origin != Origin::Own || old.state == State::Gone || !is_later {
                return;
            }
            (row.uses, row.touched) = (old.uses, old.touched);
            self.replaced.insert(old_id);
        }
        let id = RowId::at(self.len());
        let keys = memory
            .iter()
            .filter(|_| row.state == State::Active)
            .flat_map(|memory| Key::all_of(memory));
        keys.chain([Key::Id(row.id.head())])
            .for_each(|key| post(&mut self.fresh_keys, key.hash(), id));
        self.fresh.push((row, memory));
    }

    fn count_use(&mut self, used: Use) {
        if self.fresh_uses.get(&used.id).is_none_or(|known| used.at > known.at) {
            self.fresh_uses.insert(used.id, used);
        }
    }

    /// Whether the vectors so far, if there are any, can be compared with this table's.
    pub(crate) fn suits(&self, table: Option<WordTable>) -> bool {
        self.mapped_len() + self.fresh_codes.len() == 0
            || table.is_none_or(|table| self.word_table.as_deref() == Some(table.hash))
    }

    /// Gives the fresh rows their terms and vectors.
    pub(crate) fn read_wording(&mut self, table: Option<WordTable>) {
        let mut lexicon = Lexicon::new(table);
        for fresh in self.fresh_codes.len()..self.fresh.len() {
            let id = RowId::at(self.mapped_len() + fresh);
            let (row, memory) = &self.fresh[fresh];
            let memory = memory
                .as_ref()
                .filter(|_| row.state == State::Active && !self.replaced.contains(&id));
            let wording = memory.map(|memory| lexicon.read_memory(memory)).unwrap_or_default();
            wording.terms.iter().for_each(|&term| post(&mut self.fresh_keys, term, id));
            let mut code = [0; DIMENSIONS];
            code.copy_from_slice(Code::of(&lexicon.embed(&wording, |_| 1.0)).as_bytes());
            self.fresh_codes.push(code);
            if self.word_table.as_deref() != table.map(|table| table.hash) {
                self.word_table = table.map(|table| table.hash.to_owned());
            }
        }
    }

    /// Writes the index of all that came from the own log. Call [`Self::read_wording`] first.
    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        let all_codes = self.mapped.iter().flat_map(Mapped::codes).chain(&self.fresh_codes);
        let mut rows = Vec::new();
        let mut codes = Vec::new();
        let mut new_ids = vec![None; self.len()];
        for ((at, new_id), code) in new_ids.iter_mut().enumerate().zip(all_codes) {
            if let Some(row) = self.row(RowId::at(at)).filter(|row| row.origin == Origin::Own) {
                *new_id = Some(RowId::at(rows.len()));
                rows.push(row);
                codes.push(*code);
            }
        }
        let fresh =
            self.fresh_keys.iter().flat_map(|(&key, rows)| rows.iter().map(move |&row| (key, row)));
        let postings = self.finder().mapped.into_iter().flat_map(Postings::all).chain(fresh);
        let postings =
            postings.filter_map(|(key, row)| Some((key, (*new_ids.get(row.index())?)?))).collect();
        let word_table = self.word_table.as_deref();
        let findings = self.findings();
        ensure!(self.is_intact(), "the previous index is damaged");
        Contents { progress: &self.progress, word_table, rows, codes, postings, findings }
            .write(path)
    }

    fn mapped_len(&self) -> usize {
        self.mapped.as_ref().map_or(0, Mapped::len)
    }
}

fn post(keys: &mut FxHashMap<u32, Vec<RowId>>, key: u32, id: RowId) {
    let rows = keys.entry(key).or_default();
    if rows.last() != Some(&id) {
        rows.push(id);
    }
}

fn keep_later(findings: &mut BTreeMap<String, Triage>, triage: Triage) {
    if findings.get(&triage.id).is_none_or(|known| triage.at > known.at) {
        findings.insert(triage.id.clone(), triage);
    }
}

/// Finds rows by key.
#[derive(Clone, Copy)]
pub(crate) struct Finder<'a> {
    catalog: &'a Catalog,
    mapped: Option<Postings<'a>>,
}

impl<'a> Finder<'a> {
    /// The rows with a key of this hash, oldest first.
    pub(crate) fn with_hash(self, hash: u32) -> impl Iterator<Item = RowId> + use<'a> {
        let fresh = self.catalog.fresh_keys.get(&hash).into_iter().flatten().copied();
        let rows = self.mapped.into_iter().flat_map(move |mapped| mapped.get(hash)).chain(fresh);
        rows.filter(move |id| !self.catalog.replaced.contains(id))
    }

    pub(crate) fn rows(self, key: Key) -> impl Iterator<Item = (RowId, Row)> + use<'a> {
        self.with_hash(key.hash()).filter_map(move |id| Some((id, self.catalog.row(id)?)))
    }

    pub(crate) fn by_id(self, id: MemoryId) -> Option<(RowId, Row)> {
        self.rows(Key::Id(id.head())).find(|(_, row)| row.id == id)
    }
}
