//! The one way to a model, which only the user's own settings can open.
//!
//! [`Model`] is what a tool uses. Under it, [`chain`] tries each provider and key in turn with one
//! [`request`] each, and [`mask`] cleans what they send. [`citations`] checks an answer against the
//! code that the model was shown, and [`claims`] against numbered evidence.

mod chain;
pub mod citations;
pub(crate) mod claims;
mod mask;
mod model;
mod request;

pub use chain::Tier;
#[cfg(feature = "ask")]
pub(crate) use chain::{Chain, FailedAttempt};
pub use model::{Author, Model, Written, audience, is_configured};
#[cfg(feature = "ask")]
pub(crate) use request::Prompt;
