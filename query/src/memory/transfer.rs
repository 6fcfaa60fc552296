//! Moves records between logs: export, import, and sharing with the team.

use almanac_format::layout;
use anyhow::{Context as _, Result, bail, ensure};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::log::line::{self, Entry};
use super::log::{LogFile, Parsed, settle, unread_memories};
use super::record::{Kind, MemoryId, Record, Tier};
use super::store::{self, MAX_NEIGHBOUR_BYTES, Need, Store, location};
use super::{activity, admission};
use crate::answer::counted;
use crate::session::Context;

#[derive(Default, Serialize)]
pub struct Imported {
    /// Records that were new, or newer than the log's.
    pub imported: usize,
    /// Records that the log had already, or had something later for.
    pub skipped: usize,
    pub damaged: usize,
}

#[derive(Serialize)]
pub struct Shared {
    pub team_log: String,
    pub added: usize,
    pub removed: usize,
}

/// The own log's records as unencrypted lines: all that count, or those of some memories.
pub fn export(context: &Context, ids: &[String]) -> Result<Vec<u8>> {
    let chosen = resolve(context, ids)?;
    let is_chosen = |record: &Parsed| {
        ids.is_empty() || record.entry.id().is_some_and(|id| chosen.contains(&id))
    };
    let records = Store::of(context)?.records(context)?.into_iter().filter(is_chosen);
    line::join(records.map(|record| record.plain), None)
}

/// Merges records into the own log. If any is refused, none is imported.
pub fn import(context: &Context, text: &str) -> Result<Imported> {
    Store::of(context)?.write(context, Need::Keys, |library, changes| {
        let lines =
            line::split_leniently(text, library.cipher()).context("cannot read the input")?;
        let total = lines.len();
        let incoming = Parsed::all(lines);
        let mut report =
            Imported { imported: 0, skipped: incoming.len(), damaged: total - incoming.len() };
        ensure!(
            total == 0 || !incoming.is_empty(),
            "the input holds no memory records; give what `memory export` prints"
        );
        unread_memories(&incoming, "the input")
            .into_iter()
            .for_each(|warning| context.warn(warning));

        let own = library.records()?;
        let known: FxHashSet<_> = own.iter().map(|record| blake3::hash(&record.plain)).collect();
        let merged = settle(own.into_iter().chain(incoming).collect(), library.now);
        for record in
            merged.into_iter().filter(|record| !known.contains(&blake3::hash(&record.plain)))
        {
            admit(&record.entry)?;
            if let Some(id) = forgotten(&record.entry) {
                library
                    .get(id)
                    .iter()
                    .try_for_each(|held| activity::erase_mentions(library, &held.memory.content))?;
                changes.rewrite_log();
            }
            changes.add_line(record.plain.into_owned())?;
            (report.imported, report.skipped) = (report.imported + 1, report.skipped - 1);
        }
        Ok(report)
    })
}

fn admit(entry: &Entry) -> Result<()> {
    match entry {
        Entry::Known(Record::Memory(memory)) => admission::check_memory(memory)
            .with_context(|| format!("cannot import the memory {}", memory.id)),
        Entry::Known(Record::Finding(triage)) => {
            triage.note.iter().try_for_each(|note| admission::check_text(note))
        }
        _ => Ok(()),
    }
}

/// Brings the team log up to date with the named memories, or with all lasting notes and decisions.
/// What is there already follows its revisions and its hard forgetting in any case.
pub fn share(context: &Context, ids: &[String]) -> Result<Shared> {
    let Some(path) = location::team_log(context.session())? else {
        bail!("no team log is named; set `team_log` under [memory] in almanac.toml");
    };
    let chosen = resolve(context, ids)?;
    let log = LogFile::new(path);
    let before = line::edited_text(&log.read()?);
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
    let present: FxHashSet<_> = records.iter().filter_map(|record| record.entry.id()).collect();

    records.extend(Store::of(context)?.records(context)?.into_iter().filter(|record| {
        match &record.entry {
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
            entry => forgotten(entry).is_some_and(|id| present.contains(&id)),
        }
    }));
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
        // Without the lock, whose file would litter the checkout.
        log.create_folder()
            .and_then(|()| layout::replace_file(log.path(), &bytes))
            .with_context(|| format!("cannot write {}", log.path().display()))?;
    }
    Ok(Shared { team_log: log.path().display().to_string(), added, removed })
}

fn forgotten(entry: &Entry) -> Option<MemoryId> {
    entry.id().filter(
        |_| matches!(entry, Entry::Known(Record::Tombstone(tombstone)) if !tombstone.evicted),
    )
}

fn resolve(context: &Context, ids: &[String]) -> Result<FxHashSet<MemoryId>> {
    Store::of(context)?.read(context, Need::Keys, |library| {
        ids.iter().map(|id| Ok(library.named(id)?.row.id)).collect()
    })
}
