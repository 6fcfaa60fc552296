//! The way in for every operation: a consistent [`Library`] to look at, and [`Changes`] that are
//! stored whole or not at all.

mod changes;
mod library;
pub(crate) mod location;
mod neighbour;
mod replay;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use almanac_engine::phrase::counted;
use almanac_engine::session::Context;
use anyhow::{Context as _, Result, ensure};
pub(crate) use changes::Changes;
pub(crate) use library::{Held, Library};
pub(crate) use neighbour::MAX_NEIGHBOUR_BYTES;
use neighbour::Neighbour;
pub use replay::Compaction;
use replay::Replay;
use rustc_hash::FxHashSet;

use crate::catalog::Origin;
use crate::catalog::wording::WordTable;
use crate::log::{Cipher, Lock, LogFile, Parsed, line, settle};
use crate::record::{Memory, MemoryId, Record, Time};

/// One log, as a process holds it.
pub(crate) struct Store {
    replay: Mutex<Replay>,
    is_audited: AtomicBool,
    is_announced: AtomicBool,
}

/// What an operation needs of the catalog.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Keys,
    /// Terms and vectors too, which cost more.
    Wording,
}

impl Store {
    /// The repository's log, with the team's and the user's beside it.
    pub(crate) fn of(context: &Context) -> Result<Arc<Self>> {
        context.session().kept().get_or_make(|| {
            let log = location::own_log(context.session())?;
            let is_own = log.is_some() && !context.session().options().is_shared;
            let origins = [Some(Origin::Team), is_own.then_some(Origin::User)];
            Self::new(context, log, origins.into_iter().flatten().map(Neighbour::new).collect())
        })
    }

    /// The log of preferences that hold in every repository.
    pub(crate) fn user_wide(context: &Context) -> Result<Arc<Self>> {
        let session = context.session();
        if session.options().is_shared || location::own_log(session)?.is_none() {
            return Self::of(context);
        }
        // What is said in an encrypted repository is not written elsewhere in the clear.
        Self::of(context)?.refreshed(context)?.allow_writing()?;
        let log =
            location::user_log().context("there is no config folder; set ALMANAC_CONFIG_DIR")?;
        Self::new(context, Some(log), Vec::new()).map(Arc::new)
    }

    /// The store in which a memory is changed. The team's are copied to the repository's log for
    /// that.
    pub(crate) fn holding(context: &Context, id: &str) -> Result<Arc<Self>> {
        let store = Self::of(context)?;
        match store.read(context, Need::Keys, |library| Ok(library.named(id)?.row.origin))? {
            Origin::User => Self::user_wide(context),
            _ => Ok(store),
        }
    }

    /// Memories that are in no log, to be searched like those that are.
    pub(crate) fn unkept(memories: Vec<Memory>) -> Result<Self> {
        let records = memories.into_iter().map(|memory| Record::Memory(Box::new(memory)));
        let lines = records.map(|record| line::encode(&record)).collect::<Result<Vec<_>>>()?;
        let mut replay = Replay::new(None, None, Vec::new());
        replay.append(None, &lines, false)?;
        Ok(Self {
            replay: Mutex::new(replay),
            is_audited: false.into(),
            is_announced: false.into(),
        })
    }

    fn new(context: &Context, log: Option<LogFile>, neighbours: Vec<Neighbour>) -> Result<Self> {
        let replay = Replay::new(log, Cipher::of(&context.settings()?.memory)?, neighbours);
        Ok(Self {
            replay: Mutex::new(replay),
            is_audited: false.into(),
            is_announced: false.into(),
        })
    }

    /// `look` runs again if the index turns out to be damaged.
    pub(crate) fn read<T>(
        &self,
        context: &Context,
        need: Need,
        look: impl Fn(&Library) -> Result<T>,
    ) -> Result<T> {
        let mut replay = self.refreshed(context)?;
        let result = consult(&mut replay, context, need, look);
        if may_write_in_passing(context)
            && replay.is_untidy().unwrap_or(false)
            && let Some(lock) = replay.log.as_ref().and_then(LogFile::try_lock)
        {
            tidy(&mut replay, context, &lock);
        }
        result
    }

