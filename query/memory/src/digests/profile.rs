//! What is known of the user and their work: stated preferences, and what their queries show.

use almanac_engine::session::Context;
use almanac_format::terms;
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::Value;

use super::errors::{ErrorPattern, patterns};
use crate::anchor::Code;
use crate::catalog::{Key, Origin};
use crate::companions::activity::{Event, Operation, events};
use crate::reading::note::{Note, Scope};
use crate::record::{Kind, MemoryId, Tier, Time};
use crate::store::{Library, Need, Store, or_warn};
use crate::writing::remember::Draft;

/// A stated preference outlasts a project's passing notes.
const PREFERENCE_IMPORTANCE: f32 = 0.8;
/// The field of a preference's metadata that says when it applies.
const CONTEXT: &str = "context";
const MAX_TOPICS: usize = 10;
/// Fewer packs show nothing about how deep the user goes.
const MIN_PACKS_FOR_DEPTH: usize = 3;
/// Below and above the default budget of 2,000 tokens.
const BRIEF_TOKENS: u32 = 1_500;
const DETAILED_TOKENS: u32 = 2_500;
/// Words with which people ask for understanding, and not for a place.
const EXPLAINING: &[&str] = &["why", "how", "explain"];
/// What fits in a brief of about 300 tokens.
const BRIEF_PREFERENCES: usize = 4;
const BRIEF_ERRORS: usize = 2;
const BRIEF_NOTES: usize = 2;
const BRIEF_SYMBOLS: usize = 4;

#[derive(Serialize)]
pub struct Preference {
    pub id: MemoryId,
    pub key: Option<String>,
    pub value: String,
    pub context: Option<String>,
    pub scope: Scope,
    pub stated: Time,
}

#[derive(Serialize)]
pub struct Profile {
    pub preferences: Vec<Preference>,
    /// `brief`, `standard` or `detailed`; `None` until there are enough queries.
    pub depth: Option<&'static str>,
    pub topics: Vec<Frequent>,
    pub symbols: Vec<Frequent>,
    /// How many recent packs and lookups that rests on.
    pub queries: usize,
}

#[derive(Serialize)]
pub struct Frequent {
    pub name: String,
    pub count: usize,
}

/// A pack or a lookup.
#[derive(Serialize)]
pub struct Asked {
    pub at: Time,
    pub operation: String,
    pub query: String,
    pub symbols: Vec<String>,
}

/// What an agent should know before it starts.
#[derive(Default, Serialize)]
pub struct Brief {
    pub last_context: Option<Asked>,
    pub preferences: Vec<Preference>,
    pub recurring_errors: Vec<ErrorPattern>,
    /// The most active decisions and notes.
    pub memories: Vec<Note>,
    pub frequent_symbols: Vec<Frequent>,
}

impl Draft {
    pub fn preference(
        context: &Context,
        key: &str,
        value: &str,
        applies: Option<&str>,
    ) -> Result<Self> {
        let key = key.trim();
        let value = value.trim();
        anyhow::ensure!(
            !key.is_empty() && !value.is_empty(),
            "a preference needs both a key and a value"
        );
        let mut draft = Self::new(context, Kind::Preference, &format!("{key}: {value}"))?;
        let memory = &mut draft.memory;
        (memory.key, memory.tier, memory.importance) =
            (Some(key.to_lowercase()), Tier::Semantic, PREFERENCE_IMPORTANCE);
        memory.metadata.extend(applies.map(|text| (CONTEXT.to_owned(), text.into())));
        Ok(draft)
    }
}

pub fn profile(context: &Context) -> Result<Profile> {
    Store::of(context)?.read(context, Need::Keys, |library| {
        let asked = asked(library);
        let words = |event: &Event| {
            terms::tokens(&event.query).into_iter().map(str::to_lowercase).collect::<FxHashSet<_>>()
        };
        let topics = asked
            .iter()
            .flat_map(words)
            .filter(|word| word.len() > 2 && !terms::is_stop_word(word));
        Ok(Profile {
            preferences: preferences(library),
            depth: depth(&asked),
            topics: most_frequent(topics, 1, MAX_TOPICS),
            symbols: frequent_symbols(&asked, MAX_TOPICS),
            queries: asked.len(),
        })
    })
}

