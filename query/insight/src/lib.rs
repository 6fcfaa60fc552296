//! What history and the graph say about the code, as plain data. `almanac-tools` defines the tools
//! and writes the text.
//!
//! Everything is derived from the artifact's columns when it is asked for, so a better formula
//! needs no new build.

pub mod affected_tests;
pub mod architecture;
pub mod briefing;
pub mod change;
mod co_change;
pub mod coverage;
pub mod dead_code;
mod dependencies;
mod doc_links;
mod evidence;
pub mod health;
mod lines;
pub mod manifests;
pub mod markup;
mod mentions;
pub mod model_summary;
pub mod network;
pub mod overview;
mod ownership;
mod past;
mod record;
pub mod risk;
mod step;
mod subject;
mod summary;
pub mod time;
mod triage;
pub mod why;
pub mod wiki;

pub use evidence::Evidence;
pub use ownership::Ownership;
pub use past::Scope;
pub use record::Record;
pub use step::Citation;
pub use subject::{Asked, Subject};
pub use summary::{PAGE_MARK, Quotation, first_sentence};

/// `part / whole`, or 0 of nothing.
fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// Each distinct item with how often it occurs: the most frequent first, then in the items' own
/// order.
pub fn tally<T: Ord + Copy>(items: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort_unstable();
    let mut counts: Vec<_> = items.chunk_by(T::eq).map(|run| (run[0], run.len())).collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}
