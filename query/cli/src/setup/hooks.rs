//! Puts Almanac's hooks into a client's file, and takes them out.

use almanac_engine::phrase::shell_word;
use anyhow::{Context as _, Result, ensure};
use jsonc_parser::cst::{CstArray, CstObject};
use serde_json::json;

use super::hook_files::HookFile;
use super::json;
use super::launch::{Launch, NAME};

pub(super) const OPENCODE_PLUGIN: &str = ".opencode/plugins/almanac.js";

const PLUGIN: &str = include_str!("opencode-plugin.js");
/// The line of the plugin that says what to run.
const PLUGIN_COMMAND: &str = r#"const ALMANAC = ["almanac"];"#;

pub(super) fn add(file: &HookFile, text: &str, launch: &Launch) -> Result<String> {
    let prefix = launch.prefix().iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ");
    json::edit(text, |top| {
        if file.is_versioned && top.get("version").is_none() {
            json::set(top, "version", &json!(1));
        }
        let events = json::object(top, "hooks")?;
        for &(event, matcher, action) in file.hooks {
            let entries = events
                .array_value_or_create(event)
                .with_context(|| format!("`{event}` is not an array"))?;
            let command = json!(format!("{prefix} {}{action}", file.root));
            if let Some((_, hook)) = find(file, &entries, action) {
                json::set(&hook, "command", &command);
                continue;
            }
            let hook = json!({"type": "command", "command": command, "timeout": file.timeout});
            let mut entry = if file.is_grouped { json!({"hooks": [hook]}) } else { hook };
            if let Some(matcher) = matcher {
                entry["matcher"] = matcher.into();
            }
            entries.append(json::input(&entry));
        }
        Ok(())
    })
}

pub(super) fn remove(file: &HookFile, text: &str) -> Result<String> {
    json::strip(text, |top| {
        let events = top.object_value("hooks")?;
        let removed = file.hooks.iter().filter_map(|&(event, _, action)| {
            let (entry, hook) = find(file, &events.array_value(event)?, action)?;
            let has_others = entry.array_value("hooks").is_some_and(|it| it.elements().len() > 1);
            if has_others {
                hook.remove()
            } else {
                entry.remove()
            }
            json::prune(&events, event);
            Some(())
        });
        (removed.count() > 0).then(|| json::prune(top, "hooks"))?;
        let is_alone = file.is_versioned && top.properties().len() == 1;
        top.get("version").filter(|_| is_alone).into_iter().for_each(|version| version.remove());
        Some(())
    })
}

/// The hook that an earlier run added, after the entry that it is or is in.
fn find(file: &HookFile, entries: &CstArray, action: &str) -> Option<(CstObject, CstObject)> {
    let ending = format!(" {}{action}", file.root);
    let is_ours = |hook: &CstObject| {
        let hook = json::read(&hook.to_string()).unwrap_or_default();
        hook["command"]
            .as_str()
            .is_some_and(|command| command.contains(NAME) && command.ends_with(&ending))
    };
    let objects = |array: &CstArray| array.elements().into_iter().filter_map(|it| it.as_object());
    objects(entries).find_map(|entry| {
        let hook = match file.is_grouped {
            true => objects(&entry.array_value("hooks")?).find(is_ours),
            false => Some(entry.clone()).filter(is_ours),
        };
        Some((entry, hook?))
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
