//! What `almanac-index` and `almanac` must agree on: the artifact and everything that is derived
//! from text on both sides. Each section has its writer and its reader side by side.
//!
//! This crate knows no parser and no protocol. `docs/format.md` describes the bytes.

mod artifact;
pub mod container;
pub mod decode;
mod error;
pub mod frames;
pub mod git;
pub mod graph;
pub mod history;
pub mod http;
pub mod ignored;
pub mod json;
pub mod layout;
pub mod lock;
pub mod manifest;
pub mod paths;
pub mod secrets;
pub mod settings;
pub mod store;
pub mod table;
pub mod terms;
pub mod text;
pub mod vectors;
mod verify;
pub mod words;

pub use artifact::Artifact;
pub use error::{Error, Result};
