//! Keeps a store encrypted as a whole. A sealed line stops a process that lacks the key, but a log
//! that is still empty or plain has none, so a mark beside it says that a key is in use.

use std::fs;

use anyhow::{Result, ensure};

use super::{Cipher, LogFile, line};

const MARK: &str = "encrypted";
const MARK_TEXT: &str = "While this file exists, Almanac writes no memory here without the key.\n";

pub(crate) const ACTIVITY: &str = "activity";
pub(crate) const EXCHANGES: &str = "exchanges";
pub(crate) const REPORTS: &str = "reports";
/// The start of the extension of each skill's module.
pub(crate) const MODULE: &str = "skill-";

pub(crate) fn is_marked(log: &LogFile) -> bool {
    log.beside(MARK).exists()
}

/// Fails only where a process without the key could not write either.
pub(crate) fn mark(log: &LogFile) {
    if is_marked(log) {
        return;
    }
    // A question asked outside any repository leaves no folder behind.
    if !log.is_in_root_folder() {
        let _ = log.create_folder();
    }
    let _ = fs::write(log.beside(MARK), MARK_TEXT);
}

/// Returns whether there was a mark.
pub(crate) fn unmark(log: &LogFile) -> bool {
    fs::remove_file(log.beside(MARK)).is_ok()
}

pub(crate) fn allow_plain(log: &LogFile) -> Result<()> {
    ensure!(
        !is_marked(log),
        "nothing was written, because the memory log is meant to be encrypted and this process \
         has no key. A client may withhold ALMANAC_MEMORY_KEY: set memory.key_file in your own \
         almanac.toml, which needs no variable. To do without encryption, delete {}",
        log.beside(MARK).display()
    );
    Ok(())
}

/// Seals what was written beside the log before it had a key. The caller holds the log's lock.
pub(crate) fn seal_companions(log: &LogFile, cipher: &Cipher) -> Result<()> {
    for file in [ACTIVITY, EXCHANGES, REPORTS].map(|extension| log.companion(extension)) {
        seal(&file, cipher)?;
    }
    modules(log).iter().try_for_each(|file| seal(file, cipher))
}

pub(crate) fn seal(file: &LogFile, cipher: &Cipher) -> Result<()> {
    // What another key has sealed is no leak, and not ours to rewrite.
    let bytes = file.read()?;
    let lines = line::split(&bytes, Some(cipher)).unwrap_or_default();
    if lines.iter().all(|line| line.was_sealed) {
        return Ok(());
    }
    let lock = file.lock()?;
    file.replace(&lock, &line::join(file.plain_lines(Some(cipher))?, Some(cipher))?)
}

fn modules(log: &LogFile) -> Vec<LogFile> {
    let start = format!("{}.", log.path().file_name().unwrap_or_default().display());
    let entries = log.path().parent().and_then(|folder| fs::read_dir(folder).ok());
    let module = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let extension = name.to_str()?.strip_prefix(&start)?;
        (extension.starts_with(MODULE) && !extension.contains('.'))
            .then(|| log.companion(extension))
    };
    entries.into_iter().flatten().flatten().filter_map(module).collect()
}
