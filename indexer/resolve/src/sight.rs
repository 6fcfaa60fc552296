//! Finds the namesakes that a file may mean, where hundreds of programs each have their own.

use std::ops::Range;

use almanac_format::graph::FileId;
use almanac_format::paths::ancestors;
use almanac_format::table::Id;

use super::world::Family;
use super::{DeclRef, Modules, Project, Stretch};
use crate::facts::DeclKind;

/// Up to so many namesakes are simply gone through.
const FEW: usize = 256;
/// How many on each side of a file count in any case.
const NEIGHBOURS: usize = 32;
/// To look a stretch up costs about as much as to go through this many namesakes.
const COST_OF_STRETCH: usize = 8;

pub fn alone(file: FileId) -> Stretch {
    file.index()..file.index() + 1
}

/// Of very many declarations, which are in the order of their files, those that `user` sees and
/// those next to the `anchors`. Of a few, all.
pub fn in_sight(
    all: &[DeclRef],
    modules: &dyn Modules,
    user: FileId,
    anchors: &[FileId],
) -> Vec<DeclRef> {
    match sight(all, modules, user) {
        Some(sight) => gather(all, &sight, anchors),
        None => all.to_vec(),
    }
}

fn sight(all: &[DeclRef], modules: &dyn Modules, user: FileId) -> Option<Vec<Stretch>> {
    (all.len() > FEW).then(|| modules.sight(user, all.len() / COST_OF_STRETCH))?
}

fn within(all: &[DeclRef], files: &Stretch) -> Range<usize> {
    let before = |end| all.partition_point(|it| it.file.index() < end);
    before(files.start)..before(files.end)
}

fn gather(all: &[DeclRef], sight: &[Stretch], anchors: &[FileId]) -> Vec<DeclRef> {
    let around = anchors.iter().flat_map(|&anchor| {
        let own = within(all, &alone(anchor));
        own.start.saturating_sub(NEIGHBOURS)..all.len().min(own.end + NEIGHBOURS)
    });
    let seen = sight.iter().flat_map(|files| within(all, files));
    let mut positions = Vec::from_iter(seen.chain(around));
    positions.sort_unstable();
    positions.dedup();
    positions.into_iter().map(|at| all[at]).collect()
}

impl Family<'_> {
    /// Those of some declarations that the file `user` can mean.
    pub(super) fn visible(&self, project: &Project, all: &[DeclRef], user: FileId) -> Vec<DeclRef> {
        let narrowed = (all.len() > FEW).then(|| self.narrow(project, all, user)).flatten();
        let mut decls = narrowed.unwrap_or_else(|| all.to_vec());
        if !decls.is_empty() {
            self.modules.keep_visible(user, &mut decls);
        }
        decls
    }

    /// `None` if any of them may be meant, as when a file sees none.
    fn narrow(&self, project: &Project, all: &[DeclRef], user: FileId) -> Option<Vec<DeclRef>> {
        let has_any = |files: &Stretch| !within(all, files).is_empty();
        let kind = project.decl(all[0]).kind;
        let sight = match sight(all, &*self.modules, user) {
            Some(sight) if kind == DeclKind::Block || sight.iter().any(has_any) => sight,
            // Of types, the nearest is meant.
            None if kind == DeclKind::Type && self.modules.linker().is_none() => {
                let folders = ancestors(project.folder(user)).map(|it| project.stretch_below(it));
                vec![[alone(user)].into_iter().chain(folders).find(has_any)?]
            }
            _ => return None,
        };
        Some(gather(all, &sight, &[user]))
    }
}
