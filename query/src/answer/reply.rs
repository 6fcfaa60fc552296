//! Runs one call, the same way for the command line and for MCP.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde_json::{Map, Value};

use super::{AnyAnswer, Erased, Meta, Outcome, Page, answer, clip, listed};
use crate::registry::{Arguments, Tool};
use crate::session::{Context, Session};
use crate::tools::workspace::{ask_each, spans_repos};
use crate::workspace::{LateDamage, REPO, Scope};

/// Clients cut or hide results beyond 10 KB or 256 lines. This leaves room for the notes under the
/// answer.
const DEFAULT_BUDGET: Budget = Budget { bytes: 8_800, lines: 240 };
/// For a caller who chose the size.
const LARGEST_BUDGET: Budget = Budget { bytes: 1 << 20, lines: 20_000 };
/// What the notes under an answer may take, besides the one on a cut.
const NOTES_BUDGET: Budget = Budget { bytes: 1_000, lines: 12 };
/// More stale paths than this say no more than that the index is old.
const STALE_PATHS_SHOWN: usize = 5;

#[derive(Clone, Copy)]
struct Budget {
    bytes: usize,
    lines: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text { colour: bool },
    Json,
}

pub struct Reply {
    /// Ends with a line end.
    pub text: String,
    pub outcome: Outcome,
}

/// Checks the arguments and runs the tool.
pub fn call(
    session: &Arc<Session>,
    tool: &Tool,
    arguments: Map<String, Value>,
    format: Format,
) -> Result<Reply> {
    let (tool, mut arguments) = crate::registry::resolve(tool, arguments)?;
    let scope = Scope::of(session, arguments.remove(REPO).as_ref())?;
    let arguments = Arguments::check(tool, arguments)?;
    if tool.takes_repo() {
        scope.admit(tool.name, tool.effect)?;
    }
    let budget = if arguments.is_sized() { LARGEST_BUDGET } else { DEFAULT_BUDGET };
    let remedy = match tool.parameters.iter().any(|parameter| parameter.name == "limit") {
        true if !arguments.is_sized() => "pass a larger limit for the rest",
        _ => "narrow the question, or get the rest with `almanac --json`",
    };
    let attempt = || {
        respond(Context::within(scope.clone()), format, budget, remedy, |context| {
            let is_for_each = context.is_about_all() && !spans_repos(tool);
            if is_for_each {
                answer(ask_each(context, tool, &arguments))
            } else {
                (tool.run)(context, &arguments)
            }
        })
    };
    attempt().or_else(|error| if error.is::<LateDamage>() { attempt() } else { Err(error) })
}

/// Runs a command that answers as tools do but is none.
pub fn reply(
    session: &Arc<Session>,
    format: Format,
    run: impl for<'a> FnOnce(&'a Context) -> Result<AnyAnswer<'a>>,
) -> Result<Reply> {
    respond(
        Context::new(session),
        format,
        LARGEST_BUDGET,
        "get the rest with `almanac --json`",
        run,
    )
}

fn respond(
    context: Context,
    format: Format,
    budget: Budget,
    remedy: &str,
    run: impl for<'a> FnOnce(&'a Context) -> Result<AnyAnswer<'a>>,
) -> Result<Reply> {
    context.guarded(|| {
        let answer = run(&context)?;
        let meta = meta(&context, &*answer)?;
        let text = match format {
            Format::Json => answer.to_json(&meta)? + "\n",
            Format::Text { colour } => text(&*answer, &meta, colour, budget, remedy),
        };
        Ok(Reply { text, outcome: answer.ending() })
    })
}

pub fn without_panic<T>(run: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let cause = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or_else(|| panic.downcast_ref().copied());
        Err(anyhow!(
            "internal error ({}); please report this call as a bug",
            clip(cause.unwrap_or("no cause"), 200)
        ))
    })
}

fn meta(context: &Context, answer: &dyn Erased) -> Result<Meta> {
    let mut meta = Meta::default();
    let indexed = |alias| context.behind(alias).filter(|context| context.artifact().is_ok());
    let value = answer.to_value()?;
    let mut paths = BTreeMap::new();
    collect_paths(&value, None, &mut paths);
    for (alias, paths) in paths {
        let stale =
            indexed(alias).map(|context| context.stale(paths)).transpose()?.into_iter().flatten();
        meta.stale
            .extend(stale.map(|path| alias.map(|alias| format!("{alias}:{path}")).unwrap_or(path)));
    }
    if let Some(own) = indexed(None) {
        meta.commit = own.artifact()?.manifest().commit.clone();
        if answer.ending() == Outcome::Empty {
            own.warn_of_drift();
        }
    }
    (meta.warnings, meta.truncated) = context.take_notes();
    Ok(meta)
}

/// Gathers the paths of each repository.
fn collect_paths<'a>(
    value: &'a Value,
    repo: Option<&'a str>,
    paths: &mut BTreeMap<Option<&'a str>, BTreeSet<&'a str>>,
) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_paths(item, repo, paths)),
        Value::Object(fields) => {
            let repo = fields.get(REPO).and_then(Value::as_str).or(repo);
            if let Some(path) = fields.get("path").and_then(Value::as_str) {
                paths.entry(repo).or_default().insert(path);
            }
            fields.values().for_each(|field| collect_paths(field, repo, paths));
        }
        _ => {}
    }
}

fn text(answer: &dyn Erased, meta: &Meta, colour: bool, budget: Budget, remedy: &str) -> String {
    let mut page = Page::new(colour);
    answer.write(&mut page);
    // Colour codes count as bytes, and no client stands between a terminal and its reader.
    let cut = page.cut(if colour { LARGEST_BUDGET.bytes } else { budget.bytes }, budget.lines);

    let mut notes = Page::new(colour);
    if !meta.stale.is_empty() {
        notes.caution(stale_note(&meta.stale)).end();
    }
    meta.warnings.iter().for_each(|warning| notes.caution(warning).end());
    notes.cut(NOTES_BUDGET.bytes, NOTES_BUDGET.lines);
    if let Some((shown, total)) = cut {
        notes.caution(format_args!("Showing {shown} of {total} lines; {remedy}.")).end();
    }
    let body = page.finish();
    let notes = notes.finish();
    if notes.is_empty() {
        format!("{}\n", body.trim_end())
    } else {
        format!("{}\n\n{}\n", body.trim_end(), notes.trim_end())
    }
}

pub fn stale_note(paths: &[String]) -> String {
    let shown = listed(paths, STALE_PATHS_SHOWN);
    format!("Stale, shown as indexed: {shown}. `almanac-index build` takes in the changes.")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error() {
        let error = super::without_panic::<()>(|| panic!("row {} is missing", 7)).unwrap_err();
        assert_eq!(
            error.to_string(),
            "internal error (row 7 is missing); please report this call as a bug"
        );
    }
}
