//! Where artifacts are published and pulled from.

mod agent;

pub use agent::http_agent;
