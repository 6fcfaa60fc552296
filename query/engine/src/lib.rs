//! Opens artifacts, and walks, searches and packs them. It never writes one.
//!
//! This crate knows no memory and no tool, and prints nothing.

mod bad_call;
pub mod baseline;
pub mod grep;
pub mod leash;
pub mod pack;
pub mod page;
pub mod parallel;
pub mod phrase;
pub mod place;
pub mod references;
pub mod search;
pub mod session;
pub mod source_line;
pub mod target;
pub mod walk;

pub use bad_call::BadCall;
