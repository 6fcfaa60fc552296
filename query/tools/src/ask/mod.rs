//! Answers a lookup from the index, and sends a harder question's pack to the user's
//! own model.
//!
//! [`route`] picks the tier, [`chain`] tries each [`provider`] and key in turn, [`mask`] cleans
//! what they send, and [`citations`] checks it against the pack. It is no tool: whoever calls tools
//! is a model already.

mod chain;
mod citations;
mod mask;
mod provider;
mod response;
mod route;

pub use chain::Chain;
pub use response::Response;
pub use route::{Route, Tier};
