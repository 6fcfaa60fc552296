//! Artifacts that earlier releases wrote must keep opening and answering. Add one for each format
//! version, and never rewrite one.
//!
//! Each is of the same three files in two commits, with a word table that is cut down to a few
//! words.

use std::path::{Path, PathBuf};

use almanac_format::container::FORMAT_VERSION;
use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

fn golden(version: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/v{version}.alm"))
}

/// A folder with nothing but the artifact of each version.
fn each_version() -> impl Iterator<Item = Repo> {
    (1..=FORMAT_VERSION).map(|version| {
        let repo = Repo::without_git("--- unrelated.txt\n");
        repo.write(".almanac/index.alm", std::fs::read(golden(version)).unwrap());
        repo
    })
}

#[test]
fn every_section_of_every_version_answers() {
    for repo in each_version() {
        repo.almanac(&["verify"]).text();

        let lookup = repo.json(&["lookup", "check_password", "--body"]);
        assert_eq!(lookup["symbol"]["id"], "auth.py::check_password");
        assert_contains(
            lookup["symbol"]["body"].as_str().unwrap(),
            "return user.secret == password",
        );
        assert_eq!(column(&lookup["callers"], "id"), ["app.py::login"]);
        assert_contains(&repo.call("get_service_endpoints", json!({})).to_string(), "/login");

        let first = |query| column(&repo.json(&["search", query])["results"], "id")[0].clone();
        assert_eq!(first("the secret"), "auth.py::check_password");
        assert_eq!(first("shipping a parcel"), "README.md::Delivery");

        let file = &repo.json(&["risk", "auth.py"])["files"][0];
        assert_eq!(
            (&file["commits"], &file["owners"][0]["name"]),
            (&json!(2), &json!("Author One"))
        );
    }
}

#[test]
fn an_artifact_from_before_references_says_that_it_lacks_them() {
    let answer = each_version().next().unwrap().json(&["refs", "check_password"]);
    assert_eq!(column(&answer["references"], "id")[..2], ["app.py", "app.py::login"]);
    assert_eq!(answer["complete"], false);
    assert_contains(answer["meta"]["warnings"][0].as_str().unwrap(), "it lacks fields");
}

#[test]
fn every_version_serves_as_a_base() {
    for repo in each_version() {
        repo.write("post.py", "def delivery(): ...\n").indexer(&["build"]).text();
        assert_eq!(
            column(&repo.json(&["search", "shipping a parcel"])["results"], "path")[0],
            "post.py"
        );
    }
}

#[test]
fn the_current_version_of_every_section_is_in_a_golden_artifact() {
    use almanac_format::container::{Container, Section};
    use almanac_format::{frames, graph, history, manifest, text, vectors, words};

    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").read_dir().unwrap();
    let goldens: Vec<_> =
        files.filter_map(|file| Container::open(&file.unwrap().path()).ok()).collect();
    let parts = [graph::SECTION, history::SECTION, text::SECTION, vectors::SECTION, words::SECTION];
    for section in [manifest::SECTION, frames::SOURCES, frames::FACTS].into_iter().chain(parts) {
        let older = Section { version: section.version - 1, ..section };
        assert!(
            goldens.iter().any(|golden| golden.locate(older).is_err()),
            "add a golden artifact with {section:?}"
        );
    }
}
