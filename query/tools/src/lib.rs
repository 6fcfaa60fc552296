//! Every tool, declared once. Each has its definition, its plain data and its text side by side.
//!
//! `registry` says what a tool is, `catalog` lists them, `call` runs one and `answer` writes its
//! reply. This crate knows no command line and no protocol.

pub mod answer;
#[cfg(feature = "ask")]
pub mod ask;
mod call;
mod catalog;
mod delegate;
mod graph;
pub mod html;
mod imagine;
mod impact;
mod insight;
pub mod lookup;
mod map;
pub mod markdown;
pub mod memory;
pub mod provider;
mod refactor;
mod references;
pub mod registry;
pub mod report;
mod retrieval;
#[cfg(feature = "skills")]
mod skills;
pub mod wiki;
pub mod workspace;

pub use call::call;
pub use catalog::{REGISTRY, may_send};
pub use insight::{write_broken, write_card};