    /// Plans changes while no other process can write, and has them on the disk before it returns.
    pub(crate) fn write<T>(
        &self,
        context: &Context,
        need: Need,
        plan: impl Fn(&Library, &mut Changes) -> Result<T>,
    ) -> Result<T> {
        self.locked(context, |replay, lock| {
            let (result, changes) =
                consult(replay, context, need, |library| Changes::planned(library, &plan))?;
            context.intact()?;
            if changes.erases || (replay.needs_sealing() && !changes.lines.is_empty()) {
                let dropped = replay.rewrite(lock, &changes.lines, now(context)?)?.damaged_dropped;
                if dropped > 0 {
                    context.warn(format!(
                        "The log was rewritten without its {}.",
                        counted(dropped, "damaged record")
                    ));
                }
            } else if !changes.lines.is_empty() {
                replay.append(lock, &changes.lines, true)?;
            }
            if changes.dropped_digests > 0 {
                context.warn(format!(
                    "Dropped {} that lost a source; `dream` derives anew from what is left.",
                    counted(changes.dropped_digests, "digest")
                ));
            }
            Ok(result)
        })
    }

    /// Strengthens memories that were recalled. A query neither waits for this nor fails by it.
    pub(crate) fn count_uses(&self, context: &Context, ids: &[MemoryId]) {
        let count = || -> Result<()> {
            let mut replay = self.replay();
            let lock = replay
                .log
                .as_ref()
                .map(|log| log.try_lock().context("the log is busy"))
                .transpose()?;
            replay.refresh(context.session())?;
            replay.allow_writing()?;
            let plan = |library: &Library, changes: &mut Changes| {
                let held = ids.iter().filter_map(|&id| library.finder.by_id(id));
                held.filter(|(_, row)| row.origin == Origin::Own)
                    .try_for_each(|(_, row)| changes.count_use(&row))
            };
            let ((), changes) =
                consult(&mut replay, context, Need::Keys, |it| Changes::planned(it, &plan))?;
            if changes.lines.is_empty() {
                Ok(())
            } else {
                replay.append(lock.as_ref(), &changes.lines, false)
            }
        };
        if !ids.is_empty() && may_write_in_passing(context) {
            let _ = count();
        }
    }

    /// The ids of the memories that a user names.
    pub(crate) fn named(&self, context: &Context, names: &[String]) -> Result<FxHashSet<MemoryId>> {
        self.read(context, Need::Keys, |library| {
            names.iter().map(|name| Ok(library.named(name)?.row.id)).collect()
        })
    }

    /// The records of the own log that still count.
    pub(crate) fn records(&self, context: &Context) -> Result<Vec<Parsed<'static>>> {
        let replay = self.refreshed(context)?;
        warn_of_damage(&replay, context);
        settled(&replay, now(context)?)
    }

    /// Checks every line, the first time that it is called in a process.
    pub(crate) fn audit(&self, context: &Context) -> Result<()> {
        if self.is_audited.swap(true, Ordering::Relaxed) {
            Ok(())
        } else {
            self.refreshed(context)?.audit()
        }
    }

    fn locked<T>(
        &self,
        context: &Context,
        work: impl FnOnce(&mut Replay, Option<&Lock>) -> Result<T>,
    ) -> Result<T> {
        ensure!(
            !context.session().options().read_only,
            "this server is read-only; start it without --read-only"
        );
        // Most of the reading is done before the others are kept waiting, and a wrong key creates
        // no file.
        let log = self.refreshed(context)?.log.clone();
        let lock = log.as_ref().map(LogFile::lock).transpose()?;
        let mut replay = self.refreshed(context)?;
        replay.allow_writing()?;
        replay.mark_if_keyed();
        let result = work(&mut replay, lock.as_ref())?;
        lock.iter().for_each(|lock| tidy(&mut replay, context, lock));
        Ok(result)
    }

    fn refreshed(&self, context: &Context) -> Result<MutexGuard<'_, Replay>> {
        let mut replay = self.replay();
        replay.refresh(context.session())?;
        if may_write_in_passing(context) && !self.is_announced.swap(true, Ordering::Relaxed) {
            replay.mark_if_keyed();
        }
        Ok(replay)
    }

    fn replay(&self) -> MutexGuard<'_, Replay> {
        self.replay.lock().unwrap_or_else(|poisoned| {
            // A panic may have left the catalog half changed.
            let mut replay = poisoned.into_inner();
            if replay.load(false).is_ok() {
                self.replay.clear_poison();
            }
            replay
        })
    }
}

