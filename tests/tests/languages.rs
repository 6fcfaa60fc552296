//! What answers say of a language at outline level.

use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

const MIXED: &str = "
    --- shop.php
    <?php
    /* Opens the drawer. */
    function ring($sum) { return $sum; }
    function forgotten() { return 0; }
    --- main.php
    <?php
    function main() { return ring(1); }
    --- Till.rb
    class Till
      def ring; end
    end
    --- tool.py
    def _unused(): ...
    ";

#[test]
fn calls_are_only_possible_and_stay_in_their_language() {
    let repo = Repo::indexed(MIXED);
    let calls = json!(repo.almanac(&["export", "calls"]).json_lines());
    assert_eq!(column(&calls, "target_path"), ["shop.php"]);
    assert_eq!(column(&calls, "confidence"), ["possible"]);
    let impact = repo.json(&["impact", "shop.php:ring"]);
    assert_eq!(
        (&impact["total"], column(&impact["possible"], "id")),
        (&json!(0), vec!["main.php::main".to_owned()])
    );
    assert_contains(&impact["meta"]["warnings"].to_string(), "outline level (php)");
}

#[test]
fn no_code_is_called_dead_and_status_gives_the_levels() {
    let repo = Repo::indexed(MIXED);
    let dead = repo.json(&["dead-code", "--min-confidence", "0"]);
    let paths = column(&dead["findings"], "path");
    assert!(!paths.is_empty() && paths.iter().all(|path| path == "tool.py"), "{paths:?}");
    assert_contains(&dead["meta"]["warnings"].to_string(), "outline level (php, ruby)");
    let levels = json!({"php": "outline", "ruby": "outline", "python": "full"});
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
        assert_contains(&repo.text(&[tool, "shop.php"]), "outline level (php)");
        assert!(!repo.text(&[tool, "tool.py"]).contains("outline level"), "{tool}");
    }
}
