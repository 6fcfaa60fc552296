//! Finds the frames of a pasted stack trace, or of a compiler's message, in the repository.

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::paths::ends_with_parts;
use almanac_format::terms;

use super::paths::namesakes;
use super::{Pin, Search};

/// The innermost frame in the repository outranks anything that the words of the trace match.
const INNERMOST_BONUS: f32 = 4.0;
/// Each frame further out gets this much of the one before.
const OUTER_DECAY: f32 = 0.75;

#[derive(Debug, PartialEq)]
pub(super) struct Frame<'q> {
    path: String,
    line: u32,
    /// The text that names the frame's function, if any does.
    label: &'q str,
}

/// Innermost first.
pub(super) fn frames(text: &str) -> Vec<Frame<'_>> {
    let mut frames = Vec::new();
    let mut previous = "";
    for line in text.lines() {
        match python_frame(line).or_else(|| notebook_frame(line)).or_else(|| pytest_frame(line)) {
            // Python prints the innermost frame last.
            Some(frame) => frames.insert(0, frame),
            None => frames.extend(linked_frame(line).or_else(|| located_frame(line, previous))),
        }
        // A notebook marks the line under the frame.
        if let Some(frame) = frames.first_mut().filter(|frame| frame.line == 0) {
            let marked =
                line.strip_prefix('-').and_then(|it| it.trim_start_matches('-').strip_prefix("> "));
            frame.line = marked.and_then(leading_number).unwrap_or(0);
        }
        previous = line;
    }
    frames
}

/// `File "app.py", line 12, in run`
fn python_frame(line: &str) -> Option<Frame<'_>> {
    let (path, rest) = line.split_once("File \"")?.1.split_once("\", line ")?;
    Some(Frame { path: path.replace('\\', "/"), line: leading_number(rest)?, label: rest })
}

/// `~/app.py in run(self)` or `File ~/app.py:12, in run(self)`
fn notebook_frame(line: &str) -> Option<Frame<'_>> {
    let (place, label) = line.split_once(" in ")?;
    let place = place.trim().trim_start_matches("File ").trim_end_matches(',');
    let (path, number) = place.split_at(place.rfind(".py")? + ".py".len());
    let line = if number.is_empty() { 0 } else { number.strip_prefix(':')?.parse().ok()? };
    let (label, _) = label.split_once('(').filter(|_| !path.contains(' '))?;
    Some(Frame { path: path.replace('\\', "/"), line, label })
}

/// `app.py:12: in run`
fn pytest_frame(line: &str) -> Option<Frame<'_>> {
    let (place, label) = line.trim().split_once(": in ")?;
    let (path, number) = place.rsplit_once(':').filter(|_| !place.contains(' '))?;
    Some(Frame { path: path.replace('\\', "/"), line: number.parse().ok()?, label })
}

/// `https://host/owner/name/blob/main/app.py#L12`
fn linked_frame(line: &str) -> Option<Frame<'_>> {
    let (path, rest) = line.split_once("/blob/")?.1.split_once("#L")?;
    let line = leading_number(rest).filter(|_| !path.contains(' '))?;
    Some(Frame { path: path.to_owned(), line, label: "" })
}

/// Whether a line opens a stack trace or is one of its frames, and says nothing else.
pub(super) fn is_part_of_one(line: &str) -> bool {
    const MOST_WORDS: usize = 5;
    let is_bare = || line.split_whitespace().count() <= MOST_WORDS;
    line.contains("(most recent call last)")
        || python_frame(line).or_else(|| notebook_frame(line)).is_some()
        || is_bare() && located_frame(line, "").is_some()
}

/// `at run (app.js:12:3)`, or `app.go:12 +0x1d` under a line that names the function.
fn located_frame<'q>(line: &'q str, previous: &'q str) -> Option<Frame<'q>> {
    let mut parts =
        line.split(|letter: char| letter.is_whitespace() || "()[]\"',@".contains(letter));
    let (path, number) = parts.find_map(|part| {
        let is_file = |path: &str| {
            let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
            (1..=4).contains(&extension.len())
                && extension.bytes().all(|byte| byte.is_ascii_alphabetic())
        };
        // A port follows a host as a line follows a file.
        let is_host =
            |path: &str| path.split_once("://").is_some_and(|(_, rest)| !rest.contains('/'));
        let mut splits = part.match_indices(':').map(|(at, _)| (&part[..at], &part[at + 1..]));
        splits.find_map(|(path, rest)| {
            Some((path, leading_number(rest).filter(|_| is_file(path) && !is_host(path))?))
        })
    })?;
    let before = line.split_once(path).map_or("", |(before, _)| before).trim();
    let label = if ["", "at"].contains(&before) && located_frame(previous, "").is_none() {
        previous
    } else {
        before
    };
    Some(Frame { path: path.replace('\\', "/"), line: number, label })
}

