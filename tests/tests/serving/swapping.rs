//! A new artifact is picked up between requests. `benches/swap` runs the same for a minute on a
//! real repository.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use almanac_tests::{HttpServer, PATIENCE, Repo, assert_contains, eventually};
use serde_json::json;

use crate::APP;

const CLIENTS: usize = 64;
const SWAPS: usize = 10;

/// Each version has its definition on another line, and says so in its body.
fn version(number: usize) -> String {
    format!("{}def current():\n    return 'line {}'\n", "\n".repeat(number), number + 1)
}

#[test]
fn no_request_fails_or_mixes_two_artifacts_while_they_are_swapped() {
    let repo = Repo::new("");
    repo.write("app.py", version(0)).build();
    let server = HttpServer::spawn(repo.command("almanac").arg("serve"));
    let newest_seen = AtomicUsize::new(0);
    let client = || {
        let mut seen = BTreeSet::new();
        let mut last_swap = Instant::now();
        while !seen.contains(&SWAPS) {
            assert!(last_swap.elapsed() < PATIENCE, "no new artifact came");
            let arguments = json!({"symbol": "current", "body": true});
            let result = server
                .result("tools/call", json!({"name": "lookup_symbol", "arguments": arguments}));
            let text = result["content"][0]["text"].as_str().unwrap();
            let place = text.split_once("app.py:").and_then(|(_, rest)| rest.split_once('-'));
            let line: usize = place.and_then(|(line, _)| line.parse().ok()).expect(text);
            assert_contains(text, &format!("'line {line}'"));
            assert!(seen.last() <= Some(&(line - 1)), "an older artifact came back");
            if seen.insert(line - 1) {
                last_swap = Instant::now();
            }
            newest_seen.fetch_max(line - 1, Ordering::Relaxed);
        }
    };
    std::thread::scope(|scope| {
        (0..CLIENTS).for_each(|_| drop(scope.spawn(client)));
        for number in 1..=SWAPS {
            repo.write("app.py", version(number)).build();
            eventually(|| newest_seen.load(Ordering::Relaxed) == number);
        }
    });
    // A call that looks at the path during a rename opens the new file under the old one's stamp,
    // and the next call opens it again. So a swap costs one load or two, however many requests
    // there are.
    let metrics = server.get("/metrics", &[]).body;
    let loads = metrics
        .lines()
        .find_map(|line| line.strip_prefix("almanac_artifact_loads_total ")?.parse().ok());
    assert!(
        loads.is_some_and(|loads: usize| (SWAPS + 1..=2 * SWAPS + 1).contains(&loads)),
        "{metrics}"
    );
}

#[test]
fn a_bad_replacement_leaves_the_previous_artifact_in_use() {
    let repo = Repo::indexed(APP);
    let mut client = repo.serve(&[]);
    let before = client.call("lookup_symbol", json!({"symbol": "greet"})).unwrap();
    let whole = std::fs::read(repo.index_path()).unwrap();
    std::fs::write(repo.outside("cut"), &whole[..whole.len() / 2]).unwrap();
    std::fs::rename(repo.outside("cut"), repo.index_path()).unwrap();

    let after = client.call("lookup_symbol", json!({"symbol": "greet"})).unwrap();
    assert_contains(&after, &before);
    assert_contains(&after, "Answered from the previous artifact");
    assert_contains(&after, "truncated");
}

#[test]
fn an_artifact_that_is_overwritten_in_place_is_no_longer_read() {
    let repo = Repo::indexed(APP);
    let mut client = repo.serve(&[]);
    client.call("code_map", json!({})).unwrap();
    std::fs::write(repo.index_path(), "ALMANAC").unwrap();
    assert_contains(&client.call("code_map", json!({})).unwrap_err(), "truncated");
}
