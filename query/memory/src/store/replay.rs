//! Keeps a catalog abreast of a log that other processes write too, and keeps the log's index and
//! size in check.

use std::fs::{self, File};
use std::sync::Mutex;

use almanac_engine::session::{Context, Session};
use almanac_format::whole_file::WriteGuard;
use almanac_host::platform::Stamp;
use anyhow::Result;

use super::neighbour::Neighbour;
use crate::catalog::wording::WordTable;
use crate::catalog::{Catalog, Mapped, Origin, Place};
use crate::log::line::{self, Entry};
use crate::log::{Cipher, Lock, LogFile, Parsed, read_range, sealing, settle};
use crate::record::{Record, Time};

const INDEX: &str = "index";
/// A one-shot recall analyses each memory that the index lacks, at about 30 µs. Writing the index
/// costs about 1 µs for each that it has, so the allowance grows with it.
const MIN_BACKLOG_ROWS: usize = 64;
const ROWS_PER_BACKLOG_ROW: usize = 250;
/// Other lines are mostly uses, which are only parsed.
const LINES_PER_BACKLOG_ROW: usize = 4;
/// The log is compacted unasked when this many lines no longer count, and they are also the greater
/// part.
const MIN_OBSOLETE_LINES: usize = 5_000;

/// What a rewrite of the log did.
#[derive(Default, serde::Serialize)]
pub struct Compaction {
    pub records_before: usize,
    pub records: usize,
    pub damaged_dropped: usize,
    pub bytes_before: usize,
    pub bytes: usize,
}

#[derive(Default)]
pub(super) struct Replay {
    /// `None` for `:memory:`.
    pub log: Option<LogFile>,
    pub cipher: Option<Cipher>,
    pub neighbours: Vec<Neighbour>,
    pub catalog: Catalog,
    /// The log as it was last read. While it is open, no other file can get its identity.
    read: Option<(File, Stamp)>,
    /// Whether that ended within a record.
    ends_early: bool,
    /// The index file that was last tried.
    index: Option<Stamp>,
    /// With `:memory:`, the lines that a file would hold.
    unkept: Vec<u8>,
    /// Likewise for the activity file.
    pub unkept_activity: Mutex<Vec<u8>>,
}

impl Replay {
    pub(super) fn new(
        log: Option<LogFile>,
        cipher: Option<Cipher>,
        neighbours: Vec<Neighbour>,
    ) -> Self {
        Self { log, cipher, neighbours, ..Self::default() }
    }

    /// Takes in whatever has been written since the last call.
    pub(super) fn refresh(&mut self, session: &Session) -> Result<()> {
        let cipher = self.cipher.as_ref();
        let changes = self
            .neighbours
            .iter_mut()
            .map(|it| it.refresh(session, cipher))
            .filter(|&it| it)
            .count();
        let metadata = self.log.as_ref().map(LogFile::metadata).transpose()?.flatten();
        let progress = &self.catalog.progress;
        match (&self.read, metadata.map(|metadata| (Stamp::of(&metadata), metadata.len()))) {
            _ if changes > 0 => self.load(true),
            (None, None) => Ok(()),
            (Some((_, read)), Some((stamp, _))) if *read == stamp => Ok(()),
            (Some((file, read)), Some((stamp, length)))
                if read.is_same_file(&stamp) && length > progress.end && progress.is_of(file) =>
            {
                let file = file.try_clone()?;
                self.read_on(file)
            }
            _ => self.load(true),
        }
    }

    /// Starts afresh.
    pub(super) fn load(&mut self, with_index: bool) -> Result<()> {
        self.read = None;
        self.ends_early = false;
        self.index = self.index_stamp();
        let file = self.log.as_ref().map(LogFile::open).transpose()?.flatten();
        // An index would give away what is encrypted.
        let indexed =
            self.log.as_ref().zip(file.as_ref()).filter(|_| with_index && self.cipher.is_none());
        self.catalog =
            Catalog::over(indexed.and_then(|(log, file)| Mapped::open(&log.beside(INDEX), file)));
        match file {
            Some(file) => self.read_on(file)?,
            None => self.take_in(&self.unkept.clone(), 0).map(drop)?,
        }
        for neighbour in &self.neighbours {
            for memory in &neighbour.memories {
                self.catalog.apply(
                    Record::Memory(Box::new((**memory).clone())),
                    Place::default(),
                    neighbour.origin,
                );
            }
        }
        Ok(())
    }

