//! `get_blast_radius`: `impact` over the calls and requests between repositories too.

use almanac_engine::BadCall;
use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::place::{Site, by_file};
use almanac_engine::session::{Context, Quoter};
use almanac_engine::walk::{Direction, Reach, Step, Via};
use almanac_format::graph::{EdgeId, EdgeKind};
use almanac_insight::network::{Located, Network, Node, RepoId};
use almanac_insight::tally;
use anyhow::{Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::dependencies::{Dependency, around};
use crate::answer::{Answer, Found, Outcome, answer};
use crate::registry::{Effect, Set, Tool, choice, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "get_blast_radius",
    command: None,
    sets: &[Set::Workspace],
    effect: Effect::Reads,
    description: "Show what may break in every repository if symbols or files change. Follows \
        calls and HTTP requests across repositories.",
    returns: "\
`status`; `targets: [{repo, id}]`; `depth`. `affected`, `possible: [{repo, id, path, line, depth, direction, via, through,
through_repo, test, code}]` are as for `impact`: product code first, and of that, other repositories first. `uses: [{repo, id,
path, line, kind}]` are the base classes, references and imports by which other repositories name a target without calling
it. `total`, `possible_total` and `uses_total` count before `limit`, and `repos: [{repo, affected}]` splits `total`. `links`
are as for `org_dependencies`, from the targets' repositories.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(blast_radius(context, &arguments.into())),
};

/// Guesses and other uses get this share of the limit each.
const SIDE_SHARE: usize = 4;
/// `org_dependencies` has the rest.
const MAX_LINKS_SHOWN: usize = 8;

almanac_format::vocabulary! {
    enum Way {
        Callers = 0 as "callers",
        Callees = 1 as "callees",
        Both = 2 as "both",
    }
}

choice!(Way);

parameters! {
    struct Request {
        /// Symbols, files or folders; alias:name for one in another repository, and alias: for all
        /// of it
        targets: Vec<String>,
        direction: Way = "callers",
        depth: u32 [1..=10] = 3,
        limit: usize [1..=100_000] = 50,
    }
}

#[derive(Default, Serialize)]
struct Radius<'a> {
    targets: Vec<Named<'a>>,
    depth: u32,
    affected: Vec<Affected<'a>>,
    total: usize,
    repos: Vec<Share<'a>>,
    possible: Vec<Affected<'a>>,
    possible_total: usize,
    uses: Vec<Use<'a>>,
    uses_total: usize,
    links: Vec<Dependency<'a>>,
}

#[derive(Serialize)]
struct Named<'a> {
    repo: &'a str,
    id: String,
}

#[derive(Serialize)]
struct Share<'a> {
    repo: &'a str,
    affected: usize,
}

#[derive(Serialize)]
struct Affected<'a> {
    repo: &'a str,
    #[serde(flatten)]
    site: Site,
    depth: u32,
    direction: Direction,
    via: Via,
    through: String,
    through_repo: &'a str,
    test: bool,
    code: Option<String>,
}

#[derive(Serialize)]
struct Use<'a> {
    repo: &'a str,
    #[serde(flatten)]
    site: Site,
    kind: EdgeKind,
}

type Hop = (Step<Node>, Direction);

fn blast_radius<'a>(context: &'a Context, request: &Request) -> Result<Found<Radius<'a>>> {
    ensure!(
        !request.targets.is_empty(),
        BadCall("get_blast_radius needs `targets` (symbols, files or folders)".into())
    );
    let network = Network::of(context.members()?)?;
    let targets = request
        .targets
        .iter()
        .map(|text| network.locate(text))
        .collect::<Result<Result<Vec<_>, _>>>()?;
    Found::new(context, targets, |targets| {
        Survey { context, network: &network, request, targets }.describe()
    })
}

struct Survey<'s, 'a> {
    context: &'s Context,
    network: &'s Network<'a>,
    request: &'s Request,
    targets: Vec<Located>,
}

impl<'a> Survey<'_, 'a> {
    fn describe(&self) -> Result<Radius<'a>> {
        let network = self.network;
        let &Request { depth, limit, .. } = self.request;
        let directions: &[_] = match self.request.direction {
            Way::Callers => &[Direction::Callers],
            Way::Callees => &[Direction::Callees],
            Way::Both => &[Direction::Callers, Direction::Callees],
        };
        let seeds: Vec<_> = self.targets.iter().flat_map(|target| target.nodes(network)).collect();
        let (steps, guesses) = self.walk(&seeds, directions);
        let uses =
            if directions.contains(&Direction::Callers) { self.uses(&seeds) } else { Vec::new() };
        let side_limit = limit.div_ceil(SIDE_SHARE);
        if steps.len() > limit || guesses.len().max(uses.len()) > side_limit {
            self.context.mark_truncated();
        }
        let name =
            |target: &Located| Named { repo: network.alias(target.repo), id: target.name(network) };
        let shares = tally(steps.iter().map(|(step, _)| network.alias(step.link.symbol.repo)));
        let as_use = |&(node, edge, kind): &(Node, EdgeId, EdgeKind)| Use {
            repo: network.alias(node.repo),
            site: self.site(node, edge),
            kind,
        };
        Ok(Radius {
            targets: self.targets.iter().map(name).collect(),
            depth,
            affected: self.rows(&steps[..steps.len().min(limit)])?,
            total: steps.len(),
            repos: shares.into_iter().map(|(repo, affected)| Share { repo, affected }).collect(),
            possible: self.rows(&guesses[..guesses.len().min(side_limit)])?,
            possible_total: guesses.len(),
            uses: uses.iter().take(side_limit).map(as_use).collect(),
            uses_total: uses.len(),
            links: around(
                network,
                self.targets.iter().map(|target| target.repo).collect(),
                directions,
                depth,
            ),
        })
    }

    /// What is reached, and what only a guess leads to.
    fn walk(&self, seeds: &[Node], directions: &[Direction]) -> (Vec<Hop>, Vec<Hop>) {
        let mut steps = Vec::new();
        let mut guesses = Vec::new();
        for &direction in directions {
            let reach =
                Reach::along(seeds, self.request.depth, |node| self.network.links(node, direction));
            if reach.is_cut {
                self.context
                    .warn("The walk stopped at its size limit, so the counts are lower bounds.");
                self.context.mark_truncated();
            }
            let mut seen = FxHashSet::default();
            let is_news = |step: &&Step<Node>| {
                reach.step_to(step.link.symbol).is_none() && seen.insert(step.link.symbol)
            };
            guesses.extend(reach.guesses.iter().filter(is_news).map(|&step| (step, direction)));
            steps.extend(reach.steps.iter().map(|&step| (step, direction)));
        }
        // A limit must not hide what `impact` cannot show, so other repositories go before the
        // targets' own.
        let order = |(step, _): &Hop| {
            let node = step.link.symbol;
            (
                self.is_test(node),
                self.targets.iter().any(|target| target.repo == node.repo),
                step.depth,
                node,
            )
        };
        steps.sort_by_cached_key(order);
        guesses.sort_by_cached_key(order);
        (steps, guesses)
    }

    fn uses(&self, seeds: &[Node]) -> Vec<(Node, EdgeId, EdgeKind)> {
        let crossings =
            seeds.iter().flat_map(|&seed| self.network.crossings(seed, Direction::Callers));
        let uses = crossings
            .filter(|it| !it.is_guess && !matches!(it.kind, EdgeKind::Call | EdgeKind::Http));
        let mut uses: Vec<_> =
            uses.map(|crossing| (crossing.from, crossing.edge, crossing.kind)).collect();
        uses.sort_by_key(|&(node, edge, kind)| {
            (self.is_test(node), kind != EdgeKind::Inherit, node, kind, edge)
        });
        uses.dedup_by_key(|&mut (node, _, kind)| (node, kind));
        uses
    }

    fn is_test(&self, node: Node) -> bool {
        self.network.graph(node.repo).symbols.test.get(node.symbol)
    }

    fn site(&self, node: Node, edge: EdgeId) -> Site {
        let graph = self.network.graph(node.repo);
        Site::at(graph, node.symbol, graph.edges.line.get(edge))
    }

    fn rows(&self, hops: &[Hop]) -> Result<Vec<Affected<'a>>> {
        let network = self.network;
        let mut quoters = FxHashMap::<RepoId, Quoter>::default();
        let row = |&(Step { link, previous, depth }, direction): &Hop| {
            let node = link.symbol;
            let is_caller = direction == Direction::Callers;
            let repo = network.repo(node.repo);
            let site = if is_caller {
                self.site(node, link.edge)
            } else {
                Site::of(&repo.graph, node.symbol)
            };
            let quoter =
                quoters.entry(node.repo).or_insert_with(|| Quoter::new(repo.member.context));
            let is_quoted = is_caller && (depth == 1 || previous.repo != node.repo);
            Ok(Affected {
                code: is_quoted
                    .then(|| quoter.line(repo.graph.symbols.file.get(node.symbol), site.line))
                    .transpose()?,
                repo: repo.member.alias,
                site,
                depth,
                direction,
                via: link.via,
                through: network.public_id(previous),
                through_repo: network.alias(previous.repo),
                test: self.is_test(node),
            })
        };
        hops.iter().map(row).collect()
    }
}

impl Answer for Radius<'_> {
    fn render(&self, page: &mut Page) {
        self.targets
            .iter()
            .for_each(|target| page.repo(Some(target.repo)).strong(&target.id).end());
        let shares: Vec<_> =
            self.repos.iter().map(|it| format!("{} in {}", it.affected, it.repo)).collect();
        let shares =
            almanac_engine::session::workspace::enumerated(shares.iter().map(String::as_str));
        let shares = if self.total == 0 { "no resolved call or request" } else { &shares };
        page.line(format_args!("Within {}: {shares}", counted(self.depth as usize, "hop")));
        if page.list("Affected", self.affected.len(), self.total) {
            write_affected(page, &self.affected);
        }
        if page.list("Possible, by a guess", self.possible.len(), self.possible_total) {
            write_affected(page, &self.possible);
        }
        if page.list("Other uses in other repositories", self.uses.len(), self.uses_total) {
            for Use { repo, site, kind } in &self.uses {
                site.write(page.repo(Some(repo))).dim(format_args!(" ({kind})")).end();
            }
        }
        if !self.links.is_empty() {
            page.heading(format_args!("Linked repositories ({})", self.links.len()));
            self.links.iter().take(MAX_LINKS_SHOWN).for_each(|link| link.write(page));
        }
        if self.links.len() > MAX_LINKS_SHOWN {
            page.dim("org_dependencies has the rest.").end();
        }
    }

    fn outcome(&self) -> Outcome {
        if self.total + self.possible_total + self.uses_total == 0 {
            Outcome::Empty
        } else {
            Outcome::Answered
        }
    }
}

fn write_affected(page: &mut Page, rows: &[Affected]) {
    for (repo, in_repo) in by_file(rows, |row| row.repo) {
        for (path, in_file) in by_file(in_repo, |row| &row.site.path) {
            page.repo(Some(repo)).path(path).end();
            in_file.into_iter().for_each(|row| row.write(page));
        }
    }
}

impl Affected<'_> {
    fn write(&self, page: &mut Page) {
        page.text("  ")
            .line_number(self.site.line)
            .text(" ")
            .strong(self.site.name())
            .dim(self.via.mark());
        let is_caller = self.direction == Direction::Callers;
        if self.depth > 1 || !is_caller {
            let through = self.through.split_once("::").map_or(&*self.through, |(_, name)| name);
            let repo = if self.through_repo == self.repo {
                String::new()
            } else {
                format!("{}:", self.through_repo)
            };
            let relation = if is_caller { "calls" } else { "from" };
            page.dim(format_args!(" (hop {}, {relation} {repo}{through})", self.depth));
        }
        match &self.code {
            Some(code) => page.text(": ").line(code),
            None => page.end(),
        }
    }
}
