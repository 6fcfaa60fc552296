//! Applies a model's hunks to the files as they are on disk, in memory, and writes the difference
//! anew. So the patch applies, whatever the model counted.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Component, Path};

use almanac_format::frames::MAX_FRAME_BYTES;
use almanac_format::secrets::{self, MASK};
use almanac_host::platform;
use anyhow::{Context as _, Result, bail, ensure};
use similar::TextDiff;

use super::hunks::{Hunk, Line};

const BOM: &str = "\u{feff}";
/// The usual, or less if that keeps a credential out. `git apply` needs at least one line.
const CONTEXT_LINES: [usize; 3] = [3, 2, 1];

pub(super) fn fit(root: &Path, files: &BTreeMap<&str, Vec<Hunk>>) -> Result<String> {
    let mut patch = String::new();
    for (path, hunks) in files {
        patch += &of_file(path, &read(root, path)?, hunks)?;
    }
    ensure!(!patch.is_empty(), "it changes nothing");
    Ok(patch)
}

pub(super) fn read(root: &Path, path: &str) -> Result<String> {
    let stays = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    ensure!(stays, "{path} lies outside the checkout");
    let mut text = String::new();
    platform::open_without_links(root, path)
        .and_then(|file| file.take(MAX_FRAME_BYTES as u64 + 1).read_to_string(&mut text))
        .ok()
        .filter(|&length| length <= MAX_FRAME_BYTES)
        .with_context(|| format!("the checkout has no {path} in UTF-8 to check a patch against"))?;
    Ok(text)
}

fn of_file(path: &str, text: &str, hunks: &[Hunk]) -> Result<String> {
    let bom = if text.starts_with(BOM) { BOM } else { "" };
    let body = &text[bom.len()..];
    let unix = body.replace("\r\n", "\n");
    let masked = secrets::redact(path, &unix);
    // As the model saw them.
    let seen: Vec<_> = masked.lines().collect();
    let old: Vec<_> = body.split_inclusive('\n').collect();
    ensure!(seen.len() == old.len(), "the lines of {path} cannot be told apart");
    let is_secret = |at: usize| seen[at].trim_end() != old[at].trim_end();

    let mut placed = Vec::new();
    for hunk in hunks {
        let start = place(hunk, &seen)
            .with_context(|| format!("it does not fit one place in {path} as that is now"))?;
        placed.push((start, hunk));
    }
    placed.sort_by_key(|&(start, _)| start);

    let line_end = if old.first().is_some_and(|it| it.ends_with("\r\n")) { "\r\n" } else { "\n" };
    let mut new = bom.to_owned();
    let mut copied = 0;
    for (start, hunk) in placed {
        let mut at = start;
        for line in &hunk.lines {
            if !matches!(line, Line::Kept(_)) {
                // Hunks may share their context, but not their changes.
                ensure!(copied <= at, "its hunks overlap");
                new.extend(old[copied..at].iter().copied());
                copied = at;
            }
            match line {
                Line::Kept(_) => at += 1,
                Line::Removed(_) => {
                    at += 1;
                    copied = at;
                }
                Line::Added(added) => {
                    ensure!(!added.contains(MASK), "it writes text that stands for a credential");
                    let is_open = new.len() > bom.len() && !new.ends_with('\n');
                    new.extend([if is_open { line_end } else { "" }, added, line_end]);
                }
            }
        }
    }
    new.extend(old[copied..].iter().copied());

    let [before, after] = [text, &new].map(|it| Vec::from_iter(it.split_inclusive('\n')));
    let diff = TextDiff::configure().newline_terminated(true).diff_slices(&before, &after);
    let shows_no_secret = |&radius: &usize| {
        !diff.grouped_ops(radius).iter().flatten().flat_map(|it| it.old_range()).any(is_secret)
    };
    let Some(radius) = CONTEXT_LINES.into_iter().find(shows_no_secret) else {
        bail!("it changes {path} at or beside a credential, which no patch may hold");
    };
    let mut unified = diff.unified_diff();
    Ok(unified
        .context_radius(radius)
        .header(&format!("a/{path}"), &format!("b/{path}"))
        .to_string())
}

/// Where its old lines are: the only such place, or among several the one that its header names.
fn place(hunk: &Hunk, lines: &[&str]) -> Option<usize> {
    let old = hunk.lines.iter().filter_map(|line| match line {
        Line::Kept(text) | Line::Removed(text) => Some(text.trim_end()),
        Line::Added(_) => None,
    });
    let old: Vec<_> = old.collect();
    if old.is_empty() {
        return None;
    }
    let fits = |window: &[&str]| window.iter().map(|line| line.trim_end()).eq(old.iter().copied());
    let windows = lines.windows(old.len()).enumerate();
    match Vec::from_iter(windows.filter(|(_, window)| fits(window)).map(|(at, _)| at))[..] {
        [only] => Some(only),
        ref several => several.iter().copied().find(|at| hunk.hint == Some(at + 1)),
    }
}
