//! Notices a path that lies in another working tree than the indexed one.

use std::path::Path;

use super::{Question, Reach};
use crate::session::worktrees::{is_sibling, other_top};

/// Says so if the question names such a path, since files of the same names are here too.
pub(super) fn note(root: &Path, question: &Question) -> Option<String> {
    let targets = question.targets.iter().filter(|_| question.reach != Reach::Words);
    targets.chain(&question.within).find_map(|text| {
        let (top, _) = other_top(root, text)?;
        let kind = if is_sibling(&top, root) {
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
