//! `find_similar`

use almanac_engine::page::Page;
use almanac_engine::phrase::rounded;
use almanac_engine::place::Definition;
use almanac_engine::search;
use almanac_engine::session::Context;
use anyhow::Result;
use serde::Serialize;

use super::{SCORE_DECIMALS, has_vectors};
use crate::answer::{Answer, Found, Outcome, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "find_similar",
    command: None,
    sets: &[Set::Graph],
    effect: Effect::Reads,
    description: "Find near-duplicates of a definition in other files. Use it before fixing or \
        rewriting one.",
    returns: "`status`, and `candidates` after a miss, as for `lookup_symbol`. `symbol` is the id \
              that was compared. `results: [{id, name, kind, path, line, end_line, signature, \
              similarity, same_shape}]`, most similar first: `similarity` runs from 0.3 to 1, and \
              `same_shape` means equal syntax apart from names and literals.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(compare(context, &arguments.into())),
};

parameters! {
    struct Request {
        /// A name, a qualified name or an id
        symbol: String,
        limit: usize [1..=100] = 5,
    }
}

#[derive(Default, Serialize)]
struct Duplicates {
    symbol: Option<String>,
    results: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    definition: Definition,
    similarity: f64,
    same_shape: bool,
}

fn compare(context: &Context, request: &Request) -> Result<Found<Duplicates>> {
    let targets = context.targets()?;
    let graph = &targets.graph;
    Found::new(context, targets.symbol(&request.symbol, None), |symbol| {
        if !has_vectors(context)? {
            context.warn(
                "No vectors in this index, so only definitions of the same name or \
                syntax were compared.",
            );
        }
        let mut found = search::similar(context.artifact()?, symbol)?;
        context.cut(&mut found, request.limit, "similar definitions", "raise limit");
        let results = found.into_iter().map(|found| Row {
            definition: Definition::of(graph, found.symbol),
            similarity: rounded(found.similarity, SCORE_DECIMALS),
            same_shape: found.same_shape,
        });
        Ok(Duplicates { symbol: Some(graph.public_id(symbol)), results: results.collect() })
    })
}

impl Answer for Duplicates {
    fn render(&self, page: &mut Page) {
        let symbol = self.symbol.as_deref().unwrap_or_default();
        if self.results.is_empty() {
            return page.line(format_args!("Nothing in another file is similar to {symbol}."));
        }
        page.heading(format_args!("Similar to {symbol}"));
        for Row { definition, similarity, same_shape } in &self.results {
            page.text(format_args!("{:3.0}% ", similarity * 100.0))
                .location(&definition.path, definition.line);
            page.text("  ")
                .text(definition.declaration())
                .dim(if *same_shape { "  (same syntax)" } else { "" })
                .end();
        }
    }

    fn outcome(&self) -> Outcome {
        if self.results.is_empty() { Outcome::Empty } else { Outcome::Answered }
    }
}
