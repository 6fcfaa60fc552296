//! Finds memories by a text, and their associates.

use almanac_engine::session::workspace::Member;
use almanac_engine::session::{Audience, Context};
use anyhow::Result;

use super::associations::spread;
use super::note::{Note, Scope, rounded};
use super::privacy::{Screen, warn_of_withheld};
use super::relevance::{Query, liveliness};
use crate::anchor::Code;
use crate::catalog::figures::{Agreement, Figures};
use crate::catalog::{Origin, Row};
use crate::companions::activity::{self, Operation};
use crate::record::{Kind, MemoryId, Tier};
use crate::store::{Held, Library, Need, Store};

/// How many more than are wanted get compared word by word.
const SHORTLIST_MARGIN: usize = 40;
/// Below this, a memory that has none of the query's words is unrelated.
const MIN_RELEVANCE: f32 = 0.15;
/// A match this much worse than the best is noise beside it.
const MIN_SHARE_OF_BEST: f32 = 0.45;
/// What is left to a memory with another number than the query's, beside one that has that number.
const RIVAL_SHARE: f32 = 0.5;

#[derive(Clone, Copy, Default)]
pub struct Filter {
    pub tier: Option<Tier>,
    pub kind: Option<Kind>,
    pub min_activation: f32,
    /// Otherwise what was softly forgotten is ranked low, and labelled.
    pub without_forgotten: bool,
}

impl Filter {
    fn admits(&self, library: &Library, row: &Row) -> bool {
        self.tier.is_none_or(|tier| tier == row.tier)
            && self.kind.is_none_or(|kind| kind == row.kind)
            && !(self.without_forgotten && row.is_forgotten())
            && library.activation(row) >= self.min_activation
    }
}

pub(super) struct Match {
    pub held: Held,
    pub relevance: f32,
    score: f32,
    via: Option<MemoryId>,
}

/// The best memories for a query, which counts as a use of them. An empty query lists the most
/// active, and an id names one.
pub fn recall(context: &Context, query: &str, filter: Filter, limit: usize) -> Result<Vec<Note>> {
    if context.is_about_all() {
        return recall_everywhere(context, query, filter, limit);
    }
    activity::note_operation(context, Operation::Recall);
    let notes: Vec<_> =
        scored(context, query, filter, limit)?.into_iter().map(|(_, note)| note).collect();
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

/// Best first, each with a score from 0 to 1.
fn scored(
    context: &Context,
    query: &str,
    filter: Filter,
    limit: usize,
) -> Result<Vec<(f32, Note)>> {
    let store = Store::of(context)?;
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
    Store::of(context)?
        .read(context, Need::Keys, |library| Ok(Note::of(library, &code, &library.named(id)?)))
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
        let (mut shown, withheld): (Vec<_>, Vec<_>) =
            rows.rev().filter_map(|(id, _)| library.take(id)).partition(|held| screen.admits(held));
        warn_of_withheld(context, withheld.len());
        shown.sort_by_key(|held| std::cmp::Reverse(held.memory.created));
        Ok(shown.iter().map(|held| Note::of(library, &code, held)).collect())
    })
}

/// Best first.
pub(super) fn matches(library: &Library, text: &str, filter: Filter, limit: usize) -> Vec<Match> {
    let mut query = Query::new(library, text);
    let shortlist = query.shortlist(limit + SHORTLIST_MARGIN, |row| filter.admits(library, row));
    let compared = shortlist.into_iter().filter_map(|held| {
        let comparison = query.compare(&held);
        let relevance = comparison.relevance;
        let score = comparison.relevance * liveliness(library, &held.row);
        (comparison.literal > 0.0 || relevance >= MIN_RELEVANCE).then_some(Match {
            held,
            relevance,
            score,
            via: None,
        })
    });
    let mut matches: Vec<_> = compared.collect();
    weigh_figures(&mut matches, &Figures::of(text), filter);
    rank(&mut matches);
    let best = matches.first().map_or(0.0, |best| best.relevance);
    matches.retain(|found| found.relevance >= best * MIN_SHARE_OF_BEST);
    matches.truncate(limit);
    matches
}

/// Texts that differ in a few digits are alike in every other way, and about different things.
fn weigh_figures(matches: &mut Vec<Match>, wanted: &Figures, filter: Filter) {
    if wanted.is_empty() {
        return;
    }
    let agreement = |found: &Match| wanted.compare(&Figures::of(&found.held.memory.content));
    // A decision for one code is a precedent for choosing another.
    if filter.kind != Some(Kind::Decision) {
        matches.retain(|found| agreement(found) != Agreement::OtherCode);
    }
    if matches.iter().any(|found| agreement(found) == Agreement::Same) {
        let is_rival = |found: &&mut Match| agreement(found) >= Agreement::OtherNumber;
        for rival in matches.iter_mut().filter(is_rival) {
            rival.relevance *= RIVAL_SHARE;
            rival.score *= RIVAL_SHARE;
        }
    }
}

impl Match {
    fn note(&self, library: &Library, code: &Code) -> Note {
        Note {
            via: self.via,
            relevance: Some(rounded(self.relevance)),
            ..Note::of(library, code, &self.held)
        }
    }
}

fn with_associates(library: &Library, matches: Vec<Match>, filter: Filter) -> Vec<Match> {
    let mut associates = Vec::new();
    for found in &matches {
        let reached = spread(library, &found.held)
            .into_iter()
            .filter(|(held, _)| filter.admits(library, &held.row) && !held.row.is_forgotten());
        associates.extend(reached.map(|(held, share)| {
            let relevance = found.relevance * share;
            let score = found.score * share * liveliness(library, &held.row);
            Match { held, relevance, score, via: Some(found.held.row.id) }
        }));
    }
    let mut all = matches;
    all.extend(associates);
    rank(&mut all);
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|found| seen.insert(found.held.row.id));
    all
}

fn rank(matches: &mut [Match]) {
    let age = |found: &Match| std::cmp::Reverse((found.held.row.touched, found.held.row.id));
    matches.sort_by(|left, right| {
        right.score.total_cmp(&left.score).then_with(|| age(left).cmp(&age(right)))
    });
}
