//! What `almanac-index` and `almanac` must agree on: the artifact and everything that is derived
//! from text on both sides. Each section has its writer and its reader side by side.
//!
//! This crate knows no parser, no network and no setting. `docs/format.md` describes the bytes.

mod artifact;
pub mod container;
pub mod coverage;
pub mod decode;
mod error;
pub mod frames;
pub mod graph;
pub mod history;
pub mod json;
pub mod manifest;
pub mod markdown;
pub mod overlay;
pub mod paths;
pub mod scip;
pub mod secrets;
pub mod table;
pub mod terms;
pub mod text;
pub mod vectors;
mod verify;
pub mod whole_file;
pub mod words;

pub use artifact::Artifact;
pub use error::{Error, Result};
