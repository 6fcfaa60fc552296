//! What the catalog knows of a memory without reading its record.

use crate::record::{Kind, Memory, MemoryId, Tier, Time, Tombstone};

almanac_format::id! {
    /// Rows are in the order of the log. They are numbered anew whenever the catalog is loaded.
    pub struct RowId
}

#[derive(Clone, Copy, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Row {
    pub id: MemoryId,
    pub at: Time,
    /// When it was created or last used.
    pub touched: Time,
    pub place: Place,
    pub importance: f32,
    pub uses: u32,
    pub weakened: u32,
    pub tier: Tier,
    pub kind: Kind,
    pub state: State,
    pub origin: Origin,
    /// Whether it is a digest of other memories.
    pub is_derived: bool,
}

/// Where a line lies in the log.
#[derive(Clone, Copy, Default, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Place {
    pub start: u64,
    pub end: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum State {
    Active,
    Superseded,
    /// A tombstone.
    Gone,
}

/// Which log a row came from.
#[derive(Clone, Copy, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum Origin {
    Own,
    Team,
    User,
}

impl Row {
    /// Whether it was softly forgotten.
    pub fn is_forgotten(&self) -> bool {
        self.weakened > 0
    }

    /// Whether it is one of the passing events that hooks capture.
    pub fn is_captured(&self) -> bool {
        self.kind == Kind::Episode && self.tier <= Tier::Working
    }

    /// Whether it may come up unasked.
    pub fn is_worth_raising(&self) -> bool {
        !self.is_forgotten() && !self.is_captured() && !self.is_derived
    }

    /// Whether a digest may rest on it.
    pub fn stands(&self) -> bool {
        self.state == State::Active && !self.is_forgotten()
    }

    pub(super) fn of(memory: &Memory, place: Place, origin: Origin) -> Self {
        Self {
            id: memory.id,
            at: memory.at,
            touched: memory.created,
            place,
            importance: memory.importance,
            uses: 0,
            weakened: memory.weakened,
            tier: memory.tier,
            kind: memory.kind,
            state: if memory.superseded_by.is_some() { State::Superseded } else { State::Active },
            origin,
            is_derived: !memory.derived_from.is_empty(),
        }
    }

    pub(super) fn gone(tombstone: &Tombstone) -> Self {
        Self {
            id: tombstone.id,
            at: tombstone.at,
            touched: tombstone.at,
            place: Place::default(),
            importance: 0.0,
            uses: 0,
            weakened: 0,
            tier: Tier::Sensory,
            kind: Kind::Note,
            state: State::Gone,
            origin: Origin::Own,
            is_derived: false,
        }
    }
}
