//! What agents and people have learnt, kept in an append-only log beside the artifact.
//! `docs/memory.md` is the manual.
//!
//! Each module uses only those above it here.
//!
//! | Module | Holds |
//! |---|---|
//! | `record` | what is stored, what may be, and how two revisions merge |
//! | `log` | records as bytes on a disk |
//! | `catalog` | the state that they add up to, and its index |
//! | `store` | the locks, and the one way to read or change that state |
//! | `anchor` | the ties between memories and code |
//! | `companions` | the files beside the log |
//! | `rules` | the project's own rule files, as memories |
//! | `reading` | recall, and the memories that other tools bring up |
//! | `writing`, `skills` | what adds to the log |
//! | `digests` | counts, recurring errors and the user's profile |
//! | `upkeep` | forgetting, reflection, dreams, import and export |

mod anchor;
mod catalog;
mod companions;
mod digests;
mod log;
mod reading;
mod record;
mod rules;
pub mod skills;
mod store;
mod upkeep;
mod writing;

pub use anchor::{Standing, Subject, Unmatched};
pub use companions::activity::{note_edit, note_lookup, note_pack, note_search};
pub use companions::exchanges::{Exchange, exchanges, keep_exchange};
pub use companions::reports::{FENCED, REPORT_FILE, fences, note_report};
pub use companions::team::{Shared, share};
pub use digests::counts::{Counts, counts};
pub use digests::errors::{ErrorPattern, HINT, error_patterns};
pub use digests::profile::{
    Asked, Brief, Frequent, Preference, Profile, brief, profile, recently_asked,
};
pub use digests::usage::boosts;
pub use log::line::edited_text;
pub use reading::matching::Filter;
pub use reading::note::{Note, Scope};
pub use reading::privacy::fit_for;
pub use reading::recall::{by_id, chronicle, latest, recall, recall_among};
pub use reading::surface::{concerning, concerning_edit, for_question, touching};
pub use record::{Kind, Memory, MemoryId, Occurrence, Status, Tier, Time, Triage};
pub use store::{Compaction, announce_key, compact};
pub use upkeep::dream::{Dream, Point, Rewording, dream, undo_dreams};
pub use upkeep::forget::{Forgotten, Pruning, forget, prune};
pub use upkeep::reflect::{Intensity, Reflection, reflect};
pub use upkeep::transfer::{Imported, export, import};
pub use writing::associate::associate;
pub use writing::capture::capture;
pub use writing::findings::{set_finding_status, triage};
pub use writing::remember::{Draft, Stored, remember};
pub use writing::supersede::{Amendment, supersede};
