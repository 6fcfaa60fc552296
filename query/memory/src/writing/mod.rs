//! The operations that add to the log.

pub(crate) mod associate;
pub(crate) mod capture;
pub(crate) mod findings;
pub(crate) mod remember;
pub(crate) mod supersede;
