//! `lookup_symbol`: one definition and its nearest neighbours.

mod text;

use almanac_engine::place::{Definition, Site};
use almanac_engine::session::{Context, Quoter};
use almanac_engine::source_line::lines;
use almanac_engine::walk::{self, Direction, Link, Via, imports};
use almanac_format::graph::{Confidence, EdgeId, EdgeKind, Graph, Language, SymbolId, SymbolKind};
use almanac_memory::{self as memory, Note};
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::answer::{Found, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub const TOOL: Tool = Tool {
    name: "lookup_symbol",
    command: Some("lookup"),
    sets: &[Set::Core],
    effect: Effect::Reads,
    description: "Show a definition with its docs, members, callers and callees. Lists \
        candidates if several match.",
    returns: "\
`status`; `symbol: {id, name, kind, path, line, end_line, signature, start_line, doc, decorators, bases, dynamic, body}`,
where `body` is null unless asked for and starts at `start_line` (for `file:line` in a long definition it is the lines around), and `dynamic` says how the symbol is reached without a
call; `members`, `fields: [{id, name, kind, path, line, end_line, signature}]`; in C and C++, `declarations` or `definitions: [{id, path, line}]`; `implements`, `implemented_by: [{id, path, line}]`
for bases, interfaces and overrides.

`callers`, `possible_callers`, `references: [{id, path, line, lines, via, possible, code}]` have one entry for each symbol that uses
this one: `lines` are its uses, `line` is the first and `code` is that line's text. `references` are uses other than calls,
and for a file its importers. `possible` marks a guess. `callees: [{id, path, line, call_line, via}]` point at the callee's definition.
`totals: {members, fields, implemented_by, callers, possible_callers, references, callees, unresolved}` count before `limit`;
`unresolved` counts calls of this name whose target is unknown, for what has no callers and for methods outside Go and Rust.
`memories` are those about the symbol, its members or what encloses it, as `recall` gives them.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(lookup(context, &arguments.into())),
};

parameters! {
    struct Request {
        /// name, Class.method, file:name, file:line or an id (path::Class.method)
        symbol: String,
        /// Folder, file or glob
        path: Option<String>,
        /// Include the source
        body: bool = false,
        /// For each list
        limit: usize [1..=10_000] = 15,
    }
}

/// A member takes a short line, and a class's interface is only useful whole.
const MEMBERS_PER_CALLER: usize = 4;
/// The closest few; `recall` has the rest.
const MAX_MEMORIES: usize = 3;
/// The body for `file:line` is this many lines to either side, unless a function that is no longer
/// than [`LONGEST_FUNCTION`] holds the line.
const LINES_AROUND: u32 = 20;
const LONGEST_FUNCTION: u32 = 150;

#[derive(Default, Serialize)]
struct Lookup {
    symbol: Option<Details>,
    members: Vec<Definition>,
    fields: Vec<Definition>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    declarations: Vec<Site>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    definitions: Vec<Site>,
    implements: Vec<Site>,
    implemented_by: Vec<Site>,
    callers: Vec<Use>,
    possible_callers: Vec<Use>,
    references: Vec<Use>,
    callees: Vec<Callee>,
    totals: Totals,
    memories: Vec<Note>,
}

#[derive(Serialize)]
struct Details {
    #[serde(flatten)]
    definition: Definition,
    start_line: u32,
    doc: String,
    decorators: Vec<String>,
    bases: Vec<String>,
    dynamic: Option<String>,
    body: Option<String>,
}

#[derive(Serialize)]
struct Use {
    #[serde(flatten)]
    site: Site,
    lines: Vec<u32>,
    via: Option<Via>,
    possible: bool,
    code: String,
}

#[derive(Serialize)]
struct Callee {
    #[serde(flatten)]
    site: Site,
    call_line: u32,
    via: Via,
}

#[derive(Default, Serialize, serde::Deserialize)]
pub struct Totals {
    pub members: usize,
    pub fields: usize,
    pub implemented_by: usize,
    pub callers: usize,
    pub possible_callers: usize,
    pub references: usize,
    pub callees: usize,
    pub unresolved: usize,
}

fn lookup(context: &Context, request: &Request) -> Result<Found<Lookup>> {
    let targets = context.targets()?;
    let target = targets.symbol(&request.symbol, request.path.as_deref());
    context.warn_of_guesses(
        &targets.graph,
        target.iter().map(|&symbol| targets.graph.symbols.file.get(symbol)),
    );
    Found::new(context, target, |symbol| {
        Neighbours::of(&targets.graph, symbol).describe(context, request)
    })
}

/// One symbol that uses another, with its uses in source order.
struct User {
    symbol: SymbolId,
    via: Option<Via>,
    edges: Vec<EdgeId>,
}

/// All that is known around a symbol, before any limit.
struct Neighbours<'g> {
    graph: &'g Graph<'g>,
    symbol: SymbolId,
    members: Vec<SymbolId>,
    implemented_by: Vec<SymbolId>,
    callers: Vec<User>,
    possible_callers: Vec<User>,
    references: Vec<User>,
    callees: Vec<Link>,
}

