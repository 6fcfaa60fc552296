//! The walk back through a file's commits.
//!
//! The history has no merges, so a commit's result is not always what the next one started from.
//! Lines are then carried over from the merged version, by a diff like any other.

use std::cmp::Reverse;

use almanac_format::graph::FileId;
use almanac_format::history::{BlobId, ChangeId, ChangeRow, History, Touch};
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::diff::{Excerpt, carry};
use super::versions::{Loaded, Versions};

/// Versions are read ahead for this many commits. Those past the lines' creation are wasted.
const READ_AHEAD: usize = 32;
/// The files of one commit in which moved code is looked for: deleted ones, then the nearest.
const MAX_SOURCES: usize = 48;

/// Why a trail goes no further back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum End {
    /// Its oldest commit wrote the lines.
    Created,
    /// They were there before the oldest stored commit, or no commit has them.
    Unknown,
    /// An old version could not be read.
    Unreadable,
}

/// The commits that changed some lines, newest first.
pub(crate) struct Trail<'a> {
    pub touches: Vec<Touch>,
    /// The commits that renamed their file or moved them out of another, with the path before.
    pub moves: Vec<(Touch, &'a str)>,
    pub end: End,
}

/// The lines, in the file that a change took them out of.
struct Source {
    change: ChangeId,
    excerpt: Excerpt,
}

impl<'a> Trail<'a> {
    pub(crate) fn of(
        history: &History<'a>,
        versions: &mut Versions,
        file: FileId,
        lines: Excerpt,
    ) -> Result<Self> {
        let mut trail = Self { touches: Vec::new(), moves: Vec::new(), end: End::Unknown };
        let touches: Vec<_> = history.touches(file).collect();
        let mut source = trail.walk(history, versions, &touches, lines)?;
        while let Some(Source { change, excerpt }) = source {
            source = trail.walk(history, versions, &history.touches_before(change), excerpt)?;
        }
        Ok(trail)
    }

    /// Goes through the commits of one file, until the lines turn out to be from another.
    fn walk(
        &mut self,
        history: &History<'a>,
        versions: &mut Versions,
        touches: &[Touch],
        lines: Excerpt,
    ) -> Result<Option<Source>> {
        let rows: Vec<_> = touches.iter().map(|touch| history.changes.row(touch.change)).collect();
        let mut front = Front::new(&rows, lines);
        let mut loaded = Loaded::default();
        let mut creation: Option<(Touch, Excerpt)> = None;
        for (at, (&touch, row)) in touches.iter().zip(&rows).enumerate() {
            // A cherry-pick wrote them on another branch too, and git may name either.
            let subject = |touch: &Touch| history.commits.subject.cell(touch.commit);
            let twin = creation.take_if(|(first, _)| subject(first) == subject(&touch));
            front.waiting.extend(twin.and_then(|(_, lines)| bridge_to(row, &lines, versions)));
            if row.blobs.is_empty() && !front.bridges.is_empty() {
                self.end = End::Unreadable;
                break;
            }
            let Some((_, after)) = row.after().filter(|&(_, blob)| front.may_reach(blob)) else {
                continue;
            };
            let is_loaded = |loaded: &Loaded| sides(row).all(|(_, it)| loaded.contains_key(&it));
            if !is_loaded(&loaded) {
                loaded = versions.load(rows[at..].iter().take(READ_AHEAD).flat_map(sides))?;
            }
            if !is_loaded(&loaded) {
                self.end = End::Unreadable;
                break;
            }
            let Some(ours) = front.take(after, &loaded) else { continue };
            let before = row.before().map(|(_, blob)| blob);
            let carried = carry(&ours, &before.map(|it| loaded[&it].clone()).unwrap_or_default());
            self.touches.extend(carried.is_changed.then_some(touch));
            self.end = if carried.excerpt.is_some() { End::Unknown } else { End::Created };
            if ours.is_mostly_new(carried.weight)
                && let Some(source) = source_of(history, versions, touch, &ours)?
            {
                let from = history.changes.row(source.change).before();
                self.moves.extend(from.map(|(path, _)| (touch, path)));
                self.end = End::Unknown;
                return Ok(Some(source));
            }
            if !row.from.is_empty() && carried.excerpt.is_some() {
                self.moves.push((touch, row.from));
            }
            creation = carried.excerpt.is_none().then_some((touch, ours));
            front.put(before.zip(carried.excerpt));
        }
        Ok(None)
    }
}

