//! `find_symbol_path`: the shortest chain of calls between two symbols, or of imports between two
//! modules.

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::{Context, Quoter};
use almanac_engine::target::Target;
use almanac_engine::walk::{Direction, Link, Reach, Step, Via, imports};
use almanac_insight::network::{Located, Network, Node, RepoId};
use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::answer::{Answer, Found, Outcome, answer};
use crate::registry::{Effect, Set, Tool, parameters};
use crate::workspace::{Dependency, around};

pub(super) const TOOL: Tool = Tool {
    name: "find_symbol_path",
    command: None,
    sets: &[Set::Graph],
    effect: Effect::Reads,
    description: "Find the shortest chain of calls from one symbol to another, or of imports \
        between two files or folders.",
    returns: "\
`status`; `from`, `to`; `kind`, which is `calls` or `imports`; `found`; `reversed`, if only a chain from `to` to `from`
exists; `steps: [{from, to, path, line, code, via, guess}]`, where `path` and `line` are those of the call or import. A
chain that needs a guessed call is given only if no proved one exists. Chains of calls have at most 30 steps.

In a workspace a chain may cross repositories, and either end may be written `alias:name`. Then the answer also has
`from_repo` and `to_repo`, each step has `repo` and `to_repo`, and where no chain joins two repositories, `links` are those
between them, as for `org_dependencies`.",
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
struct Chain<'a> {
    from: String,
    to: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    from_repo: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to_repo: Option<&'a str>,
    kind: &'static str,
    found: bool,
    reversed: bool,
    steps: Vec<Leg<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    links: Vec<Dependency<'a>>,
}

#[derive(Serialize)]
struct Leg<'a> {
    from: String,
    to: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    repo: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to_repo: Option<&'a str>,
    path: String,
    line: u32,
    code: String,
    via: Option<Via>,
    guess: bool,
}

fn find<'a>(context: &'a Context, request: &Request) -> Result<Found<Chain<'a>>> {
    let network = &Network::of(context.members()?)?;
    let from = network.locate(&request.from_symbol)?;
    let to = network.locate(&request.to_symbol)?;
    Found::new(context, from.and_then(|from| Ok((from, to?))), |(from, to)| {
        let over_imports =
            matches!((&from.target, &to.target), (Target::Place(_), Target::Place(_)));
        let search = Search { context, network, over_imports };
        let (steps, reversed) = match search.between(&from, &to)? {
            Some(steps) => (Some(steps), false),
            None => (search.between(&to, &from)?, true),
        };
        let mut links = Vec::new();
        if steps.is_none() && from.repo != to.repo {
            links = around(network, vec![from.repo], &[Direction::Callees, Direction::Callers], 1);
            links.retain(|link| link.touches(network.alias(to.repo)));
        }
        if steps.is_none() {
            context.warn_of_any_outline()?;
        }
        Ok(Chain {
            from: from.name(network),
            to: to.name(network),
            from_repo: search.alias(from.repo),
            to_repo: search.alias(to.repo),
            kind: if over_imports { "imports" } else { "calls" },
            found: steps.is_some(),
            reversed: reversed && steps.is_some(),
            steps: steps.unwrap_or_default(),
            links,
        })
    })
}

struct Search<'s, 'a> {
    context: &'s Context,
    network: &'s Network<'a>,
    over_imports: bool,
}

