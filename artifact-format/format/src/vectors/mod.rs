//! The vectors section: a FAISS `IndexScalarQuantizer` file with one row for each symbol, scanned
//! where it lies.
//!
//! The row of a file's own symbol stands for the whole file.

pub mod lists;
mod scan;

use std::ops::Range;

pub use scan::scan;

use crate::container::{Container, Section};
use crate::table::{Piece, Splice};
use crate::{Error, Result};

pub const SECTION: Section = Section::new("vectors", 1);

/// Twice as many gave no better ranking.
pub const DIMENSIONS: usize = 128;

// Where FAISS puts the fields of a flat 8-bit index.
const MAGIC: &[u8] = b"IxSQ";
const COUNT_AT: usize = 8;
const DIMENSIONS_AT: usize = 49;
const RANGES_AT: usize = 73;
const CODES_AT: usize = 81 + 8 * DIMENSIONS;

/// Every dimension is quantised over `-RANGE..RANGE`. A range trained on the corpus would change
/// each code whenever one file changes.
pub const RANGE: f32 = 1.0;
const STEP: f32 = 2.0 * RANGE / 255.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector(pub [f32; DIMENSIONS]);

impl Vector {
    pub const ZERO: Self = Self([0.0; DIMENSIONS]);

    #[inline]
    pub fn add(&mut self, other: &Self, weight: f32) {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, value)| *sum += weight * value);
    }

    /// The cosine, for unit vectors.
    pub fn dot(&self, other: &Self) -> f32 {
        self.0.iter().zip(&other.0).map(|(left, right)| left * right).sum()
    }

    /// Scaled to length 1. The zero vector stays zero.
    #[must_use]
    pub fn normalised(self) -> Self {
        let length = self.dot(&self).sqrt();
        if length > 0.0 { Self(self.0.map(|value| value / length)) } else { self }
    }
}

/// A vector at the precision at which it is stored.
#[derive(Clone, Copy, PartialEq)]
pub struct Code(pub(crate) [u8; DIMENSIONS]);

impl Code {
    pub fn of(vector: &Vector) -> Self {
        Self(vector.0.map(|value| ((value + RANGE) / STEP).min(254.0) as u8))
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The middle of each cell, which FAISS quantises to this very code.
    pub fn vector(&self) -> Vector {
        Vector(self.0.map(|code| (f32::from(code) + 0.5) * STEP - RANGE))
    }
}

/// The mapped index.
#[derive(Clone, Copy)]
pub struct Vectors<'a> {
    container: &'a Container,
    codes_at: usize,
    rows: usize,
    /// The rows as an overlay has them, and its own codes.
    edits: Option<(&'a Splice, &'a [[u8; DIMENSIONS]])>,
}

impl<'a> Vectors<'a> {
    pub fn open(container: &'a Container) -> Result<Option<Self>> {
        let Some(section) = container.locate(SECTION)? else { return Ok(None) };
        let malformed = || Error::damaged("the vectors section is not the expected FAISS index");
        let codes_len = section.len().checked_sub(CODES_AT).ok_or_else(malformed)?;
        let header = container.read(section.start..section.start + CODES_AT)?;
        let holds = |at: usize, number: usize| header[at..at + 8] == (number as u64).to_le_bytes();
        let ranges = [[-RANGE; DIMENSIONS], [2.0 * RANGE; DIMENSIONS]]
            .into_iter()
            .flatten()
            .flat_map(f32::to_le_bytes);
        let rows = codes_len / DIMENSIONS;
        let expected = header.starts_with(MAGIC)
            && holds(COUNT_AT, rows)
            && holds(DIMENSIONS_AT, DIMENSIONS)
            && ranges.eq(header[RANGES_AT..][..8 * DIMENSIONS].iter().copied());
        if expected {
            Ok(Some(Self { container, codes_at: section.start + CODES_AT, rows, edits: None }))
        } else {
            Err(malformed())
        }
    }

    pub(crate) fn edited(self, rows: &'a Splice, own: &'a [[u8; DIMENSIONS]]) -> Self {
        Self { edits: Some((rows, own)), ..self }
    }

    pub fn codes(&self, rows: Range<usize>) -> Result<impl Iterator<Item = Code> + use<'a>> {
        Ok(self.runs(rows)?.into_iter().flatten().copied().map(Code))
    }

    /// The inner product of a unit vector with each of these rows.
    pub fn scan(&self, query: &Vector, rows: Range<usize>) -> Result<Vec<f32>> {
        let mut runs = self.runs(rows)?.into_iter().map(|codes| scan(query, codes));
        let mut products = runs.next().unwrap_or_default();
        products.extend(runs.flatten());
        Ok(products)
    }

    fn runs(&self, rows: Range<usize>) -> Result<Vec<&'a [[u8; DIMENSIONS]]>> {
        let Some((splice, own)) = self.edits else { return Ok(vec![self.bytes(rows)?]) };
        let lacking = || Error::damaged("its overlay has fewer vectors than symbols");
        let run = |piece| match piece {
            Piece::Kept(old, _) => self.bytes(old),
            Piece::Own(rows) => own.get(rows).ok_or_else(lacking),
        };
        if rows.end > splice.len() {
            Err(lacking())
        } else {
            splice.pieces(rows).map(run).collect()
        }
    }

    fn bytes(&self, rows: Range<usize>) -> Result<&'a [[u8; DIMENSIONS]]> {
        if rows.end > self.rows {
            return Err(Error::damaged("there are fewer vectors than symbols"));
        }
        let range = self.codes_at + rows.start * DIMENSIONS..self.codes_at + rows.end * DIMENSIONS;
        Ok(self.container.read(range)?.as_chunks().0)
    }
}
