//! Single lines of indexed source, to show beside a call.

use almanac_format::graph::FileId;
use anyhow::Result;

use super::{Comparison, Context};
use crate::phrase::clip;
use crate::source_line::lines;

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
