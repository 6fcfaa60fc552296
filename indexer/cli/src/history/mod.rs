//! Reads the newest commits of a repository into the history section.
//!
//! What is stored for a commit depends only on that commit and the `.mailmap`, so it can be taken
//! from a base artifact. Everything that depends on other commits or on today's files (who is one
//! person, where a renamed file ended up, what counts as a sweep) is worked out again, in
//! [`section`], whenever either has changed.

mod authors;
mod commit;
mod log;
mod mailmap;
mod renames;
mod repository;
mod section;
mod versions;
mod walk;

use std::path::Path;

use almanac_format::Artifact;
use almanac_format::container::ContainerWriter;
use almanac_format::graph::GraphRows;
use almanac_format::history::{History, SECTION};
use almanac_format::manifest::{Layer, Manifest};
use walk::{Plan, Walk};

use crate::select::Tree;

/// How much history a build stores.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub commits: usize,
    /// Whether old versions are read too, which costs ten times as much as all else.
    pub lines: bool,
}

/// The history of one build.
pub(crate) enum Outcome<'a> {
    Walked(Walk, Vec<versions::Packed>),
    /// The base's section, which is of the same commits and the same paths.
    Unchanged {
        section: &'a [u8],
        commits: usize,
    },
}

/// Reads the non-merge commits that end at `tip`. The manifest gets to say what could not be read.
pub(crate) fn read<'a>(
    root: &Path,
    tip: Option<&str>,
    extent: Extent,
    tree: &dyn Tree,
    base: Option<&'a Artifact>,
) -> Outcome<'a> {
    let outcome = Plan::new(root, tip, extent.commits).and_then(|plan| {
        if extent.lines {
            let walk = plan.walk(base)?;
            let versions = versions::read(root, &walk, tree, base)?;
            return Ok(Outcome::Walked(walk, versions));
        }
        match base.and_then(|base| unchanged(base, &plan, tree)) {
            Some(unchanged) => Ok(unchanged),
            None => Ok(Outcome::Walked(plan.walk(base)?, Vec::new())),
        }
    });
    outcome.unwrap_or_else(|cause| Outcome::Walked(Walk::failed(&cause), Vec::new()))
}

fn unchanged<'a>(base: &'a Artifact, plan: &Plan, tree: &dyn Tree) -> Option<Outcome<'a>> {
    let files = tree.candidates().iter().map(|file| file.path.as_str());
    let history = History::open(base.container()).ok()??;
    let is_same = plan.is_met_by(&history.window())
        // What was missing then may have been fetched since.
        && base.manifest().history.note.is_empty()
        && base.graph().ok()?.files.path.iter().eq(files);
    let section = base.container().section(SECTION).ok()??;
    is_same.then(|| {
        tracing::info!(read = 0, reused = history.commits.len(), "commits");
        Outcome::Unchanged { section, commits: history.commits.len() }
    })
}

impl Outcome<'_> {
    /// Writes nothing if there are no commits.
    pub(crate) fn write(
        &self,
        graph: &GraphRows,
        out: &mut ContainerWriter,
    ) -> almanac_format::Result<()> {
        match self {
            Self::Walked(walk, _) if walk.commits.is_empty() => Ok(()),
            Self::Walked(walk, packed) => {
                section::rows(walk, graph).write(out)?;
                versions::write(packed, &walk.paths, out)
            }
            Self::Unchanged { section, .. } => out.add(SECTION, section),
        }
    }

    pub(crate) fn warning(&self) -> Option<String> {
        match self {
            Self::Walked(walk, _) => walk.warning.map(str::to_owned),
            Self::Unchanged { .. } => None,
        }
    }

    pub(crate) fn describe(&self, manifest: &mut Manifest) {
        let (commits, note) = match self {
            Self::Walked(walk, _) => (walk.commits.len(), walk.note.clone()),
            Self::Unchanged { commits, .. } => (*commits, String::new()),
        };
        manifest.history = Layer { present: commits > 0, note };
        manifest.counts.commits = commits as u64;
    }
}
