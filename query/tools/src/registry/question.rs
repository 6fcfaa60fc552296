//! What a call asks, as far as that decides which blind spots its answer names. A tool needs no
//! code for this: its parameters' names tell.

use almanac_engine::session::{Question, Reach};
use serde_json::Value;

use super::{Arguments, Effect, Set, Tool};

pub(crate) const TARGETS: &[&str] =
    &["symbol", "from_symbol", "to_symbol", "entity", "entry", "module", "target", "targets"];
pub(crate) const PLACES: &[&str] = &["path", "directory"];
const QUERY: &[&str] = &["query"];

/// Any other tool has [`Reach::Uses`].
pub(crate) const REACHES: &[(&str, Reach)] = &[
    ("code_map", Reach::Place),
    ("context_pack", Reach::Words),
    ("dependency_graph", Reach::Chain),
    ("explain_change", Reach::Own),
    ("find_similar", Reach::Own),
    ("find_symbol_path", Reach::Chain),
    ("get_architecture", Reach::Place),
    ("get_blast_radius", Reach::Chain),
    ("get_change_risk", Reach::Findings),
    ("get_dead_code", Reach::Findings),
    ("get_execution_flows", Reach::Place),
    ("get_health", Reach::Place),
    ("get_overview", Reach::Place),
    ("get_service_endpoints", Reach::Place),
    ("get_why", Reach::Own),
    ("impact", Reach::Chain),
    ("org_dependencies", Reach::Place),
    ("search", Reach::Words),
    ("subgraph", Reach::Chain),
];

/// `None` if the answer does not come from the code.
pub(crate) fn of(tool: &Tool, arguments: &Arguments) -> Option<Question> {
    let texts = |names: &[&str]| -> Vec<String> {
        let values = names.iter().map(|name| arguments.get(name));
        let items =
            values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), |it| it));
        items.filter_map(Value::as_str).map(str::to_owned).collect()
    };
    let reach = REACHES.iter().find(|(name, _)| *name == tool.name).map(|&(_, reach)| reach);
    let targets = texts(if reach == Some(Reach::Words) { QUERY } else { TARGETS });
    let is_about_code = tool.effect == Effect::Reads
        && !tool.sets.contains(&Set::Memory)
        && (reach.is_some() || !targets.is_empty());
    let reach = reach.unwrap_or(Reach::Uses);
    is_about_code.then(|| Question { reach, targets, within: texts(PLACES).pop() })
}
