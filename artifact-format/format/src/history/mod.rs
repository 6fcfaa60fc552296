//! The history section: the newest non-merge commits, who wrote them, and the indexed files that
//! they touched.
//!
//! It stores what is slow to get from git. Churn, ownership and co-change are quick to derive, so
//! readers do that.

mod read;
mod rows;
mod write;

pub use read::{History, Touch};
pub use rows::*;
pub use write::HistoryRows;

use crate::container::Section;

pub const SECTION: Section = Section::new("history", 1);
