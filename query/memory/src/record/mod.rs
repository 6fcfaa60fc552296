//! What the log holds. `docs/memory.md` describes the same fields; none of them may ever change its
//! meaning.
//!
//! A record is the whole state of one thing. Of those with one type and id the latest counts, a
//! memory's part by part, and a tombstone beats them all, so logs merge in any order.

pub(crate) mod admission;
pub(crate) mod occurrences;
pub(crate) mod revision;
mod time;

use std::fmt;
use std::str::FromStr;

use almanac_format::vocabulary;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};
pub use time::Time;
use uuid::Uuid;

const DEFAULT_IMPORTANCE: f32 = 0.5;
/// The [`Memory::key`] of every digest.
pub(crate) const DIGEST_KEY: &str = "dream";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Record {
    Memory(Box<Memory>),
    Use(Use),
    Tombstone(Tombstone),
    Finding(Triage),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Memory {
    pub id: MemoryId,
    /// When this revision was written.
    pub at: Time,
    pub created: Time,
    pub kind: Kind,
    pub tier: Tier,
    #[serde(deserialize_with = "share")]
    pub importance: f32,
    pub content: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub about: Vec<Anchor>,
    /// An association is stored at one end and followed from both.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    /// An error's signature, or a preference's or skill's name. Storing the same again revises this
    /// memory.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub metadata: Map<String, Value>,
    /// How often an error has occurred.
    #[serde(default, skip_serializing_if = "is_default")]
    pub count: u32,
    /// The latest of those times, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub occurrences: Vec<Occurrence>,
    /// How often it was softly forgotten.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weakened: u32,
    /// What is recalled in its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub superseded_by: Option<MemoryId>,
    /// The repeats that were consolidated into it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<MemoryId>,
    /// If there are any, it is a digest of these, and counts only while all of them do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub derived_from: Vec<MemoryId>,
    /// Whether it came from a team log, and so from someone else.
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revised: Option<Revised>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

impl Memory {
    /// A new episodic memory of middling importance.
    pub fn new(kind: Kind, content: String, now: Time) -> Self {
        Self {
            id: MemoryId(Uuid::new_v4().into_bytes()),
            at: now,
            created: now,
            kind,
            tier: Tier::Episodic,
            importance: DEFAULT_IMPORTANCE,
            content,
            source: None,
            about: Vec::new(),
            links: Vec::new(),
            key: None,
            metadata: Map::new(),
            count: 0,
            occurrences: Vec::new(),
            weakened: 0,
            superseded_by: None,
            sources: Vec::new(),
            derived_from: Vec::new(),
            team: false,
            revised: None,
            unknown: Unknown::new(),
        }
    }

    /// Sets the strength of its association with another memory; 0 removes it.
    pub fn link(&mut self, to: MemoryId, strength: f32) {
        self.links.retain(|link| link.to != to);
        self.links.extend((strength > 0.0).then(|| Link { to, strength, unknown: Unknown::new() }));
    }
}

/// When each part of a memory was last changed, by which revisions from two logs are merged.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Revised {
    /// The revision that this describes. A program or a person may have made a later one without
    /// keeping it up.
    pub at: Time,
    /// The time of all parts that are not listed.
    pub since: Time,
    pub parts: Vec<(String, Time)>,
    /// How much each log has added to the count.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub counts: Vec<(String, u32)>,
}

/// Fields from a newer version, which every revision carries on.
pub(crate) type Unknown = Map<String, Value>;

/// The code that a memory is about, as it was when the memory was stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Anchor {
    /// From the top of the git worktree. A folder's ends in `/`. Empty if only a name was given and
    /// there was no index.
    pub path: String,
    /// `Outer.name`; empty for a file or a folder.
    #[serde(skip_serializing_if = "is_default")]
    pub symbol: String,
    /// Of the definition's or the file's text; empty if that could not be read.
    #[serde(skip_serializing_if = "is_default")]
    pub hash: String,
    /// Whether other files defined the name too, so that the name alone does not show where it
    /// went.
    #[serde(skip_serializing_if = "is_default")]
    pub namesakes: bool,
    /// Whether its file had the same text under another name, which so is no sign of a rename.
    #[serde(skip_serializing_if = "is_default")]
    pub twins: bool,
    /// The index's hash of its syntax, if nothing else had that.
    #[serde(skip_serializing_if = "is_default")]
    pub shape: u32,
    /// Hashes of some lines that it alone had in its file.
    #[serde(skip_serializing_if = "is_default")]
    pub marks: Vec<u32>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// A qualified name without the suffix that makes it unique in its file. A `#` that starts a name
/// is part of it.
pub(crate) fn plain_name(qualified: &str) -> &str {
    let is_suffix = |&(name, suffix): &(&str, &str)| {
        !name.is_empty() && !name.ends_with('.') && !suffix.contains('.')
    };
    qualified.rsplit_once('#').filter(is_suffix).map_or(qualified, |(name, _)| name)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub to: MemoryId,
    #[serde(deserialize_with = "share")]
    pub strength: f32,
    #[serde(flatten)]
    pub unknown: Unknown,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Occurrence {
    pub at: Time,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// How often a memory has been recalled or repeated, and when last.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Use {
    pub id: MemoryId,
    pub at: Time,
    pub count: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tombstone {
    pub id: MemoryId,
    pub at: Time,
    /// Whether the memory only faded, so that the tombstone need not last for ever.
    #[serde(default, skip_serializing_if = "is_default")]
    pub evicted: bool,
}

/// What someone decided about a finding.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Triage {
    pub id: String,
    pub at: Time,
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

vocabulary! {
    #[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
    pub enum Tier {
        Sensory = 0 as "sensory",
        Working = 1 as "working",
        Episodic = 2 as "episodic",
        Semantic = 3 as "semantic",
        Procedural = 4 as "procedural",
    }
}

vocabulary! {
    #[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
    pub enum Kind {
        Note = 0 as "note",
        Decision = 1 as "decision",
        Episode = 2 as "episode",
        Error = 3 as "error",
        Preference = 4 as "preference",
    }
}

vocabulary! {
    pub enum Status {
        Open = 0 as "open",
        Acknowledged = 1 as "acknowledged",
        Resolved = 2 as "resolved",
        FalsePositive = 3 as "false_positive",
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    rkyv::Archive,
    rkyv::Serialize,
    rkyv::Deserialize,
)]
pub struct MemoryId([u8; 16]);

impl MemoryId {
    /// How many digits of an id are accepted for the whole.
    pub(crate) const SHORT: usize = 8;

    pub fn short(self) -> String {
        self.to_string()[..Self::SHORT].to_owned()
    }

    /// The number that [`Self::short`] spells.
    pub fn head(self) -> u32 {
        Uuid::from_bytes(self.0).as_fields().0
    }
}

impl fmt::Display for MemoryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Uuid::from_bytes(self.0).fmt(f)
    }
}

impl FromStr for MemoryId {
    type Err = uuid::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Uuid::parse_str(text).map(|id| Self(id.into_bytes()))
    }
}

/// From 0 to 1, whatever another program wrote. A number too large for an `f32` could not be
/// written again.
fn share<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    Ok(f32::deserialize(deserializer)?.clamp(0.0, 1.0))
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

macro_rules! written_as_text {
    ($($type:ty),+) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )+};
}

macro_rules! read_from_text {
    ($($type:ty as $noun:literal: $parse:expr),+) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let parse: fn(&str) -> Option<Self> = $parse;
                let text = String::deserialize(deserializer)?;
                parse(&text).ok_or_else(|| D::Error::custom(format_args!("{text:?} is no {}", $noun)))
            }
        }
    )+};
}

written_as_text!(Time, MemoryId);
read_from_text!(
    Time as "time": |text| text.parse().ok(),
    MemoryId as "id": |text| text.parse().ok(),
    Tier as "tier": Tier::from_name,
    Kind as "kind": Kind::from_name,
    Status as "status": Status::from_name
);
