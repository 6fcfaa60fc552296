//! Lines of source, and what their looks tell, since this program has no parser.

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Whether a trimmed line is all comment, in any of the languages. `#[test]` and `*pointer` are
/// not.
pub fn is_comment(line: &str) -> bool {
    ["//", "# ", "#:", "/*", "* ", "*/"].iter().any(|mark| line.starts_with(mark))
        || ["#", "*"].contains(&line)
}

/// The lines from `first` to `last`, both included, without the last line end.
pub fn lines(text: &str, first: u32, last: u32) -> &str {
    let mut ends = memchr::memchr_iter(b'\n', text.as_bytes());
    let start = match first.checked_sub(2) {
        Some(skipped) => ends.nth(skipped as usize).map_or(text.len(), |end| end + 1),
        None => 0,
    };
    &text[start..ends.nth(last.saturating_sub(first.max(1)) as usize).unwrap_or(text.len())]
}

#[test]
fn lines_are_counted_from_one() {
    for (first, last, expected) in
        [(1, 1, "a"), (2, 3, "b\nc"), (3, 9, "c"), (7, 9, ""), (2, 1, "b")]
    {
        assert_eq!(lines("a\nb\nc", first, last), expected);
    }
}
