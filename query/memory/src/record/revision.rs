//! Merges the revisions that two logs have made of one memory, so that neither change is lost. Each
//! part, such as a field or one link, takes the value of whoever changed it last, and what each log
//! has added to an error's count adds up.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::{Memory, Revised, Time, occurrences};

/// These follow rules of their own.
const NO_PARTS: &[&str] = &["at", "revised", "count", "occurrences"];
const LINK: &str = "links/";
const METADATA: &str = "metadata/";

type Parts = BTreeMap<String, Value>;

/// The time of each part.
struct Stamps {
    since: Time,
    parts: BTreeMap<String, Time>,
}

impl Stamps {
    /// A revision that does not say what it changed has changed everything.
    fn of(memory: &Memory) -> Self {
        match memory.revised.as_ref().filter(|revised| revised.at == memory.at) {
            Some(it) => Self { since: it.since, parts: it.parts.iter().cloned().collect() },
            None => Self { since: memory.at, parts: BTreeMap::new() },
        }
    }

    fn get(&self, part: &str) -> Time {
        self.parts.get(part).copied().unwrap_or(self.since)
    }

    fn write_into(self, memory: &mut Memory, counts: BTreeMap<String, u32>) {
        memory.revised = Some(Revised {
            at: memory.at,
            since: self.since,
            parts: self.parts.into_iter().filter(|&(_, at)| at > self.since).collect(),
            counts: counts.into_iter().collect(),
        });
    }
}

/// Notes in `new` what it changes of `old`. `log` tells this log from all others.
pub(crate) fn stamp(new: &mut Memory, old: &Memory, log: &str) {
    let before = parts(old);
    let after = parts(new);
    let mut stamps = Stamps::of(old);
    let changed = before.keys().chain(after.keys()).filter(|it| before.get(*it) != after.get(*it));
    stamps.parts.extend(changed.map(|part| (part.clone(), new.at)));
    let mut counts = counts(old);
    if new.count > old.count {
        let own = counts.entry(log.to_owned()).or_default();
        *own = own.saturating_add(new.count - old.count);
    }
    stamps.write_into(new, counts);
}

/// `None` if the other revision has nothing to add to the latest. The result keeps the latest's
/// time.
pub(crate) fn merge(latest: &Memory, other: &Memory) -> Option<Memory> {
    let mut stamps = Stamps::of(latest);
    let other_stamps = Stamps::of(other);
    let own = parts(latest);
    let others = parts(other);
    let mut merged = own.clone();
    let names = own.keys().chain(others.keys()).chain(other_stamps.parts.keys());
    for name in names.collect::<BTreeSet<_>>() {
        // Nothing makes a superseded memory current again.
        let is_lasting =
            name == "superseded_by" && own.contains_key(name) != others.contains_key(name);
        let is_newer = other_stamps.get(name) > stamps.get(name);
        if if is_lasting { others.contains_key(name) } else { is_newer } {
            merged.remove(name);
            merged.extend(others.get(name).map(|value| (name.clone(), value.clone())));
            stamps.parts.insert(name.clone(), other_stamps.get(name));
        }
    }

    let mut counts = counts(latest);
    for (log, count) in self::counts(other) {
        counts.entry(log).and_modify(|own| *own = count.max(*own)).or_insert(count);
    }
    let uncounted = |it: &Memory| it.count.saturating_sub(total(&self::counts(it)));
    let count = uncounted(latest).max(uncounted(other)).saturating_add(total(&counts));
    if merged == own && count <= latest.count {
        return None;
    }
    let mut memory = assemble(merged, latest.at)?;
    memory.count = latest.count;
    memory.occurrences.clone_from(&latest.occurrences);
    if count > latest.count {
        memory.count = count;
        occurrences::unite(&mut memory, [latest, other]);
    }
    stamps.write_into(&mut memory, counts);
    Some(memory)
}

/// Makes a merged memory later than all that went into it.
pub(crate) fn advance(memory: &mut Memory) {
    memory.at = memory.at.after(memory.at);
    if let Some(revised) = &mut memory.revised {
        revised.at = memory.at;
    }
}

fn counts(memory: &Memory) -> BTreeMap<String, u32> {
    memory.revised.iter().flat_map(|revised| revised.counts.iter().cloned()).collect()
}

fn total(counts: &BTreeMap<String, u32>) -> u32 {
    counts.values().fold(0, |sum, &count| sum.saturating_add(count))
}

fn parts(memory: &Memory) -> Parts {
    let Ok(Value::Object(fields)) = serde_json::to_value(memory) else { return Parts::new() };
    let mut parts = Parts::new();
    for (name, value) in fields {
        match (name.as_str(), value) {
            ("links", Value::Array(links)) => {
                parts.extend(links.into_iter().map(|link| {
                    (format!("{LINK}{}", link["to"].as_str().unwrap_or_default()), link)
                }))
            }
            ("metadata", Value::Object(fields)) => {
                parts.extend(fields.into_iter().map(|(name, it)| (format!("{METADATA}{name}"), it)))
            }
            (field, _) if NO_PARTS.contains(&field) => {}
            (_, value) => drop(parts.insert(name, value)),
        }
    }
    parts
}

fn assemble(parts: Parts, at: Time) -> Option<Memory> {
    let mut fields = Map::new();
    let mut links = Vec::new();
    let mut metadata = Map::new();
    for (name, value) in parts {
        match name.strip_prefix(METADATA) {
            Some(name) => drop(metadata.insert(name.to_owned(), value)),
            None if name.starts_with(LINK) => links.push(value),
            None => drop(fields.insert(name, value)),
        }
    }
    fields.insert("links".into(), links.into());
    fields.insert("metadata".into(), metadata.into());
    fields.insert("at".into(), at.to_string().into());
    serde_json::from_value(fields.into()).ok()
}