impl<'a> Search<'_, 'a> {
    fn alias(&self, repo: RepoId) -> Option<&'a str> {
        (!self.network.members.is_lone()).then(|| self.network.alias(repo))
    }

    fn links(&self, node: Node) -> Vec<Link<Node>> {
        if self.over_imports {
            self.network.imports(node)
        } else {
            self.network.links(node, Direction::Callees)
        }
    }

    fn ends(&self, end: &Located) -> Vec<Node> {
        let graph = self.network.graph(end.repo);
        let mut nodes = end.nodes(self.network);
        nodes.retain(|node| !self.over_imports || graph.parent(node.symbol).is_none());
        nodes
    }

    fn between(&self, from: &Located, to: &Located) -> Result<Option<Vec<Leg<'a>>>> {
        if from == to {
            return Ok(Some(Vec::new()));
        }
        let mut from = self.ends(from);
        let mut to = self.ends(to);
        // Where one end encloses the other, the question is about the rest of it.
        let (outer, inner) =
            if from.len() > to.len() { (&mut from, &to) } else { (&mut to, &from) };
        let inner: FxHashSet<_> = inner.iter().collect();
        outer.retain(|node| !inner.contains(node));

        let shortest = |with_guesses: bool| {
            let believed =
                |link: Link<Node>| Link { is_guess: link.is_guess && !with_guesses, ..link };
            let max_steps = if self.over_imports { u32::MAX } else { MAX_CALLS };
            let reach = Reach::along(&from, max_steps, |node| {
                self.links(node).into_iter().map(believed).collect()
            });
            if reach.is_cut {
                self.context
                    .warn("The search stopped at its size limit, so it may have missed a chain.");
            }
            let last =
                to.iter().filter_map(|&node| reach.step_to(node)).min_by_key(|step| step.depth);
            if last.is_none() && reach.steps.iter().any(|step| step.depth == max_steps) {
                self.context
                    .warn(format!("Chains of more than {MAX_CALLS} calls were not followed."));
            }
            Some(reach.path_to(last?.link.symbol))
        };
        let steps = shortest(false).or_else(|| shortest(true));
        steps.map(|steps| steps.into_iter().map(|step| self.leg(step)).collect()).transpose()
    }

    fn leg(&self, Step { link, previous, .. }: Step<Node>) -> Result<Leg<'a>> {
        let name = |node: Node| match self.network.graph(node.repo) {
            graph if self.over_imports => {
                imports::module_of(graph, graph.symbols.file.get(node.symbol)).to_owned()
            }
            graph => graph.public_id(node.symbol),
        };
        let is_proof = |other: &Link<Node>| {
            (other.symbol, other.edge) == (link.symbol, link.edge) && !other.is_guess
        };
        let repo = self.network.repo(previous.repo);
        let row = repo.graph.edges.row(link.edge);
        Ok(Leg {
            from: name(previous),
            to: name(link.symbol),
            repo: self.alias(previous.repo),
            to_repo: self.alias(link.symbol.repo),
            path: repo.graph.path_of(row.from).to_owned(),
            line: row.line,
            code: Quoter::new(repo.member.context)
                .line(repo.graph.symbols.file.get(row.from), row.line)?,
            via: (!self.over_imports).then_some(link.via),
            guess: !self.links(previous).iter().any(is_proof),
        })
    }
}

impl Answer for Chain<'_> {
    fn render(&self, page: &mut Page) {
        let Self { from, to, kind, .. } = self;
        let steps = counted(self.steps.len(), "step");
        match (self.found, self.reversed) {
            (false, _) => {
                page.line(format_args!("No chain of {kind} between {from} and {to}, either way."));
                return self
                    .links
                    .iter()
                    .for_each(|link| link.write(page.text("Their repositories are linked: ")));
            }
            (true, true) => page.line(format_args!(
                "No chain of {kind} from {from} to {to}; the other way, {steps}:"
            )),
            (true, false) => page.line(format_args!("A chain of {kind} in {steps}:")),
        }
        let (repo, start) =
            self.steps.first().map_or((self.from_repo, from), |first| (first.repo, &first.from));
        page.repo(repo).strong(start).end();
        for leg in &self.steps {
            page.text("  ").location(&leg.path, leg.line).text(": ").line(&leg.code);
            page.repo(leg.to_repo).strong(&leg.to).dim(leg.via.map_or("", Via::mark));
            page.dim(if leg.guess { " [guess]" } else { "" }).end();
        }
    }

    fn outcome(&self) -> Outcome {
        if self.found { Outcome::Answered } else { Outcome::Empty }
    }
}
