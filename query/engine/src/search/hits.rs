//! Compares scores, and orders hits so that no one file floods the list.

use super::{Hit, Quota};

/// Each further hit in a file counts this much of the one before, other things being equal.
const SAME_FILE_DECAY: f32 = 0.85;
/// A symbol with less than this share of the score of its file's best is only there for the file's
/// sake.
const WEAKEST_SHARE: f32 = 0.5;

/// A hit with nine tenths of another's score is about half as likely to be the answer.
const SHARPNESS: i32 = 7;

/// How likely a hit is to be the answer, beside the others of its ranking.
pub fn chance_of_score(score: f32) -> f32 {
    score.powi(SHARPNESS)
}

pub(super) fn score_of_chance(chance: f32) -> f32 {
    chance.powf(1.0 / SHARPNESS as f32)
}

/// Sorts by falling score, then by id so that ties never vary, and keeps the first `count`.
pub fn keep_best<T, I: Ord>(items: &mut Vec<T>, count: usize, key: impl Fn(&T) -> (f32, I)) {
    let order = |left: &T, right: &T| {
        let left = key(left);
        let right = key(right);
        right.0.total_cmp(&left.0).then(left.1.cmp(&right.1))
    };
    if count < items.len() {
        items.select_nth_unstable_by(count, order);
        items.truncate(count);
    }
    items.sort_unstable_by(order);
}

/// As [`keep_best`], for a few of very many. Most are passed over after one comparison.
pub(super) fn best_of<I: Ord + Copy>(
    items: impl Iterator<Item = (I, f32)>,
    count: usize,
) -> Vec<(I, f32)> {
    let trim = |best: &mut Vec<(I, f32)>| keep_best(best, count, |&(id, score)| (score, id));
    let mut best = Vec::new();
    let mut least = f32::MIN;
    for item in items {
        if item.1 >= least {
            best.push(item);
            if best.len() > 4 * count {
                trim(&mut best);
                least = best.last().map_or(least, |last| last.1);
            }
        }
    }
    trim(&mut best);
    best
}

pub(super) fn greatest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, greater)
}

/// One instruction, where `f32::max` takes several to look after a NaN on the left.
pub(super) fn greater(known: f32, other: f32) -> f32 {
    if other > known { other } else { known }
}

/// 0 if there is no whole.
pub(super) fn share(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// Merges the sorted symbols of ranked files. A file's best symbol takes the file's score, and its
/// others follow lower.
pub(super) fn interleave(
    files: impl ExactSizeIterator<Item = (f32, Vec<Hit>)>,
    quota: Quota,
) -> Vec<Hit> {
    let per_file = quota.per_file(files.len());
    let mut hits = Vec::new();
    for (file_score, symbols) in files {
        let best = symbols.first().map_or(0.0, |hit| hit.score);
        for (place, hit) in (0..).zip(symbols).take(per_file) {
            let share = if place == 0 { 1.0 } else { share(hit.score, best) };
            if share >= WEAKEST_SHARE {
                hits.push(Hit { score: file_score * share * SAME_FILE_DECAY.powi(place), ..hit });
            }
        }
    }
    keep_best(&mut hits, quota.hits, |hit| (hit.score, hit.symbol));
    hits
}

#[test]
fn the_best_of_many_are_those_that_a_sort_gives() {
    let items = (0..1000_u32).rev().map(|id| (id, (id * 37 % 101) as f32));
    for count in [0, 1, 7, 2000] {
        let mut sorted = Vec::from_iter(items.clone());
        keep_best(&mut sorted, count, |&(id, score)| (score, id));
        assert_eq!(best_of(items.clone(), count), sorted);
    }
}
