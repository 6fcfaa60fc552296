//! Notices that a server dropped part of the prompt to fit its model's context, as Ollama does
//! without a word. Only its count of the tokens that it read shows that.

use almanac_engine::pack::tokens;

use super::Prompt;

/// No tokenizer needs so much less than ours for the same text.
const LEAST_PERCENT: u64 = 75;
/// No context is smaller, so a lower count is a gateway's placeholder.
const SMALLEST_CONTEXT: u64 = 256;
/// The smallest that Ollama has had by default.
const SMALLEST_OLLAMA_CONTEXT: u64 = 2048;

pub(super) fn was_cut(prompt: &Prompt, read: u64, is_ollama: bool) -> bool {
    let sent = (tokens::count(prompt.system) + tokens::count(&prompt.user)) as u64;
    let is_far_short = read < sent * LEAST_PERCENT / 100;
    if !is_ollama || read == 0 {
        return is_far_short && read >= SMALLEST_CONTEXT;
    }
    // A small cut hides in the difference between two tokenizers, but fills the context exactly.
    is_far_short || read >= SMALLEST_OLLAMA_CONTEXT && read.is_power_of_two()
}
