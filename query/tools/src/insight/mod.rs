//! The tools that draw on history and on the graph as a whole. Their logic is in `almanac_insight`.

mod affected_tests;
mod architecture;
mod broken;
mod card;
mod change_risk;
mod context;
mod dead_code;
mod explain_change;
mod health;
mod overview;
pub(crate) mod phrases;
mod risk;
mod why;

use almanac_engine::BadCall;
use almanac_engine::phrase::listed;
pub use broken::write_broken;
pub use card::write_card;

use crate::registry::Tool;

pub(crate) const TOOLS: &[Tool] = &[
    overview::TOOL,
    risk::TOOL,
    why::TOOL,
    context::TOOL,
    change_risk::TOOL,
    affected_tests::TOOL,
    explain_change::TOOL,
    health::TOOL,
    dead_code::TOOL,
    architecture::TOOL,
];

/// The parts of an answer that `include` names, or all of them if it is empty.
fn included<T: Copy + std::fmt::Display>(include: &[String], all: &[T]) -> Result<Vec<T>, BadCall> {
    let find = |name: &String| {
        let found =
            all.iter().copied().find(|part| part.to_string().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| BadCall(format!("`include` takes any of {}", listed(all, all.len()))))
    };
    if include.is_empty() { Ok(all.to_vec()) } else { include.iter().map(find).collect() }
}
