//! An artifact whose checksums are right and whose contents are not is neither pulled nor reused.

use std::fs;

use almanac_format::container::{Container, ContainerWriter, Section};
use almanac_format::frames::{self, FrameRow};
use almanac_format::{graph, history, manifest, text};
use almanac_tests::{Repo, assert_contains};
use serde_json::{Value, json};

use crate::{Publisher, assert_refused};

const SECTIONS: [Section; 6] = [
    manifest::SECTION,
    graph::SECTION,
    history::SECTION,
    frames::SOURCES,
    frames::FACTS,
    text::SECTION,
];
const FILES: usize = 4;

fn replace(repo: &Repo, replaced: Section, write: impl FnOnce(&mut ContainerWriter)) {
    let sound = Container::open(&repo.index_path()).unwrap();
    let mut out = ContainerWriter::create(&repo.index_path()).unwrap();
    for kept in SECTIONS.into_iter().filter(|&other| other != replaced) {
        out.add(kept, sound.section(kept).unwrap().unwrap()).unwrap();
    }
    write(&mut out);
    out.finish().unwrap();
}

fn with_foreign_text_index(repo: &Repo) {
    let other = Repo::indexed("--- a.py\n");
    let other = Container::open(&other.index_path()).unwrap();
    let bytes = other.section(text::SECTION).unwrap().unwrap();
    replace(repo, text::SECTION, |out| out.add(text::SECTION, bytes).unwrap());
}

/// Each file is the header of a zstd frame that states 200 MiB.
fn with_huge_files(repo: &Repo) {
    let frame = [&[0x28, 0xb5, 0x2f, 0xfd, 0xa0][..], &(200_u32 << 20).to_le_bytes()].concat();
    let rows = (0..FILES).map(|_| FrameRow { hash: &[], frame: &frame });
    replace(repo, frames::SOURCES, |out| frames::write(frames::SOURCES, rows, out).unwrap());
}

#[test]
fn pull_publish_and_build_refuse_it() {
    for (forge, fault) in [
        (with_foreign_text_index as fn(&Repo), "the text index is of other symbols"),
        (with_huge_files, "its files unpack to 838860800 bytes"),
    ] {
        let publisher = Publisher::new();
        let Publisher { repo, store } = &publisher;
        repo.add("--- third.py\nx = 1\n--- fourth.py\ny = 2\n").commit("Have four files");
        publisher.publish(&[]);
        forge(repo);
        assert_contains(&repo.indexer(&["publish", "--to", store]).error(1), fault);

        let artifact = fs::read(repo.index_path()).unwrap();
        let blob = frames::compress(&artifact).unwrap();
        let hash = blake3::hash(&blob).to_string();
        let file = publisher.objects("commits").remove(0);
        let mut pointer: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
        pointer["blob"] = json!(hash);
        pointer["blob_bytes"] = json!(blob.len());
        pointer["artifact_bytes"] = json!(artifact.len());
        fs::write(file, pointer.to_string()).unwrap();
        fs::write(publisher.folder("blobs").join(format!("{hash}.alm.zst")), blob).unwrap();
        let clone = repo.cloned();
        assert_refused(&clone, || clone.almanac(&["pull", "--from", store]), fault);

        let build = repo.indexer(&["build", "--model", "none"]);
        assert_contains(&format!("{}{}", build.stdout, build.stderr), fault);
        assert!(repo.builds_cleanly_to(&repo.index_path()));
    }
}
