//! Scores `search` and `pack` on sets of queries with known answer files.

mod changed;
pub(crate) mod measures;

use std::path::{Path, PathBuf};

use almanac_engine::baseline::Grep;
use almanac_engine::pack::Span;
use almanac_format::Artifact;
use anyhow::{Context, Result};
use changed::Commits;
use serde::Deserialize;
use serde_json::Value;

use crate::process::{finish, program};

const NDCG_DEPTH: usize = 10;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// JSON files, each with repo, commit, root, and queries that have query and relevant
    #[arg(required = true)]
    sets: Vec<PathBuf>,
    /// A folder with a clone of each set's repository, under the repository's own name
    #[arg(long)]
    checkouts: PathBuf,
    /// Keeps artifacts here, and reuses those that it has
    #[arg(long)]
    keep: Option<PathBuf>,
    /// The budget of each pack
    #[arg(long, default_value_t = 2000)]
    max_tokens: usize,
}

#[derive(Deserialize)]
struct Set {
    repo: String,
    commit: String,
    root: String,
    queries: Vec<Query>,
}

#[derive(Deserialize)]
struct Query {
    query: String,
    relevant: Vec<String>,
}

const COLUMNS: [&str; 7] = [
    "NDCG@10",
    "Pack: file",
    "Pack: function",
    "Pack: tokens",
    "Grep: file",
    "Grep: function",
    "Grep: tokens",
];

/// A figure is `None` where the query is not a commit's message, or that commit changed no
/// function.
type Figures = [Option<f64>; COLUMNS.len()];

pub(crate) fn run(options: &Options) -> Result<()> {
    println!(
        "| Set | Queries | {} |\n|---|---|{}",
        COLUMNS.join(" | "),
        "---|".repeat(COLUMNS.len())
    );
    let mut by_set = Vec::new();
    let mut queries = 0;
    for path in &options.sets {
        let set: Set = read_set(path)?;
        let figures = means(&score(&set, options)?);
        print_row(&set.repo, set.queries.len(), &figures);
        by_set.push(figures);
        queries += set.queries.len();
    }
    print_row("mean of the sets", queries, &means(&by_set));
    Ok(())
}

fn read_set<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let text =
        std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    serde_json::from_str(&text).with_context(|| format!("{} is no retrieval set", path.display()))
}

fn build(repository: &Path, commit: &str, index: &Path) -> Result<()> {
    let mut command = program("almanac-index")?;
    finish(command.arg("build").arg(repository).args(["--rev", commit, "--out"]).arg(index))
        .map(drop)
}

fn score(set: &Set, options: &Options) -> Result<Vec<Figures>> {
    let repository = options.checkouts.join(set.repo.rsplit('/').next().unwrap_or_default());
    let folder = tempfile::tempdir()?;
    let keep = options.keep.as_deref().unwrap_or(folder.path());
    let index = std::path::absolute(keep)?.join(&set.commit).with_extension("alm");
    if !index.exists() {
        std::fs::create_dir_all(keep)?;
        build(&repository, &set.commit, &index)?;
    }
    let artifact = Artifact::open(&index)?;
    let grep = Grep::new(&artifact, &set.root)?;
    let commits = Commits::after(&repository, &set.commit)?;

    let score = |query: &Query| {
        let found = ask(&index, set, &["search", "--limit", "50"], &query.query)?;
        let pack = ask(
            &index,
            set,
            &["pack", "--max-tokens", &options.max_tokens.to_string()],
            &query.query,
        )?;
        let found = Vec::<Span>::deserialize(&found["results"])?;
        let spans = Vec::<Span>::deserialize(&pack["spans"])?;
        let seen = grep.then_read_ranges(&query.query);
        let functions = commits.changed_functions(&artifact, query)?;
        let shows_file = |spans: &[Span]| {
            Some(f64::from(spans.iter().any(|span| query.relevant.contains(&span.path))))
        };
        let shows_function = |spans: &[Span]| {
            let is_shown = |function: &Span| spans.iter().any(|span| overlap(span, function));
            (!functions.is_empty()).then(|| f64::from(functions.iter().any(is_shown)))
        };
        Ok([
            Some(ndcg(&found, &query.relevant)),
            shows_file(&spans),
            shows_function(&spans),
            pack["tokens"].as_f64(),
            shows_file(&seen.spans),
            shows_function(&seen.spans),
            Some(seen.tokens as f64),
        ])
    };
    set.queries.iter().map(score).collect()
}

fn ask(index: &Path, set: &Set, arguments: &[&str], query: &str) -> Result<Value> {
    let mut command = program("almanac")?;
    command
        .current_dir(index.parent().unwrap_or(index))
        .arg("--index")
        .arg(index)
        .arg("--json")
        .args(arguments);
    if !set.root.is_empty() {
        command.args(["--path", &set.root]);
    }
    Ok(serde_json::from_str(&finish(command.args(["--", query]))?.stdout)?)
}

fn overlap(left: &Span, right: &Span) -> bool {
    left.path == right.path && left.line <= right.end_line && right.line <= left.end_line
}

/// Over files: each is ranked by its first hit.
fn ndcg(hits: &[Span], relevant: &[String]) -> f64 {
    let mut seen = std::collections::HashSet::new();
    let files = hits.iter().map(|hit| &hit.path).filter(|path| seen.insert(*path)).take(NDCG_DEPTH);
    let discount = |rank: usize| 1.0 / (rank as f64 + 2.0).log2();
    let gain: f64 = files
        .enumerate()
        .filter(|(_, path)| relevant.contains(path))
        .map(|(rank, _)| discount(rank))
        .sum();
    gain / (0..relevant.len().min(NDCG_DEPTH)).map(discount).sum::<f64>()
}

fn means(rows: &[Figures]) -> Figures {
    std::array::from_fn(|column| {
        let values: Vec<_> = rows.iter().filter_map(|row| row[column]).collect();
        (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
    })
}

fn print_row(label: &str, queries: usize, figures: &Figures) {
    let cell = |(column, figure): (&&str, &Option<f64>)| match figure {
        None => String::new(),
        Some(figure) if column.ends_with("tokens") => format!("{figure:.0}"),
        Some(figure) if column.starts_with("NDCG") => format!("{figure:.3}"),
        Some(figure) => format!("{:.1}%", figure * 100.0),
    };
    println!(
        "| {label} | {queries} | {} |",
        COLUMNS.iter().zip(figures).map(cell).collect::<Vec<_>>().join(" | ")
    );
}
