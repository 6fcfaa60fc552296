//! What the report covers, and where it may be written.

use almanac_tests::{Repo, assert_contains};
use serde_json::json;

use crate::{SHOP, shop};

const FILE: &str = ".almanac/report.html";

#[test]
fn it_covers_the_records_of_its_period() {
    let repo = shop();
    for (since, first_day, commits, memories) in [
        ("90d", "2024-01-12", 2, 2),
        ("1y", "2023-04-12", 3, 2),
        ("2024-05-01", "2024-05-01", 0, 0),
    ] {
        let written = repo.json(&["report", "--since", since]);
        let fields = ["path", "since", "commits", "memories", "decisions", "recurring_errors"]
            .map(|it| &written[it]);
        assert_eq!(json!(fields), json!([FILE, first_day, commits, memories, 2, 1]));
        let page = repo.read(FILE);
        assert_eq!(page.contains("Fix the rounding of totals"), commits > 0);
        assert_contains(&page, "Prices are in cents");
        assert!(!page.contains("<img") && !page.contains(repo.root().to_str().unwrap()));
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    assert_contains(&repo.almanac(&["report", "--since", "soon"]).error(2), "`since` must be like");
}

#[test]
fn it_shows_only_what_may_be_passed_around() {
    let repo = Repo::indexed(SHOP);
    repo.write("almanac.toml", "[memory]\nteam_log = 'team.log'");
    let store = |text: &str, kind: &str| {
        repo.json(&["remember", text, "--kind", kind])["id"].as_str().unwrap().to_owned()
    };
    repo.json(&["memory", "export", "--team", &store("xshared", "note")]);
    store("xprivate", "note");
    repo.json(&["forget", &store("xforgotten", "decision")]);
    repo.call(
        "supersede_learning",
        json!({"old_id": store("xold", "decision"), "new_text": "xdecided"}),
    );
    let prompt = repo.input(r#"{"event": "Prompt", "prompt": "xcaptured"}"#);
    almanac_tests::Output::of(repo.command("almanac").args(["memory", "capture"]).stdin(prompt))
        .text();

    let shown = |flags: &[&str]| {
        repo.text(&[&["report"], flags].concat());
        let page = repo.read(FILE);
        let all = ["xshared", "xdecided", "xprivate", "xforgotten", "xold", "xcaptured"];
        all.into_iter().filter(|text| page.contains(text)).collect::<Vec<_>>()
    };
    assert_contains(&repo.text(&["report"]), "Left out 1 private memory");
    assert_eq!(shown(&[]), ["xshared", "xdecided"]);
    assert_eq!(shown(&["--include-private"]), ["xshared", "xdecided", "xprivate"]);
    repo.user_settings(&format!("[memory]\nkey = '{}'", "ab".repeat(32)));
    assert_eq!(shown(&[]), ["xshared"]);
}

#[test]
fn an_agent_must_be_given_the_tool_and_cannot_choose_the_file() {
    let repo = Repo::indexed(SHOP);
    for arguments in [&[][..], &["--tools", "all", "--read-only"]] {
        assert!(!repo.serve(arguments).offers("generate_insights"));
    }
    let mut client = repo.serve(&["--tools", "review"]);
    assert_contains(
        &client.call("generate_insights", json!({"out": "page.html"})).unwrap_err(),
        "`out`",
    );
    assert!(!repo.path("page.html").exists() && !repo.path(FILE).exists());
    assert_contains(&client.call("generate_insights", json!({})).unwrap(), FILE);
    assert_contains(&repo.read(FILE), "No error has been recorded twice.");
}

#[test]
fn out_replaces_only_a_page() {
    let repo = Repo::indexed(SHOP);
    assert_contains(&repo.almanac(&["report", "--out", "shop/cart.py"]).error(1), "would be lost");
    assert_contains(&repo.almanac(&["report", "--out", "shop"]).error(1), "not a regular file");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    repo.write("page.html", "old").text(&["report", "--out", "page.html"]);
    assert!(repo.read("page.html").starts_with("<!DOCTYPE html>") && !repo.path(FILE).exists());
}

#[cfg(unix)]
#[test]
fn a_link_in_its_place_is_not_followed() {
    let repo = Repo::indexed(SHOP);
    std::os::unix::fs::symlink(repo.path("shop/cart.py"), repo.path(FILE)).unwrap();
    assert_contains(&repo.almanac(&["call", "generate_insights"]).error(1), "symbolic link");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}
