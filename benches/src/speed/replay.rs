//! Replays a checkout's commits as edits under a watcher, and compares its index with clean builds.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use almanac_format::Artifact;
use almanac_host::layout;
use almanac_tests::reads_like;
use anyhow::{Context, Result, anyhow, ensure};

use super::Unit;
use super::scratch::{Scratch, Vendor};
use crate::process::{finish, git, median};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A git checkout
    checkout: PathBuf,
    /// How many of the newest commits on its first-parent line
    #[arg(long, default_value_t = 1000)]
    commits: usize,
    /// Compare after every Nth commit only
    #[arg(long, value_name = "N", default_value_t = 1)]
    every: usize,
    /// Move HEAD after every Nth commit; the others stay uncommitted edits
    #[arg(long, value_name = "N", default_value_t = 20)]
    commit_every: usize,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let count = format!("--max-count={}", options.commits + 1);
    let listed =
        git(&options.checkout, &["rev-list", "--first-parent", "--reverse", &count, "HEAD"])?;
    let commits: Vec<_> = listed.lines().collect();
    let (first, commits) = commits.split_first().context("the checkout has no commits")?;
    let copy = Scratch::of(&options.checkout, Vendor::Removed)?;
    git(&copy.root, &["checkout", "--quiet", "--detach", first])?;
    copy.warm_up()?;
    // With an index of its own, git writes the files and leaves its folder alone.
    let own_index = copy.root.with_file_name("git-index");
    fs::copy(copy.root.join(".git/index"), &own_index)?;
    let _watcher = copy.watch()?;

    let path = layout::index(&copy.root);
    let clean = copy.root.with_file_name("clean.alm");
    let mut times = [Vec::new(), Vec::new()];
    let mut compared = [0, 0];
    for (number, commit) in (1..).zip(commits) {
        let mut write = Command::new("git");
        write.current_dir(&copy.root).env("GIT_INDEX_FILE", &own_index);
        finish(write.args(["read-tree", "--reset", "-u", commit]))?;
        let is_committed = number % options.commit_every == 0;
        if is_committed {
            git(&copy.root, &["reset", "--quiet", commit])?;
        }
        let seconds = copy.catch_up()?;
        let index = Artifact::open_edited(&path)?;
        let way = usize::from(!index.is_edited());
        times[way].push(seconds);
        if number % options.every == 0 {
            let mut build =
                copy.indexer(&["build", "--clean", "--out", &clean.to_string_lossy()])?;
            // From git's objects, where the files are a commit's.
            finish(build.args(is_committed.then_some(["--rev", commit]).into_iter().flatten()))?;
            let is_same = index.is_edited() || fs::read(&path)? == fs::read(&clean)?;
            reads_like(&index, &Artifact::open(&clean)?)
                .map_err(|it| anyhow!("at {commit}: {it}"))?;
            ensure!(is_same, "at {commit}: the artifact has other bytes than a clean build's");
            compared[way] += 1;
        }
    }
    println!(
        "| {} | Commits | Median wait | Equal to a clean build |\n|---|---|---|---|",
        copy.title
    );
    for ((way, times), compared) in ["by an overlay", "by a build"].iter().zip(times).zip(compared)
    {
        let count = times.len();
        let wait = Unit::Seconds.show(median(times));
        println!("| {way} | {count} | {wait} | all {compared} that were compared |");
    }
    Ok(())
}
