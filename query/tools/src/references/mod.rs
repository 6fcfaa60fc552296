//! `find_references`: every line that uses a symbol or holds its name, the surest first.

mod text;

use almanac_engine::place::{LineOwners, Site};
use almanac_engine::references::{self, Certainty, Kind, Reference, Wanted};
use almanac_engine::session::{Context, Quoter};
use almanac_engine::target::{Miss, Targets};
use almanac_engine::{BadCall, walk};
use almanac_format::graph::{FileId, Graph, SymbolId};
use almanac_format::terms::is_identifier_char;
use almanac_memory::{self as memory, Note};
use anyhow::Result;
use serde::Serialize;

use crate::answer::{Found, answer};
use crate::memory::MAX_ASIDES;
use crate::registry::{Effect, Set, Tool, one_of, parameters};

pub(crate) const TOOL: Tool = Tool {
    name: "find_references",
    command: Some("refs"),
    sets: &[Set::Core],
    effect: Effect::Reads,
    description: "List every use of a function, type, field or constant. Then possible uses, and \
        mentions in strings, comments and docs. Replaces grep -w.",
    returns: "\
`status`; `symbol: {id, path, line}`; `references: [{path, line, id, kind, confidence, code}]`, one for each line, by
`confidence` and with product code first. `id` is the enclosing symbol. `confidence` is `resolved`, `possible`, `mention`
or, only with `all`, `other`: a definition, or a use of something else that has the name. `kind` is `call`, `jsx`, `write`,
`read`, `value`, `inheritance`, `type`, `import`, `http`, `override`, `definition` or `code`, and for a mention `string`,
`template`, `config`, `comment`, `doc` or `text`.

`total` counts the references before `limit`, which is 200, or 100,000 with `all`. `totals: {resolved, possible, mention, other}` counts all lines by confidence.
`complete` is false if something that was not read may hold more. With `all`, every line that `git grep -w` finds in the
indexed files is there. A name that nothing defines still gets its lines, and so with `all` does one that several do.
`memories` are those about the symbol, as `recall` gives them.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(find(context, &arguments.into())),
};

/// Their line numbers fit a default answer.
const DEFAULT_LIMIT: usize = 200;
const MAX_LIMIT: usize = 100_000;

parameters! {
    struct Request {
        /// A name, Class.member or id
        symbol: String,
        /// call, read, write, type, import, string...
        kind: Option<String>,
        /// Also other symbols of that name
        all: bool = false,
        path: Option<String>,
        limit: Option<usize> [1..=MAX_LIMIT],
    }
}

#[derive(Default, Serialize)]
struct References {
    symbol: Option<Site>,
    references: Vec<Row>,
    total: usize,
    totals: Totals,
    complete: bool,
    memories: Vec<Note>,
    #[serde(skip)]
    name: String,
    /// What the lines were narrowed to, in words.
    #[serde(skip)]
    narrowing: String,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    site: Site,
    kind: Kind,
    confidence: Certainty,
    code: String,
}

#[derive(Default, Serialize)]
struct Totals {
    resolved: usize,
    possible: usize,
    mention: usize,
    other: usize,
}

fn find(context: &Context, request: &Request) -> Result<Found<References>> {
    let targets = context.targets()?;
    let graph = &targets.graph;
    match target(&targets, request) {
        Ok(symbol) => Found::new(context, Ok::<_, Miss>(symbol), |symbol| {
            let found = list(context, request, graph.symbols.name.get(symbol), &[symbol])?;
            Ok(References { symbol: Some(Site::of(graph, symbol)), ..found })
        }),
        Err(miss) => {
            let name = request.symbol.trim().trim_end_matches("()");
            let is_word = name.chars().all(|it| is_identifier_char(it) || "$-".contains(it));
            let lines = match miss.is_ambiguous() {
                true if request.all && is_word => {
                    list(context, request, name, &targets.matches(name))?
                }
                false if is_word => list(context, request, name, &[])?,
                _ => References::default(),
            };
            Ok(Found::missed(context, miss, lines))
        }
    }
}

/// `path` narrows the lines, and chooses among definitions only if there are several.
fn target(targets: &Targets, request: &Request) -> Result<SymbolId, Miss> {
    targets.symbol(&request.symbol, None).or_else(|miss| match &request.path {
        Some(path) if miss.is_ambiguous() => {
            targets.symbol(&request.symbol, Some(path)).or(Err(miss))
        }
        _ => Err(miss),
    })
}

fn list(
    context: &Context,
    request: &Request,
    name: &str,
    symbols: &[SymbolId],
) -> Result<References> {
    let targets = context.targets()?;
    let graph = &targets.graph;
    let kind = request.kind.as_deref().map(kind).transpose()?;
    let files: Vec<_> = match &request.path {
        Some(path) => targets.selection(path)?.files().to_vec(),
        None => graph.files.ids().collect(),
    };
    let wanted = Wanted { name, symbols, kind, is_exhaustive: request.all };
    let references::References { mut lines, texts } = references::find(context, &wanted, &files)?;
    let count = |certainty| lines.iter().filter(|it| it.certainty == certainty).count();
    let totals = Totals {
        resolved: count(Certainty::Resolved),
        possible: count(Certainty::Possible),
        mention: count(Certainty::Mention),
        other: count(Certainty::Other),
    };
    lines.retain(|line| request.all || line.certainty != Certainty::Other);
    let total = lines.len();
    lines.sort_by_cached_key(|line| (line.certainty, remoteness(graph, line.file)));
    let limit = request.limit.unwrap_or(if request.all { MAX_LIMIT } else { DEFAULT_LIMIT });
    context.cut(&mut lines, limit, "lines", "raise limit, or narrow with kind or path");

    let mut quoter = Quoter::with_texts(context, texts);
    let mut rows = Vec::new();
    for in_file in lines.chunk_by(|left, right| left.file == right.file) {
        let owners = LineOwners::of(graph, in_file[0].file);
        for &Reference { file, line, certainty, kind } in in_file {
            let site = Site::at(graph, owners.get(line), line);
            rows.push(Row { site, kind, confidence: certainty, code: quoter.line(file, line)? });
        }
    }
    let of_kind = kind.map(|kind| format!(" of kind {kind}"));
    let in_path = request.path.as_ref().map(|path| format!(" in {path}"));
    Ok(References {
        symbol: None,
        references: rows,
        total,
        totals,
        complete: context.artifact()?.manifest().references && context.blind_note(None)?.is_none(),
        memories: memory::concerning(context, symbols, MAX_ASIDES),
        name: name.to_owned(),
        narrowing: of_kind.into_iter().chain(in_path).collect(),
    })
}

fn kind(name: &str) -> Result<Kind, BadCall> {
    Kind::from_name(name.trim()).ok_or_else(|| one_of("kind", name, Kind::NAMES))
}

fn remoteness(graph: &Graph, file: FileId) -> Option<(bool, bool)> {
    graph.file_symbol(file).map(|symbol| walk::remoteness(graph, symbol))
}
