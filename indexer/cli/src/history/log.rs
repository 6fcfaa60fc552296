//! Lists commits with `git rev-list`, and reads their messages and changed paths with `git
//! diff-tree`.

use std::io::{BufRead, BufWriter, Write};

use almanac_format::history::ChangeKind;
use almanac_format::history::message::{self, Message};
use almanac_format::secrets;
use anyhow::{Context, Result};

use super::authors::{Identity, Kind};
use super::commit::{Change, Commit, Paths};
use super::mailmap::Mailmap;
use super::renames::{self, Blob};
use super::repository::{Objects, Repository};
use crate::git::ObjectId;

/// Reads trees only, so it works in a blobless clone. Renames are paired afterwards.
const DIFF_TREE: [&str; 12] = [
    "diff-tree",
    "--stdin",
    "--always",
    "--root",
    "-r",
    "--raw",
    "-z",
    "--no-abbrev",
    "--no-renames",
    "--ignore-submodules=all",
    "--encoding=UTF-8",
    "--format=%H%x00%ct%x00%an%x00%ae%x00%B",
];

/// Git reads the count as a C `int`.
const MAX_COUNT: usize = i32::MAX as usize - 1;

/// The commits to read, newest first.
#[derive(Default)]
pub(super) struct Listing {
    pub ids: Vec<ObjectId>,
    /// Whether the limit kept older commits out.
    pub cut: bool,
    /// Whether the list ran into the boundary of a shallow clone.
    pub shallow: bool,
    /// Whether git gave up before the end.
    pub broken: bool,
}

/// The newest non-merge commits that touch the root.
pub(super) fn list(
    repository: &Repository,
    objects: &mut Objects,
    tip: &str,
    limit: usize,
) -> Result<Listing> {
    let tip = ObjectId::parse(tip).context("the indexed commit has no full id")?.to_string();
    let count = format!("--max-count={}", limit.min(MAX_COUNT) + 1);
    let mut arguments = vec!["rev-list", "--no-merges", &count, &tip];
    match repository.prefix() {
        "" => arguments.push("--"),
        folder => arguments.extend(["--full-history", "--", folder]),
    }
    let mut process = repository.start(&arguments)?;
    let mut ids: Vec<_> =
        (&mut process.output).lines().map_while(|line| ObjectId::parse(line.ok()?)).collect();
    let cut = ids.len() > limit;
    let broken = !process.child.wait()?.success();
    ids.truncate(limit);

    // A commit that has lost its parents seems to add every file, so it is left out. A first commit
    // has lost none.
    let listed = ids.len();
    ids.retain(|&id| !repository.is_boundary(id) || !has_parent(&objects.text(&id.to_string())));
    Ok(Listing { shallow: ids.len() < listed, ids, cut, broken })
}

fn has_parent(commit: &str) -> bool {
    commit.lines().nth(1).is_none_or(|line| line.starts_with("parent "))
}

/// Reads these commits, up to the first that git cannot.
pub(super) fn read(
    repository: &Repository,
    objects: &mut Objects,
    ids: &[ObjectId],
    mailmap: &Mailmap,
    paths: &mut Paths,
) -> Result<Vec<Commit>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    std::thread::scope(|scope| {
        // Dropped before the scope waits for the writer, which would otherwise block on a full
        // pipe.
        let mut process = repository.start(&DIFF_TREE)?;
        let mut input = BufWriter::new(process.child.stdin.take().context("git has no input")?);
        scope.spawn(move || ids.iter().try_for_each(|id| writeln!(input, "{id}")));

        let mut fields = Fields { input: &mut process.output, field: Vec::new() };
        let mut commits = Vec::with_capacity(ids.len());
        while let Some(mut commit) = fields.commit(mailmap) {
            let mut diff = Diff::default();
            while fields.change(repository.prefix(), &mut diff).is_some() {}
            diff.record(&mut commit, objects, paths);
            commits.push(commit);
        }
        drop(fields);
        std::io::copy(&mut process.output, &mut std::io::sink())?;
        if process.child.wait()?.code().is_none() {
            // Git was killed, perhaps in the middle of a commit.
            commits.pop();
        }
        Ok(commits)
    })
}

/// The output of [`DIFF_TREE`], in which a NUL ends each field.
struct Fields<R> {
    input: R,
    field: Vec<u8>,
}

