//! Whether a pack, and each way of grepping, shows the answer to a query, and at what cost.

use almanac_engine::baseline::{File, Grep};
use almanac_engine::pack::Span;
use almanac_engine::session::{Context, Options, Session};
use almanac_tools::answer::Format;
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::queries::{Query, Source};
use super::{call, pack_arguments};

const FILES_READ: usize = 2;

almanac_format::vocabulary! {
    pub enum Method {
        Pack = 0 as "pack",
        TopFiles = 1 as "grep_top_two",
        EveryMatch = 2 as "grep_every_match",
        Ranges = 3 as "grep_ranged_reads",
    }
}

#[derive(Serialize)]
pub(super) struct Set {
    pub source: Source,
    pub description: &'static str,
    /// Empty if there are no queries.
    pub methods: Vec<Score>,
    pub queries: Vec<Trial>,
}

#[derive(Serialize)]
pub(super) struct Score {
    pub method: Method,
    pub hit_rate: f64,
    pub mean_tokens: usize,
}

#[derive(Serialize)]
pub(super) struct Trial {
    pub query: String,
    files: Vec<String>,
    outcomes: [Outcome; 4],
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

pub(super) fn trial(
    context: &Context,
    grep: &Grep,
    query: &Query,
    max_tokens: usize,
) -> Result<Trial> {
    let session = Session::new(Options {
        hidden_commits: query.hidden_commits,
        ..context.session().options().clone()
    })?;
    let pack: Pack = serde_json::from_str(&call(
        &session,
        "context_pack",
        &pack_arguments(query, max_tokens),
        Format::Json,
    )?)?;
    let graph = context.graph()?;
    let line = query.symbol.map(|symbol| graph.symbols.line.get(symbol));
    let answers =
        |span: &Span| query.files.contains(&span.path) && line.is_none_or(|it| span.contains(it));

    let seen = grep.then_read_ranges(&query.text);
    let matches = grep.matching_files(&query.text);
    let read = |method, files: &[&File]| Outcome {
        method,
        hit: files.iter().any(|file| query.files.contains(&file.path)),
        tokens: files.iter().map(|file| file.tokens()).sum(),
    };
    let outcomes = [
        Outcome { method: Method::Pack, hit: pack.spans.iter().any(answers), tokens: pack.tokens },
        read(Method::TopFiles, &matches[..matches.len().min(FILES_READ)]),
        read(Method::EveryMatch, &matches),
        Outcome {
            method: Method::Ranges,
            hit: seen.spans.iter().any(answers),
            tokens: seen.tokens,
        },
    ];
    Ok(Trial { query: query.text.clone(), files: query.files.clone(), outcomes })
}

impl Set {
    pub(super) fn of(source: Source, queries: Vec<Trial>) -> Self {
        let score = |&method: &Method| {
            let outcomes = || {
                queries.iter().flat_map(|trial| &trial.outcomes).filter(|it| it.method == method)
            };
            let mean_tokens =
                outcomes().map(|it| it.tokens).sum::<usize>().checked_div(queries.len())?;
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
