//! What the looks of a line of source tell, since this program has no parser.

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Whether a trimmed line is all comment, in any of the languages. `#[test]` and `*pointer` are
/// not.
pub fn is_comment(line: &str) -> bool {
    ["//", "# ", "#:", "/*", "* ", "*/"].iter().any(|mark| line.starts_with(mark))
        || ["#", "*"].contains(&line)
}
