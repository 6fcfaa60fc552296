//! Links two memories.

use almanac_engine::BadCall;
use almanac_engine::session::Context;
use anyhow::{Result, ensure};

use crate::companions::activity::{self, Operation};
use crate::record::MemoryId;
use crate::store::{Need, Store};

/// Sets the strength of the link between two memories, and returns their ids.
pub fn associate(
    context: &Context,
    from: &str,
    to: &str,
    strength: f32,
) -> Result<(MemoryId, MemoryId)> {
    let ids = Store::of(context)?.write(context, Need::Keys, |library, changes| {
        let from = library.named(from)?;
        let to = library.named(to)?;
        let ids = (from.row.id, to.row.id);
        ensure!(ids.0 != ids.1, BadCall("`from` and `to` are the same memory; name two".into()));
        let is_stored_at_to = to.memory.links.iter().any(|link| link.to == ids.0);
        // Revising another log's memory would copy it into this one.
        let (holder, other) = if is_stored_at_to || (!from.is_own() && to.is_own()) {
            (to, from)
        } else {
            (from, to)
        };
        let mut memory = (*holder.memory).clone();
        memory.link(other.row.id, strength);
        changes.revise(library, memory)?;
        Ok(ids)
    })?;
    activity::note_operation(context, Operation::Associate);
    Ok(ids)
}
