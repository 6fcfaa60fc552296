//! What makes a client show the brief when a session starts, and feed its events to `memory
//! capture`.

use almanac_engine::phrase::shell_word;
use anyhow::{Context as _, Result, ensure};
use jsonc_parser::cst::{CstArray, CstObject};
use serde_json::json;

use super::json;
use super::launch::{Launch, NAME};

pub(super) const CLAUDE_SETTINGS: &str = ".claude/settings.json";
pub(super) const OPENCODE_PLUGIN: &str = ".opencode/plugins/almanac.js";

const PLUGIN: &str = include_str!("opencode-plugin.js");
/// The line of the plugin that says what to run.
const PLUGIN_COMMAND: &str = r#"const ALMANAC = ["almanac"];"#;

/// An agent may have left the project's folder by the time a hook runs.
const ROOT: &str = r#"--root "${CLAUDE_PROJECT_DIR:-.}""#;
const CAPTURE: &str = "memory capture --source claude";
/// An event of Claude Code's, the tools that it is limited to, and what to run. A session also
/// starts after compaction.
const HOOKS: &[(&str, Option<&str>, &str)] = &[
    ("SessionStart", None, "overview"),
    ("UserPromptSubmit", None, CAPTURE),
    ("PostToolUse", Some("Edit|MultiEdit|Write|NotebookEdit"), CAPTURE),
    ("PreCompact", None, CAPTURE),
    ("Stop", None, CAPTURE),
];
/// A hook takes milliseconds, and the user waits for it.
const TIMEOUT_SECONDS: u32 = 10;

pub(super) fn add_to_claude(text: &str, launch: &Launch) -> Result<String> {
    let prefix = launch.prefix().iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ");
    json::edit(text, |top| {
        let events = json::object(top, "hooks")?;
        for &(event, matcher, action) in HOOKS {
            let groups = events
                .array_value_or_create(event)
                .with_context(|| format!("`{event}` is not an array"))?;
            let command = json!(format!("{prefix} {ROOT} {action}"));
            if let Some((_, hook)) = find(&groups, action) {
                json::set(&hook, "command", &command);
                continue;
            }
            let mut group = json!({"hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}]});
            if let Some(matcher) = matcher {
                group["matcher"] = matcher.into();
            }
            groups.append(json::input(&group));
        }
        Ok(())
    })
}

pub(super) fn remove_from_claude(text: &str) -> Result<String> {
    json::strip(text, |top| {
        let events = top.object_value("hooks")?;
        let removed = HOOKS.iter().filter_map(|&(event, _, action)| {
            let (group, hook) = find(&events.array_value(event)?, action)?;
            if group.array_value("hooks")?.elements().len() == 1 {
                group.remove()
            } else {
                hook.remove()
            }
            json::prune(&events, event);
            Some(())
        });
        (removed.count() > 0).then(|| json::prune(top, "hooks"))
    })
}

/// The hook that an earlier run added, and its group.
fn find(groups: &CstArray, action: &str) -> Option<(CstObject, CstObject)> {
    let ending = format!("{ROOT} {action}");
    let is_ours = |hook: &CstObject| {
        let hook = json::read(&hook.to_string()).unwrap_or_default();
        hook["command"]
            .as_str()
            .is_some_and(|command| command.contains(NAME) && command.ends_with(&ending))
    };
    groups.elements().iter().filter_map(|group| group.as_object()).find_map(|group| {
        let hook = group
            .array_value("hooks")?
            .elements()
            .iter()
            .filter_map(|hook| hook.as_object())
            .find(is_ours)?;
        Some((group, hook))
    })
}

pub(super) fn add_plugin(text: &str, launch: &Launch) -> Result<String> {
    ensure!(text.is_empty() || is_our_plugin(text), "it is a plugin that setup did not write");
    Ok(PLUGIN.replace(PLUGIN_COMMAND, &format!("const ALMANAC = {};", json!(launch.prefix()))))
}

pub(super) fn remove_plugin(text: &str) -> String {
    if is_our_plugin(text) { String::new() } else { text.to_owned() }
}

fn is_our_plugin(text: &str) -> bool {
    text.lines().next() == PLUGIN.lines().next()
}
