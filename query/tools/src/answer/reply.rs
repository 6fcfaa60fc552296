//! Puts an answer and its notes into JSON, or into text within a budget.

use std::collections::BTreeMap;
use std::sync::Arc;

use almanac_engine::page::Page;
use almanac_engine::phrase::listed;
use almanac_engine::session::workspace::REPO;
use almanac_engine::session::{Context, Session, Shown};
use almanac_engine::target::Miss;
use anyhow::Result;
use serde_json::Value;

use super::{AnyAnswer, Erased, Meta, Outcome};

/// Clients cut or hide results beyond 10 KB or 256 lines. This leaves room for the notes around the
/// answer.
pub(crate) const DEFAULT_BUDGET: Budget = Budget { bytes: 8_800, lines: 240 };
const LARGEST_BUDGET: Budget = Budget { bytes: 1 << 20, lines: 20_000 };
/// Over MCP, clients refuse or hide a result of over 50 KB.
const LARGEST_MCP_BUDGET: Budget = Budget { bytes: 45_000, ..LARGEST_BUDGET };
/// What the notes around an answer may take, besides the one on a cut.
const NOTES_BUDGET: Budget = Budget { bytes: 1_100, lines: 12 };
/// More stale paths than this say no more than that the index is old.
const STALE_PATHS_SHOWN: usize = 5;

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    bytes: usize,
    lines: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text {
        colour: bool,
    },
    /// Text for a client of the server.
    Mcp,
    Json,
}

pub struct Reply {
    /// Ends with a line end.
    pub text: String,
    pub outcome: Outcome,
}

/// For a caller who chose the size.
pub(crate) fn largest_budget(format: Format) -> Budget {
    if format == Format::Mcp { LARGEST_MCP_BUDGET } else { LARGEST_BUDGET }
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

pub(crate) fn respond(
    context: Context,
    format: Format,
    budget: Budget,
    remedy: &str,
    run: impl for<'a> FnOnce(&'a Context) -> Result<AnyAnswer<'a>>,
) -> Result<Reply> {
    context.guarded(|| {
        let answer = context.looking_for_edits(|| run(&context));
        let answer = answer.map_err(|error| with_blind_spots(&context, error))?;
        let meta = meta(&context, &*answer)?;
        let text = match format {
            Format::Json => answer.to_json(&meta)? + "\n",
            Format::Mcp => text(&*answer, &meta, false, budget, remedy),
            Format::Text { colour } => text(&*answer, &meta, colour, budget, remedy),
        };
        Ok(Reply { text, outcome: answer.ending() })
    })
}

/// One tool's answer, to go into another's.
pub(crate) struct Part {
    /// Its JSON, without `meta`.
    pub value: Value,
    #[cfg_attr(not(feature = "ask"), expect(dead_code))]
    pub text: String,
    meta: Meta,
}

pub(crate) fn part(
    context: &Context,
    run: impl for<'a> FnOnce(&'a Context) -> Result<AnyAnswer<'a>>,
) -> Result<Part> {
    context.guarded(|| {
        let answer = run(context).map_err(|error| with_blind_spots(context, error))?;
        let meta = meta(context, &*answer)?;
        Ok(Part { value: answer.to_value()?, text: Page::plain(|page| answer.write(page)), meta })
    })
}

impl Part {
    /// Makes its warnings those of another call, in the same places.
    pub(crate) fn pass_notes(&self, context: &Context) {
        let leading = &self.meta.warnings[..self.meta.leading];
        leading.iter().for_each(|warning| context.warn_first(warning.clone()));
        self.pass_trailing_notes(context);
    }

    pub(crate) fn pass_trailing_notes(&self, context: &Context) {
        self.meta.warnings[self.meta.leading..].iter().for_each(|warning| context.warn(warning));
        if self.meta.truncated {
            context.mark_truncated();
        }
    }

    /// What text would show above it.
    #[cfg(feature = "ask")]
    pub(crate) fn leading_notes(&self, colour: bool) -> String {
        leading_notes(&self.meta, colour, &mut { NOTES_BUDGET })
    }
}

