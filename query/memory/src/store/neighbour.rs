//! The logs that are read beside the own one: the team's and the user's. They are small, and have
//! no index.

use std::sync::Arc;

use almanac_engine::session::Session;
use almanac_host::platform::Stamp;
use anyhow::Result;

use super::location;
use crate::catalog::Origin;
use crate::log::line::{self, Entry};
use crate::log::{Cipher, LogFile, Parsed, settle, unread_memories};
use crate::record::{Kind, Memory, Record, Time};

/// Every one-shot command parses it, and it comes with a clone.
pub(crate) const MAX_NEIGHBOUR_BYTES: u64 = 16 << 20;

pub(super) struct Neighbour {
    pub origin: Origin,
    /// Found once. The team's is looked for anew each time, since a checkout can replace it with a
    /// link.
    user_log: Option<LogFile>,
    stamp: Option<Stamp>,
    pub memories: Vec<Arc<Memory>>,
    /// Why all or part of it is not read. That never fails a call.
    pub problem: Option<String>,
}

impl Neighbour {
    pub(super) fn new(origin: Origin) -> Self {
        let user_log = (origin == Origin::User).then(location::user_log).flatten();
        Self { origin, user_log, stamp: None, memories: Vec::new(), problem: None }
    }

    /// Returns whether its memories may have changed.
    pub(super) fn refresh(&mut self, session: &Session, cipher: Option<&Cipher>) -> bool {
        let had_any = !self.memories.is_empty();
        self.try_refresh(session, cipher).unwrap_or_else(|error| {
            *self = Self { problem: Some(format!("{error:#}")), ..Self::new(self.origin) };
            had_any
        })
    }

    fn try_refresh(&mut self, session: &Session, cipher: Option<&Cipher>) -> Result<bool> {
        let reads_team = self.origin == Origin::Team
            && session.settings()?.memory.read_team_log.covers(session.root());
        let team_log =
            if reads_team { location::team_log(session)?.map(LogFile::new) } else { None };
        let Some(log) = team_log.as_ref().or(self.user_log.as_ref()) else { return Ok(false) };
        let metadata = log.metadata()?;
        let stamp = metadata.as_ref().map(Stamp::of);
        if stamp == self.stamp {
            return Ok(false);
        }
        if metadata.is_some_and(|metadata| metadata.len() > MAX_NEIGHBOUR_BYTES) {
            return Err(log.unreadable("it is over 16 MiB; shorten it"));
        }
        let text = line::edited_text(&log.read()?);
        let lines = line::split_leniently(&text, cipher).map_err(|error| log.unreadable(error))?;
        let damage =
            super::damage_warning(log, lines.iter().filter(|line| line.plain.is_none()).count());
        let records = settle(Parsed::all(lines), Time::default());
        self.problem =
            damage.or_else(|| unread_memories(&records, &log.path().display().to_string()));
        self.memories = records.into_iter().filter_map(|record| self.admit(record.entry)).collect();
        self.stamp = stamp;
        Ok(true)
    }

    /// Only the user may state the user's preferences.
    fn admit(&self, entry: Entry) -> Option<Arc<Memory>> {
        let Entry::Known(Record::Memory(mut memory)) = entry else { return None };
        memory.team = self.origin == Origin::Team;
        (memory.team != (memory.kind == Kind::Preference)).then(|| memory.into())
    }
}