    fn read_on(&mut self, file: File) -> Result<()> {
        let metadata = file.metadata()?;
        let start = self.catalog.progress.end;
        let taken = read_range(&file, start..metadata.len())
            .map_err(Into::into)
            .and_then(|it| self.take_in(&it, start));
        let taken = taken.map_err(|error| {
            self.log.as_ref().map_or(anyhow::anyhow!("{error}"), |it| it.unreadable(&error))
        })?;
        self.catalog.progress.advance(&file, start + taken as u64);
        self.read = Some((file, Stamp::of(&metadata)));
        Ok(())
    }

    /// Applies the lines of `bytes`, which lie at `start` in the log, and returns how many bytes
    /// those were.
    fn take_in(&mut self, bytes: &[u8], start: u64) -> Result<usize> {
        let mut lines = line::split(bytes, self.cipher.as_ref())?;
        // Compaction would drop every line of somebody's other file. A crash can leave zeros or a
        // record's first bytes.
        let first = bytes.trim_ascii_start();
        let may_be_log =
            first.iter().zip(line::START).all(|(byte, expected)| byte == expected || *byte == 0);
        anyhow::ensure!(
            start > 0 || may_be_log || lines.iter().any(|line| line.plain.is_some()),
            "it holds no memory records; move it away, or name another file with --memory"
        );
        let unfinished =
            lines.pop_if(|line| line.plain.is_none() && !bytes[line.span.end..].contains(&b'\n'));
        self.ends_early = unfinished.is_some();

        for line in lines {
            let progress = &mut self.catalog.progress;
            progress.lines += 1;
            progress.unsealed += usize::from(line.plain.is_some() && !line.was_sealed);
            let place =
                Place { start: start + line.span.start as u64, end: start + line.span.end as u64 };
            match line.plain.as_deref().map(Entry::parse) {
                None => progress.damaged += 1,
                Some(Entry::Foreign(_)) => progress.foreign += 1,
                Some(Entry::Known(record)) => self.catalog.apply(record, place, Origin::Own),
            }
        }
        Ok(unfinished.map_or(bytes.len(), |line| line.span.start))
    }

    /// The records that cannot be read. A last one that is still being written is not among them.
    pub(super) fn damaged(&self) -> usize {
        let is_abandoned = |log: &LogFile| {
            let stamp = || log.metadata().ok().flatten().map(|metadata| Stamp::of(&metadata));
            !log.is_being_written() && stamp() == self.read.as_ref().map(|&(_, stamp)| stamp)
        };
        self.catalog.progress.damaged
            + usize::from(self.ends_early && self.log.as_ref().is_some_and(is_abandoned))
    }

    /// Checks the lines that the index stands for, which are otherwise read only when they are
    /// recalled.
    pub(super) fn audit(&mut self) -> Result<()> {
        let Some((file, _)) = self.read.as_ref().filter(|_| self.index.is_some()) else {
            return Ok(());
        };
        let bytes = read_range(file, 0..self.catalog.progress.end)?;
        let damaged = line::split(&bytes, self.cipher.as_ref())?
            .iter()
            .filter(|line| line.plain.is_none())
            .count();
        if damaged == self.catalog.progress.damaged { Ok(()) } else { self.load(false) }
    }

    /// All of the log.
    pub(super) fn bytes(&self) -> Result<Vec<u8>> {
        self.log.as_ref().map_or_else(|| Ok(self.unkept.clone()), LogFile::read)
    }

    /// Makes the catalog ready for a search by words.
    pub(super) fn read_wording(&mut self, table: Option<WordTable>) -> Result<()> {
        if !self.catalog.suits(table) {
            self.load(false)?;
        }
        self.catalog.read_wording(table);
        Ok(())
    }

    /// Whether a key was set after some of the log, or of what lies beside it, was written.
    pub(super) fn needs_sealing(&self) -> bool {
        let progress = &self.catalog.progress;
        self.cipher.is_some() && (progress.unsealed > 0 || progress.lines == 0)
    }

