//! Finds which pieces of a file's indexed text its present text still has, and where.
//!
//! Lines are matched first, whatever their indentation; then blocks that have moved; then the words
//! of the lines that were edited.

use std::ops::Range;
use std::time::{Duration, Instant};

use almanac_format::terms::is_identifier_char;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

use super::text::Text;

/// After this, what is left of a rewritten file counts as new text.
const PATIENCE: Duration = Duration::from_secs(1);
/// Each round finds the moved blocks that have kept their order among themselves.
const MOVE_ROUNDS: usize = 4;
/// Less than this, such as a closing brace, turns up elsewhere by chance.
const MIN_MOVED_BYTES: usize = 8;

/// Bytes that both texts have.
#[derive(Clone, Copy)]
struct Run {
    from: usize,
    to: usize,
    length: usize,
}

/// From one text to the other. The runs are sorted, and none overlaps another.
pub(super) struct Way(Vec<Run>);

impl Way {
    pub(super) fn follow(&self, offset: usize) -> Option<usize> {
        let run = self.0.get(self.0.partition_point(|run| run.from + run.length <= offset))?;
        Some(run.to + offset.checked_sub(run.from)?)
    }

    /// Where the first of these bytes that are left starts, and where the last ends.
    pub(super) fn ends_of(&self, range: &Range<usize>) -> Option<(usize, usize)> {
        let start = self.0.partition_point(|run| run.from + run.length <= range.start);
        let runs = self.0.get(start..self.0.partition_point(|run| run.from < range.end))?;
        let place = |run: &Run, at: usize| run.to + at.saturating_sub(run.from).min(run.length);
        Some((place(runs.first()?, range.start), place(runs.last()?, range.end)))
    }
}

pub(super) struct Alignment {
    pub forth: Way,
    pub back: Way,
}

impl Alignment {
    pub(super) fn new(old: &Text, new: &Text) -> Self {
        let mut runs = match old.string == new.string {
            true => vec![Run { from: 0, to: 0, length: old.string.len() }],
            false => Matcher::new(old, new).all(),
        };
        runs.sort_unstable_by_key(|run| run.from);
        let mut back: Vec<_> =
            runs.iter().map(|&it| Run { from: it.to, to: it.from, ..it }).collect();
        back.sort_unstable_by_key(|run| run.from);
        Self { forth: Way(runs), back: Way(back) }
    }
}

/// A line or a word, and where it starts.
#[derive(Clone, Copy)]
struct Piece<'a> {
    at: usize,
    text: &'a str,
}

/// The lines that have no match yet, and the matches.
struct Matcher<'a> {
    old: Vec<Piece<'a>>,
    new: Vec<Piece<'a>>,
    runs: Vec<Run>,
    deadline: Instant,
}

impl<'a> Matcher<'a> {
    fn new(old: &'a Text, new: &'a Text) -> Self {
        let deadline = Instant::now() + PATIENCE;
        Self { old: lines(old), new: lines(new), runs: Vec::new(), deadline }
    }

    fn all(mut self) -> Vec<Run> {
        let hunks = self.match_lines(0);
        for _ in 0..MOVE_ROUNDS {
            self.match_lines(MIN_MOVED_BYTES);
        }
        for (before, after) in hunks {
            let old = words(&self.old, before);
            let new = words(&self.new, after);
            for step in self.diff(&old, &new).iter().filter(|it| it.tag() == DiffTag::Equal) {
                self.runs.extend(paired(&old[step.old_range()], &new[step.new_range()]));
            }
        }
        self.runs
    }

    /// Takes out the equal blocks of at least this size, and returns where the first and the last
    /// line start on both sides of each replacement.
    fn match_lines(&mut self, min_bytes: usize) -> Vec<([usize; 2], [usize; 2])> {
        let old = std::mem::take(&mut self.old);
        let new = std::mem::take(&mut self.new);
        let ends = |lines: &[Piece]| Some([lines.first()?.at, lines.last()?.at]);
        let mut hunks = Vec::new();
        for step in self.diff(&old, &new) {
            let before = &old[step.old_range()];
            let after = &new[step.new_range()];
            let bytes: usize = before.iter().map(|line| line.text.len()).sum();
            if step.tag() == DiffTag::Equal && bytes >= min_bytes {
                self.runs.extend(paired(before, after));
            } else {
                hunks.extend(ends(before).zip(ends(after)));
                self.old.extend(before);
                self.new.extend(after);
            }
        }
        hunks
    }

    fn diff(&self, old: &[Piece], new: &[Piece]) -> Vec<DiffOp> {
        let old: Vec<_> = old.iter().map(|piece| piece.text).collect();
        let new: Vec<_> = new.iter().map(|piece| piece.text).collect();
        capture_diff_slices_deadline(Algorithm::Patience, &old, &new, Some(self.deadline))
    }
}

fn paired(old: &[Piece], new: &[Piece]) -> impl Iterator<Item = Run> {
    old.iter().zip(new).map(|(old, new)| Run { from: old.at, to: new.at, length: old.text.len() })
}

fn lines(text: &Text) -> Vec<Piece<'_>> {
    let contents = (0..text.line_count()).map(|line| text.content(line));
    let contents = contents.filter(|content| !content.is_empty());
    contents.map(|content| Piece { at: content.start, text: &text.string[content] }).collect()
}

/// The words and signs of the lines that start from `first` to `last`.
fn words<'a>(lines: &[Piece<'a>], [first, last]: [usize; 2]) -> Vec<Piece<'a>> {
    let later = &lines[lines.partition_point(|line| line.at < first)..];
    let mut words = Vec::new();
    for line in later.iter().take_while(|line| line.at <= last) {
        let mut rest = line.text;
        while let Some(letter) = rest.chars().next() {
            let word = rest.len() - rest.trim_start_matches(is_identifier_char).len();
            let (text, after) = rest.split_at(word.max(letter.len_utf8()));
            words.push(Piece { at: line.at + line.text.len() - rest.len(), text });
            rest = after.trim_start();
        }
    }
    words
}
