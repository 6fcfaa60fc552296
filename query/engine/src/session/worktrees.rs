//! Gives the repository's other working trees a session each, so that one server can answer an agent
//! that has moved into one.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use almanac_host::git;
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::{Context, Options, Session};

/// No file system has longer paths; the bound keeps a pasted paragraph cheap.
const MAX_PATH_BYTES: usize = 4096;

#[derive(Default)]
struct Worktrees(Mutex<FxHashMap<PathBuf, Arc<Session>>>);

/// The top of the working tree that holds a path, if that is not the root's, and the rest of the
/// path. It need not exist, so it may end in a symbol's name.
pub(super) fn other_top(root: &Path, text: &str) -> Option<(PathBuf, PathBuf)> {
    let text =
        Some(text.trim()).filter(|it| it.len() < MAX_PATH_BYTES && it.contains(['/', '\\']))?;
    let path = root.join(text);
    let (known, real) = path.ancestors().find_map(|it| Some((it, it.canonicalize().ok()?)))?;
    let top = git::top_of(&real).filter(|&top| Some(top) != git::top_of(root))?;
    let parts = real.strip_prefix(top).ok()?.iter().chain(path.strip_prefix(known).ok()?);
    Some((top.to_owned(), parts.collect()))
}

/// Whether a folder is the top of a working tree of the root's own repository.
pub(super) fn is_sibling(top: &Path, root: &Path) -> bool {
    top.join(".git").exists()
        && git::common_folder_of(top).is_some_and(|it| Some(it) == git::common_folder_of(root))
}

impl Session {
    /// The session of the repository's other working tree that holds a path, and the path from its
    /// root. Whoever serves one index, or serves others, has not asked to share more.
    pub fn worktree_of(self: &Arc<Self>, path: &str) -> Result<Option<(Arc<Self>, String)>> {
        let is_allowed = !self.options.alone && self.options.index.is_none();
        let found = is_allowed.then(|| other_top(&self.root, path)).flatten();
        let Some((top, rest)) = found.filter(|(top, _)| is_sibling(top, &self.root)) else {
            return Ok(None);
        };
        let prefix = git::top_of(&self.root).and_then(|own| self.root.strip_prefix(own).ok());
        let prefix = prefix.unwrap_or(Path::new(""));
        let rest =
            rest.strip_prefix(prefix).ok().and_then(Path::to_str).filter(|it| !it.is_empty());
        Ok(Some((self.sibling(top.join(prefix))?, rest.unwrap_or(".").to_owned())))
    }

    fn sibling(self: &Arc<Self>, root: PathBuf) -> Result<Arc<Self>> {
        let all = self.kept.get_or_make(|| Ok(Worktrees::default()))?;
        let mut all = all.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|root, _| root.is_dir());
        if let Some(known) = all.get(&root) {
            return Ok(known.clone());
        }
        let options = Options { root: Some(root.clone()), workspace: None, ..self.options.clone() };
        let lent_index = Context::new(self).artifact().is_ok().then(|| self.index_path());
        let session = Arc::new(Self { lent_index, ..Self::unshared(options)? });
        self.options.watcher.map(|start| start(session.root())).transpose()?;
        Ok(all.entry(root).or_insert(session).clone())
    }
}
