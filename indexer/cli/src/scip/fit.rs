//! Checks a document against the text that is being built, and reads each of its names there.
//!
//! Few indexes hold the text that was compiled. But an edit shows: ranges cut words in two, a
//! definition has another name, or one name of the repository stands in the place of another.

use std::ops::Range;

use almanac_format::decode::ContentHash;
use almanac_format::graph::{Aside, FileId};
use almanac_format::terms::is_identifier_char;
use rustc_hash::{FxHashMap, FxHashSet};
use scip::types::{PositionEncoding, SymbolRole};

use super::read::{Document, Occurrence};
use super::symbols::{Named, Sort, Symbols, bare};
use super::text::{Line, Text};

/// For a document that does not say how it counts columns, the likeliest first.
const ENCODINGS: [PositionEncoding; 3] = [
    PositionEncoding::UTF16CodeUnitOffsetFromLineStart,
    PositionEncoding::UTF8CodeUnitOffsetFromLineStart,
    PositionEncoding::UTF32CodeUnitOffsetFromLineStart,
];
/// Words that stand for a type, a value or a constructor of another name.
const PRONOUNS: &[&str] = &["this", "self", "Self", "super", "base", "cls", "new", "var", "auto"];

/// A document that was compiled from a file's text.
pub(super) struct Fitted {
    pub file: FileId,
    pub words: Vec<Word>,
    pub implementations: Vec<(Named, Named)>,
}

/// An occurrence that spells its symbol.
pub(super) struct Word {
    /// From 1.
    pub line: u32,
    pub text: Box<str>,
    pub named: Named,
    pub part: Part,
    /// Whether the line has the word at a place without an occurrence.
    pub has_unseen_twin: bool,
}

/// What a word does where it stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Definition,
    Announcement,
    Import,
    Write,
    Call,
    CallOnBase,
    Read,
}

struct Placed<'t> {
    occurrence: &'t Occurrence,
    line: &'t Line<'t>,
    bytes: Range<usize>,
}

impl<'t> Placed<'t> {
    fn word(&self) -> &'t str {
        &self.line.text[self.bytes.clone()]
    }

    fn part(&self) -> Part {
        let roles = [
            (SymbolRole::ForwardDefinition, Part::Announcement),
            (SymbolRole::Definition, Part::Definition),
            (SymbolRole::Import, Part::Import),
            (SymbolRole::WriteAccess, Part::Write),
        ];
        match roles.iter().find(|&&(role, _)| self.occurrence.has(role)) {
            Some(&(_, part)) => part,
            None if self.line.follows_base(self.bytes.start) => Part::CallOnBase,
            None if self.line.has_arguments_at(self.bytes.end) => Part::Call,
            None => Part::Read,
        }
    }
}

/// `None` if the document was compiled from other text.
pub(super) fn document(
    document: Document,
    id: FileId,
    file: &Text,
    text: &str,
    symbols: &Symbols,
) -> Option<Fitted> {
    let is_same = document.hash.map(|hash| hash == ContentHash::of(text));
    if is_same == Some(false) {
        return None;
    }
    let asides: Vec<Aside> = file.facts.into_iter().flat_map(|facts| facts.asides()).collect();
    let lines = Line::all(text, &asides);
    let stated = Some(document.encoding).filter(|it| ENCODINGS.contains(it));
    let encodings = ENCODINGS.into_iter().filter(|&it| stated.is_none_or(|stated| stated == it));
    let placings = encodings.map(|encoding| place(&document.occurrences, &lines, encoding));
    let (placed, misplaced) = match text.is_ascii() {
        true => placings.into_iter().next()?,
        false => placings.min_by_key(|&(_, misplaced)| misplaced)?,
    };
    let speller = Speller::of(&placed, symbols);
    let is_edited = || misplaced > 0 || placed.iter().any(|it| speller.shows_edit(it));
    if is_same.is_none() && is_edited() {
        return None;
    }
    let is_doubtful = |it: &&Placed| is_same.is_none() && speller.is_doubtful(it);
    let doubtful: FxHashSet<_> =
        placed.iter().filter(is_doubtful).map(|it| it.occurrence.line).collect();
    let mut words = Vec::new();
    for of_line in placed.chunk_by(|one, other| one.occurrence.line == other.occurrence.line) {
        let Placed { occurrence, line, .. } = of_line[0];
        let unseen = line.words_besides(
            of_line.iter().filter(|it| speller.spells(it)).map(|it| it.bytes.clone()),
        );
        let is_sure =
            |it: &&Placed| it.occurrence.defines() || !doubtful.contains(&occurrence.line);
        let named =
            of_line.iter().filter(|it| speller.spells(it) && !line.is_comment_at(it.bytes.start));
        words.extend(named.filter(is_sure).map(|it| Word {
            line: occurrence.line + 1,
            text: it.word().into(),
            named: it.occurrence.named,
            part: it.part(),
            has_unseen_twin: unseen.contains(bare(it.word())),
        }));
    }
    Some(Fitted { file: id, words, implementations: document.implementations })
}

