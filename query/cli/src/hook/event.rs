//! Reads what an agent's tool did from a hook's event. Clients differ in their names, and those
//! change, so a tool is known by a part of its name and a field by any of its spellings.

use std::path::PathBuf;

use almanac_format::json::mend_surrogates;
use anyhow::{Context as _, Result};
use serde_json::Value;

const EDITING_TOOLS: &[&str] = &["edit", "write", "replace", "patch", "create_file", "delete"];
const SEARCHING_TOOLS: &[&str] = &["grep", "search_file_content"];
const FILE_FIELDS: &[&str] = &["file_path", "filePath", "path"];
/// Each lists files, or edits of which each may name its file.
const LIST_FIELDS: &[&str] = &["files", "edits", "replacements"];
const OLD_FIELDS: &[&str] = &["old_string", "oldString"];
const NEW_FIELDS: &[&str] = &["new_string", "newString"];
const ORIGINAL_FIELD: &str = "/tool_response/originalFile";
const PATTERN_FIELDS: &[&str] = &["pattern", "query"];
/// A shell's command line, or a patch.
const SCRIPT_FIELDS: &[&str] = &["command", "cmd", "input", "patch", "patchText"];
const PATCH_HEADS: &[&str] =
    &["*** Update File: ", "*** Delete File: ", "*** Add File: ", "*** Move to: "];

const GREP_PROGRAMS: &[&str] = &["grep", "egrep", "rg", "ag"];
/// The options of those whose value is the next word, besides `-e`.
const VALUED_OPTIONS: &[&str] = &[
    "-A",
    "-B",
    "-C",
    "-g",
    "-m",
    "-t",
    "-T",
    "--context",
    "--exclude",
    "--exclude-dir",
    "--glob",
    "--include",
    "--max-count",
    "--type",
];

pub(super) struct Event {
    /// Where the agent is.
    pub folder: Option<PathBuf>,
    pub action: Option<Action>,
}

pub(super) enum Action {
    /// At least one file.
    Edit(Vec<EditedFile>),
    Grep(String),
}

pub(super) struct EditedFile {
    pub path: PathBuf,
    /// Its whole text before the edit.
    pub original: Option<String>,
    /// The one piece of it that the edit replaced, and with what.
    pub replacement: Option<(String, String)>,
}

impl Event {
    pub(super) fn read(input: &[u8]) -> Result<Self> {
        let input = mend_surrogates(input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input));
        let event: Value =
            serde_json::from_slice(&input).context("stdin must hold a hook's event as JSON")?;
        let folder = text(&event, &["cwd"]).filter(|it| !it.is_empty()).map(PathBuf::from);
        Ok(Self { folder, action: action(&event) })
    }
}

fn text<'a>(object: &'a Value, fields: &[&str]) -> Option<&'a str> {
    fields.iter().find_map(|field| object[field].as_str())
}

fn action(event: &Value) -> Option<Action> {
    let tool = event["tool_name"].as_str()?.to_lowercase();
    let is_among = |tools: &[&str]| tools.iter().any(|part| tool.contains(part));
    let input = &event["tool_input"];
    let script = input.as_str().or_else(|| text(input, SCRIPT_FIELDS)).unwrap_or_default();
    let mut files = patched(script);
    if is_among(EDITING_TOOLS) {
        files.extend(named_files(event, input));
    }
    if !files.is_empty() {
        return Some(Action::Edit(files));
    }
    let pattern = text(input, PATTERN_FIELDS).filter(|_| is_among(SEARCHING_TOOLS));
    pattern.map(str::to_owned).or_else(|| grepped(script)).map(Action::Grep)
}

fn plain(path: &str) -> EditedFile {
    EditedFile { path: path.into(), original: None, replacement: None }
}

fn patched(script: &str) -> Vec<EditedFile> {
    let path = |line| PATCH_HEADS.iter().find_map(|head| str::strip_prefix(line, head));
    script.lines().filter_map(path).map(|path| plain(path.trim())).collect()
}

fn named_files(event: &Value, input: &Value) -> Vec<EditedFile> {
    let own = text(input, FILE_FIELDS).map(|path| {
        let replacement = text(input, OLD_FIELDS).zip(text(input, NEW_FIELDS));
        EditedFile {
            original: event.pointer(ORIGINAL_FIELD).and_then(Value::as_str).map(str::to_owned),
            replacement: replacement.map(|(old, new)| (old.to_owned(), new.to_owned())),
            ..plain(path)
        }
    });
    let listed = LIST_FIELDS.iter().filter_map(|field| input[field].as_array()).flatten();
    let listed = listed.filter_map(|item| item.as_str().or_else(|| text(item, FILE_FIELDS)));
    own.into_iter().chain(listed.map(plain)).collect()
}

/// The pattern of a command line's first grep, unless that filters another program's output.
fn grepped(line: &str) -> Option<String> {
    let words = shlex::split(line)?;
    let commands = words.split(|word| ["&&", "||", ";"].contains(&word.as_str()));
    commands.into_iter().find_map(|command| {
        let mut words = command.iter().map(String::as_str).skip_while(|&word| word == "git");
        words.next().filter(|program| GREP_PROGRAMS.contains(program))?;
        while let Some(word) = words.next() {
            if VALUED_OPTIONS.contains(&word) {
                words.next();
            } else if !word.starts_with('-') {
                return Some(word.to_owned());
            }
        }
        None
    })
}
