use almanac_tests::{Repo, assert_contains, assert_text, column};
use serde_json::json;

use crate::SHOP;

fn ids(repo: &Repo, query: &str, flags: &[&str]) -> Vec<String> {
    column(&repo.json(&[&["search"], flags, &["--", query]].concat())["results"], "id")
}

#[track_caller]
fn check_first(cases: &[(&str, &str)]) {
    let repo = Repo::indexed(SHOP);
    for (query, expected) in cases {
        assert_eq!(ids(&repo, query, &[]).first().map(String::as_str), Some(*expected), "{query}");
    }
}

#[test]
fn a_name_finds_its_definition_above_its_tests() {
    let long = "convertCurrencyUsingTheLatestExchangeRatesFromTheCentralBank";
    check_first(&[
        ("apply_discount", "shop/prices.py::apply_discount"),
        ("applyDiscount", "shop/prices.py::apply_discount"),
        ("Cart.total()", "shop/cart.py::Cart.total"),
        (long, &format!("shop/prices.py::{long}")),
        ("exchange", &format!("shop/prices.py::{long}")),
        ("用户", "shop/i18n.py::创建用户"),
        ("проверка", "shop/i18n.py::创建用户"),
        ("cart.py", "shop/cart.py"),
    ]);
}

#[test]
fn asking_for_tests_docs_or_config_finds_them_first() {
    check_first(&[
        ("how is the discount applied", "shop/prices.py::apply_discount"),
        ("tests for the discount", "tests/test_prices.py::test_apply_discount"),
        ("where is apply_discount tested", "tests/test_prices.py::test_apply_discount"),
        ("documentation on the discount", "docs/pricing.md::Discount rules"),
        ("discount config", "settings.toml"),
    ]);
}

#[test]
fn a_stack_trace_finds_its_frames_innermost_first() {
    let trace = "Traceback (most recent call last):
  File \"/srv/app/shop/cart.py\", line 11, in total
  File \"/srv/app/shop/prices.py\", line 300, in apply_discount
  File \"/usr/lib/python3/mail.py\", line 2, in elsewhere
TypeError: bad operand";
    let results = &Repo::indexed(SHOP).json(&["search", trace])["results"];
    assert_eq!(
        column(results, "id")[..2],
        ["shop/prices.py::apply_discount", "shop/cart.py::Cart.total"]
    );
    assert_eq!(column(results, "line")[..2], ["1", "11"]);
}

#[test]
fn modes_and_filters_narrow_the_hits() {
    let repo = Repo::indexed(SHOP);
    let cases: &[(&str, &[&str], &[&str])] = &[
        (
            "discount",
            &["--kind", "test", "--symbol-kind", "function"],
            &["tests/test_prices.py::test_apply_discount"],
        ),
        ("discount", &["--kind", "config"], &["settings.toml"]),
        ("the discount", &["--language", "ts", "--limit", "1"], &["web/discount.ts::showDiscount"]),
        ("discount", &["--path", "shop/prices.py"], &["shop/prices.py::apply_discount"]),
        ("customer", &["--symbol-kind", "class"], &["shop/cart.py::Cart"]),
        ("passw", &["--mode", "symbol"], &["shop/login.py::check_password"]),
        ("*prices.py", &["--mode", "path"], &["shop/prices.py", "tests/test_prices.py"]),
        ("host: unreachable (retry AND", &["--mode", "text"], &["shop/mail.py::send_email"]),
        ("reachable", &["--mode", "text"], &[]),
        ("* 0.9", &["--mode", "text"], &["shop/prices.py::apply_discount"]),
    ];
    for (query, flags, expected) in cases {
        assert_eq!(ids(&repo, query, flags), *expected, "{query} {flags:?}");
    }
    assert_text(
        &repo.text(&["search", "--mode", "text", "items.append"]),
        "shop/cart.py\n  8 Cart.add_item: self.items.append(item)",
    );
    assert_contains(&repo.almanac(&["search", "x", "--language", "cobol"]).error(2), "python, go");
}

#[test]
fn any_query_is_only_text() {
    let repo = Repo::indexed(SHOP);
    for query in [
        "",
        " ",
        "title:smtp",
        "(smtp",
        "\"smtp",
        "smtp AND NOT",
        "*",
        "[",
        "::",
        "a.py:0",
        "-smtp",
        "___",
    ] {
        for mode in ["auto", "symbol", "path", "concept", "hybrid", "text"] {
            assert!(repo.json(&["search", "--mode", mode, "--", query])["results"].is_array());
        }
        assert!(repo.json(&["pack", "--", query])["spans"].is_array());
    }
    assert_eq!(ids(&repo, "\"smtp AND NOT (", &[])[0], "shop/mail.py::send_email");
    assert_contains(&repo.almanac(&["search", &"x ".repeat(20_000)]).error(2), "at most 32768");
}

#[test]
fn an_empty_answer_says_what_was_searched_and_suggests_names() {
    let repo = Repo::indexed(SHOP);
    assert_contains(&repo.text(&["search", "zebra"]), "Nothing matches `zebra` in 9 indexed files");
    assert_eq!(
        column(&repo.json(&["search", "chek_pasword"])["suggestions"], "name"),
        ["check_password"]
    );
    repo.write("zoo.py", "def zebra(): ...\n").commit("Add a zoo");
    let text = repo.text(&["search", "zebra"]);
    assert_contains(&text, "may change this: zoo.py.");
    assert_contains(&text, "moved on from the index in 1 file");
}

