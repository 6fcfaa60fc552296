//! The log on disk. Writers hold a lock on a file beside it, which outlasts the rename that ends a
//! compaction. Readers take no lock: a log only grows, until another replaces it whole.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use almanac_host::{layout, lock};
use anyhow::{Result, anyhow};

use super::{Cipher, line};

const LOCK: &str = "lock";
const DRAFT: &str = "new";

#[derive(Clone)]
pub(crate) struct LogFile {
    path: PathBuf,
}

/// Proof that no other process writes. The system releases it when its holder dies.
pub(crate) struct Lock {
    _file: File,
}

impl LogFile {
    pub(crate) fn new(path: PathBuf) -> Self {
        // Every name of one log must lead to one lock, and a rename must replace the log and not a
        // link to it.
        Self { path: path.canonicalize().unwrap_or(path) }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// `memory.log.{extension}`
    pub(crate) fn beside(&self, extension: &str) -> PathBuf {
        self.path.with_added_extension(extension)
    }

    /// The same, for a file of lines that has a lock of its own.
    pub(crate) fn companion(&self, extension: &str) -> Self {
        Self { path: self.beside(extension) }
    }

    /// `None` if there is no log yet.
    pub(crate) fn metadata(&self) -> Result<Option<Metadata>> {
        match fs::metadata(&self.path) {
            Ok(metadata) if metadata.is_file() => Ok(Some(metadata)),
            Ok(_) => Err(self.unreadable("it is not a regular file; name one with --memory")),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(self.unreadable(error)),
        }
    }

    /// Tells this file from every other log, on any machine. A rewrite changes it.
    pub(crate) fn identity(&self) -> String {
        let born = fs::metadata(&self.path).and_then(|it| it.created().or_else(|_| it.modified()));
        blake3::hash(format!("{}{:?}", self.path.display(), born.ok()).as_bytes()).to_hex()[..8]
            .to_owned()
    }

    pub(crate) fn open(&self) -> Result<Option<File>> {
        self.metadata()?
            .map(|_| File::open(&self.path).map_err(|error| self.unreadable(error)))
            .transpose()
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>> {
        self.metadata()?.map_or(Ok(Vec::new()), |_| {
            fs::read(&self.path).map_err(|error| self.unreadable(error))
        })
    }

    /// The sound lines, unsealed.
    pub(crate) fn plain_lines(&self, cipher: Option<&Cipher>) -> Result<Vec<Vec<u8>>> {
        let bytes = self.read()?;
        let lines = line::split(&bytes, cipher).map_err(|error| self.unreadable(error))?;
        Ok(lines.into_iter().filter_map(|line| Some(line.plain?.into_owned())).collect())
    }

    /// Waits for the other writers, though not for one that is suspended.
    pub(crate) fn lock(&self) -> Result<Lock> {
        let locked = self
            .create_folder()
            .and_then(|()| self.lock_file())
            .and_then(|it| lock::exclusive(&it, lock::PATIENCE).map(|()| it));
        locked.map(|file| Lock { _file: file }).map_err(|error| self.unwritable(&error))
    }

    /// Keeps out whoever would replace the file, but not others who append to it.
    pub(crate) fn share_lock(&self, patience: Duration) -> io::Result<File> {
        let file = self.lock_file()?;
        lock::shared(&file, patience).map(|()| file)
    }

    /// For upkeep that can as well be left to the next process.
    pub(crate) fn try_lock(&self) -> Option<Lock> {
        self.lock_file()
            .ok()
            .filter(|file| file.try_lock().is_ok())
            .map(|file| Lock { _file: file })
    }

    pub(crate) fn is_being_written(&self) -> bool {
        File::open(self.beside(LOCK)).is_ok_and(|file| file.try_lock_shared().is_err())
    }

    /// Adds whole lines, or nothing. If `durable`, they are on the disk when this returns.
    pub(crate) fn append(&self, _: &Lock, lines: &[u8], durable: bool) -> Result<()> {
        let append = || {
            let mut file =
                OpenOptions::new().read(true).append(true).create(true).open(&self.path)?;
            let length = file.metadata()?.len();
            // A writer that was killed may have left its line open.
            let is_open = length > 0 && read_range(&file, length - 1..length)? != b"\n";
            let mut written = file.write_all(&[&b"\n"[..usize::from(is_open)], lines].concat());
            if durable {
                written = written.and_then(|()| file.sync_data());
            }
            if written.is_err() {
                let _ = file.set_len(length);
            } else if length == 0 {
                self.sync_folder();
            }
            written
        };
        append().map_err(|error| self.unwritable(&error))
    }

    /// Swaps in a new log, so that a crash leaves either that or the old one.
    pub(crate) fn replace(&self, _: &Lock, lines: &[u8]) -> Result<()> {
        let draft = self.beside(DRAFT);
        let replace = || {
            let _ = fs::remove_file(&draft);
            let mut file = File::create_new(&draft)?;
            if let Ok(metadata) = fs::metadata(&self.path) {
                file.set_permissions(metadata.permissions())?;
            }
            file.write_all(lines)?;
            file.sync_all()?;
            fs::rename(&draft, &self.path)
        };
        replace().map(|()| self.sync_folder()).map_err(|error| {
            let _ = fs::remove_file(&draft);
            self.unwritable(&error)
        })
    }

    /// Removes what a writer that was killed had prepared.
    pub(crate) fn discard_draft(&self, _: &Lock) {
        let _ = fs::remove_file(self.beside(DRAFT));
    }

    pub(crate) fn unreadable(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("cannot read the memory log {}: {cause}", self.path.display())
    }

    fn unwritable(&self, error: &io::Error) -> anyhow::Error {
        let remedy = match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                "free some space"
            }
            ErrorKind::TimedOut => "reading works meanwhile",
            _ => "make it and its folder writable, or name another with --memory",
        };
        anyhow!(
            "cannot write the memory log {}: {error}. Nothing was changed; {remedy}",
            self.path.display()
        )
    }

    fn lock_file(&self) -> io::Result<File> {
        // Neither a rename nor the superuser would be stopped by the permissions themselves.
        if fs::metadata(&self.path).is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        OpenOptions::new().read(true).append(true).create(true).open(self.beside(LOCK))
    }

    /// Whether its folder is `.almanac`, which nothing but a write may bring into being.
    pub(crate) fn is_in_root_folder(&self) -> bool {
        self.path.parent().is_some_and(|folder| folder.ends_with(layout::FOLDER))
    }

    pub(crate) fn create_folder(&self) -> io::Result<()> {
        let Some(folder) = self.path.parent().filter(|folder| !folder.is_dir()) else {
            return Ok(());
        };
        match folder.parent().filter(|root| folder.ends_with(layout::FOLDER) && root.is_dir()) {
            Some(root) => layout::create_folder(root).map(drop),
            None => fs::create_dir_all(folder),
        }
    }

    /// Makes a new name last, and that of a new folder too. Some systems cannot open a folder.
    fn sync_folder(&self) {
        for folder in self.path.ancestors().skip(1).take(2) {
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
    }
}

/// Shorter than the range if the file ends within it.
pub(crate) fn read_range(mut file: &File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let length = range.end.saturating_sub(range.start);
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(usize::try_from(length).map_err(io::Error::other)?)?;
    file.seek(SeekFrom::Start(range.start))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
