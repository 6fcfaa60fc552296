//! Moments, which records hold as RFC 3339 text.

use std::fmt;
use std::str::FromStr;

use almanac_host::settings::MemorySettings;
use anyhow::{Context as _, Result};
use jiff::Timestamp;

const DAY_MILLISECONDS: f64 = 86_400_000.0;

/// Milliseconds since 1970.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    rkyv::Archive,
    rkyv::Serialize,
    rkyv::Deserialize,
)]
pub struct Time(i64);

impl Time {
    pub fn now(settings: &MemorySettings) -> Result<Self> {
        let Some(fixed) = &settings.now else { return Ok(Self(Timestamp::now().as_millisecond())) };
        fixed
            .parse()
            .context("ALMANAC_NOW or memory.now must be a time such as 2030-01-31T12:00:00Z")
    }

    pub fn seconds(self) -> i64 {
        self.0.div_euclid(1000)
    }

    /// Never negative, since another machine's clock may be ahead.
    pub(crate) fn days_since(self, earlier: Self) -> f32 {
        ((self.0 - earlier.0).max(0) as f64 / DAY_MILLISECONDS) as f32
    }

    /// This moment, unless a revision stamped with it would lose to `previous`.
    pub fn after(self, previous: Self) -> Self {
        self.max(Self(previous.0 + 1))
    }

    /// `2030-01-31`, in UTC.
    pub fn date(self) -> String {
        self.timestamp().strftime("%Y-%m-%d").to_string()
    }

    /// `2030-01-31 12:00`, in UTC.
    pub fn minute(self) -> String {
        self.timestamp().strftime("%Y-%m-%d %H:%M").to_string()
    }

    fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or(Timestamp::MAX)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3}", self.timestamp())
    }
}

impl FromStr for Time {
    type Err = jiff::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(|time: Timestamp| Self(time.as_millisecond()))
    }
}
