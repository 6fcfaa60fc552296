//! Changes that are made at the same time, to one file or to one memory in two logs.

use almanac_tests::{Repo, assert_contains};
use serde_json::json;

use crate::{all, empty, id, import, log, piped, record, remember};

fn copy(from: &Repo, to: &Repo) -> u64 {
    let report = piped(to, &["--json", "memory", "import"], &from.text(&["memory", "export"]));
    report.json()["imported"].as_u64().unwrap()
}

/// Each takes in what the other had, after which neither has news for the other.
fn exchange(one: &Repo, other: &Repo) {
    copy(one, other);
    copy(other, one);
    assert_eq!([copy(one, other), copy(other, one)], [0, 0]);
}

#[test]
fn both_logs_changes_to_one_note_are_kept() {
    let [one, other] = [empty(), empty()];
    let [note, first, second, dropped] =
        ["walnut", "pecan", "hazel", "almond"].map(|text| remember(&one, text, &[]));
    one.call("associate", json!({"from": note, "to": dropped}));
    copy(&one, &other);

    one.json(&["forget", &note]);
    one.call("associate", json!({"from": note, "to": first}));
    one.call("associate", json!({"from": note, "to": dropped, "strength": 0}));
    other.call("associate", json!({"from": note, "to": second}));
    exchange(&one, &other);
    let mut expected = [first, second];
    expected.sort();
    for repo in [&one, &other] {
        let merged = repo.json(&["recall", &note])["memories"][0].take();
        assert_eq!(
            (&merged["associations"], &merged["forgotten"]),
            (&json!(expected), &json!(true))
        );
    }
}

#[test]
fn a_later_revision_does_not_revive_a_superseded_note() {
    let [one, other] = [empty(), empty()];
    let old = remember(&one, "The port is 80", &[]);
    copy(&one, &other);
    one.call("supersede_learning", json!({"old_id": old, "new_text": "The port is 8080"}));
    other.call("associate", json!({"from": old, "to": remember(&other, "Ports", &[])}));
    exchange(&one, &other);
    assert_eq!(all(&one), ["Ports", "The port is 8080"]);
}

#[test]
fn an_error_s_counts_add_up() {
    let [one, other] = [empty(), empty()];
    let fail = |repo: &Repo, times| {
        for _ in 0..times {
            repo.call("record_error", json!({"error_type": "KeyError", "message": "no user"}));
        }
    };
    fail(&one, 2);
    copy(&one, &other);
    fail(&one, 7);
    fail(&other, 3);
    exchange(&one, &other);
    for repo in [&one, &other] {
        repo.json(&["memory", "compact"]);
        assert_eq!(repo.json(&["remember", "KeyError: no user", "--kind", "error"])["count"], 13);
    }
}

#[test]
fn a_revision_by_hand_replaces_the_text() {
    let repo = empty();
    import(&repo, [record(1, "walnut"), record(2, "pecan")]);
    repo.call("associate", json!({"from": "00000001", "to": "00000002"}));
    let mut edited = repo.almanac(&["memory", "export", "00000001"]).json();
    edited.as_object_mut().unwrap().remove("sum");
    edited["content"] = "hazel".into();
    edited["at"] = "2999-01-01T00:00:00Z".into();
    import(&repo, [edited]);
    assert_eq!(all(&repo), ["hazel", "pecan"]);
}

#[test]
fn team_exports_at_one_time_all_arrive_even_from_different_logs() {
    let repo = &Repo::new("--- almanac.toml\n[memory]\nteam_log = 'team.log'\n");
    std::thread::scope(|scope| {
        for writer in 0..6 {
            scope.spawn(move || {
                let log = repo.outside(&format!("{writer}.log"));
                let log = log.to_str().unwrap();
                for _ in 0..5 {
                    let note = id(&repo.json(&["--memory", log, "remember", "walnut"]));
                    repo.json(&["--memory", log, "memory", "export", "--team", &note]);
                }
            });
        }
    });
    assert_eq!(repo.read("team.log").lines().count(), 30);
    assert_eq!(repo.git(&["status", "--porcelain"]).trim(), "?? team.log");
}

#[test]
fn a_writer_gives_up_on_a_lock_that_stays_held() {
    let repo = empty();
    remember(&repo, "first", &[]);
    let holder = std::fs::File::open(log(&repo).with_added_extension("lock")).unwrap();
    holder.lock().unwrap();
    assert_contains(&repo.almanac(&["remember", "second"]).error(1), "still held its lock");
    assert_eq!(all(&repo), ["first"]);
}
