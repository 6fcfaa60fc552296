//! `get_execution_flows`: where execution starts, and what it calls from there.

use std::cmp::Reverse;

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::place::Site;
use almanac_engine::session::Context;
use almanac_engine::target::{Miss, Targets};
use almanac_engine::walk::{self, Direction, EntryPoint, Link, Reach, Step, Via};
use almanac_format::graph::{Graph, Role, SymbolId};
use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::answer::{Answer, Found, Outcome, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "get_execution_flows",
    command: None,
    sets: &[Set::Graph],
    effect: Effect::Reads,
    description: "Trace what runs from an entry point, in call order. Without `entry`, lists the \
        main functions, route handlers and registered tasks, with the start of each trace.",
    returns: "\
`status`; `total`, the number of entry points; `flows: [{id, path, line, reason, steps, total, beyond}]`. `steps: [{id,
path, line, depth, via}]` is the call tree in order, with each symbol once; `total` counts the symbols within the depth,
and `beyond` says whether calls go deeper. Dispatch is followed where product code has just one implementation.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(flows(context, &arguments.into())),
};

/// In a list of entry points, each gets at least this many of the limit's lines.
const STEPS_PER_ENTRY: usize = 6;

parameters! {
    struct Request {
        /// A symbol, or a route such as "GET /users"
        entry: Option<String>,
        depth: u32 [1..=10] = 3,
        /// The most steps
        limit: usize [1..=100_000] = 70,
    }
}

#[derive(Default, Serialize)]
struct Flows {
    flows: Vec<Flow>,
    total: usize,
}

#[derive(Serialize)]
struct Flow {
    #[serde(flatten)]
    site: Site,
    reason: String,
    steps: Vec<Call>,
    total: usize,
    beyond: bool,
}

#[derive(Serialize)]
struct Call {
    #[serde(flatten)]
    site: Site,
    depth: u32,
    via: Via,
}

fn flows(context: &Context, request: &Request) -> Result<Found<Flows>> {
    let targets = context.targets()?;
    let graph = &targets.graph;
    Found::new(context, entries(&targets, request.entry.as_deref()), |mut entries| {
        context.warn_of_any_outline()?;
        let total = entries.len();
        entries.sort_by_cached_key(|entry| {
            let is_example =
                graph.files.role.get(graph.symbols.file.get(entry.symbol)) == Role::Example;
            let obscurity = entry.is_program.then(|| walk::obscurity(graph.path_of(entry.symbol)));
            (
                is_example,
                !entry.is_program,
                obscurity,
                Reverse(trace(graph, entry.symbol, request.depth).steps.len()),
            )
        });
        context.cut(
            &mut entries,
            request.limit.div_ceil(STEPS_PER_ENTRY),
            "entry points",
            "raise limit for more",
        );
        let room = request.limit / entries.len().max(1);
        Ok(Flows {
            flows: entries
                .into_iter()
                .map(|it| flow(context, graph, it, request.depth, room))
                .collect(),
            total,
        })
    })
}

fn entries(targets: &Targets, wanted: Option<&str>) -> Result<Vec<EntryPoint>, Miss> {
    let graph = &targets.graph;
    let Some(wanted) = wanted.map(str::trim) else { return Ok(walk::entry_points(graph)) };
    let (method, path) =
        wanted.split_once(' ').map_or((None, wanted), |(method, path)| (Some(method), path));
    let routes = graph.routes.ids().map(|route| graph.routes.row(route));
    let routes = routes.filter(|it| {
        it.path == path && method.is_none_or(|method| method.eq_ignore_ascii_case(it.method))
    });
    let handlers: Vec<_> = routes.map(|route| EntryPoint::of_route(&route)).collect();
    if !handlers.is_empty() {
        return Ok(handlers);
    }
    Ok(vec![EntryPoint {
        symbol: targets.symbol(wanted, None)?,
        reason: String::new(),
        is_program: false,
    }])
}

fn trace(graph: &Graph, entry: SymbolId, depth: u32) -> Reach {
    Reach::along(&[entry], depth, |symbol| {
        let mut links = walk::links(graph, symbol, Direction::Callees);
        links.retain(|link| link.via != Via::Dispatch || !graph.symbols.test.get(link.symbol));
        let mut implementations = FxHashMap::<_, usize>::default();
        links
            .iter()
            .filter(|it| it.via == Via::Dispatch)
            .for_each(|it| *implementations.entry(it.edge).or_default() += 1);
        links.retain(|link: &Link| link.via != Via::Dispatch || implementations[&link.edge] == 1);
        links.sort_by_key(|link| link.edge);
        links
    })
}

fn flow(context: &Context, graph: &Graph, entry: EntryPoint, depth: u32, room: usize) -> Flow {
    let reach = trace(graph, entry.symbol, depth + 1);
    let total = reach.steps.partition_point(|step| step.depth <= depth);
    if total > room {
        context.mark_truncated();
    }
    // The steps are breadth first, so a cut takes the deepest.
    let mut children = FxHashMap::<_, Vec<&Step>>::default();
    reach.steps[..total.min(room)]
        .iter()
        .rev()
        .for_each(|step| children.entry(step.previous).or_default().push(step));
    let mut pending = children.remove(&entry.symbol).unwrap_or_default();
    let mut steps = Vec::new();
    while let Some(step) = pending.pop() {
        steps.push(Call {
            site: Site::of(graph, step.link.symbol),
            depth: step.depth,
            via: step.link.via,
        });
        pending.extend(children.remove(&step.link.symbol).unwrap_or_default());
    }
    Flow {
        site: Site::of(graph, entry.symbol),
        reason: entry.reason,
        steps,
        total,
        beyond: reach.steps.len() > total,
    }
}

impl Answer for Flows {
    fn render(&self, page: &mut Page) {
        if self.flows.is_empty() {
            page.line(
                "No main function, route or registered task in the product's code. Name any \
                       function as entry.",
            );
        }
        for flow in &self.flows {
            flow.site.write(page.gap());
            page.line(if flow.reason.is_empty() {
                String::new()
            } else {
                format!(" ({})", flow.reason)
            });
            for call in &flow.steps {
                call.site
                    .write(page.text("  ".repeat(call.depth as usize)))
                    .dim(call.via.mark())
                    .end();
            }
            let remedy = if self.flows.len() > 1 { "name it as entry" } else { "raise limit" };
            if flow.steps.len() < flow.total {
                page.dim(format_args!(
                    "  {} of {}; {remedy} for more",
                    flow.steps.len(),
                    counted(flow.total, "step")
                ))
                .end();
            } else if flow.beyond {
                page.dim("  calls go on beyond this depth").end();
            } else if flow.steps.is_empty() {
                page.dim("  no resolved calls").end();
            }
        }
    }

    fn outcome(&self) -> Outcome {
        if self.flows.is_empty() { Outcome::Empty } else { Outcome::Answered }
    }
}
