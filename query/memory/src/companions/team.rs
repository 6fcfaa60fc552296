//! Writes the log that a team commits with its code.

use almanac_engine::phrase::counted;
use almanac_engine::session::Context;
use almanac_format::decode::decode_whole;
use almanac_format::whole_file;
use anyhow::{Context as _, Result, bail, ensure};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::log::line::{self, Entry};
use crate::log::{LogFile, Parsed, settle};
use crate::record::{Kind, Memory, MemoryId, Record, Tier, Time, Tombstone};
use crate::store::{self, MAX_NEIGHBOUR_BYTES, Store, location};

#[derive(Serialize)]
pub struct Shared {
    pub team_log: String,
    pub added: usize,
    pub removed: usize,
}

/// Brings the team log up to date with the named memories, or with all lasting notes and decisions.
/// What is there already follows its revisions and its hard forgetting in any case.
pub fn share(context: &Context, ids: &[String]) -> Result<Shared> {
    let chosen = Store::of(context)?.named(context, ids)?;
    update(context, |present| {
        let mut records = Store::of(context)?.records(context)?;
        records.retain(|record| match &record.entry {
            // Its sources may be private.
            Entry::Known(Record::Memory(memory)) if !memory.derived_from.is_empty() => {
                if chosen.contains(&memory.id) {
                    context.warn("A digest is not shared; name its sources.");
                }
                false
            }
            Entry::Known(Record::Memory(memory)) if memory.kind != Kind::Preference => {
                let is_lasting = matches!(memory.kind, Kind::Note | Kind::Decision)
                    && memory.tier >= Tier::Episodic;
                let is_wanted = is_lasting && memory.superseded_by.is_none();
                // Whom a memory is of no use to is their own affair.
                memory.weakened == 0
                    && (present.contains(&memory.id)
                        || chosen.contains(&memory.id)
                        || (ids.is_empty() && is_wanted))
            }
            entry => entry.forgotten().is_some_and(|id| present.contains(&id)),
        });
        Ok(records)
    })
}

/// Puts tombstones in the place of these memories.
pub(crate) fn withdraw(context: &Context, ids: &[MemoryId]) -> Result<Shared> {
    let at = store::now(context)?;
    let tombstone = |&id| {
        let record = Record::Tombstone(Tombstone { id, at, evicted: false });
        Ok(Parsed::new(line::encode(&record)?.into()))
    };
    update(context, |_| ids.iter().map(tombstone).collect())
}

/// What the team log holds, whether or not the user has opted in to recalling it. One that cannot
/// be read holds nothing; those who read it are told so elsewhere.
pub(crate) fn memories(context: &Context) -> FxHashMap<MemoryId, Box<Memory>> {
    let read = || {
        let log = LogFile::new(location::team_log(context.session()).ok()??);
        log.metadata().ok()?.filter(|metadata| metadata.len() <= MAX_NEIGHBOUR_BYTES)?;
        let text = line::edited_text(&log.read().ok()?);
        let records = Parsed::all(line::split_leniently(&text, None).ok()?);
        let records = settle(records, Time::default()).into_iter();
        let memories = records.filter_map(|record| record.entry.into_memory());
        Some(memories.map(|memory| (memory.id, memory)).collect())
    };
    read().unwrap_or_default()
}

/// Merges into the team log what `additions` makes of the ids that it has.
fn update(
    context: &Context,
    additions: impl FnOnce(&FxHashSet<MemoryId>) -> Result<Vec<Parsed<'static>>>,
) -> Result<Shared> {
    let Some(path) = location::team_log(context.session())? else {
        bail!("no team log is named; set `team_log` under [memory] in almanac.toml");
    };
    let log = LogFile::new(path);
    let _lock = location::team_lock(context.session())?.lock()?;
    // It is written anew, which would make a misread letter last.
    let before = decode_whole(&log.read()?).map_err(|error| log.unreadable(error))?;
    let lines = line::split_leniently(&before, None)?;
    let damaged = lines.iter().filter(|line| line.plain.is_none()).count();
    ensure!(
        damaged == 0,
        "{} has {}; mend that first",
        log.path().display(),
        counted(damaged, "damaged line")
    );
    let mut records = Parsed::all(lines);
    let known: FxHashSet<_> = records.iter().map(|record| record.plain.to_vec()).collect();
    let present = records.iter().filter_map(|record| record.entry.id()).collect();

    records.extend(additions(&present)?);
    let records = settle(records, store::now(context)?);
    let added = records.iter().filter(|record| !known.contains(&*record.plain)).count();
    let removed = known.len() + added - records.len();
    if added + removed > 0 {
        let bytes = line::join(records.iter().map(|record| &record.plain), None)?;
        ensure!(
            bytes.len() as u64 <= MAX_NEIGHBOUR_BYTES || bytes.len() < before.len(),
            "nothing was shared, because {} would pass the 16 MiB that can be read; name fewer \
             memories",
            log.path().display()
        );
        log.create_folder()
            .and_then(|()| whole_file::replace_file(log.path(), &bytes))
            .with_context(|| format!("cannot write {}", log.path().display()))?;
    }
    Ok(Shared { team_log: log.path().display().to_string(), added, removed })
}
