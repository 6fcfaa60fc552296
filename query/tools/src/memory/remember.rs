//! `remember` and `supersede_learning`

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::Context;
use almanac_memory::{self as memory, Draft, Kind, MemoryId, Stored, Tier, Unmatched};
use anyhow::Result;
use serde::Serialize;

use super::text::{one_line, write_subjects};
use crate::answer::{Answer, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const REMEMBER: Tool = Tool {
    name: "remember",
    command: Some("remember"),
    sets: &[Set::Core, Set::Memory],
    effect: Effect::Writes,
    description: "Store a fact for later sessions. It is shown with the symbols or files in \
        `about`.",
    returns: "The tier is `episodic`, the kind `note` and the importance 0.5 unless given. \
              `associations` are the ids of related memories, and `source` says who or what it \
              comes from.\n\n`id`, `tier`, `kind`; `about: [{id, state}]`; `near_duplicates`, \
              which are memories as `recall` gives them; `evicted`, the ids that made room in a \
              full tier. `updated` is true if it was a known error or preference, and an error \
              has a `count`.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(remember(context, arguments.into())),
};

pub(super) const SUPERSEDE: Tool = Tool {
    name: "supersede_learning",
    command: None,
    sets: &[Set::Memory],
    effect: Effect::Writes,
    description: "Replace a memory that is wrong or stale. The new one keeps its tier, \
        associations and code, and is no longer stale; the old one is kept but not recalled.",
    returns: "As for `remember`, and `superseded`, the old id.",
    parameters: Replacement::PARAMETERS,
    run: |context, arguments| answer(supersede(context, &arguments.into())),
};

const DUPLICATE_CHARS: usize = 160;

// These have no descriptions because the list of core tools has no room for them.
parameters! {
    struct Request {
        content: String,
        tier: Option<Tier>,
        kind: Option<Kind>,
        importance: Option<f64> [0..=1],
        about: Vec<String>,
        associations: Vec<String>,
        source: Option<String>,
    }
}

parameters! {
    struct Replacement {
        old_id: String,
        new_text: String,
    }
}

#[derive(Serialize)]
struct Replaced {
    #[serde(flatten)]
    stored: Stored,
    superseded: MemoryId,
}

fn remember(context: &Context, request: Request) -> Result<Stored> {
    let mut draft = Draft::new(context, request.kind.unwrap_or(Kind::Note), &request.content)?;
    let memory = &mut draft.memory;
    memory.tier = request.tier.unwrap_or(memory.tier);
    memory.importance =
        request.importance.map_or(memory.importance, |importance| importance as f32);
    memory.source = request.source;
    let Request { about, associations, .. } = request;
    memory::remember(context, Draft { about, associations, unmatched: Unmatched::Refuse, ..draft })
}

fn supersede(context: &Context, request: &Replacement) -> Result<Replaced> {
    let (superseded, stored) = memory::supersede(context, &request.old_id, &request.new_text)?;
    Ok(Replaced { stored, superseded })
}

impl Answer for Stored {
    fn render(&self, page: &mut Page) {
        page.text(if self.updated { "Updated " } else { "Stored " }).strong(self.id);
        let times =
            self.count.filter(|&count| count > 1).map(|count| format!(", seen {count} times"));
        page.line(format_args!(" ({} {}{}).", self.tier, self.kind, times.unwrap_or_default()));
        write_subjects(page, &self.about);
        if !self.evicted.is_empty() {
            page.line(format_args!(
                "The tier was full, so {} went.",
                counted(self.evicted.len(), "weak memory")
            ));
        }
        if !self.near_duplicates.is_empty() {
            page.heading(
                "Near-duplicates already stored (forget one if it is now needless or wrong)",
            );
        }
        for note in &self.near_duplicates {
            page.line(format_args!("{} \"{}\"", note.id, one_line(&note.content, DUPLICATE_CHARS)));
        }
    }
}

impl Answer for Replaced {
    fn render(&self, page: &mut Page) {
        self.stored.render(page);
        page.line(format_args!("It supersedes {}.", self.superseded));
    }
}
