//! The list of members, and pulling for all of them.

use std::fs;

use almanac_tests::{Output, Repo, assert_contains, column, parse};
use serde_json::json;

use crate::{APPLICATION, LIBRARY, Team, rows};

#[test]
fn a_new_workspace_starts_with_the_current_repository() {
    let here = Repo::indexed(APPLICATION);
    let other = Repo::new(LIBRARY);
    let add = ["workspace", "add", other.root().to_str().unwrap(), "--alias", "kit"];
    let added = here.json(&add);
    assert_eq!(added["added"], json!(["repo", "kit"]));
    assert_contains(added["meta"]["warnings"][0].as_str().unwrap(), "kit has no index yet");
    assert_eq!(here.json(&add)["added"], json!([]));
    let listed = here.json(&["workspace", "list"]);
    assert_eq!(rows(&listed["repos"], &["alias", "current"]), ["kit false", "repo true"]);
    assert_contains(listed["repos"][0]["problem"].as_str().unwrap(), "no index at");
    assert_eq!(here.git(&["status", "--porcelain"]), "");

    here.text(&["workspace", "remove", "kit", "repo"]);
    assert_eq!(here.json(&["workspace", "list"])["workspace"], json!(null));
}

#[test]
fn a_mistake_changes_nothing() {
    let team = Team::of(&[("shop", APPLICATION), ("kit", LIBRARY)]);
    let home = team.home();
    let file = team.home().home().join("config/workspaces/default.toml");
    let before = fs::read(&file).unwrap();
    for (arguments, code, message) in [
        (&["add", "shop", "--alias", "kit"][..], 2, "another member's alias"),
        (&["add", "shop", "--alias", "all"], 2, "cannot be a name"),
        (&["add", "shop", "nowhere"], 1, "cannot add nowhere"),
        (&["add", "pyproject.toml"], 1, "name a folder or an artifact"),
        (&["add", "shop", "--workspace", "../elsewhere"], 2, "cannot be a name"),
        (&["remove", "kit", "nobody"], 2, "has no member `nobody`"),
    ] {
        assert_contains(&home.almanac(&[&["workspace"], arguments].concat()).error(code), message);
        assert_eq!(fs::read(&file).unwrap(), before);
    }

    fs::write(&file, "[repos").unwrap();
    assert_contains(
        &home.almanac(&["workspace", "add", "shop"]).error(1),
        "default.toml is malformed",
    );
    assert_eq!(fs::read_to_string(&file).unwrap(), "[repos");
    assert_eq!(home.json(&["lookup", "title"])["status"], "resolved");
}

#[test]
fn a_repository_cannot_name_members() {
    let clone = Repo::indexed(APPLICATION);
    let private = Repo::indexed(LIBRARY);
    let roster = format!(
        "[repos.own]\nroot = {:?}\n[repos.private]\nroot = {:?}\n",
        clone.root(),
        private.root()
    );
    for path in ["almanac.toml", "workspaces/default.toml", ".almanac/workspaces/default.toml"] {
        clone.write(path, &roster);
    }
    assert_eq!(column(&clone.call("list_repos", json!({}))["repos"], "alias"), ["repo"]);
    for repo in ["private", private.root().to_str().unwrap()] {
        assert_contains(
            &clone.almanac(&["search", "escape", "--repo", repo]).error(2),
            "there is no repository",
        );
    }
}

#[test]
fn artifacts_alone_are_served_from_any_folder() {
    let library = Repo::indexed(LIBRARY);
    let desk = Repo::without_git("");
    fs::copy(library.index_path(), desk.outside("kit.alm")).unwrap();
    desk.text(&["workspace", "add", "../kit.alm"]);
    let found = desk.json(&["search", "escape", "--limit", "1"]);
    assert_eq!(rows(&found["results"], &["repo", "id"]), ["kit src/textkit/markup.py::escape"]);
    assert_eq!(found["meta"]["stale"], json!([]));
    assert_contains(&desk.almanac(&["remember", "A note"]).error(2), "writes to one repository");
    assert_contains(
        &desk.almanac(&["remember", "A note", "--repo", "kit"]).error(2),
        "keeps no memories",
    );
}

#[test]
fn pull_fetches_every_member_and_reports_those_that_fail() {
    let team = Team::usual();
    let home = team.home();
    let store = team.home().outside("store");
    for (number, repo) in team.0.iter().enumerate() {
        if number < 2 {
            repo.indexer(&["publish", "--to", store.to_str().unwrap()]).text();
        }
        repo.remove(".almanac/index.alm");
    }
    let Output { code, stdout, .. } =
        home.almanac(&["--json", "pull", "--from", store.to_str().unwrap()]);
    let pulled = parse(&stdout);
    assert_eq!(
        rows(&pulled["repos"], &["repo", "status"]),
        ["kit pulled", "shop pulled", "web failed"]
    );
    assert_eq!(code, Some(1));
    assert_eq!(home.json(&["lookup", "escape", "--repo", "kit"])["status"], "resolved");
    assert_eq!(
        home.json(&["pull", "--repo", "kit", "--from", store.to_str().unwrap()])["behind"],
        0
    );
    assert_contains(&home.almanac(&["pull", "--trust-new-key"]).error(2), "consent for one store");
}
