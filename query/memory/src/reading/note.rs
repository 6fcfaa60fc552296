//! A memory as answers give it.

use almanac_engine::phrase;
use serde::Serialize;
use serde_json::{Map, Value};

use super::associations;
use crate::anchor::{Code, Subject};
use crate::catalog::Origin;
use crate::record::{Kind, MemoryId, Tier, Time};
use crate::store::{Held, Library};

/// A hub's further associations are reached by recalling them.
const MAX_ASSOCIATIONS: usize = 20;
/// Unrelated notes reach up to this by chance, and so do distant paraphrases.
const WEAK_RELEVANCE: f64 = 0.25;

#[derive(Clone, Serialize)]
pub struct Note {
    pub id: MemoryId,
    /// Whose it is, in an answer about all repositories.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
    pub content: String,
    pub tier: Tier,
    pub kind: Kind,
    /// Whether any code that it is about has changed or gone.
    pub stale: bool,
    /// Whether it was softly forgotten.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub forgotten: bool,
    /// Whether it is a digest of its `sources`, which nobody stated.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub derived: bool,
    pub about: Vec<Subject>,
    pub source: Option<String>,
    pub scope: Scope,
    pub created: Time,
    pub importance: f64,
    pub activation: f64,
    pub uses: u32,
    pub associations: Vec<MemoryId>,
    /// How well it matches the query, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relevance: Option<f64>,
    /// The memory through which it was recalled, if it did not match by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<MemoryId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub superseded_by: Option<MemoryId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<MemoryId>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub metadata: Map<String, Value>,
}

almanac_format::vocabulary! {
    /// Whose a memory is.
    pub enum Scope {
        Repository = 0 as "repository",
        User = 1 as "user",
        Team = 2 as "team",
        /// From a rule file or a decision record, and in no log.
        Project = 3 as "project",
    }
}

impl Scope {
    pub(crate) fn of(held: &Held) -> Self {
        match held.row.origin {
            _ if held.memory.team => Self::Team,
            Origin::User => Self::User,
            _ => Self::Repository,
        }
    }
}

impl Note {
    pub fn is_weak_match(&self) -> bool {
        self.via.is_none() && self.relevance.is_some_and(|relevance| relevance < WEAK_RELEVANCE)
    }

    pub(crate) fn of(library: &Library, code: &Code, held: &Held) -> Self {
        let Held { row, memory } = held;
        let about: Vec<_> = memory.about.iter().map(|anchor| code.subject(anchor)).collect();
        let associates = associations::neighbours(library, held).take(MAX_ASSOCIATIONS);
        Self {
            id: row.id,
            repo: None,
            content: memory.content.clone(),
            tier: row.tier,
            kind: row.kind,
            stale: about.iter().any(|subject| subject.state.is_stale()),
            forgotten: row.is_forgotten(),
            derived: row.is_derived,
            about,
            source: memory.source.clone(),
            scope: Scope::of(held),
            created: memory.created,
            importance: rounded(row.importance),
            activation: rounded(library.activation(row)),
            uses: row.uses,
            associations: associates.map(|(associate, _)| associate.row.id).collect(),
            relevance: None,
            via: None,
            superseded_by: memory.superseded_by.or(library.catalog.team_successor(row.id)),
            sources: [&memory.sources[..], &memory.derived_from].concat(),
            metadata: memory.metadata.clone(),
        }
    }
}

pub(crate) fn rounded(value: f32) -> f64 {
    phrase::rounded(value, 3)
}
