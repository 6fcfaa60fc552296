//! What a request asks for that not every server grants, and how to ask for less.

use std::num::NonZeroU32;

/// Reasoning counts against it. Every Claude since the fourth allows this much.
const DEFAULT_ANSWER_TOKENS: u32 = 32_000;
/// For a server that refuses the room without saying how much it has.
const MODEST_ANSWER_TOKENS: u32 = 8192;

#[derive(Clone, Copy)]
pub(super) struct Terms {
    /// Anthropic requires a limit. The others get none, since they disagree on its name.
    pub answer_tokens: u32,
    /// Whether the stream is to say how much of the prompt was read. Mistral has refused that.
    pub asks_for_usage: bool,
}

impl Terms {
    pub(super) fn new(answer_tokens: Option<NonZeroU32>) -> Self {
        let answer_tokens = answer_tokens.map_or(DEFAULT_ANSWER_TOKENS, NonZeroU32::get);
        Self { answer_tokens, asks_for_usage: true }
    }

    /// Without what the body of a refusal objects to.
    pub(super) fn eased(self, refusal: &str) -> Self {
        // As in "max_tokens: 32000 > 4096, which is the maximum".
        let stated = || {
            let (_, rest) =
                refusal.split_once(&format!("max_tokens: {} > ", self.answer_tokens))?;
            rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
        };
        let room = refusal.contains("max_tokens").then(|| stated().unwrap_or(MODEST_ANSWER_TOKENS));
        Self {
            answer_tokens: room.unwrap_or(u32::MAX).min(self.answer_tokens),
            asks_for_usage: self.asks_for_usage && !refusal.contains("stream_options"),
        }
    }
}
