use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

use crate::shop;

#[test]
fn an_overview_quotes_the_repository() {
    let overview = shop().json(&["overview"]);
    assert_eq!(overview["summary"], "Sells tea");
    assert_eq!(overview["stack"], json!([{"ecosystem": "python", "dependencies": ["click"]}]));
    assert_eq!(
        overview["entry_points"][0],
        json!({"path": "shop/cli.py", "line": 4, "name": "shop"})
    );
    assert_eq!(overview["hotspots"][0]["path"], "shop/cart.py");
    assert_eq!(overview["modules"][0]["summary"], "Prices a cart");
    assert!(
        column(&overview["central_symbols"], "id").contains(&"shop/cart.py::cart_total".to_owned())
    );
    assert_eq!(overview["other_folders"], json!(["tests/"]));
}

#[test]
fn the_overview_of_a_wordy_repository_stays_under_600_tokens() {
    let repo = Repo::new("");
    for package in 0..60 {
        let folder = format!("services/subscription_billing_reconciliation_{package}");
        repo.write(
            &format!("{folder}/__init__.py"),
            format!("\"\"\"{}\"\"\"\n", "突き合わせ ".repeat(50)),
        );
        repo.write(&format!("{folder}/__main__.py"), "def main(): ...\n");
    }
    repo.commit("Add the services");
    repo.build();
    let text = repo.text(&["overview"]);
    assert_contains(&text, "of 60 modules");
    assert!(tiktoken_rs::cl100k_base().unwrap().encode_ordinary(&text).len() < 600, "{text}");
}

#[test]
fn context_gathers_what_the_other_tools_know() {
    let repo = shop();
    let target = &repo.json(&["context", "shop/cart.py"])["targets"][0];
    assert_eq!(target["purpose"], "Prices a cart");
    assert_eq!(column(&target["skeleton"], "name"), ["cart_total", "is_empty", "ROUNDING"]);
    assert_eq!(column(&target["callers"], "id"), ["shop/checkout.py::pay"]);
    assert_eq!(column(&target["docs"], "path"), ["README.md"]);
    assert_eq!(target["last_change"]["subject"], "Fix rounding, take 3");
    assert_eq!(
        repo.json(&["context", "cart_total", "--include", "owners"])["targets"][0]["callers"],
        json!([])
    );
    assert_contains(
        &repo.almanac(&["context", "cart_total", "--include", "gossip"]).error(2),
        "last_change",
    );
}

#[test]
fn a_declared_program_is_not_taken_for_a_file_whose_name_ends_alike() {
    let repo = Repo::indexed(
        "
        --- pyproject.toml
        [project]
        scripts = {tea = 'run:main'}
        --- dry_run.py
        def main(): ...
        --- run.py
        def main(): ...
        ",
    );
    assert_eq!(column(&repo.json(&["overview"])["entry_points"], "path"), ["run.py"]);
}

#[test]
fn programs_in_java_and_csharp_start_at_a_static_method() {
    let repo = Repo::indexed(
        "
        --- App.java
        class App {
            public static void main(String[] words) { run(); }
            static void run() {}
        }
        --- Tool.cs
        class Tool {
            static void Main() { Run(); }
            static void Run() {}
        }
        ",
    );
    assert_contains(&repo.text(&["overview"]), "App.java:2 (main), Tool.cs:2 (main)");
    let flows = repo.text(&["get-execution-flows"]);
    assert!(flows.contains("App.main") && flows.contains("Tool.Main"), "{flows}");
}
