//! Decay, eviction, promotion and pruning, on an injected clock.

use almanac_tests::{Output, Repo, assert_contains, column};
use serde_json::Value;

use crate::{all, empty, files_with, id, recalled, remember};

/// Runs a command with the clock set to the start of a day.
#[track_caller]
fn on(repo: &Repo, date: &str, arguments: &[&str]) -> Value {
    let now = format!("{date}T00:00:00Z");
    Output::of(repo.command("almanac").env("ALMANAC_NOW", now).arg("--json").args(arguments)).json()
}

fn store(repo: &Repo, date: &str, content: &str, tier: &str, importance: &str) -> Value {
    on(repo, date, &["remember", content, "--tier", tier, "--importance", importance])
}

/// One field of every memory, the most active first.
fn listed(repo: &Repo, date: &str, field: &str) -> Vec<String> {
    column(&on(repo, date, &["recall", "--limit", "1000"])["memories"], field)
}

const TIERS: [&str; 5] = ["procedural", "semantic", "episodic", "working", "sensory"];

#[test]
fn each_later_tier_decays_more_slowly() {
    let repo = empty();
    for tier in TIERS {
        store(&repo, "2030-01-01", tier, tier, "0.8");
    }
    assert_eq!(listed(&repo, "2030-01-01", "activation"), ["0.8"; 5]);
    assert_eq!(listed(&repo, "2030-01-02", "content"), TIERS);
    assert_eq!(
        listed(&repo, "2030-01-02", "activation"),
        ["0.799", "0.797", "0.782", "0.4", "0.0"]
    );
    assert_eq!(listed(&repo, "2030-01-31", "activation")[2], "0.4");
    repo.user_settings("[memory]\nhalf_life_days = { episodic = 15 }");
    assert_eq!(listed(&repo, "2030-01-31", "activation")[2], "0.2");
}

#[test]
fn use_strengthens_a_memory_and_restarts_its_decay() {
    let repo = empty();
    store(&repo, "2030-01-01", "used", "episodic", "0.5");
    store(&repo, "2030-01-01", "idle", "episodic", "0.5");
    on(&repo, "2030-01-31", &["recall", "used"]);
    on(&repo, "2030-01-31", &["recall", "used"]);
    on(&repo, "2030-01-31", &["memory", "compact"]);
    assert_eq!(listed(&repo, "2030-01-31", "activation"), ["0.595", "0.25"]);
}

#[test]
fn a_full_tier_evicts_its_weakest() {
    for (tier, capacity) in [("sensory", 50), ("working", 200)] {
        let repo = empty();
        let mut server = repo.serve(&[]);
        for number in 0..capacity {
            let importance = if number == 7 { 0.01 } else { 0.5 };
            let note = serde_json::json!({"content": format!("item{number}"), "tier": tier, "importance": importance});
            server.call("remember", note).unwrap();
        }
        let weakest = id(&repo.json(&["recall", "item7"])["memories"][0]);
        assert_eq!(
            repo.json(&["remember", "newcomer", "--tier", tier, "--importance", "0"])["evicted"][0],
            weakest
        );
        let left = all(&repo);
        assert!(
            left.len() == capacity
                && left.contains(&"newcomer".into())
                && !left.contains(&"item7".into())
        );
    }
}

#[test]
fn age_decides_what_is_evicted() {
    let repo = empty();
    repo.user_settings("[memory]\ncapacity = { working = 2 }");
    let old = id(&store(&repo, "2030-01-01", "old and important", "working", "1"));
    store(&repo, "2030-01-05", "new and minor", "working", "0.2");
    assert_eq!(
        store(&repo, "2030-01-05", "third", "working", "0.5")["evicted"],
        serde_json::json!([old])
    );
}

#[test]
fn reflection_promotes_one_tier_at_a_time() {
    let repo = empty();
    store(&repo, "2030-01-01", "faded", "episodic", "0.95");
    for (content, importance) in [("strong", "0.95"), ("fair", "0.85"), ("level", "0.8")] {
        store(&repo, "2030-01-20", content, "episodic", importance);
    }
    on(&repo, "2030-01-20", &["reflect"]);
    assert_eq!(
        listed(&repo, "2030-01-20", "tier"),
        ["semantic", "semantic", "episodic", "episodic"]
    );
    on(&repo, "2030-01-20", &["reflect"]);
    assert_eq!(
        listed(&repo, "2030-01-20", "tier"),
        ["procedural", "semantic", "episodic", "episodic"]
    );
}

