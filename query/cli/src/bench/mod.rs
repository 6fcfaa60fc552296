//! `almanac bench`: how fast the tools answer on this repository, and how packs compare with grep
//! and ranged reads.

mod latency;
mod queries;
mod text;
mod trial;

use std::sync::Arc;

use almanac_engine::baseline::Grep;
use almanac_engine::session::{Context, Options, Session};
use almanac_insight::Evidence;
use almanac_tools::REGISTRY;
use almanac_tools::answer::{Format, answer, reply};
use almanac_tools::registry::{Arguments, Effect, Tool, parameters};
use anyhow::{Result, ensure};
use latency::{Latency, latencies};
use queries::{Query, Source};
use serde::Serialize;
use serde_json::Value;
use trial::{Set, trial};

use crate::command::{self, Command};
use crate::tool;

pub(crate) const COMMAND: Command = Command {
    name: "bench",
    define: |_| tool::subcommand(&DEFINITION),
    run: |it| {
        let arguments = Arguments::check(&DEFINITION, tool::gather(&DEFINITION, it.arguments))?;
        // Derived queries are not the user's, so they leave no trace; and memories would take from
        // the packs' budget.
        let options = Options {
            read_only: true,
            memory: Some(almanac_engine::session::NO_LOG.into()),
            alone: true,
            workspace: None,
            ..it.options
        };
        command::print(&reply(&Session::new(options)?, it.format, |context| {
            (DEFINITION.run)(context, &arguments)
        })?)
    },
};

/// Declared as a tool for its flags and their checks. It is in no list, so no server offers it.
const DEFINITION: Tool = Tool {
    name: "bench",
    command: Some("bench"),
    sets: &[],
    effect: Effect::Reads,
    description: "Measure latency, and packs beside grep, on this repository. The queries are \
        derived from its commits, comments and names. Nothing is written.",
    returns: "`max_tokens`, `latency: [{tool, calls, median_ms, p95_ms}]` and `sets: [{source, \
              description, methods: [{method, hit_rate, mean_tokens}], queries: [{query, files, \
              outcomes: [{method, hit, tokens}]}]}]`",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(measure(context, &arguments.into())),
};

parameters! {
    struct Request {
        /// The most queries of each kind
        queries: usize [1..=1000] = 50,
        /// The budget of each pack
        max_tokens: usize [100..=100_000] = 2000,
    }
}

#[derive(Serialize)]
struct Measured {
    max_tokens: usize,
    latency: Vec<Latency>,
    sets: Vec<Set>,
}

fn measure(context: &Context, request: &Request) -> Result<Measured> {
    let evidence = Evidence::open(context)?;
    let sets: Vec<_> = Source::ALL
        .iter()
        .map(|&source| (source, source.queries(&evidence, request.queries)))
        .collect();
    let all: Vec<_> = sets.iter().flat_map(|(_, queries)| queries).collect();
    ensure!(
        !all.is_empty(),
        "no query can be derived: the index has no product code with definitions or commits"
    );
    let latency = latencies(context, &all, request.max_tokens)?;

    let grep = Grep::new(context.artifact()?, "")?;
    let score = |(source, queries): &(Source, Vec<Query>)| {
        let trials = queries.iter().map(|query| trial(context, &grep, query, request.max_tokens));
        Ok(Set::of(*source, trials.collect::<Result<_>>()?))
    };
    Ok(Measured {
        max_tokens: request.max_tokens,
        latency,
        sets: sets.iter().map(score).collect::<Result<_>>()?,
    })
}

type Call = Vec<(&'static str, Value)>;

fn pack_arguments(query: &Query, max_tokens: usize) -> Call {
    vec![("query", query.text.as_str().into()), ("max_tokens", max_tokens.into())]
}

fn call(session: &Arc<Session>, tool: &str, arguments: &Call, format: Format) -> Result<String> {
    let arguments =
        arguments.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect();
    Ok(almanac_tools::call(session, REGISTRY.named(tool)?, arguments, format)?.text)
}
