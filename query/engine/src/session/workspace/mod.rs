//! Several repositories behind one process. A lone repository is a workspace of one.
//!
//! `roster` is the user's list of members, `scope` reads a call's `repo` argument, and
//! `members` is that call's view of all of them. Nothing here runs for a call that stays within its
//! own repository.

mod members;
pub mod roster;
mod scope;

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use almanac_host::platform::Stamp;
use anyhow::{Result, ensure};
pub use members::{LateDamage, Member, Members};
pub use roster::{DeclaredLink, Location};
use roster::{Roster, RosterFile};
pub use scope::{ALL, REPO, Scope, options_for};

use crate::BadCall;
use crate::phrase::clip;
use crate::session::{NO_LOG, Options, Session};

/// A sentence names no more aliases than this.
const MAX_NAMED: usize = 12;

pub struct Workspace {
    /// The file, and its stamp when it was read; `None` for a lone repository.
    source: Option<(RosterFile, Option<Stamp>)>,
    /// Sorted by alias.
    pub repos: Vec<Arc<Repo>>,
    pub links: Vec<DeclaredLink>,
    /// The position of the repository that the process was started in.
    pub home: Option<usize>,
}

pub struct Repo {
    pub alias: String,
    pub location: Location,
    session: OnceLock<Arc<Session>>,
}

/// The workspace as it was last read.
#[derive(Default)]
struct Held(Mutex<Option<Arc<Workspace>>>);

impl Workspace {
    /// The workspace that a process belongs to. A changed roster is read again, and its open
    /// artifacts stay open.
    pub fn of(session: &Session) -> Result<Arc<Self>> {
        let held = session.kept().get_or_make(|| Ok(Held::default()))?;
        let mut held = held.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_current = |known: &&Arc<Self>| {
            known.source.as_ref().is_some_and(|(file, stamp)| file.stamp() == *stamp)
        };
        if let Some(current) = held.as_ref().filter(is_current) {
            return Ok(current.clone());
        }
        let workspace = match RosterFile::of(session)? {
            Some(file) => {
                Self::read(session, file, held.as_ref().map_or(&[], |known| &known.repos))?
            }
            None => Self::lone(session),
        };
        Ok(held.insert(Arc::new(workspace)).clone())
    }

    fn lone(session: &Session) -> Self {
        let location = Location {
            root: Some(session.root().to_owned()),
            index: session.options().index.clone(),
        };
        let repo = Repo { alias: location.natural_alias(), location, session: OnceLock::new() };
        Self { source: None, repos: vec![Arc::new(repo)], links: Vec::new(), home: Some(0) }
    }

    fn read(session: &Session, file: RosterFile, known: &[Arc<Repo>]) -> Result<Self> {
        let stamp = file.stamp();
        let Roster { repos, links } = file.read()?;
        let name = file.name();
        ensure!(
            !repos.is_empty(),
            "the workspace `{name}` has no members; run `almanac workspace add DIR`"
        );
        let repo = |(alias, location)| {
            let same = known.iter().find(|repo| repo.alias == alias && repo.location == location);
            same.cloned()
                .unwrap_or_else(|| Arc::new(Repo { alias, location, session: OnceLock::new() }))
        };
        let repos: Vec<_> = repos.into_iter().map(repo).collect();
        let home =
            repos.iter().position(|repo| repo.location.root.as_deref() == Some(session.root()));
        Ok(Self { source: Some((file, stamp)), repos, links, home })
    }

    /// `None` for a lone repository.
    pub fn name(&self) -> Option<&str> {
        self.source.as_ref().map(|(file, _)| file.name())
    }

    pub fn position(&self, alias: &str) -> Result<usize, BadCall> {
        self.repos.iter().position(|repo| repo.alias == alias).ok_or_else(|| {
            let remedy = if self.source.is_some() {
                ""
            } else {
                ", and `almanac workspace add DIR` adds others"
            };
            BadCall(format!(
                "there is no repository `{}`; there is {}{remedy}",
                clip(alias, 60),
                self.aliases()
            ))
        })
    }

    /// For a sentence.
    pub fn aliases(&self) -> String {
        enumerated(self.repos.iter().map(|repo| repo.alias.as_str()))
    }

    /// A member's session. `origin` is the process's own, which serves for its home.
    pub fn session(&self, origin: &Arc<Session>, position: usize) -> Result<Arc<Session>> {
        let repo = &self.repos[position];
        let is_own = origin.options().index.is_some() || repo.location.index.is_none();
        if self.home == Some(position) && is_own {
            return Ok(origin.clone());
        }
        if let Some(session) = repo.session.get() {
            return Ok(session.clone());
        }
        let session = Session::new(repo.options(origin.options(), self.home == Some(position))?)?;
        Ok(repo.session.get_or_init(|| session).clone())
    }

    /// Stores a link in the roster, in place of any between the same two; or without a
    /// relationship, only removes that.
    pub fn declare(&self, from: &str, to: &str, relationship: Option<&str>) -> Result<()> {
        let lone = || {
            BadCall("this repository is in no workspace; run `almanac workspace add DIR`".into())
        };
        self.source.as_ref().ok_or_else(lone)?.0.set_link(from, to, relationship)
    }
}

impl Repo {
    /// `--memory FILE` is the home's alone, since memories stay with their repository.
    fn options(&self, origin: &Options, is_home: bool) -> Result<Options> {
        let Location { root, index } = &self.location;
        let folder =
            root.as_deref().or_else(|| index.as_deref()?.parent()).unwrap_or(Path::new(""));
        ensure!(
            folder.is_dir(),
            "{} is gone; restore it, or run `almanac workspace remove {}`",
            root.as_deref().or(index.as_deref()).unwrap_or(folder).display(),
            self.alias
        );
        let keeps_nothing = root.is_none() || origin.memory.as_deref() == Some(Path::new(NO_LOG));
        let memory = if keeps_nothing {
            Some(NO_LOG.into())
        } else {
            origin.memory.clone().filter(|_| is_home)
        };
        let root = Some(folder.to_owned());
        let index = index.clone();
        let own = Options { root, index, memory, ..origin.clone() };
        Ok(Options { workspace: None, alone: true, watcher: None, ..own })
    }
}

/// `a, b, c`, or the first few `and 88 more`.
pub fn enumerated<'a>(aliases: impl Iterator<Item = &'a str>) -> String {
    crate::phrase::listed(aliases, MAX_NAMED)
}
