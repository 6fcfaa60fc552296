//! The one-string form of a set of files: a line `--- path` starts each.

const MARKER: &str = "--- ";

/// Each file's path and text.
pub(crate) fn files(fixture: &str) -> Vec<(String, String)> {
    let mut files: Vec<(String, String)> = Vec::new();
    for line in unindent(fixture).split_inclusive('\n') {
        match (line.strip_prefix(MARKER), files.last_mut()) {
            (Some(path), _) => files.push((path.trim().to_owned(), String::new())),
            (None, Some((_, text))) => text.push_str(line),
            (None, None) => panic!("a fixture starts with `{MARKER}path`, not {line:?}"),
        }
    }
    files
}

/// Drops the line end after a string literal's opening quote, the indentation of its first line
/// from every line, and the spaces before its closing quote.
pub fn unindent(text: &str) -> String {
    let text = text.trim_start_matches('\n').trim_end_matches(' ');
    let indentation = &text[..text.len() - text.trim_start_matches(' ').len()];
    text.split_inclusive('\n').map(|line| line.strip_prefix(indentation).unwrap_or(line)).collect()
}