/// What is missed may lie in something that was not read.
fn with_blind_spots(context: &Context, error: anyhow::Error) -> anyhow::Error {
    let is_miss = error.downcast_ref::<Miss>().is_some_and(|miss| !miss.is_ambiguous());
    match is_miss.then(|| context.blind_note(Some(&BTreeMap::new()))) {
        Some(Ok(Some(note))) => error.context(note.trim_end_matches('.').to_owned()),
        _ => error,
    }
}

fn meta(context: &Context, answer: &dyn Erased) -> Result<Meta> {
    let mut meta = Meta::default();
    let indexed = |alias| context.behind(alias).filter(|context| context.artifact().is_ok());
    let value = answer.to_value()?;
    let mut parts = BTreeMap::new();
    collect_parts(&value, None, &mut parts);
    let is_empty = answer.ending() == Outcome::Empty;
    for (&alias, part) in &mut parts {
        part.is_empty = is_empty;
        let stale = indexed(alias).map(|context| context.stale(part.paths.iter().copied()));
        let stale = stale.transpose()?.into_iter().flatten();
        meta.stale
            .extend(stale.map(|path| alias.map(|alias| format!("{alias}:{path}")).unwrap_or(path)));
    }
    meta.warnings.extend(context.blind_note(Some(&parts))?);
    if let Some(own) = indexed(None) {
        meta.commit = own.artifact()?.manifest().commit.clone();
        if is_empty {
            own.warn_of_drift();
        }
    }
    let leading = context.leading_warnings();
    let (warnings, truncated) = context.take_notes();
    // A member's has gained its alias.
    let is_leading = |warning: &String| leading.iter().any(|it| warning.ends_with(it));
    let (first, others): (Vec<_>, Vec<_>) = warnings.into_iter().partition(is_leading);
    meta.warnings.extend(first);
    meta.leading = meta.warnings.len();
    meta.warnings.extend(others);
    Ok(Meta { truncated, ..meta })
}

/// Gathers the paths and ids of each repository.
fn collect_parts<'a>(
    value: &'a Value,
    repo: Option<&'a str>,
    parts: &mut BTreeMap<Option<&'a str>, Shown<'a>>,
) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_parts(item, repo, parts)),
        Value::Object(fields) => {
            let text = |name| fields.get(name).and_then(Value::as_str);
            let repo = text(REPO).or(repo);
            let part = parts.entry(repo).or_default();
            part.paths.extend(text("path"));
            part.ids.extend(text("id"));
            fields.values().for_each(|field| collect_parts(field, repo, parts));
        }
        _ => {}
    }
}

fn text(answer: &dyn Erased, meta: &Meta, colour: bool, budget: Budget, remedy: &str) -> String {
    let mut page = Page::new(colour);
    answer.write(&mut page);
    // Colour codes count as bytes, and no client stands between a terminal and its reader.
    let cut = page.cut(if colour { LARGEST_BUDGET.bytes } else { budget.bytes }, budget.lines);

    let mut room = NOTES_BUDGET;
    let above = leading_notes(meta, colour, &mut room);
    let mut below = notes(&meta.warnings[meta.leading..], colour, &mut room);
    if let Some((shown, total)) = cut {
        let mut note = Page::new(colour);
        note.caution(format_args!("Showing {shown} of {total} lines; {remedy}.")).end();
        below += &note.finish();
    }
    let parts = [above, page.finish(), below];
    let parts = parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty());
    Vec::from_iter(parts).join("\n\n") + "\n"
}

fn leading_notes(meta: &Meta, colour: bool, room: &mut Budget) -> String {
    let stale = (!meta.stale.is_empty()).then(|| stale_note(&meta.stale));
    notes(stale.iter().chain(&meta.warnings[..meta.leading]), colour, room)
}

/// As many as there is room for, which they use up.
fn notes<'a>(
    lines: impl IntoIterator<Item = &'a String>,
    colour: bool,
    room: &mut Budget,
) -> String {
    let mut page = Page::new(colour);
    lines.into_iter().for_each(|line| page.caution(line).end());
    page.cut(room.bytes, room.lines);
    let text = page.finish();
    room.bytes = room.bytes.saturating_sub(text.len());
    room.lines = room.lines.saturating_sub(text.lines().count());
    if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" }
}

pub fn stale_note(paths: &[String]) -> String {
    let shown = listed(paths, STALE_PATHS_SHOWN);
    format!("Stale, shown as indexed: {shown}. `almanac-index build` takes in the changes.")
}
