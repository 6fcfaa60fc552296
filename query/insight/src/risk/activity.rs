//! How much some code changes, and how often that is to mend it.

use almanac_format::graph::Role;
use almanac_format::history::{CommitId, History};
use almanac_format::table::Id;

use crate::Evidence;
use crate::step::Step;
use crate::time::YEAR;

// After these many years, a commit counts half. Work moves on quickly, but a weak spot stays one
// for long.
const CHURN_HALF_LIFE: f64 = 0.5;
const REWORK_HALF_LIFE: f64 = 4.0;
const MENDING_HALF_LIFE: f64 = 2.0;
/// The trend compares the last period of this length with the one before.
const TREND_PERIOD: i64 = YEAR / 2;
/// A trend takes twice as many commits in one period as in the other, and at least this many more.
const TREND_MIN_DIFFERENCE: u32 = 3;

almanac_format::vocabulary! {
    pub enum Trend {
        Steady = 0 as "steady",
        Rising = 1 as "rising",
        Falling = 2 as "falling",
        /// No work for a year.
        Dormant = 3 as "dormant",
    }
}

/// Sweeps and plain moves count only in the figures of the last year, which are git's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Activity {
    /// Commits, fading with age, each shared out over its files.
    pub churn: f64,
    /// The same for the commits that changed a test too, and so changed behaviour.
    pub rework: f64,
    /// Fixes, fading with age.
    pub mending: f64,
    pub recent_commits: u32,
    pub recent_fixes: u32,
    /// Commits in the last [`TREND_PERIOD`], and in the one before.
    periods: [u32; 2],
}

/// A commit to one file is about that file. One to twenty mostly follows a change that was made
/// elsewhere.
fn share_of_one(files: u32) -> f64 {
    f64::from(files.max(1)).sqrt().recip()
}

/// A file's share of a commit that changed a test, and 0 of any other.
fn tested_share(evidence: &Evidence, history: &History, commit: CommitId) -> f64 {
    let with_role = |role| history.files_of(commit).filter(|&it| evidence.role(it) == role).count();
    match with_role(Role::Test) {
        0 => 0.0,
        _ => share_of_one(with_role(Role::Implementation) as u32),
    }
}

impl Activity {
    /// The activity of every file.
    pub(crate) fn of_all(evidence: &Evidence) -> Vec<Self> {
        let shares = evidence.history.iter().flat_map(|history| {
            history.commits.ids().map(move |commit| tested_share(evidence, history, commit))
        });
        let shares: Vec<_> = shares.collect();
        let tested = |step: &Step| shares.get(step.commit().index()).copied().unwrap_or(0.0);
        evidence
            .graph
            .files
            .ids()
            .map(|file| Self::sum(evidence, evidence.steps(file), tested))
            .collect()
    }

    pub(crate) fn of(evidence: &Evidence, steps: &[Step]) -> Self {
        let tested = |step: &Step| tested_share(evidence, step.history, step.commit());
        Self::sum(evidence, steps.iter().copied(), tested)
    }

    fn sum<'a>(
        evidence: &Evidence,
        steps: impl Iterator<Item = Step<'a>>,
        tested: impl Fn(&Step) -> f64,
    ) -> Self {
        let mut activity = Self::default();
        for step in steps {
            let age = (evidence.now - step.time()).max(0);
            activity.recent_commits += u32::from(age < YEAR);
            activity.recent_fixes += u32::from(age < YEAR && step.is_fix());
            if !step.is_work() {
                continue;
            }
            let faded = |half_life: f64| (-age as f64 / YEAR as f64 / half_life).exp2();
            activity.churn += faded(CHURN_HALF_LIFE)
                * share_of_one(step.history.commits.breadth.get(step.commit()));
            activity.rework += faded(REWORK_HALF_LIFE) * tested(&step);
            activity.mending += if step.is_fix() { faded(MENDING_HALF_LIFE) } else { 0.0 };
            if let Some(period) = activity.periods.get_mut((age / TREND_PERIOD) as usize) {
                *period += 1;
            }
        }
        activity
    }

    pub(crate) fn trend(&self) -> Trend {
        let exceeds =
            |more: u32, less: u32| more >= 2 * less && more >= less + TREND_MIN_DIFFERENCE;
        match self.periods {
            [0, 0] => Trend::Dormant,
            [last, before] if exceeds(last, before) => Trend::Rising,
            [last, before] if exceeds(before, last) => Trend::Falling,
            _ => Trend::Steady,
        }
    }
}
