//! An artifact whose checksums are right and whose contents are not is called damaged, and no bug.

use almanac_format::{frames, history, text};
use almanac_tests::{Output, Repo, assert_contains, replace_section, section};
use serde_json::json;

use crate::SHOP;

#[test]
fn a_text_index_that_makes_tantivy_panic_is_damage_and_the_server_goes_on() {
    let repo = Repo::indexed(SHOP);
    let sound = section(&repo.index_path(), text::SECTION);
    let mut forged = sound.clone();
    // The last field of each of tantivy's files, before its footer, is the length of a directory.
    for footer in (0..sound.len()).filter(|&at| sound[at..].starts_with(br#"{"version":"#)) {
        forged[footer - 4..footer].fill(0x7f);
    }
    replace_section(&repo.index_path(), text::SECTION, &forged);
    for command in [&["search", "where orders are kept"][..], &["verify"]] {
        let output = Output::of(repo.command("almanac").env_remove("RUST_BACKTRACE").args(command));
        assert_contains(
            &output.error(1),
            "damaged (its text index is unreadable: a length or an offset is wrong)",
        );
    }

    let mut server = repo.serve(&[]);
    let question = json!({"query": "where orders are kept"});
    assert_contains(&server.call("search", question.clone()).unwrap_err(), "damaged");
    replace_section(&repo.index_path(), text::SECTION, &sound);
    assert_contains(&server.call("search", question).unwrap(), "shop/store.py");
}

#[test]
fn verify_finds_a_section_that_belongs_to_another_artifact() {
    let other = Repo::indexed(SHOP);
    for (foreign, fault) in [
        (history::SECTION, "the history names a row that is not there"),
        (text::SECTION, "the text index is of other symbols"),
    ] {
        let repo = Repo::indexed("--- a.py\ndef f(): ...\n");
        replace_section(&repo.index_path(), foreign, &section(&other.index_path(), foreign));
        assert_contains(&repo.almanac(&["verify"]).error(1), fault);
    }
}

#[test]
fn verify_finds_a_stored_file_that_is_not_what_was_hashed() {
    let repo = Repo::indexed("--- a.py\ndef f(): ...\n");
    let mut sources = section(&repo.index_path(), frames::SOURCES);
    // So short a file is stored as it is.
    let name = sources.windows(3).position(|bytes| bytes == b"f()").unwrap();
    sources[name] = b'g';
    replace_section(&repo.index_path(), frames::SOURCES, &sources);
    assert_contains(&repo.almanac(&["verify"]).error(1), "the stored text of a.py is wrong");
}
