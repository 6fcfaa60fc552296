//! Carries lines from one version of a file to another.

use std::ops::Range;
use std::rc::Rc;

use almanac_format::history::Mark;
use imara_diff::{Algorithm, Diff, IndentHeuristic, IndentLevel, InternedInput};

use super::likeness::{Found, TELLING_WEIGHT, Tolerance, locate, weight_of};

/// The equal lines kept around the differences, so that a hunk can slide to where git puts it.
const MARGIN: usize = 32;
/// Lines count as edited into others if they are at most twice as many, and this many more.
const EDIT_SLACK: usize = 4;
/// Code has moved if this much of it left another place, in at least this many words.
const MOVED_PERCENT: u32 = 60;
const MIN_MOVED_WEIGHT: u32 = 4;

/// Some lines of one version. They count from 0.
#[derive(Clone)]
pub(crate) struct Excerpt {
    pub version: Rc<[Mark]>,
    pub range: Range<usize>,
}

pub(crate) struct Carried {
    /// Whether the versions differ in these lines.
    pub is_changed: bool,
    /// The same code in the other version, unless it is not there.
    pub excerpt: Option<Excerpt>,
    /// How many of its words are.
    pub(super) weight: u32,
}

/// Lines of the other version, and those that stand for them in ours.
struct Hunk {
    theirs: Range<usize>,
    ours: Range<usize>,
}

impl Excerpt {
    pub(crate) fn new(version: Rc<[Mark]>, range: Range<usize>) -> Self {
        let end = range.end.min(version.len());
        Self { version, range: range.start.min(end)..end }
    }

    fn lines(&self) -> &[Mark] {
        &self.version[self.range.clone()]
    }

    /// Whether so little of this was found that it may have come from elsewhere.
    pub(super) fn is_mostly_new(&self, found: u32) -> bool {
        let weight = weight_of(self.lines());
        weight >= MIN_MOVED_WEIGHT && 2 * found < weight
    }

    /// Where these lines were among those that a file lost, and how many of their words.
    pub(super) fn taken_from(&self, before: &Rc<[Mark]>, after: &[Mark]) -> Option<(Self, u32)> {
        self.among_lost(before, &hunks(before, after))
    }

    fn among_lost(&self, before: &Rc<[Mark]>, hunks: &[Hunk]) -> Option<(Self, u32)> {
        let start = hunks.iter().find(|hunk| !hunk.theirs.is_empty())?.theirs.start;
        let mut lost = Vec::new();
        for Hunk { theirs, .. } in hunks.iter().filter(|hunk| !hunk.theirs.is_empty()) {
            lost.resize(theirs.start - start, Mark::default());
            lost.extend(&before[theirs.clone()]);
        }
        let Found { range, weight } = locate(self.lines(), &lost, Tolerance::Layout)?;
        let found = Found { range: start + range.start..start + range.end, weight };
        let is_enough =
            weight >= MIN_MOVED_WEIGHT && 100 * weight >= MOVED_PERCENT * weight_of(self.lines());
        is_enough
            .then(|| (Self::new(before.clone(), found.closed(self.lines(), before).range), weight))
    }

    /// Whether a hunk changes these lines. Where indentation makes the blocks, that includes
    /// dropping the last lines of one.
    fn is_changed_by(&self, hunk: &Hunk, other: &[Mark]) -> bool {
        let Range { start, end } = self.range;
        let ends_a_block = || {
            let dropped = other[hunk.theirs.clone()].iter().find_map(|line| line.indent());
            let own = self.version[start].indent();
            dropped > own && self.version[end - 1].indent() > own
        };
        (hunk.ours.start < end && start < hunk.ours.end)
            || (hunk.ours == (end..end) && ends_a_block())
    }
}

pub(crate) fn carry(ours: &Excerpt, other: &Rc<[Mark]>) -> Carried {
    if ours.range.is_empty() {
        return Carried { is_changed: false, excerpt: None, weight: 0 };
    }
    let hunks = hunks(other, &ours.version);
    let kept: Vec<_> = ours.range.clone().filter_map(|line| place_of(&hunks, line)).collect();
    let changes: Vec<_> = hunks.iter().filter(|hunk| ours.is_changed_by(hunk, other)).collect();
    if let ([], Some(&start)) = (&changes[..], kept.first()) {
        let excerpt = Excerpt::new(other.clone(), start..start + kept.len());
        return Carried {
            is_changed: false,
            excerpt: Some(excerpt),
            weight: weight_of(ours.lines()),
        };
    }
    let edited = in_place(ours, other, &kept, &changes);
    let weight = edited.as_ref().map_or(0, |found| found.weight);
    let moved = ours.is_mostly_new(weight).then(|| ours.among_lost(other, &hunks)).flatten();
    let edited = edited.map(|found| (Excerpt::new(other.clone(), found.range), weight));
    let (excerpt, weight) = moved.or(edited).unzip();
    Carried { is_changed: true, excerpt, weight: weight.unwrap_or(0) }
}

/// The lines of today's version that a commit wrote, or dropped others after, and that are still
/// there.
pub(crate) fn changed_lines(before: &[Mark], after: &[Mark], today: &[Mark]) -> Vec<usize> {
    let since = hunks(today, after);
    let written = hunks(before, after).into_iter().flat_map(|Hunk { ours, .. }| {
        ours.start.saturating_sub(usize::from(ours.is_empty()))..ours.end
    });
    let worded = written.filter(|&line| after.get(line).is_some_and(|mark| mark.weight() > 0));
    worded.filter_map(|line| place_of(&since, line)).collect()
}

