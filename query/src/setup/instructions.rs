//! The marked block in `AGENTS.md` and its like, which says when to call which tool.

use std::ops::Range;

use anyhow::{Result, bail};

use super::document::append;

const START: &str = "<!-- almanac:start -->";
const END: &str = "<!-- almanac:end -->";
const ADVICE: &str = include_str!("instructions.md");

pub fn add(text: &str) -> Result<String> {
    let block = format!("{START}\n{ADVICE}{END}\n");
    Ok(match find(text)? {
        Some(old) => [&text[..old.start], &block, &text[old.end..]].concat(),
        None => append(text, &block),
    })
}

pub fn remove(text: &str) -> Result<String> {
    let Some(block) = find(text)? else { return Ok(text.to_owned()) };
    let before = &text[..block.start];
    Ok([
        before.strip_suffix('\n').filter(|it| it.ends_with('\n')).unwrap_or(before),
        &text[block.end..],
    ]
    .concat())
}

/// Markers count only on lines of their own, so a sentence may mention them.
fn find(text: &str) -> Result<Option<Range<usize>>> {
    let lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((line.trim_end(), *end - line.len()..*end))
    });
    match &lines.filter(|(line, _)| [START, END].contains(line)).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [(START, first), (END, last)] => Ok(Some(first.start..last.end)),
        _ => bail!("it must have one `{START}` and then one `{END}`, or neither"),
    }
}

pub fn is_in(text: &str) -> bool {
    matches!(find(text), Ok(Some(_)))
}
