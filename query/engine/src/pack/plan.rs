//! Decides which picks are shown whole, which in part, and which by one line.
//!
//! A body is shown if its chance of being the answer is worth its share of the budget. So a pack
//! with one clear answer is short, and a greater budget shows more.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::choose::Pick;
use super::sheet::Sheet;
use crate::search::Ranking;

/// The chance that would be worth the whole budget.
const PRICE: f32 = 0.22;
/// A report seldom has one clear answer, and whoever is to mend it would read on anyway.
const PRICE_FOR_REPORT: f32 = 0.03;
/// No more than this many picks are read for their bodies, and one more for each [`TOKENS_PER_BODY`].
const CONSIDERED: usize = 8;
/// More bodies than one for this many tokens are a heap, and no answer.
const TOKENS_PER_BODY: usize = 230;
const FEWEST_BODIES: usize = 3;
/// The share of the budget that the least likely definition may take. A certain one may take all.
const LEAST_SHARE: f32 = 0.22;
/// A small budget is better spent on one definition that can be read than on scraps of several.
const LEADING_TOKENS: usize = 220;
/// Fewer tokens than this show too little of a body to be worth more than its first line.
const SMALLEST_EXCERPT: usize = 110;
/// This many of the best are taken first, whatever they cost.
const LEADERS: usize = 2;
/// Each body costs the reader this much besides its lines, so that scraps do not crowd out a likelier
/// definition.
const READING_TOKENS: f32 = 100.0;
/// Part of a long definition may miss the lines that matter.
const EXCERPT_WORTH: f32 = 0.6;
/// The share of the budget that is kept for naming the others.
const NAMES_SHARE: f32 = 0.12;
/// One is named for every this many tokens.
const TOKENS_PER_NAME: usize = 150;
const FEWEST_NAMES: usize = 4;

pub(super) fn fill(
    sheet: &mut Sheet,
    picks: &[Pick],
    ranking: &Ranking,
    budget: usize,
) -> Result<()> {
    if ranking.lacks_subject {
        return name(sheet, picks, FEWEST_NAMES, budget);
    }
    let price = if ranking.is_fitted { PRICE_FOR_REPORT } else { PRICE };
    let for_bodies = budget - part(budget, NAMES_SHARE);
    let most_bodies = (budget / TOKENS_PER_BODY).max(FEWEST_BODIES);
    let mut offers = Vec::new();
    for (place, pick) in picks.iter().enumerate().take(CONSIDERED + most_bodies) {
        let share = LEAST_SHARE + (1.0 - LEAST_SHARE) * pick.chance;
        let allowance = part(for_bodies, share).max(LEADING_TOKENS);
        let cost = sheet.cost_of_body(pick, allowance)?;
        let worth = pick.chance * if cost.is_some() { 1.0 } else { EXCERPT_WORTH };
        let rate = worth * budget as f32 / cost.unwrap_or(allowance) as f32;
        if place == 0 || rate >= price {
            let merit = worth / (cost.unwrap_or(allowance) as f32 + READING_TOKENS);
            offers.push((if place < LEADERS { f32::MAX } else { merit }, pick, allowance, cost));
        }
    }
    offers.sort_by(|left, right| right.0.total_cmp(&left.0));

    let mut bodies = 0;
    for (_, pick, allowance, cost) in offers {
        let left = for_bodies.saturating_sub(sheet.spent());
        let fits = cost.map_or(left >= SMALLEST_EXCERPT, |cost| cost <= left);
        if bodies == 0 || fits && bodies < most_bodies {
            sheet.show_body(pick, sheet.spent() + allowance.min(left))?;
            bodies += 1;
        }
    }
    name(sheet, picks, (budget / TOKENS_PER_NAME).max(FEWEST_NAMES), budget)
}

/// One more file is worth more to a reader than one more name, so new files get most of the lines.
fn name(sheet: &mut Sheet, picks: &[Pick], most: usize, budget: usize) -> Result<()> {
    let mut new_files = FxHashSet::default();
    let others = picks.iter().filter(|pick| !sheet.shows(pick));
    let (first, rest): (Vec<_>, Vec<_>) = others.partition(|pick| {
        new_files.len() < most - most / 6
            && !sheet.shows_file(pick.file)
            && new_files.insert(pick.file)
    });
    let mut chosen: Vec<_> = first.into_iter().chain(rest).take(most).collect();
    chosen.sort_by(|left, right| right.chance.total_cmp(&left.chance));
    chosen.into_iter().try_for_each(|pick| sheet.name(pick, budget))
}

fn part(tokens: usize, share: f32) -> usize {
    (tokens as f32 * share) as usize
}
