//! Which repository a file belongs to, and its session. An editor may have several open.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use almanac_engine::session::{Options, Session};
use almanac_host::layout;
use anyhow::Result;

use crate::serve::start_watcher;

pub(crate) struct Repositories {
    options: Options,
    watch: bool,
    /// The root that the command line names.
    named: Option<PathBuf>,
    /// Those that the editor has open.
    folders: BTreeSet<PathBuf>,
    sessions: BTreeMap<PathBuf, Arc<Session>>,
}

impl Repositories {
    pub(crate) fn new(options: Options, watch: bool) -> Result<Self> {
        let is_named = options.root.is_some() || options.index.is_some();
        let named = is_named.then(|| Session::new(options.clone())).transpose()?;
        let named = named.map(|session| session.root().to_owned());
        Ok(Self { options, watch, named, folders: BTreeSet::new(), sessions: BTreeMap::new() })
    }

    /// `None` for a file that is neither in a repository nor in an open folder.
    pub(super) fn root_of(&self, path: &Path) -> Option<PathBuf> {
        let named = self.named.as_deref().filter(|root| path.starts_with(root));
        let above = || path.ancestors().find(|folder| layout::is_root(folder));
        let open = || path.ancestors().find(|&folder| self.folders.contains(folder));
        named.or_else(above).or_else(open).map(Path::to_owned)
    }

    pub(super) fn open_roots(&self) -> BTreeSet<PathBuf> {
        match &self.named {
            Some(root) => BTreeSet::from([root.clone()]),
            None => self.folders.iter().filter_map(|folder| self.root_of(folder)).collect(),
        }
    }

    /// Only open folders are watched, and not whatever repository a stray file is in.
    pub(super) fn add_folder(&mut self, folder: PathBuf) -> Result<()> {
        self.folders.insert(folder);
        for root in self.open_roots() {
            let is_watched =
                self.sessions.get(&root).is_some_and(|it| it.options().watcher.is_some());
            if self.watch && !is_watched && (self.named.is_some() || layout::is_root(&root)) {
                start_watcher(&root)?;
                let options = Options { watcher: Some(start_watcher), ..self.options_for(&root) };
                self.sessions.insert(root, Session::new(options)?);
            }
        }
        Ok(())
    }

    pub(super) fn remove_folder(&mut self, folder: &Path) {
        self.folders.remove(folder);
    }

    pub(super) fn session(&mut self, root: &Path) -> Result<Arc<Session>> {
        if !self.sessions.contains_key(root) {
            self.sessions.insert(root.to_owned(), Session::new(self.options_for(root))?);
        }
        Ok(self.sessions[root].clone())
    }

    /// `--index` and `--memory` are the named root's alone.
    fn options_for(&self, root: &Path) -> Options {
        let mut options = self.options.clone();
        if self.named.as_deref().is_some_and(|named| named != root) {
            options = Options { workspace: options.workspace, ..Options::default() };
        }
        Options { root: Some(root.to_owned()), ..options }
    }
}
