//! An artifact whose checksums are right and whose contents are not is called damaged, and no bug.

use almanac_format::container::{Container, ContainerWriter, Section};
use almanac_format::{frames, graph, history, manifest, text};
use almanac_tests::{Output, Repo, assert_contains};
use serde_json::json;

use crate::SHOP;

const SECTIONS: [Section; 5] =
    [manifest::SECTION, graph::SECTION, history::SECTION, frames::SOURCES, text::SECTION];

fn section(repo: &Repo, section: Section) -> Vec<u8> {
    Container::open(&repo.index_path()).unwrap().section(section).unwrap().unwrap().to_vec()
}

fn replace(repo: &Repo, replaced: Section, bytes: &[u8]) {
    let mut out = ContainerWriter::create(&repo.index_path()).unwrap();
    for kept in SECTIONS.into_iter().filter(|&other| other != replaced) {
        out.add(kept, &section(repo, kept)).unwrap();
    }
    out.add(replaced, bytes).unwrap();
    out.finish().unwrap();
}

#[test]
fn a_text_index_that_makes_tantivy_panic_is_damage_and_the_server_goes_on() {
    let repo = Repo::indexed(SHOP);
    let sound = section(&repo, text::SECTION);
    let mut forged = sound.clone();
    // The last field of each of tantivy's files, before its footer, is the length of a directory.
    for footer in (0..sound.len()).filter(|&at| sound[at..].starts_with(br#"{"version":"#)) {
        forged[footer - 4..footer].fill(0x7f);
    }
    replace(&repo, text::SECTION, &forged);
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
    replace(&repo, text::SECTION, &sound);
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
        replace(&repo, foreign, &section(&other, foreign));
        assert_contains(&repo.almanac(&["verify"]).error(1), fault);
    }
}

#[test]
fn verify_finds_a_stored_file_that_is_not_what_was_hashed() {
    let repo = Repo::indexed("--- a.py\ndef f(): ...\n");
    let mut sources = section(&repo, frames::SOURCES);
    // So short a file is stored as it is.
    let name = sources.windows(3).position(|bytes| bytes == b"f()").unwrap();
    sources[name] = b'g';
    replace(&repo, frames::SOURCES, &sources);
    assert_contains(&repo.almanac(&["verify"]).error(1), "the stored text of a.py is wrong");
}
