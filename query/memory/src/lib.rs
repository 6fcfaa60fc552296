//! What agents and people have learnt, kept in an append-only log beside the artifact.
//! `docs/memory.md` is the manual.
//!
//! From the bottom up: [`record`] is what is stored, [`log`] its bytes, [`catalog`] the state that
//! the records add up to, and [`store`] keeps that state current and takes the locks. Each
//! operation is a module over the store. Other tools use [`surface`], [`brief`], [`triage`],
//! [`counts()`] and the `note_` functions.

mod activation;
mod activity;
mod admission;
mod anchor;
mod associations;
mod capture;
mod catalog;
mod counts;
mod erase;
mod errors;
mod exchanges;
mod figures;
mod findings;
mod forget;
mod log;
mod note;
mod privacy;
mod procedures;
mod profile;
mod quotation;
mod recall;
mod record;
mod reflect;
mod relevance;
mod remember;
mod reports;
mod revision;
pub mod skills;
mod store;
mod surface;
mod team;
mod time;
mod transfer;
mod wording;

pub use activity::{note_lookup, note_pack};
pub use anchor::{Standing, Subject, Unmatched};
pub use associations::associate;
pub use capture::capture;
pub use counts::{Counts, counts};
pub use errors::{ErrorPattern, HINT, error_patterns};
pub use exchanges::{Exchange, exchanges, keep_exchange};
pub use findings::{set_finding_status, triage};
pub use forget::{Forgotten, Pruning, forget, prune};
pub use log::line::edited_text;
pub use note::{Note, Scope};
pub use profile::{Asked, Brief, Frequent, Preference, Profile, brief, profile, recently_asked};
pub use recall::{Filter, by_id, chronicle, latest, recall};
pub use record::{Kind, Memory, MemoryId, Occurrence, Status, Tier, Triage};
pub use reflect::{Intensity, Reflection, reflect};
pub use remember::{Draft, Stored, remember, supersede};
pub use reports::{FENCED, REPORT_FILE, fences, note_report};
pub use store::{Compaction, announce_key, compact};
pub use surface::{concerning, for_question};
pub use team::{Shared, share};
pub use time::Time;
pub use transfer::{Imported, export, import};
