//! Links between memories, and how recall spreads along them.

use rustc_hash::FxHashMap;

use crate::catalog::{Key, State};
use crate::record::MemoryId;
use crate::store::{Held, Library};

const MAX_HOPS: usize = 3;
const LEFT_AFTER_HOP: f32 = 0.5;
const MIN_SPREAD: f32 = 0.1;
/// Keeps recall quick where everything has been linked to everything.
const MAX_REACHED: usize = 200;

/// The memories that are linked with one, in either direction, and how strongly.
pub(crate) fn neighbours(library: &Library, held: &Held) -> impl Iterator<Item = (Held, f32)> {
    let id = held.row.id;
    let outgoing =
        held.memory.links.iter().filter_map(|link| Some((library.get(link.to)?, link.strength)));
    let incoming = library.active(Key::LinkTo(id)).filter_map(move |(row, _)| {
        let other = library.take(row)?;
        let strength = other.memory.links.iter().find(|link| link.to == id)?.strength;
        Some((other, strength))
    });
    outgoing.chain(incoming).filter(|(other, _)| other.row.state == State::Active)
}

/// The memories that recalling one brings to mind, each with the share of its relevance that
/// reaches them.
pub(crate) fn spread(library: &Library, start: &Held) -> Vec<(Held, f32)> {
    let mut reached = FxHashMap::<MemoryId, (Held, f32)>::default();
    let mut frontier = vec![(start.clone(), 1.0)];
    for _ in 0..MAX_HOPS {
        for (held, share) in std::mem::take(&mut frontier) {
            for (other, strength) in
                neighbours(library, &held).take(MAX_REACHED.saturating_sub(reached.len()))
            {
                let id = other.row.id;
                let share = share * strength * LEFT_AFTER_HOP;
                if share >= MIN_SPREAD
                    && id != start.row.id
                    && reached.get(&id).is_none_or(|known| share > known.1)
                {
                    reached.insert(id, (other.clone(), share));
                    frontier.push((other, share));
                }
            }
        }
    }
    reached.into_values().collect()
}
