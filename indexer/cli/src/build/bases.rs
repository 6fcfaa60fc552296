//! Earlier artifacts, from which a build takes what it need not work out again.

use std::path::{Path, PathBuf};

use almanac_format::Artifact;
use almanac_format::decode::ContentHash;
use almanac_format::frames::Frames;
use almanac_format::graph::{FileRow, Graph};
use almanac_format::manifest::Manifest;
use almanac_host::layout;
use anyhow::{Result, ensure};

use super::files::{CARRIERS, File};
use super::{EXTRACTOR, Request};
use crate::git::Git;
use crate::select::ENCODING_PROBLEM;

/// Verified artifacts, the preferred one first.
pub(super) struct Bases {
    artifacts: Vec<Artifact>,
    /// Whether the last is the one that the build replaces.
    has_replaced: bool,
}

impl Bases {
    /// A base that cannot be used costs time and changes no answer, so it only gets a warning.
    pub(super) fn open(
        request: &Request,
        replaced: &Path,
        git: Option<&Git>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        // The artifact that is replaced was built here or checked in full when it was pulled, and
        // every edit pays for its check.
        let mut open = |path: &Path, verify: fn(&Artifact) -> almanac_format::Result<()>| {
            let verified = Artifact::open(path).and_then(|base| verify(&base).map(|()| base));
            verified
                .inspect(|base| {
                    let same_extractor = base.manifest().extractor == EXTRACTOR;
                    tracing::info!(?path, same_extractor, "base");
                })
                .map_err(|error| {
                    warnings.push(format!("{} is not reused: {error}", path.display()))
                })
                .ok()
        };
        let mut bases = Self { artifacts: Vec::new(), has_replaced: false };
        for path in &request.base {
            ensure!(
                path.exists(),
                "there is no base at {}; mend the path or leave out --base",
                path.display()
            );
            bases.artifacts.extend(open(path, Artifact::verify));
        }
        if !request.clean && replaced.metadata().is_ok_and(|file| file.len() > 0) {
            let replaced = open(replaced, Artifact::verify_structure);
            bases.has_replaced = replaced.is_some();
            bases.artifacts.extend(replaced);
        }
        if !request.clean && bases.artifacts.is_empty() {
            bases.artifacts.extend(
                git.and_then(main_checkout_index)
                    .and_then(|path| open(&path, Artifact::verify_structure)),
            );
        }
        Ok(bases)
    }

    /// The base for history, the word table and search, which shards do not hold.
    pub(super) fn primary(&self) -> Option<&Artifact> {
        self.artifacts.iter().find(|base| base.manifest().shard.is_none())
    }

    /// The base whose coverage stays, if the build is given none.
    pub(super) fn measured(&self) -> Option<&Artifact> {
        self.artifacts.iter().find(|base| base.manifest().coverage.is_some())
    }

    /// The base whose exact edges stay, if the build is given no SCIP index.
    pub(super) fn compiled(&self) -> Option<&Artifact> {
        self.artifacts.iter().find(|base| base.manifest().scip.is_some())
    }

    pub(super) fn cache(&self) -> Cache<'_> {
        let same_extractor =
            self.artifacts.iter().filter(|base| base.manifest().extractor == EXTRACTOR);
        Cache(
            same_extractor
                .filter_map(|base| {
                    Some((base.graph().ok()?, base.sources().ok()?, base.facts().ok()??))
                })
                .collect(),
        )
    }

    pub(super) fn replaced(&self) -> Option<&Artifact> {
        self.artifacts.last().filter(|_| self.has_replaced)
    }
}

/// Whether an artifact holds the same commit and the same files as a build that has read them.
pub(super) fn is_current(artifact: &Artifact, manifest: &Manifest, files: &[File]) -> bool {
    let (Ok(graph), Ok(sources), Ok(Some(facts))) =
        (artifact.graph(), artifact.sources(), artifact.facts())
    else {
        return false;
    };
    let state =
        |of: &Manifest| (of.commit.clone(), of.dirty, of.prefix.clone(), of.extractor.clone());
    let is_same = |(id, file): (_, &File)| {
        let stored = graph.files.row(id);
        // Any other problem comes from the facts, for which the hash stands.
        let problem = if stored.problem == ENCODING_PROBLEM { ENCODING_PROBLEM } else { "" };
        FileRow { problem, ..stored } == file.row
            && sources.table.hash.get(id) == file.source().hash
            && (file.indexed.as_ref().filter(|_| CARRIERS.contains(&stored.path)))
                .is_none_or(|carrier| facts.table.row(id) == carrier.stored_facts())
    };
    state(artifact.manifest()) == state(manifest)
        && graph.files.len() == files.len()
        && graph.files.ids().zip(files).all(is_same)
}

/// A new worktree starts from the main checkout's artifact, unless that came with the repository.
fn main_checkout_index(git: &Git) -> Option<PathBuf> {
    let root = git.main_checkout_root()?;
    let index = layout::checked_index(&root).ok().filter(|index| index.exists())?;
    almanac_host::git::refuse_tracked_folder(&root).is_ok().then_some(index)
}

/// The graph, sources and facts of each base that this extractor wrote.
#[derive(Default)]
pub(super) struct Cache<'a>(Vec<(Graph<'a>, Frames<'a>, Frames<'a>)>);

/// One file's frames in a base.
pub(super) struct Cached<'a> {
    pub source: &'a [u8],
    pub facts: &'a [u8],
}

impl<'a> Cache<'a> {
    pub(super) fn get(&self, path: &str, hash: &ContentHash) -> Option<Cached<'a>> {
        self.0.iter().find_map(|(graph, sources, facts)| {
            let file = graph
                .file(path)
                .filter(|&file| sources.is_of(file, hash) && facts.is_of(file, hash))?;
            Some(Cached {
                source: sources.table.frame.get(file),
                facts: facts.table.frame.get(file),
            })
        })
    }
}
