//! What the tools make of C and C++, where one thing is written in several places.

use almanac_tests::{Repo, column};
use serde_json::json;

const SHOP: &str = r#"
    --- shop.h
    /* Opens the drawer. */
    int ring(int sum);
    void nap(void);
    int unsold(void);
    --- shop.c
    #include "shop.h"
    #define _GNU_SOURCE
    #define LIMIT 3
    static int forgotten(void);
    enum size { SMALL };
    int ring(int sum) { return sum + SMALL; }

    int unsold(void) { return 0; }

    static int forgotten(void) { return 0; }

    __attribute__((constructor)) static void start(void) {}
    --- unix/nap.c
    void nap(void) {}
    --- win32/nap.c
    void nap(void) {}
    --- commands.c
    #define RUN(name) run_##name()
    #define RUN_EACH(name) RUN(name)
    #define LAST undo
    static void run_add(void) {}
    static void run_drop(void) {}
    static void run_undo(void) {}
    int main(void) { RUN(add); RUN_EACH(drop); RUN_EACH(LAST); }
    --- till.hpp
    struct Till { Till(); int total(); };
    --- main.cpp
    #include "shop.h"
    #include "till.hpp"
    Till::Till() {}
    int Till::total() { nap(); return ring(1); }
    int main() { return Till().total(); }
    "#;

#[test]
fn a_prototype_and_its_definition_are_one_thing() {
    let repo = Repo::indexed(SHOP);
    let ring = repo.json(&["lookup", "ring"]);
    assert_eq!(ring["symbol"]["id"], "shop.c::ring");
    assert_eq!(ring["symbol"]["doc"], "Opens the drawer.");
    assert_eq!(column(&ring["declarations"], "id"), ["shop.h::ring"]);
    for named in ["ring", "shop.h::ring"] {
        let callers = &repo.json(&["lookup", named])["callers"];
        assert_eq!(column(callers, "id"), ["main.cpp::Till.total"], "{named}");
        assert_eq!(repo.json(&["impact", named])["total"], 2, "{named}");
    }
    let lines = &repo.json(&["refs", "ring"])["references"];
    assert_eq!(column(lines, "kind"), ["call", "definition"]);
    assert_eq!(column(lines, "confidence"), ["resolved"; 2]);
}

#[test]
fn a_prototype_stands_for_the_definitions_of_all_systems() {
    let nap = Repo::indexed(SHOP).json(&["lookup", "nap"]);
    assert_eq!(column(&nap["definitions"], "path"), ["unix/nap.c", "win32/nap.c"]);
    assert_eq!(column(&nap["callers"], "id"), ["main.cpp::Till.total"]);
    assert_eq!(nap["possible_callers"], json!([]));
}

#[test]
fn a_class_lists_each_method_once() {
    let till = Repo::indexed(SHOP).json(&["lookup", "Till"]);
    assert_eq!(column(&till["members"], "name"), ["Till", "total"]);
}

#[test]
fn dead_code_is_safe_only_where_no_macro_can_name_it() {
    let dead = Repo::indexed(SHOP).json(&["dead-code", "--min-confidence", "0"]);
    let findings = dead["findings"].as_array().unwrap().iter();
    let findings = Vec::from_iter(findings.map(|it| json!([it["id"], it["safe_to_delete"]])));
    let expected = json!([
        ["shop.c::forgotten", true],
        ["commands.c::run_undo", false],
        ["shop.c::LIMIT", false],
        ["shop.c::unsold", false],
    ]);
    assert_eq!(json!(findings), expected);
}

const TESTED: &str = r#"
    --- till.h
    int total(int sum);
    --- till.cc
    int total(int sum) { return sum; }
    --- checks.cc
    #include "till.h"
    struct Tills : testing::TestWithParam<int> {};
    TEST(Sums, AddUp) { total(1); }
    TEST(Sums, StayPut) {}
    TEST_P(Tills, Open) { total(2); }
    "#;

#[test]
fn google_test_gets_a_filter() {
    let ctest = "ctest --test-dir build --output-on-failure";
    let filter = "Sums.AddUp:Tills.Open/*:*/Tills.Open/*";
    let names = "(^|/)Sums(/[^.]*)?[.]AddUp($|[/<])|(^|/)Tills(/[^.]*)?[.]Open($|[/<])";
    for (file, text, command) in [
        ("CMakeLists.txt", "", format!("cmake --build build && GTEST_FILTER='{filter}' {ctest}")),
        (
            "CMakeLists.txt",
            "gtest_discover_tests(checks)",
            format!("cmake --build build && {ctest} '--tests-regex={names}'"),
        ),
        ("MODULE.bazel", "", format!("bazel test '--test_filter={filter}' //:all")),
    ] {
        let repo = Repo::indexed(&format!("{TESTED}--- {file}\n    {text}\n    "));
        let answer = repo.edit("till.cc", "return sum", "return -sum").json(&["affected-tests"]);
        assert_eq!(answer["quick_commands"][0], command, "{answer}");
    }
}

#[test]
fn ignored_compile_commands_choose_a_header_and_leave_no_path_of_the_machine() {
    let fixture = r#"
        --- .gitignore
        build
        --- one/config.h
        --- two/config.h
        --- app/main.c
        #include "config.h"
        "#;
    let repo = Repo::new(fixture);
    let build_in = |checkout: &str| {
        let command = format!("cc -I{checkout}/two -I/usr/include -I{checkout}/build -c main.c");
        let file = format!("{checkout}/app/main.c");
        let commands = json!([{"directory": checkout, "file": file, "command": command}]);
        repo.write("build/debug/compile_commands.json", commands.to_string()).build();
        std::fs::read(repo.path(".almanac/index.alm")).unwrap()
    };
    let importers = |repo: &Repo| {
        ["one/config.h", "two/config.h"]
            .map(|it| repo.json(&["lookup", it])["totals"]["references"].clone())
    };
    assert!(build_in("/srv/shop") == build_in("/home/ci/work/shop"));
    assert_eq!(importers(&repo), [0, 1]);
    repo.edit("build/debug/compile_commands.json", "/two", "/one");
    repo.indexer(&["build", "--refresh"]).text();
    assert_eq!(importers(&repo), [1, 0]);
    std::fs::remove_dir_all(repo.path("build")).unwrap();
    repo.build();
    assert_eq!(importers(&repo), [1, 1]);
}
