//! `--line-history`, and what is said without it where git lacks the old files.

use almanac_tests::{Repo, assert_contains};

use crate::{CLAMP, STAMP, WEIGH, desk, reasons};

/// A shallow clone and a folder with no checkout, both with the origin's artifact.
fn elsewhere(origin: &Repo) -> [Repo; 2] {
    [origin.cloned_with(&["--depth", "1"]), Repo::without_git("")].map(|repo| {
        repo.write(".almanac/index.alm", std::fs::read(origin.index_path()).unwrap());
        repo
    })
}

#[test]
fn without_the_old_files_the_answer_says_that_it_speaks_for_the_file() {
    let origin = desk();
    origin.build();
    for repo in elsewhere(&origin) {
        assert_eq!(repo.json(&["risk", "weigh"])["files"][0]["scope"], "file");
        assert_contains(&repo.text(&["why", "--targets", "weigh"]), "speaks for all of desk.py");
    }
}

#[test]
fn without_any_history_the_risk_of_a_function_is_said_to_be_that_of_its_file() {
    let repo = desk();
    repo.build_with(&["--history", "0"]);
    assert_contains(&repo.text(&["risk", "weigh"]), "speaks for all of desk.py");
}

#[test]
fn stored_lines_need_no_git_even_out_of_a_deleted_file() {
    let origin = desk();
    origin.remove("desk.py").write("stamps.py", STAMP.repeat(9));
    let mended = WEIGH.replace("return grams", "return max(grams, 20)");
    origin.write("scales.py", format!("{}\n\n{mended}", "TARE = 0\n".repeat(30))).commit("Split");
    origin.build_with(&["--line-history"]);
    for repo in elsewhere(&origin) {
        assert_eq!(reasons(&repo, "weigh"), ["Split", CLAMP, "Add scales"]);
    }
}

#[test]
fn a_base_spares_the_files_that_have_not_changed_and_changes_no_byte() {
    let repo = desk();
    repo.build_with(&["--line-history"]);
    repo.write("post.py", "RATE = 1\n").commit("Add a rate");
    let clean = repo.outside("clean.alm");
    repo.build_with(&["--line-history", "--clean", "--out", clean.to_str().unwrap()]);

    let old = repo.git(&["rev-parse", "HEAD~3:desk.py"]);
    repo.remove(&format!(".git/objects/{}/{}", &old[..2], &old[2..]));
    repo.indexer(&["build", "--refresh"]).text();
    almanac_tests::assert_same_bytes(repo.index_path(), clean);
}

#[test]
fn nothing_is_stored_of_an_old_credential_or_an_excluded_file() {
    let versions = |secret: &str| {
        let repo = Repo::new("--- .almanacignore\nprivate.py\n");
        repo.write("private.py", format!("plan = {secret:?}.split()\n"));
        repo.write("db.py", format!("password = {secret:?}\n")).commit("Connect");
        repo.remove("private.py").write("db.py", "password = ask()\n").commit("Ask");
        repo.build_with(&["--line-history"]);
        let artifact = almanac_format::Artifact::open(&repo.index_path()).unwrap();
        let stored = almanac_format::history::versions::StoredVersions::open(artifact.container());
        let stored = stored.unwrap().unwrap();
        assert!(stored.row("private.py").is_none());
        let frame = almanac_format::frames::decompress(stored.row("db.py").unwrap().frame).unwrap();
        // The oldest version's one line comes last.
        *frame.last_chunk::<12>().unwrap()
    };
    assert_eq!(versions("k3Jx9QpL2mVt7Zr"), versions("Wb6nT4yH8cDs1Fg"));
}
