//! Stores memories of every kind.

use almanac_engine::session::Context;
use anyhow::Result;
use serde::Serialize;

use crate::anchor::{Code, Subject, Unmatched};
use crate::catalog::{Key, Origin};
use crate::companions::activity;
use crate::reading::note::{Note, Scope};
use crate::reading::relevance::Query;
use crate::record::{Kind, Memory, MemoryId, Record, Tier, admission, occurrences};
use crate::store::{self, Changes, Held, Library, Need, Store};

/// The share of their words that two memories have in common when one probably makes the other
/// needless.
pub(crate) const NEAR_DUPLICATE_OVERLAP: f32 = 0.6;
/// The relevance at which they say the same in other words.
const NEAR_DUPLICATE_RELEVANCE: f32 = 0.75;
/// Two notes on the same code need less to be on the same point.
const SAME_CODE_RELEVANCE: f32 = 0.4;
/// A contradiction says the same but for a word or two, of which a short note has few.
const MIN_SHARED_WORDS: usize = 2;
const MAX_NEAR_DUPLICATES: usize = 3;
pub(super) const SHORTLIST: usize = 12;

/// A memory that is yet to be stored, with what the user named in it.
pub struct Draft {
    pub memory: Memory,
    pub about: Vec<String>,
    pub unmatched: Unmatched,
    pub associations: Vec<String>,
    pub scope: Scope,
}

impl Draft {
    pub fn new(context: &Context, kind: Kind, content: &str) -> Result<Self> {
        let memory = Memory::new(kind, content.trim().to_owned(), store::now(context)?);
        Ok(Self {
            memory,
            about: vec![],
            unmatched: Unmatched::Skip,
            associations: vec![],
            scope: Scope::Repository,
        })
    }
}

#[derive(Serialize)]
pub struct Stored {
    pub id: MemoryId,
    pub tier: Tier,
    pub kind: Kind,
    /// Whether it is an error or a preference that was known already.
    pub updated: bool,
    /// How often an error has occurred.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    pub about: Vec<Subject>,
    pub near_duplicates: Vec<Note>,
    /// What had to make room.
    pub evicted: Vec<MemoryId>,
    /// The memory whose place it takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub superseded: Option<MemoryId>,
}

pub fn remember(context: &Context, mut draft: Draft) -> Result<Stored> {
    admission::check_memory(&draft.memory)?;
    let code = Code::new(context);
    draft.memory.about = code.anchors(&draft.about, draft.unmatched)?;
    if draft.memory.kind == Kind::Error {
        occurrences::sign(&mut draft.memory);
    }
    admission::check_memory(&draft.memory)?;
    let store =
        if draft.scope == Scope::User { Store::user_wide(context)? } else { Store::of(context)? };
    let stored = store.write(context, Need::Wording, |library, changes| {
        let mut memory = draft.memory.clone();
        for id in &draft.associations {
            memory.link(library.named(id)?.row.id, 1.0);
        }
        let mut spared: Vec<MemoryId> = memory.links.iter().map(|link| link.to).collect();
        let stored = place(library, changes, &code, memory)?;
        spared.push(stored.id);
        spared.extend(&stored.evicted);
        changes.evict_expired(library, &spared)?;
        Ok(stored)
    })?;
    activity::note_operation(context, activity::Operation::Remember);
    Ok(stored)
}

impl Stored {
    pub(super) fn of(memory: &Memory, code: &Code) -> Self {
        Self {
            id: memory.id,
            tier: memory.tier,
            kind: memory.kind,
            updated: false,
            count: (memory.kind == Kind::Error).then_some(memory.count),
            about: memory.about.iter().map(|anchor| code.subject(anchor)).collect(),
            near_duplicates: Vec::new(),
            evicted: Vec::new(),
            superseded: None,
        }
    }
}

