//! `almanac`: answers questions from an artifact, on the command line and over MCP. It never writes
//! the artifact.
//!
//! This is a library only so that the targets in `fuzz/` can link it. It has no stable interface.

#[cfg(test)]
mod alone;
mod answer;
#[cfg(feature = "ask")]
mod ask;
mod bench;
mod cli;
mod doctor;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod html;
mod indexer;
mod insight;
mod leash;
mod memory;
mod pack;
mod path_parts;
mod platform;
mod pull;
mod registry;
mod report;
mod search;
mod serve;
mod session;
mod setup;
#[cfg(feature = "skills")]
mod skills;
mod source_line;
mod target;
mod tools;
#[cfg(feature = "ui")]
mod ui;
mod walk;
mod workspace;

pub use cli::main;

#[cfg(panic = "abort")]
compile_error!("a server outlives a panic in one call by catching it, so panics must unwind");
