//! Finds memories by a text, and their associates.

use almanac_engine::session::workspace::Member;
use almanac_engine::session::{Audience, Context};
use anyhow::Result;

use super::matching::{Filter, MIN_SHARE_OF_BEST, matches, with_associates};
use super::note::{Note, Scope};
use super::privacy::Screen;
use crate::anchor::Code;
use crate::catalog::Origin;
use crate::companions::activity::{self, Operation};
use crate::rules;
use crate::store::{Need, Store};

/// The best memories for a query, which counts as a use of them. An empty query lists the most
/// active, and an id names one.
pub fn recall(context: &Context, query: &str, filter: Filter, limit: usize) -> Result<Vec<Note>> {
    if context.is_about_all() {
        return recall_everywhere(context, query, filter, limit);
    }
    recall_among(context, query, filter, limit, |_| Ok(()))
}

/// As [`recall`] in one repository, for a caller who chooses among the best `pool`. Only what it
/// keeps counts as used.
pub fn recall_among(
    context: &Context,
    query: &str,
    filter: Filter,
    pool: usize,
    choose: impl FnOnce(&mut Vec<Note>) -> Result<()>,
) -> Result<Vec<Note>> {
    activity::note_operation(context, Operation::Recall);
    let mut notes: Vec<_> =
        scored(context, query, filter, pool)?.into_iter().map(|(_, note)| note).collect();
    choose(&mut notes)?;
    count_uses(context, query, notes.iter())?;
    Ok(notes)
}

/// The best of every repository's memories. The user's own are in all of them, and are given once.
fn recall_everywhere(
    context: &Context,
    query: &str,
    filter: Filter,
    limit: usize,
) -> Result<Vec<Note>> {
    let found = context.members()?.each(|member| scored(member.context, query, filter, limit))?;
    let mut all: Vec<_> =
        found.iter().flat_map(|(member, notes)| notes.iter().map(move |it| (member, it))).collect();
    all.sort_by(|(_, left), (_, right)| right.0.total_cmp(&left.0));
    let least = all
        .first()
        .filter(|_| !query.trim().is_empty())
        .map_or(0.0, |(_, best)| best.0 * MIN_SHARE_OF_BEST);
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|(_, (score, note))| {
        (*score >= least || note.via.is_some()) && seen.insert(note.id)
    });
    all.truncate(limit);
    for (member, _) in &found {
        let own = all.iter().filter(|(owner, _)| owner.position == member.position);
        count_uses(member.context, query, own.map(|(_, (_, note))| note))?;
    }
    let place = |(member, (_, note)): (&Member, &(f32, Note))| Note {
        repo: (note.scope != Scope::User).then(|| member.alias.to_owned()),
        ..note.clone()
    };
    Ok(all.into_iter().map(place).collect())
}

/// Memories and the project's rules, best first, each with a score of about 0 to 1.
fn scored(
    context: &Context,
    query: &str,
    filter: Filter,
    limit: usize,
) -> Result<Vec<(f32, Note)>> {
    let own = Store::of(context)?;
    let mut found = scored_in(&own, context, query, filter, limit)?;
    // Without a query, what is listed is what was stored.
    if query.trim().is_empty() {
        return Ok(found);
    }
    let Some(rules) = rules::store(context)? else { return Ok(found) };
    for (score, note) in scored_in(&rules, context, query, filter, limit)? {
        found.push((score, Note { scope: Scope::Project, ..note }));
    }
    found.sort_by(|left, right| right.0.total_cmp(&left.0));
    found.truncate(limit);
    Ok(found)
}

fn scored_in(
    store: &Store,
    context: &Context,
    query: &str,
    filter: Filter,
    limit: usize,
) -> Result<Vec<(f32, Note)>> {
    let code = Code::new(context);
    if query.trim().is_empty() {
        return store.read(context, Need::Keys, |library| {
            let rows = library.all().filter(|(_, row)| filter.admits(library, row));
            let strongest = library.strongest(rows).take(limit);
            Ok(strongest
                .map(|held| (library.activation(&held.row), Note::of(library, &code, &held)))
                .collect())
        });
    }
    store.read(context, Need::Wording, |library| {
        if let Some(held) = library.named(query).ok().filter(|_| !query.trim().contains(' ')) {
            let is_shown = !(filter.without_forgotten && held.row.is_forgotten());
            return Ok(Vec::from_iter(is_shown.then(|| (1.0, Note::of(library, &code, &held)))));
        }
        let found = with_associates(library, matches(library, query, filter, limit), filter)
            .into_iter()
            .take(limit);
        Ok(found.map(|found| (found.score, found.note(library, &code))).collect())
    })
}

/// Being listed without a query, beside a match, or as a weak one, is no use.
fn count_uses<'n>(
    context: &Context,
    query: &str,
    notes: impl Iterator<Item = &'n Note>,
) -> Result<()> {
    let used = notes
        .filter(|note| note.via.is_none() && !note.is_weak_match() && !query.trim().is_empty());
    Store::of(context)?.count_uses(context, &used.map(|note| note.id).collect::<Vec<_>>());
    Ok(())
}

/// The memory with this id, even if it has been superseded.
pub fn by_id(context: &Context, id: &str) -> Result<Note> {
    let code = Code::new(context);
    let find = |store: &Store| {
        store.read(context, Need::Keys, |library| Ok(Note::of(library, &code, &library.named(id)?)))
    };
    let own = Store::of(context)?;
    find(&own).or_else(|error| match rules::store(context)?.map(|rules| find(&rules)) {
        Some(Ok(note)) => Ok(Note { scope: Scope::Project, ..note }),
        _ => Err(error),
    })
}

/// What was stored or changed last and is not forgotten, the newest first.
pub fn latest(context: &Context, limit: usize) -> Result<Vec<Note>> {
    let code = Code::new(context);
    Store::of(context)?.read(context, Need::Keys, |library| {
        let mut rows: Vec<_> = library.all().filter(|(_, row)| !row.is_forgotten()).collect();
        rows.sort_by_key(|&(id, row)| std::cmp::Reverse((row.at, id)));
        let held = rows.into_iter().take(limit).filter_map(|(id, _)| library.take(id));
        Ok(held.map(|held| Note::of(library, &code, &held)).collect())
    })
}

/// What belongs in the repository's chronicle and this audience may see: not what was forgotten,
/// superseded or captured, nor what is about no repository. The latest to be stored come first.
pub fn chronicle(context: &Context, audience: Audience) -> Result<Vec<Note>> {
    let code = Code::new(context);
    Store::of(context)?.read(context, Need::Keys, |library| {
        let screen = Screen::new(context, library, audience);
        let rows =
            library.all().filter(|(_, row)| row.is_worth_raising() && row.origin != Origin::User);
        let mut shown = screen.sift(context, rows.rev().filter_map(|(id, _)| library.take(id)));
        shown.sort_by_key(|held| std::cmp::Reverse(held.memory.created));
        Ok(shown.iter().map(|held| Note::of(library, &code, held)).collect())
    })
}
