//! Opens the stored segments, and reads the postings of each.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use tantivy::index::SegmentId;
use tantivy::schema::IndexRecordOption;
use tantivy::{Index, IndexMeta, InvertedIndexReader, SegmentReader};

use super::directory::{Mapped, MappedDirectory};
use super::{COMPONENTS, ComponentTable, Field, Posting, SECTION, Segment, SegmentTable, schema};
use crate::container::Container;
use crate::graph::{FileId, SymbolId};
use crate::table::{Adjacency, Column, Patches, Tables};
use crate::{Error, Result};

/// The stored segments, as a build reuses them.
#[derive(Clone, Copy)]
pub struct Segments<'a> {
    container: &'a Container,
    segments: SegmentTable<'a>,
    components: ComponentTable<'a>,
    documents: Adjacency<'a, usize, SymbolId>,
    /// How many terms the body of each symbol has.
    pub symbol_lengths: Column<'a, SymbolId, u32>,
    pub file_lengths: Column<'a, FileId, u32>,
    pub mean_symbol_length: f32,
    pub mean_file_length: f32,
}

impl<'a> Segments<'a> {
    pub(crate) fn open(container: &'a Container, patches: Option<&'a Patches>) -> Result<Self> {
        let tables = Tables::require(container, SECTION)?.patched(patches)?;
        let means = tables.column::<usize, f32>("mean_lengths");
        Ok(Self {
            container,
            segments: SegmentTable::open(&tables),
            components: ComponentTable::open(&tables),
            documents: Adjacency::open(&tables, "documents"),
            symbol_lengths: tables.column("symbol_lengths"),
            file_lengths: tables.column("file_lengths"),
            mean_symbol_length: means.get(0),
            mean_file_length: means.get(1),
        })
    }

    /// The segment with this key, and the symbols of its documents.
    pub fn find(&self, key: &[u8]) -> Result<Option<(Segment<'a>, Vec<SymbolId>)>> {
        let Some(segment) = self.segments.key.iter().position(|other| other == key) else {
            return Ok(None);
        };
        let symbols: Vec<_> = self.documents.get(segment).collect();
        let components = self
            .ranges(segment)
            .map(|range| Ok(self.container.read(range)?.into()))
            .collect::<Result<_>>()?;
        let lengths = symbols.iter().map(|&symbol| self.symbol_lengths.get(symbol)).collect();
        self.container.intact()?;
        Ok(Some((Segment { components, lengths }, symbols)))
    }

    fn ranges(&self, segment: usize) -> impl Iterator<Item = std::ops::Range<usize>> + use<'a> {
        let container = self.container;
        let rows = segment * COMPONENTS.len()..(segment + 1) * COMPONENTS.len();
        self.components.bytes.range(rows).map(move |span| span.range(container))
    }
}

/// The segments of one file.
pub(crate) struct OpenSegments {
    container: Arc<Container>,
    segments: Vec<OpenSegment>,
}

struct OpenSegment {
    /// In the order of [`Field::ALL`].
    fields: Vec<Arc<InvertedIndexReader>>,
    symbols: Vec<SymbolId>,
}

impl OpenSegments {
    /// The graph has this many `definitions`.
    pub(crate) fn open(container: &Arc<Container>, definitions: usize) -> Result<Self> {
        let stored = Segments::open(container, None)?;
        let name = |segment: usize| format!("{segment:032x}");
        let files = stored.segments.ids().flat_map(|segment| {
            COMPONENTS.into_iter().zip(stored.ranges(segment)).map(move |(extension, range)| {
                let path = Path::new(&name(segment)).with_extension(extension);
                (path, Arc::new(Mapped { container: container.clone(), range }))
            })
        });
        let meta =
            serde_json::to_vec(&IndexMeta::with_schema(schema())).map_err(std::io::Error::from)?;
        let directory = MappedDirectory { meta: meta.into(), files: Arc::new(files.collect()) };
        let index = guarded(container, || Index::open(directory))?;

        let open = |segment: usize| {
            let symbols: Vec<_> = stored.documents.get(segment).collect();
            if symbols.iter().any(|symbol| symbol.0 as usize >= definitions) {
                return Err(unreadable(container, "a document names no symbol"));
            }
            let id = guarded(container, || SegmentId::from_uuid_string(&name(segment)))?;
            let segment = index.segment(index.new_segment_meta(id, symbols.len() as u32));
            let reader = guarded(container, || SegmentReader::open(&segment))?;
            let fields = Field::ALL
                .into_iter()
                .map(|field| guarded(container, || reader.inverted_index(field.id())));
            Ok(OpenSegment { fields: fields.collect::<Result<_>>()?, symbols })
        };
        Ok(Self {
            container: container.clone(),
            segments: stored.segments.ids().map(open).collect::<Result<_>>()?,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.segments.len()
    }

    /// The segment that has a symbol's document.
    pub(super) fn segment_of(&self, symbol: SymbolId) -> Option<usize> {
        self.segments.iter().position(|segment| segment.symbols.binary_search(&symbol).is_ok())
    }

    pub(super) fn postings(
        &self,
        segment: usize,
        field: Field,
        term: &str,
        out: &mut Vec<Posting>,
    ) -> Result<()> {
        let container = &*self.container;
        let segment = &self.segments[segment];
        let index = &segment.fields[field as usize];
        let Some(info) = guarded(container, || index.terms().get(term))? else { return Ok(()) };
        if info.doc_freq as usize > segment.symbols.len() {
            return Err(unreadable(container, "a term has more documents than its segment"));
        }
        let read = || index.read_block_postings_from_terminfo(&info, IndexRecordOption::WithFreqs);
        let mut postings = guarded(container, read)?;
        while !postings.docs().is_empty() {
            let documents = postings.docs();
            if documents.iter().max().is_some_and(|&last| last as usize >= segment.symbols.len()) {
                return Err(unreadable(container, "a term names no document"));
            }
            let symbols = documents.iter().map(|&document| segment.symbols[document as usize]);
            out.extend(symbols.zip(postings.freqs().iter().copied()));
            without_panic(container, || postings.advance())?;
        }
        Ok(())
    }

    pub(super) fn frequency(&self, segment: usize, term: &str) -> Result<u32> {
        let terms = self.segments[segment].fields[Field::Body as usize].terms();
        Ok(guarded(&self.container, || terms.get(term))?.map_or(0, |info| info.doc_freq))
    }
}

/// Every call that makes tantivy read the artifact goes through this.
fn guarded<T, E: Display>(container: &Container, read: impl FnOnce() -> Result<T, E>) -> Result<T> {
    without_panic(container, read)?.map_err(|error| unreadable(container, error))
}

/// tantivy believes the lengths and offsets in its files, and panics if they are wrong.
fn without_panic<T>(container: &Container, read: impl FnOnce() -> T) -> Result<T> {
    let before = IS_GUARDED.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(before);
    outcome.map_err(|_| unreadable(container, "a length or an offset is wrong"))
}

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// For a panic hook: whether a panic on this thread means a damaged artifact, and no bug.
pub fn is_panic_damage() -> bool {
    IS_GUARDED.get()
}

#[cold]
fn unreadable(container: &Container, cause: impl Display) -> Error {
    let cause = format!("its text index is unreadable: {cause}");
    container.report_damage(&cause);
    Error::Damaged(cause)
}
