//! Times Almanac and codegraph on the same copy of each checkout, in one run.

mod floor;
mod grep;
mod peer;
pub(crate) mod replay;
pub(crate) mod saves;
pub(crate) mod scale;
mod scratch;
mod server;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use peer::Peer;
use scratch::{Probes, Scratch, Vendor};

use crate::process::{Finished, finish, median};

/// One-shot commands are short and cheap to repeat.
const ONE_SHOT_RUNS: usize = 15;
/// A fold-in is short enough for one hiccup of the disk to double it.
const EDITS: usize = 7;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Git checkouts. Each is measured in a copy without its top-level vendor/ folder
    #[arg(required = true)]
    checkouts: Vec<PathBuf>,
    /// The codegraph program
    #[arg(long)]
    codegraph: PathBuf,
    /// The ripgrep program
    #[arg(long, default_value = "rg")]
    ripgrep: PathBuf,
    /// How often each build is repeated; the median is shown
    #[arg(long, default_value_t = 3)]
    runs: usize,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    for checkout in &options.checkouts {
        let copy = Scratch::of(checkout, Vendor::Removed)?;
        let peer = Peer::new(&options.codegraph, &copy)?;
        copy.warm_up()?;
        let probes = copy.probes()?;
        ensure!(!probes.names.is_empty(), "no function of {} has a name of its own", copy.title);
        println!("\n| {} | Almanac | codegraph | Ratio |\n|---|---|---|---|", copy.title);
        let peer_build = builds(&copy, &peer, options.runs)?;
        pull(&copy, &probes.names[0], options.runs, peer_build)?;
        one_shots(&copy, &peer, &probes, "")?;
        let watcher = copy.watch()?;
        one_shots(&copy, &peer, &probes, " beside a watcher")?;
        drop(watcher);
        server::measure(&copy, &probes)?;
        grep::measure(&copy, &options.ripgrep)?;
        edits(&copy, &peer, &probes.file)?;
    }
    Ok(())
}

/// Returns the seconds of codegraph's build.
fn builds(copy: &Scratch, peer: &Peer, runs: usize) -> Result<f64> {
    let mut ours = vec![];
    let mut theirs = vec![];
    let mut one_thread = vec![];
    let mut parses = vec![];
    let mut logs = vec![];
    for _ in 0..runs {
        peer.remove_index()?;
        theirs.push(finish(&mut peer.command(&["init", "-y", "."]))?);
        logs.push(floor::git_log(copy)?);
        parses.push(floor::bare_parse(copy)?);
        one_thread.push(finish(&mut copy.indexer(&["build", "--clean", "--jobs", "1"])?)?);
        ours.push(finish(&mut copy.indexer(&["build", "--clean"])?)?);
    }
    let build = seconds(&ours);
    let parse = median(parses);
    let log = median(logs);
    let against_build = |label: &str, seconds: f64, ratio: String| {
        println!("| {label} | {} |  | {ratio} |", Unit::Seconds.show(seconds));
    };
    row("clean build", Unit::Seconds, build, Some(seconds(&theirs)));
    row("its peak memory", Unit::Megabytes, peak(&ours), Some(peak(&theirs)));
    let alone = seconds(&one_thread);
    against_build(
        "clean build on one thread",
        alone,
        format!("all cores are {:.2}× faster", alone / build),
    );
    let floor = format!("the floor: bare parse ({}) plus `git log`", Unit::Seconds.show(parse));
    against_build(
        &floor,
        parse + log,
        format!("the build takes {:.2}× as long", build / (parse + log)),
    );
    row(
        "index on disk",
        Unit::Megabytes,
        copy.megabytes(".almanac")?,
        Some(copy.megabytes(peer::FOLDER)?),
    );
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
    row(
        "pull from a folder to first answer, against a build",
        Unit::Seconds,
        seconds,
        Some(peer_build),
    );
    Ok(())
}

fn one_shots(copy: &Scratch, peer: &Peer, probes: &Probes, setting: &str) -> Result<()> {
    let mut lookups = vec![];
    let mut peer_lookups = vec![];
    let mut searches = vec![];
    let mut peer_searches = vec![];
    for (name, question) in probes.names.iter().zip(&probes.questions).take(ONE_SHOT_RUNS) {
        lookups.push(answering(&mut copy.almanac(&["lookup", name])?, name)?);
        peer_lookups.push(answering(&mut peer.command(&["query", name]), name)?);
        searches.push(finish(&mut copy.almanac(&["search", "--", question])?)?);
        peer_searches.push(finish(&mut peer.command(&["query", "--", question]))?);
    }
    for (tool, ours, theirs) in
        [("lookup", lookups, peer_lookups), ("search", searches, peer_searches)]
    {
        let label = format!("one-shot {tool}{setting}");
        row(&label, Unit::Seconds, seconds(&ours), Some(seconds(&theirs)));
    }
    Ok(())
}

fn edits(copy: &Scratch, peer: &Peer, file: &str) -> Result<()> {
    let mut ours = Vec::new();
    let mut theirs = Vec::new();
    for run in 0..EDITS {
        let (built, name) = fold_in(copy, file, run)?;
        ours.push(built);
        theirs.push(finish(&mut peer.command(&["sync", "."]))?);
        answering(&mut peer.command(&["query", &name]), file)?;
    }
    row("one edited file folded in", Unit::Seconds, seconds(&ours), Some(seconds(&theirs)));
    Ok(())
}

/// Adds a function to a file and builds. Returns the build and the function's name.
fn fold_in(copy: &Scratch, file: &str, run: usize) -> Result<(Finished, String)> {
    let name = format!("added_by_benchmark_{run}");
    copy.add_function(file, &name)?;
    let built = finish(&mut copy.indexer(&["build"])?)?;
    answering(&mut copy.almanac(&["lookup", &name])?, file)?;
    Ok((built, name))
}

/// A quick answer counts only if it is one.
fn answering(command: &mut Command, expected: &str) -> Result<Finished> {
    let finished = finish(command)?;
    ensure!(
        finished.stdout.contains(expected),
        "{command:?} did not find {expected}: {}",
        finished.stdout
    );
    Ok(finished)
}

fn seconds(runs: &[Finished]) -> f64 {
    median(runs.iter().map(|run| run.seconds).collect())
}

fn peak(runs: &[Finished]) -> f64 {
    median(runs.iter().map(|run| run.peak_megabytes).collect())
}

#[derive(Clone, Copy)]
enum Unit {
    Seconds,
    Megabytes,
}

impl Unit {
    fn show(self, value: f64) -> String {
        match self {
            Self::Megabytes => format!("{value:.1} MB"),
            Self::Seconds if value < 0.1 => format!("{:.2} ms", value * 1e3),
            Self::Seconds => format!("{value:.2} s"),
        }
    }
}

fn row(label: &str, unit: Unit, ours: f64, theirs: Option<f64>) {
    let (peer, ratio) = theirs
        .map(|theirs| (unit.show(theirs), format!("{:.1}×", theirs / ours)))
        .unwrap_or_default();
    println!("| {label} | {} | {peer} | {ratio} |", unit.show(ours));
}
