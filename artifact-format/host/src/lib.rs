//! What both programs need of the machine that they run on: settings, folders, git, HTTP and stores.
//!
//! This crate knows no parser and no query.

pub mod breakage;
pub mod catch_up;
pub mod git;
pub mod http;
pub mod ignored;
pub mod indexer;
pub mod layout;
pub mod lock;
pub mod logging;
pub mod platform;
pub mod progress;
pub mod settings;
pub mod store;
pub mod terminal;
