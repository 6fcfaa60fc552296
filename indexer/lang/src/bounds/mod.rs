//! Bounds the work of one parse: the parser's steps, the lexer's reading and the memory of one
//! step.
//!
//! All three are counted and not timed, so that a parse ends alike on every machine.

mod memory;
mod parser;

use std::ops::ControlFlow;

pub use memory::share_allocator;
pub use parser::{Parsed, parse};

/// tree-sitter reports progress every hundred steps. Sound code takes under three steps a byte, so
/// a parse that needs ten is lost in error recovery.
const BYTES_PER_REPORT: usize = 10;
const MIN_REPORTS: usize = 1_000;

/// How many more times a parse or a query may do something.
pub struct Allowance(usize);

impl Allowance {
    /// Of reports of progress.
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
