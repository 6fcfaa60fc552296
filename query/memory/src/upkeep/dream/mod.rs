//! Condenses each group of related memories into a digest, through which recall gets from one to
//! the others. The store drops a digest when a source goes.

mod digest;
mod groups;

use std::sync::Arc;

use almanac_engine::phrase::counted;
use almanac_engine::session::Context;
use anyhow::Result;
pub use digest::{Point, Rewording};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::reflect::Intensity;
use crate::anchor::Code;
use crate::catalog::Origin;
use crate::reading::note::Note;
use crate::record::{Kind, Memory, MemoryId, Record, Tier, admission};
use crate::store::{Changes, Held, Library, Need, Store};

/// Each is compared with all the others.
const MAX_COMPARED: usize = 500;

#[derive(Default, Serialize)]
pub struct Dream {
    /// The new digests.
    pub derived: Vec<Note>,
    pub removed: Vec<MemoryId>,
    /// How many digests there are now.
    pub total: usize,
}

struct Group {
    /// The newest first.
    members: Vec<Held>,
    notes: Vec<Note>,
    /// Whether it has a digest in its sources' own words.
    is_quoted: bool,
    rewording: Option<Rewording>,
}

#[derive(Default)]
struct Survey {
    groups: Vec<Group>,
    outdated: FxHashSet<MemoryId>,
}

/// `reword` is offered each group that no model has worded yet. It may take long, so nothing is
/// locked meanwhile.
pub fn dream(
    context: &Context,
    intensity: Intensity,
    mut reword: impl FnMut(&[Note]) -> Result<Option<Rewording>>,
) -> Result<Dream> {
    let store = Store::of(context)?;
    let code = Code::new(context);
    let mut survey = store
        .read(context, Need::Wording, |library| Ok(survey(context, library, &code, intensity)))?;
    for group in &mut survey.groups {
        group.rewording = reword(&group.notes)?;
        if let Some(it) = group.rewording.take_if(|it| !it.is_faithful_to(&group.members)) {
            context.warn(format!(
                "Words by {} were not used: they left out a memory, or added or lost a negation.",
                it.author
            ));
        }
    }
    let (added, removed) =
        store.write(context, Need::Keys, |library, changes| record(library, changes, &survey))?;
    store.read(context, Need::Keys, |library| {
        let held = added.iter().filter_map(|&id| library.get(id));
        Ok(Dream {
            derived: held.map(|held| Note::of(library, &code, &held)).collect(),
            removed: removed.clone(),
            total: library.digests().len(),
        })
    })
}

/// Removes every digest, and with them their links.
pub fn undo_dreams(context: &Context) -> Result<Dream> {
    Store::of(context)?.write(context, Need::Keys, |library, changes| {
        let removed: Vec<_> = library.digests().iter().map(|digest| digest.id).collect();
        removed.iter().try_for_each(|&id| changes.evict(id))?;
        Ok(Dream { removed, ..Dream::default() })
    })
}

fn survey(context: &Context, library: &Library, code: &Code, intensity: Intensity) -> Survey {
    let memories = newest(context, library);
    let (digests, broken): (Vec<_>, Vec<_>) = (library.digests().into_iter())
        .partition(|digest| digest.derived_from.iter().all(|&id| library.stands(id)));
    let compared: FxHashSet<_> = memories.iter().map(|held| held.row.id).collect();
    let is_reopened = |digest: &Arc<Memory>| {
        intensity == Intensity::Full && digest.derived_from.iter().all(|id| compared.contains(id))
    };
    let (reopened, settled): (Vec<_>, Vec<_>) = digests.iter().cloned().partition(is_reopened);
    let taken: FxHashSet<_> = settled.iter().flat_map(|it| &it.derived_from).collect();

    let outdated = broken.iter().chain(&reopened).map(|digest| digest.id).collect();
    let mut survey = Survey { groups: Vec::new(), outdated };
    for positions in groups::find(library, &memories, |held| !taken.contains(&held.row.id)) {
        let members: Vec<_> = positions.iter().map(|&at| memories[at].clone()).collect();
        let known = reopened.iter().find(|digest| is_digest_of(digest, &members));
        known.iter().for_each(|digest| _ = survey.outdated.remove(&digest.id));
        // One that was forgotten is not wanted in other words either.
        if known.is_none_or(|it| it.weakened == 0 && it.source.as_deref() == Some(digest::SOURCE)) {
            let notes = members.iter().map(|held| Note::of(library, code, held)).collect();
            survey.groups.push(Group {
                members,
                notes,
                is_quoted: known.is_some(),
                rewording: None,
            });
        }
    }
    survey
}

/// Only the user's own, since a teammate's can be withdrawn without a write to this log.
fn newest(context: &Context, library: &Library) -> Vec<Held> {
    let rows = library.all().rev().filter(|(_, row)| {
        row.origin == Origin::Own
            && row.is_worth_raising()
            && row.tier >= Tier::Episodic
            && row.kind != Kind::Preference
    });
    // Of those with a key, skills are no statements.
    let takes_part = |held: &Held| {
        !held.memory.team
            && (held.memory.key.is_none() || held.row.kind == Kind::Error)
            && library.stands(held.row.id)
    };
    let mut all = rows.filter_map(|(id, _)| library.take(id)).filter(takes_part);
    let mut memories: Vec<_> = all.by_ref().take(MAX_COMPARED).collect();
    if all.next().is_some() {
        context.warn(format!("Only the newest {} were compared.", counted(MAX_COMPARED, "memory")));
    }
    memories.sort_by_key(|held| std::cmp::Reverse((held.memory.created, held.row.id)));
    memories
}

fn is_digest_of(digest: &Memory, members: &[Held]) -> bool {
    digest.derived_from.len() == members.len()
        && members.iter().all(|held| digest.derived_from.contains(&held.row.id))
}

/// Returns what it adds and what it removes. Another process may have written since the survey.
fn record(
    library: &Library,
    changes: &mut Changes,
    survey: &Survey,
) -> Result<(Vec<MemoryId>, Vec<MemoryId>)> {
    let (removed, kept): (Vec<_>, Vec<_>) =
        library.digests().into_iter().partition(|digest| survey.outdated.contains(&digest.id));
    let mut removed: Vec<_> = removed.iter().map(|digest| digest.id).collect();
    let mut added = Vec::new();
    let is_unchanged = |held: &Held| {
        library.stands(held.row.id)
            && library.get(held.row.id).is_some_and(|it| it.memory.content == held.memory.content)
    };
    for Group { members, rewording, is_quoted, .. } in &survey.groups {
        let has_a_member = |digest: &&Arc<Memory>| {
            members.iter().any(|held| digest.derived_from.contains(&held.row.id))
        };
        let rival = kept.iter().find(has_a_member);
        let is_wanted = rival.is_none_or(|digest| {
            *is_quoted && rewording.is_some() && is_digest_of(digest, members)
        });
        let digest = digest::of(members, rewording.as_ref(), library.now);
        // An old memory may hold what counts as a credential today.
        if is_wanted && members.iter().all(is_unchanged) && admission::check_memory(&digest).is_ok()
        {
            removed.extend(rival.map(|digest| digest.id));
            added.push(digest.id);
            changes.add(&Record::Memory(digest.into()))?;
        }
    }
    removed.iter().try_for_each(|&id| changes.evict(id))?;
    Ok((added, removed))
}
