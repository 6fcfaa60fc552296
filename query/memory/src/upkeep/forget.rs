//! Forgets and prunes memories.

use almanac_engine::session::Context;
use anyhow::Result;
use serde::Serialize;

use super::erase::{Erased, Sweep, erase};
use crate::anchor::Code;
use crate::catalog::{Origin, Row, activation};
use crate::companions::activity::{self, Operation};
use crate::reading::note::{Note, rounded};
use crate::record::{Memory, MemoryId, Tier};
use crate::store::{Changes, Held, Library, Need, Store};

#[derive(Serialize)]
pub struct Forgotten {
    pub id: MemoryId,
    pub hard_delete: bool,
    pub activation: f64,
    /// Its earlier versions and consolidated repeats, which were erased with it.
    pub repeats: Vec<MemoryId>,
    pub removed: Sweep,
}

pub fn forget(context: &Context, id: &str, hard_delete: bool) -> Result<Forgotten> {
    let forgotten = if hard_delete {
        let Erased { id, repeats, removed } = erase(context, id)?;
        Forgotten { id, hard_delete, activation: 0.0, repeats, removed }
    } else {
        Store::holding(context, id)?.write(context, Need::Keys, |library, changes| {
            weaken(library, changes, &library.named(id)?)
        })?
    };
    activity::note_operation(context, Operation::Forget);
    Ok(forgotten)
}

fn weaken(library: &Library, changes: &mut Changes, held: &Held) -> Result<Forgotten> {
    let row = Row { weakened: held.row.weakened.saturating_add(1), ..held.row };
    changes.revise(library, Memory { weakened: row.weakened, ..(*held.memory).clone() })?;
    Ok(Forgotten {
        id: row.id,
        hard_delete: false,
        activation: rounded(library.activation(&row)),
        repeats: Vec::new(),
        removed: Sweep::default(),
    })
}

/// Which memories have faded enough to be dropped.
#[derive(Clone, Copy, Default)]
pub struct Pruning {
    /// The longest-lived tier to prune, if not the working one.
    pub up_to: Option<Tier>,
    pub below: Option<f32>,
}

/// Drops what has faded, unless this is a dry run, and returns it.
pub fn prune(context: &Context, pruning: Pruning, dry_run: bool) -> Result<Vec<Note>> {
    let store = Store::of(context)?;
    let code = Code::new(context);
    let list = |library: &Library| {
        faded(library, pruning).iter().map(|it| Note::of(library, &code, it)).collect()
    };
    if dry_run {
        return store.read(context, Need::Keys, |library| Ok(list(library)));
    }
    store.write(context, Need::Keys, |library, changes| {
        let notes: Vec<Note> = list(library);
        notes.iter().try_for_each(|note| changes.evict(note.id))?;
        if !notes.is_empty() {
            changes.rewrite_log();
        }
        Ok(notes)
    })
}

/// A soft forget counts as asking for a memory of any tier to go once it has faded.
pub(super) fn faded(library: &Library, pruning: Pruning) -> Vec<Held> {
    let below = pruning.below.unwrap_or(library.settings.prune_below);
    let may_go = |row: &Row| {
        row.tier <= pruning.up_to.unwrap_or(Tier::Working) || activation::retention(row) < 1.0
    };
    let rows = library.all().filter(|(_, row)| row.origin == Origin::Own && may_go(row));
    rows.filter(|(_, row)| library.activation(row) < below)
        .filter_map(|(id, _)| library.take(id))
        .collect()
}
