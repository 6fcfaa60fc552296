//! A build that cannot be done says why, and loses nothing.

use std::fs;

use almanac_tests::{Output, Repo, assert_contains, entries, program};

const PROJECT: &str = "--- a.py\nx = 1\n--- notes.txt\nkeep me\n";

#[test]
fn bad_requests_name_their_remedy() {
    let repo = Repo::new(PROJECT);
    for (arguments, status, message) in [
        (&["missing"][..], 1, "cannot open the folder missing"),
        (&["a.py"], 1, "is not a folder"),
        (&["--rev", "nowhere"], 1, "has no commit `nowhere`"),
        (&["--out", "notes.txt"], 1, "would be lost"),
        (&["--out", "."], 1, "not a regular file"),
        (&["--base", "missing.alm"], 1, "there is no base at missing.alm"),
        (&["--jobs", "0"], 2, "--jobs"),
        (&["--shard", "3/2", "--out", "a.alm"], 2, "K from 1 to N"),
        (&["--shard", "1/2"], 2, "--out"),
    ] {
        assert_contains(
            &repo.indexer(&[&["build", "--model", "none"], arguments].concat()).error(status),
            message,
        );
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn broken_settings_fail_and_unknown_keys_warn() {
    let repo = Repo::new(PROJECT);
    assert_contains(
        &repo.write("almanac.toml", "[index").indexer(&["build"]).error(1),
        "almanac.toml:1: not valid TOML",
    );
    let summary = repo.write("almanac.toml", "index.exlude = []").build();
    assert_contains(summary["warnings"][0].as_str().unwrap(), "`index.exlude` is ignored");
}

#[test]
fn a_damaged_artifact_is_replaced_and_not_reused() {
    let repo = Repo::indexed(PROJECT);
    let sound = fs::read(repo.index_path()).unwrap();
    let mut damaged = sound.clone();
    damaged[100] ^= 1;
    let summary = repo.write(".almanac/index.alm", damaged).build();
    assert_contains(summary["warnings"][0].as_str().unwrap(), "is not reused");
    assert!(fs::read(repo.index_path()).unwrap() == sound);
}

#[test]
fn a_tracked_folder_is_refused() {
    let repo = Repo::indexed(PROJECT);
    repo.git(&["add", "--force", ".almanac"]);
    for command in [&["build"][..], &["watch"], &["publish", "--to", "../store"]] {
        assert_contains(&repo.indexer(command).error(1), "git tracks files in .almanac/");
    }
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_refused() {
    let repo = Repo::new(PROJECT);
    fs::create_dir(repo.outside("elsewhere")).unwrap();
    std::os::unix::fs::symlink(repo.outside("elsewhere"), repo.path(".almanac")).unwrap();
    assert_contains(&repo.indexer(&["build"]).error(1), "is a symbolic link");
    assert_eq!(entries(repo.outside("elsewhere")).len(), 0);
}

/// A limit on file size stands in for a full disk, and with its signal left on, for a kill in the
/// middle of a write.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_leaves_the_previous_artifact() {
    let repo = Repo::indexed(PROJECT);
    let previous = fs::read(repo.index_path()).unwrap();
    let files_in_folder = || entries(repo.path(".almanac")).len();
    repo.write("a.py", "x = 2\n");

    let failed =
        Output::of(repo.command_with_room("almanac-index", 1).args(["build", "--model", "none"]));
    assert_contains(&failed.error(1), "which is left as it was");
    assert_eq!(files_in_folder(), 2);
    let script = r#"ulimit -c 0; ulimit -f 1; exec "$0" build --model none"#;
    assert_eq!(
        Output::of(repo.isolated("sh").args(["-c", script]).arg(program("almanac-index"))).code,
        None
    );
    assert_eq!(files_in_folder(), 3);
    assert!(fs::read(repo.index_path()).unwrap() == previous);
    repo.build();
    assert_eq!(files_in_folder(), 2, "the next build removes the partial file");
}
