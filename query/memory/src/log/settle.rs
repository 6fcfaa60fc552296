//! Which records of a log still count. The result does not depend on their order, which git's union
//! merge changes.

use std::borrow::Cow;

use almanac_engine::phrase::{clip, counted};
use rustc_hash::{FxHashMap, FxHashSet};

use super::line::{self, Entry, Line};
use crate::record::{Memory, MemoryId, Record, Time, revision};

/// Long enough to outlast the copies that other checkouts hold of a sensory or working memory.
const EVICTION_REMEMBERED_DAYS: f32 = 30.0;
/// A fault may quote the value that was wrong.
const MAX_FAULT_CHARS: usize = 100;

pub(crate) struct Parsed<'a> {
    pub plain: Cow<'a, [u8]>,
    pub entry: Entry,
}

impl<'a> Parsed<'a> {
    pub(crate) fn new(plain: Cow<'a, [u8]>) -> Self {
        Self { entry: Entry::parse(&plain), plain }
    }

    /// Those of the lines that are not damaged.
    pub(crate) fn all(lines: Vec<Line<'a>>) -> Vec<Self> {
        lines.into_iter().filter_map(|line| line.plain).map(Self::new).collect()
    }
}

/// A warning, if any record in `place` is meant as a memory and cannot be recalled. People write
/// these by hand too.
pub(crate) fn unread_memories(records: &[Parsed], place: &str) -> Option<String> {
    let foreign = records.iter().filter(|record| matches!(record.entry, Entry::Foreign(_)));
    let faults: Vec<_> =
        foreign.filter_map(|record| line::fault_of_memory(&record.plain)).collect();
    let count = counted(faults.len(), "memory");
    let first = clip(faults.first()?, MAX_FAULT_CHARS);
    Some(format!(
        "Cannot read {count} in {place} ({first}); mend the record, or upgrade Almanac if a newer \
         one wrote it."
    ))
}

/// What only one record can fill.
#[derive(PartialEq, Eq, Hash)]
enum Slot<'a> {
    /// A memory or its tombstone.
    Memory(MemoryId),
    Use(MemoryId),
    Finding(&'a str),
    Foreign(&'a [u8]),
}

/// Among the records for one slot, the greatest stays.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Claim {
    Revision(Time),
    Evicted(Time),
    Forgotten(Time),
}

/// The records that nothing has replaced, in their order.
pub(crate) fn settle(mut records: Vec<Parsed<'_>>, now: Time) -> Vec<Parsed<'_>> {
    let mut winners = FxHashMap::default();
    let mut gone = FxHashSet::default();
    for (position, record) in records.iter().enumerate() {
        let (slot, claim) = claim(record);
        gone.extend(record.entry.id().filter(|_| !matches!(claim, Claim::Revision(_))));
        let winner = winners.entry(slot).or_insert((claim, position));
        if claim > winner.0 {
            *winner = (claim, position);
        }
    }
    let mut stays = vec![false; records.len()];
    for (claim, position) in winners.into_values() {
        stays[position] = match claim {
            Claim::Revision(_) => records[position].entry.id().is_none_or(|id| !gone.contains(&id)),
            Claim::Evicted(at) => now.days_since(at) < EVICTION_REMEMBERED_DAYS,
            Claim::Forgotten(_) => true,
        };
    }
    merge_revisions(&mut records, &stays);
    records.into_iter().zip(stays).filter_map(|(record, stays)| stays.then_some(record)).collect()
}

/// Has each memory that stays take in what its other revisions have and it lacks.
fn merge_revisions(records: &mut [Parsed], stays: &[bool]) {
    let mut outdated = FxHashMap::<MemoryId, Vec<&Memory>>::default();
    let memories = records.iter().enumerate().filter_map(|(at, record)| match &record.entry {
        Entry::Known(Record::Memory(memory)) => Some((at, &**memory)),
        _ => None,
    });
    let (staying, others): (Vec<_>, Vec<_>) = memories.partition(|&(at, _)| stays[at]);
    others.into_iter().for_each(|(_, memory)| outdated.entry(memory.id).or_default().push(memory));
    let merged = staying.into_iter().filter_map(|(at, latest)| {
        let mut others = outdated.remove(&latest.id)?;
        others.sort_by_key(|other| std::cmp::Reverse(other.at));
        let mut merged = others.into_iter().fold(None, |merged: Option<Memory>, other| {
            revision::merge(merged.as_ref().unwrap_or(latest), other).or(merged)
        })?;
        revision::advance(&mut merged);
        Some((at, line::encode(&Record::Memory(merged.into())).ok()?))
    });
    for (at, plain) in merged.collect::<Vec<_>>() {
        records[at] = Parsed::new(plain.into());
    }
}

fn claim<'a>(record: &'a Parsed) -> (Slot<'a>, Claim) {
    match &record.entry {
        Entry::Known(Record::Memory(memory)) => {
            (Slot::Memory(memory.id), Claim::Revision(memory.at))
        }
        Entry::Known(Record::Tombstone(it)) if it.evicted => {
            (Slot::Memory(it.id), Claim::Evicted(it.at))
        }
        Entry::Known(Record::Tombstone(it)) => (Slot::Memory(it.id), Claim::Forgotten(it.at)),
        Entry::Known(Record::Use(used)) => (Slot::Use(used.id), Claim::Revision(used.at)),
        Entry::Known(Record::Finding(triage)) => {
            (Slot::Finding(&triage.id), Claim::Revision(triage.at))
        }
        Entry::Foreign(_) => (Slot::Foreign(&record.plain), Claim::Revision(Time::default())),
    }
}
