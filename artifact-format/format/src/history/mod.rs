//! The history section: the newest non-merge commits, who wrote them, and the indexed files that
//! they touched.
//!
//! It stores what is slow to get from git. Churn, ownership and co-change are quick to derive, so
//! readers do that.

mod marks;
pub mod message;
mod read;
mod rows;
pub mod versions;
mod write;

pub use marks::{BlobId, Mark, Marker};
pub use read::{History, Touch};
pub use rows::*;
pub use write::HistoryRows;

use crate::container::Section;

/// This crate's share of the code that decides what is stored. Editing it retires the history in
/// older artifacts.
pub const RECIPE_SOURCES: [&str; 4] = [
    crate::secrets::FINGERPRINT,
    include_str!("marks.rs"),
    include_str!("message.rs"),
    include_str!("versions.rs"),
];

pub const SECTION: Section = Section::new("history", 1);
