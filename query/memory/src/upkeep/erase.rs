//! A hard forget: takes a memory's text out of all that Almanac wrote, and nothing else with it.

use std::sync::Arc;

use almanac_engine::phrase::{counted, listed};
use almanac_engine::session::Context;
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::quotation::Originals;
use crate::companions::{activity, exchanges, reports, team};
use crate::record::{Memory, MemoryId};
use crate::skills;
use crate::store::{Changes, Library, Need, Store};

const MAX_NAMED: usize = 10;

pub(super) struct Erased {
    pub id: MemoryId,
    pub repeats: Vec<MemoryId>,
    pub removed: Sweep,
}

/// What went with a memory.
#[derive(Clone, Default, Serialize)]
pub struct Sweep {
    pub captured_events: usize,
    pub exchanges: usize,
    pub queries: usize,
    /// The reports and the team log that it was taken out of.
    pub files: Vec<String>,
}

impl Sweep {
    /// `2 captured events, its place in report.html`; `None` if nothing went.
    pub fn removals(&self) -> Option<String> {
        let counts = [
            (self.captured_events, "captured event"),
            (self.exchanges, "saved exchange"),
            (self.queries, "noted query"),
        ];
        let counts = counts.into_iter().filter(|&(count, _)| count > 0);
        let counts = counts.map(|(count, noun)| counted(count, noun));
        let files = self.files.iter().map(|file| format!("the text in {file}"));
        Some(counts.chain(files).collect::<Vec<_>>().join(", ")).filter(|it| !it.is_empty())
    }
}

pub(super) fn erase(context: &Context, name: &str) -> Result<Erased> {
    let own = Store::of(context)?;
    let holder = Store::holding(context, name)?;
    // The traces go first, since a forget that fails can be repeated only while the memory is
    // there.
    let mut swept = None;
    if !Arc::ptr_eq(&own, &holder) {
        let versions = holder.read(context, Need::Keys, |library| versions(library, name))?;
        swept = Some(own.write(context, Need::Keys, |library, changes| {
            sweep(context, library, changes, &versions)
        })?);
    }
    let (versions, mut removed) = holder.write(context, Need::Keys, |library, changes| {
        let versions = versions(library, name)?;
        for memory in &versions {
            changes.erase(memory.id)?;
        }
        let removed =
            swept.clone().map_or_else(|| sweep(context, library, changes, &versions), Ok)?;
        skills::discard_module(library, &library.named(name)?)?;
        Ok((versions, removed))
    })?;
    removed.files.extend(withdraw_from_team(context, &versions));
    let repeats = versions[1..].iter().map(|memory| memory.id).collect();
    Ok(Erased { id: versions[0].id, repeats, removed })
}

/// The named memory, then all that it has superseded or consolidated, however long ago.
fn versions(library: &Library, name: &str) -> Result<Vec<Memory>> {
    let mut versions = vec![(*library.named(name)?.memory).clone()];
    let mut earlier = FxHashMap::<_, Vec<_>>::default();
    for memory in library.superseded().map(|held| held.memory) {
        earlier.entry(memory.superseded_by).or_default().push((*memory).clone());
    }
    let mut next = 0;
    while let Some(id) = versions.get(next).map(|memory| memory.id) {
        let first = versions[0].id;
        let found = earlier.remove(&Some(id)).into_iter().flatten();
        versions.extend(found.filter(|memory| memory.id != first));
        next += 1;
    }
    Ok(versions)
}

/// Removes what was noted in passing and quotes these memories, and warns of what people stored.
pub(super) fn sweep(
    context: &Context,
    library: &Library,
    changes: &mut Changes,
    erased: &[Memory],
) -> Result<Sweep> {
    // A digest's text is that of its sources, which stay.
    let erased = &Vec::from_iter(erased.iter().filter(|it| it.derived_from.is_empty()).cloned());
    let ids: FxHashSet<_> = erased.iter().map(|memory| memory.id).collect();
    let mut originals = Originals::default();
    erased.iter().flat_map(texts).for_each(|text| originals.add(text));
    // A word that the code does not have either was most likely taken from the memory.
    let is_foreign = |word: String| {
        let frequency = || context.artifact().ok()?.text().ok()?.frequency(&word).ok();
        frequency().is_none_or(|frequency| frequency == 0)
    };
    let hints = |text: &str| originals.words_in(text).any(is_foreign);

    let mut hinting_events = 0;
    let mut captured_events = 0;
    let mut holders = Vec::new();
    let others = library.all().filter_map(|(id, _)| library.take(id)).chain(library.superseded());
    for other in others.filter(|other| !ids.contains(&other.row.id) && !other.row.is_derived) {
        let holds = |text: &str| erased.iter().any(|memory| text.contains(&memory.content));
        if other.is_own() && other.row.is_captured() {
            if originals.are_quoted_in(&other.memory.content) {
                changes.erase(other.row.id)?;
                captured_events += 1;
            } else {
                hinting_events += usize::from(hints(&other.memory.content));
            }
        } else if texts(&other.memory).any(holds) {
            holders.push(other.row.id);
        }
    }
    warn_of_holders(context, &holders);

    let queries = activity::blank_queries(library, |it| originals.are_quoted_in(it) || hints(it))?;
    let (exchanges, kept) = exchanges::drop_where(library, |it| originals.are_quoted_in(it))?;
    let hinting_exchanges = kept.iter().filter(|exchange| hints(&exchange.text())).count();
    for (count, noun, command) in [
        (hinting_events, "captured event", "recall"),
        (hinting_exchanges, "saved exchange", "sessions"),
    ] {
        if count > 0 {
            context.warn(format!(
                "Kept {} with no more than a word or two of it; see `almanac {command} WORD`.",
                counted(count, noun)
            ));
        }
    }
    let files = reports::cut_out(context, library, erased)?;
    Ok(Sweep { captured_events, exchanges, queries, files })
}

fn texts(memory: &Memory) -> impl Iterator<Item = &str> {
    let messages = memory.occurrences.iter().map(|occurrence| occurrence.message.as_str());
    [memory.content.as_str()].into_iter().chain(messages)
}

fn warn_of_holders(context: &Context, holders: &[MemoryId]) {
    if !holders.is_empty() {
        context.warn(format!(
            "Its text is also in {}, which you may want to forget too: {}.",
            counted(holders.len(), "other memory"),
            listed(holders.iter().map(|id| id.short()), MAX_NAMED)
        ));
    }
}

/// Returns the team log, if that was changed. What a teammate shared is not withdrawn unasked.
fn withdraw_from_team(context: &Context, erased: &[Memory]) -> Option<String> {
    let shared = team::memories(context);
    let (theirs, own): (Vec<_>, Vec<_>) =
        erased.iter().filter(|it| shared.contains_key(&it.id)).partition(|it| it.team);
    let own: Vec<_> = own.iter().map(|memory| memory.id).collect();
    let withdrawn = (!own.is_empty()).then(|| team::withdraw(context, &own));
    if !theirs.is_empty() || matches!(withdrawn, Some(Err(_))) {
        context.warn(
            "The team log still has its text; `almanac memory export --team` removes it there.",
        );
    }
    let team_log = withdrawn?.ok()?.team_log;
    context.warn("Commit the team log. Its earlier commits keep the text.");
    Some(team_log)
}
