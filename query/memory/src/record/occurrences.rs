//! An error is one memory for each signature, which counts its occurrences and keeps the latest.

use almanac_engine::phrase::clip;

use super::{Memory, Occurrence, Time, Unknown};

const OCCURRENCES_KEPT: usize = 5;
/// The whole of the first message is the memory's content.
const MAX_OCCURRENCE_CHARS: usize = 300;
/// An error that occurs all over is about no file in particular.
const MAX_ANCHORS: usize = 10;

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
pub(crate) fn sign(memory: &mut Memory) {
    memory.key =
        Some(blake3::hash(signature(&memory.content).as_bytes()).to_hex()[..16].to_owned());
    memory.count = 1;
    if memory.occurrences.is_empty() {
        memory.occurrences.push(Occurrence::new(memory.at, &memory.content, None, None));
    }
}

pub(crate) fn add_occurrences(memory: &mut Memory, occurrences: Vec<Occurrence>) {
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
pub(crate) fn signature(message: &str) -> String {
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
