//! No acknowledged memory is lost, whatever else goes on.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use almanac_tests::{Repo, handshake};
use serde_json::json;

use crate::{all, empty};

const WRITERS: usize = 8;
const MEMORIES_EACH: usize = 1_000;
/// However quick the writers are. Every other compaction is killed, so two finish.
const MIN_ROUNDS: usize = 4;

#[test]
fn eight_writers_a_compactor_and_random_kills_lose_nothing() {
    let repo = &empty();
    let done = &AtomicBool::new(false);
    let rounds = || (0..).take_while(|&round| round < MIN_ROUNDS || !done.load(Ordering::Relaxed));
    let (acknowledged, compactions, kills) = std::thread::scope(|scope| {
        let writers: Vec<_> =
            (0..WRITERS).map(|writer| scope.spawn(move || write(repo, writer))).collect();
        let compactor = scope.spawn(|| rounds().map(|round| compact(repo, round)).sum::<usize>());
        let killer = scope.spawn(|| rounds().map(|it| write_until_killed(repo, it)).collect());
        let written: Vec<_> = writers.into_iter().map(|writer| writer.join()).collect();
        done.store(true, Ordering::Relaxed);
        let victims: Vec<Vec<String>> = killer.join().unwrap();
        let kills = victims.len();
        let acknowledged: Vec<_> =
            written.into_iter().map(Result::unwrap).chain(victims).flatten().collect();
        (acknowledged, compactor.join().unwrap(), kills)
    });
    println!(
        "{} acknowledged, {compactions} compactions, {kills} writers killed",
        acknowledged.len()
    );
    assert!(acknowledged.len() >= WRITERS * MEMORIES_EACH);

    let recalled: HashSet<_> = all(repo).into_iter().collect();
    let exported = repo.almanac(&["memory", "export"]).json_lines();
    let exported: HashSet<_> =
        exported.iter().filter_map(|record| record["content"].as_str()).collect();
    let lost: Vec<_> = acknowledged
        .iter()
        .filter(|it| !recalled.contains(*it) || !exported.contains(it.as_str()))
        .collect();
    assert!(lost.is_empty(), "{lost:?}");
}

fn write(repo: &Repo, writer: usize) -> Vec<String> {
    let mut server = repo.serve(&[]);
    let contents = (0..MEMORIES_EACH).map(|number| format!("w{writer}n{number}"));
    contents
        .inspect(|content| _ = server.call("remember", json!({"content": content})).unwrap())
        .collect()
}

/// Every other compaction is killed. Returns how many finished.
fn compact(repo: &Repo, round: usize) -> usize {
    let mut child =
        repo.command("almanac").args(["memory", "compact"]).stdout(Stdio::null()).spawn().unwrap();
    pause(400);
    if round % 2 == 1 {
        child.kill().unwrap();
    }
    let status = child.wait().unwrap();
    assert!(status.success() || status.code().is_none(), "{status}");
    pause(1000);
    status.success().into()
}

/// Returns what was acknowledged before the end.
fn write_until_killed(repo: &Repo, victim: usize) -> Vec<String> {
    let mut child = repo
        .command("almanac")
        .arg("serve")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let stdout = child.stdout.take().unwrap();
    let content = |number: u64| format!("v{victim}n{number}");
    let start =
        json!({"jsonrpc": "2.0", "id": "start", "method": "initialize", "params": handshake()});
    writeln!(stdin, "{start}").unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            pause(500);
            child.kill().unwrap();
            child.wait().unwrap();
        });
        let mut replies = BufReader::new(stdout).lines().map_while(Result::ok).skip(1);
        let is_acknowledged = |&number: &u64| {
            let call = json!({"name": "remember", "arguments": {"content": content(number)}});
            let request =
                json!({"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": call});
            writeln!(stdin, "{request}").is_ok()
                && replies.next().is_some_and(|reply| reply.contains("Stored "))
        };
        (0..).take_while(is_acknowledged).map(content).collect()
    })
}

fn pause(max_milliseconds: u64) {
    std::thread::sleep(Duration::from_millis(fastrand::u64(..max_milliseconds)));
}
