use almanac_tests::{Repo, assert_contains};
use serde_json::{Value, json};

const TILL: &str = "
    --- src/till/sums.py
    def add(a, b):
        return a + b

    def refund(a):
        if a:
            a = -a
        return a
    --- tests/test_sums.py
    from till.sums import add

    def test_add():
        assert add(1, 2) == 3
    ";
const LCOV: &str = "TN:\nSF:/home/runner/work/till/till/src/till/sums.py\nDA:1,1\nDA:2,4\nDA:4,1\n\
                    DA:5,0\nDA:6,0\nDA:7,0\nend_of_record\n";

fn build(repo: &Repo, reports: &[&str]) -> Value {
    let paths: Vec<_> = (0..reports.len()).map(|at| repo.outside(&format!("report{at}"))).collect();
    paths.iter().zip(reports).for_each(|(path, text)| std::fs::write(path, text).unwrap());
    let flags: Vec<_> = paths.iter().flat_map(|it| ["--coverage", it.to_str().unwrap()]).collect();
    repo.build_with(&flags)
}

fn tested(repo: &Repo, path: &str) -> Value {
    repo.json(&["risk", path])["files"][0]["coverage"].clone()
}

fn figures([lines_run, lines]: [u32; 2], [functions_run, functions]: [u32; 2]) -> Value {
    json!({"lines": lines, "lines_run": lines_run, "functions": functions, "functions_run": functions_run})
}

#[test]
fn every_format_gives_the_same_figures() {
    let lines = [(1, 1), (2, 4), (4, 1), (5, 0), (6, 0), (7, 0)]
        .map(|(line, hits)| format!(r#"<line number="{line}" hits="{hits}"/>"#))
        .concat();
    let cobertura = format!(
        r#"<?xml version="1.0" ?>
        <!DOCTYPE coverage SYSTEM "coverage-04.dtd">
        <coverage><sources><source>C:\ci\src\till</source></sources><packages><package><classes>
        <class filename="sums.py"><methods/><lines>{lines}</lines></class>
        </classes></package></packages></coverage>"#
    );
    let json = json!({"files": {".tox/py/lib/site-packages/till/sums.py":
        {"executed_lines": [1, 2, 4], "missing_lines": [5, 6, 7]}}});
    let from_windows = format!("\u{feff}{}", LCOV.replace('\n', "\r\n"));
    let repo = Repo::indexed(TILL);
    assert_eq!(tested(&repo, "src/till/sums.py"), Value::Null);
    for report in [LCOV, &from_windows, &cobertura, &json.to_string()] {
        assert_eq!(build(&repo, &[report])["warnings"], json!([]));
        assert_eq!(tested(&repo, "src/till/sums.py"), figures([3, 6], [1, 2]), "{report}");
    }
    build(&repo, &[LCOV, "SF:src/till/sums.py\nDA:5,1\nend_of_record\n"]);
    assert_eq!(tested(&repo, "src/till/sums.py"), figures([4, 6], [2, 2]));
}

#[test]
fn a_go_profile_names_files_by_their_import_paths() {
    let repo = Repo::new(
        "
        --- api/go.mod
        module example.com/till/v2
        --- api/sums/sums.go
        package sums

        func Refund(a int) int {
            if a > 0 {
                // Money goes back.
                return -a
            }
            return a
        }
        ",
    );
    let blocks = ["3.24,4.11 1 1", "4.11,7.3 1 0", "8.2,8.10 1 1"];
    let blocks = blocks.map(|block| format!("example.com/till/v2/sums/sums.go:{block}\n"));
    build(&repo, &[&format!("mode: set\n{}", blocks.concat())]);
    assert_eq!(tested(&repo, "api/sums/sums.go"), figures([3, 4], [1, 1]));
}

#[test]
fn a_measurement_outlives_builds_and_holds_for_what_has_not_changed() {
    let repo = Repo::new(TILL);
    build(&repo, &[LCOV]);
    let measured = std::fs::read(repo.index_path()).unwrap();
    let source = repo.read("src/till/sums.py");
    repo.edit("src/till/sums.py", "return a + b", "total = a + b\n    return total");
    repo.indexer(&["build", "--refresh"]).text();
    assert_eq!(tested(&repo, "src/till/sums.py"), figures([0, 3], [0, 1]));
    repo.write("src/till/sums.py", source).build();
    assert!(measured == std::fs::read(repo.index_path()).unwrap());
    repo.build_with(&["--clean"]);
    assert_eq!(tested(&repo, "src/till/sums.py"), Value::Null);
}

#[test]
fn risk_and_health_name_untested_hotspots() {
    let branches = (0..30).map(|n| format!("    if a == {n}:\n        return {n}\n"));
    let repo = Repo::new(TILL);
    repo.write("src/till/rates.py", format!("def rate(a):\n{}", branches.collect::<String>()));
    let lines: String = (1..=61).map(|n| format!("DA:{n},{}\n", u8::from(n < 8))).collect();
    build(&repo, &[&format!("SF:src/till/rates.py\n{lines}end_of_record\n")]);
    assert_contains(&repo.text(&["risk"]), "untested: tests run 11% of 61 lines");
    assert_contains(&repo.text(&["health"]), "untested: tests run 10% of 60 lines");
}

#[test]
fn a_bad_report_is_refused_by_its_cause_and_the_artifact_stays() {
    let repo = Repo::indexed(TILL);
    let before = std::fs::read(repo.index_path()).unwrap();
    for (report, cause) in [
        ("", "it is empty"),
        ("hello", "it is not LCOV"),
        ("SF:src/till/sums.py\nDA:1,1\n", "cut short"),
        ("SF:src/till/sums.py\nDA:one\nend_of_record\n", "line 2"),
        ("SF:lib/other.py\nDA:1,1\nend_of_record\n", "match no indexed file, such as lib/other.py"),
        ("SF:src/till/sums.py\nDA:4000000000,1\nend_of_record\n", "past the end"),
        ("<coverage><class filename='a.py'>", "cut short"),
        ("<report><package/></report>", "no class with a filename"),
        ("{\"/src/a.js\": {}}", "have other tools write LCOV"),
        ("mode: set\na.go:1.1 1\n", "line 2"),
        ("SQLite format 3\0 and no more", "no sound data file"),
    ] {
        let path = repo.outside("report");
        std::fs::write(&path, report).unwrap();
        let arguments = ["build", "--model", "none", "--coverage", path.to_str().unwrap()];
        assert_contains(&repo.indexer(&arguments).error(1), cause);
    }
    assert!(before == std::fs::read(repo.index_path()).unwrap());
}