fn leading_number(text: &str) -> Option<u32> {
    text.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

/// The definitions that the frames lie in.
pub(super) fn pins(search: &Search) -> Vec<Pin> {
    let located = search.query.frames.iter().filter_map(|frame| locate(search, frame));
    let pin = |(depth, (symbol, line))| Pin {
        symbol,
        bonus: 1.0 + INNERMOST_BONUS * OUTER_DECAY.powi(depth),
        line,
    };
    (0..).zip(located).map(pin).collect()
}

/// The trace may come from another version, so a function's name is trusted over its line.
fn locate(search: &Search, frame: &Frame) -> Option<(SymbolId, Option<u32>)> {
    let graph = &search.graph;
    let (file, is_whole_path) = nearest_file(search, &frame.path)?;
    let label = terms::tokens(frame.label);
    let is_named = |&symbol: &SymbolId| {
        graph.symbols.kind.get(symbol).is_callable()
            && label.contains(&graph.symbols.name.get(symbol))
    };
    let at_line = graph.symbol_at(file, frame.line);
    if let Some(symbol) =
        at_line.filter(|&inner| graph.lineage(inner).any(|symbol| is_named(&symbol)))
    {
        return Some((symbol, Some(frame.line)));
    }
    let by_name = graph
        .symbols_in(file)
        .filter(is_named)
        .min_by_key(|&symbol| graph.symbols.line.get(symbol).abs_diff(frame.line));
    // Without a name to confirm it, a library's `utils.py` must not pass for ours.
    by_name
        .map(|symbol| (symbol, None))
        .or(at_line.filter(|_| is_whole_path).map(|symbol| (symbol, Some(frame.line))))
}

/// The file that shares the most last parts with `path`, and whether one of the two paths ends in
/// the other.
fn nearest_file(search: &Search, path: &str) -> Option<(FileId, bool)> {
    let path = path.trim_start_matches("./");
    let shared = |other: &str| {
        other.rsplit('/').zip(path.rsplit('/')).take_while(|(left, right)| left == right).count()
    };
    let candidates = namesakes(search, path);
    let (file, other) =
        candidates.max_by_key(|&(_, other)| (shared(other), std::cmp::Reverse(other.len())))?;
    Some((file, ends_with_parts(path, other) || ends_with_parts(other, path) || shared(other) > 1))
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(text: &str, expected: &[(&str, u32, &str)]) {
        let frames = super::frames(text);
        assert_eq!(
            frames
                .iter()
                .map(|frame| (frame.path.as_str(), frame.line, frame.label))
                .collect::<Vec<_>>(),
            expected
        );
    }

    #[test]
    fn each_language_is_read_innermost_first() {
        check(
            "Traceback:\n  File \"a.py\", line 3, in outer\n    inner()\n  File \"C:\\x\\b.py\", \
             line 9, in inner",
            &[("C:/x/b.py", 9, "9, in inner"), ("a.py", 3, "3, in outer")],
        );
        check(
            "Error\n    at run (/srv/a.js:4:2)\n    at /srv/b.js:7:1",
            &[("/srv/a.js", 4, "at run ("), ("/srv/b.js", 7, "at")],
        );
        check(
            "main.(*T).Run(0x1)\n\t/srv/t.go:12 +0x1d",
            &[("/srv/t.go", 12, "main.(*T).Run(0x1)")],
        );
        check(
            "  4: app::run\n      at ./src/main.rs:8:5",
            &[("./src/main.rs", 8, "  4: app::run")],
        );
    }

    #[test]
    fn notebooks_test_runs_and_links_have_frames_too() {
        check(
            "~/a.py in outer(x)\n      2 y\n----> 3 inner()\nFile ~/b.py:9, in B.inner(self)",
            &[("~/b.py", 9, "B.inner"), ("~/a.py", 3, "outer")],
        );
        check("a.py:3: in outer\nb.py:9: in inner", &[("b.py", 9, "inner"), ("a.py", 3, "outer")]);
        check("See https://example.com/a/b/blob/main/c.go#L7-L9", &[("main/c.go", 7, "")]);
    }

    #[test]
    fn addresses_and_times_are_no_frames() {
        check("http://example.com:8080/x failed at 12:30 on 10.0.0.1:80", &[]);
    }
}
