//! What a change broke: the uses that the files after it still make of what it took away.
//!
//! `edits` compares each changed file with its old self, which mostly ends the matter. Else the
//! uses of the names that it finds are resolved anew. `gaps` finds those that lead nowhere, `losses`
//! asks the files before the change where they led, and `stand_ins` whether they may be sound all
//! the same. `misfits` finds the calls that a new signature refuses, `overloads` the same where types tell, and `outlines` does what it
//! can for languages that are not resolved. `sequels` adds the uses that a broken one hides.

mod edits;
mod extensions;
mod gaps;
mod losses;
mod misfits;
mod outlines;
mod overloads;
mod sequels;
mod spelling;
mod stand_ins;
mod unlinked;

use std::collections::{BTreeMap, BTreeSet};

use almanac_format::graph::{EdgeKind, FileId, Usage};
pub use edits::{Edit, Edits};
use gaps::Gap;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::facts::Site;
use crate::world::World;
use crate::{Evaluator, Input, Policy, Project, Rules};

/// A definition as it was, and what became of it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Casualty {
    pub path: String,
    /// Empty for the file itself.
    pub qualified: String,
    pub fate: Fate,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Removed,
    /// To the file at this path.
    Moved(String),
    /// To this qualified name.
    Renamed(String),
    /// To this signature.
    Reshaped(String),
}

/// The path and line of each use that is left.
pub type Breakage<'a> = BTreeMap<Casualty, BTreeSet<(&'a str, u32)>>;

/// `before` and `after` are all files on each side of the edits, sorted by path.
pub fn find<'a>(
    edits: &Edits<'a>,
    before: &'a [Input<'a>],
    after: &'a [Input<'a>],
    languages: &[&'static Rules],
) -> Breakage<'a> {
    let old = Project::new(before);
    let new = Project::new(after);
    let mut found = outlines::find(edits, &old, &new);
    let suspects = suspects(edits, &new);
    let decorated = edits.decorated_names();
    if !suspects.is_empty() || !decorated.is_empty() {
        let world = World::of(&new, languages);
        let judged = suspects.par_iter().map(|(file, sites)| judge(edits, &world, *file, sites));
        let (mut gaps, misfits): (Vec<_>, Vec<_>) = judged.unzip();
        gaps.push(gaps::unprovided(&world, &decorated));
        found.extend(misfits.into_iter().flatten());
        let unsuited = suspects
            .par_iter()
            .flat_map_iter(|(file, sites)| overloads::unsuited(&world, *file, sites));
        let unsuited: Vec<_> = unsuited.collect();
        let unanswered = suspects
            .par_iter()
            .flat_map_iter(|(file, sites)| extensions::unanswered(&world, *file, sites));
        let unanswered: Vec<_> = unanswered.collect();
        if !unsuited.is_empty()
            || !unanswered.is_empty()
            || gaps.iter().any(|gaps| !gaps.is_empty())
        {
            let former = World::of(&old, languages);
            let mut proven = losses::of(edits, &former, &world, gaps.into_iter().flatten());
            proven.extend(overloads::refused(edits, &former, &new, &unsuited));
            let lost = |&at: &Use| Some((extensions::lost(edits, &former, &world, at)?, at));
            proven.extend(unanswered.iter().filter_map(lost));
            found.extend(sequels::of(&former, &world, &suspects, &proven));
            found.extend(proven);
        }
    }
    // The import of a removed file says no more than the uses of what was in it.
    let named = found.iter().filter(|(casualty, _)| !casualty.qualified.is_empty());
    let named: FxHashSet<_> = named.map(|(it, at)| (it.path.clone(), at.file)).collect();
    let mut breakage = Breakage::new();
    for (casualty, Use { file, site }) in found {
        if !casualty.qualified.is_empty() || !named.contains(&(casualty.path.clone(), file)) {
            breakage.entry(casualty).or_default().insert((new.path(file), site.line));
        }
    }
    breakage
}

/// A site of a file after the change.
#[derive(Clone, Copy)]
struct Use {
    file: FileId,
    site: Site,
}

/// The sites of each file that the edits may have broken.
fn suspects(edits: &Edits, project: &Project) -> Vec<(FileId, Vec<Site>)> {
    let names = spelling::with_aliases(project, edits.names());
    let files: Vec<_> = project.indexed().collect();
    let sites = files.into_par_iter().map(|(file, facts)| {
        let is_suspect = |site: &&Site| match site.kind {
            EdgeKind::Import | EdgeKind::ReExport => edits.cuts_imports(),
            EdgeKind::Reference if site.usage == Usage::Import && edits.cuts_imports() => true,
            EdgeKind::Call | EdgeKind::Reference => {
                let used = spelling::used(facts, site);
                spelling::last_name(facts, used).is_some_and(|name| names.contains(name))
            }
            _ => false,
        };
        (file, Vec::from_iter(facts.sites.iter().filter(is_suspect).copied()))
    });
    sites.filter(|(_, sites)| !sites.is_empty()).collect()
}

type Judged<'a> = (Vec<(Gap<'a>, Use)>, Vec<(Casualty, Use)>);

fn judge<'a>(edits: &Edits, world: &'a World<'a>, file: FileId, sites: &[Site]) -> Judged<'a> {
    let mut gaps = Vec::new();
    let mut misfits = Vec::new();
    let Some(mut evaluator) = Evaluator::new(world, file) else { return (gaps, misfits) };
    for &site in sites {
        let at = Use { file, site };
        evaluator.refuel();
        match evaluator.gap_of(at) {
            Some(gap) => gaps.push((gap, at)),
            None => {
                let casualty = match evaluator.rules.has(Policy::Overloading) {
                    true => evaluator.unlinked(edits, at),
                    false => evaluator.misfit(edits, at),
                };
                misfits.extend(casualty.map(|casualty| (casualty, at)));
            }
        }
    }
    (gaps, misfits)
}
