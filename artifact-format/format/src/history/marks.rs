//! A version of a file, reduced to what following its lines through history needs: a mark for each
//! line, which tells whether two lines are equal or alike, and does not give the text back.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

const TAB_WIDTH: u32 = 8;
/// The bits of [`Mark::line`] that hold the indentation.
const INDENT: u32 = 0xff;

/// How a mark is stored: 8 bytes and 4.
pub(super) type Cell = [u8; 12];

pub(super) fn to_cell(long: [u8; 8], short: u32) -> Cell {
    let mut cell = Cell::default();
    cell[..long.len()].copy_from_slice(&long);
    cell[long.len()..].copy_from_slice(&short.to_le_bytes());
    cell
}

pub(super) fn from_cell(cell: Cell) -> ([u8; 8], u32) {
    let [long @ .., a, b, c, d] = cell;
    (long, u32::from_le_bytes([a, b, c, d]))
}

/// The start of a git blob's id. Git takes it for the whole, and it is as good as unique.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlobId(pub [u8; 8]);

impl BlobId {
    /// `None` for zeros, which stand for no file.
    pub fn new(id: &[u8]) -> Option<Self> {
        id.first_chunk().copied().filter(|start| *start != [0; 8]).map(Self)
    }
}

impl std::fmt::Display for BlobId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", u64::from_be_bytes(self.0))
    }
}

/// One line. Space at its end does not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mark {
    /// A hash of the text, and the indentation. 0 for a blank line.
    line: u32,
    /// Each word sets one bit.
    words: u64,
}

impl Mark {
    fn of(line: &str) -> Self {
        let text = line.trim_ascii_start();
        if text.is_empty() {
            return Self::default();
        }
        let spaces = line[..line.len() - text.len()].bytes();
        let indent: u32 = spaces.map(|space| if space == b'\t' { TAB_WIDTH } else { 1 }).sum();
        let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let bit = |word: &str| 1 << (xxh3_64(word.as_bytes()) % u64::from(u64::BITS));
        Self {
            line: xxh3_64(text.as_bytes()) as u32 & !INDENT | indent.min(INDENT),
            words: words.filter(|word| !word.is_empty()).fold(0, |bits, word| bits | bit(word)),
        }
    }

    /// In columns; `None` for a blank line.
    pub fn indent(self) -> Option<u8> {
        (self != Self::default()).then_some((self.line & INDENT) as u8)
    }

    /// About how many different words it has. A line with none could stand anywhere.
    pub fn weight(self) -> u32 {
        self.words.count_ones()
    }

    /// About how many words both lines have.
    pub fn shared_weight(self, other: Self) -> u32 {
        (self.words & other.words).count_ones()
    }

    /// Whether the two differ at most in their indentation.
    pub fn has_text_of(self, other: Self) -> bool {
        self.line | INDENT == other.line | INDENT && self.words == other.words
    }

    pub(super) fn to_bytes(self) -> Cell {
        to_cell(self.words.to_le_bytes(), self.line)
    }

    pub(super) fn from_bytes(cell: Cell) -> Self {
        let (words, line) = from_cell(cell);
        Self { line, words: u64::from_le_bytes(words) }
    }
}

/// Marks texts. The versions of a file share most of their lines, so each is split into words once.
#[derive(Default)]
pub struct Marker(FxHashMap<u64, Mark>);

impl Marker {
    pub fn marks(&mut self, text: &str) -> Vec<Mark> {
        let last_end = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
        let mut start = 0;
        let mark = |end: usize| {
            let line = text[std::mem::replace(&mut start, end + 1)..end].trim_ascii_end();
            *self.0.entry(xxh3_64(line.as_bytes())).or_insert_with(|| Mark::of(line))
        };
        memchr::memchr_iter(b'\n', text.as_bytes()).chain(last_end).map(mark).collect()
    }
}
