//! `org_dependencies`

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::Context;
use almanac_engine::walk::Direction;
use almanac_insight::network::{Network, Relation, RepoId};
use anyhow::Result;
use serde::Serialize;

use crate::answer::{Answer, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "org_dependencies",
    command: None,
    sets: &[Set::Workspace],
    effect: Effect::Reads,
    description: "Show which repositories this one depends on and which depend on it. repo=all: \
        every link.",
    returns: "\
`repo`, which is null for all; `links: [{from, to, depth, packages, imports, uses, requests, guesses, relationship}]`, nearest
first, where `from` depends on `to`. `packages` are those of `to` that a manifest of `from` requires; `imports`, `uses` and
`requests` count the places in the code; `guesses` counts those that may mean something else; `relationship` is from
`link_repos`. The walk does not go on from a link that is only guessed.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(survey(context, &arguments.into())),
};

parameters! {
    struct Request {
        depth: u32 [1..=20] = 2,
    }
}

#[derive(Serialize)]
struct Dependencies<'a> {
    repo: Option<&'a str>,
    links: Vec<Dependency<'a>>,
}

#[derive(Serialize)]
pub struct Dependency<'a> {
    from: &'a str,
    to: &'a str,
    depth: u32,
    #[serde(flatten)]
    relation: Relation,
}

fn survey<'a>(context: &'a Context, request: &Request) -> Result<Dependencies<'a>> {
    let members = context.members()?;
    let network = Network::of(members)?;
    let repo = members.first.map(|position| members.workspace.repos[position].alias.as_str());
    let links = match repo {
        None => around(&network, network.ids().collect(), &[Direction::Callees], 1),
        Some(alias) => {
            let start = network.named(alias).into_iter().collect();
            around(&network, start, &[Direction::Callees, Direction::Callers], request.depth)
        }
    };
    Ok(Dependencies { repo, links })
}

/// The links that lead away from some repositories in each direction, nearest first.
pub fn around<'a>(
    network: &Network<'a>,
    start: Vec<RepoId>,
    directions: &[Direction],
    max_depth: u32,
) -> Vec<Dependency<'a>> {
    let mut unseen = network.relations();
    let mut links = Vec::new();
    let mut frontier: Vec<_> =
        start.iter().flat_map(|&repo| directions.iter().map(move |&way| (repo, way))).collect();
    for depth in 1..=max_depth {
        let mut next = Vec::new();
        for (repo, direction) in frontier {
            let near_and_far =
                |(from, to)| if direction == Direction::Callees { (from, to) } else { (to, from) };
            for ((from, to), relation) in
                unseen.extract_if(.., |&ends, _| near_and_far(ends).0 == repo)
            {
                next.extend(
                    relation.is_certain().then_some((near_and_far((from, to)).1, direction)),
                );
                links.push(Dependency {
                    from: network.alias(from),
                    to: network.alias(to),
                    depth,
                    relation,
                });
            }
        }
        frontier = next;
    }
    links
}

impl Dependency<'_> {
    pub fn touches(&self, alias: &str) -> bool {
        self.from == alias || self.to == alias
    }

    pub fn write(&self, page: &mut Page) {
        let Relation { packages, imports, uses, requests, guesses, relationship } = &self.relation;
        let required = (!packages.is_empty()).then(|| format!("requires {}", packages.join(", ")));
        let counts =
            [(imports, "import"), (uses, "use"), (requests, "HTTP request"), (guesses, "guess")];
        let counts = counts
            .into_iter()
            .filter(|(count, _)| **count > 0)
            .map(|(count, noun)| counted(*count, noun));
        let linked =
            relationship.as_ref().map(|relationship| format!("linked as \"{relationship}\""));
        let evidence: Vec<_> = required.into_iter().chain(counts).chain(linked).collect();
        page.strong(self.from).text(" -> ").strong(self.to).text(": ").text(evidence.join("; "));
        if self.depth > 1 {
            page.dim(format_args!(" (hop {})", self.depth));
        }
        page.end();
    }
}

impl Answer for Dependencies<'_> {
    fn render(&self, page: &mut Page) {
        if self.links.is_empty() {
            let ends = self.repo.map_or("any two repositories".to_owned(), |repo| {
                format!("{repo} and another repository")
            });
            page.line(format_args!(
                "No manifest, import or HTTP request links {ends}; link_repos records a link."
            ));
        }
        self.links.iter().for_each(|link| link.write(page));
    }
}
