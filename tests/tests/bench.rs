//! `almanac bench`

use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

const SHOP: &str = r#"
    --- shop/cart.py
    def discount(price):
        """Takes a tenth off the price."""
        return price * 0.9
    --- shop/tax.py
    def levy(price):
        return price * 0.2
    --- shop/ship.py
    def postage(price):
        return 0 if price > 50 else 5
    --- tests/test_cart.py
    def test_discount():
        """Checks what is taken off the price."""
    "#;

#[test]
fn queries_are_derived_and_scored_and_nothing_is_written() {
    let repo = Repo::new(SHOP);
    repo.write("shop/tax.py", "def levy(price):\n    return price * 0.21\n")
        .commit("Raise the levy for everyone");
    repo.write("README.md", "A shop.\n").commit("Say what this shop is");
    repo.build();

    let measured = repo.json(&["bench"]);
    let sets = measured["sets"].as_array().unwrap();
    let queries: Vec<_> = sets.iter().map(|set| column(&set["queries"], "query")).collect();
    assert_eq!(
        json!(queries),
        json!([
            ["Raise the levy for everyone"],
            ["Takes a tenth off the price"],
            ["discount", "postage", "levy"]
        ])
    );
    assert_eq!(sets[0]["queries"][0]["files"], json!(["shop/tax.py"]));
    assert!(sets.iter().all(|set| column(&set["methods"], "hit_rate") == ["1.0"; 4]), "{measured}");
    // All three files have "price".
    let tokens = |method: usize| sets[1]["methods"][method]["mean_tokens"].as_u64().unwrap();
    assert!(0 < tokens(1) && tokens(1) < tokens(2));
    assert_eq!(column(&measured["latency"], "calls"), ["5", "5", "4", "4"]);

    let text = repo.text(&["bench", "--queries", "2"]);
    assert_contains(&text, "Queries from names (2)");
    assert_contains(&text, "git grep -n, ranged reads");
    assert!(!repo.path(".git/almanac").exists());
}

#[test]
fn a_commit_does_not_help_to_answer_its_own_subject() {
    let body = |name: &str, rate: u32| {
        let lines: String = (0..30)
            .map(|step| format!("    price = price * {rate} + {step}  # rounding\n"))
            .collect();
        format!("def {name}(price):\n{lines}")
    };
    let repo = Repo::without_git("");
    repo.git(&["init", "--quiet"]);
    let names = ["aa", "bb", "cc", "dd", "ee", "ff", "gg", "hh"];
    names
        .iter()
        .fold(&repo, |repo, name| repo.write(&format!("{name}.py"), body(name, 1)))
        .commit("Start");
    let subject = "Mend the rounding of a price";
    repo.write("hh.py", body("hh", 2)).commit(subject);
    repo.build();

    assert_eq!(repo.json(&["pack", subject, "--max-tokens", "150"])["spans"][0]["path"], "hh.py");
    let measured = repo.json(&["bench", "--max-tokens", "150"]);
    assert_eq!(measured["sets"][0]["queries"][0]["outcomes"][0]["hit"], false);
}

#[test]
fn what_cannot_be_measured_is_said() {
    let repo = Repo::without_git(SHOP);
    assert_contains(&repo.almanac(&["bench"]).error(1), "almanac-index build");
    repo.build();
    assert_contains(&repo.text(&["bench"]), "Queries from commits (0): none could be derived.");
    assert_contains(&repo.almanac(&["bench", "--queries", "0"]).error(2), "from 1 to 1000");
    assert_contains(
        &Repo::indexed("--- README.md\nA shop.\n").almanac(&["bench"]).error(1),
        "no query can be derived",
    );
}
