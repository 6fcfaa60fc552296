//! The text section: tantivy segments whose documents are the graph's symbols.
//!
//! A symbol's document holds the lines that none of its children do, so each line of a file is
//! indexed once and a file's term counts are the sums of its symbols'. Files are dealt into
//! segments by the hash of their path: segments are built in parallel, and a rebuild redoes only
//! those whose files changed.

mod directory;
mod index;
mod read;
mod segment;
mod write;

pub use index::{Posting, Text};
pub(crate) use read::OpenSegments;
pub use read::{Segments, is_panic_damage};
pub use segment::{Segment, SegmentWriter, TermId};
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
pub(crate) use write::amend;
pub use write::write;

use crate::container::Section;
use crate::paths::{file_name, folder_of, split_extension};
use crate::table::Span;
use crate::{table, terms};

/// Its version is that of the terms, which mean nothing to a program that splits text another way.
pub const SECTION: Section = Section::new("text", terms::VERSION);

/// The part of a document in which a term occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Body,
    /// The symbol's own name.
    Name,
    /// Only in the document of a file's own symbol.
    FileName,
    /// Only in the document of a file's own symbol.
    Folder,
}

impl Field {
    pub const ALL: [Self; 4] = [Self::Body, Self::Name, Self::FileName, Self::Folder];

    fn id(self) -> tantivy::schema::Field {
        tantivy::schema::Field::from_field_id(self as u32)
    }
}

/// The extensions of a segment's files.
const COMPONENTS: [&str; 6] = ["term", "idx", "pos", "fieldnorm", "fast", "store"];

/// Terms arrive ready-made. Lengths are kept in columns, where they are exact and cover files too.
fn schema() -> Schema {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("whitespace")
        .set_index_option(IndexRecordOption::WithFreqs)
        .set_fieldnorms(false);
    let mut schema = Schema::builder();
    for name in ["body", "name", "file_name", "folder"] {
        schema.add_text_field(name, TextOptions::default().set_indexing_options(indexing.clone()));
    }
    schema.build()
}

table! {
    struct SegmentRow<'a> in SegmentTable[usize] as "segments" {
        /// A hash of all that the segment and its vectors were made from.
        key: &'a [u8],
    }
}

table! {
    /// [`COMPONENTS`] rows for each segment.
    struct ComponentRow<'a> in ComponentTable[usize] as "components" {
        bytes: Span<'a>,
    }
}

/// For each line of a file, from line 1 at index 0, the position among `spans` of the innermost one
/// that holds it.
///
/// `spans` are the first and last lines of the file's symbols, in their order.
pub fn line_owners(lines: usize, spans: impl Iterator<Item = (u32, u32)>) -> Vec<u32> {
    let mut owners = vec![0; lines];
    for (position, (first, last)) in (0..).zip(spans) {
        let range = first.saturating_sub(1) as usize..lines.min(last as usize);
        owners.get_mut(range).unwrap_or_default().fill(position);
    }
    owners
}

/// The texts of [`Field::Folder`] and [`Field::FileName`].
///
/// A file that stands for its folder, as `__init__.py` does, goes by the folder's name.
pub fn path_fields(path: &str) -> (&str, &str) {
    let folder = folder_of(path);
    let name = file_name(path);
    let stem = Some(split_extension(name).0).filter(|stem| !stem.is_empty()).unwrap_or(name);
    let stands_for_folder = ["__init__", "index", "mod"].contains(&stem) && !folder.is_empty();
    (folder, if stands_for_folder { file_name(folder) } else { stem })
}
