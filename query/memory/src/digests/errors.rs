//! The errors that recur, each with a hint at what prevents it.

use almanac_engine::session::Context;
use anyhow::Result;
use serde::Serialize;

use crate::catalog::Key;
use crate::reading::note::Scope;
use crate::record::{Kind, MemoryId, Occurrence, Time};
use crate::store::{Held, Library, Need, Store};

/// The field of a memory's metadata that holds a hint from its author.
pub const HINT: &str = "hint";

/// What usually prevents an error whose text has one of these parts.
const HINTS: &[(&[&str], &str)] = &[
    (
        &["modulenotfound", "importerror", "cannot find module", "unresolved import"],
        "Check the import path, and that the dependency is declared and installed.",
    ),
    (
        &["nonetype", "nullpointer", "nil pointer", "of undefined", "of null", "unwrap()"],
        "Handle the empty value before using it.",
    ),
    (
        &["keyerror", "indexerror", "out of range", "out of bounds"],
        "Check that the key or index exists before reading it.",
    ),
    (
        &["attributeerror", "nameerror", "referenceerror", "undefined:", "not a function"],
        "Look the name up with lookup_symbol before using it.",
    ),
    (
        &["typeerror", "mismatched types", "not assignable"],
        "Check the signature with lookup_symbol before calling it.",
    ),
    (
        &["syntaxerror", "indentationerror", "parse error"],
        "Run the parser or formatter after editing.",
    ),
    (
        &["timeout", "timed out", "deadline"],
        "Check what is being waited for before raising the limit.",
    ),
    (&["connection"], "Check that the service is running, and its address."),
    (
        &["permission", "eacces"],
        "Check the owner and mode of the file, and which user runs the program.",
    ),
    (
        &["filenotfound", "enoent", "no such file"],
        "Check the path, and the folder that the program runs in.",
    ),
    (&["assert"], "Run the tests that impact lists before and after changing this code."),
    (&["valueerror"], "Validate the value where it enters the program."),
];
const GENERAL_HINT: &str =
    "Compare the occurrences before trying again, and record the remedy as this error's hint.";

#[derive(Serialize)]
pub struct ErrorPattern {
    pub id: MemoryId,
    pub content: String,
    pub count: u32,
    pub last_seen: Time,
    pub occurrences: Vec<Occurrence>,
    pub hint: String,
    pub scope: Scope,
}

/// The most frequent first.
pub fn error_patterns(context: &Context, min_count: u32) -> Result<Vec<ErrorPattern>> {
    Store::of(context)?.read(context, Need::Keys, |library| Ok(patterns(library, min_count)))
}

pub(super) fn patterns(library: &Library, min_count: u32) -> Vec<ErrorPattern> {
    let rows = library
        .active(Key::Kind(Kind::Error))
        .filter(|(_, row)| row.kind == Kind::Error && row.weakened == 0);
    let held = rows
        .filter_map(|(id, _)| library.take(id))
        .filter(|held| held.memory.count.max(1) >= min_count);
    let mut patterns: Vec<_> = held.map(|held| pattern(&held)).collect();
    patterns.sort_by_key(|pattern| std::cmp::Reverse((pattern.count, pattern.last_seen)));
    patterns
}

fn pattern(held: &Held) -> ErrorPattern {
    let memory = &held.memory;
    let text = memory.content.to_lowercase();
    let usual = HINTS
        .iter()
        .find(|(parts, _)| parts.iter().any(|part| text.contains(part)))
        .map(|&(_, hint)| hint);
    let stated = memory.metadata.get(HINT).and_then(serde_json::Value::as_str);
    ErrorPattern {
        id: memory.id,
        content: memory.content.clone(),
        count: memory.count.max(1),
        last_seen: memory.occurrences.last().map_or(memory.created, |last| last.at),
        occurrences: memory.occurrences.clone(),
        hint: stated.or(usual).unwrap_or(GENERAL_HINT).to_owned(),
        scope: Scope::of(held),
    }
}
