//! How many commits a place has had, and from how many people. Files that are gone count too.

use almanac_engine::target::Place;
use almanac_format::history::CommitId;
use rustc_hash::FxHashSet;

use crate::Evidence;

#[derive(Default)]
pub(super) struct Totals {
    pub commits: usize,
    pub people: usize,
    pub since: Option<i64>,
}

impl Totals {
    pub(super) fn of(evidence: &Evidence, place: &Place) -> Self {
        let Some(history) = &evidence.history else { return Self::default() };
        let changes = &history.changes;
        let mut commits: Vec<CommitId> = match place {
            Place::File(file) => history.touches(*file).map(|touch| touch.commit).collect(),
            Place::Folder { prefix, .. } if prefix.is_empty() => history.commits.ids().collect(),
            Place::Folder { prefix, .. } => {
                let paths = changes.path.iter().zip(changes.from.iter());
                let is_inside =
                    paths.map(|(path, from)| path.starts_with(prefix) || from.starts_with(prefix));
                changes.commit.iter().zip(is_inside).filter(|it| it.1).map(|it| it.0).collect()
            }
        };
        commits.dedup();
        let people: FxHashSet<_> = commits.iter().flat_map(|&it| history.people(it)).collect();
        Self {
            commits: commits.len(),
            people: people.len(),
            since: commits.iter().map(|&commit| history.commits.time.get(commit).into()).min(),
        }
    }
}
