//! A list, told as the runs that it keeps of an older one. What lies between those is its own.

use std::ops::Range;

#[derive(Clone, Debug, Default, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(crate) struct Splice {
    /// In the order of both lists.
    runs: Vec<Run>,
    old_len: u32,
    len: u32,
}

#[derive(Clone, Copy, Debug, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct Run {
    old: u32,
    new: u32,
    len: u32,
    /// How many items this run and those before it keep.
    kept: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    /// Positions in the older list, and the number of their run.
    Kept(Range<usize>, usize),
    /// Positions among the list's own items.
    Own(Range<usize>),
}

impl Splice {
    /// Each range of the older list gives way to a number of new items. The ranges are in order.
    pub(crate) fn replacing(
        old_len: usize,
        replaced: impl IntoIterator<Item = (Range<usize>, usize)>,
    ) -> Self {
        let mut splice = Self { old_len: old_len as u32, ..Self::default() };
        let mut next = 0;
        for (old, count) in replaced.into_iter().filter(|(old, count)| old.len() + count > 0) {
            splice.keep(next..old.start);
            splice.len += count as u32;
            next = old.end;
        }
        splice.keep(next..old_len);
        splice
    }

    fn keep(&mut self, old: Range<usize>) {
        assert!(old.start <= old.end, "replaced ranges are in order");
        if !old.is_empty() {
            let len = old.len() as u32;
            let kept = self.kept_before(self.runs.len()) as u32 + len;
            self.runs.push(Run { old: old.start as u32, new: self.len, len, kept });
            self.len += len;
        }
    }

    fn kept_before(&self, run: usize) -> usize {
        run.checked_sub(1).map_or(0, |before| self.runs[before].kept as usize)
    }

    pub(crate) fn len(&self) -> usize {
        self.len as usize
    }

    pub(crate) fn old_len(&self) -> usize {
        self.old_len as usize
    }

    /// Whether it is what [`Self::replacing`] makes, with this many items of its own.
    pub(crate) fn is_sound(&self, own: Option<usize>) -> bool {
        let mut old_end = 0;
        let mut new_end = 0;
        let mut kept = 0;
        for run in &self.runs {
            let [old, new, len] = [run.old, run.new, run.len].map(u64::from);
            kept += len;
            if len == 0 || old < old_end || new < new_end || kept != u64::from(run.kept) {
                return false;
            }
            old_end = old + len;
            new_end = new + len;
        }
        old_end <= u64::from(self.old_len)
            && new_end <= u64::from(self.len)
            && own.is_none_or(|own| kept + own as u64 == u64::from(self.len))
    }

    /// Where an item of the older list is now, if it is kept.
    #[inline]
    pub(crate) fn moved(&self, old: usize) -> Option<usize> {
        let run = self.runs[..self.runs.partition_point(|run| run.old as usize <= old)].last()?;
        let offset = old - run.old as usize;
        (offset < run.len as usize).then_some(run.new as usize + offset)
    }

    /// Where an item was in the older list, unless it is new.
    pub(crate) fn origin(&self, new: usize) -> Option<usize> {
        match self.pieces(new..new + 1).next()? {
            Piece::Kept(old, _) => Some(old.start),
            Piece::Own(_) => None,
        }
    }

    /// Where the items at these positions come from.
    #[inline]
    pub(crate) fn pieces(&self, positions: Range<usize>) -> impl Iterator<Item = Piece> {
        let mut at = positions.start;
        let end = positions.end.min(self.len());
        let mut next = self.runs.partition_point(|run| (run.new + run.len) as usize <= at);
        std::iter::from_fn(move || {
            let start = Some(at).filter(|&at| at < end)?;
            Some(match self.runs.get(next) {
                Some(run) if run.new as usize <= start => {
                    at = end.min((run.new + run.len) as usize);
                    next += 1;
                    let old = run.old as usize + (start - run.new as usize);
                    Piece::Kept(old..old + (at - start), next - 1)
                }
                run => {
                    at = run.map_or(end, |run| end.min(run.new as usize));
                    let kept = self.kept_before(next);
                    Piece::Own(start - kept..at - kept)
                }
            })
        })
    }
}

#[test]
fn it_tells_the_list_that_the_replacements_give() {
    let old = ["a", "b", "c", "d", "e", "f"];
    let own = ["V", "W", "X", "Y"];
    let splice = Splice::replacing(6, [(0..0, 1), (1..3, 0), (4..5, 2), (5..5, 0), (6..6, 1)]);
    let new = ["V", "a", "d", "W", "X", "f", "Y"];
    assert!(splice.is_sound(Some(own.len())) && !splice.is_sound(Some(5)));
    for start in 0..=new.len() {
        for end in start..=new.len() {
            let items = splice.pieces(start..end).flat_map(|piece| match piece {
                Piece::Kept(kept, _) => &old[kept],
                Piece::Own(added) => &own[added],
            });
            assert!(items.eq(&new[start..end]), "{start}..{end}");
        }
    }
    for (position, item) in old.iter().enumerate() {
        let moved = new.iter().position(|other| other == item);
        assert_eq!(splice.moved(position), moved);
        assert!(moved.is_none_or(|moved| splice.origin(moved) == Some(position)));
    }
}
