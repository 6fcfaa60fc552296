//! Finds runs of steps that recur in the episodes, and proposes each as a procedural memory.
//! Nothing is stored.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use almanac_engine::phrase::clip;
use serde::Serialize;

use crate::catalog::{Key, Origin};
use crate::record::occurrences::signature;
use crate::record::{Kind, Memory, MemoryId, Tier};
use crate::store::{Held, Library};

/// Twice can be chance.
const MIN_TIMES: usize = 3;
const MIN_STEPS: usize = 2;
const MAX_STEPS: usize = 12;
const MAX_PROPOSALS: usize = 5;
/// Writers wait meanwhile, so only the newest episodes are read, and only the start of a long one.
const MAX_EPISODES: usize = 500;
const MAX_STEP_CHARS: usize = 200;
/// What divides one episode's text into steps.
const SEPARATORS: &[&str] = &["; ", " then ", " -> ", " → "];

#[derive(Serialize)]
pub struct Proposal {
    /// The steps as a numbered list, ready for `remember`.
    pub content: String,
    pub steps: Vec<String>,
    pub times: usize,
    /// The episodes in which they occur.
    pub sources: Vec<MemoryId>,
}

struct Step {
    text: String,
    /// Equal for steps that differ only in numbers, ids and punctuation.
    signature: String,
    episode: MemoryId,
    session: Option<String>,
}

/// The longest first. A step of the history counts towards one proposal at most.
pub(super) fn propose(library: &Library) -> Vec<Proposal> {
    let steps = history(library);
    let procedures = active(library, Key::Tier(Tier::Procedural))
        .filter(|held| held.row.tier == Tier::Procedural);
    let known: Vec<_> = procedures.map(|held| signature(&held.memory.content)).collect();
    let mut is_taken = vec![false; steps.len()];
    let mut proposals = Vec::new();
    for length in (MIN_STEPS..=MAX_STEPS).rev() {
        for starts in runs(&steps, length) {
            let starts = apart(starts, length, &is_taken);
            if starts.len() < MIN_TIMES {
                continue;
            }
            starts.iter().for_each(|&start| is_taken[start..start + length].fill(true));
            let occurrences: Vec<_> =
                starts.iter().map(|&start| &steps[start..start + length]).collect();
            if !known.iter().any(|procedure| tells(procedure, occurrences[0])) {
                proposals.push(Proposal::of(&occurrences));
            }
        }
    }
    proposals.truncate(MAX_PROPOSALS);
    proposals
}

impl Proposal {
    /// In the words of the latest occurrence.
    fn of(occurrences: &[&[Step]]) -> Self {
        let steps: Vec<_> = occurrences
            .last()
            .into_iter()
            .copied()
            .flatten()
            .map(|step| step.text.clone())
            .collect();
        let lines: Vec<_> =
            steps.iter().zip(1..).map(|(step, number)| format!("{number}. {step}")).collect();
        let mut sources: Vec<_> =
            occurrences.iter().copied().flatten().map(|step| step.episode).collect();
        sources.dedup();
        Self { content: lines.join("\n"), steps, times: occurrences.len(), sources }
    }
}

fn active(library: &Library, key: Key) -> impl Iterator<Item = Held> {
    library.active(key).filter_map(|(id, _)| library.take(id))
}

/// The user's own steps, session by session, oldest first.
fn history(library: &Library) -> Vec<Step> {
    let rows =
        library.all().filter(|(_, row)| row.kind == Kind::Episode && row.origin == Origin::Own);
    let newest = rows.filter(|(_, row)| row.weakened == 0).rev().take(MAX_EPISODES);
    let mut episodes: Vec<_> =
        newest.filter_map(|(id, _)| Some((id, library.take(id)?.memory))).collect();
    episodes.sort_by_key(|(id, memory)| (memory.created, *id));
    let mut steps: Vec<_> = episodes.iter().flat_map(|(_, memory)| steps_of(memory)).collect();
    steps.sort_by(|left, right| left.session.cmp(&right.session));
    // A retry is no further step, and hooks report a tool call both before and after it.
    steps.dedup_by(|left, right| {
        (&left.signature, &left.session) == (&right.signature, &right.session)
    });
    steps
}

fn steps_of(episode: &Memory) -> Vec<Step> {
    let text = match (episode.tier, episode.source.is_some()) {
        // `capture` files a tool call here, after the name of the hook's event. Its other events
        // are no steps.
        (Tier::Sensory, true) => episode
            .content
            .split_once(" · ")
            .map_or(&*episode.content, |it| it.1)
            .replace('\n', " "),
        (Tier::Working, true) => String::new(),
        _ => SEPARATORS
            .iter()
            .fold(episode.content.clone(), |text, separator| text.replace(separator, "\n")),
    };
    let session = episode.metadata.get("session").map(ToString::to_string);
    let step = |line: &str| {
        let text = clip(without_numbering(line).trim_end_matches(','), MAX_STEP_CHARS).into_owned();
        Step { signature: signature(&text), text, episode: episode.id, session: session.clone() }
    };
    text.lines().map(step).filter(|step| !step.signature.is_empty()).take(MAX_STEPS).collect()
}

fn without_numbering(line: &str) -> &str {
    let is_marker = |word: &str| {
        ["-", "*", ".", ")"].contains(&word.trim_start_matches(|it: char| it.is_ascii_digit()))
    };
    let line = line.trim();
    line.split_once(' ').filter(|(first, _)| is_marker(first)).map_or(line, |(_, rest)| rest)
}

/// For each run of this many steps, where it starts. The most frequent come first, and then the
/// earliest.
fn runs(steps: &[Step], length: usize) -> Vec<Vec<usize>> {
    let mut starts = BTreeMap::<Vec<&str>, Vec<usize>>::new();
    for (start, run) in steps.windows(length).enumerate() {
        let signatures: Vec<_> = run.iter().map(|step| step.signature.as_str()).collect();
        // One that comes back to its first step is a shorter one over again.
        if run[0].session == run[length - 1].session && !signatures[1..].contains(&signatures[0]) {
            starts.entry(signatures).or_default().push(start);
        }
    }
    let mut runs: Vec<_> = starts.into_values().collect();
    runs.sort_by_key(|starts| (Reverse(starts.len()), starts[0]));
    runs
}

/// The starts of those occurrences that overlap neither one another nor what is taken.
fn apart(mut starts: Vec<usize>, length: usize, is_taken: &[bool]) -> Vec<usize> {
    starts.retain(|&start| !is_taken[start..start + length].contains(&true));
    starts.dedup_by(|later, earlier| *later < *earlier + length);
    starts
}

/// Whether the signature of a procedure has these steps in their order.
fn tells(procedure: &str, steps: &[Step]) -> bool {
    steps
        .iter()
        .try_fold(procedure, |rest, step| Some(rest.split_once(&step.signature)?.1))
        .is_some()
}