/// For answers that memories only add to: a problem becomes a warning.
pub(crate) fn or_warn<T: Default>(
    context: &Context,
    need: Need,
    look: impl Fn(&Library) -> T,
) -> T {
    let result: Result<T> =
        Store::of(context).and_then(|store| store.read(context, need, |library| Ok(look(library))));
    result.unwrap_or_else(|error| {
        context.warn(format!("Memories are left out: {error:#}."));
        T::default()
    })
}

/// If this process has a key, keeps those that lack it from writing in the clear.
pub fn announce_key(context: &Context) -> Result<()> {
    let store = Store::of(context)?;
    let replay = store.refreshed(context)?;
    if !context.session().options().read_only {
        replay.mark_if_keyed();
    }
    Ok(())
}

/// Whether a call that only reads may leave anything in or beside the log.
pub(crate) fn may_write_in_passing(context: &Context) -> bool {
    !context.session().options().read_only && !location::is_only_pointed_at(context.session())
}

/// Rewrites the repository's log with only the records that still count.
pub fn compact(context: &Context) -> Result<Compaction> {
    Store::of(context)?.locked(context, |replay, lock| replay.rewrite(lock, &[], now(context)?))
}

fn consult<T>(
    replay: &mut Replay,
    context: &Context,
    need: Need,
    look: impl Fn(&Library) -> Result<T>,
) -> Result<T> {
    let table = if need == Need::Wording { WordTable::of(context) } else { None };
    loop {
        if need == Need::Wording {
            replay.read_wording(table)?;
        }
        let result = look(&Library::new(replay, &context.settings()?.memory, table)?);
        if replay.catalog.is_intact() {
            warn_of_damage(replay, context);
            return result;
        }
        replay.load(false)?;
    }
}

/// The log is the only truth, so nothing is lost if this fails.
fn tidy(replay: &mut Replay, context: &Context, lock: &Lock) {
    let _ = now(context).and_then(|now| replay.tidy(context, lock, now));
}

fn settled(replay: &Replay, now: Time) -> Result<Vec<Parsed<'static>>> {
    let bytes = replay.bytes()?;
    let records =
        settle(Parsed::all(line::split(&bytes, replay.cipher.as_ref())?), now).into_iter();
    Ok(records
        .map(|record| Parsed { plain: record.plain.into_owned().into(), entry: record.entry })
        .collect())
}

pub(crate) fn now(context: &Context) -> Result<Time> {
    Time::now(&context.settings()?.memory)
}

fn warn_of_damage(replay: &Replay, context: &Context) {
    let own = replay.log.as_ref().and_then(|log| damage_warning(log, replay.damaged()));
    own.into_iter().for_each(|warning| {
        context.warn(warning + " `almanac memory compact` drops what is damaged.")
    });
    replay
        .neighbours
        .iter()
        .filter_map(|it| it.problem.as_ref())
        .for_each(|problem| context.warn(problem));
}

fn damage_warning(log: &LogFile, count: usize) -> Option<String> {
    (count > 0).then(|| {
        format!("Skipped {} in {}.", counted(count, "damaged record"), log.path().display())
    })
}
