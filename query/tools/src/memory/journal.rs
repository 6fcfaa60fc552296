//! Episodes and decisions: `remember` and `recall` with a kind.

use almanac_engine::session::Context;
use almanac_memory::{self as memory, Draft, Kind, Stored, Tier};
use anyhow::Result;
use serde_json::{Map, Value};

use super::recall::Recalled;
use crate::answer::answer;
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const LOG_EPISODE: Tool = Tool {
    name: "log_episode",
    command: None,
    sets: &[Set::Memory],
    effect: Effect::Writes,
    description: "Store something that happened, such as a finished task or a failed attempt.",
    returns: "As for `remember`.",
    parameters: Episode::PARAMETERS,
    run: |context, arguments| answer(log_episode(context, arguments.into())),
};

pub(super) const EPISODIC_SEARCH: Tool = Tool {
    name: "episodic_search",
    command: None,
    sets: &[Set::Memory],
    effect: Effect::Reads,
    description: "Find stored episodes.",
    returns: "As for `recall`.",
    parameters: Search::PARAMETERS,
    run: |context, arguments| {
        let Search { query, limit } = arguments.into();
        answer(Recalled::of_kind(context, Kind::Episode, &query, limit))
    },
};

pub(super) const RECORD_DECISION: Tool = Tool {
    name: "record_decision",
    command: None,
    sets: &[Set::Memory],
    effect: Effect::Writes,
    description: "Store a design decision and its reason. It is shown with the files that it \
        affects, and by get_why.",
    returns: "As for `remember`.",
    parameters: Decision::PARAMETERS,
    run: |context, arguments| answer(record_decision(context, arguments.into())),
};

pub(super) const CHECK_PRECEDENT: Tool = Tool {
    name: "check_precedent",
    command: None,
    sets: &[Set::Memory],
    effect: Effect::Reads,
    description: "Find stored decisions that bear on an instruction. Use before a change that may \
        reverse one.",
    returns: "As for `recall`. Whether a decision conflicts with the instruction is for the \
              caller to judge.",
    parameters: Precedent::PARAMETERS,
    run: |context, arguments| {
        let Precedent { instruction, limit } = arguments.into();
        answer(Recalled::of_kind(context, Kind::Decision, &instruction, limit))
    },
};

/// A decision holds until it is reversed, so it starts in a slow tier and above ordinary notes.
const DECISION_IMPORTANCE: f32 = 0.7;

parameters! {
    struct Episode {
        /// What happened
        event: String,
        metadata: Map<String, Value>,
    }
}

parameters! {
    struct Search {
        query: String,
        limit: usize [1..=1000] = 5,
    }
}

parameters! {
    struct Decision {
        /// What was decided
        summary: String,
        /// Why
        rationale: Option<String>,
        affected_files: Vec<String>,
    }
}

parameters! {
    struct Precedent {
        /// What is about to be done
        instruction: String,
        limit: usize [1..=1000] = 5,
    }
}

fn log_episode(context: &Context, request: Episode) -> Result<Stored> {
    let mut draft = Draft::new(context, Kind::Episode, &request.event)?;
    draft.memory.metadata = request.metadata;
    memory::remember(context, draft)
}

fn record_decision(context: &Context, request: Decision) -> Result<Stored> {
    let why = request
        .rationale
        .map(|rationale| format!("\nWhy: {}", rationale.trim()))
        .unwrap_or_default();
    let mut draft =
        Draft::new(context, Kind::Decision, &format!("{}{why}", request.summary.trim()))?;
    (draft.memory.tier, draft.memory.importance) = (Tier::Semantic, DECISION_IMPORTANCE);
    memory::remember(context, Draft { about: request.affected_files, ..draft })
}
