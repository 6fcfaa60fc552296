//! Answers through the `git` program.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};

use super::{Commit, Entry, EntryKind, Location, ObjectId};

const SHA1_DIGITS: usize = 40;

pub(super) struct Program {
    root: PathBuf,
    /// Started for the first blob.
    batch: Mutex<Option<Batch>>,
}

impl Program {
    pub(super) fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), batch: Mutex::new(None) }
    }

    pub(super) fn locate(&self) -> Result<Location> {
        let asked = ["rev-parse", "--is-inside-work-tree", "--absolute-git-dir", "--git-common-dir", "--show-prefix"];
        let answer = String::from_utf8(self.output(&asked)?)?;
        let mut lines = answer.lines();
        let mut next = || lines.next().unwrap_or_default();
        Ok(Location {
            is_bare: next() != "true",
            git_dir: Path::new(next()).canonicalize()?,
            common_dir: self.root.join(next()).canonicalize()?,
            prefix: next().to_owned(),
        })
    }

    pub(super) fn commit(&self, revision: &str) -> Result<Commit> {
        let peeled = format!("{revision}^{{commit}}");
        let id = String::from_utf8(self.output(&["rev-parse", "--verify", "--end-of-options", &peeled])?)?;
        let stamped =
            String::from_utf8(self.output(&["rev-list", "--timestamp", "--max-count=1", id.trim(), "--"])?)?;
        let (time, id) = stamped.trim().split_once(' ').context("git named no commit")?;
        Ok(Commit { id: id.to_owned(), time: time.parse()? })
    }

    pub(super) fn files_of(&self, commit: &Commit) -> Result<Vec<Entry>> {
        entries(&self.output(&["ls-tree", "-r", "-z", &commit.id])?, 2)
    }

    pub(super) fn tracked(&self) -> Result<Vec<Entry>> {
        entries(&self.output(&["ls-files", "--stage", "-z"])?, 1)
    }

    pub(super) fn blob(&self, id: &ObjectId, limit: usize) -> Result<Option<Vec<u8>>> {
        let mut slot = self.batch.lock().unwrap_or_else(PoisonError::into_inner);
        let mut batch = slot.take().map_or_else(|| Batch::start(self.command()), Ok)?;
        let blob = match id {
            ObjectId::Sha1(id) => batch.read(&id.to_string(), limit),
            ObjectId::Other(id) => batch.read(id, limit),
        }?;
        *slot = Some(batch);
        Ok(blob)
    }

    fn command(&self) -> Command {
        let mut command = Command::new("git");
        // A repository's config can name any program as its file monitor.
        command.current_dir(&self.root).args(["-c", "core.fsmonitor=false", "--no-replace-objects"]);
        // A git hook sets these for its own repository, which need not be the root's.
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        command
    }

    fn output(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = self.command().args(arguments).output().context("cannot run git")?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(output.stdout)
    }
}

/// Parses records of the form `mode ... \t path \0`, in which the object's id is the field at `id_field`.
fn entries(listing: &[u8], id_field: usize) -> Result<Vec<Entry>> {
    let entry = |record: &[u8]| {
        let tab = memchr::memchr(b'\t', record)?;
        let fields: Vec<_> = str::from_utf8(&record[..tab]).ok()?.split(' ').collect();
        let id = *fields.get(id_field)?;
        Some(Entry {
            path: record[tab + 1..].to_vec(),
            kind: EntryKind::of_mode(u32::from_str_radix(fields[0], 8).ok()?),
            object: if id.len() == SHA1_DIGITS { ObjectId::Sha1(id.parse().ok()?) } else { ObjectId::Other(id.into()) },
        })
    };
    let records = listing.split(|&byte| byte == 0).filter(|record| !record.is_empty());
    records.map(entry).collect::<Option<_>>().context("git's list of files is malformed")
}

/// A running `git cat-file --batch`.
struct Batch {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Batch {
    fn start(mut git: Command) -> Result<Self> {
        git.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = git.spawn().context("cannot run git")?;
        let answers = BufReader::new(process.stdout.take().context("git has no output")?);
        Ok(Self { process, answers })
    }

    fn read(&mut self, id: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        writeln!(self.process.stdin.as_ref().context("git has no input")?, "{id}")?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let Some(Ok(size)) = header.split_whitespace().nth(2).map(str::parse::<usize>) else {
            bail!("git does not have the object {id}");
        };
        let mut blob = (size <= limit).then(|| vec![0; size]);
        let kept = blob.as_deref_mut().unwrap_or_default();
        self.answers.read_exact(kept)?;
        // A line feed follows each object.
        io::copy(&mut self.answers.by_ref().take((size - kept.len()) as u64 + 1), &mut io::sink())?;
        Ok(blob)
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
