//! `get_context`

use almanac_engine::BadCall;
use almanac_engine::page::Page;
use almanac_engine::phrase::{clip, listed};
use almanac_engine::session::Context;
use almanac_insight::briefing::{Briefing, Part, brief};
use almanac_insight::{Evidence, Subject};
use anyhow::Result;
use serde::Serialize;

use super::{included, phrases};
use crate::answer::{Answer, answer};
use crate::memory::write_notes;
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "get_context",
    command: Some("context"),
    sets: &[Set::Review],
    effect: Effect::Reads,
    description: "Get briefed on files, folders or symbols. Purpose, skeleton, owners, last \
        change, decisions, callers, health, and the documents that name them.",
    returns: "`targets: [{target, path, purpose, skeleton, scope, owners, bus_factor, authors, \
              most_active, last_change, decisions, callers, health, docs, memories}]`. The parts \
              have the shapes that `lookup_symbol`, `get_why` and `get_health` give them. A \
              module whose code is as it was for the last wiki has that one's `model_summary: \
              {text, by}`.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(briefings(context, &arguments.into())),
};

parameters! {
    struct Request {
        /// Files, folders, symbols or file:line
        targets: Vec<String>,
        /// Any of skeleton, owners, last_change, decisions, callers, health, docs, memories; all by
        /// default
        include: Vec<String>,
        /// Names only, and the first few of each list; false gives signatures and whole lists
        compact: bool = true,
    }
}

/// How many of each list a compact answer shows. The skeleton gets more, since it has only names.
const COMPACT_ITEMS: usize = 5;
const COMPACT_NAMES: usize = 30;
const MAX_PURPOSE: usize = 300;
const MAX_MODEL_SUMMARY: usize = 700;

#[derive(Serialize)]
struct Briefings {
    targets: Vec<Briefing>,
    #[serde(skip)]
    compact: bool,
}

fn briefings(context: &Context, request: &Request) -> Result<Briefings> {
    if request.targets.is_empty() {
        return Err(
            BadCall("get_context needs `targets` (files, folders or symbols)".into()).into()
        );
    }
    let parts = included(&request.include, Part::ALL)?;
    let evidence = Evidence::open(context)?;
    let names = evidence.names(&request.targets)?;
    let subjects = names.iter().map(|name| Subject::named(&evidence, name));
    let mut subjects = subjects.collect::<Result<Vec<_>>>()?;
    subjects.dedup();
    context.warn_of_outline(
        &evidence.graph,
        subjects.iter().flat_map(|subject| evidence.place_of(&subject.target).files()),
    );
    let targets =
        subjects.iter().map(|subject| brief(&evidence, subject, &parts)).collect::<Result<_>>()?;
    Ok(Briefings { targets, compact: request.compact })
}

impl Answer for Briefings {
    fn render(&self, page: &mut Page) {
        for briefing in &self.targets {
            page.heading(&briefing.target);
            phrases::quote(page, &clip(&briefing.purpose, MAX_PURPOSE));
            phrases::model_summary(page, briefing.model_summary.as_ref(), MAX_MODEL_SUMMARY);
            write_skeleton(page, briefing, self.compact);
            write_facts(page, briefing, if self.compact { COMPACT_ITEMS } else { usize::MAX });
            write_notes(page, &briefing.memories);
        }
    }
}

fn write_skeleton(page: &mut Page, briefing: &Briefing, compact: bool) {
    let compact = compact && briefing.skeleton.len() > 1;
    if compact {
        let names = briefing.skeleton.iter().map(|it| match it.path.strip_prefix(&briefing.path) {
            Some("") => format!("{}:{}", it.name, it.line),
            Some(file) => file.to_owned(),
            None => format!("{} {}:{}", it.name, it.path, it.line),
        });
        page.line(format_args!("Holds: {}", listed(names, COMPACT_NAMES)));
    }
    for definition in briefing.skeleton.iter().filter(|_| !compact) {
        page.location(&definition.path, definition.line).text(" ").line(definition.declaration());
    }
}

fn write_facts(page: &mut Page, briefing: &Briefing, shown: usize) {
    phrases::owners(page, &briefing.ownership);
    if let Some(last) = &briefing.last_change {
        phrases::commit(page.text("Last: "), last);
    }
    briefing
        .decisions
        .iter()
        .for_each(|decision| phrases::decision(page.text("Decision: "), decision));
    phrases::sites(page, "Callers", &briefing.callers, shown);
    phrases::sites(page, "Docs", &briefing.docs, shown);
    if let Some(health) = briefing.health.as_ref().filter(|health| health.functions_checked > 0) {
        phrases::health(page, health);
        health
            .functions
            .iter()
            .take(shown)
            .for_each(|function| phrases::function_health(page.text("  "), function));
    }
}
