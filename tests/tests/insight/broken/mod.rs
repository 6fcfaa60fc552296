//! What `change-risk` says that a change broke.

mod languages;

use almanac_tests::{Output, Repo, assert_contains, program};

/// `id change path:line path:line` for each broken definition.
#[track_caller]
fn broken(repo: &Repo, revspec: &[&str]) -> Vec<String> {
    let answer = repo.json(&[&["change-risk"], revspec].concat());
    let all = answer["broken"].as_array().unwrap_or_else(|| panic!("{answer}"));
    let lines = all.iter().map(|it| {
        let uses = it["uses"].as_array().unwrap().iter();
        let uses = Vec::from_iter(uses.map(|at| format!("{}:{}", at["path"], at["line"])));
        format!("{} {} {}", it["id"], it["change"], uses.join(" ")).replace('"', "")
    });
    let mut lines: Vec<_> = lines.collect();
    lines.sort();
    lines
}

const TAX: &str = "
    --- tax.py
    def levy(n):
        return n

    def twice(n):
        return levy(levy(n))
    --- bill.py
    from tax import levy as due

    def total(n):
        return due(n)
    --- other.py
    def levy(): ...
    levy()
    ";
const RENAMED: &str = "tax.py::levy renamed bill.py:1 bill.py:4 tax.py:5";

#[test]
fn it_is_the_same_whenever_the_index_was_built() {
    let repo = Repo::indexed(TAX);
    repo.edit("tax.py", "def levy", "def charge");
    assert_eq!(broken(&repo, &[]), [RENAMED]);
    repo.build();
    assert_eq!(broken(&repo, &[]), [RENAMED]);
    assert_contains(
        &repo.text(&["change-risk"]),
        "Broken: tax.py::levy was renamed to charge, with 3 uses left\n  bill.py:1, 4\n  tax.py:5",
    );
    repo.commit("Rename the levy");
    repo.edit("tax.py", "levy", "charge").edit("bill.py", "levy", "charge").commit("Mend its uses");
    for _ in ["older", "newer"] {
        assert_eq!(broken(&repo, &["HEAD~"]), [RENAMED]);
        assert_eq!(broken(&repo, &["HEAD~2..HEAD"]), [""; 0]);
        repo.build();
    }
}

#[test]
fn a_move_breaks_only_the_uses_that_do_not_follow() {
    let repo = Repo::indexed(TAX);
    repo.git(&["mv", "tax.py", "dues.py"]);
    assert_eq!(broken(&repo, &[]), ["tax.py::levy removed bill.py:1 bill.py:4"]);
    assert_contains(&repo.text(&["change-risk"]), "was moved to dues.py::levy");
    assert_eq!(broken(repo.write("tax.py", "from dues import levy\n"), &[]), [""; 0]);
    assert_eq!(broken(repo.write("tax.py", "from dues import *\n"), &[]), [""; 0]);
    repo.remove("tax.py").edit("bill.py", "from tax", "from dues");
    assert_eq!(broken(&repo, &[]), [""; 0]);
    repo.write("new.py", "import dues\ndues.levy(1)\n").commit("Move the levy");
    repo.write("dues.py", "").write("newer.py", "from dues import twice\ntwice(1)\n");
    assert_eq!(
        broken(&repo, &[]),
        [
            "dues.py::levy removed bill.py:1 bill.py:4 new.py:2",
            "dues.py::twice removed newer.py:1 newer.py:2"
        ]
    );
}

#[test]
fn it_fails_on_request_and_when_it_cannot_tell() {
    let repo = Repo::indexed(TAX);
    let status = || repo.almanac(&["change-risk", "--fail-on", "broken"]).code;
    repo.edit("tax.py", "return n", "return 2 * n");
    assert_eq!(status(), Some(0));

    let alone = repo.outside("almanac");
    std::fs::copy(program("almanac"), &alone).unwrap();
    let path = std::env::var_os("PATH").unwrap();
    let others = std::env::split_paths(&path).filter(|it| !it.join("almanac-index").exists());
    let mut without = repo.isolated(alone);
    without.env("PATH", std::env::join_paths(others).unwrap());
    let unchecked = Output::of(without.args(["change-risk", "--fail-on", "broken"]));
    assert_contains(&unchecked.stdout, "Not checked for what broke: that needs almanac-index");
    assert_eq!(unchecked.code, Some(1));

    repo.edit("tax.py", "def levy", "def charge");
    assert_eq!((status(), repo.almanac(&["change-risk"]).code), (Some(1), Some(0)));
    repo.edit("tax.py", "def charge(n):", "def levy(n:");
    assert_contains(
        &repo.text(&["change-risk"]),
        "Not checked for what broke: tax.py (syntax error",
    );
}
