//! What agents go on to use ranks higher, and where reading leaves no trace.

use almanac_tests::{Repo, column, contents};
use serde_json::json;

use crate::{SHOP, empty, log, piped, remember};

const TWINS: &str = "
    --- north.py
    def parcel_weight_limit():
        return 20
    --- south.py
    def parcel_weight_limit():
        return 20
    ";

fn hits(repo: &Repo, query: &str) -> Vec<String> {
    column(&repo.json(&["search", query])["results"], "id")
}

#[test]
fn a_hit_that_was_opened_or_edited_rises_for_like_queries_only() {
    for is_edit in [false, true] {
        let repo = Repo::indexed(TWINS);
        let artifact = std::fs::read(repo.index_path()).unwrap();
        let before = hits(&repo, "weight limit of a parcel");
        let path = if before[0].starts_with("north") { "south.py" } else { "north.py" };
        let chosen = format!("{path}::parcel_weight_limit");
        if is_edit {
            let event = json!({"tool_name": "Edit", "tool_input": {"file_path": path}});
            piped(&repo, &["hook", "opencode"], &event.to_string()).text();
        } else {
            repo.text(&["lookup", &chosen]);
        }
        assert_eq!(hits(&repo, "what is the parcel weight limit")[0], chosen);
        assert_eq!(hits(&repo, "the parcel")[0], before[0]);
        assert!(std::fs::read(repo.index_path()).unwrap() == artifact);

        let mut server = repo.serve(&[]);
        for _ in 0..1700 {
            server.call("recall", json!({})).unwrap();
        }
        assert_eq!(hits(&repo, "what is the parcel weight limit")[0], chosen, "after folding");
    }
}

#[test]
fn a_running_server_learns_what_others_note_and_loses_what_is_removed() {
    let repo = Repo::indexed(TWINS);
    let mut server = repo.serve(&[]);
    let mut first_file = || {
        let text = server.call("search", json!({"query": "weight limit of a parcel"})).unwrap();
        text.lines().next().unwrap().split(':').next().unwrap().to_owned()
    };
    first_file();
    assert_eq!(first_file(), "north.py");
    repo.text(&["lookup", "south.py::parcel_weight_limit"]);
    assert_eq!(first_file(), "south.py");
    std::fs::remove_file(log(&repo).with_added_extension("activity")).unwrap();
    assert_eq!(first_file(), "north.py");
}

#[test]
fn reading_writes_nothing_into_a_repository_that_is_only_pointed_at() {
    let visited = Repo::indexed(SHOP);
    remember(&visited, "Mind the rounding", &["--about", "discount"]);
    let before = contents(visited.root());
    let home = empty();
    let index = visited.index_path();
    for command in ["lookup", "pack", "search", "recall"] {
        let text = home.text(&["--index", index.to_str().unwrap(), command, "discount"]);
        assert!(text.contains("discount"), "{text}");
    }
    assert!(contents(visited.root()) == before);
}
