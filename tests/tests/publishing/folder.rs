//! What holds for every store, shown on a folder.

use std::fs;
use std::time::{Duration, SystemTime};

use almanac_tests::{Output, Repo, assert_contains, assert_same_bytes};
use serde_json::{Value, json};

use crate::{Publisher, assert_refused};

#[test]
fn a_clone_answers_from_what_was_published() {
    let publisher = Publisher::new();
    publisher
        .repo
        .write("almanac.toml", format!("store.url = '{}'", publisher.store))
        .commit("Name the store");
    let commit = publisher.publish(&[]);
    let clone = publisher.repo.cloned();
    let pulled = clone.json(&["pull"]);
    assert_eq!(
        [&pulled["commit"], &pulled["behind"], &pulled["parsed"]],
        [&json!(commit), &json!(0), &Value::Null]
    );
    assert_same_bytes(clone.index_path(), publisher.repo.index_path());
    assert_eq!(clone.json(&["lookup", "greet"])["symbol"]["path"], "app.py");
    assert_eq!(clone.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_pulled_artifact_is_dated_only_if_the_checkout_is_as_it_has_it() {
    let publisher = Publisher::new();
    publisher.publish(&[]);
    let clone = publisher.repo.cloned();
    let is_dated_by_pull = || {
        clone.json(&["pull", "--from", &publisher.store, "--no-build"]);
        clone.index_path().metadata().unwrap().modified().unwrap() > SystemTime::UNIX_EPOCH
    };
    assert!(is_dated_by_pull());
    clone.write("new.py", "greet()\n");
    assert_contains(&clone.text(&["refs", "greet"]), "new.py");
    assert!(!is_dated_by_pull());
    assert_contains(&clone.text(&["refs", "greet"]), "new.py");
}

#[test]
fn the_nearest_ancestor_is_pulled_and_local_changes_are_folded_in() {
    let publisher = Publisher::new();
    publisher.publish(&[]);
    publisher.repo.commit("Second");
    let nearest = publisher.publish(&[]);
    let clone = publisher.repo.cloned();
    (0..20).for_each(|_| drop(clone.commit("Local")));
    publisher.repo.commit("Not in the clone");
    publisher.publish(&[]);
    clone.write("app.py", "def wave(): ...\n");

    let pulled = clone.json(&["pull", "--from", &publisher.store, "--no-build"]);
    assert_eq!([&pulled["commit"], &pulled["behind"]], [&json!(nearest), &json!(20)]);
    assert_eq!(clone.json(&["lookup", "wave"])["status"], "not_found");
    assert_eq!(clone.json(&["pull", "--from", &publisher.store])["parsed"], 1);
    assert_eq!(clone.json(&["lookup", "wave"])["status"], "resolved");
}

#[test]
fn roots_in_one_repository_share_a_store() {
    let publisher = Publisher::new();
    publisher.repo.write("web/page.py", "").commit("Add a second root");
    publisher.publish(&[]);
    publisher.repo.build_with(&["web"]);
    publisher.repo.indexer(&["publish", "web/.almanac/index.alm", "--to", &publisher.store]).text();
    let clone = publisher.repo.cloned();
    for root in [".", "web"] {
        clone.text(&["--root", root, "pull", "--from", &publisher.store]);
        let index = |repo: &Repo| fs::read(repo.path(root).join(".almanac/index.alm")).unwrap();
        assert!(index(&clone) == index(&publisher.repo));
    }
}

#[test]
fn only_the_artifact_of_a_commit_is_published() {
    let Publisher { repo, store } = Publisher::new();
    assert_contains(
        &repo.indexer(&["publish", "--to", &store]).error(1),
        "run `almanac-index build` first",
    );
    repo.write("app.py", "").build();
    assert_contains(&repo.indexer(&["publish", "--to", &store]).error(1), "dirty tree");
    assert!(!repo.outside("store").exists());
}

#[test]
fn racing_publishers_all_succeed() {
    let publisher = Publisher::new();
    // Different options give different bytes for the one commit.
    let jobs = ["1", "2", "3", "4"].map(|history| {
        let job = publisher.repo.cloned();
        job.build_with(&["--history", history]);
        job
    });
    std::thread::scope(|scope| {
        for job in &jobs {
            scope.spawn(|| {
                job.indexer(&["publish", "--to", &publisher.store, "--keep", "1"]).text()
            });
        }
    });
    publisher.repo.text(&["pull", "--from", &publisher.store]);
    let pulled = fs::read(publisher.repo.index_path()).unwrap();
    assert!(jobs.iter().any(|job| fs::read(job.index_path()).unwrap() == pulled));
}

#[test]
fn keep_removes_the_oldest_and_spares_an_upload_in_progress() {
    let publisher = Publisher::new();
    let oldest = publisher.publish(&[]);
    let [in_progress, abandoned] =
        ["new.alm.zst", "old.alm.zst"].map(|name| publisher.folder("blobs").join(name));
    fs::write(&in_progress, "").unwrap();
    fs::File::create(&abandoned)
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_secs(86_400))
        .unwrap();
    for _ in 0..2 {
        publisher.repo.commit("Next");
        publisher.publish(&["--keep", "2"]);
    }
    assert_eq!([publisher.objects("commits").len(), publisher.objects("blobs").len()], [2, 3]);
    assert!(in_progress.exists() && !publisher.folder("commits").join(oldest).exists());
}

#[test]
fn a_bad_download_is_refused() {
    let publisher = Publisher::new();
    publisher.publish(&[]);
    let clone = publisher.repo.cloned();
    let blob = publisher.objects("blobs").remove(0);
    let pointer = publisher.objects("commits").remove(0);
    let sound = fs::read(&blob).unwrap();
    let pointer_with = |field: &str, value: Value| {
        let mut fields: Value = serde_json::from_slice(&fs::read(&pointer).unwrap()).unwrap();
        fields[field] = value;
        fields.to_string().into_bytes()
    };
    for (object, bytes, message) in [
        (&blob, sound[..100].to_vec(), "truncated"),
        (&blob, sound.iter().rev().copied().collect(), "corrupt"),
        (&blob, sound.repeat(2), "oversized"),
        (&pointer, pointer_with("artifact_bytes", json!(100)), "oversized"),
        (&pointer, pointer_with("artifact_bytes", json!(1_u64 << 33)), "oversized"),
        (&pointer, pointer_with("blob", json!("../../outside")), "malformed"),
        (&pointer, pointer_with("commit", json!("0".repeat(40))), "another commit"),
        (&pointer, b"<html>Sign in</html>".to_vec(), "malformed"),
    ] {
        let original = fs::read(object).unwrap();
        fs::write(object, bytes).unwrap();
        assert_refused(&clone, || clone.almanac(&["pull", "--from", &publisher.store]), message);
        fs::write(object, original).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_artifact() {
    let publisher = Publisher::new();
    publisher.publish(&[]);
    let clone = publisher.repo.cloned();
    let pull = || {
        Output::of(clone.command_with_room("almanac", 1).args(["pull", "--from", &publisher.store]))
    };
    assert_refused(&clone, pull, "cannot write to the disk");
}

#[test]
fn a_missing_or_empty_store_is_explained() {
    let Publisher { repo, store } = Publisher::new();
    assert_contains(&repo.almanac(&["pull"]).error(1), "no store is named");
    assert_contains(&repo.almanac(&["pull", "--from", &store]).error(1), "folder does not exist");
    fs::create_dir(&store).unwrap();
    assert_contains(
        &repo.almanac(&["pull", "--from", &store]).error(1),
        "has no artifact for HEAD",
    );
}