#[test]
fn only_short_lived_and_forgotten_memories_are_dropped_unasked() {
    let repo = empty();
    for tier in TIERS {
        store(&repo, "2030-01-01", &format!("{tier} note"), tier, "0.5");
    }
    let forgotten = id(&store(&repo, "2030-01-01", "unwanted", "procedural", "0.5"));
    on(&repo, "2030-01-01", &["forget", &forgotten]);

    let faded = on(&repo, "2060-01-01", &["memory", "prune", "--dry-run"]);
    assert_eq!(column(&faded["memories"], "content"), ["working note", "sensory note", "unwanted"]);
    assert_eq!(all(&repo).len(), 6);
    assert_eq!(on(&repo, "2060-01-01", &["reflect", "light"])["pruned"], serde_json::json!([]));
    on(&repo, "2060-01-01", &["reflect", "full"]);
    assert_eq!(all(&repo), ["episodic note", "procedural note", "semantic note"]);

    on(&repo, "2060-01-01", &["memory", "prune", "--tier", "episodic"]);
    assert_eq!(all(&repo), ["procedural note", "semantic note"]);
    assert!(files_with(repo.root(), "episodic note").is_empty());
}

#[test]
fn full_reflection_consolidates_repeats_and_loses_nothing() {
    let repo = empty();
    let repeat = remember(&repo, "Run the migrations before starting the server", &[]);
    let fullest = remember(&repo, "Always run the migrations before starting the server", &[]);
    remember(&repo, "Never run the migrations before starting the server", &[]);
    remember(&repo, "The staging database listens on port 5432 behind the proxy", &[]);
    remember(&repo, "The staging database listens on port 6543 behind the proxy", &[]);

    let report = repo.json(&["reflect", "full"]);
    assert_eq!(report["consolidated"].as_array().unwrap().len(), 1, "{report}");
    let kept = repo.json(&["recall", &fullest])["memories"][0].take();
    assert_eq!(
        (&kept["tier"], &kept["sources"]),
        (&"semantic".into(), &serde_json::json!([repeat]))
    );
    assert_eq!(repo.json(&["recall", &repeat])["memories"][0]["superseded_by"], fullest);
    assert_eq!(all(&repo).len(), 4);
    assert_eq!(recalled(&repo, "never")[1], "Always run the migrations before starting the server");
    assert_contains(
        &repo.text(&["reflect", "full"]),
        "Promoted 0, pruned 0, consolidated 0 groups, linked 0 pairs.",
    );

    repo.json(&["forget", &fullest, "--hard-delete"]);
    assert!(files_with(repo.root(), "Run the migrations").is_empty());
}

#[test]
fn a_repository_cannot_set_the_rates() {
    let repo = Repo::new("--- almanac.toml\n[memory]\ncapacity = { working = 0 }\n");
    remember(&repo, "first", &["--tier", "working"]);
    assert_contains(
        &repo.text(&["remember", "second", "--tier", "working"]),
        "a repository may not set it",
    );
    assert_eq!(all(&repo), ["first", "second"]);
    repo.user_settings("[memory]\nuse_gain = 2");
    assert_contains(
        &repo.almanac(&["recall"]).error(1),
        "`memory.use_gain`: it must be from 0 to 1",
    );
}

#[test]
fn what_has_long_faded_goes_with_the_next_write() {
    let repo = empty();
    store(&repo, "2030-01-01", "passing", "working", "0.5");
    store(&repo, "2030-01-01", "lasting", "episodic", "0.5");
    let unwanted = id(&store(&repo, "2030-01-01", "unwanted", "episodic", "0.5"));
    on(&repo, "2030-01-01", &["forget", &unwanted]);
    store(&repo, "2030-01-06", "soon", "episodic", "0.5");
    assert_eq!(all(&repo).len(), 4);
    store(&repo, "2031-01-01", "later", "episodic", "0.5");
    assert_eq!(all(&repo), ["lasting", "later", "soon"]);
}
