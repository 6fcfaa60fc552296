//! The formula that scores a file.

use std::sync::Arc;

use almanac_engine::phrase::{counted, rounded};
use almanac_format::graph::FileId;
use almanac_format::table::Id;
use anyhow::Result;

use super::activity::Activity;
use crate::dependencies::Dependencies;
use crate::{Evidence, manifests, share};

// The score sums the logarithms of a few signals, so doubling any one adds the same wherever it
// starts. The weights are a logistic fit, rounded, on the `earlier` and `other` sets of
// benches/risk.
/// More code holds more faults.
const SIZE_WEIGHT: f64 = 1.0;
/// Faults hide in the most tangled function.
const COMPLEXITY_WEIGHT: f64 = 0.5;
/// Code that joins many others must be right about each of them, and follow their changes.
const FAN_OUT_WEIGHT: f64 = 1.5;
/// What changed lately will change again, and changes bring faults.
const CHURN_WEIGHT: f64 = 3.0;
/// Changes of behaviour bring more than tidying does.
const REWORK_WEIGHT: f64 = 1.5;
/// Faults cluster.
const MENDING_WEIGHT: f64 = 1.0;
/// The sum that gets a score of 0.5, and how far above it the odds grow e-fold.
const MIDPOINT: f64 = 15.0;
const SPREAD: f64 = 3.5;

/// The score and the activity of every file.
pub struct Scores {
    files: Vec<Signals>,
    product: Vec<FileId>,
}

impl Scores {
    pub fn of(evidence: &Evidence) -> Result<Arc<Self>> {
        evidence.context.kept()?.get_or_make(|| {
            let dependencies = Dependencies::of(evidence)?;
            let files = evidence.graph.files.ids().zip(Activity::of_all(evidence));
            let files =
                files.map(|(file, activity)| Signals::of(evidence, &dependencies, file, activity));
            let product =
                evidence.graph.files.ids().filter(|&file| evidence.is_product(file)).collect();
            Ok(Self { files: files.collect(), product })
        })
    }

    /// From 0 to 1; higher is riskier.
    pub fn score(&self, file: FileId) -> f64 {
        self.files.get(file.index()).map_or(0.0, |signals| signals.score)
    }

    pub(crate) fn activity(&self, file: FileId) -> Activity {
        self.files.get(file.index()).map(|signals| signals.activity).unwrap_or_default()
    }

    pub fn riskiest_first(&self, mut files: Vec<FileId>) -> Vec<FileId> {
        files.sort_by(|&one, &other| self.score(other).total_cmp(&self.score(one)));
        files
    }

    /// The percentage of the product's files that measure less than this one.
    pub(super) fn percentile(&self, file: FileId, measure: impl Fn(FileId) -> f64) -> u32 {
        let own = measure(file);
        let below = self.product.iter().filter(|&&other| measure(other) < own).count();
        (100.0 * share(below, self.product.len())) as u32
    }

    /// The signals behind a score, as figures that a reader can check.
    pub(super) fn reasons(&self, evidence: &Evidence, file: FileId) -> Vec<String> {
        let Signals { complexity, fan_out, activity, .. } =
            self.files.get(file.index()).copied().unwrap_or_default();
        let mut reasons = vec![match evidence.graph.files.skipped.get(file) {
            "" => counted(evidence.graph.files.lines.get(file) as usize, "line"),
            why => format!("not indexed ({why})"),
        }];
        reasons.extend((complexity > 1).then(|| format!("complexity up to {complexity}")));
        reasons.extend((fan_out > 0).then(|| format!("uses {}", counted(fan_out, "module"))));
        if evidence.history.is_some() {
            reasons.push(format!(
                "{} in the last year",
                counted(activity.recent_commits() as usize, "commit")
            ));
        }
        if activity.recent_fixes > 0 {
            reasons.push(counted(activity.recent_fixes as usize, "recent fix"));
        }
        reasons
    }
}

/// What a score is made of. Only code has lines, complexity and fan-out.
#[derive(Clone, Copy, Default)]
struct Signals {
    score: f64,
    /// That of its most complex function.
    complexity: u32,
    /// How many files and outside modules it uses.
    fan_out: usize,
    activity: Activity,
}

impl Signals {
    fn of(
        evidence: &Evidence,
        dependencies: &Dependencies,
        file: FileId,
        activity: Activity,
    ) -> Self {
        let graph = &evidence.graph;
        let lines = if evidence.is_code(file) { graph.files.lines.get(file) } else { 0 };
        let complexity =
            graph.symbols.complexity.range(graph.symbol_range(file)).max().unwrap_or(0);
        let fan_out = dependencies.uses(file).len()
            + manifests::external_imports(evidence, std::iter::once(file)).len();
        let terms = [
            (SIZE_WEIGHT, f64::from(lines)),
            (COMPLEXITY_WEIGHT, f64::from(complexity)),
            (FAN_OUT_WEIGHT, fan_out as f64),
            (CHURN_WEIGHT, activity.churn),
            (REWORK_WEIGHT, activity.rework),
            (MENDING_WEIGHT, activity.mending),
        ];
        let sum: f64 = terms.iter().map(|(weight, signal)| weight * signal.ln_1p()).sum();
        Self {
            score: rounded(1.0 / (1.0 + ((MIDPOINT - sum) / SPREAD).exp()), 4),
            complexity,
            fan_out,
            activity,
        }
    }
}