    /// Fails if the store is meant to be encrypted, and this process has no key.
    pub(super) fn allow_writing(&self) -> Result<()> {
        self.log.iter().filter(|_| self.cipher.is_none()).try_for_each(sealing::allow_plain)
    }

    /// Lets the processes that are started without the key know that there is one.
    pub(super) fn mark_if_keyed(&self) {
        self.log.iter().filter(|_| self.cipher.is_some()).for_each(sealing::mark);
    }

    pub(super) fn append(
        &mut self,
        lock: Option<&Lock>,
        lines: &[Vec<u8>],
        durable: bool,
    ) -> Result<()> {
        let bytes = line::join(lines, self.cipher.as_ref())?;
        if let Some((log, lock)) = self.log.as_ref().zip(lock) {
            return log.append(lock, &bytes, durable);
        }
        self.unkept.extend(&bytes);
        self.take_in(&bytes, 0).map(drop)
    }

    /// Replaces the log with what still counts of it and of `added`.
    pub(super) fn rewrite(
        &mut self,
        lock: Option<&Lock>,
        added: &[Vec<u8>],
        now: Time,
    ) -> Result<Compaction> {
        let before = self.bytes()?;
        let lines = line::split(&before, self.cipher.as_ref())?;
        let lines_before = lines.len();
        let mut records = Parsed::all(lines);
        let records_before = records.len();
        records.extend(added.iter().map(|line| Parsed::new(line.into())));
        let records = settle(records, now);
        let after = line::join(records.iter().map(|record| &record.plain), self.cipher.as_ref())?;
        let bytes_before = before.len();
        let bytes = after.len();
        match self.log.as_ref().zip(lock) {
            Some((log, lock)) => {
                // These go first, so that no crash leaves them holding what the log has lost.
                let index = log.beside(INDEX);
                drop(WriteGuard::beside(&index));
                let _ = fs::remove_file(index);
                if let Some(cipher) = &self.cipher {
                    sealing::seal_companions(log, cipher)?;
                }
                log.replace(lock, &after)?;
            }
            None => self.unkept = after,
        }
        self.load(false)?;
        let damaged_dropped = lines_before - records_before;
        Ok(Compaction {
            records_before,
            records: records.len(),
            damaged_dropped,
            bytes_before,
            bytes,
        })
    }

    /// Whether [`Self::tidy`] has work to do. Another process may have done it, in which case its
    /// index is taken up.
    pub(super) fn is_untidy(&mut self) -> Result<bool> {
        if self.lacks_index() && self.index != self.index_stamp() {
            self.load(true)?;
        }
        Ok(self.lacks_index() || self.is_bloated())
    }

    /// Compacts the log and writes the index, where that is due.
    pub(super) fn tidy(&mut self, context: &Context, lock: &Lock, now: Time) -> Result<()> {
        self.allow_writing()?;
        self.refresh(context.session())?;
        if self.is_untidy()? && self.is_bloated() {
            self.rewrite(Some(lock), &[], now)?;
        }
        let Some(path) =
            self.log.as_ref().filter(|_| self.lacks_index()).map(|log| log.beside(INDEX))
        else {
            return Ok(());
        };
        self.read_wording(WordTable::of(context))?;
        context.intact()?;
        self.catalog.save(&path)?;
        self.load(true)
    }

    fn lacks_index(&self) -> bool {
        let (rows, lines) = self.catalog.backlog();
        let allowance = MIN_BACKLOG_ROWS.max(self.catalog.len() / ROWS_PER_BACKLOG_ROW);
        self.log.is_some()
            && self.cipher.is_none()
            && rows.max(lines / LINES_PER_BACKLOG_ROW) > allowance
    }

    /// Damaged lines are left for the user to look at.
    fn is_bloated(&self) -> bool {
        let progress = &self.catalog.progress;
        // Each memory can have a line of uses too.
        let needed =
            || 2 * self.catalog.live_rows() + progress.foreign + self.catalog.findings().len();
        let is_mostly_obsolete = || progress.lines > needed() + needed().max(MIN_OBSOLETE_LINES);
        progress.damaged == 0 && progress.lines > MIN_OBSOLETE_LINES && is_mostly_obsolete()
    }

    fn index_stamp(&self) -> Option<Stamp> {
        fs::metadata(self.log.as_ref()?.beside(INDEX)).ok().map(|metadata| Stamp::of(&metadata))
    }
}
