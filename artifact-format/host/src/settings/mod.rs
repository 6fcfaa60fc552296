//! Settings: the user's file, then the root's `almanac.toml`, then `ALMANAC_*` variables. The later
//! one wins, key by key.
//!
//! Each table has a file of its own, which lists its keys and says which of them a repository may
//! set.

mod architecture;
mod ask;
mod file;
mod index;
mod layer;
mod memory;
mod skills;
mod store;

use std::path::Path;

pub use architecture::*;
pub use ask::*;
pub use file::TomlFile;
pub use index::*;
use layer::Layer;
pub use memory::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use skills::*;
pub use store::*;

use crate::layout::{self, SETTINGS_FILE};

/// A settings file or variable that cannot be used. The message names it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(String);

#[derive(Clone, Debug, Default, Serialize)]
pub struct Settings {
    pub index: IndexSettings,
    pub store: StoreSettings,
    pub architecture: ArchitectureSettings,
    pub ask: AskSettings,
    pub memory: MemorySettings,
    pub skills: SkillsSettings,
    /// One for each key that was ignored.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl Settings {
    /// The settings that apply in a checkout.
    pub fn load(root: &Path) -> Result<Self, SettingsError> {
        Self::over_user_file(Layer::of_checkout(&root.join(SETTINGS_FILE))?)
    }

    /// The settings that apply when the root's `almanac.toml` holds these bytes, as it may in some
    /// commit.
    pub fn with_repository_file(bytes: Vec<u8>) -> Result<Self, SettingsError> {
        Self::over_user_file(Layer::parse(SETTINGS_FILE.to_owned(), bytes, Author::Repository)?)
    }

    fn over_user_file(repository: Layer) -> Result<Self, SettingsError> {
        let user = layout::user_config()
            .map(|folder| Layer::of_user(&folder.join(SETTINGS_FILE)))
            .transpose()?;
        Self::merge(user.into_iter().chain([repository]).collect(), &|name| {
            std::env::var(name).ok()
        })
    }

    fn merge(
        mut files: Vec<Layer>,
        variable: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Self, SettingsError> {
        Ok(Self {
            index: layer::take_table(&mut files, variable)?,
            store: layer::take_table(&mut files, variable)?,
            architecture: layer::take_table(&mut files, variable)?,
            ask: layer::take_table(&mut files, variable)?,
            memory: layer::take_table(&mut files, variable)?,
            skills: layer::take_table(&mut files, variable)?,
            warnings: files.into_iter().flat_map(Layer::into_warnings).collect(),
        })
    }
}

/// Each table's name and keys.
const TABLES: &[(&str, &[Key])] = &[
    (IndexSettings::NAME, IndexSettings::KEYS),
    (StoreSettings::NAME, StoreSettings::KEYS),
    (ArchitectureSettings::NAME, ArchitectureSettings::KEYS),
    (AskSettings::NAME, AskSettings::KEYS),
    (MemorySettings::NAME, MemorySettings::KEYS),
    (SkillsSettings::NAME, SkillsSettings::KEYS),
];

/// One `[table]` of the settings. Every field needs a default, so give the struct
/// `#[serde(default)]`.
trait Table: DeserializeOwned + Default {
    const NAME: &str;
    const KEYS: &[Key];
}

struct Key {
    name: &'static str,
    /// The least trusted author who may set it.
    open_to: Author,
    variable: Option<&'static str>,
}

/// Who wrote a setting, from the least trusted up.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Author {
    Repository,
    User,
}

impl Key {
    /// A key that does no harm even if a hostile repository sets it.
    const fn harmless(name: &'static str) -> Self {
        Self { name, open_to: Author::Repository, variable: None }
    }

    /// A key that holds a credential, or names something to run or to read outside the root.
    const fn user_only(name: &'static str) -> Self {
        Self { name, open_to: Author::User, variable: None }
    }

    const fn or_variable(self, variable: &'static str) -> Self {
        Self { variable: Some(variable), ..self }
    }
}

#[cfg(test)]
mod contract;
#[cfg(test)]
mod tests;
