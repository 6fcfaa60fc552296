//! Errors, which are counted by signature.

use almanac_engine::phrase::clip;
use almanac_engine::session::Context;
use anyhow::Result;
use serde::Serialize;

use crate::catalog::Key;
use crate::record::{Kind, Memory, MemoryId, Occurrence, Unknown};
use crate::store::{Held, Library, Need, Store};
use crate::{Scope, Time};

const OCCURRENCES_KEPT: usize = 5;
/// The whole of the first message is the memory's content.
const MAX_OCCURRENCE_CHARS: usize = 300;
/// An error that occurs all over is about no file in particular.
const MAX_ANCHORS: usize = 10;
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

impl Occurrence {
    pub fn new(at: Time, message: &str, file: Option<String>, context: Option<&str>) -> Self {
        let short = |text| clip(text, MAX_OCCURRENCE_CHARS).into_owned();
        Self {
            at,
            message: short(message),
            file,
            context: context.map(short),
            unknown: Unknown::new(),
        }
    }
}

/// Makes a memory the first occurrence of its error.
pub(super) fn sign(memory: &mut Memory) {
    memory.key =
        Some(blake3::hash(signature(&memory.content).as_bytes()).to_hex()[..16].to_owned());
    memory.count = 1;
    if memory.occurrences.is_empty() {
        memory.occurrences.push(Occurrence::new(memory.at, &memory.content, None, None));
    }
}

pub(super) fn add_occurrences(memory: &mut Memory, occurrences: Vec<Occurrence>) {
    memory.count = memory.count.saturating_add(1);
    memory.occurrences.extend(occurrences);
    keep_latest(memory);
}

/// Gives an error the occurrences and anchors that either of two logs has for it.
pub(super) fn unite(memory: &mut Memory, revisions: [&Memory; 2]) {
    for revision in revisions {
        for occurrence in &revision.occurrences {
            let is_same =
                |it: &Occurrence| it.at == occurrence.at && it.message == occurrence.message;
            if !memory.occurrences.iter().any(is_same) {
                memory.occurrences.push(occurrence.clone());
            }
        }
        for anchor in &revision.about {
            if !memory.about.iter().any(|it| it.path == anchor.path && it.symbol == anchor.symbol) {
                memory.about.push(anchor.clone());
            }
        }
    }
    memory.occurrences.sort_by_key(|occurrence| occurrence.at);
    keep_latest(memory);
}

fn keep_latest(memory: &mut Memory) {
    memory.occurrences.drain(..memory.occurrences.len().saturating_sub(OCCURRENCES_KEPT));
    memory.about.drain(..memory.about.len().saturating_sub(MAX_ANCHORS));
}

/// A message without what differs from run to run: numbers, addresses, ids, and the folders of
/// absolute paths.
pub(super) fn signature(message: &str) -> String {
    let steady = |word: &str| {
        let is_absolute = word.trim_start_matches(['"', '\'', '(']).starts_with('/');
        let word = if is_absolute { word.rsplit('/').next().unwrap_or(word) } else { word };
        let parts =
            word.split(|letter: char| !letter.is_alphanumeric()).filter(|part| !part.is_empty());
        parts.map(without_numbers).filter(|part| !part.is_empty()).collect::<Vec<_>>()
    };
    message.to_lowercase().split_whitespace().flat_map(steady).collect::<Vec<_>>().join(" ")
}

fn without_numbers(part: &str) -> String {
    /// Shorter ones are codes, such as `E0308`, that tell errors apart.
    const MIN_ID_DIGITS: usize = 7;
    let is_hexadecimal =
        part.trim_start_matches("0x").chars().all(|letter| letter.is_ascii_hexdigit());
    let is_id = is_hexadecimal
        && part.len() >= MIN_ID_DIGITS
        && part.contains(|letter: char| letter.is_ascii_digit());
    if is_id || part.starts_with(|letter: char| letter.is_ascii_digit()) {
        String::new()
    } else {
        part.to_owned()
    }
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

#[cfg(test)]
mod tests {
    use super::signature;

    #[test]
    fn a_signature_ignores_what_differs_between_runs() {
        for (left, right, same) in [
            ("Timeout after 30s at line 12", "timeout after 45s at line 80", true),
            (
                "<Pool at 0x7f3a2c> of job a94f3c21 died",
                "<Pool at 0x55d1e0> of job fe01b2d7 died",
                true,
            ),
            ("cannot open '/tmp/a1/app.db'", "cannot open '/var/x/app.db'", true),
            ("KeyError: 'user'", "KeyError: 'order'", false),
            ("error[E0308]", "error[E0425]", false),
        ] {
            assert_eq!(signature(left) == signature(right), same, "{left}");
        }
    }
}
