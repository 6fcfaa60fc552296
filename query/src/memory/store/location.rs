//! Where the logs are.

use std::path::{Component, Path, PathBuf};

use almanac_format::layout;
use anyhow::{Result, ensure};

use crate::memory::log::LogFile;
use crate::session::Session;

const NOWHERE: &str = ":memory:";
const LOG_FILE: &str = "memory.log";
const FOLDER_IN_GIT: &str = "almanac";

/// The repository's private log; `None` if nothing is to be kept.
pub fn own_log(session: &Session) -> Result<Option<LogFile>> {
    let path = match session.options().memory.as_ref().or(session.settings()?.memory.log.as_ref()) {
        Some(path) if path == Path::new(NOWHERE) => return Ok(None),
        Some(path) => std::path::absolute(path)?,
        None => match session.git().folder() {
            Some(folder) => common_folder(folder).join(FOLDER_IN_GIT).join(LOG_FILE),
            None => layout::checked_file(session.root(), LOG_FILE)?,
        },
    };
    Ok(Some(LogFile::new(path)))
}

/// The git folder that all worktrees share.
fn common_folder(git_folder: PathBuf) -> PathBuf {
    let named = std::fs::read_to_string(git_folder.join("commondir")).ok();
    named.and_then(|named| git_folder.join(named.trim_end()).canonicalize().ok()).unwrap_or(git_folder)
}

/// The log of preferences that hold in every repository.
pub fn user_log() -> Option<LogFile> {
    Some(LogFile::new(layout::user_config()?.join(LOG_FILE)))
}

/// The team log that the settings name, whether or not it exists or may be read.
pub fn team_log(session: &Session) -> Result<Option<PathBuf>> {
    let Some(named) = &session.settings()?.memory.team_log else { return Ok(None) };
    let mut path = session.root().to_owned();
    for part in Path::new(named).components().filter(|part| *part != Component::CurDir) {
        path.push(part);
        let is_plain = matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        ensure!(
            is_plain && !path.is_symlink(),
            "memory.team_log ({named}) must be a path under the root, outside .git and without symbolic links"
        );
    }
    Ok(Some(path))
}
