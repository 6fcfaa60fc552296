//! Maps hunks onto indexed symbols.
//!
//! The index may hold a file from before the change, from after it, or from much later. So a hunk
//! is placed as `patch` would place it: by its text, near its line number.

use almanac_engine::source_line::indent;
use almanac_format::graph::{FileId, Graph, SymbolId};

use super::diff::Hunk;

/// The symbols that the hunks touch, the file's own among them, and how many hunks could not be placed.
pub(super) fn symbols(
    graph: &Graph,
    file: FileId,
    source: &str,
    hunks: &[Hunk],
) -> (Vec<SymbolId>, usize) {
    let lines: Vec<_> = source.lines().collect();
    let placed: Vec<_> = hunks.iter().filter_map(|hunk| place(&lines, hunk)).collect();
    let holders = placed.iter().flatten().filter_map(|&(first, last)| {
        let mut enclosing =
            graph.lineage(graph.symbol_at(file, first).or(graph.file_symbol(file))?);
        enclosing
            .find(|&symbol| graph.symbols.end_line.get(symbol) >= last)
            .or(graph.file_symbol(file))
    });
    let mut symbols: Vec<_> = holders.collect();
    symbols.sort_unstable();
    symbols.dedup();
    (symbols, hunks.len() - placed.len())
}

/// For each changed line, the indexed lines that a symbol must span to hold it.
fn place(lines: &[&str], hunk: &Hunk) -> Option<Vec<(u32, u32)>> {
    let sides =
        [('-', hunk.new_start), ('+', hunk.old_start)].into_iter().filter_map(|(absent, start)| {
            let side: Vec<_> = hunk
                .lines
                .iter()
                .filter(|line| !line.starts_with(absent))
                .map(|it| text_of(it))
                .collect();
            let windows = (1_u32..).zip(lines.windows(side.len().max(1)));
            let found = windows.filter(|(_, window)| {
                window.iter().map(|line| line.trim_end()).eq(side.iter().copied())
            });
            Some((
                side.len(),
                absent,
                found.map(|(line, _)| line).min_by_key(|line| line.abs_diff(start))?,
            ))
        });
    // One side can be part of the other, as when lines are appended. The longer match is the true
    // one.
    let (_, absent, mut next) = sides.max_by_key(|&(length, ..)| length)?;
    let mut spans = Vec::new();
    let mut follows_change = false;
    for (at, line) in hunk.lines.iter().enumerate() {
        let is_present = !line.starts_with(absent);
        let is_replaced = || {
            hunk.lines[at..]
                .iter()
                .find(|it| !it.starts_with(absent))
                .is_some_and(|it| !it.starts_with(' '))
        };
        if line.starts_with(' ') || text_of(line).is_empty() {
            // Context, or a blank line.
        } else if is_present {
            spans.push((next, next));
        } else if !follows_change && !is_replaced() {
            // The line is not in the index. It is inside what spans the gap, or continues an
            // indented block.
            let before = next.saturating_sub(1);
            let previous =
                lines.get((before as usize).wrapping_sub(1)).copied().unwrap_or_default();
            let continues = indent(previous) > 0 && indent(text_of(line)) >= indent(previous);
            spans.push((before, if continues { before } else { next }));
        }
        follows_change = !line.starts_with(' ');
        next += u32::from(is_present);
    }
    Some(spans)
}

fn text_of(line: &str) -> &str {
    line.get(1..).unwrap_or_default().trim_start_matches('\u{feff}').trim_end()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(indexed: &str, hunk: &str, expected: Option<&[(u32, u32)]>) {
        let hunk = Hunk {
            old_start: 1,
            new_start: 1,
            lines: hunk.split('|').map(str::to_owned).collect(),
        };
        assert_eq!(place(&indexed.split('|').collect::<Vec<_>>(), &hunk).as_deref(), expected);
    }

    #[test]
    fn a_hunk_is_found_by_either_side_wherever_it_has_moved() {
        check("a|b|c", " a|-b|+B| c", Some(&[(2, 2)]));
        check("x|x|a|B|c", " a|-b|+B| c", Some(&[(4, 4)]));
        check("a|other|c", " a|-b|+B| c", None);
    }

    #[test]
    fn an_insertion_belongs_to_what_spans_it_or_to_the_block_that_it_continues() {
        check("a|c", " a|+b| c", Some(&[(1, 2)]));
        check("def f():|  a", " def f():|   a|+  b", Some(&[(2, 2)]));
    }
}