fn place(library: &Library, changes: &mut Changes, code: &Code, memory: Memory) -> Result<Stored> {
    if let Some(known) = with_same_key(library, &memory) {
        let merged = merge(&known.memory, memory);
        let stored = Stored { updated: true, ..Stored::of(&merged, code) };
        changes.revise(library, merged)?;
        changes.count_use(&known.row)?;
        return Ok(stored);
    }
    let near_duplicates = near_duplicates(library, &memory)
        .iter()
        .map(|held| Note::of(library, code, held))
        .collect();
    let stored = Stored {
        near_duplicates,
        evicted: overflow(library, memory.tier),
        ..Stored::of(&memory, code)
    };
    changes.add(&Record::Memory(memory.into()))?;
    stored.evicted.iter().try_for_each(|&id| changes.evict(id))?;
    Ok(stored)
}

fn with_same_key(library: &Library, memory: &Memory) -> Option<Held> {
    let rows = library.active(Key::Slot(memory.key.as_deref()?));
    let held =
        rows.filter(|(_, row)| row.origin == Origin::Own).filter_map(|(id, _)| library.take(id));
    held.filter(|it| it.memory.key == memory.key && it.row.kind == memory.kind)
        .max_by_key(|it| it.row.at)
}

/// An error keeps its first wording and gains an occurrence; a preference takes the new value.
fn merge(known: &Memory, new: Memory) -> Memory {
    let mut merged = Memory { weakened: 0, tier: known.tier.max(new.tier), ..known.clone() };
    merged.importance = known.importance.max(new.importance);
    for anchor in new.about {
        merged.about.retain(|old| (&old.path, &old.symbol) != (&anchor.path, &anchor.symbol));
        merged.about.push(anchor);
    }
    new.links
        .iter()
        .filter(|link| link.to != known.id)
        .for_each(|link| merged.link(link.to, link.strength));
    if new.kind == Kind::Error {
        merged.metadata.extend(new.metadata);
        occurrences::add_occurrences(&mut merged, new.occurrences);
    } else {
        (merged.content, merged.metadata) = (new.content, new.metadata);
    }
    merged
}

/// What the new memory probably repeats or contradicts.
fn near_duplicates(library: &Library, memory: &Memory) -> Vec<Held> {
    let mut query = Query::new(library, &memory.content);
    let mut held = query.shortlist(SHORTLIST, |row| {
        !row.is_forgotten() && !row.is_derived && !library.is_expired(row)
    });
    held.retain(|other| {
        let comparison = query.compare(other);
        let own = query.wording.words.len();
        let others = comparison.wording.words.len();
        let shared =
            query.wording.words.iter().filter(|it| comparison.wording.has(it.term)).count();
        let is_on_same_code = memory.about.iter().any(|anchor| {
            other.memory.about.iter().any(|it| it.path == anchor.path && it.symbol == anchor.symbol)
        });
        let is_mostly_shared = shared >= MIN_SHARED_WORDS
            && shared as f32 >= NEAR_DUPLICATE_OVERLAP * own.min(others) as f32
            && own.max(others) <= 3 * own.min(others);
        query.wording.overlap(&comparison.wording) >= NEAR_DUPLICATE_OVERLAP
            || is_mostly_shared
            || (is_on_same_code && comparison.relevance >= SAME_CODE_RELEVANCE)
            || (comparison.relevance >= NEAR_DUPLICATE_RELEVANCE && others <= 2 * own)
    });
    held.truncate(MAX_NEAR_DUPLICATES);
    held
}

/// The weakest memories of a tier that has no room for another. The newcomer always gets in, since
/// its writer is told that it was stored.
fn overflow(library: &Library, tier: Tier) -> Vec<MemoryId> {
    let capacity = match tier {
        Tier::Sensory => library.settings.capacity.sensory,
        Tier::Working => library.settings.capacity.working,
        _ => return Vec::new(),
    };
    let rows = library
        .active(Key::Tier(tier))
        .filter(|(_, row)| row.tier == tier && row.origin == Origin::Own);
    let mut rows: Vec<_> = rows.map(|(_, row)| (library.activation(&row), row.id)).collect();
    rows.sort_by(|left, right| left.0.total_cmp(&right.0));
    rows.truncate((rows.len() + 1).saturating_sub(capacity));
    rows.into_iter().map(|(_, id)| id).collect()
}
