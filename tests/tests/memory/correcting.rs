//! Notes that repeat, contradict and replace one another.

use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

use crate::{SHOP, all, empty, id, piped, remember};

#[test]
fn a_contradiction_is_shown_and_can_be_replaced_as_the_answer_says() {
    let repo = Repo::indexed(SHOP);
    let old = remember(&repo, "Deploys run on Tuesday", &["--about", "rate", "--kind", "decision"]);
    let answer = repo.text(&["remember", "Deploys run on Friday"]);
    assert_contains(&answer, "Deploys run on Tuesday");
    assert_contains(&answer, &format!("replaces={}", &old[..8]));

    let new = repo.json(&["remember", "Deploys run on Friday", "--replaces", &old[..8]]);
    assert_eq!([&new["superseded"], &new["kind"]], [old.as_str(), "decision"]);
    assert_eq!(all(&repo), ["Deploys run on Friday"]);
    assert_eq!(column(&repo.json(&["lookup", "rate"])["memories"], "id"), [id(&new)]);

    let refused = repo.almanac(&["remember", "Deploys stop", "--replaces", "ffffffff"]);
    assert_contains(&refused.error(1), "no memory has the id");
    assert_eq!(all(&repo).len(), 1);
}

#[test]
fn opposites_are_never_merged() {
    for pair in [
        ["The importer must run before the indexer", "The indexer must run before the importer"],
        ["Flush the cache before each nightly deploy", "Flush the cache after each nightly deploy"],
        ["Copy the rows from staging to production", "Copy the rows to staging from production"],
        ["Retry the upload while tries < limit", "Retry the upload while tries > limit"],
        ["Do run the linter on generated code", "Don't run the linter on generated code"],
        ["Running the linter on generated code", "Avoid running the linter on generated code"],
    ] {
        let repo = empty();
        for note in pair {
            remember(&repo, note, &[]);
        }
        assert_eq!(repo.json(&["reflect", "full"])["consolidated"], json!([]), "{pair:?}");
        assert_eq!(all(&repo).len(), 2);
    }
}

#[test]
fn an_author_learns_that_a_teammate_superseded_a_note() {
    let author = Repo::new("--- almanac.toml\n[memory]\nteam_log = 'team.log'\n");
    let old = remember(&author, "Deploys run on Tuesday", &[]);
    author.json(&["memory", "export", "--team"]);
    author.commit("Share");
    let teammate = author.cloned();
    for repo in [&author, &teammate] {
        repo.user_settings("[memory]\nread_team_log = true");
    }
    let new = remember(&teammate, "Deploys run on Friday", &["--replaces", &old]);
    teammate.json(&["memory", "export", "--team"]);
    author.write("team.log", teammate.read("team.log"));

    let found = author.json(&["recall", "when do deploys run"])["memories"].take();
    assert_eq!(column(&found, "id"), [new.clone(), old]);
    assert_eq!(found[1]["superseded_by"], new);
}

#[test]
fn an_export_that_was_edited_throughout_is_refused_with_the_cause() {
    let repo = empty();
    remember(&repo, "Deploys run on Tuesday", &[]);
    let edited = repo.text(&["memory", "export"]).replace("Tuesday", "Friday");
    assert_contains(&piped(&empty(), &["memory", "import"], &edited).error(1), "checksum");
}
