//! Sends a call to the working tree that its arguments name.

use std::sync::Arc;

use almanac_engine::session::Session;
use almanac_engine::session::workspace::REPO;
use anyhow::Result;
use serde_json::{Map, Value};

use crate::registry::question::{PLACES, TARGETS};

/// The session of the first path that lies in another of the repository's working trees. The paths
/// in that tree are made relative to it. `repo` may be such a path too.
pub(super) fn enter(
    session: &Arc<Session>,
    arguments: &mut Map<String, Value>,
) -> Result<Option<Arc<Session>>> {
    let mut entered: Option<Arc<Session>> = None;
    for &name in [REPO, "about"].iter().chain(PLACES).chain(TARGETS) {
        let values = match arguments.get_mut(name) {
            Some(Value::Array(values)) => &mut values[..],
            Some(value) => std::slice::from_mut(value),
            None => continue,
        };
        for value in values {
            let found = value.as_str().map(|text| session.worktree_of(text)).transpose()?;
            let Some((worktree, path)) = found.flatten() else { continue };
            if entered.get_or_insert(worktree.clone()).root() == worktree.root() {
                *value = if name == REPO { Value::Null } else { path.into() };
            }
        }
    }
    Ok(entered)
}
