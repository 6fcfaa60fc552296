//! The files beside the log. A hard forget has to reach each of them.

pub(crate) mod activity;
pub(crate) mod exchanges;
pub(crate) mod reports;
pub(crate) mod team;
