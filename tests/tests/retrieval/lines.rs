//! The modes of `search` that stand in for grep.

use almanac_tests::{Repo, assert_contains, assert_text};

const FILES: &str = r#"
    --- cli.py
    def show_help():
        print("Usage: run")
        print("\nusage: stop")
        print("Usages differ")
    MAX_RETRY_COUNT = 3
    --- daemon.go
    package daemon

    func NewDaemonStore() {}
    func renewDaemonStores() { NewDaemonStore() }
    --- notes.txt
    max_retry_count( is old
      indented
"#;

fn lines(repo: &Repo, mode: &str, query: &str) -> Vec<String> {
    let answer = repo.json(&["search", "--mode", mode, "--", query]);
    let rows = answer["results"].as_array().unwrap().iter();
    let mut lines: Vec<_> =
        rows.map(|row| format!("{}:{}", row["path"].as_str().unwrap(), row["line"])).collect();
    lines.sort();
    lines
}

#[test]
fn a_regex_finds_the_lines_that_git_grep_does() {
    let repo = Repo::indexed(FILES);
    for regex in [
        "sage",
        "ewDaemonStore",
        "NewDaemon",
        r"\bNewDaemonStore\b",
        r"^func \w+Stores?\(",
        r"(?i)max_retry_count",
        r"retry_count\(|Usages ",
        "^  ind",
        r"\)\s+func|^$",
    ] {
        let found = repo.git(&["grep", "-nP", regex]);
        let places = found.lines().map(|line| Vec::from_iter(line.split(':').take(2)).join(":"));
        assert_eq!(lines(&repo, "regex", regex), Vec::from_iter(places), "{regex}");
    }
}

#[test]
fn text_gives_each_line_and_a_word_after_an_escape() {
    assert_text(
        &Repo::indexed(FILES).text(&["search", "--mode", "text", "Usage:"]),
        r#"
        cli.py
          2 show_help: print("Usage: run")
          3: print("\nusage: stop")
        "#,
    );
}

#[test]
fn many_lines_are_counted_and_can_be_had() {
    let repo = Repo::indexed(&format!("--- a.txt\n{}", "tick\n".repeat(300)));
    assert_contains(&repo.text(&["search", "--mode", "regex", "t.ck"]), "Showing 100 of 300");
    let all = repo.json(&["search", "--mode", "text", "tick", "--limit", "500"]);
    assert_eq!(all["results"][299]["line"], 300);
}

#[test]
fn a_bad_regex_is_explained() {
    let output = Repo::indexed(FILES).almanac(&["search", "--mode", "regex", "print("]);
    assert_contains(&output.error(2), "no regular expression: unclosed group; mode text");
}
