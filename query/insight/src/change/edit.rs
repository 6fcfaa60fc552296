//! A change as the picking of tests needs it.

use anyhow::Result;

use super::diff::{FileDiff, Span};
use super::spans;
use crate::Evidence;
use crate::affected_tests::Edit;

/// What was compared, in words, and what it touched.
pub fn read_edit(evidence: &Evidence, revspec: Option<&str>) -> Result<(String, Edit)> {
    let span = Span::parse(evidence.context.git(), revspec)?;
    let diffs = span.read(evidence)?;
    evidence.context.warn_of_outline(&evidence.graph, diffs.iter().filter_map(|diff| diff.file));
    Ok((span.description.clone(), of(evidence, &diffs)?))
}

pub(super) fn of(evidence: &Evidence, diffs: &[FileDiff]) -> Result<Edit> {
    let mut edit = Edit::default();
    for diff in diffs {
        let old_paths = [&diff.old_path].into_iter().filter(|path| !path.is_empty());
        for path in old_paths.chain([&diff.path]) {
            edit.paths.push((path.clone(), evidence.context.root().join(path).exists()));
        }
        if let Some(file) = diff.file.filter(|&file| evidence.is_code(file)) {
            let source = evidence.context.source(file)?;
            let (symbols, unplaced) = spans::symbols(&evidence.graph, file, &source, &diff.hunks);
            if symbols.iter().all(|&symbol| evidence.graph.parent(symbol).is_none()) {
                edit.nameless_lines
                    .extend(diff.hunks.iter().flat_map(|hunk| hunk.lines.iter().cloned()));
            }
            edit.symbols.extend(symbols);
            // A new file has no hunks, nor has one that was only moved.
            edit.whole_files.extend((unplaced > 0 || diff.hunks.is_empty()).then_some(file));
        }
    }
    Ok(edit)
}
