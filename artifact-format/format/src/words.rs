//! The word table: one small vector for each word piece of a model, so that text is embedded
//! without the model.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::container::{Container, ContainerWriter, Section};
use crate::table::{Row, Tables, TablesWriter};
use crate::vectors::{DIMENSIONS, Vector};
use crate::{Result, table, terms};

pub const SECTION: Section = Section::new("words", 1);

/// Marks a piece that continues a word, as in BERT's vocabulary.
pub const CONTINUATION: &str = "##";
/// A word of more pieces is noise, such as a hash, and its sum would mean nothing.
const MAX_PIECES: usize = 5;
const MAX_WORD_BYTES: usize = 40;

table! {
    struct PieceRow<'a> in PieceTable[usize] as "pieces" {
        /// Sorted. It is text, which a search need not check at every step.
        piece: &'a [u8],
        /// A unit vector times 127, as signed bytes.
        vector: &'a [u8],
    }
}

/// Stores a table of unit vectors, and the name of the model that they came from.
pub fn write(
    model: &str,
    mut entries: Vec<(String, Vector)>,
    out: &mut ContainerWriter,
) -> Result<()> {
    entries.sort_by(|left, right| left.0.cmp(&right.0));
    let quantise =
        |vector: &Vector| vector.0.map(|value| ((value * 127.0).round() as i8).cast_unsigned());
    let vectors: Vec<_> = entries.iter().map(|(_, vector)| quantise(vector)).collect();
    let mut tables = TablesWriter::default();
    PieceRow::write_all(
        entries
            .iter()
            .zip(&vectors)
            .map(|((piece, _), vector)| PieceRow { piece: piece.as_bytes(), vector }),
        &mut tables,
    );
    tables.column("model", [model]);
    tables.write(SECTION, out)
}

/// A mapped word table.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    pieces: PieceTable<'a>,
    model: &'a str,
    /// Empty, or what [`Self::guide`] gives.
    guide: &'a [u64],
}

impl<'a> Words<'a> {
    pub fn open(container: &'a Container) -> Result<Option<Self>> {
        Ok(Tables::open(container, SECTION)?.map(|tables| Self {
            pieces: PieceTable::open(&tables),
            model: tables.column("model").get(0_usize),
            guide: &[],
        }))
    }

    pub fn model(&self) -> &'a str {
        self.model
    }

    /// The start of each piece. The pieces themselves lie far apart, between their vectors.
    pub fn guide(&self) -> Vec<u64> {
        self.pieces.piece.iter().map(start_of).collect()
    }

    /// Makes each of many words quicker to find.
    #[must_use]
    pub fn guided(self, guide: &'a [u64]) -> Self {
        Self { guide, ..self }
    }

    /// The unit vector of a lower-case word; `None` for a stop word or for noise.
    pub fn vector(&self, word: &str) -> Option<Vector> {
        if word.len() < 2 || word.len() > MAX_WORD_BYTES || terms::is_stop_word(word) {
            return None;
        }
        let word: String = word
            .nfd()
            .filter(|&letter| letter.is_alphabetic() && !is_combining_mark(letter))
            .collect();
        let mut sum = Vector::ZERO;
        let mut rest = word.as_str();
        let mut marker = "";
        for _ in 0..MAX_PIECES {
            let (length, vector) = self.longest_piece(marker, rest)?;
            // A long piece says more about the word than a letter or two at its end.
            let weight = length as f32;
            sum.0
                .iter_mut()
                .zip(vector)
                .for_each(|(sum, byte)| *sum += weight * f32::from(byte.cast_signed()));
            (rest, marker) = (&rest[length..], CONTINUATION);
            if rest.is_empty() {
                return Some(sum.normalised());
            }
        }
        None
    }

    /// The unit vector of a text in which each word counts as much as `weight` says. Zero if no
    /// word is known.
    pub fn embed(&self, text: &str, mut weight: impl FnMut(&str) -> f32) -> Vector {
        let mut sum = Vector::ZERO;
        for word in terms::tokens(text).into_iter().flat_map(terms::words) {
            if let Some(vector) = self.vector(&word) {
                sum.add(&vector, weight(&word));
            }
        }
        sum.normalised()
    }

    fn longest_piece(&self, marker: &str, text: &str) -> Option<(usize, &'a [u8])> {
        let mut candidate = format!("{marker}{text}");
        while candidate.len() > marker.len() {
            // The last piece that sorts no later than the candidate shares the longest prefix with
            // it.
            let row = self.count_up_to(candidate.as_bytes()).checked_sub(1)?;
            let piece = self.pieces.piece.get(row);
            let shared = piece
                .iter()
                .zip(candidate.as_bytes())
                .take_while(|(left, right)| left == right)
                .count();
            if shared == piece.len() && shared > marker.len() && candidate.is_char_boundary(shared)
            {
                return Some((
                    shared - marker.len(),
                    self.pieces.vector.get(row).get(..DIMENSIONS)?,
                ));
            }
            candidate.truncate(candidate.floor_char_boundary(shared.min(candidate.len() - 1)));
        }
        None
    }

    fn count_up_to(&self, text: &[u8]) -> usize {
        let start = start_of(text);
        let first = self.guide.partition_point(|&other| other < start);
        let alike = match self.guide {
            [] => self.pieces.len(),
            guide => guide[first..].iter().take_while(|&&other| other == start).count(),
        };
        self.pieces.piece.partition_point_in(first..first + alike, |piece| piece <= text)
    }
}

/// The first bytes, as a number that sorts as they do.
fn start_of(text: &[u8]) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| text.get(at).copied().unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::container::tests::container_with;

    fn axis(index: usize) -> Vector {
        Vector(std::array::from_fn(|other| f32::from(other == index)))
    }

    #[test]
    fn a_word_is_its_longest_pieces() {
        let entries = ["cafe", "middle", "mid", "middlesex", "##ware", "the"].iter().enumerate();
        let entries = entries.map(|(index, piece)| (piece.to_string(), axis(index))).collect();
        let container = container_with(|out| write("tiny", entries, out));
        let words = Words::open(&container).unwrap().unwrap();

        assert_eq!(words.model(), "tiny");
        assert_eq!(words.vector("café"), Some(axis(0)));
        let compound = words.vector("middleware").unwrap();
        let used: Vec<_> = (0..DIMENSIONS).filter(|&index| compound.0[index] != 0.0).collect();
        assert_eq!(used, [1, 4]);
        for nothing in ["the", "middlex", "ware", "123"] {
            assert_eq!(words.vector(nothing), None, "{nothing}");
        }
        let guide = words.guide();
        for word in ["aa", "cafe", "middlesex", "middleseware", "middlesexware", "midware", "zz"] {
            assert_eq!(words.guided(&guide).vector(word), words.vector(word), "{word}");
        }
    }
}
