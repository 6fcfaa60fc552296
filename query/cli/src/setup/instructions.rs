//! The marked block in `AGENTS.md` and its like, which says when to call which tool.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail};

use super::document::{Document, append};

const START: &str = "<!-- almanac:start -->";
const END: &str = "<!-- almanac:end -->";
const ADVICE: &str = include_str!("instructions.md");

/// Claude Code reads `AGENTS.md` only where there is no `CLAUDE.md`, and OpenCode does the reverse.
/// So the one that setup brings into being leads on to the other.
const TO_AGENTS: &str = "@AGENTS.md\n\n";
const TO_CLAUDE: &str = "Read CLAUDE.md too: it has this project's own rules.\n\n";

pub(super) fn add(document: &Document, root: &Path) -> Result<String> {
    let text = &document.text();
    let block = format!("{START}\n{}{ADVICE}{END}\n", lead(document, root)?);
    Ok(match find(text)? {
        Some(old) => [&text[..old.start], &block, &text[old.end..]].concat(),
        None => append(text, &block),
    })
}

fn lead(document: &Document, root: &Path) -> Result<&'static str> {
    let text = document.text();
    let old = find(&text)?.map_or("", |block| &text[block]);
    if let Some(lead) = [TO_AGENTS, TO_CLAUDE].into_iter().find(|lead| old.contains(lead)) {
        return Ok(lead);
    }
    let has_rules = |text: &str| remove(text).is_ok_and(|rest| !rest.trim().is_empty());
    let other = |file| Document::open(root, file).ok().filter(|it| it.path != document.path);
    Ok(match document.path.file_name().and_then(|name| name.to_str()) {
        _ if has_rules(&text) => "",
        // Even before there is one, since an import of nothing is passed over.
        Some("CLAUDE.md") if other("AGENTS.md").is_some() => TO_AGENTS,
        Some("AGENTS.md") if other("CLAUDE.md").is_some_and(|it| has_rules(&it.text())) => {
            TO_CLAUDE
        }
        _ => "",
    })
}

pub(super) fn remove(text: &str) -> Result<String> {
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

pub(super) fn is_in(text: &str) -> bool {
    matches!(find(text), Ok(Some(_)))
}
