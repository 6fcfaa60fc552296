//! A file's history follows it to its new path, as `git log --follow` does.

use almanac_tests::column;

use crate::{TWO, edited, module, risk};

#[test]
fn commits_and_last_changes_agree_with_git() {
    let repo = edited(3);
    repo.remove("a.py").write("lib/b.py", module("a", 2)).commit_as(TWO, 5, "Move");
    repo.remove("lib/b.py").write("lib/語 c.py", module("a", 3)).commit("Rename and edit");
    repo.write("a.py", "unrelated = True\n")
        .write("d.py", module("d", 0))
        .commit("Reuse the old name");
    repo.remove("d.py").write("e.py", module("e", 1)).commit("Replace d");
    repo.build();
    for path in ["lib/語 c.py", "a.py", "e.py"] {
        let log = repo.git(&["log", "--follow", "--no-merges", "--format=%H", "--", path]);
        let file = risk(&repo, path);
        assert_eq!(file["commits"], log.lines().count(), "{path}");
        assert_eq!(file["last_change"]["commit"].as_str(), log.lines().next(), "{path}");
    }
    assert!(
        !column(&risk(&repo, "lib/語 c.py")["owners"], "name").contains(&"Author Two".to_owned())
    );
    let origin = &repo.json(&["why", "--targets", "lib/語 c.py"])["origins"][0];
    assert_eq!(column(&origin["renames"], "from"), ["a.py", "lib/b.py"]);
    assert_eq!((&origin["first"]["subject"], &origin["created"]), (&"Start".into(), &true.into()));
}
