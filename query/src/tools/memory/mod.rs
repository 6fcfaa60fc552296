//! Tools that store and recall memories, the `memory` command, and how memories read in any answer.

mod command;
mod errors;
mod journal;
mod profile;
mod recall;
mod remember;
pub mod resources;
mod text;
mod upkeep;

pub use command::COMMAND;
#[cfg(feature = "ask")]
pub use text::write_exchange;
pub use text::{summarise_counts, write_brief, write_notes};

use crate::memory::{Intensity, Kind, Status, Tier};
use crate::registry::{Tool, choice};

pub const TOOLS: &[Tool] = &[
    remember::REMEMBER,
    recall::RECALL,
    upkeep::ASSOCIATE,
    upkeep::FORGET,
    upkeep::REFLECT,
    remember::SUPERSEDE,
    journal::LOG_EPISODE,
    journal::EPISODIC_SEARCH,
    journal::RECORD_DECISION,
    journal::CHECK_PRECEDENT,
    errors::RECORD_ERROR,
    errors::ERROR_PATTERNS,
    profile::RECORD_PREFERENCE,
    profile::USER_PROFILE,
    profile::LAST_CONTEXT,
    profile::SESSION_HISTORY,
    upkeep::SET_FINDING_STATUS,
];

choice!(Tier);
choice!(Kind);
choice!(Status);
choice!(Intensity);