/// Never fails: a problem becomes a warning.
pub fn brief(context: &Context) -> Brief {
    or_warn(context, Need::Keys, |library| {
        let asked = asked(library);
        let code = Code::new(context);
        let rows = [Kind::Decision, Kind::Note]
            .into_iter()
            .flat_map(|kind| library.active(Key::Kind(kind)));
        let strongest =
            library.strongest(rows.filter(|(_, row)| row.is_worth_raising())).take(BRIEF_NOTES);
        Brief {
            last_context: asked.iter().find(|event| event.is(Operation::Pack)).map(Asked::of),
            preferences: preferences(library).into_iter().take(BRIEF_PREFERENCES).collect(),
            recurring_errors: patterns(library, 2).into_iter().take(BRIEF_ERRORS).collect(),
            memories: strongest.map(|held| Note::of(library, &code, &held)).collect(),
            frequent_symbols: frequent_symbols(&asked, BRIEF_SYMBOLS),
        }
    })
}

/// The latest packs, or with `lookups` those too; newest first.
pub fn recently_asked(context: &Context, lookups: bool, limit: usize) -> Result<Vec<Asked>> {
    Store::of(context)?.read(context, Need::Keys, |library| {
        Ok(asked(library)
            .iter()
            .filter(|it| lookups || it.is(Operation::Pack))
            .take(limit)
            .map(Asked::of)
            .collect())
    })
}

impl Asked {
    fn of(event: &Event) -> Self {
        let Event { at, operation, query, symbols, .. } = event.clone();
        Self { at, operation, query, symbols }
    }
}

/// Newest first.
fn asked(library: &Library) -> Vec<Event> {
    let events = if library.settings.bookkeeping { events(library) } else { Vec::new() };
    events
        .into_iter()
        .rev()
        .filter(|event| event.is(Operation::Pack) || event.is(Operation::Lookup))
        .collect()
}

/// The repository's first, then the newest. Of those with one key, only the first.
fn preferences(library: &Library) -> Vec<Preference> {
    let rows = library.active(Key::Kind(Kind::Preference));
    let rows = rows.filter(|(_, row)| row.kind == Kind::Preference && row.weakened == 0);
    let mut held: Vec<_> =
        rows.filter_map(|(id, _)| library.take(id)).filter(|held| !held.memory.team).collect();
    held.sort_by_key(|held| (held.row.origin != Origin::Own, std::cmp::Reverse(held.row.at)));
    let mut keys = FxHashSet::default();
    held.retain(|held| held.memory.key.clone().is_none_or(|key| keys.insert(key)));
    let preferences = held.iter().map(|held| {
        let memory = &held.memory;
        let value = memory.key.as_ref().and_then(|key| {
            let (name, rest) = memory.content.split_at_checked(key.len())?;
            rest.strip_prefix(": ").filter(|_| name.to_lowercase() == *key)
        });
        Preference {
            id: memory.id,
            key: memory.key.clone(),
            value: value.unwrap_or(&memory.content).to_owned(),
            context: memory.metadata.get(CONTEXT).and_then(Value::as_str).map(str::to_owned),
            scope: Scope::of(held),
            stated: memory.at,
        }
    });
    preferences.collect()
}

/// From the budgets of packs, and where those are the default, from whether the questions ask for
/// explanations.
fn depth(asked: &[Event]) -> Option<&'static str> {
    let packs: Vec<_> = asked.iter().filter(|event| event.is(Operation::Pack)).collect();
    let most = |test: &dyn Fn(&Event) -> bool| {
        2 * packs.iter().filter(|pack| test(pack)).count() > packs.len()
    };
    let explains = |pack: &Event| {
        terms::tokens(&pack.query.to_lowercase()).iter().any(|it| EXPLAINING.contains(it))
    };
    match packs.len() {
        ..MIN_PACKS_FOR_DEPTH => None,
        _ if most(&|pack| pack.max_tokens < Some(BRIEF_TOKENS)) => Some("brief"),
        _ if most(&|pack| pack.max_tokens > Some(DETAILED_TOKENS) || explains(pack)) => {
            Some("detailed")
        }
        _ => Some("standard"),
    }
}

/// A pack counts for its first symbol only, since nobody chose the others.
fn frequent_symbols(asked: &[Event], limit: usize) -> Vec<Frequent> {
    most_frequent(asked.iter().filter_map(|event| event.symbols.first().cloned()), 2, limit)
}

fn most_frequent(
    names: impl Iterator<Item = String>,
    min_count: usize,
    limit: usize,
) -> Vec<Frequent> {
    let mut counts = FxHashMap::<String, usize>::default();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut frequent: Vec<_> =
        counts.into_iter().map(|(name, count)| Frequent { name, count }).collect();
    frequent.sort_by(|left, right| {
        right.count.cmp(&left.count).then_with(|| left.name.cmp(&right.name))
    });
    frequent.into_iter().filter(|it| it.count >= min_count).take(limit).collect()
}
