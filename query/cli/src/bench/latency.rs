//! How long the tools take to answer the queries.

use std::sync::Arc;
use std::time::Instant;

use almanac_engine::session::{Context, Session};
use almanac_tools::answer::Format;
use anyhow::Result;
use serde::Serialize;

use super::queries::Query;
use super::{Call, call, pack_arguments};

#[derive(Serialize)]
pub(super) struct Latency {
    pub tool: &'static str,
    pub calls: usize,
    pub median_ms: f64,
    pub p95_ms: f64,
}

/// As a server answers: in one session, as text, and each call once.
pub(super) fn latencies(
    context: &Context,
    queries: &[&Query],
    max_tokens: usize,
) -> Result<Vec<Latency>> {
    let session = Session::new(context.session().options().clone())?;
    let graph = context.graph()?;
    let symbols = queries.iter().filter_map(|query| query.symbol);
    let of_symbols: Vec<Call> =
        symbols.map(|symbol| vec![("symbol", graph.public_id(symbol).into())]).collect();
    let calls = [
        ("context_pack", queries.iter().map(|query| pack_arguments(query, max_tokens)).collect()),
        (
            "search",
            queries.iter().map(|query| vec![("query", query.text.as_str().into())]).collect(),
        ),
        ("lookup_symbol", of_symbols.clone()),
        ("impact", of_symbols),
    ];
    calls
        .iter()
        .filter(|(_, calls)| !calls.is_empty())
        .map(|(tool, calls)| latency(&session, tool, calls))
        .collect()
}

fn latency(session: &Arc<Session>, tool: &'static str, calls: &[Call]) -> Result<Latency> {
    let time = |arguments| {
        let start = Instant::now();
        call(session, tool, arguments, Format::Text { colour: false }).map(|_| start.elapsed())
    };
    let mut times = calls.iter().map(time).collect::<Result<Vec<_>>>()?;
    times.sort_unstable();
    let percentile =
        |rank: usize| times[(times.len() * rank).div_ceil(100) - 1].as_micros() as f64 / 1000.0;
    Ok(Latency { tool, calls: times.len(), median_ms: percentile(50), p95_ms: percentile(95) })
}
