//! `dream`

use almanac_tests::provider::{Provider, openai};
use almanac_tests::{Repo, assert_contains, column};
use serde_json::Value;

use crate::{SHOP, all, empty, files_with, fill, id, piped, recalled, remember};

const NOTES: [&str; 3] = [
    "Invoices round walnut prices down",
    "Invoices round pecan prices down",
    "Invoices leave daily",
];

/// With the ids of [`NOTES`].
fn with_notes(repo: Repo, kind: &str) -> (Repo, [String; 3]) {
    let ids = NOTES.map(|note| remember(&repo, note, &["--kind", kind]));
    (repo, ids)
}

fn digests(repo: &Repo) -> Vec<Value> {
    let listed = repo.json(&["recall", "--limit", "1000"]);
    listed["memories"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["derived"] == true)
        .cloned()
        .collect()
}

#[test]
fn a_digest_cites_its_sources_links_them_once_and_can_be_undone() {
    let (repo, ids) = with_notes(empty(), "note");
    let before = repo.text(&["memory", "export"]);
    let digest = repo.json(&["dream"])["derived"][0].take();
    assert_eq!(digest["sources"], serde_json::json!([ids[1], ids[0]]));
    assert_contains(
        digest["content"].as_str().unwrap(),
        &format!("{} [{}]", NOTES[0], &ids[0][..8]),
    );
    for intensity in ["light", "full", "light"] {
        assert_eq!(repo.text(&["dream", intensity]), "Derived nothing new; 1 in all.\n");
    }
    assert_eq!(repo.json(&["dream", "--undo"])["removed"][0], digest["id"]);
    assert!(repo.text(&["memory", "export"]).starts_with(&before));
    assert_eq!(all(&repo).len(), 3);
    assert_eq!(recalled(&repo, "walnut"), [NOTES[0]]);

    repo.text(&["dream"]);
    assert!(recalled(&repo, "walnut").contains(&NOTES[1].to_owned()));
    assert_contains(&repo.text(&["recall", "walnut"]), "from dream, derived from ");
    repo.text(&["reflect", "full"]);
    remember(&repo, "Invoices round almond prices down", &[]);
    repo.text(&["dream", "full"]);
    assert_eq!(
        Vec::from_iter(digests(&repo).iter().map(|it| it["sources"].as_array().unwrap().len())),
        [3]
    );
}

#[test]
fn repeats_are_said_once_and_contradictions_are_named() {
    let repo = empty();
    let ids = ["The admin port is 80", "The admin port is 80.", "The admin port is 8080"]
        .map(|note| remember(&repo, note, &[])[..8].to_owned());
    let content = column(&repo.json(&["dream"])["derived"], "content").remove(0);
    assert_eq!(content.matches("admin port").count(), 2, "{content}");
    assert_contains(&content, &format!("May disagree: {} with the older {}", ids[2], ids[1]));
}

#[test]
fn a_digest_goes_with_any_source() {
    for ending in ["forget ID", "forget ID --hard-delete", "remember Untrue --replaces ID"] {
        let (repo, ids) = with_notes(empty(), "note");
        repo.text(&["dream"]);
        fill(&repo);
        let backup = repo.text(&["memory", "export"]);
        let line = ending.replace("ID", &ids[0]);
        assert_contains(&repo.text(&Vec::from_iter(line.split(' '))), "Dropped 1 digest");
        piped(&repo, &["memory", "import"], &backup).text();
        assert!(digests(&repo).is_empty() && all(&repo).contains(&NOTES[1].to_owned()), "{ending}");
        if ending.contains("hard") {
            assert!(files_with(repo.root(), "walnut").is_empty());
        }
    }
}

