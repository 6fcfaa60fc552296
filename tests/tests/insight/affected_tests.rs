use almanac_tests::{Repo, assert_contains, assert_text, column};
use serde_json::json;

const TILL: &str = r#"
    --- till/__init__.py
    --- till/money.py
    class Money:
        def __eq__(self, other):
            return True

    def round_up(cents):
        return cents + 1

    def receipt():
        return open("till/receipt.tmpl").read()
    --- till/receipt.tmpl
    Thank you
    --- till/pay.py
    from till.money import round_up

    def pay(cents):
        return round_up(cents)
    --- till/clock.py
    def now():
        return 0
    --- tests/test_pay.py
    from till.pay import pay

    def test_pay():
        assert pay(1) == 2

    def test_nothing():
        pass
    --- tests/test_values.py
    from till.money import Money, receipt

    class TestValues:
        def test_equal(self):
            assert Money() == Money()

        def test_receipt(self):
            assert receipt()
    --- tests/test_time.py
    from till.clock import now

    def test_now():
        assert now() == 0
    "#;

fn picked(repo: &Repo) -> Vec<String> {
    let tests = &repo.json(&["affected-tests"])["tests"];
    let both = column(tests, "id").into_iter().zip(column(tests, "reason"));
    both.map(|(id, reason)| format!("{id} {reason}")).collect()
}

#[test]
fn callers_come_before_importers_and_strangers_stay_out() {
    let repo = Repo::indexed(TILL);
    assert_contains(&repo.text(&["affected-tests"]), "No changes in uncommitted work");
    repo.edit("till/money.py", "cents + 1", "cents + 2");
    let expected = [
        "tests/test_pay.py::test_pay calls pay, which calls round_up",
        "tests/test_values.py imports till/money.py",
    ];
    assert_eq!(picked(&repo), expected);
    repo.build();
    assert_eq!(picked(&repo), expected);
    assert_contains(
        &repo.text(&["change-risk"]),
        "Tests to run, by file: tests/test_pay.py::test_pay",
    );
    repo.commit("Round further");
    repo.build();
    assert_text(
        &repo
            .text(&["affected-tests", "HEAD~.."])
            .split_once(": ")
            .map(|it| it.1.to_owned())
            .unwrap(),
        "
        2 of 3 test files, likeliest first
        tests/test_pay.py test_pay: calls pay, which calls round_up
        tests/test_values.py: imports till/money.py

        Run first
        python -m pytest tests/test_pay.py::test_pay tests/test_values.py

        Run all of these files
        python -m pytest tests/test_pay.py tests/test_values.py
        ",
    );
    let cut = repo.json(&["affected-tests", "HEAD", "--limit", "1"]);
    assert_eq!(cut["commands"], json!(["python -m pytest tests/test_pay.py"]));
    assert_eq!(cut["meta"]["truncated"], true);
}

#[test]
fn what_no_call_leads_to_is_found_too() {
    for (path, old, new, first) in [
        (
            "till/money.py",
            "True",
            "False",
            "tests/test_values.py::TestValues.test_equal calls Money, which has Money.__eq__",
        ),
        (
            "till/receipt.tmpl",
            "you",
            "ye",
            "tests/test_values.py::TestValues.test_receipt calls receipt, which names till/receipt.tmpl",
        ),
        (
            "till/clock.py",
            "def now",
            "import os\ndef now",
            "tests/test_time.py imports till/clock.py",
        ),
        ("tests/test_pay.py", "pass", "return", "tests/test_pay.py::test_nothing is changed"),
    ] {
        let repo = Repo::indexed(TILL);
        repo.edit(path, old, new);
        assert_eq!(picked(&repo)[0], first);
    }
}

#[test]
fn files_that_come_and_go_count_before_and_after_a_build() {
    let repo = Repo::indexed(TILL);
    repo.remove("till/clock.py").remove("tests/test_pay.py");
    repo.write("tests/test_new.py", "def test_new():\n    pass\n");
    for _ in ["before", "after"] {
        let mut paths = column(&repo.json(&["affected-tests"])["tests"], "path");
        paths.sort();
        paths.dedup();
        assert_eq!(paths, ["tests/test_new.py", "tests/test_time.py"]);
        repo.build();
    }
}

