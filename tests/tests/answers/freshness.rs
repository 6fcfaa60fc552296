//! Answers say when the checkout differs from the index.

use almanac_tests::{Repo, assert_contains};
use serde_json::json;

use crate::SHOP;

#[test]
fn an_edited_file_is_shown_as_indexed_and_marked_stale() {
    let repo = Repo::indexed(SHOP);
    let before = repo.json(&["lookup", "place_order", "--body"]);
    assert_eq!(
        before["meta"],
        json!({"commit": repo.git(&["rev-parse", "HEAD"]), "stale": [], "truncated": false, "warnings": []})
    );
    repo.write("shop/orders.py", "# all new\n")
        .remove("shop/web.py")
        .write("shop/__init__.py", "# not returned\n");

    let after = repo.json(&["lookup", "place_order", "--body"]);
    assert_eq!(after["symbol"], before["symbol"]);
    assert_eq!(after["meta"]["stale"], json!(["shop/orders.py", "shop/web.py"]));
    let text = repo.text(&["lookup", "place_order"]);
    assert!(text.starts_with("Stale, shown as indexed: shop/orders.py, shop/web.py."), "{text}");
}

#[test]
fn a_running_server_notices_an_edit_that_keeps_the_size_and_the_time() {
    let repo = Repo::indexed("--- a.py\ndef one(): ...\n");
    let backdate = || {
        let file = std::fs::File::options().write(true).open(repo.path("a.py")).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    };
    backdate();
    let mut client = repo.serve(&[]);
    assert!(!client.call("lookup_symbol", json!({"symbol": "one"})).unwrap().contains("Stale"));
    repo.write("a.py", "def two(): ...\n");
    backdate();
    assert_contains(&client.call("lookup_symbol", json!({"symbol": "one"})).unwrap(), "Stale");
}

#[test]
fn crlf_conversion_is_no_change() {
    let repo = Repo::indexed("--- a.py\ndef one():\n    pass\n");
    repo.write("a.py", "def one():\r\n    pass\r\n");
    assert_eq!(repo.json(&["lookup", "one"])["meta"]["stale"], json!([]));
    assert_eq!(repo.json(&["status"])["differing_files"], 0);
}

#[cfg(unix)]
#[test]
fn links_and_fifos_are_never_read() {
    let repo = Repo::indexed("--- lib/a.py\ndef one(): ...\n--- b.py\ndef two(): ...\n");
    // The text behind the link is the indexed text, so reading it would call the file fresh.
    std::fs::rename(repo.path("lib"), repo.outside("lib")).unwrap();
    std::os::unix::fs::symlink(repo.outside("lib"), repo.path("lib")).unwrap();
    assert!(repo.remove("b.py").isolated("mkfifo").arg("b.py").status().unwrap().success());
    assert_eq!(repo.json(&["lookup", "one"])["meta"]["stale"], json!(["lib/a.py"]));
    assert_eq!(repo.json(&["lookup", "two"])["meta"]["stale"], json!(["b.py"]));
}

#[test]
fn on_another_branch_status_and_empty_answers_show_both_commits() {
    let repo = Repo::indexed(SHOP);
    let indexed = repo.git(&["rev-parse", "HEAD"]);
    repo.git(&["switch", "--quiet", "--create", "other"]);
    let head =
        repo.write("shop/new.py", "def refund(): ...\n").remove("shop/web.py").commit("Move on");

    let status = repo.json(&["status"]);
    assert_eq!((&status["commit"], &status["head"]), (&json!(indexed), &json!(head)));
    assert_eq!(status["differing"], json!(["shop/new.py", "shop/web.py"]));
    assert_contains(
        &repo.text(&["status"]),
        &format!("Indexed   {}\nCheckout  {}, 2 files differ", &indexed[..8], &head[..8]),
    );
    assert_contains(
        &repo.text(&["lookup", "refund"]),
        &format!("in 2 files (indexed {}, HEAD is {})", &indexed[..8], &head[..8]),
    );
}

#[test]
fn an_index_of_uncommitted_work_is_compared_with_the_disk_and_not_with_its_commit() {
    let repo = Repo::new(SHOP);
    repo.write("shop/web.py", "# edited\n").write("draft.py", "").build();
    assert_eq!(repo.json(&["status"])["differing"], json!([]));
    repo.git(&["checkout", "--quiet", "."]);
    assert_eq!(repo.json(&["status"])["differing"], json!(["shop/web.py"]));
}

#[test]
fn without_git_edits_still_show() {
    let repo = Repo::without_git(SHOP);
    repo.build();
    let status = repo.write("shop/web.py", "").json(&["status"]);
    assert_eq!(
        (&status["meta"]["commit"], &status["differing"]),
        (&json!(null), &json!(["shop/web.py"]))
    );
}

#[test]
fn without_git_new_files_show_unless_they_would_not_be_indexed() {
    let repo = Repo::without_git("--- a.py\n--- .gitignore\n*.log\n--- vendor/a.go\n");
    repo.build();
    assert_eq!(repo.json(&["status"])["differing"], json!([]));
    repo.add("--- new/b.py\n--- run.log\n--- vendor/b.go\n");
    assert_eq!(repo.json(&["status"])["differing"], json!(["new/b.py"]));
}

#[cfg(unix)]
#[test]
fn git_runs_without_the_repositorys_file_monitor() {
    let repo = Repo::indexed(SHOP);
    let ran = repo.outside("ran");
    repo.git(&["config", "core.fsmonitor", &format!("touch '{}'; false", ran.display())]);
    repo.write("shop/web.py", "# edited\n");
    assert_eq!(repo.json(&["status"])["differing"], json!(["shop/web.py"]));
    assert!(!ran.exists());
    repo.git(&["status"]);
    assert!(ran.exists());
}

#[test]
fn an_answer_names_the_edited_and_new_files_that_hold_its_name() {
    let repo = Repo::indexed(
        "--- tax.py\ndef levy(): ...\nlevy()\n--- a/bill.py\n--- other.py\n--- .gitignore\nout/\n",
    );
    assert_eq!(repo.json(&["refs", "levy"])["complete"], true);
    repo.write("other.py", "unrelated = 1\n").write("out/made.py", "levy()\n");
    let answer = repo.json(&["refs", "levy"]);
    assert_eq!((&answer["complete"], &answer["meta"]["warnings"][0]), (&true.into(), &().into()));

    repo.write("a/bill.py", "from tax import levy\n").write("a/new/deep.py", "levy()\n");
    for build in [&[][..], &["--rev", "HEAD"]] {
        if !build.is_empty() {
            repo.build_with(build);
        }
        assert_eq!(repo.json(&["refs", "levy"])["complete"], false);
        for command in ["refs", "impact", "lookup", "search"] {
            assert_contains(&repo.text(&[command, "levy"]), "this: a/bill.py, a/new/deep.py.");
        }
    }
    repo.build();
    assert_eq!(repo.json(&["refs", "levy"])["complete"], true);
}
