//! Runs codegraph in a scratch copy, with nothing of it reaching the network or the user's home
//! folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use super::scratch::Scratch;

/// Where it keeps its index.
pub(super) const FOLDER: &str = ".codegraph";

pub(super) struct Peer {
    program: PathBuf,
    root: PathBuf,
    home: TempDir,
}

impl Peer {
    pub(super) fn new(program: &Path, copy: &Scratch) -> Result<Self> {
        fs::create_dir_all(copy.root.join(".git/info"))?;
        fs::write(copy.root.join(".git/info/exclude"), format!("{FOLDER}/\n"))?;
        Ok(Self {
            program: std::path::absolute(program)?,
            root: copy.root.clone(),
            home: TempDir::new()?,
        })
    }

    pub(super) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.root).args(arguments);
        command.env("HOME", self.home.path()).env("CODEGRAPH_TELEMETRY", "0");
        command.envs(
            ["DO_NOT_TRACK", "CODEGRAPH_NO_UPDATE_CHECK", "CODEGRAPH_NO_DAEMON"]
                .map(|name| (name, "1")),
        );
        command
    }

    pub(super) fn remove_index(&self) -> Result<()> {
        let folder = self.root.join(FOLDER);
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        Ok(())
    }
}