const SUBTYPING: &[EdgeKind] = &[EdgeKind::Inherit, EdgeKind::Implement, EdgeKind::Override];

impl<'g> Neighbours<'g> {
    fn of(graph: &'g Graph<'g>, symbol: SymbolId) -> Self {
        let calls = walk::links(graph, symbol, Direction::Callers);
        // A call may lead to one definition for sure, and to another system's perhaps.
        let site = |link: &Link| (link.symbol, graph.edges.line.get(link.edge));
        let sure: FxHashSet<_> = calls.iter().filter(|link| !link.is_guess).map(site).collect();
        let callers = |is_guess: bool| {
            let links = calls.iter().filter(|link| link.is_guess == is_guess);
            let links = links.filter(|link| !is_guess || !sure.contains(&site(link)));
            users(graph, links.map(|link| (link.edge, Some(link.via))))
        };
        let mut members: Vec<_> = graph.members(symbol).collect();
        members.retain(|&it| {
            walk::declarations(graph, it).iter().all(|&it| graph.parent(it) != Some(symbol))
        });
        members.sort_by_key(|&member| {
            (graph.symbols.test.get(member), !graph.symbols.exported.get(member))
        });
        let mut implemented_by = ends(walk::related(graph, symbol, SUBTYPING, Direction::Callers));
        implemented_by.sort_by_key(|&other| walk::remoteness(graph, other));
        Self {
            graph,
            symbol,
            members,
            implemented_by,
            callers: callers(false),
            possible_callers: callers(true),
            references: users(
                graph,
                references(graph, symbol).into_iter().map(|edge| (edge, None)),
            ),
            callees: callees(graph, symbol),
        }
    }

    fn describe(self, context: &Context, request: &Request) -> Result<Lookup> {
        let graph = self.graph;
        let limit = request.limit;
        memory::note_lookup(context, &graph.public_id(self.symbol));
        let mut quoter = Quoter::new(context);
        let mut uses = |users: &[User], limit| -> Result<Vec<Use>> {
            first(context, users, limit).map(|user| user.describe(graph, &mut quoter)).collect()
        };
        // Guesses and other uses get what room the callers leave, since they are what matters when
        // those are few.
        let spare = limit.saturating_sub(self.callers.len()).max(limit.div_ceil(3));
        let mut members: Vec<_> =
            first(context, &self.members, limit * MEMBERS_PER_CALLER).collect();
        members.sort_unstable();
        let fields: Vec<_> = graph.parts_of(self.symbol).collect();
        let implements = ends(walk::related(graph, self.symbol, SUBTYPING, Direction::Callees));
        let sites = |symbols: Vec<_>| {
            first(context, &symbols, limit).map(|&it| Site::of(graph, it)).collect()
        };
        Ok(Lookup {
            declarations: sites(walk::declarations(graph, self.symbol)),
            definitions: sites(walk::definitions(graph, self.symbol)),
            symbol: Some(details(context, graph, self.symbol, request)?),
            members: members.into_iter().map(|&member| Definition::of(graph, member)).collect(),
            fields: first(context, &fields, limit * MEMBERS_PER_CALLER)
                .map(|&it| Definition::of(graph, it))
                .collect(),
            implements: implements.into_iter().map(|other| Site::of(graph, other)).collect(),
            implemented_by: first(context, &self.implemented_by, limit)
                .map(|&it| Site::of(graph, it))
                .collect(),
            callers: uses(&self.callers, limit)?,
            possible_callers: uses(&self.possible_callers, spare)?,
            references: uses(&self.references, spare)?,
            callees: first(context, &self.callees, limit * 2)
                .map(|link| callee(graph, link))
                .collect(),
            totals: self.totals(),
            memories: memory::concerning(context, &[self.symbol], MAX_MEMORIES),
        })
    }

    fn totals(&self) -> Totals {
        // Finding these reads a whole column. That is worth it to qualify "no callers", and where
        // receivers have no types.
        let symbol = self.graph.symbols.row(self.symbol);
        let is_untyped =
            !matches!(self.graph.files.language.get(symbol.file), Language::Go | Language::Rust);
        let is_doubtful = symbol.kind.is_callable() && self.callers.is_empty()
            || symbol.kind == SymbolKind::Method && is_untyped;
        let unresolved = is_doubtful
            .then(|| walk::unresolved_calls(self.graph, self.symbol, Direction::Callers));
        Totals {
            members: self.members.len(),
            fields: self.graph.parts_of(self.symbol).len(),
            implemented_by: self.implemented_by.len(),
            callers: self.callers.len(),
            possible_callers: self.possible_callers.len(),
            references: self.references.len(),
            callees: self.callees.len(),
            unresolved: unresolved.map_or(0, |calls| calls.len()),
        }
    }
}

