//! How likely a file is to need a fix, and what to know before changing it.

use std::sync::Arc;

use almanac_format::graph::{FileId, Role};
use almanac_format::table::Id;
use anyhow::Result;
use serde::Serialize;

use super::activity::Activity;
use super::co_change::{self, Partner};
use super::dependencies::Dependencies;
use super::{Citation, Evidence, Ownership, Trend, rounded, share};
use crate::answer::counted;
use crate::target::Place;

// The score sums the logarithms of a few signals, so doubling any one adds the same wherever it starts.
/// More code holds more faults.
const SIZE_WEIGHT: f64 = 1.0;
/// What changed lately will change again, and changes bring faults.
const CHURN_WEIGHT: f64 = 2.0;
/// Faults cluster.
const MENDING_WEIGHT: f64 = 1.0;
/// The sum that gets a score of 0.5, and how far above it the odds grow e-fold.
const MIDPOINT: f64 = 9.0;
const SPREAD: f64 = 2.0;

/// How many files stand for a folder.
const FILES_PER_FOLDER: usize = 8;
const MAX_PARTNERS: usize = 8;
const MAX_FIXES: usize = 3;

/// The score and the activity of every file.
pub struct Scores {
    files: Vec<(f64, Activity)>,
    product: Vec<FileId>,
}

impl Scores {
    pub fn of(evidence: &Evidence) -> Result<Arc<Self>> {
        evidence.context.kept()?.get_or_make(|| {
            let files = evidence.graph.files.ids();
            let score = |file| {
                let activity = Activity::of(evidence, file);
                (score(evidence, file, &activity), activity)
            };
            let product = evidence.graph.files.ids().filter(|&file| evidence.is_product(file)).collect();
            Ok(Self { files: files.map(score).collect(), product })
        })
    }

    /// From 0 to 1; higher is riskier.
    pub fn score(&self, file: FileId) -> f64 {
        self.files.get(file.index()).map_or(0.0, |(score, _)| *score)
    }

    pub(super) fn activity(&self, file: FileId) -> Activity {
        self.files.get(file.index()).map(|(_, activity)| *activity).unwrap_or_default()
    }

    pub fn riskiest_first(&self, mut files: Vec<FileId>) -> Vec<FileId> {
        files.sort_by(|&one, &other| self.score(other).total_cmp(&self.score(one)));
        files
    }

    /// The percentage of the product's files that measure less than this one.
    fn percentile(&self, file: FileId, measure: impl Fn(FileId) -> f64) -> u32 {
        let own = measure(file);
        let below = self.product.iter().filter(|&&other| measure(other) < own).count();
        (100.0 * share(below, self.product.len())) as u32
    }
}

fn score(evidence: &Evidence, file: FileId, activity: &Activity) -> f64 {
    let lines = if evidence.is_code(file) { evidence.graph.files.lines.get(file) } else { 0 };
    let sum = SIZE_WEIGHT * f64::from(lines).ln_1p()
        + CHURN_WEIGHT * activity.churn.ln_1p()
        + MENDING_WEIGHT * activity.mending.ln_1p();
    rounded(1.0 / (1.0 + ((MIDPOINT - sum) / SPREAD).exp()), 4)
}

#[derive(Serialize)]
pub struct FileRisk {
    pub path: String,
    pub score: f64,
    pub percentile: u32,
    pub reasons: Vec<String>,
    pub commits: usize,
    pub churn_percentile: u32,
    pub trend: Option<Trend>,
    pub last_change: Option<Citation>,
    pub fixes: usize,
    pub last_fixes: Vec<Citation>,
    #[serde(flatten)]
    pub ownership: Ownership,
    pub co_changes: Vec<Partner>,
    /// The product's files come first.
    pub dependents: Vec<String>,
    pub test_dependents: usize,
    pub transitive_dependents: usize,
}

#[derive(Serialize)]
pub struct Risks {
    pub files: Vec<FileRisk>,
    /// Whether the files were picked from a folder, and so are a ranking to skim.
    #[serde(skip)]
    pub is_ranking: bool,
}

/// The named files, and the riskiest files of each named folder.
pub fn assess(evidence: &Evidence, names: &[String]) -> Result<Risks> {
    let (scores, dependencies) = (Scores::of(evidence)?, Dependencies::of(evidence)?);
    let (mut files, mut is_ranking) = (Vec::new(), true);
    for target in evidence.targets(names)? {
        let chosen = match evidence.place_of(&target) {
            Place::File(file) => {
                is_ranking = false;
                vec![file]
            }
            folder => {
                let mut ranked = scores.riskiest_first(evidence.main_files(&folder));
                let what = format!("source files in {}", folder.path(&evidence.graph));
                evidence.context.cut(&mut ranked, FILES_PER_FOLDER, &what, "name a subfolder, or a file for details");
                ranked
            }
        };
        files.extend(chosen.into_iter().filter(|file| !files.contains(file)).collect::<Vec<_>>());
    }
    let files = files.into_iter().map(|file| describe(evidence, &scores, &dependencies, file)).collect();
    Ok(Risks { files, is_ranking })
}

fn describe(evidence: &Evidence, scores: &Scores, dependencies: &Dependencies, file: FileId) -> FileRisk {
    let fixes: Vec<_> = evidence.steps(file).filter(|step| step.is_fix()).collect();
    let mut dependents = dependencies.used_by(file).to_vec();
    dependents.sort_by_key(|&user| !evidence.is_product(user));
    FileRisk {
        path: evidence.path(file).to_owned(),
        score: scores.score(file),
        percentile: scores.percentile(file, |file| scores.score(file)),
        reasons: reasons(evidence, scores, file),
        commits: evidence.steps(file).count(),
        churn_percentile: scores.percentile(file, |file| scores.activity(file).churn),
        trend: evidence.steps(file).next().map(|_| scores.activity(file).trend()),
        last_change: evidence.steps(file).next().map(|step| step.cite()),
        fixes: fixes.len(),
        last_fixes: fixes.iter().take(MAX_FIXES).map(|step| step.cite()).collect(),
        ownership: Ownership::of(evidence, [file]),
        co_changes: co_change::partners(evidence, dependencies, file).into_iter().take(MAX_PARTNERS).collect(),
        test_dependents: dependents.iter().filter(|&&user| evidence.role(user) == Role::Test).count(),
        dependents: evidence.paths(dependents),
        transitive_dependents: dependencies.all_dependents(file).len(),
    }
}

/// The signals behind a score, as figures that a reader can check.
pub(super) fn reasons(evidence: &Evidence, scores: &Scores, file: FileId) -> Vec<String> {
    let activity = scores.activity(file);
    let mut reasons = vec![counted(evidence.graph.files.lines.get(file) as usize, "line")];
    if evidence.history.is_some() {
        reasons.push(format!("{} in the last year", counted(activity.recent_commits() as usize, "commit")));
    }
    if activity.recent_fixes > 0 {
        reasons.push(counted(activity.recent_fixes as usize, "recent fix"));
    }
    reasons
}
