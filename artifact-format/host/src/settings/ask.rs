//! `[ask]`: the models that may be sent code.

use std::num::{NonZeroU16, NonZeroU32};

use serde::{Deserialize, Deserializer, Serialize};

use super::{Key, Table};

/// A model that reasons can be silent for a minute or more before its first word.
const DEFAULT_TIMEOUT_SECONDS: NonZeroU16 = NonZeroU16::new(120).unwrap();
/// Rate limits are mostly by the minute.
const DEFAULT_MAX_WAIT_SECONDS: u16 = 60;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub struct AskSettings {
    /// In the order in which they are tried.
    pub providers: Vec<ProviderSettings>,
    /// How long a provider may be silent.
    pub timeout_seconds: NonZeroU16,
    /// The longest wait that a provider may ask for.
    pub max_wait_seconds: u16,
    /// Whether providers are sent private memories too.
    pub include_private: bool,
}

impl Default for AskSettings {
    fn default() -> Self {
        Self {
            providers: Vec::new(),
            timeout_seconds: DEFAULT_TIMEOUT_SECONDS,
            max_wait_seconds: DEFAULT_MAX_WAIT_SECONDS,
            include_private: false,
        }
    }
}

/// No address, model or variable is implied, so code goes only where the user wrote that it may.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ProviderSettings {
    pub api: ProviderApi,
    /// What comes before `/messages` or `/chat/completions`.
    pub url: String,
    /// For each tier that has no model of its own.
    pub model: Option<String>,
    pub standard: Option<String>,
    pub complex: Option<String>,
    pub expert: Option<String>,
    /// The room for reasoning and answer together, which Anthropic's API must be told.
    pub answer_tokens: Option<NonZeroU32>,
    #[serde(default, deserialize_with = "one_or_several")]
    pub keys: Vec<String>,
    /// The names of environment variables that hold further keys.
    #[serde(default, deserialize_with = "one_or_several")]
    pub key_variables: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ProviderApi {
    Anthropic,
    OpenAi,
}

impl Table for AskSettings {
    const NAME: &str = "ask";
    const KEYS: &[Key] = &[
        Key::user_only("providers"),
        Key::user_only("timeout_seconds"),
        Key::user_only("max_wait_seconds"),
        Key::user_only("include_private"),
    ];
}

/// The error never quotes the value.
fn one_or_several<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(
        untagged,
        expecting = "`keys` and `key_variables` must each be a string or a list of strings"
    )]
    enum Strings {
        One(String),
        Several(Vec<String>),
    }
    Ok(match Strings::deserialize(deserializer)? {
        Strings::One(one) => vec![one],
        Strings::Several(several) => several,
    })
}
