//! Applies what `set_finding_status` recorded to a list of findings.

use almanac_engine::phrase::counted;
use almanac_engine::session::Context;
use almanac_memory::{self as memory, Status, Triage};

pub(crate) trait Triaged {
    fn id(&self) -> &str;
    fn acknowledge(&mut self, triage: Triage);
}

/// Drops the findings that were resolved or false, and says how many. Acknowledged ones get their
/// note.
pub(crate) fn apply(context: &Context, findings: &mut Vec<impl Triaged>, noun: &str) {
    if findings.is_empty() {
        return;
    }
    let mut decided = memory::triage(context);
    let all = findings.len();
    findings.retain_mut(|finding| match decided.remove(finding.id()) {
        Some(Triage { status: Status::Resolved | Status::FalsePositive, .. }) => false,
        triage => {
            triage.into_iter().for_each(|triage| finding.acknowledge(triage));
            true
        }
    });
    if findings.len() < all {
        let hidden = counted(all - findings.len(), noun);
        context
            .warn(format!("{hidden} hidden as resolved or false; set_finding_status can reopen."));
    }
}

/// Implements [`Triaged`] for a struct with the fields `id` and `triage`.
macro_rules! triaged {
    ($type:ty) => {
        impl $crate::triage::Triaged for $type {
            fn id(&self) -> &str {
                &self.id
            }

            fn acknowledge(&mut self, triage: almanac_memory::Triage) {
                self.triage = Some(triage);
            }
        }
    };
}

pub(super) use triaged;
