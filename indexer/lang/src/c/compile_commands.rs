//! The folders that `compile_commands.json` has each source file's compiler search for headers.

use std::collections::BTreeMap;

use almanac_format::paths::{folder_of, join};
use almanac_resolve::facts::{Builder, Key};
use serde_json::Value;

/// Each takes a folder, joined to it or as the next word.
const FLAGS: [&str; 5] = ["-I", "-isystem", "-iquote", "-idirafter", "/I"];

/// The file's paths are another machine's. So a source is known by its whole path, of which the
/// repository's is the end, and the folders are relative to it. `None` if it is malformed.
pub(crate) fn read(out: &mut Builder, text: &str) -> Option<()> {
    searches(text)?.iter().for_each(|(source, folders)| note(out, source, folders));
    Some(())
}

/// For a file from outside the repository, of which only what is about these sorted `paths` is
/// kept. So nothing depends on where the checkout lies.
pub(crate) fn read_within(out: &mut Builder, text: &str, paths: &[&str]) -> Option<()> {
    let has_files = |folder: String| {
        let start = if folder.is_empty() { folder } else { folder + "/" };
        paths
            .get(paths.partition_point(|&it| it < &*start))
            .is_some_and(|it| it.starts_with(&start))
    };
    let all = searches(text)?;
    let mut own = BTreeMap::new();
    for (source, folders) in &all {
        let Some(source) = tails(source).find(|it| paths.binary_search(it).is_ok()) else {
            continue;
        };
        let is_own = |folder: &&String| join(folder_of(source), folder).is_some_and(has_files);
        own.insert(source, Vec::from_iter(folders.iter().filter(is_own).cloned()));
    }
    own.iter().for_each(|(source, folders)| note(out, source, folders));
    Some(())
}

/// A path, and what is left of it after each folder.
pub(super) fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
}

fn note(out: &mut Builder, source: &str, folders: &[String]) {
    if !folders.is_empty() {
        out.setting(Key::Search, source, &folders.join("\n"));
    }
}

fn searches(text: &str) -> Option<BTreeMap<String, Vec<String>>> {
    let entries: Vec<Value> = serde_json::from_str(text).ok()?;
    Some(entries.iter().filter_map(search).collect())
}

fn search(entry: &Value) -> Option<(String, Vec<String>)> {
    let directory = entry["directory"].as_str()?.replace('\\', "/");
    let whole = |path: &str| {
        let path = path.trim_matches(['"', '\'']).replace('\\', "/");
        let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
        let path = if is_absolute { path } else { format!("{directory}/{path}") };
        join("", path.trim_start_matches('/'))
    };
    let source = whole(entry["file"].as_str()?)?;
    let words: Vec<_> = match entry["arguments"].as_array() {
        Some(arguments) => arguments.iter().filter_map(Value::as_str).collect(),
        None => words(entry["command"].as_str()?),
    };
    let folder = |(at, word): (usize, &&str)| {
        let rest = FLAGS.iter().find_map(|flag| word.trim_start_matches('"').strip_prefix(flag))?;
        let folder = whole(if rest.is_empty() { words.get(at + 1)? } else { rest })?;
        Some(relative(folder_of(&source), &folder))
    };
    let folders = words.iter().enumerate().filter_map(folder).collect();
    Some((source, folders))
}

/// The words of a command, with their quotes.
fn words(command: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let parts = command.split(move |letter| {
        is_quoted ^= letter == '"';
        letter == ' ' && !is_quoted
    });
    parts.filter(|word| !word.is_empty()).collect()
}

fn relative(from: &str, to: &str) -> String {
    let [from, to] = [from, to].map(|path| path.split_terminator('/').collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
    [&["."], &vec![".."; from.len() - shared][..], &to[shared..]].concat().join("/")
}
