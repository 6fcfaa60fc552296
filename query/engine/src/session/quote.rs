//! Single lines of indexed source, to show beside a call.

use std::sync::Arc;

use almanac_format::graph::FileId;
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::{Comparison, Context};
use crate::phrase::clip;
use crate::source_line::lines;

/// Enough for the callee and its first arguments.
const MAX_QUOTE: usize = 110;

/// Goes on from its last line, so ask in source order where there are many.
pub struct Quoter<'a> {
    context: &'a Context,
    files: Option<Comparison<'a>>,
    texts: FxHashMap<FileId, Arc<String>>,
    /// A line that was quoted, and where it starts.
    last: Option<(FileId, u32, usize)>,
}

impl<'a> Quoter<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self::with_texts(context, FxHashMap::default())
    }

    /// For a caller who has unpacked some files already.
    pub fn with_texts(context: &'a Context, texts: FxHashMap<FileId, Arc<String>>) -> Self {
        Self { context, files: None, texts, last: None }
    }

    /// The line without its indentation.
    pub fn line(&mut self, file: FileId, line: u32) -> Result<String> {
        Ok(clip(self.whole_line(file, line)?, MAX_QUOTE).into_owned())
    }

    pub fn whole_line(&mut self, file: FileId, line: u32) -> Result<&str> {
        if !self.texts.contains_key(&file) {
            let text = self.files()?.text(file)?;
            self.texts.insert(file, text.into());
        }
        let text = &self.texts[&file];
        let earlier = self.last.filter(|&(last, known, _)| last == file && known <= line);
        let (_, known, start) = earlier.unwrap_or((file, 1, 0));
        let further = line.saturating_sub(known) + 1;
        let found = lines(&text[start..], further, further);
        self.last = Some((file, line, found.as_ptr().addr() - text.as_ptr().addr()));
        Ok(found.trim())
    }

    fn files(&mut self) -> Result<&Comparison<'a>> {
        let files = self.files.take().map_or_else(|| self.context.comparison(), Ok)?;
        Ok(self.files.insert(files))
    }
}
