//! `ask`: answers a lookup from the index, and sends a harder question's pack to the user's own
//! model.
//!
//! [`route`] picks the tier and the tool, [`inquiry`] puts the question, and [`response`] is what
//! comes of it.

mod inquiry;
mod response;
mod route;

use almanac_engine::session::Context;
use anyhow::Result;
pub use inquiry::Inquiry;
use response::Response;

use crate::answer::answer;
use crate::provider::Tier;
use crate::registry::{Effect, Set, Tool, choice, parameters};

pub const TOOL: Tool = Tool {
    name: "ask",
    command: Some("ask"),
    sets: &[Set::Ask],
    effect: Effect::Reads,
    description: "Answer a question: a lookup from the index, a harder one through the user's own \
        model. Its citations are checked. With no model configured it gives the source that \
        answers the question.",
    returns: "`question`, `tier`, `score`, `signals`; `tool` and its `result`; `answer`, \
              `provider` and `model`, or null; `citations: [{path, line, end_line, verified}]`; \
              `failures: [{provider, model, error}]`. See [Ask](ask.md).",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(ask(context, arguments.into())),
};

choice!(Tier);

parameters! {
    pub struct Request {
        /// In plain words
        question: String,
        /// Which model to use, whatever the question scores; local sends nothing
        tier: Option<Tier>,
        /// The pack's budget; by default the tier's
        max_tokens: Option<u32> [100..=100_000],
    }
}

fn ask(context: &Context, request: Request) -> Result<Response> {
    let mut inquiry = Inquiry::new(context, request, false, |_| {})?;
    if inquiry.lacks_a_model() {
        context.warn("No model is configured, so this is the pack, and nothing was sent.");
        inquiry.max_tokens.get_or_insert(route::PLAIN_PACK_TOKENS);
    }
    let response = inquiry.answer()?;
    if response.answer.is_none() {
        response.failures.iter().for_each(|it| context.warn_first(format!("No answer from {it}.")));
    }
    Ok(response)
}
