//! Where the logs are.

use std::path::{Component, Path, PathBuf};

use almanac_engine::session::{NO_LOG, Session};
use almanac_host::layout;
use anyhow::{Result, ensure};

use crate::log::LogFile;

const LOG_FILE: &str = "memory.log";
const FOLDER_IN_GIT: &str = "almanac";

/// The repository's private log; `None` if nothing is to be kept.
pub(crate) fn own_log(session: &Session) -> Result<Option<LogFile>> {
    if session.options().is_shared && session.options().memory.is_none() {
        return Ok(None);
    }
    let path = match session.options().memory.as_ref().or(session.settings()?.memory.log.as_ref()) {
        Some(path) if path == Path::new(NO_LOG) => return Ok(None),
        Some(path) => std::path::absolute(path)?,
        None => usual_log(session)?,
    };
    Ok(Some(LogFile::new(path)))
}

/// Whether the log is that of a repository which `--index` only points at: one that the user is not
/// in, or that is read through an artifact from elsewhere.
pub(crate) fn is_only_pointed_at(session: &Session) -> bool {
    let options = session.options();
    let Some(index) = &options.index else { return false };
    let is_named =
        options.memory.is_some() || session.settings().is_ok_and(|it| it.memory.log.is_some());
    let is_in_root =
        |path: &Path| path.canonicalize().is_ok_and(|it| it.starts_with(session.root()));
    let is_at_home = is_in_root(index) && (options.root.is_some() || is_in_root(Path::new(".")));
    !is_named && !is_at_home
}

/// The file whose lock stands for the team log's, which would litter the checkout. It is the same
/// whichever log each writer shares from.
pub(crate) fn team_lock(session: &Session) -> Result<LogFile> {
    Ok(LogFile::new(usual_log(session)?).companion("team"))
}

fn usual_log(session: &Session) -> Result<PathBuf> {
    match session.git().folder() {
        Some(folder) => Ok(common_folder(folder).join(FOLDER_IN_GIT).join(LOG_FILE)),
        None => in_root_folder(session.root()),
    }
}

/// An unpacked archive may bring that folder along, with links that would aim the log's side files
/// anywhere.
fn in_root_folder(root: &Path) -> Result<PathBuf> {
    let log = layout::checked_file(root, LOG_FILE)?;
    let names = std::fs::read_dir(root.join(layout::FOLDER))
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.file_name());
    for name in
        names.filter_map(|name| name.into_string().ok()).filter(|name| name.starts_with(LOG_FILE))
    {
        layout::checked_file(root, &name)?;
    }
    Ok(log)
}

/// The git folder that all worktrees share.
fn common_folder(git_folder: PathBuf) -> PathBuf {
    let named = std::fs::read_to_string(git_folder.join("commondir")).ok();
    named
        .and_then(|named| git_folder.join(named.trim_end()).canonicalize().ok())
        .unwrap_or(git_folder)
}

/// The log of preferences that hold in every repository.
pub(crate) fn user_log() -> Option<LogFile> {
    Some(LogFile::new(layout::user_config()?.join(LOG_FILE)))
}

/// The team log that the settings name, whether or not it exists or may be read.
pub(crate) fn team_log(session: &Session) -> Result<Option<PathBuf>> {
    let Some(named) = &session.settings()?.memory.team_log else { return Ok(None) };
    let mut path = session.root().to_owned();
    for part in Path::new(named).components().filter(|part| *part != Component::CurDir) {
        path.push(part);
        let is_plain =
            matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        ensure!(
            is_plain && !path.is_symlink(),
            "memory.team_log ({named}) must be a path under the root, outside .git and without \
             symbolic links"
        );
    }
    Ok(Some(path))
}
