//! The `repo` argument.

use std::fs;

use almanac_tests::{Repo, assert_contains, column, damage};
use serde_json::json;

use crate::{LIBRARY, Team, rows};

#[test]
fn a_call_is_about_the_current_repository_unless_it_names_another() {
    let team = Team::usual();
    let path = |repo: &str| {
        team.home().call("lookup_symbol", json!({"symbol": "render", "repo": repo}))["symbol"]["path"].take()
    };
    assert_eq!(
        [path(""), path("shop"), path("kit")],
        ["shop/pages.py", "shop/pages.py", "src/textkit/markup.py"]
    );
    let everywhere = team.home().json(&["lookup", "render", "--repo", "all"]);
    assert_eq!(
        rows(&everywhere["repos"], &["repo", "status"]),
        ["kit resolved", "shop resolved", "web not_found"]
    );
    assert_contains(
        &team.home().text(&["lookup", "render", "--repo", "all"]),
        "Answers from kit, shop; nothing in web.",
    );
    assert_contains(
        &team.home().almanac(&["map", "--repo", "kti"]).error(2),
        "there is kit, shop, web",
    );
    assert_eq!(
        team.home().json(&["status", "--repo", "kit"])["meta"]["commit"],
        team.0[1].git(&["rev-parse", "HEAD"])
    );
}

#[test]
fn a_search_of_all_is_one_ranking() {
    let team = Team::usual();
    team.0[1].write("src/textkit/markup.py", "");
    let search =
        |arguments: &[&str]| team.home().json(&[&["search", "--repo", "all"], arguments].concat());
    let found = search(&["make text safe for a page"]);
    assert_eq!(rows(&found["results"], &["repo", "name"])[0], "kit escape");
    assert_eq!(found["meta"]["stale"], json!(["kit:src/textkit/markup.py"]));
    assert_eq!(rows(&search(&["loadOrder"])["results"], &["repo", "name"])[0], "web loadOrder");
    let named = search(&["render", "--mode", "symbol", "--limit", "1"]);
    assert_eq!((&named["total"], &named["meta"]["truncated"]), (&json!(2), &json!(true)));
    assert_eq!(column(&search(&["render", "--path", "shop"])["results"], "repo"), ["shop"]);
}

#[test]
fn the_parts_of_a_pack_share_its_budget() {
    let long = |name: &str| {
        format!(
            "--- {name}.py\ndef parse_header(line):\n{}",
            "    line = line.strip()\n".repeat(400)
        )
    };
    let team = Team::of(&[("one", &long("first")), ("two", &long("second")), ("kit", LIBRARY)]);
    for (budget, repos) in [(2000, &["one", "two"][..]), (300, &["one"])] {
        let pack = team.home().call(
            "context_pack",
            json!({"query": "parse_header", "repo": "all", "max_tokens": budget}),
        );
        let mut shown = column(&pack["spans"], "repo");
        shown.dedup();
        assert_eq!(shown, repos);
        assert!((budget / 4..=budget).contains(&pack["tokens"].as_u64().unwrap()), "{pack}");
    }
}

#[test]
fn memories_stay_with_their_repository_unless_all_are_asked_for() {
    let team = Team::usual();
    let home = team.home();
    home.text(&["remember", "Releases of the shop need a migration"]);
    home.text(&["remember", "Releases are tagged by the bot", "--repo", "kit"]);
    assert_eq!(
        column(&home.json(&["recall", "releases"])["memories"], "content"),
        ["Releases of the shop need a migration"]
    );
    assert_eq!(
        column(&team.0[1].json(&["recall", "releases"])["memories"], "content"),
        ["Releases are tagged by the bot"]
    );
    let all = home.json(&[
        "recall",
        "are releases tagged by a bot, or with a migration",
        "--repo",
        "all",
        "--limit",
        "1",
    ]);
    assert_eq!(column(&all["memories"], "repo"), ["kit"]);
    assert_eq!(
        column(&home.json(&["recall", "releases", "--repo", "all"])["memories"], "repo").len(),
        2
    );
    assert_contains(
        &home.almanac(&["remember", "Everywhere", "--repo", "all"]).error(2),
        "writes to one repository",
    );
}

