//! Joins the commits to today's files, following renames, and lays them out as the rows of the
//! history section.

use almanac_format::graph::{FileId, GraphRows};
use almanac_format::history::{
    ChangeId, ChangeKind, ChangeRow, CommitId, CommitRow, CreditRow, HistoryRows, WindowRow,
    message,
};
use almanac_format::table::Id;

use super::Walk;
use super::authors::{self, Kind};
use super::commit::Commit;

/// Past this many files, a commit is a mechanical sweep or an import far more often than one piece
/// of work.
const BULK_FILES: u32 = 30;
/// A smaller commit is a sweep if it edits this many files, and they are most of the repository.
const SMALL_SWEEP_FILES: usize = 8;
const SMALL_SWEEP_PERCENT: usize = 75;

pub(super) fn rows<'a>(walk: &'a Walk, graph: &GraphRows) -> HistoryRows<'a> {
    let credited = walk.commits.iter().enumerate().flat_map(|(index, commit)| {
        commit.co_authors.iter().map(move |person| (CommitId::at(index), person))
    });
    let signed = walk.commits.iter().map(|commit| &commit.author);
    let identities: Vec<_> = signed.chain(credited.clone().map(|(_, person)| person)).collect();
    let (authors, mut author_ids) = authors::fold(&identities);
    let credits =
        credited.zip(author_ids.split_off(walk.commits.len())).map(|((commit, person), author)| {
            CreditRow { commit, author, signature: &person.name, mailbox: person.mailbox }
        });
    let commits = walk.commits.iter().zip(author_ids).map(|(commit, author)| CommitRow {
        hash: commit.id.bytes(),
        time: commit.time,
        author,
        subject: &commit.subject,
        body: &commit.body,
        fix: commit.fix,
        bulk: is_bulk(commit, graph.files.len()) || walk.ignored.contains(&commit.id),
        breadth: commit.breadth,
        signature: &commit.author.name,
        mailbox: commit.author.mailbox,
        automated: commit.author.kind == Kind::Bot,
        agent: commit.author.kind == Kind::Agent,
        unsure: commit.unsure,
    });
    let changes = walk.commits.iter().enumerate().flat_map(|(index, commit)| {
        commit.changes.iter().map(move |change| ChangeRow {
            commit: CommitId::at(index),
            kind: change.kind,
            path: walk.paths.name(change.path),
            from: change.from.map_or("", |from| walk.paths.name(from)),
            blobs: Some(change.blobs.as_flattened())
                .filter(|it| it != &[0; 16])
                .unwrap_or_default(),
        })
    });
    HistoryRows {
        window: WindowRow { cut: walk.cut, recipe: &walk.recipe, selection: &walk.selection },
        commits: commits.collect(),
        changes: changes.collect(),
        credits: credits.collect(),
        authors,
        files: graph.files.len(),
        touches: follow(walk, graph),
    }
}

fn is_bulk(commit: &Commit, files: usize) -> bool {
    let edited = commit.changes.iter().filter(|change| change.kind == ChangeKind::Modified).count();
    commit.breadth > BULK_FILES
        || (edited >= SMALL_SWEEP_FILES && edited * 100 >= files * SMALL_SWEEP_PERCENT)
        || (edited > 1 && edited == commit.changes.len() && message::is_restyle(&commit.subject))
}

/// Goes back in time as `git log --follow` does, for all files at once.
fn follow(walk: &Walk, graph: &GraphRows) -> Vec<(ChangeId, FileId)> {
    // Today's files by their path at the commit in hand. Two share a path where one took the name
    // that the other left.
    let mut files_at = vec![Vec::new(); walk.paths.len()];
    for (index, file) in graph.files.iter().enumerate() {
        if let Some(path) = walk.paths.find(file.path) {
            files_at[path.index()].push(FileId::at(index));
        }
    }
    let mut touches = Vec::new();
    for (index, change) in walk.commits.iter().flat_map(|commit| &commit.changes).enumerate() {
        let mut files = std::mem::take(&mut files_at[change.path.index()]);
        let earlier = change.from.unwrap_or(change.path);
        files.append(&mut files_at[earlier.index()]);
        touches.extend(files.iter().map(|&file| (ChangeId::at(index), file)));
        files_at[earlier.index()] = files;
    }
    touches
}
