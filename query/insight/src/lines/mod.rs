//! Follows lines back through the versions of their file, and into the files that they came from.
//!
//! The artifact names each commit's blobs, so git is only asked for those, and never walks.

mod diff;
mod likeness;
mod trail;
mod versions;

pub(crate) use diff::{Excerpt, carry, changed_lines};
pub(crate) use trail::{End, Trail};
pub(crate) use versions::Versions;
