//! One repository as a process sees it: its root, its newest artifact and its settings. A
//! [`Context`] is one call's view.

mod blind;
mod checkout;
mod context;
pub mod folder;
mod git;
mod index;
mod kept;
mod quote;
mod watching;
pub mod workspace;
mod worktrees;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use almanac_host::layout;
use almanac_host::settings::Settings;
use anyhow::{Context as _, Result, anyhow, ensure};
pub use blind::{Question, Reach, Shown};
pub use checkout::{Comparison, Drift};
pub use context::Context;
pub use git::{Git, short_commit};
use index::Slot;
pub use kept::Kept;
pub use quote::Quoter;
use watching::Watching;

/// As `--memory`, it keeps nothing.
pub const NO_LOG: &str = ":memory:";

/// The global flags.
#[derive(Clone, Default)]
pub struct Options {
    pub index: Option<PathBuf>,
    pub root: Option<PathBuf>,
    pub memory: Option<PathBuf>,
    /// Nothing may be written, not even bookkeeping.
    pub read_only: bool,
    /// The callers are other people, who get no private log but the one that `memory` names.
    pub is_shared: bool,
    /// The name of the workspace to be in, whether or not it lists the root.
    pub workspace: Option<String>,
    /// A workspace that lists the root is ignored.
    pub alone: bool,
    /// Ranking ignores this many of the newest commits, so that `bench` can ask what they did.
    pub hidden_commits: u32,
    /// Starts a watcher for a root. Calls then wait for it to take in the edits before them.
    pub watcher: Option<fn(&Path) -> Result<()>>,
}

/// Who is to see the memories.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Audience {
    /// The user and the user's agents.
    #[default]
    Owner,
    /// Others, whom the user lets see private memories too.
    Trusted,
    Others,
}

pub struct Session {
    options: Options,
    root: PathBuf,
    /// Another working tree's artifact, which serves until this one has its own.
    lent_index: Option<PathBuf>,
    slot: Slot,
    watching: Watching,
    settings: OnceLock<Result<Settings, String>>,
    kept: Kept,
}

impl Session {
    /// Opens nothing yet, so a missing or damaged artifact fails only the calls that need it.
    pub fn new(options: Options) -> Result<Arc<Self>> {
        Self::unshared(options).map(Arc::new)
    }

    fn unshared(options: Options) -> Result<Self> {
        let root = find_root(&options)?;
        Ok(Self {
            options,
            root,
            lent_index: None,
            slot: Slot::default(),
            watching: Watching::default(),
            settings: OnceLock::new(),
            kept: Kept::default(),
        })
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Absolute, and without symbolic links.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where the artifact is looked for.
    pub fn index_path(&self) -> PathBuf {
        let other = self.options.index.as_ref().or_else(|| self.borrowed_index());
        other.cloned().unwrap_or_else(|| layout::index(&self.root))
    }

    fn borrowed_index(&self) -> Option<&PathBuf> {
        self.lent_index.as_ref().filter(|_| !layout::index(&self.root).exists())
    }

    /// Read once in a process, when first needed.
    pub fn settings(&self) -> Result<&Settings> {
        let settings = self
            .settings
            .get_or_init(|| Settings::load(&self.root).map_err(|error| error.to_string()));
        settings.as_ref().map_err(|message| anyhow!("{message}"))
    }

    /// How many artifacts this process has opened.
    pub fn artifacts_opened(&self) -> u64 {
        self.slot.opened()
    }

    pub fn git(&self) -> Git<'_> {
        Git::new(&self.root)
    }

    /// Values that last as long as the process.
    pub fn kept(&self) -> &Kept {
        &self.kept
    }
}

/// `--root`, else the folder that `--index` belongs to, else the nearest folder above with an index
/// or a `.git`.
fn find_root(options: &Options) -> Result<PathBuf> {
    if let Some(root) = &options.root {
        ensure!(root.is_dir(), "--root {} is not a folder", root.display());
        return Ok(root.canonicalize()?);
    }
    let folder = options.index.as_deref().and_then(|index| index.parent()?.canonicalize().ok());
    if let Some(root) =
        folder.as_deref().filter(|folder| folder.ends_with(layout::FOLDER)).and_then(Path::parent)
    {
        return Ok(root.to_owned());
    }
    let current = std::env::current_dir().and_then(|current| current.canonicalize());
    let current = current.context("the current folder cannot be read; pass --root")?;
    Ok(layout::find_root(&current).to_owned())
}