fn first<'a, T>(
    context: &Context,
    items: &'a [T],
    limit: usize,
) -> impl Iterator<Item = &'a T> + use<'a, T> {
    if items.len() > limit {
        context.mark_truncated();
    }
    items.iter().take(limit)
}

fn ends(related: Vec<(SymbolId, EdgeId)>) -> Vec<SymbolId> {
    let mut ends: Vec<_> = related.into_iter().map(|(symbol, _)| symbol).collect();
    ends.dedup();
    ends
}

fn details(
    context: &Context,
    graph: &Graph,
    symbol: SymbolId,
    request: &Request,
) -> Result<Details> {
    let row = graph.symbols.row(symbol);
    let source = request.body.then(|| context.source(row.file)).transpose()?;
    let mut shown = row.start_line..=row.end_line;
    let longest = if row.kind.is_callable() { LONGEST_FUNCTION } else { 2 * LINES_AROUND };
    if let Some(line) = asked_line(&request.symbol).filter(|line| shown.contains(line))
        && request.body
        && row.end_line - row.start_line > longest
    {
        shown = line.saturating_sub(LINES_AROUND).max(row.start_line)
            ..=(line + LINES_AROUND).min(row.end_line);
        let id = graph.public_id(symbol);
        context.warn(format!("Showing the lines around {line}; look up {id} for all of it."));
        context.mark_truncated();
    }
    // What a function is for mostly stands above its prototype.
    let declared =
        walk::declarations(graph, symbol).into_iter().map(|it| graph.symbols.doc.get(it));
    let doc = [row.doc].into_iter().chain(declared).find(|doc| !doc.is_empty());
    Ok(Details {
        definition: Definition::of(graph, symbol),
        start_line: *shown.start(),
        doc: doc.unwrap_or_default().to_owned(),
        decorators: row.decorators.lines().map(str::to_owned).collect(),
        bases: row.bases.lines().map(str::to_owned).collect(),
        dynamic: (!row.dynamic.is_empty()).then(|| row.dynamic.to_owned()),
        body: source.map(|source| lines(&source, *shown.start(), *shown.end()).to_owned()),
    })
}

/// Of `file:line` or `file:line:column`.
fn asked_line(symbol: &str) -> Option<u32> {
    symbol.trim().split(':').skip(1).find_map(|part| part.parse().ok())
}

fn references(graph: &Graph, symbol: SymbolId) -> Vec<EdgeId> {
    if graph.symbols.kind.get(symbol) == SymbolKind::File {
        return imports::importers(graph, graph.symbols.file.get(symbol))
            .into_iter()
            .map(|(_, edge)| edge)
            .collect();
    }
    let all = [symbol].into_iter().chain(walk::definitions(graph, symbol));
    all.flat_map(|it| walk::other_uses(graph, it)).collect()
}

/// In the order of their first calls. A declaration stands for its implementations here.
fn callees(graph: &Graph, symbol: SymbolId) -> Vec<Link> {
    let mut seen = FxHashSet::default();
    let mut links = walk::links(graph, symbol, Direction::Callees);
    links.retain(|link| {
        !link.is_guess
            && graph.edges.to.get(link.edge) == Some(link.symbol)
            && seen.insert(link.symbol)
    });
    links
}

fn callee(graph: &Graph, link: &Link) -> Callee {
    Callee {
        site: Site::of(graph, link.symbol),
        call_line: graph.edges.line.get(link.edge),
        via: link.via,
    }
}

/// Product code first, and plain calls before dispatch.
fn users(graph: &Graph, uses: impl Iterator<Item = (EdgeId, Option<Via>)>) -> Vec<User> {
    let mut by_symbol = FxHashMap::default();
    for (edge, via) in uses {
        let symbol = graph.edges.from.get(edge);
        by_symbol
            .entry(symbol)
            .or_insert_with(|| User { symbol, via, edges: Vec::new() })
            .edges
            .push(edge);
    }
    let mut users: Vec<User> = by_symbol.into_values().collect();
    users.sort_by_cached_key(|user| (walk::remoteness(graph, user.symbol), user.via, user.symbol));
    users
}

impl User {
    fn describe(&self, graph: &Graph, quoter: &mut Quoter) -> Result<Use> {
        let mut lines: Vec<_> = self.edges.iter().map(|&edge| graph.edges.line.get(edge)).collect();
        lines.sort_unstable();
        lines.dedup();
        let line = lines.first().copied().unwrap_or_default();
        let code = quoter.line(graph.symbols.file.get(self.symbol), line)?;
        let possible =
            self.edges.iter().all(|&it| graph.edges.confidence.get(it) != Confidence::Resolved);
        Ok(Use { site: Site::at(graph, self.symbol, line), lines, via: self.via, possible, code })
    }
}
