//! `[skills]`: whether WebAssembly modules may run, and what a run may use.

use serde::{Deserialize, Serialize};

use super::{Key, Table};

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub struct SkillsSettings {
    pub enabled: bool,
    /// About one for each instruction.
    pub fuel: u64,
    pub memory_mib: u16,
}

impl Default for SkillsSettings {
    /// Ample for work on 32 KiB of text, yet a loop ends before a client gives up on the call.
    fn default() -> Self {
        Self { enabled: false, fuel: 1_000_000_000, memory_mib: 64 }
    }
}

impl Table for SkillsSettings {
    const NAME: &str = "skills";
    const KEYS: &[Key] = &[
        Key::user_only("enabled").or_variable("ALMANAC_SKILLS"),
        Key::user_only("fuel"),
        Key::user_only("memory_mib"),
    ];
}
