//! What the memories and the activity come to as a whole.

pub(crate) mod counts;
pub(crate) mod errors;
pub(crate) mod profile;
pub(crate) mod usage;
