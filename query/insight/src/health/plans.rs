//! Turns a function's markers into one concrete step: what to extract, merge, move or group.

use almanac_engine::phrase::{clip, counted, listed};
use almanac_engine::place::Site;
use almanac_format::graph::{Graph, SymbolId, SymbolKind};
use almanac_format::paths::prefix_of;
use almanac_memory::Triage;
use anyhow::Result;
use serde::Serialize;

use super::FunctionHealth;
use super::blocks::{self, Block};
use super::markers::{Measure, Twins};
use crate::Evidence;
use crate::dependencies::needed;
use crate::triage::{self, triaged};

/// A block with fewer of both would leave its function much as it was.
const WORTHWHILE_BRANCHES: usize = 3;
const WORTHWHILE_LINES: usize = 15;
const EXTRACT: &str = "extract";
pub(super) const ACTIONS: [&str; 4] = [EXTRACT, "merge", "move", "group"];
const MAX_QUOTE: usize = 60;
const MAX_TWINS_NAMED: usize = 3;

#[derive(Serialize)]
pub struct Plan {
    /// The action, a colon and the function's id, so it survives edits elsewhere.
    pub id: String,
    pub action: &'static str,
    pub symbol: String,
    pub path: String,
    /// The lines to extract, merge or move, or those of the signature.
    pub line: u32,
    pub end_line: u32,
    pub step: String,
    /// Those to update or to test again.
    pub callers: Vec<Site>,
    pub triage: Option<Triage>,
    #[serde(skip)]
    pub function: SymbolId,
    /// The function, and for a merge its twins.
    #[serde(skip)]
    pub affects: Vec<SymbolId>,
}

impl Plan {
    /// Whether it leaves the callers as they are.
    pub fn stays_within_its_function(&self) -> bool {
        self.action == EXTRACT
    }
}

triaged!(Plan);

/// A plan before it is tied to its function.
struct Draft {
    action: &'static str,
    lines: (u32, u32),
    step: String,
    /// The functions whose callers it affects.
    affects: Vec<SymbolId>,
}

/// At most one plan for each of the first `limit` functions.
pub(super) fn draw_up(
    evidence: &Evidence,
    twins: &Twins,
    functions: &[FunctionHealth],
    limit: usize,
) -> Result<Vec<Plan>> {
    let graph = &evidence.graph;
    let mut plans = Vec::new();
    let mut covered = Vec::new();
    for function in functions.iter().take(limit) {
        let Some(draft) =
            draft(evidence, twins, function)?.filter(|_| !covered.contains(&function.symbol))
        else {
            continue;
        };
        let mut callers: Vec<_> =
            draft.affects.iter().flat_map(|&symbol| evidence.callers(symbol)).collect();
        callers.sort_by_key(|&(caller, _)| evidence.is_test(caller));
        plans.push(Plan {
            id: format!("{}:{}", draft.action, function.site.id),
            action: draft.action,
            symbol: function.site.id.clone(),
            path: function.site.path.clone(),
            line: draft.lines.0,
            end_line: draft.lines.1,
            step: draft.step,
            triage: None,
            function: function.symbol,
            affects: draft.affects.clone(),
            callers: callers
                .into_iter()
                .map(|(caller, line)| Site::at(graph, caller, line))
                .collect(),
        });
        covered.extend(draft.affects);
    }
    triage::apply(evidence.context, &mut plans, "plan");
    Ok(plans)
}

fn draft(evidence: &Evidence, twins: &Twins, function: &FunctionHealth) -> Result<Option<Draft>> {
    let graph = &evidence.graph;
    let symbol = function.symbol;
    let has = |measure| function.markers.iter().any(|marker| marker.name == measure);
    if has(Measure::Duplication) {
        return Ok(Some(merge(graph, symbol, twins.group(graph, symbol))));
    }
    let is_tangled = has(Measure::Complexity) || has(Measure::Nesting) || has(Measure::Length);
    let extraction = if is_tangled { extract(evidence, symbol)? } else { None };
    Ok(extraction
        .or_else(|| relocate(graph, symbol))
        .or_else(|| has(Measure::Parameters).then(|| group(graph, symbol))))
}

fn whole(graph: &Graph, symbol: SymbolId) -> (u32, u32) {
    (graph.symbols.line.get(symbol), graph.symbols.end_line.get(symbol))
}

fn merge(graph: &Graph, symbol: SymbolId, group: &[SymbolId]) -> Draft {
    let others = group.iter().filter(|&&twin| twin != symbol).map(|&twin| {
        let (line, end_line) = whole(graph, twin);
        format!("{}:{line}-{end_line}", graph.path_of(twin))
    });
    let step =
        format!("merge with {}: only names and literals differ", listed(others, MAX_TWINS_NAMED));
    Draft { action: "merge", lines: whole(graph, symbol), step, affects: group.to_vec() }
}

fn extract(evidence: &Evidence, symbol: SymbolId) -> Result<Option<Draft>> {
    let symbols = &evidence.graph.symbols;
    let source = evidence.context.source(symbols.file.get(symbol))?;
    let before = symbols.signature_end_line.get(symbol);
    let body: Vec<_> =
        source.lines().take(symbols.end_line.get(symbol) as usize).skip(before as usize).collect();
    let is_worthwhile = |block: &Block| {
        block.branches >= WORTHWHILE_BRANCHES || block.lines.len() >= WORTHWHILE_LINES
    };
    Ok(blocks::best(&body).filter(is_worthwhile).map(|block| {
        let opening = clip(body[block.lines.start].trim(), MAX_QUOTE);
        let branches = counted(block.branches, "branch");
        let exit = if block.returns { ", returns early" } else { "" };
        Draft {
            action: EXTRACT,
            lines: (before + 1 + block.lines.start as u32, before + block.lines.end as u32),
            step: format!("extract `{opening}` ({branches}{exit})"),
            affects: vec![symbol],
        }
    }))
}

/// For a function that needs nothing of its own file, and that one other file of its folder alone
/// uses.
fn relocate(graph: &Graph, symbol: SymbolId) -> Option<Draft> {
    let files = graph.symbols.file;
    let home = graph.symbols.file.get(symbol);
    let mut users = graph.incoming(symbol).map(|edge| files.get(graph.edges.from.get(edge)));
    let user = users.next().filter(|&first| first != home && users.all(|other| other == first))?;
    let needs_home = graph
        .outgoing(symbol)
        .filter_map(|edge| needed(graph, edge))
        .any(|it| files.get(it) == home);
    let from = graph.files.path.get(home);
    let to = graph.files.path.get(user);
    let is_free = graph.symbols.kind.get(symbol) == SymbolKind::Function
        && !graph.symbols.exported.get(symbol);
    (is_free && !needs_home && prefix_of(from) == prefix_of(to)).then(|| Draft {
        action: "move",
        lines: whole(graph, symbol),
        step: format!("move to {to}, the only file that uses it"),
        affects: vec![symbol],
    })
}

fn group(graph: &Graph, symbol: SymbolId) -> Draft {
    Draft {
        action: "group",
        lines: (graph.symbols.line.get(symbol), graph.symbols.signature_end_line.get(symbol)),
        step: format!(
            "move its {} parameters into one options type",
            graph.symbols.parameters.get(symbol)
        ),
        affects: vec![symbol],
    }
}