#[test]
fn a_digest_from_elsewhere_counts_only_beside_its_sources() {
    let (repo, ids) = with_notes(empty(), "note");
    let earlier = repo.text(&["memory", "export"]);
    let digest = id(&repo.json(&["dream"])["derived"][0]);
    let alone = repo.text(&["memory", "export", &digest]);
    let other = empty();
    piped(&other, &["memory", "import"], &alone).text();
    assert!(all(&other).is_empty());

    let third = empty();
    piped(&third, &["memory", "import"], &earlier).text();
    third.text(&["forget", &ids[0], "--hard-delete"]);
    piped(&third, &["memory", "import"], &alone).text();
    assert!(files_with(third.root(), "walnut").is_empty());
}

#[test]
fn a_digest_is_not_shared_raised_or_taken_for_a_source() {
    let repo = Repo::indexed(SHOP);
    repo.write("almanac.toml", "[memory]\nteam_log = 'team.log'\n");
    let private = remember(&repo, "Mira botched this", &["--about", "discount"]);
    remember(&repo, "Round down", &["--about", "discount", "--kind", "decision"]);
    let digest = id(&repo.json(&["dream"])["derived"][0]);
    assert!(!repo.text(&["lookup", "discount"]).contains(&digest[..8]));
    repo.text(&["report"]);
    assert!(!repo.read(".almanac/report.html").contains("Mira"));
    assert_contains(&repo.text(&["memory", "export", "--team", &digest]), "A digest is not shared");
    repo.text(&["memory", "export", "--team"]);
    assert!(!repo.read("team.log").contains(&digest));
    assert_contains(
        &repo.almanac(&["remember", "No", "--replaces", &digest]).error(1),
        "is derived",
    );
    repo.text(&["forget", &digest, "--hard-delete"]);
    assert_eq!(repo.json(&["recall", &private])["memories"][0]["content"], "Mira botched this");
    assert_eq!(all(&repo).len(), 2);
}

#[test]
fn a_model_words_a_digest_only_if_the_sources_bear_it_out() {
    let rubbish = [
        "Bananas are yellow [1, 2]",
        "Invoices round walnut and pecan prices down",
        "Invoices round pecan prices down [1]",
        "Invoices never round walnut and pecan prices down [1, 2]",
        "Invoices round 5 walnut and pecan prices down [1, 2]",
    ];
    let sound = "Invoices round walnut and pecan prices down [1, 2]";
    let script = rubbish.iter().chain([&sound]).map(|answer| openai(&[answer], "stop"));
    let provider = Provider::playing(script);
    let (repo, ids) = with_notes(empty(), "decision");
    repo.user_settings(&provider.entry("openai"));
    for answer in rubbish {
        assert_contains(&repo.text(&["dream", "full"]), "were not used");
        assert_eq!(column(&digests(&repo).into(), "source"), ["dream"], "{answer}");
    }
    repo.text(&["dream", "full"]);
    repo.text(&["dream", "full"]);
    let digests = Value::from(digests(&repo));
    assert_eq!(column(&digests, "source"), ["dream, worded by small"]);
    let cited = format!("{}, {}", &ids[1][..8], &ids[0][..8]);
    assert_eq!(digests[0]["content"], sound.replace("1, 2", &cited));
    assert_eq!(provider.requests().len(), rubbish.len() + 1);

    let (private, _) = with_notes(empty(), "note");
    private.user_settings(&provider.entry("openai"));
    assert_contains(&private.text(&["dream"]), "Groups with a private memory were not sent");
    assert!(provider.requests().is_empty());
}

#[test]
fn words_that_are_refused_for_one_group_do_not_hold_up_the_next() {
    let sound = "Invoices round walnut and pecan prices down [1, 2]";
    let provider = Provider::playing(["Bananas [1, 2]", sound].map(|it| openai(&[it], "stop")));
    let (repo, _) = with_notes(empty(), "decision");
    for note in ["The admin port is 80", "The admin port is 8080"] {
        remember(&repo, note, &["--kind", "decision"]);
    }
    repo.user_settings(&provider.entry("openai"));
    assert_contains(&repo.text(&["dream"]), "were not used");
    assert_eq!(provider.requests().len(), 2);
}