/// The occurrences whose ranges are whole words, in the order of the text, and how many are not.
fn place<'t>(
    occurrences: &'t [Occurrence],
    lines: &'t [Line<'t>],
    encoding: PositionEncoding,
) -> (Vec<Placed<'t>>, usize) {
    let mut sorted: Vec<_> = occurrences.iter().collect();
    sorted.sort_by_key(|it| (it.line, it.start));
    let mut placed = Vec::with_capacity(sorted.len());
    let mut misplaced = 0;
    for of_line in sorted.chunk_by(|one, other| one.line == other.line) {
        let Some(line) = lines.get(of_line[0].line as usize) else {
            misplaced += of_line.len();
            continue;
        };
        let columns = line.columns(encoding);
        for &occurrence in of_line {
            let bytes = columns.bytes(occurrence.start, occurrence.end);
            match bytes.filter(|bytes| line.is_whole(bytes)) {
                Some(bytes) => placed.push(Placed { occurrence, line, bytes }),
                None => misplaced += usize::from(!line.may_be_shifted()),
            }
        }
    }
    (placed, misplaced)
}

/// Compares words with the names of their symbols.
struct Speller<'t> {
    symbols: &'t Symbols,
    /// A local has the name of its definition.
    locals: FxHashMap<Named, &'t str>,
    local_names: FxHashSet<&'t str>,
    /// Other names of a symbol, which stand on one line with its own.
    aliases: FxHashSet<(Named, &'t str)>,
}

impl<'t> Speller<'t> {
    fn of(placed: &[Placed<'t>], symbols: &'t Symbols) -> Self {
        let is_local = |it: &&Placed| matches!(it.occurrence.named, Named::Local(_));
        let definitions = placed.iter().filter(|it| it.occurrence.defines()).filter(is_local);
        let locals: FxHashMap<_, _> =
            definitions.map(|it| (it.occurrence.named, bare(it.word()))).collect();
        let local_names = locals.values().copied().collect();
        let mut speller = Self { symbols, locals, local_names, aliases: FxHashSet::default() };
        for pair in placed.windows(2) {
            let [own, other] = pair else { continue };
            let between = own.line.text.get(own.bytes.end..other.bytes.start).map(str::trim);
            if own.occurrence.line == other.occurrence.line && matches!(between, Some("as" | ":")) {
                speller.aliases.insert((own.occurrence.named, bare(other.word())));
            }
        }
        speller
    }

    fn spells(&self, it: &Placed) -> bool {
        match it.occurrence.named {
            Named::Global(number) => {
                self.symbols.all[number].is_spelled(it.word(), it.occurrence.defines())
            }
            local => self.locals.get(&local) == Some(&bare(it.word())),
        }
    }

    /// The name of what the repository defines, if it is a plain word.
    fn own_name(&self, named: Named) -> Option<&str> {
        let name = match named {
            Named::Global(number) => {
                let symbol = &self.symbols.all[number];
                let is_plain = symbol.is_defined && !matches!(symbol.sort, Sort::Key);
                is_plain.then_some(&*symbol.name)?
            }
            local => self.locals.get(&local)?,
        };
        Some(name).filter(|name| !name.is_empty() && name.chars().all(is_identifier_char))
    }

    /// Another word of the name's length is all that an edit can leave without moving a range.
    fn is_doubtful(&self, it: &Placed) -> bool {
        let word = bare(it.word());
        let named = it.occurrence.named;
        !self.spells(it)
            && self.own_name(named).is_some_and(|name| name.len() == word.len())
            && !PRONOUNS.contains(&word)
            && !self.aliases.contains(&(named, word))
            && !it.line.may_be_shifted()
    }

    fn shows_edit(&self, it: &Placed) -> bool {
        let word = bare(it.word());
        let is_taken =
            || self.local_names.contains(word) || self.symbols.defined_names.contains(word);
        let is_blank = word.is_empty() && self.own_name(it.occurrence.named).is_some();
        is_blank && it.occurrence.defines() && !it.line.may_be_shifted()
            || self.is_doubtful(it) && (it.occurrence.defines() || is_taken())
    }
}
