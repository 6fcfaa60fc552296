use tempfile::TempDir;

use super::*;
use crate::Error;

const SMALL: Section = Section::new("small", 1);
const LARGE: Section = Section::new("large", 1);

fn bytes_of(sections: &[(Section, &[u8])]) -> Vec<u8> {
    written(|out| sections.iter().try_for_each(|(section, bytes)| out.add(*section, bytes)))
}

fn written(fill: impl FnOnce(&mut ContainerWriter) -> crate::Result<()>) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("index.alm");
    let mut writer = ContainerWriter::create(&path).unwrap();
    fill(&mut writer).unwrap();
    writer.finish().unwrap();
    std::fs::read(path).unwrap()
}

fn open(bytes: &[u8]) -> crate::Result<Container> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    Container::open(file.path())
}

pub(crate) fn container_with(
    fill: impl FnOnce(&mut ContainerWriter) -> crate::Result<()>,
) -> Container {
    open(&written(fill)).unwrap()
}

pub(crate) fn container_of(sections: &[(Section, &[u8])]) -> Container {
    open(&bytes_of(sections)).unwrap()
}

#[test]
fn sections_come_back_and_unknown_tags_are_absent() {
    let large = vec![7; 3 * BLOCK_LEN + 5];
    let container = container_of(&[(SMALL, b"abc"), (LARGE, &large)]);
    assert_eq!(container.section(SMALL).unwrap().unwrap(), b"abc");
    assert_eq!(container.section(LARGE).unwrap().unwrap(), large);
    assert!(container.section(Section::new("other", 1)).unwrap().is_none());
}

#[test]
fn a_body_that_ends_on_a_block_boundary_verifies() {
    container_of(&[(LARGE, &vec![1; BLOCK_LEN - 64 - 64]), (SMALL, b"x")]).verify().unwrap();
}

#[test]
fn every_flipped_byte_is_caught() {
    let sound = bytes_of(&[(SMALL, b"abc"), (LARGE, b"defg")]);
    for at in 0..sound.len() {
        let mut bytes = sound.clone();
        bytes[at] ^= 0x10;
        assert!(
            open(&bytes).and_then(|container| container.verify().map(drop)).is_err(),
            "byte {at}"
        );
    }
}

#[test]
fn every_truncation_is_named() {
    let sound = bytes_of(&[(SMALL, b"abc")]);
    for length in 0..sound.len() {
        assert!(matches!(open(&sound[..length]), Err(Error::Truncated { .. })), "length {length}");
    }
}

#[test]
fn damage_is_found_only_in_blocks_that_are_read() {
    let mut bytes = bytes_of(&[(SMALL, b"abc"), (LARGE, &vec![7; 3 * BLOCK_LEN])]);
    bytes[HEADER_LEN + BLOCK_LEN + 9] = 0;
    let container = open(&bytes).unwrap();
    container.section(SMALL).unwrap();
    container.intact().unwrap();
    assert!(matches!(container.section(LARGE), Err(Error::Damaged(_))));
    assert!(container.intact().is_err());
}

#[test]
fn newer_formats_and_sections_are_refused() {
    let mut bytes = bytes_of(&[(Section::new("small", 2), b"abc")]);
    assert!(matches!(open(&bytes).unwrap().section(SMALL), Err(Error::TooNew { found: 2, .. })));
    bytes[8] = 9;
    assert!(matches!(open(&bytes), Err(Error::TooNew { found: 9, .. })));
}

#[test]
fn an_unfinished_write_leaves_the_destination_alone() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("index.alm");
    std::fs::write(&path, "before").unwrap();
    ContainerWriter::create(&path).unwrap().add(SMALL, b"abc").unwrap();
    assert_eq!(std::fs::read(&path).unwrap(), b"before");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}
