//! Logs that version 1 of the format wrote. They are never regenerated: every later version must
//! read them alike.

use std::fs;

use almanac_tests::{Output, Repo, column};
use serde_json::json;

use crate::{SHOP, all, log};

const GOLDEN: &str = include_str!("golden/v1.log");
/// The same records under the key of 32 zero bytes.
const GOLDEN_ENCRYPTED: &str = include_str!("golden/v1-encrypted.log");

fn with_log(text: &str, settings: &str) -> Repo {
    let repo = Repo::indexed(SHOP);
    repo.write(log(&repo).to_str().unwrap(), text);
    repo.user_settings(&format!("[memory]\nnow = '2030-01-31T00:00:00Z'\n{settings}"));
    repo
}

#[test]
fn the_golden_logs_read_the_same_before_and_after_compaction() {
    for repo in
        [with_log(GOLDEN, ""), with_log(GOLDEN_ENCRYPTED, &format!("key = '{}'", "0".repeat(64)))]
    {
        for _ in ["as written", "compacted"] {
            let memories = repo.json(&["recall", "--limit", "10"])["memories"].take();
            let contents = [
                "tests: pytest",
                "Tax is added last\nWhy: Receipts",
                "The port is 9090",
                "Discounts round down",
                "KeyError: 'user' at line 1",
            ];
            assert_eq!(column(&memories, "content"), contents);
            assert_eq!(
                column(&memories, "activation"),
                ["0.713", "0.624", "0.3", "0.275", "0.055"]
            );
            assert_eq!(memories[1]["about"], json!([{"id": "shop/tax.py", "state": "current"}]));
            assert_eq!(
                memories[3]["about"],
                json!([{"id": "shop/cart.py::discount", "state": "current"}])
            );
            assert_eq!(memories[3]["associations"], json!([memories[1]["id"]]));
            let counts = repo.json(&["status"])["memory"].take();
            assert_eq!([&counts["damaged"], &counts["unknown"]], [0, 3]);
            repo.json(&["memory", "compact"]);
        }
    }
}

#[test]
fn what_a_newer_version_wrote_survives() {
    let repo = with_log(GOLDEN, "");
    let newer: Vec<_> = GOLDEN.lines().filter(|line| line.contains("from the future")).collect();
    assert_eq!(newer.len(), 4);
    repo.json(&["memory", "compact"]);
    assert!(newer.iter().all(|line| fs::read_to_string(log(&repo)).unwrap().contains(line)));

    // A revision carries on the fields that it does not know, through encryption too.
    let run = |arguments: &[&str]| {
        Output::of(
            repo.command("almanac").env("ALMANAC_MEMORY_KEY", "1".repeat(64)).args(arguments),
        )
    };
    let copy = with_log("", "");
    run(&["forget", "000000aa"]).text();
    crate::piped(&copy, &["memory", "import"], &run(&["memory", "export"]).text()).text();
    assert_eq!(copy.text(&["memory", "export"]).matches("from the future").count(), 4);

    // A record that belongs to a memory is erased with it.
    copy.json(&["forget", "000000aa", "--hard-delete"]);
    assert_eq!(copy.text(&["memory", "export"]).matches("from the future").count(), 2);
    assert_eq!(all(&copy).len(), 4);
}

#[test]
fn every_version_up_to_the_current_one_has_its_golden_logs() {
    let repo = Repo::new(SHOP);
    repo.json(&["remember", "The port is 9090"]);
    let current = repo.almanac(&["memory", "export"]).json()["v"].as_u64().unwrap();
    for name in (1..=current)
        .flat_map(|version| [format!("v{version}.log"), format!("v{version}-encrypted.log")])
    {
        let golden = format!("{}/tests/memory/golden/{name}", env!("CARGO_MANIFEST_DIR"));
        let text =
            fs::read_to_string(&golden).unwrap_or_else(|error| panic!("add {golden}: {error}"));
        let repo = with_log(&text, &format!("key = '{}'", "0".repeat(64)));
        assert_eq!(repo.json(&["status"])["memory"]["damaged"], 0);
        assert!(!all(&repo).is_empty(), "{name}");
    }
}
