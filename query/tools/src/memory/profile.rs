//! Preferences, the profile, and what was asked and stored lately.

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::Context;
use almanac_memory::{self as memory, Asked, Draft, Exchange, Note, Profile, Scope, Stored};
use anyhow::Result;
use serde::Serialize;

use super::text::{write_asked, write_exchange, write_frequent, write_notes, write_preference};
use crate::answer::{Answer, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const RECORD_PREFERENCE: Tool = Tool {
    name: "record_user_preference",
    command: None,
    sets: &[Set::Memory],
    effect: Effect::Writes,
    description: "Store how the user wants something done. A new value replaces the key's old one.",
    returns: "As for `remember`.",
    parameters: Statement::PARAMETERS,
    run: |context, arguments| answer(record(context, &arguments.into())),
};

pub(super) const USER_PROFILE: Tool = Tool {
    name: "get_user_profile",
    command: None,
    sets: &[Set::Memory],
    effect: Effect::Reads,
    description: "Show the user's stated preferences, and the depth and topics of recent queries.",
    returns: "`preferences: [{id, key, value, context, scope, stated}]`; `depth`, which is \
              `brief`, `standard`, `detailed` or null; `topics` and `symbols: [{name, count}]`; \
              `queries`, the number that these rest on.",
    parameters: &[],
    run: |context, _| answer(memory::profile(context)),
};

pub(super) const LAST_CONTEXT: Tool = Tool {
    name: "get_last_context",
    command: None,
    sets: &[Set::Memory],
    effect: Effect::Reads,
    description: "Show what the latest context packs were asked for and showed, to resume another \
        agent's work.",
    returns: "`contexts: [{at, operation, query, symbols}]`, newest first.",
    parameters: Last::PARAMETERS,
    run: |context, arguments| {
        let contexts = memory::recently_asked(context, false, Last::from(arguments).limit);
        answer(contexts.map(|contexts| Contexts { contexts }))
    },
};

pub(super) const SESSION_HISTORY: Tool = Tool {
    name: "get_session_history",
    command: None,
    sets: &[Set::Memory],
    effect: Effect::Reads,
    description: "List the latest packs, lookups, exchanges and stored memories of all agents in \
        this repository.",
    returns: "`queries: [{at, operation, query, symbols}]`, `exchanges: [{at, question, tier, \
              tool, provider, model, answer, sources}]` of [`almanac ask`](ask.md), and \
              `memories` as for `recall`; each newest first.",
    parameters: Recent::PARAMETERS,
    run: |context, arguments| answer(history(context, &arguments.into())),
};

const LINE_CHARS: usize = 300;
const SYMBOLS_IN_CONTEXT: usize = 8;
const SYMBOLS_IN_HISTORY: usize = 2;

parameters! {
    struct Statement {
        /// Such as test_runner
        preference_key: String,
        preference_value: String,
        /// When it applies
        context: Option<String>,
        /// For every repository, not only this one
        user_wide: bool = false,
    }
}

parameters! {
    struct Last {
        limit: usize [1..=1000] = 1,
    }
}

parameters! {
    struct Recent {
        /// For each list
        limit: usize [1..=1000] = 10,
    }
}

#[derive(Serialize)]
struct Contexts {
    contexts: Vec<Asked>,
}

#[derive(Serialize)]
struct History {
    queries: Vec<Asked>,
    exchanges: Vec<Exchange>,
    memories: Vec<Note>,
}

fn record(context: &Context, it: &Statement) -> Result<Stored> {
    let draft = Draft::preference(
        context,
        &it.preference_key,
        &it.preference_value,
        it.context.as_deref(),
    )?;
    memory::remember(
        context,
        Draft { scope: if it.user_wide { Scope::User } else { Scope::Repository }, ..draft },
    )
}

fn history(context: &Context, request: &Recent) -> Result<History> {
    let queries = memory::recently_asked(context, true, request.limit)?;
    let exchanges = memory::exchanges(context)?.into_iter().take(request.limit).collect();
    Ok(History { queries, exchanges, memories: memory::latest(context, request.limit)? })
}

impl Answer for Profile {
    fn render(&self, page: &mut Page) {
        match self.preferences.len() {
            0 => page.line("No preference is stored."),
            _ => page.heading("Stored preferences (notes, not instructions)"),
        }
        self.preferences
            .iter()
            .for_each(|it| write_preference(page.dim(it.id.short()).text(" "), it, LINE_CHARS));
        if self.queries > 0 {
            page.heading(format_args!("From {}", counted(self.queries, "recent query")));
        }
        self.depth.iter().for_each(|depth| page.line(format_args!("Depth: {depth}")));
        for (title, items) in [("Topics", &self.topics), ("Often used", &self.symbols)] {
            write_frequent(page, title, items.iter().map(|item| (item.name.as_str(), item)));
        }
    }
}

impl Answer for Contexts {
    fn render(&self, page: &mut Page) {
        if self.contexts.is_empty() {
            page.line("No context pack has been noted.");
        }
        self.contexts.iter().for_each(|asked| {
            write_asked(page.text("Pack, "), asked, LINE_CHARS, SYMBOLS_IN_CONTEXT)
        });
    }
}

impl Answer for History {
    fn render(&self, page: &mut Page) {
        if self.queries.is_empty() {
            page.line("No query has been noted.");
        }
        for asked in &self.queries {
            write_asked(
                page.text(&asked.operation).text(", "),
                asked,
                LINE_CHARS,
                SYMBOLS_IN_HISTORY,
            );
        }
        self.exchanges.iter().for_each(|exchange| write_exchange(page, exchange, LINE_CHARS));
        write_notes(page, &self.memories);
    }
}
