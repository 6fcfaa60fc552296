//! Gathers the commits of one build, from a base artifact where it has them and else from git.

use std::path::Path;

use almanac_format::Artifact;
use almanac_format::history::{History, WindowRow};
use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::commit::{self, Commit, Paths};
use super::log::{self, Listing};
use super::mailmap::{Mailmap, is_misread};
use super::repository::{Objects, Repository};
use crate::git::ObjectId;

/// The code that decides what is stored. Editing it retires the history in older artifacts.
const RECIPE_SOURCES: [&str; 7] = [
    include_str!("authors.rs"),
    include_str!("commit.rs"),
    include_str!("log.rs"),
    include_str!("mailmap.rs"),
    include_str!("renames.rs"),
    include_str!("section.rs"),
    include_str!("versions.rs"),
];

const SHALLOW: &str =
    "history is partial: this is a shallow clone; run `git fetch --unshallow` and build again";
const NO_CONTENTS: &str = "history is partial: the clone lacks old file contents, so a file that \
    was renamed and edited in one commit starts anew there; build from a clone made without \
    --filter";
const MISREAD_NAMES: &str =
    "names in .mailmap that are in an unknown encoding were passed over; save it as UTF-8";

/// Which commits are wanted, and where to read them.
pub(super) struct Plan<'a> {
    repository: Repository,
    objects: Objects,
    tip: &'a str,
    limit: usize,
    mailmap: String,
    /// Equal for two builds that store the same for any one commit.
    recipe: Vec<u8>,
    /// Equal for two builds that read the same commits.
    selection: Vec<u8>,
}

/// The commits of one build, newest first.
#[derive(Default)]
pub(crate) struct Walk {
    pub(super) commits: Vec<Commit>,
    pub(super) paths: Paths,
    /// Commits that `.git-blame-ignore-revs` names.
    pub(super) ignored: Vec<ObjectId>,
    pub(super) cut: bool,
    pub(super) recipe: Vec<u8>,
    pub(super) selection: Vec<u8>,
    /// What could not be read, and why.
    pub(super) note: String,
    pub(super) warning: Option<&'static str>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(root: &Path, tip: Option<&'a str>, limit: usize) -> Result<Self> {
        if limit == 0 {
            bail!("history is switched off; build with --history N to read N commits");
        }
        let Some(tip) = tip else {
            bail!("there is no git commit to read history from; commit, then build again")
        };
        let repository = Repository::find(root)?;
        let mut objects = repository.objects()?;
        let mailmap = objects.text(&format!("{tip}:.mailmap"));
        let sources = RECIPE_SOURCES.into_iter().chain(almanac_format::history::RECIPE_SOURCES);
        let recipe = digest(sources.chain([repository.prefix(), &mailmap]));
        let selection = digest([tip, &limit.to_string()]);
        Ok(Self { repository, objects, tip, limit, mailmap, recipe, selection })
    }

    /// Whether a stored window holds just the commits that are wanted.
    pub(super) fn is_met_by(&self, window: &WindowRow) -> bool {
        window.recipe == self.recipe
            && window.selection == self.selection
            && !self.repository.is_shallow()
    }

    pub(super) fn walk(mut self, base: Option<&Artifact>) -> Result<Walk> {
        let mut paths = Paths::default();
        let (stored, window) = base.and_then(|base| self.recall(base, &mut paths)).unzip();
        let stored = stored.unwrap_or_default();
        let listing = match window.filter(|window| self.is_met_by(window)) {
            Some(window) => Listing {
                ids: stored.iter().map(|commit| commit.id).collect(),
                cut: window.cut,
                ..Listing::default()
            },
            None => log::list(&self.repository, &mut self.objects, self.tip, self.limit)?,
        };
        let sure = stored.into_iter().filter(|commit| !commit.unsure);
        let mut known: FxHashMap<_, _> = sure.map(|commit| (commit.id, commit)).collect();
        let new: Vec<_> =
            listing.ids.iter().copied().filter(|id| !known.contains_key(id)).collect();
        tracing::info!(read = new.len(), reused = listing.ids.len() - new.len(), "commits");
        let read = log::read(
            &self.repository,
            &mut self.objects,
            &new,
            &Mailmap::parse(&self.mailmap),
            &mut paths,
        )?;
        known.extend(read.into_iter().map(|commit| (commit.id, commit)));

        let ignored = self.objects.text(&format!("{}:.git-blame-ignore-revs", self.tip));
        let mut walk = Walk {
            commits: listing.ids.iter().map_while(|id| known.remove(id)).collect(),
            paths,
            ignored: ignored
                .lines()
                .filter_map(|line| ObjectId::parse(line.split_whitespace().next()?))
                .collect(),
            warning: is_misread(&self.mailmap).then_some(MISREAD_NAMES),
            recipe: self.recipe,
            selection: self.selection,
            ..Walk::default()
        };
        walk.account_for(&listing);
        Ok(walk)
    }

    /// The base's commits, if they were made by the same recipe.
    fn recall<'b>(
        &self,
        base: &'b Artifact,
        paths: &mut Paths,
    ) -> Option<(Vec<Commit>, WindowRow<'b>)> {
        let history = History::open(base.container())
            .ok()?
            .filter(|history| history.window().recipe == self.recipe)?;
        let commits = commit::load(&history, paths)?;
        base.container().intact().ok()?;
        Some((commits, history.window()))
    }
}

impl Walk {
    /// No commits, for this reason.
    pub(super) fn failed(cause: &anyhow::Error) -> Self {
        Self { note: cause.to_string(), ..Self::default() }
    }

    /// Records what is missing from the commits that were read, and why.
    fn account_for(&mut self, listing: &Listing) {
        let broken = listing.broken || self.commits.len() < listing.ids.len();
        self.cut = listing.cut || listing.shallow || broken;
        if listing.shallow || broken {
            self.selection.clear();
        }
        self.note = if broken {
            format!(
                "history is partial: git could read {} commits before it met a missing object; \
                 build from a full clone (made without --filter), or check this one with `git \
                 fsck`",
                self.commits.len()
            )
        } else if listing.shallow {
            SHALLOW.to_owned()
        } else if self.commits.iter().any(|commit| commit.unsure) {
            NO_CONTENTS.to_owned()
        } else if self.commits.is_empty() {
            "no commit has touched this folder yet".to_owned()
        } else {
            String::new()
        };
    }
}

fn digest<'a>(parts: impl IntoIterator<Item = &'a str>) -> Vec<u8> {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
    }
    hasher.finalize().as_bytes().to_vec()
}
