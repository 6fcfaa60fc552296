//! Whenever a watcher or a build is killed, the last good index answers.

use std::process::Stdio;
use std::time::{Duration, Instant};

use almanac_format::Artifact;
use almanac_tests::{Process, Repo, entries};
use fastrand::Rng;

use crate::PROJECT;
use crate::watcher::{Watcher, assert_reads_like_a_clean_build};

const KILLS: usize = 40;

/// Gives `start` a caller whose name has the number.
fn save(repo: &Repo, number: usize) {
    let text = format!("from app.core import start\ndef step_{number}():\n    start()\n");
    // By a rename, so that no index has the file half written.
    std::fs::write(repo.outside("saved"), text).unwrap();
    std::fs::rename(repo.outside("saved"), repo.path("app/main.py")).unwrap();
}

/// The number of the save that the index holds, which it must hold whole.
#[track_caller]
fn indexed_save(repo: &Repo) -> usize {
    repo.text(&["verify"]);
    let answer = repo.json(&["lookup", "start"]).to_string();
    let (_, rest) = answer.split_once("app/main.py::step_").expect(&answer);
    let number = rest[..rest.find('"').unwrap()].parse().unwrap();
    let found = repo.json(&["search", &format!("step_{number}")]);
    assert_eq!(found["results"][0]["path"], "app/main.py");
    number
}

/// How long some work takes here, so that kills fall all over it on any machine.
fn duration_of(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

#[test]
fn of_a_watcher() {
    let repo = Repo::new(PROJECT);
    let mut random = Rng::with_seed(1);
    for round in 0..KILLS {
        let watcher = Watcher::start(&repo);
        let change = |number| {
            save(&repo, number);
            // A new file takes a build.
            if round % 3 == 0 {
                repo.write(&format!("{number}.md"), "");
            }
        };
        watcher.catch_up(&repo);
        let span = duration_of(|| {
            change(2 * round);
            watcher.catch_up(&repo);
        });
        change(2 * round + 1);
        std::thread::sleep(span.mul_f32(2.0 * random.f32()));
        drop(watcher);
        assert_eq!(indexed_save(&repo) / 2, round);
    }
    Watcher::start(&repo).catch_up(&repo);
    let index = Artifact::open_edited(&repo.index_path()).unwrap();
    assert!(!assert_reads_like_a_clean_build(&repo, &index, "the kills"));
    let left =
        [".gitignore", "index.alm", "watch.lock"].map(|name| repo.path(".almanac").join(name));
    assert_eq!(entries(repo.path(".almanac")), left);
}

#[test]
fn of_a_build_over_an_overlay() {
    let repo = Repo::new(PROJECT);
    let mut random = Rng::with_seed(2);
    let span = duration_of(|| drop(repo.build()));
    for round in 0..KILLS {
        let watcher = Watcher::start(&repo);
        watcher.catch_up(&repo);
        save(&repo, 2 * round);
        watcher.catch_up(&repo);
        drop(watcher);
        save(&repo, 2 * round + 1);
        let mut command = repo.command("almanac-index");
        let build = Process::spawn(command.args(["build", "--refresh"]).stdout(Stdio::null()));
        std::thread::sleep(span.mul_f32(1.5 * random.f32()));
        drop(build);
        assert_eq!(indexed_save(&repo) / 2, round);
    }
}
