//! Which repositories depend on which, and on what evidence.

use std::collections::BTreeMap;

use almanac_format::graph::EdgeKind;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Network, RepoId};
use crate::manifests::{Ecosystem, Manifest};

/// Why one repository depends on another.
#[derive(Clone, Default, Serialize)]
pub struct Relation {
    /// The other's packages that its manifests require.
    pub packages: Vec<String>,
    pub imports: usize,
    /// Calls, base classes and other uses of the other's definitions.
    pub uses: usize,
    /// HTTP requests that match the other's routes.
    pub requests: usize,
    /// Imports, uses and requests that may as well mean something else.
    pub guesses: usize,
    /// What `link_repos` was told.
    pub relationship: Option<String>,
}

/// The dependencies that someone wrote down, by the dependent and what it depends on.
#[derive(Default)]
pub(super) struct Stated(BTreeMap<(RepoId, RepoId), Relation>);

impl Stated {
    pub(super) fn of(network: &Network) -> Self {
        let manifests = || {
            network.ids().flat_map(|id| network.repo(id).manifests.iter().map(move |it| (id, it)))
        };
        let mut publishers = FxHashMap::<_, Vec<_>>::default();
        for (repo, manifest) in
            manifests().filter(|(_, manifest)| !manifest.declared.name.is_empty())
        {
            publishers.entry(key(manifest, &manifest.declared.name)).or_default().push(repo);
        }
        let mut stated = BTreeMap::<_, Relation>::new();
        for (repo, manifest) in manifests() {
            for package in manifest.declared.needs() {
                // A repository's own package of that name is the one that is meant.
                let others =
                    publishers.get(&key(manifest, package)).filter(|repos| !repos.contains(&repo));
                for &other in others.into_iter().flatten() {
                    let packages = &mut stated.entry((repo, other)).or_default().packages;
                    let is_new = !packages.iter().any(|known| known == package);
                    packages.extend(is_new.then(|| package.to_owned()));
                }
            }
        }
        for link in &network.members.workspace.links {
            if let Some(ends) = network.named(&link.from).zip(network.named(&link.to)) {
                stated.entry(ends).or_default().relationship = Some(link.relationship.clone());
            }
        }
        Self(stated)
    }

    /// Keeps the candidates in repositories that `user` was linked to, or else that it requires.
    /// Returns whether there were any; if not, all stay.
    pub(super) fn narrow<T>(
        &self,
        user: RepoId,
        candidates: &mut Vec<T>,
        repo_of: impl Fn(&T) -> RepoId,
    ) -> bool {
        let weight = |candidate: &T| {
            self.0.get(&(user, repo_of(candidate))).map(|it| it.relationship.is_some())
        };
        let best = candidates.iter().map(weight).max().flatten();
        candidates.retain(|candidate| weight(candidate) == best);
        best.is_some()
    }
}

/// Registries take several spellings of a name for the same package.
fn key(manifest: &Manifest, package: &str) -> (Ecosystem, String) {
    match manifest.ecosystem {
        Ecosystem::Python => (Ecosystem::Python, package.to_lowercase().replace(['-', '.'], "_")),
        Ecosystem::Rust => (Ecosystem::Rust, package.replace('-', "_")),
        ecosystem => (ecosystem, package.to_owned()),
    }
}

impl Network<'_> {
    /// By the dependent and what it depends on.
    pub fn relations(&self) -> BTreeMap<(RepoId, RepoId), Relation> {
        let mut relations = self.stated.0.clone();
        for crossing in &self.crossings {
            let relation = relations.entry((crossing.from.repo, crossing.to.repo)).or_default();
            *match crossing.kind {
                _ if crossing.is_guess => &mut relation.guesses,
                EdgeKind::Import | EdgeKind::ReExport => &mut relation.imports,
                EdgeKind::Http => &mut relation.requests,
                _ => &mut relation.uses,
            } += 1;
        }
        relations
    }
}

impl Relation {
    /// Whether there is more to it than guesses.
    pub fn is_certain(&self) -> bool {
        !self.packages.is_empty()
            || self.relationship.is_some()
            || self.imports + self.uses + self.requests > 0
    }
}
