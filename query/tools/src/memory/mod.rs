//! Tools that store and recall memories, and how memories read in any answer.

mod dream;
mod errors;
mod journal;
mod log;
mod profile;
mod recall;
mod remember;
mod rerank;
pub mod resources;
mod text;
mod upkeep;

use almanac_memory::{Intensity, Kind, Status, Tier};
pub(crate) use text::write_brief;
pub use text::{MAX_ASIDES, one_line, summarise_counts, write_exchange, write_notes};

use crate::registry::{Tool, choice};

pub(crate) const TOOLS: &[Tool] = &[
    remember::REMEMBER,
    recall::RECALL,
    upkeep::ASSOCIATE,
    upkeep::FORGET,
    upkeep::REFLECT,
    dream::DREAM,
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
