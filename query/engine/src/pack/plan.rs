//! Decides which picks are shown whole, which in part, which in a glimpse, and which by one line.
//!
//! A body is shown if its chance of being the answer is worth its share of the budget. So a pack
//! with one clear answer is short, and a greater budget shows more.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::choose::Pick;
use super::sheet::Sheet;
use crate::search::Ranking;

/// The chance that would be worth the whole budget.
const PRICE: f32 = 0.3;
/// A report seldom has one clear answer, and whoever is to mend it would read on anyway.
const PRICE_FOR_REPORT: f32 = 0.03;
/// No more than this many picks are read for their bodies, and one more for each [`TOKENS_PER_BODY`].
const CONSIDERED: usize = 8;
/// More bodies than one for this many tokens are a heap, and no answer.
const TOKENS_PER_BODY: usize = 230;
const TOKENS_PER_BODY_FOR_REPORT: usize = 150;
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
/// A file that gets no body shows a glimpse of its best pick, if it has this chance.
const GLIMPSE_CHANCE: f32 = 0.007;
/// Enough for a signature and the lines that match best.
const GLIMPSE_TOKENS: usize = 100;
/// One glimpse is given for every this many tokens.
const TOKENS_PER_GLIMPSE: usize = 450;
/// The share of the budget that is kept for naming the others.
const NAMES_SHARE: f32 = 0.12;
/// One is named for every this many tokens.
const TOKENS_PER_NAME: usize = 200;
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
    let per_body = if ranking.is_fitted { TOKENS_PER_BODY_FOR_REPORT } else { TOKENS_PER_BODY };
    let most_bodies = (budget / per_body).max(FEWEST_BODIES);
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
    let mut cut = Vec::new();
    for (_, pick, allowance, cost) in offers {
        let left = for_bodies.saturating_sub(sheet.spent());
        let fits = cost.map_or(left >= SMALLEST_EXCERPT, |cost| cost <= left);
        if bodies == 0 || fits && bodies < most_bodies {
            sheet.show_body(pick, sheet.spent() + allowance.min(left))?;
            bodies += 1;
            cut.extend(cost.is_none().then_some(pick));
        }
    }
    // What the others have left goes to finish a report's long definitions.
    if ranking.is_fitted {
        cut.sort_by(|left, right| right.chance.total_cmp(&left.chance));
        cut.into_iter().try_for_each(|pick| sheet.show_body(pick, for_bodies))?;
    }
    glimpse(sheet, picks, budget / TOKENS_PER_GLIMPSE, for_bodies)?;
    name(sheet, picks, (budget / TOKENS_PER_NAME).max(FEWEST_NAMES), budget)
}

/// A few lines tell a reader whether a likely file is the one, as a name alone cannot.
fn glimpse(sheet: &mut Sheet, picks: &[Pick], mut most: usize, limit: usize) -> Result<()> {
    let chance_of =
        |file| picks.iter().filter(|it| it.file == file).map(|it| it.chance).sum::<f32>();
    for pick in picks.iter().filter(|pick| chance_of(pick.file) >= GLIMPSE_CHANCE) {
        let until = sheet.spent() + GLIMPSE_TOKENS;
        if most > 0 && until <= limit && !sheet.shows_file(pick.file) {
            // A class or a file's top level would show little but its name.
            let full = picks.iter().find(|it| it.file == pick.file && !it.is_brief);
            sheet.show_body(full.unwrap_or(pick), until)?;
            most -= 1;
        }
    }
    Ok(())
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
