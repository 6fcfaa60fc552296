//! coverage.py's own formats: `coverage json`, and the SQLite file `.coverage`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use rusqlite::{Connection, OpenFlags, Row};
use serde::Deserialize;

use super::report::Report;

#[derive(Deserialize)]
struct Json {
    files: BTreeMap<String, JsonFile>,
}

#[derive(Deserialize)]
struct JsonFile {
    executed_lines: Vec<u32>,
    missing_lines: Vec<u32>,
    /// With `--show-contexts`.
    #[serde(default)]
    contexts: BTreeMap<u32, Vec<String>>,
}

pub(super) fn json(text: &str) -> Result<Report> {
    let json: Json = serde_json::from_str(text)
        .context("it is not coverage.py's JSON; have other tools write LCOV or Cobertura")?;
    let mut report = Report::default();
    for (path, written) in json.files {
        let mut runs = Vec::new();
        for (line, labels) in written.contexts {
            runs.extend(labels.iter().filter_map(|label| Some((line, report.context(label)?))));
        }
        let file = report.file(&path);
        written.executed_lines.into_iter().for_each(|line| file.note(line, line, true));
        written.missing_lines.into_iter().for_each(|line| file.note(line, line, false));
        file.runs.extend(runs);
    }
    Ok(report)
}

/// It holds what ran, as lines or as arcs between lines, and not what could have.
pub(super) fn database(path: &Path) -> Result<Report> {
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let mut report = Report::default();
    for path in database.prepare("SELECT path FROM file")?.query_map([], |row| row.get(0))? {
        report.files.entry(path?).or_default();
    }
    let mut read = |columns: &str, table: &str, lines: fn(&Row) -> Result<Vec<u32>>| {
        let mut query = database.prepare(&format!(
            "SELECT file.path, context.context, {columns} FROM {table} \
             JOIN file ON file.id = file_id JOIN context ON context.id = context_id"
        ))?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let context = report.context(row.get_ref(1)?.as_str()?);
            let file = report.files.entry(row.get(0)?).or_default();
            for line in lines(row)? {
                file.note(line, line, true);
                file.runs.extend(context.map(|context| (line, context)));
            }
        }
        anyhow::Ok(())
    };
    read("numbits", "line_bits", |row| Ok(set_bits(row.get_ref(2)?.as_blob()?)))?;
    // A negative end stands for the entry to a function or the exit from it.
    read("fromno, tono", "arc", |row| {
        let ends: [i64; 2] = [row.get(2)?, row.get(3)?];
        Ok(ends.into_iter().filter_map(|line| line.try_into().ok()).collect())
    })?;
    Ok(report)
}

fn set_bits(bytes: &[u8]) -> Vec<u32> {
    let bits = bytes.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 == 1));
    (0..).zip(bits).filter_map(|(position, is_set)| is_set.then_some(position)).collect()
}

#[test]
fn lines_and_arcs_are_read_with_their_contexts() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(".coverage");
    let tables = "
        CREATE TABLE file (id, path); INSERT INTO file VALUES (1, 'a.py'), (2, 'unrun.py');
        CREATE TABLE context (id, context); INSERT INTO context VALUES (1, ''), (2, 'test_a');
        CREATE TABLE line_bits (file_id, context_id, numbits);
        INSERT INTO line_bits VALUES (1, 1, x'0202');
        CREATE TABLE arc (file_id, context_id, fromno, tono); INSERT INTO arc VALUES (1, 2, -3, 4);";
    Connection::open(&path).unwrap().execute_batch(tables).unwrap();
    let report = database(&path).unwrap();
    let file = &report.files["a.py"];
    assert_eq!(Vec::from_iter(file.spans.keys().map(|&(line, _)| line)), [1, 4, 9]);
    assert!(file.runs.iter().eq([&(4, report.contexts["test_a"])]));
    assert!(report.files["unrun.py"].spans.is_empty());
}
