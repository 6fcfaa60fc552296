//! What a build reports, as text and as JSON.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use almanac_format::graph::Unread;
use almanac_format::manifest::{Layer, Manifest, Measurement, largest_first};
use indicatif::{DecimalBytes, HumanCount};
use serde::Serialize;

use super::files::File;
use super::known::Known;

/// Of the files that were not read, and of those read in part. The JSON has all.
const LISTED: usize = 10;

#[derive(Default, Serialize)]
pub(crate) struct Summary {
    pub artifact: String,
    pub bytes: u64,
    /// False if `--refresh` found nothing to do.
    pub written: bool,
    pub seconds: f64,
    /// Indexed files whose facts no base had.
    pub parsed: u64,
    pub reused: u64,
    /// Indexed files whose definitions may be incomplete.
    pub incomplete: u64,
    pub unread: Vec<Unread>,
    #[serde(flatten)]
    pub manifest: Manifest,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub kept: Option<Vec<Known>>,
}

impl Summary {
    pub(super) fn of_files(artifact: &Path, files: &[File], warnings: Vec<String>) -> Self {
        let mut summary =
            Self { artifact: artifact.display().to_string(), warnings, ..Self::default() };
        for file in files.iter().filter_map(|file| file.indexed.as_ref()) {
            summary.parsed += u64::from(file.was_parsed);
            summary.reused += u64::from(!file.was_parsed);
        }
        summary
    }

    pub(super) fn with_unread(self, unread: Vec<Unread>) -> Self {
        let incomplete = unread.iter().filter(|file| file.partial).count() as u64;
        Self { unread, incomplete, ..self }
    }

    /// With the `meta` that every answer in JSON has.
    pub(crate) fn to_json(&self) -> serde_json::Result<String> {
        #[derive(Serialize)]
        struct Object<'a> {
            #[serde(flatten)]
            summary: &'a Summary,
            meta: serde_json::Value,
        }
        let meta = serde_json::json!({
            "commit": self.manifest.commit, "stale": [], "truncated": false, "warnings": self.warnings,
        });
        serde_json::to_string(&Object { summary: self, meta })
    }

    pub(crate) fn headline(&self) -> String {
        let Manifest { counts, commit, dirty, shard, .. } = &self.manifest;
        let slice = shard.as_ref().map_or_else(String::new, |shard| format!(" (shard {shard})"));
        let origin = match commit {
            Some(commit) => {
                format!(" at {commit:.10}{}", if *dirty { " with local changes" } else { "" })
            }
            None => String::new(),
        };
        let files = counted(counts.files, "file");
        if self.written {
            format!(
                "Indexed {files}{slice}{origin} in {:.2} s, of which {} parsed",
                self.seconds,
                HumanCount(self.parsed)
            )
        } else {
            format!("Up to date: {files}{origin}")
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Manifest { counts, history, vectors, model, shard, .. } = &self.manifest;
        writeln!(f, "{}", self.headline())?;
        if !self.written {
            return write!(f, "  artifact  {}", self.artifact);
        }
        writeln!(f, "  files     {}", tally(&counts.languages))?;
        writeln!(f, "  skipped   {}", tally(&counts.skipped))?;
        for (mut title, partial) in [("unread", false), ("partial", true)] {
            let mut files = self.unread.iter().filter(|file| file.partial == partial);
            for file in files.by_ref().take(LISTED) {
                writeln!(f, "  {:<10}{file}", std::mem::take(&mut title))?;
            }
            if let more @ 1.. = files.count() {
                writeln!(f, "            and {more} more, which --json lists")?;
            }
        }
        if shard.is_none() {
            writeln!(
                f,
                "  symbols   {} in {}",
                HumanCount(counts.symbols),
                counted(counts.lines, "line")
            )?;
            writeln!(f, "  calls     {}", counts.calls.describe(HumanCount))?;
            writeln!(f, "  history   {}", describe(history, &counted(counts.commits, "commit")))?;
            writeln!(f, "  vectors   {}", describe(vectors, model.as_deref().unwrap_or_default()))?;
        }
        if let Some(Measurement { commit, files, tests }) = &self.manifest.coverage {
            let when = commit.as_ref().map_or_else(String::new, |it| format!(", read at {it:.10}"));
            let apart =
                if *tests > 0 { format!(" by {}", counted(*tests, "test")) } else { String::new() };
            writeln!(f, "  coverage  {}{apart}{when}", counted(*files, "file"))?;
        }
        if let Some(compiled) = &self.manifest.scip {
            writeln!(f, "  scip      {compiled}")?;
        }
        write!(f, "  artifact  {} ({})", self.artifact, DecimalBytes(self.bytes))
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

fn tally(counts: &BTreeMap<String, u64>) -> String {
    let list = largest_first(counts, |name, count| format!("{} {name}", HumanCount(count)));
    if list.is_empty() { "none".to_owned() } else { list }
}

fn describe(layer: &Layer, contents: &str) -> String {
    match (layer.present, layer.note.as_str()) {
        (true, "") => contents.to_owned(),
        (true, note) => format!("{contents}; {note}"),
        (false, note) => format!("absent: {note}"),
    }
}
