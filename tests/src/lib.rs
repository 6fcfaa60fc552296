//! What the end-to-end tests share: a small repository made from one string, both programs run in it, and an MCP client.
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
mod fixture;
mod http;
mod mcp;
mod model;
mod output;
mod repo;

pub use fixture::unindent;
pub use http::{HttpResponse, HttpServer};
pub use mcp::McpClient;
pub use output::{Output, assert_contains, assert_text, column};
pub use repo::{Repo, program};
