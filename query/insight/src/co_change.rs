//! Files that tend to change in the same commits.

use almanac_engine::phrase::rounded;
use almanac_format::graph::FileId;
use serde::Serialize;

use crate::dependencies::Dependencies;
use crate::step::Step;
use crate::{Evidence, share, tally};

/// Pairs of (shared commits, share of the file's commits), either of which makes a partner. One
/// shared commit is chance, and two are unless the file has few others.
const ENOUGH: [(usize, f64); 2] = [(3, 0.1), (2, 0.5)];

#[derive(Serialize)]
pub struct Partner {
    #[serde(skip)]
    pub file: FileId,
    pub path: String,
    pub commits: usize,
    /// The share of the first file's commits that touched this one too.
    pub share: f64,
    /// Both are code, and neither imports or uses the other.
    pub no_import: bool,
}

/// A file's partners, the closest first.
pub(crate) fn partners(
    evidence: &Evidence,
    dependencies: &Dependencies,
    file: FileId,
) -> Vec<Partner> {
    partners_in(evidence, dependencies, file, &Vec::from_iter(evidence.steps(file)))
}

/// As [`partners`], in some of the file's commits.
pub(crate) fn partners_in(
    evidence: &Evidence,
    dependencies: &Dependencies,
    file: FileId,
    steps: &[Step],
) -> Vec<Partner> {
    let steps: Vec<_> = steps
        .iter()
        .filter(|step| step.is_work() && !step.history.is_routine(step.commit()))
        .collect();
    let others = steps
        .iter()
        .flat_map(|step| step.history.files_of(step.commit()))
        .filter(|&other| other != file);
    let is_enough = |commits| {
        ENOUGH.iter().any(|&(least, part)| commits >= least && share(commits, steps.len()) >= part)
    };
    let frequent = tally(others).into_iter().take_while(|&(_, commits)| is_enough(commits));
    // A file that took over another's path inherits its past, in which the two were one file and
    // not partners.
    let is_shared = |step: &Step| {
        steps.binary_search_by_key(&step.touch.change, |own| own.touch.change).is_ok()
    };
    let apart = frequent.map(|(other, commits)| {
        (other, commits.saturating_sub(evidence.steps(other).filter(is_shared).count()))
    });
    let mut partners: Vec<_> = apart.filter(|&(_, commits)| is_enough(commits)).collect();
    partners.sort_by_key(|&(_, commits)| std::cmp::Reverse(commits));
    let describe = |(other, commits)| Partner {
        file: other,
        path: evidence.path(other).to_owned(),
        commits,
        share: rounded(share(commits, steps.len()), 2),
        no_import: evidence.is_code(file)
            && evidence.is_code(other)
            && !dependencies.are_linked(file, other),
    };
    partners.into_iter().map(describe).collect()
}
