//! The figures for `status` and `/metrics`.

use std::collections::BTreeMap;

use almanac_engine::session::Context;
use anyhow::Result;
use serde::Serialize;

use crate::catalog::{Key, Origin};
use crate::companions::activity::{Operation, events, totals};
use crate::record::{Kind, Tier};
use crate::store::{Need, Store, location};

#[derive(Serialize)]
pub struct Counts {
    /// `None` with `:memory:`.
    pub log: Option<String>,
    pub bytes: u64,
    pub encrypted: bool,
    /// All that can be recalled, the team's and the user-wide ones included.
    pub memories: usize,
    pub tiers: BTreeMap<Tier, usize>,
    pub kinds: BTreeMap<Kind, usize>,
    pub team: usize,
    /// A team log that the repository names and the user has not opted in to.
    pub unread_team_log: Option<String>,
    pub damaged: usize,
    /// Records from a newer version, which are kept but not understood.
    pub unknown: usize,
    /// By all processes, while bookkeeping was on.
    pub operations: BTreeMap<Operation, u64>,
}

pub fn counts(context: &Context) -> Result<Counts> {
    let store = Store::of(context)?;
    store.audit(context)?;
    store.read(context, Need::Keys, |library| {
        let count = |key: Key| library.finder.with_hash(key.hash()).count();
        let tiers: BTreeMap<_, _> =
            Tier::ALL.iter().map(|&tier| (tier, count(Key::Tier(tier)))).collect();
        let is_unread = location::team_log(context.session())
            .is_ok_and(|log| log.is_some_and(|log| log.is_file()))
            && !library.settings.read_team_log.covers(context.root());
        let totals = totals(&events(library));
        Ok(Counts {
            log: library.log().map(|log| log.path().display().to_string()),
            bytes: library.catalog.progress.end,
            encrypted: library.cipher().is_some() && library.catalog.progress.unsealed == 0,
            memories: tiers.values().sum(),
            tiers,
            kinds: Kind::ALL.iter().map(|&kind| (kind, count(Key::Kind(kind)))).collect(),
            team: library.all().filter(|(_, row)| row.origin == Origin::Team).count(),
            unread_team_log: library.settings.team_log.clone().filter(|_| is_unread),
            damaged: library.damaged(),
            unknown: library.catalog.progress.foreign,
            operations: Operation::ALL
                .iter()
                .map(|&it| (it, totals.get(it.name()).copied().unwrap_or(0)))
                .collect(),
        })
    })
}
