//! Writes a pack, and says what each part of that text costs.

use super::{Pack, tokens};
use crate::page::Page;
use crate::phrase::{counted, listed};
use crate::search::Confidence;

/// The mark where lines are left out.
pub(super) const GAP_TOKENS: usize = 4;

const NO_SUBJECT: &str = "Confidence: low. This seems not to be in the repository, or it goes by other \
    words. The nearest:";

// Clients limit bytes and lines as well as tokens. At these rates the default budget stays within
// their limits.
const BYTES_PER_100_TOKENS: usize = 440;
const LINES_PER_100_TOKENS: usize = 12;

/// About how many tokens too long a text is.
pub(super) fn excess(text: &str, max_tokens: usize) -> usize {
    let bytes = text.len().saturating_sub(max_tokens * BYTES_PER_100_TOKENS / 100);
    let lines = text.lines().count().saturating_sub(max_tokens * LINES_PER_100_TOKENS / 100);
    let bytes_per_token = BYTES_PER_100_TOKENS.div_ceil(100);
    tokens::count(text).saturating_sub(max_tokens).max(bytes.div_ceil(bytes_per_token)).max(lines)
}

/// What is kept for the lines above and below the source.
pub(super) fn frame_tokens(max_tokens: usize) -> usize {
    (45 + max_tokens / 50).min(max_tokens / 2).min(300)
}

pub(super) fn heading_tokens(path: &str) -> usize {
    tokens::count(path) + 1
}

pub(super) fn line_tokens(line: u32, source: &str) -> usize {
    tokens::count_written(|page| page.source(line, if source.is_empty() { " " } else { source }))
}

impl Pack {
    pub fn write(&self, page: &mut Page) {
        self.write_confidence(page);
        for (at, file) in self.files.iter().enumerate() {
            if !file.only_names {
                page.gap();
            } else if at > 0 && !self.files[at - 1].only_names {
                page.gap().dim("Also, by one line each:").end();
            }
            page.path(&file.path).end();
            for (position, run) in file.runs.iter().enumerate() {
                page.source(run.line, &run.text);
                let next = file.runs.get(position + 1).map(|next| next.line);
                match run.cut_until {
                    // The next line's number tells how far the gap reaches, unless the definition
                    // ends before it.
                    Some(last) if next != Some(last + 1) => {
                        page.dim(format_args!("... to {last}")).end()
                    }
                    Some(_) => page.dim("...").end(),
                    None => {}
                }
            }
        }
        self.write_notes(page.gap());
    }

    fn write_confidence(&self, page: &mut Page) {
        match self.confidence {
            _ if self.lacks_subject => page.caution(NO_SUBJECT).end(),
            Confidence::Low => page.caution("Confidence: low. No one file stands out.").end(),
            confidence => page.dim(format_args!("Confidence: {confidence}")).end(),
        }
    }

    fn write_notes(&self, page: &mut Page) {
        if !self.calls.is_empty() {
            let calls: Vec<_> = self
                .calls
                .iter()
                .map(|(from, to)| format!("{from} -> {}", to.join(", ")))
                .collect();
            page.text(format_args!("Calls: {}", calls.join("; ")));
            if self.calls_left_out > 0 {
                page.dim(format_args!("; {} more", self.calls_left_out));
            }
            page.end();
        }
        if self.cut > 0 {
            page.dim(format_args!("Cut short: {}. ", counted(self.cut, "definition")));
        }
        match self.named_left_out {
            _ if self.left_out.is_empty() => {}
            0 => {
                _ = page
                    .dim(format_args!("Left out: {} more; raise max_tokens. ", self.left_out.len()))
            }
            named => _ = page.dim(format_args!("Left out: {}. ", listed(&self.left_out, named))),
        }
        if self.is_partial() || !self.named.is_empty() {
            page.dim("lookup_symbol(symbol, body=true) gives one whole.").end();
        }
    }

    pub fn is_partial(&self) -> bool {
        self.cut > 0 || !self.left_out.is_empty()
    }

    /// Shortens the lists under the source until all but the source fits in `budget`.
    pub(super) fn trim_notes(&mut self, budget: usize) {
        const MOST_NAMED: usize = 4;
        const MOST_CALLERS: usize = 12;
        self.named_left_out = self.left_out.len().min(MOST_NAMED);
        self.calls_left_out += self.calls.len().saturating_sub(MOST_CALLERS);
        self.calls.truncate(MOST_CALLERS);
        let cost = |pack: &Self| {
            tokens::count_written(|page| {
                pack.write_confidence(page);
                pack.write_notes(page);
            })
        };
        while cost(self) > budget && self.calls.len() + self.named_left_out > 0 {
            if self.calls.len() >= self.named_left_out.max(1) {
                self.calls.pop();
                self.calls_left_out += 1;
            } else {
                self.named_left_out -= 1;
            }
        }
    }
}
