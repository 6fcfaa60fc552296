//! Triage of the findings that the review tools report.

use std::collections::BTreeMap;

use almanac_engine::BadCall;
use almanac_engine::session::Context;
use anyhow::{Result, ensure};

use crate::record::{Record, Status, Triage, admission};
use crate::store::{Need, Store, or_warn};

/// What has been decided, by the findings' ids. A finding that is missing is open. A problem
/// becomes a warning.
pub fn triage(context: &Context) -> BTreeMap<String, Triage> {
    let mut findings = or_warn(context, Need::Keys, |library| library.findings());
    findings.retain(|_, triage| triage.status != Status::Open);
    findings
}

pub fn set_finding_status(
    context: &Context,
    id: &str,
    status: Status,
    note: Option<&str>,
) -> Result<Triage> {
    let id = id.trim();
    ensure!(!id.is_empty(), BadCall("`id` is empty; pass the id of a finding".into()));
    [id].into_iter().chain(note).try_for_each(admission::check_text)?;
    Store::of(context)?.write(context, Need::Keys, |library, changes| {
        let at =
            library.findings().get(id).map_or(library.now, |known| library.now.after(known.at));
        let triage = Triage { id: id.to_owned(), at, status, note: note.map(str::to_owned) };
        changes.add(&Record::Finding(triage.clone()))?;
        Ok(triage)
    })
}
