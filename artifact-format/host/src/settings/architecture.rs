//! `[architecture]`: the rules that a repository sets for its layers.

use serde::{Deserialize, Serialize};

use super::{Key, Table};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct ArchitectureSettings {
    /// From the top down.
    pub layers: Vec<LayerRule>,
}

/// A misspelt key is an error here and not a warning, because a rule that is ignored lets a check
/// pass.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct LayerRule {
    pub name: String,
    /// Files, folders or globs, from the root.
    pub paths: Vec<String>,
    /// The other layers that it may use. Without this, it may use those that are listed after it.
    pub may_import: Option<Vec<String>>,
}

impl Table for ArchitectureSettings {
    const NAME: &str = "architecture";
    const KEYS: &[Key] = &[Key::harmless("layers")];
}
