//! `almanac`: answers questions from an artifact, on the command line and over MCP. It never writes
//! the artifact.
//!
//! This is a library only so that the targets in `tests/fuzz/` can link it. It has no stable interface.

#[cfg(test)]
mod alone;
#[cfg(feature = "ask")]
mod ask;
mod bench;
mod command;
mod doctor;
mod export;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod hook;
mod inspect;
mod lsp;
mod memory;
mod program;
mod pull;
mod report;
mod serve;
#[cfg(feature = "ask")]
mod sessions;
mod setup;
mod tool;
#[cfg(feature = "ui")]
mod ui;
mod wiki;
mod workspace;

pub use program::main;

#[cfg(panic = "abort")]
compile_error!("a server outlives a panic in one call by catching it, so panics must unwind");
