//! `[memory]`: how memories are kept.

use serde::Deserialize;

use super::{Key, Table};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct MemorySettings {}

impl Table for MemorySettings {
    const NAME: &str = "memory";
    const KEYS: &[Key] = &[];
}
