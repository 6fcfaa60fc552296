//! The manifest section: what was indexed, and how. It is JSON, so fields can be added freely.
//!
//! It holds no clock time and no absolute path, because the same inputs must give the same bytes.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::container::{Container, ContainerWriter, Section};
use crate::graph::{Language, Level};
use crate::{Error, Result};

pub const SECTION: Section = Section::new("manifest", 1);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    /// The version of `almanac-index` that wrote the artifact.
    pub indexer: String,
    /// Changes whenever the indexer's code for per-file facts does.
    pub extractor: String,
    /// `None` outside git, and before the first commit.
    pub commit: Option<String>,
    /// The commit's time in Unix seconds, which is "now" for everything derived from history.
    pub commit_time: Option<i64>,
    /// Whether the indexed files differ from the commit's.
    pub dirty: bool,
    /// The root's path inside its git repository, with a closing `/`; empty at the top.
    pub prefix: String,
    /// `K/N` if this is only a slice of the files, parsed for a later build. It has no history and
    /// cannot be searched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<String>,
    /// Whether the graph has parts, asides and every reference. Without, it has one reference
    /// from each user of a definition.
    pub references: bool,
    pub options: Options,
    pub counts: Counts,
    pub history: Layer,
    pub vectors: Layer,
    /// `None` if no build was given a report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Measurement>,
    /// `None` if no build was given a SCIP index.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scip: Option<Compiled>,
    /// The model from which the word table was distilled.
    pub model: Option<String>,
    /// The word table's hash. Processors round differently, so one model can give different tables.
    pub word_table: Option<String>,
}

/// What flags chose for the build, so that a refresh can choose the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// `--history`
    pub history: Option<usize>,
    /// `--line-history`
    pub line_history: bool,
    /// `--model none`
    pub no_vectors: bool,
}

/// What the coverage section holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Measurement {
    /// The commit of the build that read the reports, which later builds pass on.
    pub commit: Option<String>,
    pub files: u64,
    /// How many tests the reports tell apart.
    pub tests: u64,
}

/// How much of the graph rests on compilers' indexes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Compiled {
    /// The files whose edges they gave.
    pub files: u64,
    /// The files that they gave edges before an edit.
    pub edited: u64,
    /// The languages of which they gave the edges of every file.
    pub languages: Vec<String>,
}

impl Display for Compiled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exact edges in {} file{}", self.files, if self.files == 1 { "" } else { "s" })?;
        match self.edited {
            0 => Ok(()),
            edited => write!(f, "; {edited} edited since"),
        }
    }
}

/// Whether an optional part of the artifact is there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layer {
    pub present: bool,
    /// Why the layer is absent or partial and what to do about it; empty if it is whole.
    pub note: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    pub files: u64,
    pub lines: u64,
    pub symbols: u64,
    pub commits: u64,
    /// Indexed files by language.
    pub languages: BTreeMap<String, u64>,
    /// Skipped files by reason.
    pub skipped: BTreeMap<String, u64>,
    pub calls: Resolution,
    pub imports: Resolution,
}

/// How many sites have each confidence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Resolution {
    pub resolved: u64,
    pub possible: u64,
    pub external: u64,
    pub unknown: u64,
}

impl Manifest {
    /// How much of a language this artifact has. Those from before every reference was stored have
    /// only outlines of some that are now resolved.
    pub fn level(&self, language: Language) -> Level {
        match language.family() {
            Language::Java | Language::C | Language::CSharp if !self.references => Level::Outline,
            _ => language.level(),
        }
    }

    pub fn write(&self, out: &mut ContainerWriter) -> Result<()> {
        out.stream(SECTION, |body| Ok(serde_json::to_writer(body, self)?))
    }

    pub(crate) fn read(container: &Container) -> Result<Self> {
        let bytes =
            container.section(SECTION)?.ok_or_else(|| Error::damaged("it has no manifest"))?;
        serde_json::from_slice(bytes)
            .map_err(|error| Error::damaged(format!("its manifest is malformed: {error}")))
    }
}

impl Resolution {
    /// In words, with each count as `number` writes it.
    pub fn describe<N: Display>(self, number: impl Fn(u64) -> N) -> String {
        let [resolved, possible, external, unknown] =
            [self.resolved, self.possible, self.external, self.unknown].map(number);
        format!("{resolved} resolved, {possible} possible, {external} external, {unknown} unknown")
    }
}

/// [`Counts::languages`] or [`Counts::skipped`] as a list, each entry as `entry` writes it.
pub fn largest_first(
    counts: &BTreeMap<String, u64>,
    entry: impl Fn(&str, u64) -> String,
) -> String {
    let mut counts: Vec<_> = counts.iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.into_iter().map(|(name, &count)| entry(name, count)).collect::<Vec<_>>().join(", ")
}
