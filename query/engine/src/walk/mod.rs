//! Follows the graph's edges: calls through dispatch and HTTP, other uses, imports, and where execution starts.

mod callee;
mod declarations;
mod entry;
mod hierarchy;
pub mod imports;
mod link;
mod reach;
mod related;
mod users;
mod uses;

pub use callee::{Callee, called_as, is_constructor, run_by_calling};
pub(crate) use declarations::with_definitions;
pub use declarations::{declarations, definitions, is_declaration};
pub use entry::{EntryPoint, entry_points, is_main, obscurity};
pub(crate) use hierarchy::CONSTRUCTORS;
pub use hierarchy::{has_outside_base, heirs, overridden};
pub use link::{Direction, Link, Via, links};
pub use reach::{Reach, Step, seeds};
pub use related::related;
pub use users::{Users, lines_of_use, users};
pub(crate) use uses::family_of;
pub use uses::{other_uses, remoteness, unresolved_calls, unresolved_uses};
