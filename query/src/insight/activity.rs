//! How much a file changes, and how often that is to mend it.

use almanac_format::graph::FileId;

use super::Evidence;
use super::evidence::YEAR;

/// A commit counts half as much after this long. Half a year and two years both ranked later fixes a little worse.
const HALF_LIFE: i64 = YEAR;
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

/// Sweeps and plain moves are left out of every figure.
#[derive(Clone, Copy, Default)]
pub struct Activity {
    /// Commits, fading with age, each shared out over its files.
    pub churn: f64,
    /// Fixes, fading with age.
    pub mending: f64,
    pub recent_fixes: u32,
    /// Commits in the last [`TREND_PERIOD`], and in the one before.
    periods: [u32; 2],
}

impl Activity {
    pub fn of(evidence: &Evidence, file: FileId) -> Self {
        let mut activity = Self::default();
        for step in evidence.steps(file).filter(|step| step.is_work()) {
            let age = (evidence.now - step.time()).max(0);
            let weight = (-age as f64 / HALF_LIFE as f64).exp2();
            // A commit to one file is about that file. One to twenty mostly follows a change made elsewhere.
            activity.churn += weight / f64::from(step.history.commits.breadth.get(step.commit()).max(1)).sqrt();
            activity.mending += if step.is_fix() { weight } else { 0.0 };
            if let Some(period) = activity.periods.get_mut((age / TREND_PERIOD) as usize) {
                *period += 1;
                activity.recent_fixes += u32::from(step.is_fix());
            }
        }
        activity
    }

    /// Commits in the last year.
    pub fn recent_commits(&self) -> u32 {
        self.periods.iter().sum()
    }

    pub fn trend(&self) -> Trend {
        let exceeds = |more: u32, less: u32| more >= 2 * less && more >= less + TREND_MIN_DIFFERENCE;
        match self.periods {
            [0, 0] => Trend::Dormant,
            [last, before] if exceeds(last, before) => Trend::Rising,
            [last, before] if exceeds(before, last) => Trend::Falling,
            _ => Trend::Steady,
        }
    }
}
