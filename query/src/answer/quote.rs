//! Single lines of indexed source, to show beside a call.

use almanac_format::graph::FileId;
use anyhow::Result;

use super::clip;
use crate::session::{Comparison, Context};

/// Enough for the callee and its first arguments.
const MAX_QUOTE: usize = 110;

/// Keeps the last file's text, so ask in the order of files.
pub struct Quoter<'a> {
    context: &'a Context,
    files: Option<Comparison<'a>>,
    last: Option<(FileId, String)>,
}

impl<'a> Quoter<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, files: None, last: None }
    }

    /// The line without its indentation.
    pub fn line(&mut self, file: FileId, line: u32) -> Result<String> {
        let text = match self.last.take() {
            Some((last, text)) if last == file => text,
            _ => self.files()?.text(file)?,
        };
        let quote = clip(lines(&text, line, line).trim(), MAX_QUOTE).into_owned();
        self.last = Some((file, text));
        Ok(quote)
    }

    fn files(&mut self) -> Result<&Comparison<'a>> {
        let files = self.files.take().map_or_else(|| self.context.comparison(), Ok)?;
        Ok(self.files.insert(files))
    }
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