/// The lines in the version that a change left, if they are there unchanged.
fn bridge_to(
    row: &ChangeRow,
    lines: &Excerpt,
    versions: &mut Versions,
) -> Option<(BlobId, Excerpt)> {
    let (blob, version) = versions.load(row.after()).ok()?.into_iter().next()?;
    let carried = carry(lines, &version);
    Some((blob, carried.excerpt.filter(|_| !carried.is_changed)?))
}

fn sides<'a>(row: &ChangeRow<'a>) -> impl Iterator<Item = (&'a str, BlobId)> + use<'a> {
    row.after().into_iter().chain(row.before())
}

/// Where the lines are in the versions that the walk has come to.
struct Front {
    /// The versions that some commit made. Any other is a merge's.
    made: FxHashSet<BlobId>,
    /// Those that still wait for their commit.
    waiting: FxHashMap<BlobId, Excerpt>,
    /// From where to reach a version on another branch: the last merge's, then the last one seen.
    /// Empty once the lines' creation is passed.
    bridges: Vec<Excerpt>,
}

impl Front {
    fn new(rows: &[ChangeRow], lines: Excerpt) -> Self {
        let made = rows.iter().filter_map(ChangeRow::after).map(|(_, blob)| blob).collect();
        let bridges = Vec::from_iter(Some(lines).filter(|lines| !lines.range.is_empty()));
        Self { made, waiting: FxHashMap::default(), bridges }
    }

    fn may_reach(&self, blob: BlobId) -> bool {
        !self.bridges.is_empty() || self.waiting.contains_key(&blob)
    }

    fn take(&mut self, blob: BlobId, loaded: &Loaded) -> Option<Excerpt> {
        let bridged = |from| carry(from, &loaded[&blob]).excerpt;
        self.waiting.remove(&blob).or_else(|| self.bridges.iter().find_map(bridged))
    }

    /// Takes note of where a commit found the lines, or that it wrote them.
    fn put(&mut self, found: Option<(BlobId, Excerpt)>) {
        let Some((blob, excerpt)) = found else { return self.bridges.clear() };
        let is_made = self.made.contains(&blob);
        self.bridges.truncate(usize::from(is_made));
        self.bridges.push(excerpt.clone());
        if is_made {
            self.waiting.insert(blob, excerpt);
        }
    }
}

/// The other file of a commit that lost most of these lines, if any did.
fn source_of(
    history: &History,
    versions: &mut Versions,
    touch: Touch,
    lines: &Excerpt,
) -> Result<Option<Source>> {
    let path = history.changes.path.get(touch.change);
    let extension = |path| std::path::Path::new::<str>(path).extension();
    let others = history.changes_of(touch.commit).filter(|&change| change != touch.change);
    let mut others: Vec<_> = others.map(|change| (change, history.changes.row(change))).collect();
    others.retain(|(_, row)| {
        let is_edited = row.before().map(|it| it.1) != row.after().map(|it| it.1);
        is_edited && row.before().is_some_and(|(other, _)| extension(other) == extension(path))
    });
    others.sort_by_cached_key(|(_, row)| {
        let shared = row.path.bytes().zip(path.bytes()).take_while(|(one, other)| one == other);
        (row.after().is_some(), Reverse(shared.count()))
    });
    others.truncate(MAX_SOURCES);
    let loaded = versions.load(others.iter().flat_map(|(_, row)| sides(row)))?;
    let found = others.iter().filter_map(|(change, row)| {
        let after = row.after().map_or(Some(&[][..]), |(_, it)| loaded.get(&it).map(AsRef::as_ref));
        let (excerpt, weight) = lines.taken_from(loaded.get(&row.before()?.1)?, after?)?;
        Some((Source { change: *change, excerpt }, weight))
    });
    Ok(found.min_by_key(|&(_, weight)| Reverse(weight)).map(|(source, _)| source))
}
