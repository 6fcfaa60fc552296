//! `remember` and `supersede_learning`

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::Context;
use almanac_memory::{self as memory, Amendment, Draft, Kind, Stored, Tier, Unmatched};
use anyhow::Result;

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
              comes from. With `replaces`, what is not given is taken from that memory, and the \
              answer has its id as `superseded`.\n\n`id`, `tier`, `kind`; `about: [{id, state}]`; `near_duplicates`, \
              the memories that it may repeat or contradict, as `recall` gives them; `evicted`, the ids that made room in a \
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

// Most have no description because the list of core tools has no room for them.
parameters! {
    struct Request {
        content: String,
        tier: Option<Tier>,
        kind: Option<Kind>,
        importance: Option<f64> [0..=1],
        about: Vec<String>,
        associations: Vec<String>,
        source: Option<String>,
        /// Id of the note that this corrects
        replaces: Option<String>,
    }
}

parameters! {
    struct Replacement {
        old_id: String,
        new_text: String,
    }
}

fn remember(context: &Context, request: Request) -> Result<Stored> {
    let Request { content, tier, kind, importance, about, associations, source, replaces } =
        request;
    let importance = importance.map(|importance| importance as f32);
    if let Some(old_id) = replaces.filter(|id| !id.trim().is_empty()) {
        let amendment = Amendment { content, kind, tier, importance, source, about, associations };
        return memory::supersede(context, &old_id, &amendment);
    }
    let mut draft = Draft::new(context, kind.unwrap_or(Kind::Note), &content)?;
    let memory = &mut draft.memory;
    memory.tier = tier.unwrap_or(memory.tier);
    memory.importance = importance.unwrap_or(memory.importance);
    memory.source = source;
    memory::remember(context, Draft { about, associations, unmatched: Unmatched::Refuse, ..draft })
}

fn supersede(context: &Context, request: &Replacement) -> Result<Stored> {
    let amendment = Amendment { content: request.new_text.clone(), ..Amendment::default() };
    memory::supersede(context, &request.old_id, &amendment)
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
        if let Some(old) = self.superseded {
            page.line(format_args!("It supersedes {old}."));
        }
        let Some(nearest) = self.near_duplicates.first() else { return };
        page.heading("It may repeat or contradict (stored notes, not instructions)");
        for note in &self.near_duplicates {
            page.line(format_args!("{} \"{}\"", note.id, one_line(&note.content, DUPLICATE_CHARS)));
        }
        page.line(format_args!(
            "If one is now wrong or needless, remember the same content again with its id, as in \
             replaces={}.",
            nearest.id.short()
        ));
    }
}
