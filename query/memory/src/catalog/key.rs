//! What memories are looked up by. The index holds only hashes of these, so whoever needs certainty
//! checks the record.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::record::{Anchor, Kind, Memory, MemoryId, Tier, plain_name};

#[derive(Clone, Copy, Hash)]
pub(crate) enum Key<'a> {
    /// The first digits of an id. Only this finds superseded memories and tombstones.
    Id(u32),
    Tier(Tier),
    Kind(Kind),
    /// [`Memory::key`]
    Slot(&'a str),
    Term(&'a str),
    LinkTo(MemoryId),
    /// Has any anchor.
    Anchored,
    /// An anchor's path and symbol.
    At(&'a str, &'a str),
    /// An anchor's symbol, wherever that has moved.
    Named(&'a str),
    /// The hash of a file that is an anchor, whatever it is called now.
    Content(&'a str),
    /// The path of an anchor that is a definition, whatever that is called now.
    In(&'a str),
    /// [`Anchor::shape`]
    Shape(u32),
    /// Softly.
    Forgotten,
}

impl<'a> Key<'a> {
    pub(crate) fn hash(self) -> u32 {
        let hash = FxBuildHasher.hash_one(self);
        (hash ^ (hash >> 32)) as u32
    }

    /// All keys of a memory that can be recalled, except its id and its terms.
    pub(crate) fn all_of(memory: &'a Memory) -> impl Iterator<Item = Self> {
        let of_anchor = |anchor: &'a Anchor| {
            let elsewhere = match anchor.symbol.as_str() {
                "" => Self::Content(&anchor.hash),
                symbol => Self::Named(plain_name(symbol)),
            };
            [Self::Anchored, Self::At(&anchor.path, &anchor.symbol), elsewhere]
                .into_iter()
                .chain((!anchor.symbol.is_empty()).then_some(Self::In(&anchor.path)))
                .chain((anchor.shape != 0).then_some(Self::Shape(anchor.shape)))
        };
        let links = memory.links.iter().map(|link| Self::LinkTo(link.to));
        let fixed = [Self::Tier(memory.tier), Self::Kind(memory.kind)].into_iter();
        fixed
            .chain(memory.key.as_deref().map(Self::Slot))
            .chain((memory.weakened > 0).then_some(Self::Forgotten))
            .chain(links)
            .chain(memory.about.iter().flat_map(of_anchor))
    }
}
