//! An artifact that cannot be believed gives an error, never an empty or a wrong answer.

use almanac_tests::{Repo, assert_contains};
use serde_json::json;

use crate::SHOP;

const COMMANDS: &[&[&str]] =
    &[&["lookup", "encode"], &["map"], &["status"], &["verify"], &["export", "calls"]];

#[test]
fn truncated_foreign_and_too_new_files_are_named_as_such() {
    let repo = Repo::indexed(SHOP);
    let whole = std::fs::read(repo.index_path()).unwrap();
    let mut newer = whole.clone();
    newer[8] = 99;
    for (bytes, cause) in [
        (&whole[..whole.len() - 1], "truncated"),
        (&[], "truncated"),
        (b"PK zip", "not an Almanac"),
        (&newer, "too new"),
    ] {
        std::fs::write(repo.index_path(), bytes).unwrap();
        COMMANDS.iter().for_each(|command| assert_contains(&repo.almanac(command).error(1), cause));
    }
}

#[test]
fn damage_in_any_block_gives_the_right_answer_or_an_error() {
    let functions: String =
        (0..3_000).map(|n| format!("def f{n}(argument_{n}): return f{}()\n", n / 2)).collect();
    let repo = Repo::indexed(&format!("--- a.py\n{functions}"));
    let whole = std::fs::read(repo.index_path()).unwrap();
    let question = ["lookup", "f700", "--body"];
    let right = repo.text(&question);
    let mut refused = 0;
    for position in (100..whole.len()).step_by(60_000) {
        let mut bytes = whole.clone();
        bytes[position] ^= 0x10;
        std::fs::write(repo.index_path(), bytes).unwrap();
        assert_contains(&repo.almanac(&["verify"]).error(1), "damaged");
        match repo.almanac(&question) {
            output if output.code == Some(0) => assert_eq!(output.stdout, right),
            output => {
                assert_contains(&output.error(1), "damaged");
                refused += 1;
            }
        }
    }
    assert!(refused > 1);
}

#[test]
fn status_and_verify_describe_a_sound_artifact() {
    let repo = Repo::indexed(SHOP);
    let status = repo.json(&["status"]);
    assert_eq!(
        (&status["counts"]["files"], &status["vectors"]["present"]),
        (&json!(5), &json!(false))
    );
    assert_contains(&repo.text(&["status"]), "Vectors   absent: switched off by `--model none`");
    assert_eq!(
        repo.json(&["verify"])["bytes"],
        std::fs::metadata(repo.index_path()).unwrap().len()
    );
}

#[test]
fn an_index_that_came_with_a_clone_is_refused_unless_it_is_named() {
    let repo = Repo::indexed(SHOP);
    repo.git(&["add", "--force", ".almanac/index.alm"]);
    repo.commit("Track the index");
    let clone = repo.cloned();
    for version in ["2", "4"] {
        clone.git(&["update-index", "--index-version", version]);
        assert_contains(&clone.almanac(&["map"]).error(1), "is tracked by git");
    }
    assert_eq!(clone.json(&["--index", ".almanac/index.alm", "map"])["files"], 5);
}

#[test]
fn a_tracked_index_is_found_however_many_files_sort_before_it() {
    let repo = Repo::indexed(SHOP);
    for number in 0..400 {
        repo.write(&format!("#first/{number}.txt"), "");
    }
    repo.commit("Add many");
    repo.text(&["map"]);
    repo.git(&["add", "--force", ".almanac/index.alm"]);
    assert_contains(&repo.almanac(&["map"]).error(1), "is tracked by git");
}

#[cfg(unix)]
#[test]
fn a_linked_index_folder_is_refused() {
    let built = Repo::indexed(SHOP);
    let repo = Repo::new(SHOP);
    std::os::unix::fs::symlink(built.path(".almanac"), repo.path(".almanac")).unwrap();
    assert_contains(&repo.almanac(&["map"]).error(1), "symbolic link");
}
