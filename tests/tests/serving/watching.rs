//! Under `--watch`, a call sees the edits that came before it.

use almanac_tests::{McpClient, Repo, assert_contains};
use serde_json::json;

use crate::APP;

fn watching(repo: &Repo) -> McpClient {
    let mut command = repo.command("almanac");
    let mut client =
        McpClient::spawn(command.args(["serve", "--watch"]).env("ALMANAC_MODEL", "none"));
    client.initialize();
    client
}

#[track_caller]
fn sees_a_new_file(repo: &Repo, client: &mut McpClient, name: &str) {
    repo.write(&format!("{name}/new.py"), format!("def {name}(): ...\n"));
    let answer = client.call("lookup_symbol", json!({"symbol": name})).unwrap();
    assert!(answer.starts_with(&format!("{name}/new.py:1")), "{answer}");
}

#[test]
fn every_call_sees_the_save_before_it_whichever_server_has_the_watcher() {
    let repo = Repo::indexed(APP);
    let mut clients = [watching(&repo), watching(&repo)];
    for number in 0..10 {
        sees_a_new_file(&repo, &mut clients[number % 2], &format!("added_{number}"));
    }
}

#[test]
fn a_call_is_told_why_the_watcher_cannot_build() {
    let repo = Repo::indexed(APP);
    let mut client = watching(&repo);
    repo.write(".almanacignore", "a[z-a]\n");
    let answer = client.call("lookup_symbol", json!({"symbol": "greet"})).unwrap();
    assert_contains(&answer, "The index lacks new edits: mend the pattern in .almanacignore");
    sees_a_new_file(repo.remove(".almanacignore"), &mut client, "mended");
}

#[cfg(unix)]
#[test]
fn a_watcher_that_dies_is_replaced() {
    let repo = Repo::indexed(APP);
    let mut client = watching(&repo);
    sees_a_new_file(&repo, &mut client, "before");
    let watcher = repo.read(".almanac/watch.lock");
    let killed = repo.isolated("sh").args(["-c", r#"kill -9 "$0""#, &watcher]).status();
    assert!(killed.unwrap().success());
    sees_a_new_file(&repo, &mut client, "after");
}

#[test]
fn a_linked_worktree_is_answered_for_by_the_same_server() {
    let repo = Repo::indexed(&format!("{APP}--- .gitignore\ntrees/\n").replace("\n    ", "\n"));
    let mut client = watching(&repo);
    for (tree, name) in [(repo.outside("beside"), "beside"), (repo.path("trees/inside"), "inside")]
    {
        let folder = tree.to_str().unwrap();
        repo.git(&["worktree", "add", "--quiet", "--detach", folder]);
        std::fs::write(tree.join("app.py"), format!("def {name}(): ...\n")).unwrap();
        for arguments in [
            json!({"symbol": format!("{folder}/app.py:{name}")}),
            json!({"symbol": name, "path": folder}),
            json!({"symbol": name, "repo": folder}),
        ] {
            let answer = client.call("lookup_symbol", arguments).unwrap();
            assert!(answer.starts_with("app.py:1"), "{answer}");
        }
        assert_contains(
            &client.call("get_change_risk", json!({"repo": folder})).unwrap(),
            "app.py +1",
        );
    }
    assert!(
        client.call("lookup_symbol", json!({"symbol": "main"})).unwrap().starts_with("app.py:4")
    );
}
