use super::*;
use crate::container::tests::{container_of, container_with};
use crate::container::{Container, Section};

const SECTION: Section = Section::new("people", 1);

table! {
    struct Old<'a> in OldTable[usize] as "rows" {
        name: &'a str,
        partner: Option<usize>,
    }
}

table! {
    struct New<'a> in NewTable[usize] as "rows" {
        name: &'a str,
        partner: Option<usize>,
        added_later: &'a str,
    }
}

const ROWS: [Old; 3] = [
    Old { name: "é", partner: Some(0) },
    Old { name: "", partner: None },
    Old { name: "é", partner: Some(1) },
];

fn sample() -> Container {
    let mut out = TablesWriter::default();
    Old::write_all(ROWS, &mut out);
    write_adjacency(&mut out, "lists", 3, [(2_usize, 7_u32), (0, 8), (2, 9)].into_iter());
    container_with(|container| out.write(SECTION, container))
}

#[test]
fn rows_and_lists_come_back() {
    let container = sample();
    let tables = Tables::require(&container, SECTION).unwrap();
    let table = OldTable::open(&tables);
    assert_eq!(table.ids().map(|id| table.row(id)).collect::<Vec<_>>(), ROWS);
    assert_eq!(table.name.rows_with_cell(table.name.cell(0)).collect::<Vec<_>>(), [0, 2]);
    let lists = Adjacency::<usize, u32>::open(&tables, "lists");
    assert_eq!(
        [0, 1, 2].map(|row| lists.get(row).collect::<Vec<_>>()),
        [vec![8], vec![], vec![7, 9]]
    );
    container.intact().unwrap();
}

#[test]
fn a_column_that_an_older_artifact_lacks_is_empty() {
    let container = sample();
    let table = NewTable::open(&Tables::require(&container, SECTION).unwrap());
    assert_eq!(table.row(2), New { name: "é", partner: Some(1), added_later: "" });
    container.intact().unwrap();
}

#[test]
fn an_id_outside_its_table_is_damage() {
    let container = sample();
    assert_eq!(OldTable::open(&Tables::require(&container, SECTION).unwrap()).name.get(3), "");
    assert!(container.intact().is_err());
}

#[test]
fn a_section_that_is_not_rkyv_is_damage() {
    assert!(Tables::open(&container_of(&[(SECTION, &[0x7f; 100])]), SECTION).is_err());
}

#[test]
fn a_section_over_two_gibibytes_is_refused_before_it_is_written() {
    let mebibyte = vec![0; 1 << 20];
    let folder = tempfile::tempdir().unwrap();
    let mut tables = TablesWriter::default();
    tables.column("blobs", std::iter::repeat_n(&mebibyte[..], 2048));
    let mut out =
        crate::container::ContainerWriter::create(&folder.path().join("index.alm")).unwrap();
    assert!(matches!(tables.write(SECTION, &mut out), Err(crate::Error::TooLarge("people"))));
    assert!(out.finish().unwrap() < 1000);
}
