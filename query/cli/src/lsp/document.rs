//! One file's indexed names, at their positions in the text that the editor has. No other module
//! makes a position, and one is made only where that text still spells the name.

use std::ops::Range;
use std::rc::Rc;

use almanac_engine::grep::word_positions;
use almanac_format::graph::{Graph, SymbolId, SymbolKind};
use almanac_format::terms::is_identifier_char;
use gen_lsp_types::{self as lsp, Location, Position, Uri};

use super::alignment::Alignment;
use super::spots::{MEMBER_SIGNS, Meaning, Spots, keep_best};
use super::text::{Encoding, Text};

const DEFINING_WORDS: [&str; 7] = ["class", "def", "fn", "fun", "func", "function", "struct"];

pub(super) struct Document<'a> {
    pub uri: Uri,
    pub spots: Spots<'a>,
    present: Rc<Text>,
    alignment: Alignment,
    encoding: Encoding,
}

/// The name at a position.
pub(super) struct Word {
    pub range: lsp::Range,
    pub meanings: Vec<Meaning>,
    /// It was typed since the build, and is taken to mean what the same words do elsewhere in the
    /// file.
    pub is_new: bool,
}

impl<'a> Document<'a> {
    pub(super) fn new(uri: Uri, spots: Spots<'a>, present: Rc<Text>, encoding: Encoding) -> Self {
        Self { uri, alignment: Alignment::new(&spots.text, &present), spots, present, encoding }
    }

    /// A cursor just behind a name is on it, unless another starts there.
    pub(super) fn word_at(&self, position: Position) -> Option<Word> {
        let at = self.present.offset(position, self.encoding);
        let behind =
            self.present.before(at).chars().next_back().filter(|&it| is_identifier_char(it));
        let is_on_word = self.present.string[at..].starts_with(is_identifier_char);
        let at = at - behind.filter(|_| !is_on_word).map_or(0, char::len_utf8);
        let known = self.indexed_word(at);
        if known.is_some() {
            return known;
        }
        let start = at - self.present.before(at).rsplit(|it| !is_identifier_char(it)).next()?.len();
        let name = self.present.string[start..].split(|it| !is_identifier_char(it)).next()?;
        let range = start..start + name.len();
        let meanings = self.meanings_of_new(&range);
        (!meanings.is_empty()).then(|| Word { range: self.range(range), meanings, is_new: true })
    }

    fn indexed_word(&self, at: usize) -> Option<Word> {
        let old = self.alignment.back.follow(at)?;
        let mut spots = self.spots.on_line(self.spots.text.line_of(old) as u32 + 1);
        spots.retain(|spot| spot.range.contains(&old));
        keep_best(&mut spots, |spot| std::cmp::Reverse(spot.range.len()));
        let range = self.carry(&spots.first()?.range)?;
        Some(Word { range, meanings: spots.iter().map(|it| it.meaning).collect(), is_new: false })
    }

    fn meanings_of_new(&self, range: &Range<usize>) -> Vec<Meaning> {
        let setting = Setting::of(&self.present, range.start);
        let old = self.alignment.back.follow(range.start);
        let is_old = old.is_some_and(|old| Setting::of(&self.spots.text, old) == setting);
        if is_old || !setting.is_code || setting.is_definition || setting.receiver.starts_with('.')
        {
            return Vec::new();
        }
        let mut alike = self.spots.named(&self.present.string[range.clone()]);
        alike.retain(|spot| {
            let other = Setting::of(&self.spots.text, spot.range.start);
            let is_in_reach = self.spots.is_unqualified(spot.meaning) || !other.receiver.is_empty();
            is_in_reach && other.is_code && other.receiver == setting.receiver
        });
        alike.iter().map(|spot| spot.meaning).collect()
    }

    /// Where a name was typed since the build.
    pub(super) fn new_words(&self, name: &str) -> Vec<Word> {
        let ranges = word_positions(&self.present.string, name).map(|at| at..at + name.len());
        let word = |range| {
            let meanings = self.meanings_of_new(&range);
            (!meanings.is_empty()).then(|| Word {
                range: self.range(range),
                meanings,
                is_new: true,
            })
        };
        ranges.filter_map(word).collect()
    }

    /// Its name, or its line if that does not spell it. Nothing if it was edited away.
    pub(super) fn ranges_of(&self, meaning: Meaning) -> Vec<lsp::Range> {
        let ranges = self.spots.of(meaning).into_iter().map(|spot| spot.range);
        self.carry_all(ranges.collect(), self.spots.line(meaning))
    }

    /// These indexed bytes, or the line if there are none.
    pub(super) fn carry_all(&self, mut ranges: Vec<Range<usize>>, line: u32) -> Vec<lsp::Range> {
        if ranges.is_empty() {
            ranges.push(self.spots.content(line));
        }
        ranges.iter().filter_map(|range| self.carry(range)).collect()
    }

    /// A definition's name, and all of it.
    pub(super) fn extent(&self, graph: &Graph, symbol: SymbolId) -> Option<[lsp::Range; 2]> {
        let row = graph.symbols.row(symbol);
        if row.kind == SymbolKind::File {
            return Some([self.range(0..0), self.range(0..self.present.string.len())]);
        }
        let name = *self.ranges_of(Meaning::Defines(symbol)).first()?;
        let old = self.spots.content(row.start_line).start..self.spots.content(row.end_line).end;
        let (start, end) = self.alignment.forth.ends_of(&old)?;
        let content_at = |offset| self.range(self.present.content(self.present.line_of(offset)));
        let start = content_at(start).start.min(name.start);
        Some([name, lsp::Range { start, end: content_at(end).end.max(name.end) }])
    }

    pub(super) fn location(&self, range: lsp::Range) -> Location {
        Location { uri: self.uri.clone(), range }
    }

    fn carry(&self, old: &Range<usize>) -> Option<lsp::Range> {
        let indexed = &self.spots.text;
        let start = self.alignment.forth.follow(old.start)?;
        let new = start..start + old.len();
        let is_same = self.present.string.get(new.clone()) == indexed.string.get(old.clone())
            && Setting::of(&self.present, start) == Setting::of(indexed, old.start);
        is_same.then(|| self.range(new))
    }

    fn range(&self, bytes: Range<usize>) -> lsp::Range {
        let position = |offset| self.present.position(offset, self.encoding);
        lsp::Range { start: position(bytes.start), end: position(bytes.end) }
    }
}

/// What stands before a name and decides its meaning. Edited text is not parsed, so this goes by
/// its looks.
#[derive(PartialEq)]
struct Setting<'t> {
    /// `self.shop.` in `self.shop.open()`.
    receiver: &'t str,
    is_code: bool,
    is_definition: bool,
}

impl<'t> Setting<'t> {
    fn of(text: &'t Text, at: usize) -> Self {
        let before = text.before(at).trim_start_matches('\u{feff}');
        let mut rest = before;
        while let Some(outer) = MEMBER_SIGNS.iter().find_map(|sign| rest.strip_suffix(sign)) {
            rest = outer.trim_end_matches(is_identifier_char);
        }
        let is_quoted = ['"', '\'', '`'].iter().any(|&it| before.matches(it).count() % 2 == 1);
        let is_comment = ["# ", "//", "/*"].iter().any(|mark| before.contains(mark));
        let last_word = before.split_whitespace().next_back().unwrap_or_default();
        Self {
            receiver: &before[rest.len()..],
            is_code: !is_quoted && !is_comment,
            is_definition: DEFINING_WORDS.contains(&last_word),
        }
    }
}
