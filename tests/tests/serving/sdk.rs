//! The official Python SDK drives the server, in both protocol eras and over both transports.

use almanac_tests::{HttpServer, Output, Repo, assert_contains, program};

use crate::APP;

#[test]
#[ignore = "needs ALMANAC_TEST_PYTHON, a Python with the mcp package; ci/test provides it"]
fn the_official_client_lists_and_calls_tools() {
    let python = std::env::var_os("ALMANAC_TEST_PYTHON").expect("ALMANAC_TEST_PYTHON is set");
    let repo = Repo::indexed(APP);
    let server = HttpServer::spawn(repo.command("almanac").arg("serve"));
    for target in [program("almanac").to_str().unwrap(), &format!("http://{}/mcp", server.address)]
    {
        for (mode, is_stateless) in [("legacy", false), ("auto", true)] {
            let mut client = repo.isolated(&python);
            client
                .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/serving/sdk_client.py"))
                .args([target, mode]);
            let seen =
                Output::of(client.env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1")).json();
            assert_eq!(seen["version"].as_str().unwrap() >= "2026-07-28", is_stateless, "{seen}");
            assert!(seen["tools"].as_array().unwrap().contains(&"lookup_symbol".into()), "{seen}");
            assert_eq!(seen["answer"], repo.text(&["lookup", "greet"]));
            assert_contains(seen["error"].as_str().unwrap(), "lookup_symbol needs `symbol`");
        }
    }
}
