//! The records that one operation adds.

use anyhow::{Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Library;
use crate::catalog::{Key, Origin, Row};
use crate::log::{LogFile, line};
use crate::record::{Memory, MemoryId, Record, Tier, Time, Tombstone, Use, revision};

/// Room for the longest note with thousands of anchors and associations.
const MAX_RECORD_BYTES: usize = 1 << 20;

pub(crate) struct Changes {
    now: Time,
    pub(super) lines: Vec<Vec<u8>>,
    /// Whether text must leave the disk, for which the log is rewritten.
    pub(super) erases: bool,
    /// How many digests go because a source does.
    pub(super) dropped_digests: usize,
}

impl Changes {
    pub(super) fn planned<T>(
        library: &Library,
        plan: &impl Fn(&Library, &mut Self) -> Result<T>,
    ) -> Result<(T, Self)> {
        let mut changes =
            Self { now: library.now, lines: Vec::new(), erases: false, dropped_digests: 0 };
        let result = plan(library, &mut changes)?;
        changes.drop_outlived_digests(library)?;
        Ok((result, changes))
    }

    /// Whichever operation ends a memory or changes its text, what was derived from it goes too.
    fn drop_outlived_digests(&mut self, library: &Library) -> Result<()> {
        let mut ended = FxHashSet::default();
        let mut digests = FxHashMap::default();
        for record in self.lines.iter().filter_map(|plain| line::decode::<Record>(plain)) {
            match record {
                Record::Tombstone(tombstone) => _ = ended.insert(tombstone.id),
                Record::Memory(memory) if !memory.derived_from.is_empty() => {
                    digests.insert(memory.id, memory.derived_from);
                }
                Record::Memory(memory) => {
                    let is_reworded = || {
                        library.get(memory.id).is_some_and(|it| it.memory.content != memory.content)
                    };
                    if memory.weakened > 0 || memory.superseded_by.is_some() || is_reworded() {
                        ended.insert(memory.id);
                    }
                }
                Record::Use(_) | Record::Finding(_) => {}
            }
        }
        // An import may bring the text of a source back that was erased here.
        let has_fallen =
            |id: &MemoryId| library.finder.by_id(*id).is_some_and(|(_, row)| !row.stands());
        self.erases |= digests.values().flatten().any(has_fallen);
        if !ended.is_empty() {
            digests.extend(library.digests().iter().map(|it| (it.id, it.derived_from.clone())));
        }
        for (id, sources) in digests {
            if !ended.contains(&id) && sources.iter().any(|it| ended.contains(it) || has_fallen(it))
            {
                self.dropped_digests += 1;
                self.evict(id)?;
            }
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, record: &Record) -> Result<()> {
        let plain = line::encode(record)?;
        // JSON is written to any depth, and read only to a limit.
        ensure!(
            line::decode::<Record>(&plain).is_some(),
            "nothing was stored, because the metadata is nested too deeply"
        );
        self.add_line(plain)
    }

    pub(crate) fn add_line(&mut self, plain: Vec<u8>) -> Result<()> {
        ensure!(
            plain.len() <= MAX_RECORD_BYTES,
            "a record has {} bytes, over the limit of 1 MiB",
            plain.len()
        );
        self.lines.push(plain);
        Ok(())
    }

    /// Stores a changed copy of a memory, once for each memory.
    pub(crate) fn revise(&mut self, library: &Library, mut memory: Memory) -> Result<()> {
        memory.at = self.now.after(memory.at);
        if let Some(old) = library.get(memory.id) {
            let log = library.log().map(LogFile::identity).unwrap_or_default();
            revision::stamp(&mut memory, &old.memory, &log);
        }
        self.add(&Record::Memory(memory.into()))
    }

    pub(crate) fn count_use(&mut self, row: &Row) -> Result<()> {
        self.add(&Record::Use(Use {
            id: row.id,
            at: self.now.after(row.touched),
            count: row.uses.saturating_add(1),
        }))
    }

    /// Drops a memory that has faded. Its text stays in the log until that is compacted.
    pub(crate) fn evict(&mut self, id: MemoryId) -> Result<()> {
        self.add(&Record::Tombstone(Tombstone { id, at: self.now, evicted: true }))
    }

    /// Drops what has expired, but for the memories that this operation deals with.
    pub(crate) fn evict_expired(&mut self, library: &Library, spared: &[MemoryId]) -> Result<()> {
        let keys = [Key::Tier(Tier::Sensory), Key::Tier(Tier::Working), Key::Forgotten];
        let mut expired = Vec::new();
        for (id, row) in keys.into_iter().flat_map(|key| library.active(key)) {
            // Without its forgotten copy, a teammate's memory would come back.
            if row.origin == Origin::Own
                && library.is_expired(&row)
                && !spared.contains(&row.id)
                && library.take(id).is_some_and(|held| !held.memory.team)
            {
                expired.push(row.id);
            }
        }
        expired.sort_unstable();
        expired.dedup();
        expired.into_iter().try_for_each(|id| self.evict(id))
    }

    pub(crate) fn erase(&mut self, id: MemoryId) -> Result<()> {
        self.rewrite_log();
        self.add(&Record::Tombstone(Tombstone { id, at: self.now, evicted: false }))
    }

    pub(crate) fn rewrite_log(&mut self) {
        self.erases = true;
    }
}
