//! How the product's files and folders depend on each other, and whether that keeps to the
//! repository's rules.

mod cycles;
mod layers;

use almanac_engine::phrase::rounded;
use almanac_format::graph::FileId;
use almanac_format::paths::prefix_of;
use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::Serialize;

use self::cycles::Cycle;
use self::layers::Violation;
use crate::dependencies::Dependencies;
use crate::{Evidence, share};

// What each fault takes off a score of 10 when it affects every file.
const CYCLE_PENALTY: f64 = 4.0;
const PROPAGATION_PENALTY: f64 = 3.0;
/// For the first violation; it doubles as they mount up.
const VIOLATION_PENALTY: f64 = 1.0;
/// The mean over this many evenly spread files is within a few points of that over all.
const PROPAGATION_SAMPLE: usize = 400;

#[derive(Serialize)]
pub struct Architecture {
    pub score: f64,
    pub files: usize,
    /// The mean share of the product's files that depend on a file, directly or not.
    pub propagation: f64,
    /// The largest first.
    pub cycles: Vec<Cycle>,
    /// The most coupled first.
    pub modules: Vec<Coupling>,
    /// How many layers the settings declare.
    pub layers: usize,
    pub violations: Vec<Violation>,
}

#[derive(Serialize)]
pub struct Coupling {
    pub path: String,
    pub files: usize,
    /// How many other folders depend on it, and it on.
    pub fan_in: usize,
    pub fan_out: usize,
    /// `fan_out / (fan_in + fan_out)`
    pub instability: f64,
}

pub fn examine(evidence: &Evidence) -> Result<Architecture> {
    let dependencies = Dependencies::of(evidence)?;
    let files: Vec<_> =
        evidence.graph.files.ids().filter(|&file| evidence.is_product(file)).collect();
    let rules = &evidence.context.settings()?.architecture.layers;
    let cycles = cycles::find(evidence, &files)?;
    let violations = layers::violations(evidence, rules, &files)?;
    let propagation = propagation(evidence, &dependencies, &files);
    let penalty = CYCLE_PENALTY
        * share(cycles.iter().map(|cycle| cycle.files.len()).sum(), files.len())
        + PROPAGATION_PENALTY * propagation
        + VIOLATION_PENALTY * 2.0 * share(violations.len(), violations.len() + 1);
    Ok(Architecture {
        score: rounded(10.0 - penalty, 1),
        files: files.len(),
        propagation: rounded(propagation, 2),
        cycles,
        modules: coupling(evidence, &dependencies, &files),
        layers: rules.len(),
        violations,
    })
}

fn propagation(evidence: &Evidence, dependencies: &Dependencies, files: &[FileId]) -> f64 {
    let sample = files.iter().step_by(files.len().div_ceil(PROPAGATION_SAMPLE).max(1));
    let reached = sample.clone().flat_map(|&file| dependencies.all_dependents(file));
    share(reached.filter(|&user| evidence.is_product(user)).count(), sample.len() * files.len())
}

fn coupling(evidence: &Evidence, dependencies: &Dependencies, files: &[FileId]) -> Vec<Coupling> {
    let folder = |file: FileId| prefix_of(evidence.path(file));
    let mut by_folder = FxHashMap::<&str, Vec<FileId>>::default();
    for &file in files {
        by_folder.entry(folder(file)).or_default().push(file);
    }
    let describe = |(own, files): (&str, Vec<FileId>)| {
        let count = |neighbours: fn(&Dependencies, FileId) -> &[FileId]| {
            let others = files.iter().flat_map(|&file| neighbours(dependencies, file)).copied();
            super::tally(
                others
                    .filter(|&other| evidence.is_product(other))
                    .map(folder)
                    .filter(|&it| it != own),
            )
            .len()
        };
        let fan_in = count(Dependencies::used_by);
        let fan_out = count(Dependencies::uses);
        let path = if own.is_empty() { "." } else { own }.to_owned();
        Coupling {
            path,
            files: files.len(),
            fan_in,
            fan_out,
            instability: rounded(share(fan_out, fan_in + fan_out), 2),
        }
    };
    let mut modules: Vec<_> = by_folder.into_iter().map(describe).collect();
    // A folder with both many users and many needs passes every change along.
    let weight = |it: &Coupling| (it.fan_in + 1) * (it.fan_out + 1);
    modules.sort_by(|one, other| {
        weight(other).cmp(&weight(one)).then_with(|| one.path.cmp(&other.path))
    });
    modules
}