impl<R: BufRead> Fields<R> {
    fn next(&mut self) -> Option<&[u8]> {
        self.field.clear();
        self.input.read_until(0, &mut self.field).ok()?;
        self.field.strip_suffix(&[0])
    }

    fn text(&mut self) -> Option<String> {
        self.next().map(|field| String::from_utf8_lossy(field).into_owned())
    }

    fn commit(&mut self, mailmap: &Mailmap) -> Option<Commit> {
        let id = ObjectId::parse(self.next()?.trim_ascii())?;
        let time = self.text()?.parse::<u64>().unwrap_or(0).try_into().unwrap_or(u32::MAX);
        let name = self.text()?;
        let address = self.text()?;
        let (name, address) = mailmap.resolve(&name, &address);
        let raw = self.text()?;
        let Message { subject, body } = Message::new(&raw);
        let co_authors = message::co_authors(&raw).map(|(name, address)| {
            let (name, address) = mailmap.resolve(name, address);
            Identity::new(&secrets::redact_text(name), address)
        });
        let co_authors = co_authors.filter(|it| it.kind == Kind::Person).collect();
        let author = Identity::new(name, address);
        let fix = message::is_fix(&subject);
        Some(Commit {
            id,
            time,
            author,
            co_authors,
            subject,
            body,
            fix,
            breadth: 0,
            unsure: false,
            changes: Vec::new(),
        })
    }

    /// Reads `:mode mode blob blob status` and a path, unless the next commit starts here.
    fn change(&mut self, prefix: &str, diff: &mut Diff) -> Option<()> {
        if !matches!(self.input.fill_buf().ok()?.first(), Some(b':' | b'\n')) {
            return None;
        }
        let mut words = self.next()?.rsplit(|&byte| byte == b' ');
        let status = words.next()?.first().copied();
        let new = ObjectId::parse(words.next()?)?;
        let old = ObjectId::parse(words.next()?)?;
        let path = String::from_utf8_lossy(self.next()?);
        let blob = |id| Some(Blob { path: path.strip_prefix(prefix)?.to_owned(), id });
        match (status, blob(new)) {
            (_, None) => diff.elsewhere += 1,
            (Some(b'A'), Some(file)) => diff.added.push(file),
            (Some(b'D'), Some(file)) => diff.deleted.push(Blob { id: old, ..file }),
            (_, Some(file)) => diff.modified.push((old, file)),
        }
        Some(())
    }
}

/// What one commit did under the root, before renames are paired.
#[derive(Default)]
struct Diff {
    added: Vec<Blob>,
    deleted: Vec<Blob>,
    /// Each with its blob before.
    modified: Vec<(ObjectId, Blob)>,
    /// How many files it changed outside the root.
    elsewhere: usize,
}

impl Diff {
    fn record(self, commit: &mut Commit, objects: &mut Objects, paths: &mut Paths) {
        let pairing = renames::pair(self.deleted, self.added, objects);
        let mut add = |kind, file: &Blob, from: Option<&Blob>, blobs: [Option<ObjectId>; 2]| {
            // Nobody asks for the history of such lines, and they can be most of all changes.
            let start = |id: Option<ObjectId>| {
                id.filter(|_| !file.is_third_party())?.bytes().first_chunk().copied()
            };
            commit.changes.push(Change {
                kind,
                path: paths.intern(&file.path),
                from: from.map(|old| paths.intern(&old.path)),
                blobs: blobs.map(|id| start(id).unwrap_or_default()),
            });
        };
        for (old, file) in &self.modified {
            add(ChangeKind::Modified, file, None, [Some(*old), Some(file.id)]);
        }
        for file in &pairing.added {
            add(ChangeKind::Added, file, None, [None, Some(file.id)]);
        }
        for file in &pairing.deleted {
            add(ChangeKind::Deleted, file, None, [Some(file.id), None]);
        }
        for (old, new) in &pairing.renamed {
            let kind = if old.id == new.id { ChangeKind::Moved } else { ChangeKind::Renamed };
            add(kind, new, Some(old), [Some(old.id), Some(new.id)]);
        }
        commit.changes.sort_by_key(|change| paths.name(change.path));
        commit.breadth = (commit.changes.len() + self.elsewhere) as u32;
        commit.unsure = pairing.unsure;
    }
}