#[test]
fn fixtures_and_routes_lead_to_tests() {
    let repo = Repo::indexed(
        r#"
        --- shop/web.py
        from flask import Flask
        app = Flask(__name__)

        def stock():
            return 1

        @app.get("/prices")
        def prices():
            return "2"
        --- tests/conftest.py
        import pytest
        from shop.web import app, stock

        @pytest.fixture
        def shelf():
            return stock()

        @pytest.fixture
        def client():
            return app.test_client()
        --- tests/test_one.py
        def test_full(shelf):
            assert shelf
        --- tests/test_two.py
        def test_page(client):
            client.get("/prices")
        "#,
    );
    repo.edit("shop/web.py", "return 1", "return 3");
    assert_eq!(picked(&repo), ["tests/test_one.py::test_full calls shelf, which calls stock"]);
    repo.edit("shop/web.py", "return 3", "return 1").edit("shop/web.py", "2", "4");
    assert_eq!(picked(&repo)[0], "tests/test_two.py::test_page requests the route of prices");
}

#[test]
fn settings_concern_every_test_and_documents_none() {
    let repo = Repo::indexed(TILL);
    repo.write("README.md", "Pay with money.\n");
    assert_eq!(picked(&repo), [""; 0]);
    repo.write("pytest.ini", "[pytest]\n");
    assert_eq!(picked(&repo).len(), 3);
}

#[test]
fn a_new_conftest_concerns_the_tests_below_it() {
    let repo = Repo::indexed(TILL);
    repo.write("docs/conftest.py", "import os\n");
    assert_eq!(picked(&repo), [""; 0]);
    repo.write("tests/conftest.py", "import os\n");
    assert_eq!(picked(&repo).len(), 3);
}

#[test]
fn a_test_that_usually_changes_too_is_picked() {
    let repo = Repo::new(TILL);
    for round in 1..=3 {
        repo.write("till/rates.py", format!("RATE = {round}\n"));
        repo.write("tests/test_outside.py", format!("def test_it():\n    assert {round}\n"));
        repo.commit("Raise the rate");
    }
    repo.build();
    repo.write("till/rates.py", "RATE = 4\n");
    assert_eq!(
        picked(&repo),
        ["tests/test_outside.py changed in 100% of the commits to till/rates.py"]
    );
}

#[test]
fn coverage_adds_the_tests_that_ran_it_and_drops_guesses() {
    let repo = Repo::new(TILL);
    let report = json!({"files": {"till/money.py": {
        "executed_lines": [1, 2, 3, 5, 6, 8], "missing_lines": [9],
        "contexts": {
            "3": ["tests/test_time.py::test_now[1]|run"],
            "6": ["test_pay.test_pay", "test_values.TestValues.test_receipt"],
        },
    }}});
    let path = repo.outside("coverage.json");
    std::fs::write(&path, report.to_string()).unwrap();
    repo.build_with(&["--coverage", path.to_str().unwrap()]);
    repo.edit("till/money.py", "True", "False").build();
    assert_eq!(picked(&repo), ["tests/test_time.py::test_now ran __eq__ under coverage"]);
    repo.edit("till/money.py", ".read()", ".readline()");
    assert_eq!(
        column(&repo.json(&["affected-tests"])["untested"], "id"),
        ["till/money.py::receipt"]
    );
}

#[test]
fn the_projects_of_dotnet_and_cmake_are_settings_too() {
    let repo = Repo::indexed(
        r#"
        --- net/Shop.csproj
        <Project Sdk="Microsoft.NET.Sdk"></Project>
        --- net/tests/CartTests.cs
        using Xunit;
        public class CartTests { [Fact] public void Adds() {} }
        --- native/CMakeLists.txt
        project(shop)
        --- native/tests/cart_test.cc
        #include <gtest/gtest.h>
        TEST(Cart, Adds) {}
        "#,
    );
    for (settings, test) in [
        ("net/Shop.csproj", "net/tests/CartTests.cs"),
        ("native/CMakeLists.txt", "native/tests/cart_test.cc"),
    ] {
        let text = repo.read(settings);
        repo.write(settings, format!("{text}\n"));
        assert_eq!(picked(&repo), [format!("{test} depends on {settings}")]);
        repo.write(settings, text);
    }
}
