//! What the end-to-end tests share: a small repository made from one string, both programs run in
//! it, and an MCP client.
//!
//! ```no_run
//! let repo = almanac_tests::Repo::indexed(
//!     "
//!     --- app.py
//!     def greet(): ...
//!     ",
//! );
//! assert_eq!(repo.json(&["lookup", "greet"])["symbol"]["line"], 1);
//! ```
//!
//! The programs are found beside the test executable, so build them first.

pub mod contract;
mod disk;
mod fixture;
mod http;
mod likeness;
mod mcp;
mod model;
mod output;
mod process;
pub mod provider;
mod repo;
mod sections;

pub use disk::{assert_same_bytes, contents, damage, entries};
pub use fixture::unindent;
pub use http::{HttpResponse, HttpServer};
pub use likeness::reads_like;
pub use mcp::{McpClient, handshake};
pub use output::{Output, assert_contains, assert_text, column, parse};
pub use process::{PATIENCE, Process, eventually};
pub use repo::{Repo, program};
pub use sections::{SECTIONS, replace_section, section, without_section};
