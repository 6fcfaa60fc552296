//! The text that is being built, line by line, and how it reads around a name.

use std::ops::Range;

use almanac_format::frames::FrameRow;
use almanac_format::graph::{Aside, FileRow};
use almanac_format::terms::is_identifier_char;
use almanac_resolve::facts::FileFacts;
use rustc_hash::FxHashSet;
use scip::types::PositionEncoding;

/// What stands before a member of the base of the caller's own object.
const BASES: &[&str] = &["super.", "super().", "base.", "parent::"];
/// How far type arguments may reach between a name and its arguments.
const MAX_TYPE_ARGUMENT_BYTES: usize = 200;

/// One file of the repository.
pub(crate) struct Text<'a> {
    pub row: FileRow<'a>,
    pub source: FrameRow<'a>,
    pub facts: Option<&'a FileFacts>,
}

pub(super) struct Line<'t> {
    pub text: &'t str,
    /// Where it starts in the file.
    offset: usize,
    asides: &'t [Aside],
    is_masked: bool,
}

/// The byte at which each column of a line starts; `None` where they are the same.
pub(super) struct Columns(Option<Vec<usize>>);

impl Columns {
    pub(super) fn bytes(&self, start: u32, end: u32) -> Option<Range<usize>> {
        let byte = |column: u32| match &self.0 {
            Some(bytes) => bytes.get(column as usize).copied(),
            None => Some(column as usize),
        };
        Some(byte(start)?..byte(end)?)
    }
}

impl<'t> Line<'t> {
    pub(super) fn all(text: &'t str, asides: &'t [Aside]) -> Vec<Self> {
        let lines = text.split('\n').scan(0, |next, text| {
            let offset = std::mem::replace(next, *next + text.len() + 1);
            Some(Self { text, offset, asides, is_masked: text.contains("REDACTED") })
        });
        lines.collect()
    }

    pub(super) fn columns(&self, encoding: PositionEncoding) -> Columns {
        let width: fn(char) -> usize = match encoding {
            _ if self.text.is_ascii() => return Columns(None),
            PositionEncoding::UTF16CodeUnitOffsetFromLineStart => char::len_utf16,
            PositionEncoding::UTF32CodeUnitOffsetFromLineStart => |_| 1,
            _ => return Columns(None),
        };
        let letters = self.text.char_indices();
        let starts = letters.flat_map(|(at, letter)| std::iter::repeat_n(at, width(letter)));
        Columns(Some(starts.chain([self.text.len()]).collect()))
    }

    /// Whether the compiler may have seen other columns: after a byte order mark, or after a
    /// credential that is now masked.
    pub(super) fn may_be_shifted(&self) -> bool {
        self.offset == 0 || self.is_masked
    }

    /// Whether a range lies in the line, and neither cuts a word nor starts or ends in a blank.
    pub(super) fn is_whole(&self, bytes: &Range<usize>) -> bool {
        let Some(word) = self.text.get(bytes.clone()) else { return false };
        let cuts = |before: &str, after: &str| {
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
        };
        word.trim() == word
            && !cuts(&self.text[..bytes.start], word)
            && !cuts(word, &self.text[bytes.end..])
    }

    fn aside_at(&self, byte: usize) -> Option<&Aside> {
        let at = self.offset + byte;
        let next = self.asides.partition_point(|aside| aside.bytes.end <= at);
        self.asides.get(next).filter(|aside| aside.bytes.contains(&at))
    }

    pub(super) fn is_comment_at(&self, byte: usize) -> bool {
        self.aside_at(byte).is_some_and(|aside| aside.is_comment)
    }

    /// The words of code that end in none of these sorted ranges.
    pub(super) fn words_besides(
        &self,
        seen: impl Iterator<Item = Range<usize>>,
    ) -> FxHashSet<&'t str> {
        let mut seen = seen.peekable();
        let words = self.text.split(|it| !is_identifier_char(it)).filter(|it| !it.is_empty());
        let is_unseen = |word: &&str| {
            let last = word.as_ptr().addr() - self.text.as_ptr().addr() + word.len() - 1;
            while seen.next_if(|range| range.end <= last).is_some() {}
            !seen.peek().is_some_and(|range| range.contains(&last)) && self.aside_at(last).is_none()
        };
        words.filter(is_unseen).collect()
    }

    pub(super) fn follows_base(&self, byte: usize) -> bool {
        let rests = BASES.iter().filter_map(|base| self.text[..byte].strip_suffix(base));
        rests.into_iter().any(|before| !before.ends_with(is_identifier_char))
    }

    /// Whether a `(` comes next, perhaps after type arguments.
    pub(super) fn has_arguments_at(&self, byte: usize) -> bool {
        let rest = self.text[byte..].trim_start_matches("::");
        let mut depth = 0_usize;
        for letter in rest.bytes().take(MAX_TYPE_ARGUMENT_BYTES) {
            match (letter, depth) {
                (b'<', _) => depth += 1,
                (b'>', 1..) => depth -= 1,
                (b' ', _) => {}
                (_, 0) => return letter == b'(',
                (b'(' | b'|' | b';', _) => return false,
                _ => {}
            }
        }
        false
    }
}
