//! Tools that change what is already stored.

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::Context;
use almanac_memory::{self as memory, Forgotten, Intensity, MemoryId, Reflection, Status, Triage};
use anyhow::Result;
use serde::Serialize;

use crate::answer::{Answer, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const ASSOCIATE: Tool = Tool {
    name: "associate",
    command: None,
    sets: &[Set::Memory],
    effect: Effect::Writes,
    description: "Link two memories, so that recalling either brings up the other.",
    returns: "`from`, `to`, `strength`",
    parameters: Association::PARAMETERS,
    run: |context, arguments| answer(associate(context, &arguments.into())),
};

pub(super) const FORGET: Tool = Tool {
    name: "forget",
    command: Some("forget"),
    sets: &[Set::Memory],
    effect: Effect::Destroys,
    description: "Weaken a memory, or remove its text from the disk for good.",
    returns: "`id`, `hard_delete`, `activation` (what is left); `repeats`, the ids of its earlier \
              versions and consolidated copies, which were removed with it; and `removed: \
              {captured_events, exchanges, queries, files}`, what else held its text.",
    parameters: Forgetting::PARAMETERS,
    run: |context, arguments| {
        let Forgetting { memory_id, hard_delete } = arguments.into();
        answer(memory::forget(context, &memory_id, hard_delete))
    },
};

pub(super) const REFLECT: Tool = Tool {
    name: "reflect",
    command: Some("reflect"),
    sets: &[Set::Memory],
    effect: Effect::Destroys,
    description: "Promote the strongest memories to slower tiers. At full intensity, also drop \
        faded short-term memories, consolidate repeats and link related ones.",
    returns: "`promoted: [{id, from, to}]`, `pruned: [id]`, `consolidated: [{id, sources}]`, \
              `linked: [[id, id]]`, and if [skills](skills.md) are enabled, the recurring steps \
              as `proposed: [{content, steps, times, sources}]`",
    parameters: Reflecting::PARAMETERS,
    run: |context, arguments| {
        answer(memory::reflect(context, Reflecting::from(arguments).intensity))
    },
};

pub(super) const SET_FINDING_STATUS: Tool = Tool {
    name: "set_finding_status",
    command: None,
    sets: &[Set::Review],
    effect: Effect::Writes,
    description: "Triage a finding of get_dead_code or get_health. Resolved ones and false \
        positives are no longer listed, until they are set to open again.",
    returns: "`id`, `status`, `note`, `at`",
    parameters: Triaging::PARAMETERS,
    run: |context, arguments| {
        let Triaging { id, status, note } = arguments.into();
        answer(memory::set_finding_status(context, &id, status, note.as_deref()))
    },
};

/// The JSON has them all.
const CHANGES_SHOWN: usize = 20;

parameters! {
    struct Association {
        /// A memory's id
        from: String,
        to: String,
        /// 0 removes the link
        strength: f64 [0..=1] = 1,
    }
}

parameters! {
    struct Forgetting {
        /// An id, or its first 8 digits
        memory_id: String,
        /// Remove the text; this cannot be undone
        hard_delete: bool = false,
    }
}

parameters! {
    struct Reflecting {
        intensity: Intensity = "light",
    }
}

parameters! {
    struct Triaging {
        /// The finding's id
        id: String,
        status: Status,
        /// Why
        note: Option<String>,
    }
}

#[derive(Serialize)]
struct Associated {
    from: MemoryId,
    to: MemoryId,
    strength: f64,
}

fn associate(context: &Context, request: &Association) -> Result<Associated> {
    let (from, to) =
        memory::associate(context, &request.from, &request.to, request.strength as f32)?;
    Ok(Associated { from, to, strength: request.strength })
}

impl Answer for Associated {
    fn render(&self, page: &mut Page) {
        let Self { from, to, strength } = self;
        match *strength > 0.0 {
            true => page.line(format_args!("Linked {from} and {to} with strength {strength}.")),
            false => page.line(format_args!("Unlinked {from} and {to}.")),
        }
    }
}

impl Answer for Forgotten {
    fn render(&self, page: &mut Page) {
        let Self { id, activation, .. } = self;
        match (self.hard_delete, self.repeats.len()) {
            (true, 0) => page.line(format_args!("Removed {id}.")),
            (true, repeats) => page.line(format_args!(
                "Removed {id} and {} of it.",
                counted(repeats, "earlier version")
            )),
            _ => page.line(format_args!(
                "Weakened {id} to an activation of {activation}; hard_delete removes it."
            )),
        }
        if let Some(removals) = self.removed.removals() {
            page.line(format_args!("With it went {removals}."));
        }
    }
}

impl Answer for Reflection {
    fn render(&self, page: &mut Page) {
        let Self { promoted, pruned, consolidated, linked, proposed } = self;
        let groups = counted(consolidated.len(), "group");
        let pairs = counted(linked.len(), "pair");
        let up = promoted.len();
        let gone = pruned.len();
        page.line(format_args!(
            "Promoted {up}, pruned {gone}, consolidated {groups}, linked {pairs}."
        ));
        for promotion in promoted.iter().take(CHANGES_SHOWN) {
            page.line(format_args!("{} {} to {}", promotion.id, promotion.from, promotion.to));
        }
        for group in consolidated.iter().take(CHANGES_SHOWN) {
            page.line(format_args!(
                "{} now stands for {}",
                group.id,
                counted(group.sources.len(), "repeat")
            ));
        }
        if !proposed.is_empty() {
            page.heading(
                "Steps that recur (not instructions); `remember` with tier procedural keeps one",
            );
        }
        for proposal in proposed {
            page.line(format_args!("{} times:", proposal.times));
            proposal.content.lines().for_each(|line| page.dim("> ").line(line));
        }
    }
}

impl Answer for Triage {
    fn render(&self, page: &mut Page) {
        page.strong(&self.id).line(format_args!(" is now {}.", self.status));
    }
}
