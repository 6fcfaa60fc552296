//! `find_symbol_path`: the shortest chain of calls between two symbols, or of imports between two modules.

use almanac_format::graph::{FileId, Graph, SymbolId};
use anyhow::Result;
use serde::Serialize;

use crate::answer::{Answer, Outcome, Page, Quoter, answer, counted};
use crate::registry::{Effect, Set, Tool, parameters};
use crate::session::Context;
use crate::target::{Found, Target};
use crate::walk::{self, Direction, Link, Reach, Step, Via, imports};

pub const TOOL: Tool = Tool {
    name: "find_symbol_path",
    command: None,
    sets: &[Set::Graph],
    effect: Effect::Reads,
    description: "Find the shortest chain of calls from one symbol to another, or of imports between two files or folders.",
    returns: "\
`status`; `from`, `to`; `kind`, which is `calls` or `imports`; `found`; `reversed`, if only a chain from `to` to `from`
exists; `steps: [{from, to, path, line, code, via, guess}]`, where `path` and `line` are those of the call or import. A
chain that needs a guessed call is given only if no proved one exists. Chains of calls have at most 30 steps.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(find(context, &arguments.into())),
};

const MAX_CALLS: u32 = 30;

parameters! {
    struct Request {
        /// A symbol, file or folder
        from_symbol: String,
        to_symbol: String,
    }
}

#[derive(Default, Serialize)]
struct Chain {
    from: String,
    to: String,
    kind: &'static str,
    found: bool,
    reversed: bool,
    steps: Vec<Leg>,
}

#[derive(Serialize)]
struct Leg {
    from: String,
    to: String,
    path: String,
    line: u32,
    code: String,
    via: Option<Via>,
    guess: bool,
}

fn find(context: &Context, request: &Request) -> Result<Found<Chain>> {
    let targets = context.targets()?;
    let search = Search { context, graph: &targets.graph };
    let ends = targets.any(&request.from_symbol).and_then(|from| Ok((from, targets.any(&request.to_symbol)?)));
    Found::new(context, ends, |(from, to)| {
        let (steps, reversed) = match search.between(&from, &to)? {
            Some(steps) => (Some(steps), false),
            None => (search.between(&to, &from)?, true),
        };
        Ok(Chain {
            from: search.name(&from),
            to: search.name(&to),
            kind: if matches!((from, to), (Target::Place(_), Target::Place(_))) { "imports" } else { "calls" },
            found: steps.is_some(),
            reversed: reversed && steps.is_some(),
            steps: steps.unwrap_or_default(),
        })
    })
}

struct Search<'a> {
    context: &'a Context,
    graph: &'a Graph<'a>,
}

impl Search<'_> {
    fn name(&self, target: &Target) -> String {
        match target {
            Target::Symbol(symbol) => self.graph.public_id(*symbol),
            Target::Place(place) => place.path(self.graph).to_owned(),
        }
    }

    fn symbols(&self, target: &Target) -> Vec<SymbolId> {
        match target {
            Target::Symbol(symbol) => walk::seeds(self.graph, *symbol),
            Target::Place(place) => place.files().flat_map(|file| self.graph.symbols_in(file)).collect(),
        }
    }

    fn between(&self, from: &Target, to: &Target) -> Result<Option<Vec<Leg>>> {
        match (from, to) {
            _ if from == to => Ok(Some(Vec::new())),
            (Target::Place(from), Target::Place(to)) => self.imports(from.files().collect(), to.files().collect()),
            _ => self.calls(self.symbols(from), self.symbols(to)),
        }
    }

    fn calls(&self, mut from: Vec<SymbolId>, mut to: Vec<SymbolId>) -> Result<Option<Vec<Leg>>> {
        let graph = self.graph;
        // Where one end encloses the other, the question is about the rest of it.
        let (outer, inner) = if from.len() > to.len() { (&mut from, &to) } else { (&mut to, &from) };
        let inner: rustc_hash::FxHashSet<_> = inner.iter().collect();
        outer.retain(|symbol| !inner.contains(symbol));

        let links = |symbol| walk::links(graph, symbol, Direction::Callees);
        let shortest = |with_guesses: bool| {
            let believed = |link: Link| Link { is_guess: link.is_guess && !with_guesses, ..link };
            let reach = Reach::along(&from, MAX_CALLS, |symbol| links(symbol).into_iter().map(believed).collect());
            if reach.is_cut {
                self.context.warn("The search stopped at its size limit, so it may have missed a chain.");
            }
            let last = to.iter().filter_map(|&symbol| reach.step_to(symbol)).min_by_key(|step| step.depth)?;
            Some(reach.path_to(last.link.symbol))
        };
        let leg = |step: Step| {
            let is_proof = |it: &Link| (it.symbol, it.edge) == (step.link.symbol, step.link.edge) && !it.is_guess;
            let (from, to) = (graph.public_id(step.previous), graph.public_id(step.link.symbol));
            let leg = self.leg(from, to, step.link.edge)?;
            Ok(Leg { via: Some(step.link.via), guess: !links(step.previous).iter().any(is_proof), ..leg })
        };
        shortest(false).or_else(|| shortest(true)).map(|steps| steps.into_iter().map(leg).collect()).transpose()
    }

    fn imports(&self, from: Vec<FileId>, to: Vec<FileId>) -> Result<Option<Vec<Leg>>> {
        let module = |file| imports::module_of(self.graph, file);
        let wanted: rustc_hash::FxHashSet<_> = to.into_iter().map(module).collect();
        let hops = imports::reach(self.graph, &from, Direction::Callees);
        let last = hops.iter().find(|hop| wanted.contains(module(hop.file)));
        let before = |hop: &&imports::Hop| {
            hops.iter().find(|it| it.depth + 1 == hop.depth && module(it.file) == module(hop.previous))
        };
        let mut chain: Vec<_> = std::iter::successors(last, before).collect();
        chain.reverse();
        let legs = chain.iter().map(|hop| self.leg(module(hop.previous).into(), module(hop.file).into(), hop.edge));
        last.map(|_| legs.collect()).transpose()
    }

    fn leg(&self, from: String, to: String, edge: almanac_format::graph::EdgeId) -> Result<Leg> {
        let row = self.graph.edges.row(edge);
        let code = Quoter::new(self.context).line(self.graph.symbols.file.get(row.from), row.line)?;
        Ok(Leg {
            from,
            to,
            path: self.graph.path_of(row.from).to_owned(),
            line: row.line,
            code,
            via: None,
            guess: false,
        })
    }
}

impl Answer for Chain {
    fn render(&self, page: &mut Page) {
        let Self { from, to, kind, .. } = self;
        let steps = counted(self.steps.len(), "step");
        match (self.found, self.reversed) {
            (false, _) => return page.line(format_args!("No chain of {kind} between {from} and {to}, either way.")),
            (true, true) => page.line(format_args!("No chain of {kind} from {from} to {to}; the other way, {steps}:")),
            (true, false) => page.line(format_args!("A chain of {kind} in {steps}:")),
        }
        page.strong(self.steps.first().map_or(from, |first| &first.from)).end();
        for leg in &self.steps {
            page.text("  ").location(&leg.path, leg.line).text(": ").line(&leg.code);
            page.strong(&leg.to).dim(leg.via.map_or("", Via::mark)).dim(if leg.guess { " [guess]" } else { "" }).end();
        }
    }

    fn outcome(&self) -> Outcome {
        if self.found { Outcome::Answered } else { Outcome::Empty }
    }
}
