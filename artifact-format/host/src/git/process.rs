//! Keeps the `git` program running, and reads objects through it.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};

/// What a pipe holds on Linux.
const PIPE_BYTES: usize = 64 << 10;

/// An object that the clone lacks. Whoever said so can still be asked for others.
#[derive(Debug)]
pub struct Missing;

impl Display for Missing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("git does not have the object")
    }
}

impl std::error::Error for Missing {}

/// A running command, which ends when this is dropped.
pub struct Process {
    pub child: Child,
    pub output: BufReader<ChildStdout>,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        super::log(command);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot run git")?;
        let output =
            BufReader::with_capacity(PIPE_BYTES, child.stdout.take().context("git has no output")?);
        Ok(Self { child, output })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if the process has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A running `git cat-file`, which answers in the order of the requests.
pub struct Batch(Process);

impl Batch {
    pub fn start(mut git: Command) -> Result<Self> {
        Process::start(git.args(["cat-file", "--batch"])).map(Self)
    }

    /// One that answers only [`Self::receive_size`], which spares git unpacking the objects.
    pub fn start_for_sizes(mut git: Command) -> Result<Self> {
        Process::start(git.args(["cat-file", "--batch-check"])).map(Self)
    }

    pub fn request(&mut self, names: &[impl Display]) -> Result<()> {
        let lines: String = names.iter().map(|name| format!("{name}\n")).collect();
        Ok(self.0.child.stdin.as_mut().context("git has no input")?.write_all(lines.as_bytes())?)
    }

    pub fn receive_size(&mut self) -> Result<usize> {
        let mut header = String::new();
        self.0.output.read_line(&mut header)?;
        ensure!(!header.ends_with(" missing\n"), Missing);
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse().ok());
        size.with_context(|| format!("git gave no object ({})", header.trim_end()))
    }

    /// The next object; `None` if it has more than `limit` bytes.
    pub fn receive(&mut self, limit: usize) -> Result<Option<Vec<u8>>> {
        let size = self.receive_size()?;
        let answers = &mut self.0.output;
        let mut object = (size <= limit).then(|| vec![0; size]);
        let kept = object.as_deref_mut().unwrap_or_default();
        answers.read_exact(kept)?;
        // A line feed follows each object.
        io::copy(&mut answers.take((size - kept.len()) as u64 + 1), &mut io::sink())?;
        Ok(object)
    }
}
