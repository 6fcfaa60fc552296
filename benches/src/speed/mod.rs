//! Times Almanac and codegraph on the same copy of each checkout, in one run.

mod scratch;
mod server;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use scratch::Scratch;

use crate::process::{Finished, finish, median};

/// One-shot commands are short and cheap to repeat.
const ONE_SHOT_RUNS: usize = 15;

#[derive(clap::Args)]
pub struct Options {
    /// Git checkouts. Each is measured in a copy without its top-level vendor/ folder
    #[arg(required = true)]
    checkouts: Vec<PathBuf>,
    /// The codegraph program
    #[arg(long)]
    codegraph: PathBuf,
    /// How often each build is repeated; the median is shown
    #[arg(long, default_value_t = 3)]
    runs: usize,
}

pub fn run(options: &Options) -> Result<()> {
    for checkout in &options.checkouts {
        let copy = Scratch::of(checkout, &options.codegraph)?;
        // Caches the word table, and brings the files into the page cache for both programs.
        finish(&mut copy.indexer(&["build"])?)?;
        copy.require_all_layers()?;
        println!("\n| {} | Almanac | codegraph | Ratio |\n|---|---|---|---|", copy.title);
        let peer_build = builds(&copy, options.runs)?;
        let probes = copy.probes()?;
        pull(&copy, &probes.names[0], options.runs, peer_build)?;
        one_shots(&copy, &probes)?;
        server::measure(&copy, &probes)?;
        edits(&copy, &probes.file, options.runs)?;
    }
    Ok(())
}

/// Returns the seconds of codegraph's build.
fn builds(copy: &Scratch, runs: usize) -> Result<f64> {
    let (mut ours, mut theirs, mut one_thread) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..runs {
        copy.remove_peer_index()?;
        theirs.push(finish(&mut copy.peer(&["init", "-y", "."]))?);
        one_thread.push(finish(&mut copy.indexer(&["build", "--clean", "--jobs", "1"])?)?);
        ours.push(finish(&mut copy.indexer(&["build", "--clean"])?)?);
    }
    let peak = |runs: &[Finished]| median(runs.iter().map(|run| run.peak_megabytes).collect());
    row("clean build", Unit::Seconds, seconds(&ours), Some(seconds(&theirs)));
    row("its peak memory", Unit::Megabytes, peak(&ours), Some(peak(&theirs)));
    row("clean build on one thread", Unit::Seconds, seconds(&one_thread), None);
    row("index on disk", Unit::Megabytes, copy.megabytes(".almanac")?, Some(copy.megabytes(".codegraph")?));
    Ok(seconds(&theirs))
}

/// A developer with codegraph has to build; one with Almanac pulls.
fn pull(copy: &Scratch, name: &str, runs: usize, peer_build: f64) -> Result<()> {
    finish(&mut copy.indexer(&["publish", "--to", "../store"])?)?;
    row("compressed in a store", Unit::Megabytes, copy.megabytes("../store")?, None);
    let pull = |_| {
        std::fs::remove_dir_all(copy.root.join(".almanac"))?;
        let pulled = finish(&mut copy.almanac(&["pull", "--from", "../store"])?)?;
        Ok(pulled.seconds + answering(&mut copy.almanac(&["lookup", name])?, name)?.seconds)
    };
    let seconds = median((0..runs).map(pull).collect::<Result<_>>()?);
    row("pull from a folder to first answer, against a build", Unit::Seconds, seconds, Some(peer_build));
    Ok(())
}

fn one_shots(copy: &Scratch, probes: &scratch::Probes) -> Result<()> {
    let (mut lookups, mut peer_lookups, mut searches, mut peer_searches) = (vec![], vec![], vec![], vec![]);
    for (name, question) in probes.names.iter().zip(&probes.questions).take(ONE_SHOT_RUNS) {
        lookups.push(answering(&mut copy.almanac(&["lookup", name])?, name)?);
        peer_lookups.push(answering(&mut copy.peer(&["query", name]), name)?);
        searches.push(finish(&mut copy.almanac(&["search", "--", question])?)?);
        peer_searches.push(finish(&mut copy.peer(&["query", "--", question]))?);
    }
    row("one-shot lookup", Unit::Seconds, seconds(&lookups), Some(seconds(&peer_lookups)));
    row("one-shot search", Unit::Seconds, seconds(&searches), Some(seconds(&peer_searches)));
    Ok(())
}

fn edits(copy: &Scratch, file: &str, runs: usize) -> Result<()> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for run in 0..runs {
        let name = format!("added_by_benchmark_{run}");
        copy.add_function(file, &name)?;
        ours.push(finish(&mut copy.indexer(&["build"])?)?);
        theirs.push(finish(&mut copy.peer(&["sync", "."]))?);
        answering(&mut copy.almanac(&["lookup", &name])?, file)?;
        answering(&mut copy.peer(&["query", &name]), file)?;
    }
    row("one edited file folded in", Unit::Seconds, seconds(&ours), Some(seconds(&theirs)));
    Ok(())
}

/// A quick answer counts only if it is one.
fn answering(command: &mut Command, expected: &str) -> Result<Finished> {
    let finished = finish(command)?;
    ensure!(finished.stdout.contains(expected), "{command:?} did not find {expected}: {}", finished.stdout);
    Ok(finished)
}

fn seconds(runs: &[Finished]) -> f64 {
    median(runs.iter().map(|run| run.seconds).collect())
}

#[derive(Clone, Copy)]
enum Unit {
    Seconds,
    Megabytes,
}

fn row(label: &str, unit: Unit, ours: f64, theirs: Option<f64>) {
    let show = |value: f64| match unit {
        Unit::Megabytes => format!("{value:.1} MB"),
        Unit::Seconds if value < 0.1 => format!("{:.2} ms", value * 1e3),
        Unit::Seconds => format!("{value:.2} s"),
    };
    let (peer, ratio) = theirs.map(|theirs| (show(theirs), format!("{:.1}×", theirs / ours))).unwrap_or_default();
    println!("| {label} | {} | {peer} | {ratio} |", show(ours));
}
