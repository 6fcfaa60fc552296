//! All memories at one moment.

use std::collections::BTreeMap;
use std::sync::{Arc, MutexGuard, PoisonError};

use almanac_engine::phrase::clip;
use almanac_host::settings::MemorySettings;
use anyhow::{Result, bail};

use super::replay::Replay;
use crate::catalog::wording::WordTable;
use crate::catalog::{Catalog, Finder, Key, Origin, Row, RowId, State, activation};
use crate::log::{Cipher, LogFile, Parsed, sealing};
use crate::record::{DIGEST_KEY, Memory, MemoryId, Tier, Time, Triage};

/// Time for whoever stored or forgot a memory to come back to it.
const GRACE_DAYS: f32 = 7.0;

pub(crate) struct Library<'a> {
    replay: &'a Replay,
    pub catalog: &'a Catalog,
    pub finder: Finder<'a>,
    pub settings: &'a MemorySettings,
    pub table: Option<WordTable<'a>>,
    pub now: Time,
}

/// A memory with its row.
#[derive(Clone)]
pub(crate) struct Held {
    pub row: Row,
    pub memory: Arc<Memory>,
}

impl Held {
    pub(crate) fn is_own(&self) -> bool {
        self.row.origin == Origin::Own
    }
}

impl<'a> Library<'a> {
    pub(super) fn new(
        replay: &'a Replay,
        settings: &'a MemorySettings,
        table: Option<WordTable<'a>>,
    ) -> Result<Self> {
        let catalog = &replay.catalog;
        Ok(Self {
            replay,
            catalog,
            finder: catalog.finder(),
            settings,
            table,
            now: Time::now(settings)?,
        })
    }

    pub(crate) fn activation(&self, row: &Row) -> f32 {
        activation::of(row, self.settings, self.now)
    }

    /// Whether it was passing or unwanted, and has faded for long enough to go unasked.
    pub(crate) fn is_expired(&self, row: &Row) -> bool {
        (row.tier <= Tier::Working || row.is_forgotten())
            && self.now.days_since(row.touched.max(row.at)) >= GRACE_DAYS
            && self.activation(row) < self.settings.prune_below
    }

    /// `None` too for a digest that has lost a source, as it can to an older release or a merge.
    pub(crate) fn take(&self, id: RowId) -> Option<Held> {
        let held = Held { row: self.catalog.row(id)?, memory: self.catalog.memory(id)? };
        held.memory.derived_from.iter().all(|&source| self.stands(source)).then_some(held)
    }

    /// Whether a digest may rest on this memory.
    pub(crate) fn stands(&self, id: MemoryId) -> bool {
        self.finder.by_id(id).is_some_and(|(_, row)| row.stands())
            && self.catalog.team_successor(id).is_none()
    }

    /// The own log's digests, even those that have lost a source.
    pub(crate) fn digests(&self) -> Vec<Arc<Memory>> {
        let rows = self.active(Key::Slot(DIGEST_KEY));
        let own = rows.filter(|(_, row)| row.is_derived && row.origin == Origin::Own);
        own.filter_map(|(id, _)| self.catalog.memory(id)).collect()
    }

    /// A memory that has not been forgotten, though it may have been superseded.
    pub(crate) fn get(&self, id: MemoryId) -> Option<Held> {
        self.take(self.finder.by_id(id)?.0)
    }

    /// The rows that can be recalled and have this key.
    pub(crate) fn active(&self, key: Key) -> impl Iterator<Item = (RowId, Row)> + use<'a> {
        self.finder.rows(key).filter(move |(_, row)| row.state == State::Active)
    }

    /// Every row that can be recalled.
    pub(crate) fn all(&self) -> impl DoubleEndedIterator<Item = (RowId, Row)> + use<'a> {
        let catalog = self.catalog;
        let rows =
            (0..catalog.len() as u32).map(RowId).filter_map(move |id| Some((id, catalog.row(id)?)));
        rows.filter(|(_, row)| row.state == State::Active)
    }

    /// Every memory that another has taken the place of.
    pub(crate) fn superseded(&self) -> impl Iterator<Item = Held> {
        let is_superseded =
            |&id: &RowId| self.catalog.row(id).is_some_and(|row| row.state == State::Superseded);
        let rows = (0..self.catalog.len() as u32).map(RowId).filter(is_superseded);
        rows.filter_map(|id| self.take(id))
    }

    /// The memories of some rows, the most active first. Each is read only when it is asked for.
    pub(crate) fn strongest(
        &self,
        rows: impl Iterator<Item = (RowId, Row)>,
    ) -> impl Iterator<Item = Held> {
        let mut rows: Vec<_> = rows.map(|(id, row)| (self.activation(&row), id)).collect();
        rows.sort_unstable_by(|left, right| right.0.total_cmp(&left.0).then(right.1.cmp(&left.1)));
        rows.into_iter().filter_map(|(_, id)| self.take(id))
    }

    /// The memory that a user names by its id, the first digits of that, or its resource's address.
    pub(crate) fn named(&self, text: &str) -> Result<Held> {
        let wanted = text.trim().rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
        let head =
            wanted.get(..MemoryId::SHORT).and_then(|head| u32::from_str_radix(head, 16).ok());
        let rows = head.into_iter().flat_map(|head| self.finder.rows(Key::Id(head)));
        let rows: Vec<_> =
            rows.filter(|(_, row)| row.id.to_string().starts_with(&wanted)).collect();
        match rows[..] {
            [(id, row)] => self
                .take(id)
                .ok_or_else(|| anyhow::anyhow!("the memory {} has been forgotten", row.id)),
            [] => bail!("no memory has the id `{}`; `recall` shows the ids", clip(text, 60)),
            _ => bail!("several memories have an id that starts with `{wanted}`; give all of it"),
        }
    }

    pub(crate) fn findings(&self) -> BTreeMap<String, Triage> {
        self.catalog.findings()
    }

    /// The records of the own log that still count. This reads all of it.
    pub(crate) fn records(&self) -> Result<Vec<Parsed<'static>>> {
        super::settled(self.replay, self.now)
    }

    pub(crate) fn log(&self) -> Option<&LogFile> {
        self.replay.log.as_ref()
    }

    pub(crate) fn cipher(&self) -> Option<&Cipher> {
        self.replay.cipher.as_ref()
    }

    /// Whether a key is in use, even if this process lacks it.
    pub(crate) fn is_meant_to_be_encrypted(&self) -> bool {
        self.cipher().is_some() || self.log().is_some_and(sealing::is_marked)
    }

    /// Ask this before writing anything beside the log.
    pub(crate) fn allow_writing(&self) -> Result<()> {
        self.replay.allow_writing()
    }

    pub(crate) fn unkept_activity(&self) -> MutexGuard<'_, Vec<u8>> {
        self.replay.unkept_activity.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn damaged(&self) -> usize {
        self.replay.damaged()
    }
}
