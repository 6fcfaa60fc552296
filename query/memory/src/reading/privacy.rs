//! Which memories may be shown to others: in a report, or to a model's provider.

use almanac_engine::phrase::counted;
use almanac_engine::session::{Audience, Context};
use rustc_hash::FxHashMap;

use crate::catalog::Origin;
use crate::companions::team;
use crate::record::{Kind, Memory, MemoryId};
use crate::store::{Held, Library};

pub(super) struct Screen {
    audience: Audience,
    shared: FxHashMap<MemoryId, Box<Memory>>,
    is_encrypted: bool,
}

impl Screen {
    pub(crate) fn new(context: &Context, library: &Library, audience: Audience) -> Self {
        let is_needed = audience == Audience::Others;
        Self {
            audience,
            shared: if is_needed { team::memories(context) } else { FxHashMap::default() },
            is_encrypted: is_needed && library.is_meant_to_be_encrypted(),
        }
    }

    /// A decision or an error is the project's record, unless its log is encrypted. All else is its
    /// owner's alone, until they have put it in the team log.
    pub(crate) fn admits(&self, held: &Held) -> bool {
        let Held { row, memory } = held;
        match self.shared.get(&row.id) {
            _ if self.audience == Audience::Owner => true,
            _ if !row.is_worth_raising() || row.origin == Origin::User => false,
            Some(shared) => shared.superseded_by.is_none() && shared.content == memory.content,
            None => matches!(row.kind, Kind::Decision | Kind::Error) && !self.is_encrypted,
        }
    }
}

pub(super) fn warn_of_withheld(context: &Context, count: usize) {
    if count > 0 {
        context.warn(format!(
            "Left out {}; the command line's --include-private takes such in.",
            counted(count, "private memory")
        ));
    }
}
