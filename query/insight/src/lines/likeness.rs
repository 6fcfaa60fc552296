//! Finds lines again after they were moved, indented or edited.

use std::ops::Range;

use almanac_format::history::Mark;
use rustc_hash::FxHashMap;

/// Bounds one search to some milliseconds.
const MAX_COMPARISONS: usize = 4_000_000;
/// Fewer words, as in `return None`, are the same by chance.
pub(super) const TELLING_WEIGHT: u32 = 3;

/// Where some lines were, and how many of their words were there.
#[derive(Clone)]
pub(super) struct Found {
    pub range: Range<usize>,
    pub weight: u32,
}

/// How much two lines may differ.
#[derive(Clone, Copy)]
pub(super) enum Tolerance {
    /// In indentation and punctuation, as after a formatter.
    Layout,
    /// In half of their words, or a third if indented anew. Among many lines, one is that alike by
    /// chance.
    Edit,
}

pub(super) fn weight_of(lines: &[Mark]) -> u32 {
    lines.iter().map(|line| line.weight()).sum()
}

/// The words that two lines share; 0 if they are not alike.
fn likeness(one: Mark, other: Mark, tolerance: Tolerance) -> u32 {
    let shared = one.shared_weight(other);
    let both = one.weight() + other.weight();
    let is_alike = match tolerance {
        Tolerance::Layout => {
            one.has_text_of(other) || shared >= TELLING_WEIGHT && 2 * shared == both
        }
        Tolerance::Edit if one.indent() == other.indent() => 4 * shared >= both,
        Tolerance::Edit => 3 * shared >= both,
    };
    if is_alike { shared } else { 0 }
}

/// The place among `lines` that is most like `sought`.
pub(super) fn locate(sought: &[Mark], lines: &[Mark], tolerance: Tolerance) -> Option<Found> {
    if sought.len() * lines.len() > MAX_COMPARISONS {
        return None;
    }
    let alike = |&mark: &Mark| {
        let scored = lines.iter().map(|&line| likeness(mark, line, tolerance)).enumerate();
        scored.filter(|&(_, shared)| shared > 0).collect::<Vec<_>>()
    };
    let matches: Vec<_> = sought.iter().map(alike).collect();

    // Each line votes for how far the whole has shifted. One that occurs often has little say.
    let mut votes = FxHashMap::<isize, f64>::default();
    for (at, places) in matches.iter().enumerate() {
        for &(place, shared) in places {
            *votes.entry(place as isize - at as isize).or_default() +=
                f64::from(shared) / places.len() as f64;
        }
    }
    let by_votes = |one: &(isize, f64), other: &(isize, f64)| {
        one.1.total_cmp(&other.1).then(other.0.cmp(&one.0))
    };
    let (shift, _) = votes.into_iter().max_by(by_votes)?;

    let slack = sought.len() / 2 + 1;
    let nearest = matches.iter().enumerate().filter_map(|(at, places)| {
        let distance = |&(place, _): &(usize, u32)| (place as isize - at as isize).abs_diff(shift);
        places.iter().copied().min_by_key(distance).filter(|it| distance(it) <= slack)
    });
    nearest.map(|(place, weight)| Found { range: place..place + 1, weight }).reduce(Found::with)
}

impl Found {
    pub(super) fn with(self, other: Self) -> Self {
        Self {
            range: self.range.start.min(other.range.start)..self.range.end.max(other.range.end),
            weight: self.weight + other.weight,
        }
    }

    /// Takes in the closing brackets that `sought` ends with, which no search can place.
    pub(super) fn closed(mut self, sought: &[Mark], lines: &[Mark]) -> Self {
        let brackets = sought.iter().rev().take_while(|mark| mark.weight() == 0);
        let brackets = brackets.filter(|mark| mark.indent().is_some()).count();
        let following = lines.iter().enumerate().skip(self.range.end);
        let wordless = following.take_while(|(_, mark)| mark.weight() == 0);
        let last = wordless.filter(|(_, mark)| mark.indent().is_some()).take(brackets).last();
        self.range.end = last.map_or(self.range.end, |(at, _)| at + 1);
        self
    }
}