/// Where a line of ours is in the other version, unless a hunk has it.
fn place_of(hunks: &[Hunk], line: usize) -> Option<usize> {
    match hunks[..hunks.partition_point(|hunk| hunk.ours.start <= line)].last() {
        Some(hunk) => line.checked_sub(hunk.ours.end).map(|after| hunk.theirs.end + after),
        None => Some(line),
    }
}

/// What the lines were edited from. `kept` are the places of those that stayed.
///
/// Git takes in all that a hunk replaced, and so goes on into the past of whatever stood there.
fn in_place(ours: &Excerpt, other: &[Mark], kept: &[usize], changes: &[&Hunk]) -> Option<Found> {
    let stayed = kept.iter().map(|&at| Found { range: at..at + 1, weight: other[at].weight() });
    let mut parts: Vec<_> = stayed.filter(|line| line.weight > 0).collect();
    let is_telling = |line: &Found| {
        let mark = other[line.range.start];
        line.weight >= TELLING_WEIGHT && other.iter().filter(|&&it| it == mark).count() == 1
    };
    let mut is_same_code = parts.iter().any(is_telling);
    for Hunk { theirs, ours: new } in changes {
        let own = new.start.max(ours.range.start)..new.end.min(ours.range.end);
        let is_small = theirs.len() <= 2 * own.len() + EDIT_SLACK;
        let tolerance = if is_small { Tolerance::Edit } else { Tolerance::Layout };
        let found = locate(&ours.version[own.clone()], &other[theirs.clone()], tolerance);
        parts.extend(found.map(|Found { range, weight }| Found {
            range: theirs.start + range.start..theirs.start + range.end,
            weight,
        }));
        if own == *new && is_small && !theirs.is_empty() {
            parts.push(Found { range: theirs.clone(), weight: 0 });
            is_same_code |= ours.range.len() == 1 && theirs.len() == 1;
        }
    }
    let found = parts.into_iter().reduce(Found::with)?;
    is_same_code |= 3 * found.weight >= weight_of(ours.lines());
    is_same_code.then(|| found.closed(ours.lines(), other))
}

fn hunks(theirs: &[Mark], ours: &[Mark]) -> Vec<Hunk> {
    let is_equal = |(one, other): &(&Mark, &Mark)| one == other;
    let head = theirs.iter().zip(ours).take_while(is_equal).count();
    let tail = theirs[head..].iter().rev().zip(ours[head..].iter().rev()).take_while(is_equal);
    let tail = tail.count().saturating_sub(MARGIN);
    let head = head.saturating_sub(MARGIN);

    let mut input = InternedInput::default();
    input.update_before(theirs[head..theirs.len() - tail].iter().copied());
    input.update_after(ours[head..ours.len() - tail].iter().copied());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    let indent = |token| {
        let mark: Mark = input.interner[token];
        let line =
            mark.indent().map(|columns| std::iter::repeat_n(b' ', columns.into()).chain([b'x']));
        IndentLevel::for_ascii_line(line.into_iter().flatten(), 1)
    };
    diff.postprocess_with_heuristic(&input, IndentHeuristic::new(indent));
    let placed = |range: Range<u32>| head + range.start as usize..head + range.end as usize;
    diff.hunks()
        .map(|hunk| Hunk { theirs: placed(hunk.before), ours: placed(hunk.after) })
        .collect()
}

#[cfg(test)]
mod tests {
    use almanac_format::history::Marker;

    use super::*;

    /// Lines are parted by `|`.
    fn carried(new: &str, range: Range<usize>, old: &str) -> (bool, Option<Range<usize>>) {
        let marks = |text: &str| Marker::default().marks(&text.replace('|', "\n")).into();
        let carried = carry(&Excerpt::new(marks(new), range), &marks(old));
        (carried.is_changed, carried.excerpt.map(|excerpt| excerpt.range))
    }

    const STAMP: &str = "func stamp(letter Letter) {|  press(letter)|}";
    const WEIGH: &str = "func weigh(grams int) {|  scale(grams, tare)|}";

    #[test]
    fn a_new_neighbour_does_not_take_the_closing_bracket() {
        assert_eq!(carried(&format!("{STAMP}||{WEIGH}"), 0..3, STAMP), (false, Some(0..3)));
        assert_eq!(carried(&format!("{WEIGH}||{STAMP}"), 4..7, STAMP), (false, Some(0..3)));
        assert_eq!(carried(&format!("{STAMP}||{WEIGH}"), 4..7, STAMP), (true, None));
    }

    #[test]
    fn code_that_replaced_other_code_is_new() {
        assert_eq!(carried(WEIGH, 0..3, STAMP), (true, None));
    }

    #[test]
    fn edits_renames_and_dropped_last_lines_are_followed() {
        assert_eq!(carried(&WEIGH.replace("weigh", "heft"), 0..3, WEIGH), (true, Some(0..3)));
        assert_eq!(carried("a = 1|LIMIT = 9", 1..2, "LIMIT = 3"), (true, Some(0..1)));
        assert_eq!(
            carried("def f(x):|  g(x)", 0..2, "def f(x):|  g(x)|  h(x)"),
            (true, Some(0..3))
        );
    }

    #[test]
    fn a_move_within_the_file_is_followed() {
        let rest = "one = 1|two = 2|three = 3|four = 4|five = 5";
        let moved = carried(&format!("{rest}|{WEIGH}"), 5..8, &format!("{WEIGH}|{rest}"));
        assert_eq!(moved, (true, Some(0..3)));
    }
}
