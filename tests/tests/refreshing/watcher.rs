//! A running `almanac-index watch`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc::{Receiver, channel};

use almanac_format::Artifact;
use almanac_host::catch_up::{Answer, Request};
use almanac_tests::{PATIENCE, Process, Repo, reads_like};

pub(crate) struct Watcher {
    pub process: Process,
    log: Receiver<String>,
}

impl Watcher {
    pub(crate) fn start(repo: &Repo) -> Self {
        Self::start_with(repo, &["--model", "none"])
    }

    pub(crate) fn start_with(repo: &Repo, arguments: &[&str]) -> Self {
        let mut command = repo.command("almanac-index");
        command
            .args(["watch", "--until-stdin-closes"])
            .args(arguments)
            .stdin(Stdio::piped())
            .stderr(Stdio::piped());
        let mut process = Process::spawn(&mut command);
        let lines = BufReader::new(process.stderr.take().unwrap()).lines();
        let (sender, log) = channel();
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { process, log }
    }

    #[track_caller]
    pub(crate) fn await_line(&self, part: &str) {
        while !self.log.recv_timeout(PATIENCE).expect(part).contains(part) {}
    }

    #[track_caller]
    pub(crate) fn await_artifact(&self, repo: &Repo, is_awaited: impl Fn(&Artifact) -> bool) {
        while !Artifact::open(&repo.index_path()).is_ok_and(|artifact| is_awaited(&artifact)) {
            self.await_line("Indexed");
        }
    }

    #[track_caller]
    pub(crate) fn await_file(&self, repo: &Repo, path: &str) {
        self.await_artifact(repo, |artifact| artifact.graph().unwrap().file(path).is_some());
    }

    /// Waits until the index has every edit so far.
    #[track_caller]
    pub(crate) fn catch_up(&self, repo: &Repo) {
        let answer = Request::make(repo.root()).unwrap().wait(PATIENCE);
        assert!(matches!(answer, Some(Answer::CaughtUp)));
    }
}

/// Returns whether there is an overlay.
#[track_caller]
pub(crate) fn assert_reads_like_a_clean_build(repo: &Repo, index: &Artifact, after: &str) -> bool {
    let clean = repo.outside("clean.alm");
    repo.build_with(&["--clean", "--out", clean.to_str().unwrap()]);
    if let Err(difference) = reads_like(index, &Artifact::open(&clean).unwrap()) {
        panic!("{difference}\nafter {after}");
    }
    index.is_edited()
}
