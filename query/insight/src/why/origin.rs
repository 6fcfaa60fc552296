//! Where some code came from.

use serde::Serialize;

use super::commits::excerpt;
use crate::past::Past;
use crate::{Citation, Scope};

#[derive(Serialize)]
pub struct Origin {
    pub target: String,
    pub scope: Scope,
    /// Its oldest known commit.
    pub first: Citation,
    pub excerpt: String,
    /// Whether that commit created it. Otherwise it is older than the stored history.
    pub created: bool,
    /// Oldest first.
    pub renames: Vec<Rename>,
    pub commits: usize,
    pub last: Citation,
}

#[derive(Serialize)]
pub struct Rename {
    pub from: String,
    #[serde(flatten)]
    pub citation: Citation,
}

impl Origin {
    pub(super) fn of(past: &Past) -> Option<Self> {
        let first = past.records().next_back()?;
        let renames = past.moves.iter().rev();
        Some(Self {
            target: past.name.clone(),
            scope: past.scope,
            excerpt: excerpt(&first.body, None),
            first: first.citation,
            created: past.is_whole,
            renames: renames
                .map(|(step, from)| Rename { from: (*from).to_owned(), citation: step.cite() })
                .collect(),
            commits: past.len(),
            last: past.records().next()?.citation,
        })
    }
}
