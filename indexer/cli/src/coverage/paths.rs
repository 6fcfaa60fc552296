//! Puts a report's files under the repository's paths.

use anyhow::{Result, bail};

use super::report::Report;
use crate::foreign_paths::{Tree, spellings};

/// The report under our paths, and what is doubtful about it. `folder` is where it lies, if
/// that is in the repository.
pub(super) fn adopt(
    tree: &Tree,
    report: Report,
    folder: Option<&str>,
) -> Result<(Report, Vec<String>)> {
    let spellings: Vec<_> = report.files.keys().map(|it| spellings(it, &report.roots)).collect();
    let found = tree.locate(&spellings, folder);
    let total = report.files.len();
    let mut adopted = Report { contexts: report.contexts, ..Report::default() };
    let mut unknown = Vec::new();
    let mut outdated = Vec::new();
    for ((written, file), ours) in report.files.into_iter().zip(found) {
        match ours {
            None => unknown.push(written),
            // Some tools count the empty line after the last line break.
            Some(path) if file.last_line() > tree.lines(path) + 1 => outdated.push(written),
            Some(path) => adopted.files.entry(path.to_owned()).or_default().absorb(file),
        }
    }
    let faults =
        [(unknown, "match no indexed file"), (outdated, "have lines past the end of today's text")];
    let doubts: Vec<_> = (faults.iter())
        .filter_map(|(paths, fault)| {
            let example = paths.first()?;
            Some(format!("{} of its {total} files {fault}, such as {example}", paths.len()))
        })
        .collect();
    match (adopted.files.is_empty(), total) {
        (true, 0) => bail!("it names no file"),
        (true, _) => bail!("{}", doubts.join("; ")),
        (false, _) => Ok((adopted, doubts)),
    }
}
