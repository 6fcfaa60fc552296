//! What a user can ask of a build.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::shard::Shard;

#[derive(clap::Args, Default)]
pub(crate) struct Request {
    /// The folder to index
    #[arg(default_value = ".")]
    pub repo: PathBuf,
    /// Write the artifact here, and nothing under REPO [default: REPO/.almanac/index.alm]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Index this commit from git's objects instead of the working tree
    #[arg(long)]
    pub rev: Option<String>,
    #[command(flatten)]
    pub tuning: Tuning,
    /// Reuse the work in this artifact or shard; may be repeated
    #[arg(long, value_name = "FILE")]
    pub base: Vec<PathBuf>,
    /// Store a coverage report: LCOV, Cobertura, coverage.py or a Go profile; may be repeated
    /// [default: what the base has]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shard", "refresh"])]
    pub coverage: Vec<PathBuf>,
    /// Take exact edges from a compiler's SCIP index; may be repeated [default: what the base has]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shard", "refresh"])]
    pub scip: Vec<PathBuf>,
    /// Do not reuse the artifact that is being replaced
    #[arg(long)]
    pub clean: bool,
    /// Parse only the Kth of N slices of the files, for a later build's --base
    #[arg(long, value_name = "K/N", requires = "out")]
    pub shard: Option<Shard>,
    /// Build with the artifact's own options, and only if its commit or files have changed
    #[arg(long, conflicts_with_all = ["clean", "base", "shard", "model", "history", "line_history"])]
    pub refresh: bool,
    /// Makes a refresh write though the commit and the files are the same.
    #[arg(skip)]
    pub rewrite: bool,
    /// Leaves the files' facts in the summary, for a watcher to go on from.
    #[arg(skip)]
    pub keep: bool,
}

#[derive(clap::Args, Clone, Default)]
pub(crate) struct Tuning {
    /// The embedding model, by hub name or folder [default: the base's, else
    /// Xenova/all-MiniLM-L6-v2]
    #[arg(long, value_name = "NAME|DIR|none")]
    pub model: Option<String>,
    /// How many commits of history to read [default: 10000]
    #[arg(long, value_name = "N")]
    pub history: Option<usize>,
    /// Store the history of each line, for checkouts that are shallow or absent; slow the first time
    #[arg(long)]
    pub line_history: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}
