//! Follows the graph's edges: calls through dispatch and HTTP, imports, and where execution starts.

mod callee;
mod entry;
pub mod imports;
mod link;
mod reach;

pub use callee::{Callee, called_as, run_by_calling};
pub use entry::{EntryPoint, entry_points};
pub use link::{Direction, Link, Via, links, other_uses, related, remoteness, unresolved_calls};
pub use reach::{Reach, Step, seeds};
