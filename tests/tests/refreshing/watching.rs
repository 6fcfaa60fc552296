//! `almanac-index watch`.

use std::fs::File;

use almanac_host::catch_up::Answer::CaughtUp;
use almanac_host::catch_up::{LOCK_FILE, Request};
use almanac_tests::{Repo, assert_contains, eventually};

use crate::PROJECT;
use crate::watcher::Watcher;

#[test]
fn follows_edits_new_folders_and_commits() {
    let repo = Repo::new(PROJECT);
    let watcher = Watcher::start(&repo);
    watcher.await_file(&repo, "app/core.py");
    watcher.await_file(repo.write("new/deep/a.py", ""), "new/deep/a.py");
    watcher.await_file(repo.write("new/deep/b.py", ""), "new/deep/b.py");

    std::fs::remove_dir_all(repo.path("new")).unwrap();
    watcher.await_file(repo.write("new/deep/c.py", ""), "new/deep/c.py");
    watcher.await_file(repo.write("new/deep/d.py", ""), "new/deep/d.py");

    let commit = repo.commit("Add files");
    watcher.await_artifact(&repo, |artifact| artifact.manifest().commit.as_ref() == Some(&commit));
    assert!(repo.builds_cleanly_to(&repo.index_path()));
}

#[test]
fn outlives_broken_settings_and_a_deleted_artifact() {
    let repo = Repo::new(PROJECT);
    let watcher = Watcher::start(&repo);
    watcher.await_line("Indexed");
    repo.write("almanac.toml", "[index");
    watcher.await_line("not valid TOML");
    watcher.await_file(repo.write("almanac.toml", ""), "almanac.toml");
    std::fs::rename(repo.path(".almanac"), repo.outside("removed")).unwrap();
    watcher.await_file(&repo, "almanac.toml");
}

#[test]
fn a_second_watcher_waits_and_takes_over() {
    let repo = Repo::new(PROJECT);
    let mut first = Watcher::start(&repo);
    first.await_line("Indexed");
    let second = Watcher::start(&repo);
    second.await_line("waiting to take over");

    assert!(first.process.wait().unwrap().success(), "it ends when its stdin is closed");
    second.await_file(repo.write("later.py", ""), "later.py");
}

#[test]
fn follows_what_git_ignores() {
    let repo = Repo::new(PROJECT);
    let patterns = repo.outside("patterns");
    std::fs::write(&patterns, "").unwrap();
    repo.git(&["config", "core.excludesFile", patterns.to_str().unwrap()]);
    let watcher = Watcher::start(repo.add("--- one.md\n--- two.md\n"));
    watcher.await_file(&repo, "two.md");
    for (file, name) in [(patterns, "one.md"), (repo.path(".git/info/exclude"), "two.md")] {
        std::fs::write(file, name).unwrap();
        watcher.await_artifact(&repo, |artifact| artifact.graph().unwrap().file(name).is_none());
    }
}

#[test]
fn a_tracked_file_counts_though_its_folder_is_ignored_and_was_removed() {
    let repo = Repo::new("--- made/a.py\n--- b.py\n");
    let watcher = Watcher::start(repo.write(".gitignore", "made/\n"));
    watcher.await_file(&repo, "made/a.py");
    std::fs::remove_dir_all(repo.path("made")).unwrap();
    watcher.await_artifact(&repo, |artifact| artifact.graph().unwrap().file("made/a.py").is_none());
    watcher.await_file(repo.write("made/a.py", ""), "made/a.py");
}

#[test]
fn follows_a_clone_that_is_deepened() {
    let repo = Repo::new(PROJECT);
    repo.commit("Go on");
    let clone = repo.cloned_with(&["--depth", "1"]);
    let watcher = Watcher::start(&clone);
    watcher.await_line("Indexed");
    clone.git(&["fetch", "--quiet", "--unshallow"]);
    watcher.await_artifact(&clone, |artifact| artifact.manifest().counts.commits == 2);
}

/// Holds the lock as a watcher does.
fn pose_as_watcher(repo: &Repo) -> File {
    let lock = File::create(repo.path(".almanac").join(LOCK_FILE)).unwrap();
    lock.lock().unwrap();
    lock
}

const UNSEEN: &str = "Edited or new since the build, and may change this: app/more.py.";

#[test]
fn a_command_takes_a_watchers_word_in_place_of_a_look_at_each_file() {
    let repo = Repo::indexed(PROJECT);
    repo.write("app/more.py", "start()\n");
    let lock = pose_as_watcher(&repo);
    eventually(|| {
        std::thread::scope(|scope| {
            let command = scope.spawn(|| repo.text(&["refs", "start"]));
            while !command.is_finished() {
                Request::all_open(repo.root()).into_iter().for_each(|it| it.answer(&CaughtUp));
            }
            !command.join().unwrap().contains(UNSEEN)
        })
    });
    drop(lock);
    assert_contains(&repo.text(&["refs", "start"]), UNSEEN);
}

#[test]
fn a_command_looks_for_edits_itself_if_the_watcher_is_silent() {
    let repo = Repo::indexed(PROJECT);
    repo.write("app/more.py", "start()\n");
    let _lock = pose_as_watcher(&repo);
    assert_contains(&repo.text(&["refs", "start"]), UNSEEN);
    assert!(Request::all_open(repo.root()).is_empty());
}

#[test]
fn follows_compile_commands_in_an_ignored_folder() {
    let repo = Repo::new(
        "--- .gitignore\nbuild\n--- one/x.h\n--- two/x.h\n--- app/m.c\n#include \"x.h\"\n",
    );
    let commands =
        r#"[{"directory": "/shop", "file": "app/m.c", "command": "cc -I/shop/one -c app/m.c"}]"#;
    let watcher = Watcher::start(repo.write("build/compile_commands.json", commands));
    watcher.await_line("Indexed");
    let includers = |header| repo.json(&["lookup", header])["totals"]["references"].clone();
    assert_eq!(includers("two/x.h"), 0);
    repo.edit("build/compile_commands.json", "/one", "/two");
    eventually(|| includers("two/x.h") == 1);
}
