//! `ALMANAC_LOG`

use std::process::Command;

use almanac_tests::provider::{KEY, Provider, openai, status};
use almanac_tests::{Output, Repo, assert_contains};

const SHOP: &str = "
    --- prices.py
    def discount(price):
        return price * 0.9
    --- vendor/lib.py
    def other(): ...
    ";

fn logged(level: &str, command: &mut Command) -> Output {
    Output::of(command.env("ALMANAC_LOG", level))
}

#[test]
fn the_log_is_on_stderr_and_only_if_asked_for() {
    let repo = Repo::indexed(SHOP);
    let lookup = ["lookup", "discount"];
    let quiet = repo.almanac(&lookup);
    let asked = logged("info", repo.command("almanac").args(lookup));
    assert_eq!(quiet.stderr, "");
    assert_eq!(asked.stdout, quiet.stdout);
    assert_contains(&asked.stderr, "lookup_symbol ok=true");

    let build = ["build", "--json", "--model", "none"];
    assert_eq!(repo.indexer(&build).stderr, "");
    let asked = logged("debug", repo.command("almanac-index").args(build));
    for part in [
        r#"skipped path="vendor/" reason="vendored""#,
        "files parsed=0 reused=1",
        "commits read=0 reused=1",
        "text segments built=0 reused=",
        "resolve took=",
        r#""rev-parse", "--show-prefix""#,
    ] {
        assert_contains(&asked.stderr, part);
    }
    assert_eq!(asked.json()["reused"], 1);
}

#[test]
fn each_request_is_logged_without_its_key() {
    let repo = Repo::indexed(SHOP);
    let busy = status(503, "Retry-After-Ms: 1\r\n", "");
    let provider = Provider::playing([busy, openai(&["A tenth off."], "stop")]);
    repo.user_settings(&provider.entry("openai"));
    let log =
        logged("trace", repo.command("almanac").args(["ask", "how does discount work"])).stderr;
    for part in [&format!(r#"POST address="{}/"#, provider.url), "status=503", "status=200"] {
        assert_contains(&log, part);
    }
    assert!(!log.contains(KEY), "{log}");
}
