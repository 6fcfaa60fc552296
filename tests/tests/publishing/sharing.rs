//! Several repositories publish to one store, with no setting to tell them apart.

use std::fs;

use almanac_tests::{Repo, assert_contains, assert_same_bytes};
use serde_json::Value;

use crate::Publisher;

impl Publisher {
    fn beside(&self, repo: Repo) -> Self {
        Self { repo, store: self.store.clone() }
    }

    fn stranger(&self) -> Self {
        self.beside(Repo::new("--- stranger.py\n"))
    }

    fn fork(&self) -> Self {
        let fork = self.repo.cloned();
        fork.git(&["remote", "set-url", "origin", "git@forge.test:fork/app.git"]);
        self.beside(fork)
    }

    fn publish_next(&self, message: &str, arguments: &[&str]) -> String {
        self.repo.commit(message);
        self.publish(arguments)
    }

    #[track_caller]
    fn assert_holds(&self, commits: &[&String]) {
        let mut expected: Vec<_> =
            commits.iter().map(|it| self.folder("commits").join(it)).collect();
        let mut pointers = self.objects("commits");
        expected.sort();
        pointers.sort();
        assert_eq!(pointers, expected);
        assert_eq!(self.objects("blobs").len(), commits.len());
    }

    /// Makes the pointers name no repository, as the earliest did not.
    fn strip_owners(&self) {
        for file in self.objects("commits") {
            let mut pointer: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
            pointer.as_object_mut().unwrap().retain(|key, _| key != "origin" && key != "root");
            fs::write(file, format!("{pointer}\n")).unwrap();
        }
    }
}

#[test]
fn keep_leaves_a_strangers_and_a_parents_artifacts() {
    let first = Publisher::new();
    let kept = first.publish(&[]);
    let [stranger, fork] = [first.stranger(), first.fork()].map(|other| {
        other.publish_next("Dropped", &[]);
        other.publish_next("Kept", &["--keep", "1"])
    });
    first.assert_holds(&[&kept, &stranger, &fork]);
}

#[test]
fn keep_tells_apart_repositories_that_were_cloned_from_one_place() {
    let first = Publisher::new();
    let commits = [first.beside(first.repo.cloned()), first.stranger()].map(|job| {
        job.repo.git(&["config", "remote.origin.url", "/mounted/source"]);
        job.publish(&["--keep", "1"])
    });
    first.assert_holds(&commits.each_ref());
}

#[test]
fn a_shallow_clone_bounds_its_own_artifacts_alone() {
    let first = Publisher::new();
    let stranger = first.stranger().publish(&[]);
    let newest = ["One", "Two", "Three"].map(|message| {
        first.repo.commit(message);
        first.beside(first.repo.cloned_with(&["--depth", "1"])).publish(&["--keep", "2"])
    });
    first.assert_holds(&[&stranger, &newest[1], &newest[2]]);
}

#[test]
fn a_pointer_that_names_no_repository_goes_only_if_its_commit_is_ours() {
    let first = Publisher::new();
    let stranger = first.stranger().publish(&[]);
    let old = first.publish(&[]);
    first.strip_owners();
    assert_eq!(first.repo.cloned().json(&["pull", "--from", &first.store])["commit"], old);

    first.repo.commit("Next");
    let shallow = first.repo.cloned_with(&["--depth", "1"]);
    shallow.build();
    let report = shallow.indexer(&["publish", "--to", &first.store, "--keep", "1"]).text();
    assert_contains(&report, "removed 0 older, and left 2 that may be another repository's");
    let newest = first.publish_next("Last", &["--keep", "1"]);
    first.assert_holds(&[&stranger, &newest]);
}

#[test]
fn a_job_with_only_the_artifact_does_not_take_it_for_its_own() {
    let first = Publisher::new();
    let job = first.stranger();
    let jobs_own = job.publish(&[]);
    let file = job.repo.outside("handed-over.alm");
    let file = file.to_str().unwrap();
    let commits = ["One", "Two"].map(|message| {
        first.repo.build_with(&["--rev", &first.repo.commit(message), "--out", file]);
        job.repo.indexer(&["publish", file, "--to", &first.store, "--keep", "1"]).text();
        first.repo.git(&["rev-parse", "HEAD"])
    });
    first.assert_holds(&[&jobs_own, &commits[1]]);
}

#[test]
fn a_commit_that_two_repositories_publish_stays_each_ones_own() {
    let parent = Publisher::new();
    parent.repo.commit("Second");
    let shared = parent.publish(&[]);
    let fork = parent.fork();
    let forks_artifact = fork.repo.outside("fork.alm");
    let file = forks_artifact.to_str().unwrap();
    fork.repo.build_with(&["--history", "1", "--out", file]);
    fork.repo.indexer(&["publish", file, "--to", &fork.store, "--keep", "1"]).text();

    let clone = parent.repo.cloned();
    let pull = |repo: &Repo| repo.text(&["pull", "--no-build", "--from", &parent.store]);
    pull(&clone);
    assert_same_bytes(clone.index_path(), parent.repo.index_path());
    pull(&fork.repo);
    assert_same_bytes(fork.repo.index_path(), forks_artifact.clone());

    let newest = parent.publish_next("Third", &["--keep", "1"]);
    parent.assert_holds(&[&shared, &newest]);
    fork.repo.remove(".almanac/index.alm");
    pull(&fork.repo);
    assert_same_bytes(fork.repo.index_path(), forks_artifact);
}
