//! `serve --watch` in a checkout that has no index.

use std::fs::{self, File};
use std::net::TcpListener;

use almanac_tests::{McpClient, Repo, assert_contains, eventually};
use serde_json::json;

use crate::APP;

fn serve(repo: &Repo) -> McpClient {
    let mut command = repo.command("almanac");
    command.args(["serve", "--watch"]).env("ALMANAC_MODEL", "none").env("no_proxy", "*");
    let mut client = McpClient::spawn(command.stderr(File::create(repo.outside("log")).unwrap()));
    client.initialize();
    client
}

#[track_caller]
fn await_log(repo: &Repo, part: &str) {
    eventually(|| fs::read_to_string(repo.outside("log")).unwrap().contains(part));
}

#[test]
fn it_pulls_if_the_store_has_the_commit_and_builds_if_not() {
    let origin = Repo::new(APP);
    let store = origin.outside("store");
    fs::create_dir(&store).unwrap();
    let start = |repo: &Repo, said: &[&str]| {
        let mut client = serve(repo.write("local.py", "def unpublished(): ...\n"));
        said.iter().for_each(|part| await_log(repo, part));
        let answer = client.call("lookup_symbol", json!({"symbol": "unpublished"})).unwrap();
        assert_contains(&answer, "local.py:1");
    };
    start(&origin.cloned(), &["has no index yet; building one", "Indexed"]);
    origin.write("almanac.toml", format!("[store]\nurl = {store:?}\n")).commit("Name the store");
    start(&origin.cloned(), &["building the index instead", "has no artifact", "Indexed"]);
    origin.build();
    origin.indexer(&["publish", "--to", store.to_str().unwrap()]).text();
    start(&origin.cloned(), &["pulled", "of which 1 parsed"]);
}

#[test]
fn a_call_and_the_log_say_how_far_it_is() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let repo = Repo::new(APP);
    let address = silent.local_addr().unwrap();
    repo.write("almanac.toml", format!("[store]\nurl = 'http://{address}'\n"));
    let mut client = serve(&repo);
    await_log(&repo, "first index: looking for it in the store");
    let expected = "the first index is being made (looking for it in the store); ask again";
    assert_contains(&repo.almanac(&["lookup", "greet"]).error(1), expected);
    assert_contains(
        &client.call("lookup_symbol", json!({"symbol": "greet"})).unwrap_err(),
        expected,
    );
}
