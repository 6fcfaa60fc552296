//! The dashboard and the report, on a repository and memories that are full of markup.

mod browser;
mod dashboard;
mod report;
mod webdriver;

use almanac_tests::{HttpServer, Repo};
use serde_json::json;

/// Breaks out of an attribute, a title and an SVG if any of them is not escaped, and leaves a mark
/// if it runs.
const MARKUP: &str = r#""'></title></svg></pre><img src=x onerror=document.title='ran'><script>document.title='ran'</script>"#;
const MARKUP_FILE: &str = r#"shop/<img src=x onerror=alert(1)>/a"&b #1?.py"#;

const SHOP: &str = r#"
    --- shop/cart.py
    from shop.prices import total

    def checkout(items):
        return total(items)

    def _forgotten():
        return 1
    --- shop/prices.py
    def total(items):
        return rounded(sum(items))

    def rounded(amount):
        return round(amount, 2)

    def ship(street, town, code, country, weight, speed, wrap, note):
        return street
    --- docs/adr/0001-cents.md
    # Prices are in cents

    Floats lose money.
"#;

/// Three commits on days 0, 100 and 101, and on day 102 a decision, a stale note and an error that
/// recurs.
fn shop() -> Repo {
    let repo = Repo::new(SHOP);
    repo.write(MARKUP_FILE, format!("def greet():\n    \"\"\"{MARKUP}\"\"\"\n"));
    repo.write("README.md", format!("# {MARKUP}\n\nA shop. {MARKUP}\n"));
    repo.edit("shop/cart.py", "return 1", "return 2");
    repo.edit("shop/prices.py", "amount, 2", "amount, 3");
    repo.commit_as("Author \"&amp;\" Two <two@example.com>", 100, &format!("Greet {MARKUP}"));
    repo.user_settings("[memory]\nnow = \"2024-04-12T12:00:00Z\"\n");
    repo.build();

    let decision = json!({"content": format!("Sum first {MARKUP}"), "kind": "decision", "about": ["total"], "source": MARKUP});
    let decision = repo.call("remember", decision)["id"].take();
    let note = json!({"content": "Three places", "tier": "semantic", "about": ["rounded"], "associations": [decision]});
    repo.call("remember", note);
    for _ in 0..2 {
        repo.call(
            "record_error",
            json!({"error_type": "KeyError", "message": MARKUP, "file_path": MARKUP_FILE}),
        );
    }
    repo.edit("shop/cart.py", "return 2", "return 3");
    repo.edit("shop/prices.py", "amount, 3", "amount, 4");
    repo.commit("Fix the rounding of totals");
    repo.build();
    repo
}

fn dashboard(repo: &Repo) -> HttpServer {
    HttpServer::spawn(repo.command("almanac").arg("ui"))
}
