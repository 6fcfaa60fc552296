//! Notices a path that lies in another working tree than the indexed one.

use std::path::Path;

use almanac_host::git;

use super::{Question, Reach};

/// No file system has longer paths; the bound keeps a pasted paragraph cheap.
const MAX_PATH_BYTES: usize = 4096;

/// Says so if the question names such a path, since files of the same names are here too.
pub(super) fn note(root: &Path, question: &Question) -> Option<String> {
    let targets = question.targets.iter().filter(|_| question.reach != Reach::Words);
    let mut paths = targets.chain(&question.within).filter(|text| text.len() < MAX_PATH_BYTES);
    paths.find_map(|text| {
        let path = root.join(Some(text.trim()).filter(|text| text.contains(['/', '\\']))?);
        let path = path.ancestors().find_map(|part| part.canonicalize().ok())?;
        let top = git::top_of(&path).filter(|&top| Some(top) != git::top_of(root))?;
        let kind = if is_sibling(top, root) {
            "another worktree"
        } else if top.starts_with(root) {
            "a repository of its own"
        } else {
            return None;
        };
        Some(format!(
            "Not read: {} is {kind}. Build an index there, and pass it as --root.",
            top.display()
        ))
    })
}

/// Whether a folder is the top of a working tree of the root's own repository.
pub(super) fn is_sibling(top: &Path, root: &Path) -> bool {
    top.join(".git").exists()
        && git::common_folder_of(top).is_some_and(|it| Some(it) == git::common_folder_of(root))
}