#[test]
fn missing_and_damaged_members_are_reported_and_the_rest_answer() {
    let team = Team::usual();
    damage(team.home().index_path());
    fs::remove_dir_all(team.0[2].root()).unwrap();
    for arguments in [
        &["search", "escape"][..],
        &["pack", "escape"],
        &["lookup", "escape"],
        &["get-blast-radius", "escape"],
    ] {
        let text = team.home().text(&[arguments, &["--repo", "all"]].concat());
        for part in [
            "src/textkit/markup.py",
            "Left out shop: ",
            "damaged",
            "Left out web: ",
            "workspace remove web",
        ] {
            assert_contains(&text, part);
        }
    }
    assert_contains(
        &team.home().almanac(&["search", "escape", "--repo", "web"]).error(1),
        "is gone",
    );
    team.0[1].remove(".almanac/index.alm");
    assert_contains(
        &team.home().almanac(&["search", "escape", "--repo", "all"]).error(1),
        "no repository could answer",
    );
}

#[test]
fn only_a_workspace_lists_the_argument_and_its_tools() {
    let lone = Repo::indexed(LIBRARY);
    let mut server = lone.serve(&[]);
    let tools = server.tools().to_string();
    assert!(!tools.contains("\"repo\"") && !tools.contains("list_repos"), "{tools}");
    assert_contains(
        &server.call("search", json!({"query": "escape", "repo": "all"})).unwrap(),
        "markup.py",
    );

    let team = Team::usual();
    let mut server = team.home().serve(&[]);
    let tools = server.tools();
    let mut without = tools.as_array().unwrap().clone();
    without.retain(|tool| tool["inputSchema"]["properties"]["repo"].is_null());
    assert_eq!(column(&without.into(), "name"), ["link_repos"]);
    assert_contains(
        &server.call("search", json!({"query": "loadOrder", "repo": "all"})).unwrap(),
        "[web] src/orders.ts",
    );
    team.home().text(&["workspace", "remove", "web"]);
    assert!(!server.call("list_repos", json!({})).unwrap().contains("web  "));
}

#[test]
fn one_file_of_a_member_does_not_crowd_out_another_member() {
    let many: String = ["open", "close", "renew"]
        .map(|verb| format!("def {verb}_lease(lease):\n    return lease.expiry\n"))
        .concat();
    let team = Team::of(&[
        ("one", &format!("--- lease.py\n{many}")),
        ("two", "--- lease.py\ndef expire(lease, clock):\n    return lease.expiry < clock\n"),
    ]);
    let found = team.home().json(&["search", "--repo", "all", "--limit", "2", "lease expiry"]);
    let mut repos = column(&found["results"], "repo");
    repos.sort();
    assert_eq!(repos, ["one", "two"]);
}

#[test]
fn a_definition_comes_before_its_uses_in_another_member() {
    let uses = format!("--- parse_header.py\ndef run(x):\n{}", "    parse_header(x)\n".repeat(30));
    let team = Team::of(&[("user", &uses), ("maker", "--- io.py\ndef parse_header(x): ...\n")]);
    let found = team.home().json(&["search", "--repo", "all", "parse_header"]);
    assert_eq!(column(&found["results"], "repo")[..2], ["maker", "user"]);
}

#[test]
fn a_like_answer_in_another_member_lowers_confidence() {
    let member = "--- lease.py\ndef renew_lease(lease): ...\n";
    let team = Team::of(&[("one", member), ("two", member)]);
    let confidence =
        |repo| team.home().json(&["search", "--repo", repo, "renew a lease"])["confidence"].take();
    assert_eq!([confidence("one"), confidence("all")], ["high", "medium"]);
}
