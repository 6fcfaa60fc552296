//! `search`

use almanac_engine::page::Page;
use almanac_engine::phrase::{clip, name_in, rounded};
use almanac_engine::place::{Definition, by_file};
use almanac_engine::search::{
    Confidence, Filter, Hit, Kind, LineMatcher, Mode, Query, Quota, Spread,
};
use almanac_engine::session::{Context, Quoter};
use almanac_format::graph::{Language, SymbolKind};
use anyhow::Result;
use serde::Serialize;

use super::nothing::{Nothing, Placed, warn_of_absent_words};
use super::ranked::{self, Ranked};
use super::{NO_VECTORS, SCORE_DECIMALS, files_under, has_vectors};
use crate::answer::{Answer, Outcome, answer};
use crate::registry::{Effect, Set, Tool, choice, one_of, parameters};

pub(crate) const TOOL: Tool = Tool {
    name: "search",
    command: Some("search"),
    sets: &[Set::Core],
    effect: Effect::Reads,
    description: "Find definitions and doc sections by name, path, meaning or stack trace. \
        mode=text or regex: every matching line, like grep.",
    returns: "`results: [{path, line, end_line, id, name, kind, signature, score, match}]`, best \
              first. `line` is that of the name, or of the match when `match` (the text of that \
              line) is not null. `confidence` is `high`, `medium` or `low`; `total` counts all \
              matches in the `symbol`, `path`, `text` and `regex` modes and is null in the others. The last \
              two give a result for each line, and 100 unless `limit` is given; \
              `suggestions: [{id, name, kind, path, line, end_line, signature}]` are near names \
              for one that is not defined. [Search and packs](search.md) explains the modes and \
              lists the values of `symbol_kind` and `language`.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| {
        let mut request = Request::from(arguments);
        if request.mode.is_by_line() && !arguments.is_sized() {
            request.limit = DEFAULT_LINES;
        }
        answer(find(context, &request))
    },
};

/// Whoever asks for lines wants them all, and this many fit a default answer.
const DEFAULT_LINES: usize = 100;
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
    #[serde(skip)]
    is_by_line: bool,
    #[serde(skip)]
    lacks_subject: bool,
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
    let spread = if everywhere.symbol_kind.is_some() { Spread::Definitions } else { Spread::Files };
    let mut all =
        ranked::rank(context, &query, request.mode, Quota { hits: request.limit, spread }, filter)?;

    warn_of_absent_words(context, &query, &mut all)?;
    let wants_vectors = matches!(request.mode, Mode::Concept | Mode::Hybrid)
        || (request.mode == Mode::Auto && query.shape.is_prose());
    for ranked in all.iter().filter(|_| wants_vectors) {
        if !has_vectors(ranked.context)? {
            ranked.context.warn(NO_VECTORS);
        }
    }
    let mut hits: Vec<_> = (0..all.len())
        .flat_map(|at| all[at].ranking.hits.iter().map(move |hit| (at, hit)))
        .collect();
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
    if total.is_none() && !context.is_about_all() {
        let graph = context.graph()?;
        let ids = hits.iter().map(|(_, hit)| graph.public_id(hit.symbol));
        almanac_memory::note_search(context, &request.query, ids);
    }
    let mut quoters: Vec<_> = all.iter().map(|ranked| Quoter::new(ranked.context)).collect();
    let rows = hits.into_iter().map(|(at, hit)| row(&all[at], hit, &mut quoters[at]));
    Ok(Results {
        results: rows.collect::<Result<_>>()?,
        is_by_line: request.mode.is_by_line(),
        confidence: all[0].ranking.confidence,
        lacks_subject: all[0].ranking.lacks_subject,
        total,
        nothing: Nothing::explain(&query, request.mode, &all)?,
    })
}

fn row(ranked: &Ranked, hit: &Hit, quoter: &mut Quoter) -> Result<Row> {
    let Ranked { alias, context, ranking, .. } = ranked;
    let graph = &context.graph()?;
    let file = graph.symbols.file.get(hit.symbol);
    let mut definition = Definition::of(graph, hit.symbol);
    let mut line = hit.line;
    // A file as a whole has no signature to show why it is here.
    if line.is_none() && definition.kind == SymbolKind::File {
        let source = context.source(file)?;
        line = LineMatcher::new(&ranking.terms).best((1..).zip(source.lines())).map(|it| it.0);
    }
    let mut matched = None;
    if let Some(line) = line.filter(|&line| line <= graph.files.lines.get(file)) {
        definition.line = line;
        matched = Some(clip(quoter.whole_line(file, line)?, MAX_MATCH).into_owned());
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
        .ok_or_else(|| one_of("symbol_kind", name, SymbolKind::NAMES).into())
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
        "kt" | "kts" => Some(Language::Kotlin),
        "sh" | "bash" => Some(Language::Shell),
        "proto" => Some(Language::Protobuf),
        "md" => Some(Language::Markdown),
        "rst" => Some(Language::ReStructuredText),
        name => Language::from_name(name),
    };
    language.ok_or_else(|| one_of("language", name, Language::NAMES).into())
}

impl Answer for Results {
    fn render(&self, page: &mut Page) {
        self.nothing.render(page);
        if self.lacks_subject && !self.results.is_empty() {
            page.caution("Nothing matches well. The nearest:").end();
        }
        if self.is_by_line {
            return self.render_lines(page);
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

impl Results {
    /// Each file's path once, and each definition's name once for a run of its lines.
    fn render_lines(&self, page: &mut Page) {
        for rows in self.results.chunk_by(|left, right| left.placed.repo == right.placed.repo) {
            for (path, mut rows) in by_file(rows, |row| &row.placed.definition.path) {
                rows.sort_by_key(|row| row.placed.definition.line);
                page.repo(rows[0].placed.repo.as_deref()).path(path).end();
                let mut last = None;
                for Row { placed: Placed { definition, .. }, matched, .. } in rows {
                    let name = name_in(&definition.id, path);
                    page.text("  ").line_number(definition.line);
                    if std::mem::replace(&mut last, name) != name {
                        page.text(" ").strong(name.unwrap_or("(top level)"));
                    }
                    page.text(": ").line(matched.as_deref().unwrap_or_default());
                }
            }
        }
    }
}
