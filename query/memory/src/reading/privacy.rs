//! Which memories may be shown to others: in a report, or to a model's provider.

use almanac_engine::phrase::counted;
use almanac_engine::session::{Audience, Context};
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::note::{Note, Scope};
use crate::catalog::Origin;
use crate::companions::team;
use crate::record::{Kind, Memory, MemoryId};
use crate::store::{Held, Library, Need, Store};

pub(super) struct Screen {
    audience: Audience,
    shared: FxHashMap<MemoryId, Box<Memory>>,
    is_encrypted: bool,
}

impl Screen {
    pub(crate) fn new(context: &Context, library: &Library, audience: Audience) -> Self {
        let is_needed = audience != Audience::Owner;
        Self {
            audience,
            shared: if is_needed { team::memories(context) } else { FxHashMap::default() },
            is_encrypted: is_needed && library.is_meant_to_be_encrypted(),
        }
    }

    /// Those that the audience may see, with a warning of how many private ones it may not.
    pub(crate) fn sift(&self, context: &Context, found: impl Iterator<Item = Held>) -> Vec<Held> {
        let (shown, withheld): (Vec<_>, Vec<_>) =
            found.filter(|held| self.is_current(held)).partition(|held| self.admits(held));
        if !withheld.is_empty() {
            context.warn(format!(
                "Left out {}; the command line's --include-private takes such in.",
                counted(withheld.len(), "private memory")
            ));
        }
        shown
    }

    /// Only its author is still shown a memory that a teammate has superseded.
    fn is_current(&self, held: &Held) -> bool {
        self.shared.get(&held.row.id).is_none_or(|shared| shared.superseded_by.is_none())
    }

    /// A decision or an error is the project's record, unless its log is encrypted. All else is its
    /// owner's alone, until they have put it in the team log.
    fn admits(&self, held: &Held) -> bool {
        let Held { row, memory } = held;
        match self.shared.get(&row.id) {
            _ if self.audience != Audience::Others => true,
            _ if !row.is_worth_raising() || row.origin == Origin::User => false,
            Some(shared) => shared.content == memory.content,
            None => matches!(row.kind, Kind::Decision | Kind::Error) && !self.is_encrypted,
        }
    }
}

/// For each note, whether this audience may see it. Nobody is sent one that was forgotten or
/// superseded.
pub fn fit_for(context: &Context, audience: Audience, notes: &[Note]) -> Result<Vec<bool>> {
    // A rule file that is indexed is as open as the code.
    let is_indexed = |note: &Note| {
        let source = note.source.as_deref().unwrap_or_default();
        let path = source.rsplit_once(':').map_or(source, |(path, _)| path);
        context.graph().is_ok_and(|graph| {
            graph.file(path).is_some_and(|file| graph.files.skipped.get(file).is_empty())
        })
    };
    Store::of(context)?.read(context, Need::Keys, |library| {
        let screen = Screen::new(context, library, audience);
        let is_fit = |note: &Note| match note.scope {
            Scope::Project => audience != Audience::Others || is_indexed(note),
            _ if note.superseded_by.is_some() => false,
            _ => library.get(note.id).is_some_and(|held| {
                held.row.is_worth_raising() && screen.is_current(&held) && screen.admits(&held)
            }),
        };
        Ok(notes.iter().map(is_fit).collect())
    })
}
