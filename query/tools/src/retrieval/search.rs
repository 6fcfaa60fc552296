//! `search`

use almanac_engine::page::Page;
use almanac_engine::phrase::{clip, name_in, rounded};
use almanac_engine::place::Definition;
use almanac_engine::search::{
    Confidence, Filter, Hit, Kind, LineMatcher, Mode, Query, Quota, Shape,
};
use almanac_engine::session::Context;
use almanac_format::graph::{Language, SymbolKind};
use anyhow::Result;
use serde::Serialize;

use super::nothing::{Nothing, Placed, warn_of_absent_words};
use super::ranked::{self, Ranked};
use super::{NO_VECTORS, SCORE_DECIMALS, files_under, has_vectors};
use crate::answer::{Answer, Outcome, answer};
use crate::registry::{Effect, Set, Tool, choice, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "search",
    command: Some("search"),
    sets: &[Set::Core],
    effect: Effect::Reads,
    description: "Find definitions and doc sections by name, path, meaning or stack trace. \
        mode=text: exact phrase.",
    returns: "`results: [{path, line, end_line, id, name, kind, signature, score, match}]`, best \
              first. `line` is that of the name, or of the match when `match` (the text of that \
              line) is not null. `confidence` is `high`, `medium` or `low`; `total` counts all \
              matches in the `symbol`, `path` and `text` modes and is null in the others; \
              `suggestions: [{id, name, kind, path, line, end_line, signature}]` are near names \
              for one that is not defined. [Search and packs](search.md) explains the modes and \
              lists the values of `symbol_kind` and `language`.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(find(context, &arguments.into())),
};

/// More hits from one file would push other files off the list.
const PER_FILE: usize = 3;
const MAX_MATCH: usize = 140;

choice!(Mode);
choice!(Kind);

parameters! {
    struct Request {
        query: String,
        limit: usize [1..=500] = 10,
        mode: Mode = "auto",
        kind: Option<Kind>,
        symbol_kind: Option<String>,
        language: Option<String>,
        path: Option<String>,
    }
}

#[derive(Serialize)]
struct Results {
    results: Vec<Row>,
    confidence: Confidence,
    total: Option<usize>,
    #[serde(flatten)]
    nothing: Nothing,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    placed: Placed,
    score: f64,
    #[serde(rename = "match")]
    matched: Option<String>,
}

fn find(context: &Context, request: &Request) -> Result<Results> {
    let query = Query::parse(&request.query);
    let everywhere = Filter {
        files: None,
        kind: request.kind,
        symbol_kind: request.symbol_kind.as_deref().map(symbol_kind).transpose()?,
        language: request.language.as_deref().map(language).transpose()?,
    };
    let filter = |context: &Context| {
        Ok(Filter { files: files_under(context, request.path.as_deref())?, ..everywhere })
    };
    let all = ranked::rank(
        context,
        &query,
        request.mode,
        Quota { hits: request.limit, per_file: PER_FILE },
        filter,
    )?;

    warn_of_absent_words(context, &query, &all)?;
    let wants_vectors = matches!(request.mode, Mode::Concept | Mode::Hybrid)
        || (request.mode == Mode::Auto && query.shape == Shape::Prose);
    for ranked in all.iter().filter(|_| wants_vectors) {
        if !has_vectors(ranked.context)? {
            ranked.context.warn(NO_VECTORS);
        }
    }
    let mut hits: Vec<_> =
        all.iter().flat_map(|it| it.ranking.hits.iter().map(move |hit| (it, hit))).collect();
    hits.sort_by(|left, right| right.1.score.total_cmp(&left.1.score));
    hits.truncate(request.limit);
    let total = all.iter().map(|ranked| ranked.ranking.total).sum::<Option<usize>>();
    if let Some(total) = total.filter(|&total| total > hits.len()) {
        context.warn(format!(
            "Showing {} of {total} matches; raise limit, or narrow with path or kind.",
            hits.len()
        ));
        context.mark_truncated();
    }
    Ok(Results {
        results: hits.into_iter().map(|(ranked, hit)| row(ranked, hit)).collect::<Result<_>>()?,
        confidence: all[0].ranking.confidence,
        total,
        nothing: Nothing::explain(&query, request.mode, &all)?,
    })
}

fn row(Ranked { alias, context, ranking, .. }: &Ranked, hit: &Hit) -> Result<Row> {
    let graph = &context.graph()?;
    let mut definition = Definition::of(graph, hit.symbol);
    let mut matched = None;
    // A file as a whole has no signature to show why it is here.
    if hit.line.is_some() || definition.kind == SymbolKind::File {
        let source = context.source(graph.symbols.file.get(hit.symbol))?;
        let mut lines = (1..).zip(source.lines());
        let best = match hit.line {
            Some(wanted) => lines.find(|&(line, _)| line == wanted),
            None => LineMatcher::new(&ranking.terms).best(lines),
        };
        if let Some((line, text)) = best {
            (definition.line, matched) = (line, Some(clip(text.trim(), MAX_MATCH).into_owned()));
        }
    }
    Ok(Row {
        placed: Placed { repo: alias.map(Into::into), definition },
        score: rounded(hit.score, SCORE_DECIMALS),
        matched,
    })
}

// These two are checked here and not in the schema, where their values would cost each of an
// agent's turns.
fn symbol_kind(name: &str) -> Result<SymbolKind> {
    SymbolKind::from_name(name.trim())
        .ok_or_else(|| unknown("symbol_kind", name, SymbolKind::NAMES))
}

fn language(name: &str) -> Result<Language> {
    let language = match name.trim().to_ascii_lowercase().as_str() {
        "py" => Some(Language::Python),
        "golang" => Some(Language::Go),
        "js" | "jsx" => Some(Language::JavaScript),
        "ts" | "tsx" => Some(Language::TypeScript),
        "rs" => Some(Language::Rust),
        "c++" | "cc" | "cxx" => Some(Language::Cpp),
        "c#" | "cs" => Some(Language::CSharp),
        "rb" => Some(Language::Ruby),
        "md" => Some(Language::Markdown),
        "rst" => Some(Language::ReStructuredText),
        name => Language::from_name(name),
    };
    language.ok_or_else(|| unknown("language", name, Language::NAMES))
}

fn unknown(parameter: &str, value: &str, names: &[&str]) -> anyhow::Error {
    almanac_engine::BadCall(format!(
        "`{parameter}` must be one of {}, not `{}`",
        names.join(", "),
        clip(value, 40)
    ))
    .into()
}

impl Answer for Results {
    fn render(&self, page: &mut Page) {
        self.nothing.render(page);
        if self.confidence == Confidence::Low && !self.results.is_empty() {
            page.caution("Nothing matches well. The nearest:").end();
        }
        for Row { placed: Placed { repo, definition }, matched, .. } in &self.results {
            page.repo(repo.as_deref()).location(&definition.path, definition.line);
            if let Some(name) = name_in(&definition.id, &definition.path) {
                page.text(" ").strong(name);
            }
            match (matched, definition.kind) {
                (Some(line), _) => page.text("  ").line(line),
                (None, SymbolKind::File | SymbolKind::Section) => page.end(),
                (None, _) => page.text("  ").dim(definition.declaration()).end(),
            }
        }
    }

    fn outcome(&self) -> Outcome {
        if self.results.is_empty() { Outcome::Empty } else { Outcome::Answered }
    }
}
