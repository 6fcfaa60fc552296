//! `recall`

use almanac_engine::BadCall;
use almanac_engine::page::Page;
use almanac_engine::session::Context;
use almanac_memory::{self as memory, Filter, Kind, Note, Tier};
use anyhow::{Result, ensure};
use serde::Serialize;

use super::rerank::{CANDIDATES, rerank};
use super::text::{HEADING, write_note};
use crate::answer::{Answer, answer};
use crate::provider::Author;
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const RECALL: Tool = Tool {
    name: "recall",
    command: Some("recall"),
    sets: &[Set::Core, Set::Memory],
    effect: Effect::Reads,
    description: "Find stored notes, decisions, errors and project rules by meaning. Use before \
        work that may have been done or decided before.",
    returns: "Without a query it lists the most active memories; with an id for a query it gives \
              that one.\n\n`memories: [{id, content, tier, kind, stale, about, source, scope, \
              created, importance, activation, uses, associations}]`, best first. `about: [{id, \
              state}]` is the code as it is now, and its `state` is `current`, `moved`, \
              `changed`, `gone` or `unchecked`. `scope` is `repository`, `user`, `team`, or `project` for a rule file. Where \
              they apply, a memory also has `relevance` (0 to 1), `via` (the match that it is \
              associated with), `forgotten`, `derived`, `metadata`, `sources` and `superseded_by`. `reranked_by: {model, provider}` says who [ordered them](ask.md#what-uses-a-provider).",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(recall(context, &arguments.into())),
};

/// The memories of a default answer share these, so that none is cut off whole.
const ANSWER_CHARS: usize = 5_000;
const ANSWER_LINES: usize = 200;
const MIN_CHARS_EACH: usize = 400;
const MIN_LINES_EACH: usize = 8;

parameters! {
    struct Request {
        query: Option<String>,
        tier: Option<Tier>,
        kind: Option<Kind>,
        limit: usize [1..=100_000] = 5,
        min_activation: Option<f64> [0..=1],
        /// By the user's model
        rerank: bool = false,
    }
}

#[derive(Serialize)]
pub(super) struct Recalled {
    memories: Vec<Note>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reranked_by: Option<Author>,
}

impl Recalled {
    pub(super) fn of_kind(
        context: &Context,
        kind: Kind,
        query: &str,
        limit: usize,
    ) -> Result<Self> {
        // A missed precedent costs more than a needless one.
        let with_faint = kind == Kind::Decision;
        let filter =
            Filter { kind: Some(kind), without_forgotten: true, with_faint, ..Filter::default() };
        Ok(Self { memories: memory::recall(context, query, filter, limit)?, reranked_by: None })
    }
}

fn recall(context: &Context, request: &Request) -> Result<Recalled> {
    let min_activation = request.min_activation.unwrap_or_default() as f32;
    let filter =
        Filter { tier: request.tier, kind: request.kind, min_activation, ..Filter::default() };
    let query = request.query.as_deref().unwrap_or_default();
    if !request.rerank {
        let memories = memory::recall(context, query, filter, request.limit)?;
        return Ok(Recalled { memories, reranked_by: None });
    }
    ensure!(
        !query.trim().is_empty() && !context.is_about_all(),
        BadCall("`rerank` needs a query, and one repository".into())
    );
    let mut reranked_by = None;
    let pool = request.limit.max(CANDIDATES);
    let memories = memory::recall_among(context, query, filter, pool, |notes| {
        reranked_by = rerank(context, query, notes)?;
        notes.truncate(request.limit);
        Ok(())
    })?;
    Ok(Recalled { memories, reranked_by })
}

impl Answer for Recalled {
    fn render(&self, page: &mut Page) {
        let (chars, lines) = match self.memories.len() {
            0 => return page.line("No stored memory matches."),
            1 => (usize::MAX, usize::MAX),
            count => {
                (MIN_CHARS_EACH.max(ANSWER_CHARS / count), MIN_LINES_EACH.max(ANSWER_LINES / count))
            }
        };
        page.heading(HEADING);
        if let Some(author) = &self.reranked_by {
            page.dim(format_args!("Reranked by {author}.")).end();
        }
        self.memories.iter().for_each(|note| write_note(page.gap(), note, chars, lines));
    }
}
