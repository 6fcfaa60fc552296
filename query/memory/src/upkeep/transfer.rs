//! Moves records between logs: export and import.

use almanac_engine::session::Context;
use anyhow::{Context as _, Result, ensure};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::erase;
use crate::log::line::{self, Entry};
use crate::log::{Parsed, sealing, settle, unread_memories};
use crate::record::{Record, admission};
use crate::store::{Need, Store};

#[derive(Default, Serialize)]
pub struct Imported {
    /// Records that were new, or newer than the log's.
    pub imported: usize,
    /// Records that the log had already, or had something later for.
    pub skipped: usize,
    pub damaged: usize,
}

/// The own log's records as unencrypted lines: all that count, or those of some memories.
pub fn export(context: &Context, ids: &[String]) -> Result<Vec<u8>> {
    let chosen = Store::of(context)?.named(context, ids)?;
    let is_chosen = |record: &Parsed| {
        ids.is_empty() || record.entry.id().is_some_and(|id| chosen.contains(&id))
    };
    let records = Store::of(context)?.records(context)?.into_iter().filter(is_chosen);
    line::join(records.map(|record| record.plain), None)
}

/// Merges records into the own log. If any is refused, none is imported.
pub fn import(context: &Context, text: &str) -> Result<Imported> {
    // Moving an encrypted log away and importing without the key is how a user gives that up.
    let vacant = Store::of(context)?.read(context, Need::Keys, |library| {
        Ok(library.log().filter(|log| library.cipher().is_none() && !log.path().exists()).cloned())
    })?;
    let unmarked = vacant.filter(sealing::unmark);
    let imported = merge(context, text);
    match (unmarked, &imported) {
        (Some(_), Ok(_)) => context.warn("No key is set, so the new log is not encrypted."),
        (Some(log), Err(_)) => sealing::mark(&log),
        (None, _) => {}
    }
    imported
}

fn merge(context: &Context, text: &str) -> Result<Imported> {
    Store::of(context)?.write(context, Need::Keys, |library, changes| {
        let lines =
            line::split_leniently(text, library.cipher()).context("cannot read the input")?;
        let total = lines.len();
        let incoming = Parsed::all(lines);
        let mut report =
            Imported { imported: 0, skipped: incoming.len(), damaged: total - incoming.len() };
        ensure!(
            !incoming.is_empty() || !text.contains(r#""sum":"#),
            "no line of the input matches its checksum; take the `sum` field out of each line that \
             you have edited"
        );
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
        let mut forgotten = Vec::new();
        for record in
            merged.into_iter().filter(|record| !known.contains(&blake3::hash(&record.plain)))
        {
            admit(&record.entry)?;
            if let Some(id) = record.entry.forgotten() {
                forgotten.extend(library.get(id).map(|held| (*held.memory).clone()));
                changes.rewrite_log();
            }
            changes.add_line(record.plain.into_owned())?;
            report.imported += 1;
            report.skipped = report.skipped.saturating_sub(1);
        }
        if !forgotten.is_empty() {
            let sweep = erase::sweep(context, library, changes, &forgotten)?;
            sweep.removals().into_iter().for_each(|removals| {
                context.warn(format!("With what the input has forgotten went {removals}."))
            });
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
