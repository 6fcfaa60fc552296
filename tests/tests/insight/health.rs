use almanac_tests::{Repo, column};
use serde_json::json;

/// Lines 4 to 28 are one loop, with twelve branches in it.
fn tangled(name: &str, extra: usize) -> String {
    let branches: String = (0..12)
        .map(|case| format!("        if item == {case}:\n            total += {case}\n"))
        .collect();
    let rest = "    total = round(total)\n".repeat(12 + extra);
    format!(
        "def {name}(items):\n    total = 0\n\n    for item in items:\n{branches}{rest}    return \
         total\n"
    )
}

#[test]
fn the_tangled_function_that_changes_most_comes_first_with_a_plan() {
    let repo =
        Repo::new("--- use.py\nfrom busy import tally\n\ndef report():\n    return tally([])\n");
    repo.write("asleep.py", tangled("count", 0)).commit("Add");
    for extra in 1..4 {
        repo.write("busy.py", tangled("tally", extra)).commit("Edit");
    }
    repo.build();
    let health = repo.json(&["health"]);
    assert_eq!(column(&health["files"], "path"), ["busy.py", "asleep.py"]);
    assert_eq!(
        health["functions"][0]["markers"],
        json!([{"name": "complexity", "value": 14, "limit": 10}])
    );
    let plan = &health["plans"][0];
    assert_eq!(
        (&plan["id"], &plan["line"], &plan["end_line"]),
        (&json!("extract:busy.py::tally"), &json!(4), &json!(28))
    );
    assert_eq!(column(&plan["callers"], "id"), ["use.py::report"]);
    assert_eq!(repo.json(&["health", "use.py"])["score"], 10.0);
}

#[test]
fn copies_get_one_plan_and_long_signatures_another() {
    let repo = Repo::new("--- c.py\ndef send(a, b, c, d, e, f, g): ...\n");
    repo.write("a.py", tangled("first", 0)).write("b.py", tangled("second", 0)).build();
    assert_eq!(
        column(&repo.json(&["health"])["plans"], "id"),
        ["merge:a.py::first", "group:c.py::send"]
    );
}

#[test]
fn documents_that_name_what_is_gone_are_found() {
    let repo = Repo::new(
        "
        --- app/old.py
        x = 1
        --- app/cart.py
        class Cart:
            def add_item(self): ...
        class Error(Exception): ...
        --- README.md
        See `app/old.py`, `app/cart.py`, `Cart.add_item()` and `Cart.drop_item()`.
        Call `empty_cart()`, `print()`, `os.get_terminal_size()` or `Error.add_note()`; edit `/etc/app.conf`.
        --- CHANGELOG.md
        Removed `empty_cart()`.
        ",
    );
    repo.remove("app/old.py").commit("Drop it");
    repo.build();
    let stale = &repo.json(&["health", "--include", "docs"])["stale_docs"];
    assert_eq!(column(stale, "name"), ["app/old.py", "Cart.drop_item()", "empty_cart()"]);
}

#[test]
fn a_file_is_compared_with_itself_half_a_year_ago() {
    let repo = Repo::new("");
    let write = |path: &str, extra| _ = repo.write(path, tangled(&path[..4], extra));
    ["grows.py", "shrinks.py", "stays.py"].into_iter().for_each(|path| write(path, 30));
    repo.commit("Add");
    [("grows.py", 60), ("shrinks.py", 0), ("young.py", 5)]
        .into_iter()
        .for_each(|(it, extra)| write(it, extra));
    repo.commit_as("Author One <one@example.org>", 400, "Edit");
    repo.build();
    let health = repo.json(&["health"]);
    let files = health["files"].as_array().unwrap().iter();
    let mut found: Vec<_> = files
        .map(|it| format!("{} {}", it["path"], it["trend"]["direction"]).replace('"', ""))
        .collect();
    found.sort();
    assert_eq!(
        found,
        ["grows.py worsening", "shrinks.py improving", "stays.py steady", "young.py new"]
    );
}
