//! Reads the newest commits of a repository into the history section.
//!
//! What is stored for a commit depends only on that commit and the `.mailmap`, so it can be taken from a base
//! artifact. Everything that depends on other commits or on today's files (who is one person, where a renamed file
//! ended up, what counts as a sweep) is worked out again by every build, in [`section`].

mod authors;
mod commit;
mod git;
mod log;
mod mailmap;
mod message;
mod renames;
mod section;

use std::path::Path;

use almanac_format::Artifact;
use almanac_format::graph::GraphRows;
use almanac_format::history::History;
use almanac_format::manifest::Layer;
use almanac_format::table::SectionBytes;
use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use self::commit::{Commit, ObjectId, Paths};
use self::git::Repository;
use self::log::Listing;
use self::mailmap::Mailmap;

/// The code that decides what is stored for one commit. Editing it retires the commits in older artifacts.
const RECIPE_SOURCES: [&str; 6] = [
    include_str!("authors.rs"),
    include_str!("commit.rs"),
    include_str!("log.rs"),
    include_str!("mailmap.rs"),
    include_str!("message.rs"),
    include_str!("renames.rs"),
];

const SHALLOW: &str = "history is partial: this is a shallow clone; run `git fetch --unshallow` and build again";
const NO_CONTENTS: &str = "history is partial: the clone lacks old file contents, so a file that was renamed and \
                           edited in one commit starts anew there; build from a clone made without --filter";

/// The commits of one build, newest first.
#[derive(Default)]
pub struct Walk {
    commits: Vec<Commit>,
    paths: Paths,
    /// Commits that `.git-blame-ignore-revs` names.
    ignored: Vec<ObjectId>,
    cut: bool,
    recipe: Vec<u8>,
    selection: Vec<u8>,
    note: String,
}

/// Reads up to `limit` non-merge commits that end at `commit`. What cannot be read is explained in [`Walk::layer`].
pub fn walk(root: &Path, commit: Option<&str>, limit: usize, base: Option<&Artifact>) -> Walk {
    Walk::read(root, commit, limit, base).unwrap_or_else(|cause| Walk { note: cause.to_string(), ..Walk::default() })
}

impl Walk {
    pub fn layer(&self) -> Layer {
        Layer { present: !self.commits.is_empty(), note: self.note.clone() }
    }

    pub fn commits(&self) -> u64 {
        self.commits.len() as u64
    }

    /// The history section for these files, or nothing if there are no commits.
    pub fn sections(&self, graph: &GraphRows) -> almanac_format::Result<Vec<SectionBytes>> {
        if self.commits.is_empty() { Ok(Vec::new()) } else { Ok(vec![section::rows(self, graph).to_section()?]) }
    }

    fn read(root: &Path, tip: Option<&str>, limit: usize, base: Option<&Artifact>) -> Result<Self> {
        if limit == 0 {
            bail!("history is switched off; build with --history N to read N commits");
        }
        let Some(tip) = tip else { bail!("there is no git commit to read history from; commit, then build again") };
        let repository = Repository::find(root)?;
        let mut objects = repository.objects()?;
        let mailmap = objects.text(&format!("{tip}:.mailmap"));
        let ignored = objects.text(&format!("{tip}:.git-blame-ignore-revs"));
        let mut walk = Self {
            ignored: ignored.lines().filter_map(|line| ObjectId::parse(line.split_whitespace().next()?)).collect(),
            recipe: digest(RECIPE_SOURCES.into_iter().chain([repository.prefix(), &mailmap])),
            selection: digest([tip, &limit.to_string()]),
            ..Self::default()
        };

        let (stored, same_selection) = base.and_then(|base| walk.recall(base)).unwrap_or_default();
        let listing = match same_selection {
            Some(cut) if !repository.is_shallow() => {
                Listing { ids: stored.iter().map(|commit| commit.id).collect(), cut, ..Listing::default() }
            }
            _ => log::list(&repository, &mut objects, tip, limit)?,
        };
        let sure = stored.into_iter().filter(|commit| !commit.unsure);
        let mut known: FxHashMap<_, _> = sure.map(|commit| (commit.id, commit)).collect();
        let new: Vec<_> = listing.ids.iter().copied().filter(|id| !known.contains_key(id)).collect();
        let read = log::read(&repository, &mut objects, &new, &Mailmap::parse(&mailmap), &mut walk.paths)?;
        known.extend(read.into_iter().map(|commit| (commit.id, commit)));
        walk.commits = listing.ids.iter().map_while(|id| known.remove(id)).collect();
        walk.account_for(&listing);
        Ok(walk)
    }

    /// The base's commits if they were made by the same recipe; and if it chose them the same way, whether it was cut.
    fn recall(&mut self, base: &Artifact) -> Option<(Vec<Commit>, Option<bool>)> {
        let history = History::open(base.container()).ok()??;
        let window = history.window();
        if window.recipe != self.recipe {
            return None;
        }
        let commits = commit::load(&history, &mut self.paths)?;
        base.container().intact().ok()?;
        Some((commits, (window.selection == self.selection).then_some(window.cut)))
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
                "history is partial: git could read {} commits before it met a missing object; build from a full \
                 clone (made without --filter), or check this one with `git fsck`",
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
