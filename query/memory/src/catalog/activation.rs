//! How alive a memory is, from 0 to 1. It follows from timestamps, so nothing has to run for
//! memories to fade.

use almanac_host::settings::MemorySettings;

use super::Row;
use crate::record::{Tier, Time};

/// What is left after a soft forget: one puts a memory under all ordinary ones, and two let it be
/// pruned.
const LEFT_AFTER_FORGETTING: f32 = 0.2;

pub(crate) fn of(row: &Row, settings: &MemorySettings, now: Time) -> f32 {
    let strength = 1.0 - (1.0 - row.importance) * power(1.0 - settings.use_gain, row.uses);
    let decay = (-now.days_since(row.touched) / half_life_days(row.tier, settings)).exp2();
    strength * decay * retention(row)
}

/// The share that soft forgetting has left.
pub(crate) fn retention(row: &Row) -> f32 {
    power(LEFT_AFTER_FORGETTING, row.weakened)
}

fn half_life_days(tier: Tier, settings: &MemorySettings) -> f32 {
    let days = &settings.half_life_days;
    match tier {
        Tier::Sensory => days.sensory,
        Tier::Working => days.working,
        Tier::Episodic => days.episodic,
        Tier::Semantic => days.semantic,
        Tier::Procedural => days.procedural,
    }
}

fn power(base: f32, times: u32) -> f32 {
    base.powi(times.try_into().unwrap_or(i32::MAX))
}
