//! Finds what a user's argument names, in whichever repository it is.

use almanac_engine::target::{Miss, Target, Targets};
use almanac_engine::walk;
use almanac_format::graph::Graph;
use anyhow::{Result, bail};

use super::{Network, Node, RepoId};

#[derive(Clone, PartialEq)]
pub struct Located {
    pub repo: RepoId,
    pub target: Target,
}

impl Network<'_> {
    /// `alias:name` looks in that repository. Any other name is looked for in the call's own, and
    /// then in all others.
    pub fn locate(&self, text: &str) -> Result<Result<Located, Miss>> {
        let workspace = &self.members.workspace;
        let prefixed = text
            .trim()
            .split_once(':')
            .filter(|(_, rest)| !rest.starts_with(':') && !self.members.is_lone());
        if let Some((position, rest)) =
            prefixed.and_then(|(alias, rest)| Some((workspace.position(alias).ok()?, rest)))
        {
            let alias = &workspace.repos[position].alias;
            let Some(repo) = self.named(alias) else {
                bail!("{alias}: {}", self.members.problem(position).unwrap_or_default());
            };
            return Ok(self.locate_in(repo, if rest.is_empty() { "." } else { rest }));
        }
        let is_first = |&repo: &RepoId| self.members.first == Some(self.repo(repo).member.position);
        let (first, others): (Vec<_>, Vec<_>) = self.ids().partition(is_first);
        let mut misses = Vec::new();
        for repos in [first, others] {
            let outcomes = repos.into_iter().map(|repo| (repo, self.locate_in(repo, text)));
            let (mut found, absent): (Vec<_>, Vec<_>) = outcomes.partition(|(_, outcome)| {
                outcome.as_ref().map_or_else(Miss::is_ambiguous, |_| true)
            });
            misses.extend(absent.into_iter().filter_map(|(_, outcome)| outcome.err()));
            match found.len() {
                0 => {}
                1 => return Ok(found.remove(0).1),
                _ => {
                    return Ok(Err(Miss::several_repos(
                        text,
                        found.iter().map(|it| self.rival(text, it)).collect(),
                    )));
                }
            }
        }
        Ok(Err(if self.members.is_lone() {
            misses.remove(0)
        } else {
            Miss::in_no_repo(text, misses)
        }))
    }

    fn locate_in(&self, repo: RepoId, text: &str) -> Result<Located, Miss> {
        let targets =
            Targets { graph: *self.graph(repo), root: self.repo(repo).member.context.root() };
        let located = targets.any(text).map(|target| Located { repo, target });
        located.map_err(
            |miss| if self.members.is_lone() { miss } else { miss.in_repo(self.alias(repo)) },
        )
    }

    /// What to ask for to get this one of several repositories' matches.
    fn rival(&self, text: &str, (repo, outcome): &(RepoId, Result<Located, Miss>)) -> String {
        let name = outcome.as_ref().map_or_else(|_| text.to_owned(), |located| located.name(self));
        format!("{}:{name}", self.alias(*repo))
    }
}

impl Located {
    /// Its id or path.
    pub fn name(&self, network: &Network) -> String {
        match &self.target {
            Target::Symbol(symbol) => network.graph(self.repo).public_id(*symbol),
            Target::Place(place) => place.path(network.graph(self.repo)).to_owned(),
        }
    }

    /// The symbols that a question about it is about.
    pub fn nodes(&self, network: &Network) -> Vec<Node> {
        let graph: &Graph = network.graph(self.repo);
        let symbols = match &self.target {
            Target::Symbol(symbol) => walk::seeds(graph, *symbol),
            Target::Place(place) => place.files().flat_map(|file| graph.symbols_in(file)).collect(),
        };
        symbols.into_iter().map(|symbol| Node { repo: self.repo, symbol }).collect()
    }
}
