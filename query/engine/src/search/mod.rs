//! Finds the definitions and sections that answer a query. `docs/search.md` explains the ranking.

mod absent;
mod boosts;
mod corpus;
mod exact;
mod fit;
mod fusion;
mod hits;
mod lexical;
mod lines;
mod names;
mod passages;
mod paths;
mod postings;
mod priors;
mod query;
mod quotes;
pub mod report;
mod scope;
mod semantic;
mod similar;
mod standing;
mod trace;
mod vocabulary;
mod wish;
mod wording;

use std::sync::Arc;

pub use absent::absent_words;
use almanac_format::Artifact;
use almanac_format::graph::{Graph, SymbolId};
use anyhow::Result;
use corpus::Corpus;
pub use hits::{chance_of_score, keep_best};
pub use lines::LineMatcher;
pub use query::{Query, Shape};
use scope::Scope;
pub use scope::{Filter, Kind};
pub use similar::similar;

use crate::grep::Pattern;
use crate::session::Context;

almanac_format::vocabulary! {
    pub enum Mode {
        /// Chooses by the query's [`Shape`].
        Auto = 0 as "auto",
        Symbol = 1 as "symbol",
        Path = 2 as "path",
        Concept = 3 as "concept",
        Hybrid = 4 as "hybrid",
        Text = 5 as "text",
        Regex = 6 as "regex",
    }
}

impl Mode {
    /// Whether each hit is a line, as with grep.
    pub fn is_by_line(self) -> bool {
        matches!(self, Self::Text | Self::Regex)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub symbol: SymbolId,
    /// Comparable within one ranking only. See [`chance_of_score`].
    pub score: f32,
    /// Set when the query points at one line: a stack frame, or an exact match.
    pub line: Option<u32>,
}

almanac_format::vocabulary! {
    /// How likely the best hit's file is to be the answer.
    #[derive(Default)]
    pub enum Confidence {
        #[default]
        Low = 0 as "low",
        Medium = 1 as "medium",
        High = 2 as "high",
    }
}

pub struct Ranking {
    /// Best first.
    pub hits: Vec<Hit>,
    /// How many symbols match, in the modes where a symbol matches or does not.
    pub total: Option<usize>,
    pub confidence: Confidence,
    /// Whether the query's subject seems not to be in the repository, so that the hits are only the
    /// nearest things.
    pub lacks_subject: bool,
    /// Whether the scores are fitted chances, in which the graph has had its say.
    pub is_fitted: bool,
    /// Those of its best files, which [`Self::put_on_common_scale`] needs. Empty with a `total`.
    standings: Vec<f32>,
    /// The query's terms that occur in the repository, each with how much a match of it says.
    pub terms: Vec<(String, f32)>,
}

/// How many hits are wanted, and for what.
#[derive(Clone, Copy)]
pub struct Quota {
    pub hits: usize,
    pub spread: Spread,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    /// The best files, each with a few definitions.
    Files,
    /// The best definitions, though many share a file.
    Definitions,
    /// The same, for a pack, in which only the first few have room.
    Bodies,
}

impl Quota {
    /// How many hits may share a file while this many files have some.
    fn per_file(self, files: usize) -> usize {
        let usual = match self.spread {
            Spread::Files => 3,
            Spread::Definitions | Spread::Bodies => 10,
        };
        self.hits.div_ceil(files.max(1)).max(usual)
    }
}

/// What the query names outright: a definition, a file or a stack frame.
struct Pin {
    symbol: SymbolId,
    bonus: f32,
    line: Option<u32>,
}

/// What every stage of one search reads.
struct Search<'a> {
    artifact: &'a Artifact,
    graph: Graph<'a>,
    query: &'a Query<'a>,
    filter: &'a Filter,
    corpus: Arc<Corpus>,
    scope: Arc<Scope>,
    /// How many of the newest commits say nothing about their files.
    hidden_commits: u32,
}

impl<'a> Search<'a> {
    fn new(context: &'a Context, query: &'a Query, filter: &'a Filter) -> Result<Self> {
        let artifact = context.artifact()?;
        let graph = context.graph()?;
        let kept = context.kept()?;
        let corpus = kept.get_or_make(|| Corpus::new(artifact, &graph))?;
        let scope = || Scope::new(&graph, &corpus, filter, query.wish);
        // Most searches narrow nothing, and share one scope.
        let is_plain = *filter == Filter::default() && query.wish.is_none();
        let scope = if is_plain { kept.get_or_make(|| Ok(scope()))? } else { Arc::new(scope()) };
        let hidden_commits = context.session().options().hidden_commits;
        Ok(Self { artifact, graph, query, filter, corpus, scope, hidden_commits })
    }
}

pub fn rank(
    context: &Context,
    query: &Query,
    mode: Mode,
    filter: &Filter,
    quota: Quota,
) -> Result<Ranking> {
    let search = Search::new(context, query, filter)?;
    let listing = |hits, quota| listing(&search.graph, hits, quota);
    let lines = |pattern| Ok(listing(exact::find(context, &search, &pattern)?, quota));
    match mode {
        Mode::Text => lines(Pattern::Phrase(query.text)),
        Mode::Regex => lines(Pattern::regex(query.untrimmed)?),
        Mode::Symbol => Ok(listing(names::find(&search)?, quota)),
        Mode::Path => Ok(listing(paths::find(&search), quota)),
        Mode::Auto if query.shape == Shape::Path => match paths::find(&search) {
            found if found.is_empty() => fusion::rank(&search, mode, quota),
            found => Ok(listing(found, quota)),
        },
        Mode::Auto | Mode::Hybrid if query.shape == Shape::Report => {
            let any_kind = Filter { symbol_kind: None, ..filter.clone() };
            report::rank(&Search::new(context, query, &any_kind)?, &search.scope, quota)
        }
        Mode::Auto | Mode::Hybrid | Mode::Concept => fusion::rank(&search, mode, quota),
    }
}

fn listing(graph: &Graph, mut hits: Vec<Hit>, quota: Quota) -> Ranking {
    let total = hits.len();
    keep_best(&mut hits, quota.hits, |hit| {
        (hit.score, (graph.symbols.file.get(hit.symbol), hit.line, hit.symbol))
    });
    let confidence = if hits.is_empty() { Confidence::Low } else { Confidence::High };
    let lacks_subject = hits.is_empty();
    Ranking {
        hits,
        total: Some(total),
        confidence,
        lacks_subject,
        is_fitted: false,
        standings: Vec::new(),
        terms: Vec::new(),
    }
}
