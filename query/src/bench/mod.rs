//! `almanac bench`: how fast the tools answer on this repository, and how packs compare with grep and reading files.

mod baseline;
mod queries;
mod text;

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use baseline::{FILES_READ, File, Grep};
use queries::{Query, Source};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::answer::{self, Format, answer, reply};
use crate::cli::{self, Command};
use crate::insight::Evidence;
use crate::pack::tokens;
use crate::registry::{Arguments, Effect, Tool, parameters};
use crate::session::{Context, Options, Session};

pub const COMMAND: Command = Command {
    name: "bench",
    define: |_| cli::subcommand(&DEFINITION),
    run: |it| {
        let arguments = Arguments::check(&DEFINITION, cli::gather(&DEFINITION, it.arguments))?;
        // Derived queries are not the user's, so they leave no trace; and memories would take from the packs' budget.
        let options = Options {
            read_only: true,
            memory: Some(crate::session::NO_LOG.into()),
            alone: true,
            workspace: None,
            ..it.options
        };
        cli::print(&reply(&Session::new(options)?, it.format, |context| (DEFINITION.run)(context, &arguments))?)
    },
};

/// Declared as a tool for its flags and their checks. It is in no list, so no server offers it.
const DEFINITION: Tool = Tool {
    name: "bench",
    command: Some("bench"),
    sets: &[],
    effect: Effect::Reads,
    description: "Measure latency, and packs beside grep, on this repository. The queries are derived from its commits, \
                  comments and names. Nothing is written.",
    returns: "`max_tokens`, `latency: [{tool, calls, median_ms, p95_ms}]` and `sets: [{source, description, methods: \
              [{method, hit_rate, mean_tokens}], queries: [{query, files, outcomes: [{method, hit, tokens}]}]}]`",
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

almanac_format::vocabulary! {
    pub enum Method {
        Pack = 0 as "pack",
        TopFiles = 1 as "grep_top_two",
        EveryMatch = 2 as "grep_every_match",
    }
}

#[derive(Serialize)]
struct Measured {
    max_tokens: usize,
    latency: Vec<Latency>,
    sets: Vec<Set>,
}

#[derive(Serialize)]
struct Latency {
    tool: &'static str,
    calls: usize,
    median_ms: f64,
    p95_ms: f64,
}

#[derive(Serialize)]
struct Set {
    source: Source,
    description: &'static str,
    /// Empty if there are no queries.
    methods: Vec<Score>,
    queries: Vec<Trial>,
}

#[derive(Serialize)]
struct Score {
    method: Method,
    hit_rate: f64,
    mean_tokens: usize,
}

#[derive(Serialize)]
struct Trial {
    query: String,
    files: Vec<String>,
    outcomes: [Outcome; 3],
}

#[derive(Serialize)]
struct Outcome {
    method: Method,
    hit: bool,
    tokens: usize,
}

/// The part of `context_pack`'s JSON that is scored.
#[derive(Deserialize)]
struct Pack {
    tokens: usize,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    path: String,
    line: u32,
    end_line: u32,
}

fn measure(context: &Context, request: &Request) -> Result<Measured> {
    let evidence = Evidence::open(context)?;
    let sets: Vec<_> = Source::ALL.iter().map(|&source| (source, source.queries(&evidence, request.queries))).collect();
    let all: Vec<_> = sets.iter().flat_map(|(_, queries)| queries).collect();
    ensure!(!all.is_empty(), "no query can be derived: the index has no product code with definitions or commits");
    let latency = latencies(context, &all, request.max_tokens)?;

    let grep = Grep::new(context.artifact()?, "")?;
    let score = |(source, queries): &(Source, Vec<Query>)| {
        let trials = queries.iter().map(|query| trial(context, &grep, query, request.max_tokens));
        Ok(Set::of(*source, trials.collect::<Result<_>>()?))
    };
    Ok(Measured { max_tokens: request.max_tokens, latency, sets: sets.iter().map(score).collect::<Result<_>>()? })
}

fn trial(context: &Context, grep: &Grep, query: &Query, max_tokens: usize) -> Result<Trial> {
    let session =
        Session::new(Options { hidden_commits: query.hidden_commits, ..context.session().options().clone() })?;
    let pack: Pack =
        serde_json::from_str(&call(&session, "context_pack", &pack_arguments(query, max_tokens), Format::Json)?)?;
    let graph = context.graph()?;
    let line = query.symbol.map(|symbol| graph.symbols.line.get(symbol));
    let answers = |span: &Span| {
        query.files.contains(&span.path) && line.is_none_or(|it| (span.line..=span.end_line).contains(&it))
    };

    let matches: Vec<_> = grep.rank(&query.text).into_iter().filter(|&(_, words)| words > 0).map(|it| it.0).collect();
    let read = |method, files: &[&File]| Outcome {
        method,
        hit: files.iter().any(|file| query.files.contains(&file.path)),
        tokens: files.iter().map(|file| file.tokens(tokens::count)).sum(),
    };
    let outcomes = [
        Outcome { method: Method::Pack, hit: pack.spans.iter().any(answers), tokens: pack.tokens },
        read(Method::TopFiles, &matches[..matches.len().min(FILES_READ)]),
        read(Method::EveryMatch, &matches),
    ];
    Ok(Trial { query: query.text.clone(), files: query.files.clone(), outcomes })
}

impl Set {
    fn of(source: Source, queries: Vec<Trial>) -> Self {
        let score = |&method: &Method| {
            let outcomes = || queries.iter().flat_map(|trial| &trial.outcomes).filter(|it| it.method == method);
            let mean_tokens = outcomes().map(|it| it.tokens).sum::<usize>().checked_div(queries.len())?;
            Some(Score {
                method,
                hit_rate: outcomes().filter(|it| it.hit).count() as f64 / queries.len() as f64,
                mean_tokens,
            })
        };
        Self {
            source,
            description: source.description(),
            methods: Method::ALL.iter().filter_map(score).collect(),
            queries,
        }
    }
}

type Call = Vec<(&'static str, Value)>;

fn pack_arguments(query: &Query, max_tokens: usize) -> Call {
    vec![("query", query.text.as_str().into()), ("max_tokens", max_tokens.into())]
}

/// As a server answers: in one session, as text, and each call once.
fn latencies(context: &Context, queries: &[&Query], max_tokens: usize) -> Result<Vec<Latency>> {
    let (session, graph) = (Session::new(context.session().options().clone())?, context.graph()?);
    let symbols = queries.iter().filter_map(|query| query.symbol);
    let of_symbols: Vec<Call> = symbols.map(|symbol| vec![("symbol", graph.public_id(symbol).into())]).collect();
    let calls = [
        ("context_pack", queries.iter().map(|query| pack_arguments(query, max_tokens)).collect()),
        ("search", queries.iter().map(|query| vec![("query", query.text.as_str().into())]).collect()),
        ("lookup_symbol", of_symbols.clone()),
        ("impact", of_symbols),
    ];
    calls.iter().filter(|(_, calls)| !calls.is_empty()).map(|(tool, calls)| latency(&session, tool, calls)).collect()
}

fn latency(session: &Arc<Session>, tool: &'static str, calls: &[Call]) -> Result<Latency> {
    let time = |arguments| {
        let start = Instant::now();
        call(session, tool, arguments, Format::Text { colour: false }).map(|_| start.elapsed())
    };
    let mut times = calls.iter().map(time).collect::<Result<Vec<_>>>()?;
    times.sort_unstable();
    let percentile = |rank: usize| times[(times.len() * rank).div_ceil(100) - 1].as_micros() as f64 / 1000.0;
    Ok(Latency { tool, calls: times.len(), median_ms: percentile(50), p95_ms: percentile(95) })
}

fn call(session: &Arc<Session>, tool: &str, arguments: &Call, format: Format) -> Result<String> {
    let arguments = arguments.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect();
    Ok(answer::call(session, Tool::named(tool)?, arguments, format)?.text)
}
