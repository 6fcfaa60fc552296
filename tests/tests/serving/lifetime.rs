//! The server ends with its client, and its watcher ends with it.

use almanac_tests::{McpClient, Repo, assert_contains, eventually};
use serde_json::json;

use crate::APP;

#[test]
fn it_ends_when_stdin_closes_but_answers_what_it_was_asked() {
    let repo = Repo::indexed(APP);
    assert_eq!(McpClient::spawn(repo.command("almanac").arg("serve")).close(), Some(0));

    let mut client = repo.serve(&[]);
    client.send(r#"{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"code_map"}}"#);
    assert_eq!(client.close(), Some(0));
    assert_contains(client.receive()["result"]["content"][0]["text"].as_str().unwrap(), "app.py");
}

#[cfg(unix)]
#[test]
fn it_ends_when_its_parent_dies_though_stdin_stays_open() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let repo = Repo::new("");
    let mut shell = repo.isolated("sh");
    // The second command keeps the shell from replacing itself with the server.
    shell.args(["-c", r#""$0" serve; true"#]).arg(almanac_tests::program("almanac"));
    let mut parent = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = parent.stdin.take().unwrap();
    let mut lines = BufReader::new(parent.stdout.take().unwrap()).lines();
    writeln!(stdin, r#"{{"jsonrpc":"2.0","id":1,"method":"ping"}}"#).unwrap();
    lines.next().unwrap().unwrap();

    parent.kill().unwrap();
    parent.wait().unwrap();
    let end_of_stdout = std::thread::spawn(move || lines.count());
    eventually(|| end_of_stdout.is_finished());
}

#[test]
fn with_watch_an_edit_reaches_the_answers_and_the_watcher_ends_with_the_server() {
    let repo = Repo::indexed(APP);
    // The watcher shares the server's stderr, so this pipe ends only when both have.
    let (mut log, writer) = std::io::pipe().unwrap();
    let mut client = {
        let mut command = repo.command("almanac");
        McpClient::spawn(
            command.args(["serve", "--watch"]).env("ALMANAC_MODEL", "none").stderr(writer),
        )
    };
    let end_of_log = std::thread::spawn(move || std::io::copy(&mut log, &mut std::io::sink()));
    client.initialize();
    repo.add("--- later.py\ndef added_later(): ...\n");
    eventually(|| {
        client
            .call("lookup_symbol", json!({"symbol": "added_later"}))
            .unwrap()
            .starts_with("later.py:1")
    });
    drop(client);
    eventually(|| end_of_log.is_finished());
}

#[test]
fn it_ends_when_its_output_is_closed() {
    use std::io::Write;
    use std::process::Stdio;

    let repo = Repo::new("");
    let mut server = almanac_tests::Process::spawn(
        repo.command("almanac").arg("serve").stdin(Stdio::piped()).stdout(Stdio::piped()),
    );
    drop(server.stdout.take());
    let mut stdin = server.stdin.take().unwrap();
    eventually(|| {
        let _ = writeln!(stdin, r#"{{"jsonrpc":"2.0","id":1,"method":"ping"}}"#);
        server.try_wait().unwrap().is_some()
    });
}
