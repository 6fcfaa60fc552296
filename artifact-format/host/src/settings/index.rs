//! `[index]`: what `almanac-index` reads.

use serde::{Deserialize, Serialize};

use super::{Key, Table};

/// Years of history for most projects, and a walk of a few seconds.
const DEFAULT_HISTORY: usize = 10_000;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub struct IndexSettings {
    /// Patterns in gitignore's syntax for what to index although it is left out by default or by
    /// `exclude`.
    pub include: Vec<String>,
    /// Patterns in gitignore's syntax for what to leave out.
    pub exclude: Vec<String>,
    /// How many commits to walk.
    pub history: usize,
    /// Whether to store what follows lines through history without git.
    pub line_history: bool,
    /// A model's name on the hub, its folder, or `none`.
    pub model: Option<String>,
}

impl Default for IndexSettings {
    fn default() -> Self {
        Self {
            include: Vec::new(),
            exclude: Vec::new(),
            history: DEFAULT_HISTORY,
            line_history: false,
            model: None,
        }
    }
}

impl Table for IndexSettings {
    const NAME: &str = "index";
    const KEYS: &[Key] = &[
        Key::harmless("include"),
        Key::harmless("exclude"),
        Key::harmless("history").or_variable("ALMANAC_HISTORY"),
        Key::harmless("line_history"),
        Key::user_only("model").or_variable("ALMANAC_MODEL"),
    ];
}
