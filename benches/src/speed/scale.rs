//! Shows how time and memory grow with the input: a checkout, several copies of it, and it with its
//! `vendor/`.

use std::path::{Path, PathBuf};

use almanac_tests::McpClient;
use anyhow::Result;

use super::scratch::{Probes, Scratch, Vendor};
use super::server::time_calls;
use super::{ONE_SHOT_RUNS, Unit, answering, fold_in, peak, seconds};
use crate::process::{Finished, finish, git, median};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A git checkout
    checkout: PathBuf,
    /// How many copies of it each tree has
    #[arg(long, value_delimiter = ',', default_value = "1,2,5,10")]
    copies: Vec<usize>,
    /// Also measure it with its top-level vendor/ folder indexed
    #[arg(long)]
    vendor: bool,
    /// How often each build is repeated; the median is shown
    #[arg(long, default_value_t = 3)]
    runs: usize,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    println!(
        "| Tree | Lines | Clean build | Peak memory | Artifact | Fold-in | Warm search | One-shot \
         lookup | One-shot search | Lookup beside a watcher | Search beside a watcher |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|---|");
    for &copies in &options.copies {
        let copy = Scratch::of(&options.checkout, Vendor::Removed)?;
        copy.warm_up()?;
        multiply(&copy.root, copies)?;
        measure(&copy, &format!("{copies} × {}", copy.title), options.runs)?;
    }
    if options.vendor {
        let copy = Scratch::of(&options.checkout, Vendor::Indexed)?;
        copy.warm_up()?;
        measure(&copy, &format!("{} with `vendor/`", copy.title), options.runs)?;
    }
    Ok(())
}

/// Commits further copies of the whole tree, each in a folder of its own.
pub(super) fn multiply(root: &Path, copies: usize) -> Result<()> {
    for number in 2..=copies {
        git(root, &["read-tree", "-u", &format!("--prefix=copy{number}/"), "HEAD"])?;
    }
    git(root, &["commit", "--quiet", "--allow-empty", "-m", "Add copies"]).map(drop)
}

fn measure(copy: &Scratch, title: &str, runs: usize) -> Result<()> {
    let builds = repeat(0..runs, |_| finish(&mut copy.indexer(&["build", "--clean"])?))?;
    let probes = copy.probes()?;
    let [lookup, search] = one_shots(copy, &probes)?;
    let mut client = McpClient::spawn(&mut copy.almanac(&["serve"])?);
    client.initialize();
    let warm = median(time_calls(&mut client, "search", "query", &probes.questions)?);
    drop(client);
    let watcher = copy.watch()?;
    let [watched_lookup, watched_search] = one_shots(copy, &probes)?;
    drop(watcher);
    let edits = repeat(0..runs, |run| Ok(fold_in(copy, &probes.file, run)?.0))?;
    let cells = [
        format!("{:.2} M", copy.artifact()?.manifest().counts.lines as f64 / 1e6),
        Unit::Seconds.show(seconds(&builds)),
        Unit::Megabytes.show(peak(&builds)),
        Unit::Megabytes.show(copy.megabytes(".almanac")?),
    ];
    let times = [seconds(&edits), warm, lookup, search, watched_lookup, watched_search];
    let times = times.map(|seconds| Unit::Seconds.show(seconds));
    println!("| {title} | {} | {} |", cells.join(" | "), times.join(" | "));
    Ok(())
}

/// The seconds of a lookup and of a search.
fn one_shots(copy: &Scratch, probes: &Probes) -> Result<[f64; 2]> {
    let lookups = repeat(probes.ids.iter().take(ONE_SHOT_RUNS), |id| {
        answering(&mut copy.almanac(&["--json", "lookup", id])?, r#""status":"resolved""#)
    })?;
    let questions = probes.questions.iter().take(ONE_SHOT_RUNS);
    let searches =
        repeat(questions, |question| finish(&mut copy.almanac(&["search", "--", question])?))?;
    Ok([seconds(&lookups), seconds(&searches)])
}

fn repeat<T>(
    inputs: impl Iterator<Item = T>,
    run: impl FnMut(T) -> Result<Finished>,
) -> Result<Vec<Finished>> {
    inputs.map(run).collect()
}