#[test]
fn no_file_floods_the_list() {
    let many: String =
        (0..20).map(|n| format!("def retry_{n}():\n    return 'retry backoff'\n")).collect();
    let others: String =
        (0..4).map(|n| format!("--- other{n}.py\ndef wait():\n    return 'backoff'\n")).collect();
    let repo = Repo::indexed(&format!("--- retry.py\n{many}{others}"));
    let paths = column(&repo.json(&["search", "retry backoff"])["results"], "path");
    assert_eq!(paths.iter().filter(|path| *path == "retry.py").count(), 3);
    assert_eq!(paths.len(), 7);
}

#[test]
fn near_duplicates_are_found_in_other_files() {
    let body = |name: &str, item: &str| {
        format!(
            "def {name}(rows):\n    seen = set()\n    kept = []\n    for {item} in rows:\n        \
             if {item}.key not in seen:\n            seen.add({item}.key)\n            \
             kept.append({item})\n    return sorted(kept, key=len)\n"
        )
    };
    let files = [
        ("a", body("unique", "row")),
        ("b", body("distinct", "entry")),
        ("c", "def unique():\n    print(1 + 2)\n".into()),
    ];
    let repo = Repo::indexed_with_vectors(
        &files.map(|(name, text)| format!("--- {name}.py\n{text}")).concat(),
    );
    let found = repo.call("find_similar", json!({"symbol": "a.py::unique"}));
    assert_eq!(column(&found["results"], "id"), ["b.py::distinct"]);
}

#[test]
fn the_end_of_a_long_query_counts() {
    let repo = Repo::indexed("--- a.py\ndef other(): ...\n--- b.py\ndef refund_order(): ...\n");
    let words: Vec<_> = (0..300).map(|number| format!("word{number}")).collect();
    let frames = "    at call (/lib/runtime.js:1:1)\n".repeat(60);
    for query in [format!("{} refund", words.join(" ")), format!("{frames}    at b.py:1:1")] {
        assert_eq!(repo.json(&["search", &query])["results"][0]["id"], "b.py::refund_order");
    }
}

#[test]
fn a_path_may_be_a_glob() {
    let repo = Repo::indexed(SHOP);
    for (glob, expected) in [
        ("*.ts", &["web/discount.ts"][..]),
        ("shop/{prices,mail}.py", &["shop/prices.py"]),
        ("**/test_*", &["tests/test_prices.py"]),
        ("doc?", &["docs/pricing.md"]),
    ] {
        for (command, list) in [("search", "results"), ("pack", "spans")] {
            let mut paths =
                column(&repo.json(&[command, "discount", "--path", glob])[list], "path");
            paths.sort();
            paths.dedup();
            assert_eq!(paths, expected, "{command} {glob}");
        }
    }
    let uses = repo.json(&["refs", "apply_discount", "--path", "c*.py"]);
    assert_eq!(column(&uses["references"], "path"), ["shop/cart.py"; 2]);
    assert_eq!(repo.json(&["lookup", "total", "--path", "shop/*"])["symbol"]["name"], "total");
    assert_contains(&repo.almanac(&["search", "x", "--path", "*.zig"]).error(1), "*.zig");
    assert_contains(&repo.almanac(&["search", "x", "--path", "shop/[a"]).error(2), "no glob");
}

#[test]
fn a_method_is_found_when_it_is_called_on_a_variable() {
    let repo = Repo::indexed(
        "
        --- frame.go
        package app
        type Frame struct { Notes []string }
        func (f *Frame) Clone() *Frame { return &Frame{} }
        --- walk.go
        package app
        func walk(f []string) bool { empty := len(f) == 0; f = f[1:]; f = f[1:]; return empty }
        ",
    );
    assert_eq!(
        ids(&repo, "f.Notes is empty after f.Clone()", &[])[..2]
            .iter()
            .filter(|id| id.starts_with("frame.go"))
            .count(),
        2
    );
}

#[test]
fn asking_how_to_run_something_finds_instructions() {
    let repo = Repo::indexed(
        "
        --- docs/development.md
        # Front end

        Run the frontend tests with `pnpm test`.
        --- tests/test_frontend.py
        def test_frontend_runs():
            run(frontend)
        ",
    );
    assert_eq!(
        ids(&repo, "How do I run the frontend tests", &[])[0],
        "docs/development.md::Front end"
    );
}

#[test]
fn a_line_in_a_long_definition_gives_the_lines_around_it() {
    let fields: String = (2..=200).map(|n| format!("    print({n})\n")).collect();
    let repo = Repo::indexed(&format!("--- big.py\nclass Big:\n{fields}"));
    let shown = |symbol| {
        let symbol = &repo.json(&["lookup", symbol, "--body"])["symbol"];
        (symbol["start_line"].as_u64().unwrap(), symbol["body"].as_str().unwrap().lines().count())
    };
    assert_eq!(shown("big.py:100"), (80, 41));
    assert_eq!(shown("big.py:195"), (175, 26));
    assert_eq!(shown("Big"), (1, 200));
    assert_contains(&repo.text(&["lookup", "big.py:100", "--body"]), "look up big.py::Big for all");
}

#[test]
fn documents_may_write_a_compound_as_two_words() {
    let repo = Repo::indexed(
        "
        --- a.md
        # Back end
        Run the tests with pytest.
        --- b.md
        # Front end
        Run the tests with the jest program.
        ",
    );
    assert_eq!(ids(&repo, "How do I run the frontend tests", &[])[0], "b.md::Front end");
    assert_eq!(ids(&repo, "How do I run the backend tests", &[])[0], "a.md::Back end");
}
