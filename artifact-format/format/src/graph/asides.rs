//! Where a file of code has comments and strings, in which a name is only mentioned.

use std::ops::Range;

use super::{FileId, Graph};
use crate::table;

/// A comment, a run of them, or the text of a string without what it interpolates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aside {
    /// In the file's stored text.
    pub bytes: Range<usize>,
    pub is_comment: bool,
}

table! {
    /// Sorted by file, then by start. None overlaps another.
    pub struct AsideRow in AsideTable[usize] as "asides" {
        start: u32,
        /// Twice the length, and one more for a comment.
        extent: u32,
    }
}

impl AsideRow {
    pub fn of(aside: &Aside) -> Self {
        let extent = 2 * aside.bytes.len() + usize::from(aside.is_comment);
        Self { start: aside.bytes.start as u32, extent: extent as u32 }
    }

    pub fn aside(self) -> Aside {
        let start = self.start as usize;
        Aside { bytes: start..start + self.extent as usize / 2, is_comment: self.extent % 2 == 1 }
    }
}

impl<'a> Graph<'a> {
    /// In source order. An artifact without references has none.
    pub fn asides(&self, file: FileId) -> impl Iterator<Item = Aside> + use<'a> {
        let rows = self.aside_ends.run(file, self.aside_table.len());
        let starts = self.aside_table.start.range(rows.clone());
        let rows = starts.zip(self.aside_table.extent.range(rows));
        rows.map(|(start, extent)| AsideRow { start, extent }.aside())
    }
}
