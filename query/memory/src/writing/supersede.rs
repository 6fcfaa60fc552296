//! Puts a new memory in the place of one that is wrong or stale.

use almanac_engine::session::Context;
use anyhow::{Result, bail, ensure};

use super::remember::{SHORTLIST, Stored};
use crate::anchor::{Code, Unmatched};
use crate::catalog::Origin;
use crate::companions::activity::{self, Operation};
use crate::reading::associations;
use crate::reading::relevance::Query;
use crate::record::{Kind, Memory, Record, Tier, admission, occurrences};
use crate::store::{Held, Library, Need, Store};

/// The new memory. It has whatever this leaves out from the old one.
#[derive(Default)]
pub struct Amendment {
    pub content: String,
    pub kind: Option<Kind>,
    pub tier: Option<Tier>,
    pub importance: Option<f32>,
    pub source: Option<String>,
    pub about: Vec<String>,
    pub associations: Vec<String>,
}

/// The new one is anchored to the code as that is now.
pub fn supersede(context: &Context, old_id: &str, amendment: &Amendment) -> Result<Stored> {
    let code = Code::new(context);
    let store = Store::holding(context, old_id)?;
    let stored = store.write(context, Need::Wording, |library, changes| {
        let held = library.named(old_id)?;
        let mut old = (*held.memory).clone();
        ensure!(
            !held.row.is_derived,
            "{} is derived; replace the source that is wrong, or forget the digest",
            old.id
        );
        if let Some(successor) = old.superseded_by.and_then(|id| library.get(id)) {
            bail!(
                "{} has already been superseded by {}; supersede that one",
                old.id,
                successor.row.id
            );
        }
        let twin = stored_already(library, &held, amendment.content.trim());
        let mut new = successor(library, &code, &old, twin.as_ref(), amendment)?;
        for (other, strength) in associations::neighbours(library, &held) {
            if other.row.id != new.id {
                new.link(other.row.id, strength);
            }
        }
        admission::check_memory(&new)?;
        old.superseded_by = Some(new.id);
        let stored = Stored { superseded: Some(old.id), ..Stored::of(&new, &code) };
        // The new one goes first, so that a crash in between leaves both and not neither.
        match twin {
            Some(_) => changes.revise(library, new)?,
            None => changes.add(&Record::Memory(new.into()))?,
        }
        changes.revise(library, old)?;
        Ok(stored)
    })?;
    activity::note_operation(context, Operation::Supersede);
    Ok(stored)
}

/// Whoever learns of a contradiction from `remember` has stored the new text by then.
fn stored_already(library: &Library, old: &Held, content: &str) -> Option<Held> {
    let alike = Query::new(library, content).shortlist(SHORTLIST, |row| {
        row.origin == Origin::Own && row.id != old.row.id && row.is_worth_raising()
    });
    let has_no_key = |held: &Held| held.memory.key.is_none();
    alike.into_iter().find(|it| it.memory.content == content && has_no_key(it) && has_no_key(old))
}

fn successor(
    library: &Library,
    code: &Code,
    old: &Memory,
    twin: Option<&Held>,
    amendment: &Amendment,
) -> Result<Memory> {
    let mut new = match twin {
        Some(twin) => (*twin.memory).clone(),
        None => Memory::new(old.kind, amendment.content.trim().to_owned(), library.now),
    };
    new.kind = amendment.kind.unwrap_or(old.kind);
    new.tier = amendment.tier.unwrap_or(old.tier);
    new.importance = amendment.importance.unwrap_or(old.importance);
    new.source = amendment.source.clone().or(new.source);
    if new.kind == old.kind {
        new.key.clone_from(&old.key);
        new.count = old.count;
        new.occurrences.clone_from(&old.occurrences);
    } else if new.kind == Kind::Error {
        occurrences::sign(&mut new);
    }
    if !amendment.about.is_empty() {
        new.about = code.anchors(&amendment.about, Unmatched::Refuse)?;
    } else if new.about.is_empty() {
        let subjects: Vec<_> = old.about.iter().map(|anchor| code.subject(anchor).id).collect();
        new.about = code.anchors(&subjects, Unmatched::Skip)?;
    }
    for id in &amendment.associations {
        new.link(library.named(id)?.row.id, 1.0);
    }
    Ok(new)
}
