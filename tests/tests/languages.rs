//! What answers say of a language at outline level.

use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

const MIXED: &str = "
    --- shop.h
    int ring(int sum);
    --- shop.c
    /* Opens the drawer. */
    int ring(int sum) { return sum; }
    static int forgotten(void) { return 0; }
    static int tally(void) { return 0; }
    --- main.cpp
    int main() { return ring(tally()); }
    --- Till.java
    class Till {
        Till() {}
        private void ring() {}
    }
    --- tool.py
    def _unused(): ...
    ";

#[test]
fn calls_are_only_possible_and_stay_in_their_language() {
    let repo = Repo::indexed(MIXED);
    let calls = json!(repo.almanac(&["export", "calls"]).json_lines());
    assert_eq!(column(&calls, "target_path"), ["shop.c"]);
    assert_eq!(column(&calls, "confidence"), ["possible"]);
    let impact = repo.json(&["impact", "shop.c:ring"]);
    assert_eq!(
        (&impact["total"], column(&impact["possible"], "id")),
        (&json!(0), vec!["main.cpp::main".to_owned()])
    );
    assert_contains(&impact["meta"]["warnings"].to_string(), "outline level (c)");
}

#[test]
fn prototypes_and_constructors_do_not_make_a_name_ambiguous() {
    let repo = Repo::indexed(MIXED);
    assert_eq!(repo.json(&["lookup", "Till"])["symbol"]["kind"], "class");
    assert_eq!(column(&repo.json(&["lookup", "ring"])["candidates"], "id").len(), 2);
    assert_eq!(repo.json(&["lookup", "shop.h:ring"])["symbol"]["signature"], "int ring(int sum);");
    assert_eq!(
        repo.json(&["search", "drawer", "--language", "c"])["results"][0]["id"],
        "shop.c::ring"
    );
}

#[test]
fn no_code_is_called_dead_and_status_gives_the_levels() {
    let repo = Repo::indexed(MIXED);
    let dead = repo.json(&["dead-code", "--min-confidence", "0"]);
    let paths = column(&dead["findings"], "path");
    assert!(!paths.is_empty() && paths.iter().all(|path| path == "tool.py"), "{paths:?}");
    assert_contains(&dead["meta"]["warnings"].to_string(), "outline level (c, cpp, java)");
    let levels = json!({"c": "outline", "cpp": "outline", "java": "outline", "python": "full"});
    assert_eq!(repo.json(&["status"])["levels"], levels);
}

#[test]
fn a_ruby_bang_method_is_not_its_plain_namesake() {
    let repo = Repo::indexed("--- a.rb\nclass A\n  def save; end\n  def save!; end\nend\n");
    for name in ["save", "save!"] {
        assert_eq!(repo.json(&["lookup", &format!("A.{name}")])["symbol"]["name"], name);
    }
}

#[test]
fn an_answer_about_one_file_warns_only_of_its_language() {
    let repo = Repo::indexed(MIXED);
    for tool in ["risk", "context"] {
        assert_contains(&repo.text(&[tool, "shop.c"]), "outline level (c)");
        assert!(!repo.text(&[tool, "tool.py"]).contains("outline level"), "{tool}");
    }
}
