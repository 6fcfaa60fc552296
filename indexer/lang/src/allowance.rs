//! Bounds the work of one parse.

use std::ops::ControlFlow;

/// tree-sitter reports progress every hundred steps. Sound code takes under three steps a byte, so
/// a parse that needs ten is lost in error recovery.
const BYTES_PER_REPORT: usize = 10;
const MIN_REPORTS: usize = 1_000;
/// This many take about 50 MB.
const MAX_OPEN_ANGLES: usize = 1_000;

/// How many more times a parse or a query may report progress. Unlike a time limit, it ends alike
/// on every machine.
pub struct Allowance(pub(super) usize);

impl Allowance {
    pub fn of(text: &str) -> Self {
        Self(MIN_REPORTS + text.len() / BYTES_PER_REPORT)
    }

    pub fn spend(&mut self) -> ControlFlow<()> {
        self.0 = self.0.saturating_sub(1);
        if self.is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }
}

/// Whether a text has very many of `a<b,`, which is a comparison or the start of type arguments,
/// with no `>` to tell.
///
/// tree-sitter keeps both readings of each. If the text ends in an error it builds all of them in
/// one step, which takes memory by their square and reports no progress.
pub fn has_too_many_open_angles(text: &str) -> bool {
    let is_before_comma = |&angle: &usize| {
        let after_name = text[angle + 1..]
            .trim_start_matches(|c: char| c.is_alphanumeric() || " _.$".contains(c));
        after_name.starts_with(',') && !text[..angle].ends_with('<')
    };
    let opened = memchr::memchr_iter(b'<', text.as_bytes()).filter(is_before_comma).count();
    opened > MAX_OPEN_ANGLES + memchr::memchr_iter(b'>', text.as_bytes()).count()
}
