//! Feeds untrusted input to the readers, and panics if one of them misbehaves. `tests/fuzz/` gives these
//! functions bytes from libFuzzer, and the tests below give them seeded random bytes.
//!
//! The bytes are not the input itself, since nearly all such would fail a checksum. They are
//! [`Choices`] of how to change a valid one.

mod arguments;
mod artifact;
mod choices;
mod editor;
mod forgery;
mod memory;
mod sample;
mod scratch;
mod store;

use std::sync::{Mutex, PoisonError};

use choices::Choices;
use scratch::Scratch;

/// Those of the present input, caught or not.
static PANICS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Confines all that follows to a scratch folder, and lets the readers catch their own panics.
///
/// # Safety
/// It changes the environment, so no other thread may be running.
pub unsafe fn isolate() {
    // SAFETY: the caller's promise is the same.
    unsafe { scratch::replace_environment() };
    std::panic::set_hook(Box::new(|panic| {
        let trace = std::backtrace::Backtrace::capture();
        PANICS.lock().unwrap_or_else(PoisonError::into_inner).push(format!("{panic}\n{trace}"));
    }));
}

pub fn artifact(input: &[u8]) {
    run(artifact::exercise, input);
}

pub fn memory(input: &[u8]) {
    run(memory::exercise, input);
}

pub fn store(input: &[u8]) {
    run(store::exercise, input);
}

pub fn arguments(input: &[u8]) {
    run(arguments::exercise, input);
}

fn run(exercise: fn(&mut Choices, &Scratch), input: &[u8]) {
    let outcome = std::panic::catch_unwind(|| exercise(&mut Choices::new(input), &Scratch::new()));
    let panics = std::mem::take(&mut *PANICS.lock().unwrap_or_else(PoisonError::into_inner));
    if let Err(failure) = outcome {
        panics.iter().for_each(|panic| eprintln!("{panic}"));
        std::panic::resume_unwind(failure);
    }
}

#[cfg(test)]
mod tests {
    const INPUT_BYTES: usize = 1024;
    /// An input of one byte takes one of a target's main paths, with nothing else changed.
    const FIRST_CHOICES: u8 = 9;

    fn random_input(seed: u32) -> Vec<u8> {
        let mut input = vec![0; INPUT_BYTES];
        blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof().fill(&mut input);
        input
    }

    fn check(target: fn(&[u8]), seeds: u32) {
        if let Some(mut alone) = crate::alone::rerun() {
            let output = alone.output().unwrap();
            let report =
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            return assert!(output.status.success() && report.contains("1 passed"), "{report}");
        }
        // SAFETY: this process runs one test, on one thread.
        unsafe { super::isolate() };
        let plainest = (0..FIRST_CHOICES).map(|choice| vec![choice]);
        for input in plainest.chain((0..seeds).map(random_input)) {
            target(&input);
        }
    }

    #[test]
    fn a_forged_artifact_answers_or_is_called_damaged() {
        check(super::artifact, 200);
    }

    #[test]
    fn a_forged_memory_log_takes_and_keeps_new_memories() {
        check(super::memory, 100);
    }

    #[test]
    fn a_forged_store_gives_a_whole_artifact_or_changes_nothing() {
        check(super::store, 200);
    }

    #[test]
    fn any_arguments_get_an_answer_or_a_plain_error() {
        check(super::arguments, 300);
    }
}
