//! `[memory]`: how memories are kept.

use std::path::{Path, PathBuf};

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Key, Table};

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub struct MemorySettings {
    /// The log's path, or `:memory:`.
    pub log: Option<PathBuf>,
    /// 32 bytes in hexadecimal or base64. It wins over `key_file`.
    pub key: Option<String>,
    pub key_file: Option<PathBuf>,
    /// A log that is committed with the code, as a path from the root.
    pub team_log: Option<String>,
    pub read_team_log: Consent,
    /// Whether queries are noted, for the last context and the profile.
    pub bookkeeping: bool,
    pub capacity: Capacity,
    pub half_life_days: HalfLives,
    /// The share of the way to full strength that each use takes a memory.
    #[serde(deserialize_with = "share")]
    pub use_gain: f32,
    #[serde(deserialize_with = "share")]
    pub promote_to_semantic: f32,
    #[serde(deserialize_with = "share")]
    pub promote_to_procedural: f32,
    #[serde(deserialize_with = "share")]
    pub prune_below: f32,
    /// An RFC 3339 time to use instead of the clock's.
    pub now: Option<String>,
}

impl Default for MemorySettings {
    fn default() -> Self {
        Self {
            log: None,
            key: None,
            key_file: None,
            team_log: None,
            read_team_log: Consent::Everywhere(false),
            bookkeeping: true,
            capacity: Capacity::default(),
            half_life_days: HalfLives::default(),
            use_gain: 0.1,
            promote_to_semantic: 0.8,
            promote_to_procedural: 0.9,
            prune_below: 0.05,
            now: None,
        }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "it must be true, false or a list of folders")]
pub enum Consent {
    Everywhere(bool),
    Under(Vec<PathBuf>),
}

impl Consent {
    /// `root` is free of symbolic links.
    pub fn covers(&self, root: &Path) -> bool {
        // A relative folder would mean whichever checkout the user happens to be in.
        let holds = |folder: &PathBuf| {
            folder.is_absolute() && folder.canonicalize().is_ok_and(|it| root.starts_with(it))
        };
        match self {
            Self::Everywhere(given) => *given,
            Self::Under(folders) => folders.iter().any(holds),
        }
    }
}

/// How many memories the two short-lived tiers hold. The others have no limit.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Capacity {
    pub sensory: usize,
    pub working: usize,
}

impl Default for Capacity {
    fn default() -> Self {
        Self { sensory: 50, working: 200 }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct HalfLives {
    #[serde(deserialize_with = "positive")]
    pub sensory: f32,
    #[serde(deserialize_with = "positive")]
    pub working: f32,
    #[serde(deserialize_with = "positive")]
    pub episodic: f32,
    #[serde(deserialize_with = "positive")]
    pub semantic: f32,
    #[serde(deserialize_with = "positive")]
    pub procedural: f32,
}

impl Default for HalfLives {
    /// A sitting, a task, a month's work, a release or two, and a project's life.
    fn default() -> Self {
        Self { sensory: 0.05, working: 1.0, episodic: 30.0, semantic: 180.0, procedural: 730.0 }
    }
}

fn share<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    let value = f32::deserialize(deserializer)?;
    if (0.0..=1.0).contains(&value) {
        Ok(value)
    } else {
        Err(D::Error::custom("it must be from 0 to 1"))
    }
}

fn positive<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    let value = f32::deserialize(deserializer)?;
    if value > 0.0 { Ok(value) } else { Err(D::Error::custom("a half-life must be above 0")) }
}

impl Table for MemorySettings {
    const NAME: &str = "memory";
    /// With the rates and thresholds, a repository could have the user's memories dropped.
    const KEYS: &[Key] = &[
        Key::user_only("log").or_variable("ALMANAC_MEMORY"),
        Key::user_only("key").or_variable("ALMANAC_MEMORY_KEY"),
        Key::user_only("key_file").or_variable("ALMANAC_MEMORY_KEY_FILE"),
        Key::harmless("team_log"),
        Key::user_only("read_team_log").or_variable("ALMANAC_READ_TEAM_LOG"),
        Key::user_only("bookkeeping").or_variable("ALMANAC_BOOKKEEPING"),
        Key::user_only("capacity"),
        Key::user_only("half_life_days"),
        Key::user_only("use_gain"),
        Key::user_only("promote_to_semantic"),
        Key::user_only("promote_to_procedural"),
        Key::user_only("prune_below"),
        Key::user_only("now").or_variable("ALMANAC_NOW"),
    ];
}
