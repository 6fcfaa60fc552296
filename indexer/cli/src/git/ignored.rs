//! Asks git itself what it ignores, so that every place where that can be configured counts, with
//! git's own syntax.

use std::io::{BufRead, Write};
use std::path::Path;
use std::process::Stdio;

use almanac_host::git;
use almanac_host::git::process::Process;
use almanac_host::ignored::IgnoreFiles;
use anyhow::{Context, Result, ensure};

use super::Git;

/// Judges untracked paths. The `git` program sees more of the configuration than libgit2, which
/// answers where the program is missing or refuses a checkout that another user owns.
pub(crate) struct Ignored<'a> {
    git: Option<&'a Git>,
    root: &'a Path,
    checker: Checker,
}

enum Checker {
    /// A checkout with nothing untracked needs none.
    NotStarted,
    Running(Process),
    Failed,
    /// There is no repository to ask.
    Files(Box<IgnoreFiles>),
}

impl<'a> Ignored<'a> {
    pub(crate) fn new(git: Option<&'a Git>, root: &'a Path) -> Self {
        let checker = match git {
            Some(_) => Checker::NotStarted,
            None => Checker::Files(Box::new(IgnoreFiles::of(root))),
        };
        Self { git, root, checker }
    }

    /// The path is relative to the root.
    pub(crate) fn contains(&mut self, path: &Path, is_folder: bool) -> Result<bool> {
        if let Checker::Files(files) = &mut self.checker {
            return Ok(files.contains(path, is_folder));
        }
        if let Checker::NotStarted = self.checker {
            self.checker = start(self.root).map_or(Checker::Failed, Checker::Running);
        }
        if let Checker::Running(process) = &mut self.checker {
            match ask(process, path) {
                Ok(is_ignored) => return Ok(is_ignored),
                Err(_) => self.checker = Checker::Failed,
            }
        }
        let library = self.git.and_then(|git| git.library.as_ref());
        library.context("git cannot tell what it ignores; try `git status`")?.ignores(path)
    }
}

fn start(root: &Path) -> Result<Process> {
    let mut command = git::command_with_patterns(root);
    command.args(["check-ignore", "--stdin", "-z", "--verbose", "--non-matching", "--no-index"]);
    Process::start(command.env("GIT_FLUSH", "1").stderr(Stdio::null()))
}

fn ask(process: &mut Process, path: &Path) -> Result<bool> {
    // A leading colon would be magic.
    let request = [b"./", path.as_os_str().as_encoded_bytes(), b"\0"].concat();
    process.child.stdin.as_mut().context("git has no input")?.write_all(&request)?;
    let mut fields: [Vec<u8>; 4] = Default::default();
    for field in &mut fields {
        process.output.read_until(0, field)?;
        ensure!(field.pop() == Some(0), "git ended early");
    }
    let [_source, _line, pattern, _path] = fields;
    Ok(pattern.first().is_some_and(|&first| first != b'!'))
}
