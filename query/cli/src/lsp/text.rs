//! A text with its lines, and the ways in which editors count columns.

use std::ops::Range;

use gen_lsp_types::Position;

almanac_format::vocabulary! {
    /// What one column is. Every client knows UTF-16.
    pub(super) enum Encoding {
        Utf16 = 0 as "utf-16",
        Utf8 = 1 as "utf-8",
        Utf32 = 2 as "utf-32",
    }
}

impl Encoding {
    fn width(self, letter: char) -> usize {
        match self {
            Self::Utf16 => letter.len_utf16(),
            Self::Utf8 => letter.len_utf8(),
            Self::Utf32 => 1,
        }
    }
}

/// Lines count from 0 here, and ranges are of bytes.
pub(super) struct Text {
    pub string: String,
    starts: Vec<usize>,
}

impl Text {
    pub(super) fn new(string: String) -> Self {
        let end = if string.contains('\n') { b'\n' } else { b'\r' };
        let later = memchr::memchr_iter(end, string.as_bytes()).map(|end| end + 1);
        Self { starts: std::iter::once(0).chain(later).collect(), string }
    }

    pub(super) fn line_count(&self) -> usize {
        self.starts.len()
    }

    /// Without its line end. One past the last is empty.
    pub(super) fn line(&self, line: usize) -> Range<usize> {
        let start_of = |line: usize| self.starts.get(line).copied().unwrap_or(self.string.len());
        let start = start_of(line);
        start..start + self.string[start..start_of(line + 1)].trim_end_matches(['\n', '\r']).len()
    }

    /// A line without the blanks around it.
    pub(super) fn content(&self, line: usize) -> Range<usize> {
        let is_blank = |letter: char| letter.is_whitespace() || letter == '\u{feff}';
        let whole = self.line(line);
        let rest = self.string[whole.clone()].trim_start_matches(is_blank);
        let start = whole.end - rest.len();
        start..start + rest.trim_end().len()
    }

    pub(super) fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// What stands before an offset on its line.
    pub(super) fn before(&self, offset: usize) -> &str {
        &self.string[self.starts[self.line_of(offset)]..offset]
    }

    pub(super) fn position(&self, offset: usize, encoding: Encoding) -> Position {
        let column: usize = self.before(offset).chars().map(|it| encoding.width(it)).sum();
        Position { line: self.line_of(offset) as u32, character: column as u32 }
    }

    /// A column past the end of its line means that end.
    pub(super) fn offset(&self, position: Position, encoding: Encoding) -> usize {
        let line = self.line(position.line as usize);
        let mut column = 0;
        let found = self.string[line.clone()].char_indices().find(|&(_, letter)| {
            column += encoding.width(letter);
            column > position.character as usize
        });
        found.map_or(line.end, |(at, _)| line.start + at)
    }
}
