//! `record_error` and `get_error_patterns`

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::Context;
use almanac_memory::{self as memory, Draft, ErrorPattern, Kind, Occurrence, Scope, Stored};
use anyhow::Result;
use serde::Serialize;

use super::text::{HEADING, one_line};
use crate::answer::{Answer, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const RECORD_ERROR: Tool = Tool {
    name: "record_error",
    command: None,
    sets: &[Set::Memory],
    effect: Effect::Writes,
    description: "Store an error that occurred. One that differs from a known error only in \
        numbers, ids or the folders of absolute paths is counted with it.",
    returns: "As for `remember`.",
    parameters: Report::PARAMETERS,
    run: |context, arguments| answer(record(context, arguments.into())),
};

pub(super) const ERROR_PATTERNS: Tool = Tool {
    name: "get_error_patterns",
    command: None,
    sets: &[Set::Memory],
    effect: Effect::Reads,
    description: "List stored errors, the most frequent first, with a hint on preventing each.",
    returns: "`patterns: [{id, content, count, last_seen, hint, scope, occurrences: [{at, \
              message, file, context}]}]`, with the last five occurrences.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(patterns(context, &arguments.into())),
};

const MESSAGE_CHARS: usize = 200;
const OCCURRENCE_CHARS: usize = 100;

parameters! {
    struct Report {
        /// Such as TypeError
        error_type: String,
        message: String,
        file_path: Option<String>,
        /// What was being done
        query_context: Option<String>,
        /// How to prevent it, if that is known
        hint: Option<String>,
    }
}

parameters! {
    struct Request {
        min_count: u32 = 1,
        limit: usize [1..=10_000] = 10,
    }
}

#[derive(Serialize)]
struct Patterns {
    patterns: Vec<ErrorPattern>,
}

fn record(context: &Context, report: Report) -> Result<Stored> {
    let parts = [report.error_type.trim(), report.message.trim()]
        .into_iter()
        .filter(|part| !part.is_empty());
    let mut draft = Draft::new(context, Kind::Error, &parts.collect::<Vec<_>>().join(": "))?;
    let memory = &mut draft.memory;
    let doing = report.query_context.as_deref();
    memory.occurrences.push(Occurrence::new(
        memory.at,
        &report.message,
        report.file_path.clone(),
        doing,
    ));
    memory.metadata.extend(report.hint.map(|hint| (memory::HINT.to_owned(), hint.into())));
    draft.about.extend(report.file_path);
    memory::remember(context, draft)
}

fn patterns(context: &Context, request: &Request) -> Result<Patterns> {
    let mut patterns = memory::error_patterns(context, request.min_count)?;
    context.cut(&mut patterns, request.limit, "errors", "raise limit");
    Ok(Patterns { patterns })
}

impl Answer for Patterns {
    fn render(&self, page: &mut Page) {
        if self.patterns.is_empty() {
            return page.line("No stored error has occurred that often.");
        }
        page.heading(HEADING);
        for pattern in &self.patterns {
            let team = if pattern.scope == Scope::Team { ", from the team log" } else { "" };
            page.gap()
                .strong(pattern.id)
                .line(format_args!(" {}{team}", counted(pattern.count as usize, "time")));
            page.dim("> ").line(one_line(&pattern.content, MESSAGE_CHARS));
            page.dim("> ").line(format_args!("Hint: {}", one_line(&pattern.hint, MESSAGE_CHARS)));
            for occurrence in pattern.occurrences.iter().rev() {
                let place: Vec<_> =
                    occurrence.file.iter().chain(&occurrence.context).map(String::as_str).collect();
                page.line(
                    format!(
                        "{} {}",
                        occurrence.at.minute(),
                        one_line(&place.join(", "), OCCURRENCE_CHARS)
                    )
                    .trim(),
                );
            }
        }
    }
}
