//! Reads the unified diff in a model's answer. Models miscount, so a hunk's header is only a hint,
//! which is why no library for patches will do.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, ensure};

#[derive(Debug, PartialEq)]
pub(super) enum Line<'a> {
    Kept(&'a str),
    Removed(&'a str),
    Added(&'a str),
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Hunk<'a> {
    /// The line at which its header says that it starts.
    pub hint: Option<usize>,
    pub lines: Vec<Line<'a>>,
}

/// By file. The errors quote nothing that the model wrote.
pub(super) fn read<'a>(
    answer: &'a str,
    shown: &[&'a str],
) -> Result<BTreeMap<&'a str, Vec<Hunk<'a>>>> {
    let mut files = BTreeMap::<_, Vec<Hunk>>::new();
    let mut path = None;
    let mut is_in_hunk = false;
    let mut is_fenced = false;
    let mut lines = answer.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(old) = line.strip_prefix("--- ")
            && let Some(new) = lines.next_if(|next| next.starts_with("+++ "))
        {
            let [old, new] = [old, &new[4..]].map(|name| shown_file(name, shown));
            ensure!(old.is_some() && old == new, "it changes a file that it was not shown");
            path = old;
            is_in_hunk = false;
        } else if let Some(header) = line.strip_prefix("@@") {
            let hint = header.trim_start_matches([' ', '-']).split([',', ' ']).next();
            let hunks = files.entry(path.context("it names no file")?).or_default();
            hunks.push(Hunk { hint: hint.and_then(|it| it.parse().ok()), lines: Vec::new() });
            is_in_hunk = true;
        } else if line.starts_with("```") {
            is_fenced = !is_fenced;
            is_in_hunk = false;
        } else if let Some(hunk) =
            path.and_then(|it| files.get_mut(it)?.last_mut()).filter(|_| is_in_hunk)
        {
            match line.split_at_checked(1) {
                Some((" ", text)) => hunk.lines.push(Line::Kept(text)),
                Some(("-", text)) => hunk.lines.push(Line::Removed(text)),
                Some(("+", text)) => hunk.lines.push(Line::Added(text)),
                Some(("\\", _)) => {}
                _ if line.is_empty() => hunk.lines.push(Line::Kept("")),
                _ => {
                    // Half a hunk might apply, and break the code.
                    let goes_on =
                        lines.peek().is_some_and(|next| next.starts_with([' ', '+', '-']));
                    ensure!(
                        line.starts_with("diff ") || !(is_fenced || goes_on),
                        "a hunk has a line that is no part of a diff"
                    );
                    is_in_hunk = false;
                }
            }
        }
    }
    ensure!(!files.is_empty(), "it is no diff");
    for hunk in files.values_mut().flatten() {
        while hunk.lines.pop_if(|line| *line == Line::Kept("")).is_some() {}
    }
    Ok(files)
}

fn shown_file<'a>(name: &str, shown: &[&'a str]) -> Option<&'a str> {
    let name = name.split('\t').next()?.trim();
    let bare = name.strip_prefix("a/").or(name.strip_prefix("b/"));
    bare.into_iter().chain([name]).find_map(|name| shown.iter().copied().find(|&it| it == name))
}

#[test]
fn a_diff_is_found_among_prose_and_a_broken_one_is_refused() {
    let answer =
        "Here:\n```diff\n--- a/x.py\n+++ b/x.py\n@@ -7,99 +7 @@\n a\n\n-b\n+c\n\n```\n- Done";
    let lines = vec![Line::Kept("a"), Line::Kept(""), Line::Removed("b"), Line::Added("c")];
    assert_eq!(read(answer, &["x.py"]).unwrap()["x.py"], [Hunk { hint: Some(7), lines }]);
    assert!(read(answer, &["y.py"]).is_err());
    assert!(read(&answer.replace("+c", "...\n+c"), &["x.py"]).is_err());
}
