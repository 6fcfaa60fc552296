//! What `ask` has to say: a tool's result, and what a model made of it.

use almanac_engine::page::Page;
use almanac_memory::Exchange;
use serde::Serialize;
use serde_json::Value;

use super::route::Route;
use crate::answer::{Answer, Outcome, Part};
use crate::provider::FailedAttempt;
use crate::provider::citations::Citation;
use crate::registry::Tool;

#[derive(Serialize)]
pub struct Response {
    question: String,
    #[serde(flatten)]
    route: Route,
    tool: &'static str,
    /// The tool's JSON, without its `meta`.
    pub(super) result: Value,
    pub(super) answer: Option<String>,
    pub(super) provider: Option<String>,
    pub(super) model: Option<String>,
    pub(super) citations: Vec<Citation>,
    pub(super) failures: Vec<FailedAttempt>,
    #[serde(skip)]
    pub(super) shortfalls: Vec<String>,
    /// The tool's text.
    #[serde(skip)]
    pub(super) text: String,
}

/// What follows an answer that is on the screen already. So is the note on stale files, which is
/// why this names none.
#[derive(Serialize)]
pub struct Footer {
    #[serde(skip)]
    pub(super) response: Response,
}

impl Response {
    pub(super) fn new(question: String, route: Route, tool: &Tool, part: Part) -> Self {
        Self {
            question,
            route,
            tool: tool.name,
            result: part.value,
            answer: None,
            provider: None,
            model: None,
            citations: Vec::new(),
            failures: Vec::new(),
            shortfalls: Vec::new(),
            text: part.text,
        }
    }

    pub(super) fn exchange(&self) -> Exchange {
        // First, since a long answer is kept without its end.
        let shortfalls = self.shortfalls.iter().map(|shortfall| format!("[{shortfall}]\n"));
        Exchange {
            question: self.question.clone(),
            tier: self.route.tier.to_string(),
            tool: self.tool.to_owned(),
            provider: self.provider.clone(),
            model: self.model.clone(),
            answer: self.answer.clone().map(|answer| shortfalls.chain([answer]).collect()),
            sources: self.cited(true),
            ..Exchange::default()
        }
    }

    fn cited(&self, verified: bool) -> Vec<String> {
        self.citations
            .iter()
            .filter(|citation| citation.verified == verified)
            .map(Citation::to_string)
            .collect()
    }

    /// Who wrote the answer and what it rests on, or without an answer the tool's text.
    fn write_grounds(&self, page: &mut Page) {
        let (Some(model), Some(provider)) = (&self.model, &self.provider) else {
            return page.line(&self.text);
        };
        let cited =
            |verified| Some(self.cited(verified).join(", ")).filter(|spans| !spans.is_empty());
        match cited(true) {
            Some(spans) => page.strong("Sources: ").path(spans).end(),
            None => page
                .caution(
                    "The answer cites none of the code that the model was shown, so it may be \
                     made up. `context_pack` gives that code.",
                )
                .end(),
        }
        if let Some(spans) = cited(false) {
            page.caution(format_args!("Cited but not in the pack, so unverified: {spans}")).end();
        }
        page.dim(format_args!("Written by {model} at {provider}.")).end();
    }
}

/// The grounds come first, since a long answer loses its end.
impl Answer for Response {
    fn render(&self, page: &mut Page) {
        self.write_grounds(page);
        self.answer.iter().flat_map(|it| it.lines()).for_each(|line| page.dim("> ").line(line));
    }

    fn outcome(&self) -> Outcome {
        if self.answer.is_none() && !self.failures.is_empty() {
            Outcome::Failed
        } else {
            Outcome::Answered
        }
    }
}

impl Answer for Footer {
    fn render(&self, page: &mut Page) {
        self.response.write_grounds(page);
    }

    fn outcome(&self) -> Outcome {
        self.response.outcome()
    }
}
