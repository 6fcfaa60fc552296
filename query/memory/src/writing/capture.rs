//! Files the events of clients' hooks as episodes: Claude Code's and Gemini CLI's, Codex's notices,
//! OpenCode's, or any object with an `event`.

use almanac_engine::phrase::clip;
use almanac_engine::session::Context;
use almanac_format::{json, secrets};
use anyhow::{Context as _, Result, bail};
use serde_json::Value;

use super::remember::{Draft, remember};
use crate::record::{Kind, MemoryId, Tier};

const NAME_FIELDS: &[&str] = &["/hook_event_name", "/event/type", "/event", "/type"];
const SESSION_FIELDS: &[&str] =
    &["/session_id", "/thread-id", "/properties/sessionID", "/event/properties/sessionID"];
const FILE_FIELDS: &[&str] =
    &["/tool_input/file_path", "/tool_input/notebook_path", "/file_path", "/properties/file"];
/// Where events say what happened, the most telling first. A tool's output is not among them: it is
/// long, and anyone's.
const DETAIL_FIELDS: &[&str] = &[
    "/prompt",
    "/summary",
    "/message",
    "/content",
    "/last_assistant_message",
    "/last-assistant-message",
    "/tool_input/command",
    "/tool_input/pattern",
    "/tool_input/query",
    "/properties/info/title",
    "/reason",
    "/trigger",
    "/source",
];
const MAX_DETAIL_CHARS: usize = 500;
const MAX_LABEL_CHARS: usize = 80;
/// Under any memory that someone chose to store, so that a full tier drops these first.
const IMPORTANCE: f32 = 0.3;

/// `input` is one or more JSON objects. Credentials in them are masked, since nobody is there to
/// mend a refusal.
pub fn capture(context: &Context, input: &str, source: &str) -> Result<Vec<MemoryId>> {
    let input = json::mend_surrogates(input.as_bytes());
    let events: Result<Vec<Value>, _> =
        serde_json::Deserializer::from_slice(&input).into_iter().collect();
    let events = events.context("stdin must hold a hook's event as JSON")?;
    let drafts =
        events.iter().map(|event| draft(context, event, source)).collect::<Result<Vec<_>>>()?;
    drafts.into_iter().map(|draft| Ok(remember(context, draft)?.id)).collect()
}

fn draft(context: &Context, event: &Value, source: &str) -> Result<Draft> {
    let text = |fields: &[&str], max_chars| {
        let found = fields
            .iter()
            .find_map(|field| event.pointer(field)?.as_str().filter(|it| !it.trim().is_empty()));
        found.map(|found| clip(&secrets::redact_text(found.trim()), max_chars).into_owned())
    };
    let Some(name) = text(NAME_FIELDS, MAX_LABEL_CHARS) else {
        bail!("an event must be a JSON object with a `hook_event_name`, an `event` or a `type`");
    };
    let tool = text(&["/tool_name"], MAX_LABEL_CHARS);
    let file = text(FILE_FIELDS, MAX_DETAIL_CHARS);
    let file = file.map(|path| {
        path.strip_prefix(&format!("{}/", context.root().display())).unwrap_or(&path).to_owned()
    });
    let parts = [Some(name), tool.clone(), file.clone(), text(DETAIL_FIELDS, MAX_DETAIL_CHARS)];
    let content = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");

    let mut draft = Draft::new(context, Kind::Episode, &secrets::redact_text(&content))?;
    let memory = &mut draft.memory;
    // Tool calls come by the hundred, and must not push out what was asked for.
    memory.tier = if tool.is_some() { Tier::Sensory } else { Tier::Working };
    (memory.importance, memory.source) = (IMPORTANCE, Some(source.to_owned()));
    memory.metadata.extend(
        text(SESSION_FIELDS, MAX_LABEL_CHARS).map(|session| ("session".to_owned(), session.into())),
    );
    draft.about.extend(file);
    Ok(draft)
}
