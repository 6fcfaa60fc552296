//! Memory, through the command line and MCP.

mod anchors;
mod bookkeeping;
mod concurrency;
mod correcting;
mod dreaming;
mod encryption;
mod faults;
mod forgetting;
mod format;
mod imagining;
mod merging;
mod recall;
mod rules;
mod serving;
mod sharing;
mod surfacing;
mod tiers;
mod usage;

use std::path::{Path, PathBuf};

use almanac_tests::{Output, Repo, column, contents};
use serde_json::{Value, json};

const SHOP: &str = "
    --- shop/cart.py
    class Cart:
        def total(self):
            return sum(self.items)

        def clear(self):
            self.items = []


    def discount(price):
        return price * 0.9
    --- shop/tax.py
    def rate(country):
        return 0.2
    ";

/// A repository with no index, which memory does not need.
fn empty() -> Repo {
    Repo::new("--- README.md\nA shop.\n")
}

fn log(repo: &Repo) -> PathBuf {
    repo.path(".git/almanac/memory.log")
}

/// Returns the id.
#[track_caller]
fn remember(repo: &Repo, content: &str, flags: &[&str]) -> String {
    id(&repo.json(&[&["remember", content], flags].concat()))
}

#[track_caller]
fn id(answer: &Value) -> String {
    answer["id"].as_str().unwrap().to_owned()
}

#[track_caller]
fn recalled(repo: &Repo, query: &str) -> Vec<String> {
    column(&repo.json(&["recall", query])["memories"], "content")
}

/// The content of every memory, sorted. Listing is no use of them.
#[track_caller]
fn all(repo: &Repo) -> Vec<String> {
    let mut contents = column(&repo.json(&["recall", "--limit", "100000"])["memories"], "content");
    contents.sort();
    contents
}

/// Runs `almanac` with this on its stdin.
fn piped(repo: &Repo, arguments: &[&str], input: &str) -> Output {
    Output::of(repo.command("almanac").args(arguments).stdin(repo.input(input)))
}

/// A memory as a line for `memory import`. `number` makes its id.
fn record(number: usize, content: &str) -> Value {
    let id = format!("{number:08x}-0000-4000-8000-000000000000");
    let at = "2030-01-01T00:00:00Z";
    json!({"v": 1, "type": "memory", "id": id, "at": at, "created": at, "kind": "note", "tier": "episodic",
           "importance": 0.5, "content": content})
}

#[track_caller]
fn import(repo: &Repo, records: impl IntoIterator<Item = Value>) -> Value {
    let lines: Vec<_> = records.into_iter().map(|record| record.to_string()).collect();
    piped(repo, &["--json", "memory", "import"], &lines.join("\n")).json()
}

/// Enough memories for the log to get an index.
fn fill(repo: &Repo) {
    import(repo, (0..100).map(|number| record(number, &format!("filler item{number}"))));
    assert!(log(repo).with_added_extension("index").is_file());
}

/// The files under a folder that hold a text.
fn files_with(folder: &Path, text: &str) -> Vec<PathBuf> {
    let holds = |bytes: &[u8]| bytes.windows(text.len()).any(|window| window == text.as_bytes());
    contents(folder).into_iter().filter(|(_, bytes)| holds(bytes)).map(|(path, _)| path).collect()
}
