//! Long queries: bug reports with prose, scripts, traces and their templates.

use almanac_tests::{Repo, assert_contains, column};

const LEDGER: &str = r#"
    --- ledger/api.py
    from ledger.inner import squash


    def settle(entries):
        return squash(entries)


    def audit(entries):
        return list(entries)
    --- ledger/inner.py
    def squash(rows):
        kept = {}
        for row in rows:
            if row.key in kept:
                continue
            kept[row.key] = row
        return kept
    --- ledger/idle.py
    def stretch(rows):
        kept = {}
        for row in rows:
            if row.key in kept:
                continue
            kept[row.key] = row
        return kept
    --- ledger/rates.py
    def describe_rate(currency):
        """A rate is known or not known for a currency on a day. No currency has two."""
        return currency


    def convert(amount, code):
        table = load()
        if code not in table:
            raise LookupError("no rate is known for currency %s on that day" % code)
        return amount * table[code]
    --- ledger/forms.py
    def describe_expected_behavior(steps, reproduce, tracker, guide):
        """Describe the steps to reproduce, and search the tracker and the guide."""
        return steps
    --- tests/test_rates.py
    def test_unknown():
        assert fails("no rate is known for currency XXX on that day")
"#;

fn ids(repo: &Repo, query: &str) -> Vec<String> {
    column(&repo.json(&["search", "--symbol-kind", "function", "--", query])["results"], "id")
}

#[test]
fn an_error_message_leads_to_the_line_that_raises_it() {
    let repo = Repo::indexed(LEDGER);
    let message = "LookupError: no rate is known for currency CHF on that day";
    let report = format!("Crash on Mondays\n\nIt worked last week.\n\n```\n{message}\n```");
    for query in [message, &report] {
        let best = &repo.json(&["search", query])["results"][0];
        assert_eq!(best["id"], "ledger/rates.py::convert", "{query}");
        assert_eq!(best["line"], 9);
    }
}

#[test]
fn a_name_in_a_script_leads_to_what_implements_it() {
    let report = "Payments vanish\n\nI get one where I gave two.\n\n\
        ```python\nfrom ledger.api import settle\nprint(settle([first, second]))\n```";
    let found = ids(&Repo::indexed(LEDGER), report);
    assert_eq!(found[0], "ledger/api.py::settle");
    // These two have the same words, and none of them is in the report.
    let place = |id: &str| found.iter().position(|it| it == id).unwrap_or(usize::MAX);
    assert!(place("ledger/inner.py::squash") < place("ledger/idle.py::stretch"), "{found:?}");
}

#[test]
fn a_template_counts_for_nothing() {
    let repo = Repo::indexed(LEDGER);
    let plain = "Converting gives a wrong amount\n\nThe table is out of date.\nI use euros.";
    let filled = "Converting gives a wrong amount\r\n<!-- Search the tracker and the guide. -->\r\n\
        - [x] I searched the tracker\r\n### Describe the bug\r\nThe table is out of date.\r\n\
        **Steps to reproduce**\r\nI use euros.\r\n### Expected behavior\r\n_No response_\r\n\
        ### Environment\r\nstretch 1.2.3 with audit on";
    let results = |query| repo.json(&["search", query])["results"].clone();
    assert_eq!(results(plain)[0]["id"], "ledger/rates.py::convert");
    assert_eq!(results(filled), results(plain));
}

#[test]
fn a_pack_for_a_report_shows_the_answer_whole() {
    let report = "Rows with one key are dropped\n\nI expected both rows to be kept, but it fails:\n\
        ```\nTraceback (most recent call last):\n  File \"/opt/ledger/api.py\", line 5, in settle\n  \
        File \"/opt/ledger/inner.py\", line 4, in squash\nAttributeError: key\n```";
    let pack = Repo::indexed(LEDGER).json(&["pack", report]);
    assert_eq!(pack["symbols"][0], "ledger/inner.py::squash");
    assert_eq!(
        pack["spans"][0],
        serde_json::json!({"path": "ledger/inner.py", "line": 1, "end_line": 7})
    );
}

#[test]
fn filters_hold_for_a_report() {
    let repo = Repo::indexed(LEDGER);
    let report = "No rate is known\n\nFor some currency.\nOn some day.";
    let paths = |flags: &[&str]| {
        column(&repo.json(&[&["search", report], flags].concat())["results"], "path")
    };
    assert_eq!(paths(&[])[0], "ledger/rates.py");
    assert_eq!(paths(&["--kind", "test", "--symbol-kind", "function"]), ["tests/test_rates.py"]);
    assert!(paths(&["--symbol-kind", "class"]).is_empty());
}

#[test]
fn a_report_on_another_project_is_said_to_be_one() {
    let report =
        "Shader flickers on Vulkan swapchain resize\n\nThe texture goes black.\nThen it is kept.";
    let pack = Repo::indexed(LEDGER).json(&["pack", report]);
    assert_contains(pack["text"].as_str().unwrap(), "seems not to be in the repository");
    assert_eq!(pack["symbols"], pack["named"]);
}

#[test]
fn what_is_left_of_the_budget_finishes_a_long_definition() {
    let steps: String = (0..80).map(|n| format!("    rows = fold(rows, {n})\n")).collect();
    let others: String =
        (0..3).map(|n| format!("--- m{n}.py\ndef squash(rows):\n    return rows\n")).collect();
    let repo = Repo::indexed(&format!("--- long.py\ndef squash(rows):\n{steps}{others}"));
    let pack = repo.json(&["pack", "squash drops rows\n\nI gave it two rows.\nOne came back."]);
    let whole = serde_json::json!({"path": "long.py", "line": 1, "end_line": 81});
    assert!(pack["spans"].as_array().unwrap().contains(&whole), "{pack}");
}
