//! The members' graphs as one. Each artifact says what it needs from outside and what it offers,
//! and the two are joined when a call asks, so no repository is built again because another has
//! changed.

mod imports;
mod locate;
mod relations;
mod requests;

use almanac_engine::parallel::in_parallel;
use almanac_engine::session::workspace::{Member, Members};
use almanac_engine::walk::{self, Direction, Link, Via};
use almanac_format::graph::{EdgeId, EdgeKind, Graph, SymbolId};
use anyhow::Result;
pub use locate::Located;
pub use relations::Relation;
use rustc_hash::FxHashMap;

use crate::Evidence;
use crate::manifests::{self, Manifest};

/// With more candidates than this, a list of them all is noise.
const MAX_GUESSES: usize = 4;

/// A position among the network's repositories.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RepoId(usize);

/// A symbol of any repository.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    pub repo: RepoId,
    pub symbol: SymbolId,
}

/// An edge that has no target in its own repository, and the target that another one has for it.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub from: Node,
    pub to: Node,
    /// In the repository of `from`.
    pub edge: EdgeId,
    pub kind: EdgeKind,
    pub is_guess: bool,
}

/// A member whose artifact is open.
pub struct Repo<'a> {
    pub member: Member<'a>,
    pub graph: Graph<'a>,
    manifests: Vec<Manifest>,
}

pub struct Network<'a> {
    pub members: &'a Members,
    repos: Vec<Repo<'a>>,
    /// What manifests and `link_repos` say.
    stated: relations::Stated,
    crossings: Vec<Crossing>,
    /// The positions of the crossings that start or end at each node.
    by_end: FxHashMap<Node, Vec<usize>>,
}

impl<'a> Network<'a> {
    pub fn of(members: &'a Members) -> Result<Self> {
        let has_others = members.workspace.repos.len() > 1;
        let opened = members.each(|member| {
            let evidence = Evidence::open_quietly(member.context)?;
            Ok((evidence.graph, if has_others { manifests::all(&evidence)? } else { Vec::new() }))
        })?;
        let repos = opened
            .into_iter()
            .map(|(member, (graph, manifests))| Repo { member, graph, manifests })
            .collect();
        let (stated, crossings, by_end) = Default::default();
        let mut network = Self { members, repos, stated, crossings, by_end };
        if has_others {
            network.stated = relations::Stated::of(&network);
            network.crossings = network.find_crossings();
        }
        for (position, crossing) in network.crossings.iter().enumerate() {
            [crossing.from, crossing.to]
                .into_iter()
                .for_each(|end| network.by_end.entry(end).or_default().push(position));
        }
        Ok(network)
    }

    fn find_crossings(&self) -> Vec<Crossing> {
        let modules = imports::Modules::of(self);
        let routes = requests::Routes::of(self);
        let leaving = |position| {
            [modules.crossings(RepoId(position)), routes.crossings(RepoId(position))].concat()
        };
        in_parallel(self.repos.len(), leaving).concat()
    }

    pub fn ids(&self) -> impl Iterator<Item = RepoId> + use<> {
        (0..self.repos.len()).map(RepoId)
    }

    pub fn repo(&self, id: RepoId) -> &Repo<'a> {
        &self.repos[id.0]
    }

    pub fn graph(&self, id: RepoId) -> &Graph<'a> {
        &self.repo(id).graph
    }

    pub fn alias(&self, id: RepoId) -> &'a str {
        self.repo(id).member.alias
    }

    /// `None` for a member that was left out.
    pub fn named(&self, alias: &str) -> Option<RepoId> {
        self.ids().find(|&id| self.alias(id) == alias)
    }

    pub fn public_id(&self, node: Node) -> String {
        self.graph(node.repo).public_id(node.symbol)
    }

    /// The crossings into a node (towards `Callers`) or out of it.
    pub fn crossings(&self, node: Node, direction: Direction) -> impl Iterator<Item = &Crossing> {
        let touching =
            self.by_end.get(&node).into_iter().flatten().map(|&position| &self.crossings[position]);
        touching.filter(move |crossing| (crossing.to == node) == (direction == Direction::Callers))
    }

    /// [`walk::links`], and the calls and requests between repositories. A link's edge is in the
    /// caller's repository.
    pub fn links(&self, node: Node, direction: Direction) -> Vec<Link<Node>> {
        let graph = self.graph(node.repo);
        let local = walk::links(graph, node.symbol, direction).into_iter();
        let mut links: Vec<_> =
            local.map(|link| link.leading_to(Node { symbol: link.symbol, ..node })).collect();
        if self.crossings.is_empty() {
            return links;
        }
        match direction {
            Direction::Callers => {
                for name in walk::called_as(graph, node.symbol) {
                    let crossings = self.crossings(Node { symbol: name.symbol, ..node }, direction);
                    links.extend(
                        crossings.filter_map(|crossing| crossing.link(crossing.from, name)),
                    );
                }
            }
            Direction::Callees => {
                for crossing in self.crossings(node, direction) {
                    let run =
                        walk::run_by_calling(self.graph(crossing.to.repo), crossing.to.symbol)
                            .into_iter();
                    links.extend(run.filter_map(|it| {
                        crossing.link(Node { symbol: it.symbol, ..crossing.to }, it)
                    }));
                }
            }
        }
        links
    }

    /// From a file's own symbol to those of the files that it imports. Go imports all files of a
    /// package at once.
    pub fn imports(&self, file: Node) -> Vec<Link<Node>> {
        let graph = self.graph(file.repo);
        let local = walk::imports::imported(graph, graph.symbols.file.get(file.symbol)).into_iter();
        let local = local.map(|(target, edge)| (file.repo, target, edge, false));
        let foreign = self
            .crossings(file, Direction::Callees)
            .filter(|it| walk::imports::KINDS.contains(&it.kind));
        let foreign = foreign.map(|&Crossing { to, edge, is_guess, .. }| {
            (to.repo, self.graph(to.repo).symbols.file.get(to.symbol), edge, is_guess)
        });
        let links = local.chain(foreign).flat_map(|(repo, target, edge, is_guess)| {
            let graph = self.graph(repo);
            let files = walk::imports::unit(graph, target)
                .into_iter()
                .filter_map(|file| graph.file_symbol(file));
            files.map(move |symbol| Link {
                symbol: Node { repo, symbol },
                edge,
                via: Via::Call,
                is_guess,
            })
        });
        links.collect()
    }
}

impl Crossing {
    fn link(&self, symbol: Node, callee: walk::Callee) -> Option<Link<Node>> {
        let via = match self.kind {
            EdgeKind::Call => callee.via,
            EdgeKind::Http if callee.via == Via::Call => Via::Http,
            _ => return None,
        };
        Some(Link { symbol, edge: self.edge, via, is_guess: self.is_guess || callee.is_guess })
    }
}
