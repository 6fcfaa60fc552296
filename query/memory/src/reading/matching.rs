//! Picks and ranks the memories of one library that answer a text.

use rustc_hash::FxHashMap;

use super::associations::spread;
use super::bearing::Bearing;
use super::note::{Note, rounded};
use super::relevance::{Query, liveliness};
use crate::anchor::Code;
use crate::catalog::Row;
use crate::catalog::figures::{Agreement, Figures};
use crate::record::{Kind, MemoryId, Tier};
use crate::store::{Held, Library};

/// How many more than are wanted get compared word by word.
const SHORTLIST_MARGIN: usize = 40;
/// A match this much worse than the best is noise beside it.
pub(super) const MIN_SHARE_OF_BEST: f32 = 0.4;
/// What is left to a memory with another number than the query's, beside one that has that number,
/// and to one that a teammate has superseded.
const RIVAL_SHARE: f32 = 0.5;
/// Notes that were stored one after the other in one sitting tend to share a subject, which each
/// names only in part. So one gains up to this from how well the next or the last matches.
const SITTING_GAIN: f32 = 0.2;
const SITTING_SECONDS: u64 = 600;

#[derive(Clone, Copy, Default)]
pub struct Filter {
    pub tier: Option<Tier>,
    pub kind: Option<Kind>,
    pub min_activation: f32,
    /// Otherwise what was softly forgotten is ranked low, and labelled.
    pub without_forgotten: bool,
    /// Gives what bears on the query faintly even if nothing does so clearly.
    pub with_faint: bool,
}

impl Filter {
    pub(super) fn admits(&self, library: &Library, row: &Row) -> bool {
        self.tier.is_none_or(|tier| tier == row.tier)
            && self.kind.is_none_or(|kind| kind == row.kind)
            && !(self.without_forgotten && row.is_forgotten())
            && library.activation(row) >= self.min_activation
    }
}

pub(super) struct Match {
    pub held: Held,
    pub relevance: f32,
    pub score: f32,
    via: Option<MemoryId>,
}

/// Best first.
pub(super) fn matches(library: &Library, text: &str, filter: Filter, limit: usize) -> Vec<Match> {
    let mut query = Query::new(library, text);
    let shortlist = query.shortlist(limit + SHORTLIST_MARGIN, |row| filter.admits(library, row));
    let mut matches = Vec::new();
    let mut is_answered = filter.with_faint;
    for held in shortlist {
        let comparison = query.compare(&held);
        let bearing = Bearing::of(&query, &comparison, library.catalog.live_rows());
        is_answered |= bearing == Bearing::Clear;
        let relevance = comparison.relevance;
        let is_outdated = library.catalog.team_successor(held.row.id).is_some();
        let standing = if is_outdated { RIVAL_SHARE } else { 1.0 };
        let score = relevance * standing * liveliness(library, &held.row);
        if bearing > Bearing::None {
            matches.push(Match { held, relevance, score, via: None });
        }
    }
    if !is_answered {
        return Vec::new();
    }
    weigh_figures(&mut matches, &Figures::of(text), filter);
    weigh_sittings(library, &mut matches);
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

fn weigh_sittings(library: &Library, matches: &mut [Match]) {
    let position = |found: &Match| library.finder.by_id(found.held.row.id).map(|(id, _)| id.0);
    let stored = |found: &Match| found.held.memory.created.seconds();
    let best = matches.iter().map(|found| found.relevance).fold(f32::EPSILON, f32::max);
    let top = matches.iter().map(|found| found.score).fold(0.0, f32::max);
    let by_position: FxHashMap<u32, (i64, f32)> = matches
        .iter()
        .filter_map(|found| Some((position(found)?, (stored(found), found.relevance))))
        .collect();
    for found in matches {
        let Some(at) = position(found) else { continue };
        let time = stored(found);
        let beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| by_position.get(&at));
        let support = beside
            .filter(|(other, _)| other.abs_diff(time) <= SITTING_SECONDS)
            .map(|&(_, relevance)| relevance)
            .fold(0.0, f32::max);
        // A neighbour is too weak a sign to take the first place from the best match.
        if found.score < top {
            found.score *= (1.0 + SITTING_GAIN * support / best) / (1.0 + SITTING_GAIN);
        }
    }
}

impl Match {
    pub(super) fn note(&self, library: &Library, code: &Code) -> Note {
        Note {
            via: self.via,
            relevance: Some(rounded(self.relevance)),
            ..Note::of(library, code, &self.held)
        }
    }
}

pub(super) fn with_associates(
    library: &Library,
    matches: Vec<Match>,
    filter: Filter,
) -> Vec<Match> {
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
