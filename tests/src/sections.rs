//! Changes one section of an artifact, which keeps right checksums.

use std::path::Path;

use almanac_format::container::{Container, ContainerWriter, Section};
use almanac_format::{coverage, frames, graph, history, manifest, scip, text, vectors, words};

/// All that an artifact may have.
pub const SECTIONS: [Section; 12] = [
    manifest::SECTION,
    graph::SECTION,
    history::SECTION,
    history::versions::SECTION,
    coverage::SECTION,
    scip::SECTION,
    frames::SOURCES,
    frames::FACTS,
    text::SECTION,
    words::SECTION,
    vectors::SECTION,
    vectors::lists::SECTION,
];

#[track_caller]
pub fn section(artifact: &Path, section: Section) -> Vec<u8> {
    Container::open(artifact).unwrap().section(section).unwrap().expect(section.tag).to_vec()
}

/// A writer that has every section of the artifact but one, and replaces it when finished.
pub fn without_section(artifact: &Path, left_out: Section) -> ContainerWriter {
    let old = Container::open(artifact).unwrap();
    let mut out = ContainerWriter::create(artifact).unwrap();
    for (tag, _) in old.sections().filter(|&(tag, _)| tag != left_out.tag) {
        let kept = SECTIONS.into_iter().find(|known| known.tag == tag).expect(tag);
        out.add(kept, old.section(kept).unwrap().unwrap()).unwrap();
    }
    out
}

pub fn replace_section(artifact: &Path, replaced: Section, bytes: &[u8]) {
    let mut out = without_section(artifact, replaced);
    out.add(replaced, bytes).unwrap();
    out.finish().unwrap();
}
