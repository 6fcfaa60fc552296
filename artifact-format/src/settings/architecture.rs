//! `[architecture]`: the rules that a repository sets for its layers.

use serde::Deserialize;

use super::{Key, Table};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ArchitectureSettings {}

impl Table for ArchitectureSettings {
    const NAME: &str = "architecture";
    const KEYS: &[Key] = &[];
}
