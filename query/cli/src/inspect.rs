//! `status` and `verify`: the state of the artifact itself.

use std::collections::BTreeMap;

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::{Context, Session, short_commit};
use almanac_format::graph::{Language, Level, Unread};
use almanac_format::manifest::{Counts, Layer, largest_first};
use almanac_memory as memory;
use almanac_tools::answer::{Answer, answer, reply};
use almanac_tools::memory::summarise_counts;
use anyhow::Result;
use serde::Serialize;

use crate::command::{Command, print};

/// Of the files that differ; the JSON lists more, but not without bound.
const PATHS_IN_TEXT: usize = 5;
const UNREAD_IN_TEXT: usize = 20;
const PATHS_IN_JSON: usize = 1_000;

pub(crate) const STATUS: Command = Command {
    name: "status",
    define: |command| command.about("Show what is indexed, and how far the checkout has moved on"),
    run: |it| {
        print(&reply(&Session::new(it.options)?, it.format, |context| answer(status(context)))?)
    },
};

pub(crate) const VERIFY: Command = Command {
    name: "verify",
    define: |command| command.about("Check every byte of the artifact"),
    run: |it| {
        print(&reply(&Session::new(it.options)?, it.format, |context| answer(verify(context)))?)
    },
};

#[derive(Serialize)]
struct Status<'a> {
    root: String,
    index: String,
    bytes: u64,
    indexer: &'a str,
    commit: Option<&'a str>,
    dirty: bool,
    head: Option<String>,
    /// `None` if there is no checkout to compare with.
    differing_files: Option<usize>,
    differing: Vec<String>,
    unread: Vec<Unread>,
    counts: &'a Counts,
    /// Of each language in `counts`.
    levels: BTreeMap<&'a str, Level>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scip: Option<&'a almanac_format::manifest::Compiled>,
    history: &'a Layer,
    vectors: &'a Layer,
    model: Option<&'a str>,
    /// `None` if the log cannot be read, which a warning explains.
    memory: Option<memory::Counts>,
}

fn status(context: &Context) -> Result<Status<'_>> {
    let artifact = context.artifact()?;
    let manifest = artifact.manifest();
    if let Err(error) = context.settings() {
        context.warn(error.to_string());
    }
    let (head, differing) = context.drift()?.map(|drift| (drift.head, drift.differing)).unzip();
    let differing_files = differing.as_ref().map(Vec::len);
    let mut differing = differing.unwrap_or_default();
    context.cut(&mut differing, PATHS_IN_JSON, "differing files", "`git status` has the rest");
    Ok(Status {
        root: context.root().display().to_string(),
        index: context.session().index_path().display().to_string(),
        bytes: artifact.container().size(),
        indexer: &manifest.indexer,
        commit: manifest.commit.as_deref(),
        dirty: manifest.dirty,
        head: head.flatten(),
        differing_files,
        differing,
        unread: context.graph()?.files.unread(),
        counts: &manifest.counts,
        levels: manifest
            .counts
            .languages
            .keys()
            .filter_map(|name| Some((&**name, manifest.level(Language::from_name(name)?))))
            .collect(),
        scip: manifest.scip.as_ref(),
        history: &manifest.history,
        vectors: &manifest.vectors,
        model: manifest.model.as_deref(),
        memory: memory::counts(context)
            .inspect_err(|error| context.warn(format!("{error:#}")))
            .ok(),
    })
}

impl Answer for Status<'_> {
    fn render(&self, page: &mut Page) {
        let counts = self.counts;
        let mut row =
            |title: &str, text: String| page.strong(format_args!("{title:<10}")).line(text);
        row("Index", format!("{} ({})", self.index, megabytes(self.bytes)));
        let edits =
            if self.dirty && self.commit.is_some() { " with uncommitted changes" } else { "" };
        row(
            "Indexed",
            format!("{}{edits}", self.commit.map_or("files of no commit", short_commit)),
        );
        row("Checkout", self.checkout());
        row(
            "Files",
            format!("{} with {} lines{}", counts.files, counts.lines, shares(&counts.languages)),
        );
        if !counts.skipped.is_empty() {
            row(
                "Skipped",
                format!("{}{}", counts.skipped.values().sum::<u64>(), shares(&counts.skipped)),
            );
        }
        for (mut title, partial) in [("Unread", false), ("Partial", true)] {
            let mut files = self.unread.iter().filter(|file| file.partial == partial);
            for file in files.by_ref().take(UNREAD_IN_TEXT) {
                row(std::mem::take(&mut title), file.to_string());
            }
            if let more @ 1.. = files.count() {
                row("", format!("and {more} more, which --json lists"));
            }
        }
        let is_exact =
            |name: &&str| self.scip.is_some_and(|it| it.languages.iter().any(|it| it == name));
        let outlined = self.levels.iter().filter(|it| *it.1 == Level::Outline).map(|it| *it.0);
        let outlined: Vec<_> = outlined.filter(|name| !is_exact(name)).collect();
        if !outlined.is_empty() {
            row(
                "Outline",
                format!("{}: definitions, with uses guessed by name", outlined.join(", ")),
            );
        }
        if let Some(compiled) = self.scip {
            row("SCIP", compiled.to_string());
        }
        row("Symbols", counts.symbols.to_string());
        row("Calls", counts.calls.describe(|count| count));
        row("Imports", counts.imports.describe(|count| count));
        row("History", layer(self.history, &counted(counts.commits as usize, "commit")));
        row("Vectors", layer(self.vectors, self.model.unwrap_or("present")));
        row(
            "Memory",
            self.memory.as_ref().map_or_else(|| "unreadable".to_owned(), summarise_counts),
        );
    }
}

impl Status<'_> {
    fn checkout(&self) -> String {
        let head = self
            .head
            .as_deref()
            .map(|head| format!("{}, ", short_commit(head)))
            .unwrap_or_default();
        match self.differing_files {
            None => format!("none at {}, so nothing is compared", self.root),
            Some(0) => format!("{head}no file differs"),
            Some(count) => {
                let shown = self.differing[..count.min(PATHS_IN_TEXT)].join(", ");
                let verb = if count == 1 { "differs" } else { "differ" };
                let more = if count > PATHS_IN_TEXT { ", …" } else { "" };
                format!(
                    "{head}{} {verb} ({shown}{more}); run `almanac-index build`",
                    counted(count, "file")
                )
            }
        }
    }
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

/// `: python 80, text 12`, largest first.
fn shares(counts: &BTreeMap<String, u64>) -> String {
    let list = largest_first(counts, |name, count| format!("{name} {count}"));
    if list.is_empty() { list } else { format!(": {list}") }
}

fn layer(layer: &Layer, summary: &str) -> String {
    let summary = if layer.present { summary } else { "absent" };
    if layer.note.is_empty() { summary.to_owned() } else { format!("{summary}: {}", layer.note) }
}

#[derive(Serialize)]
struct Verified<'a> {
    index: String,
    bytes: u64,
    sections: BTreeMap<&'a str, usize>,
}

fn verify(context: &Context) -> Result<Verified<'_>> {
    let artifact = context.artifact()?;
    let index = context.session().index_path().display().to_string();
    artifact.verify()?;
    Ok(Verified {
        index,
        bytes: artifact.container().size(),
        sections: artifact.container().sections().collect(),
    })
}

impl Answer for Verified<'_> {
    fn render(&self, page: &mut Page) {
        page.path(&self.index).line(format_args!(" is intact ({}).", megabytes(self.bytes)));
        for (tag, bytes) in &self.sections {
            page.line(format_args!("  {tag:<12}{bytes:>12} bytes"));
        }
    }
}
