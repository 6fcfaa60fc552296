//! Reads postings. Scoring is the caller's, because tantivy's BM25 has fixed parameters and knows nothing of files.

use std::path::Path;
use std::sync::Arc;

use tantivy::index::SegmentId;
use tantivy::schema::IndexRecordOption;
use tantivy::{Index, IndexMeta, InvertedIndexReader, SegmentReader};

use super::directory::{Mapped, MappedDirectory};
use super::{COMPONENTS, ComponentTable, Field, SECTION, Segment, SegmentTable, schema};
use crate::container::Container;
use crate::graph::{FileId, SymbolId};
use crate::table::{Adjacency, Column, Tables};
use crate::{Error, Result, terms};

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
    pub fn open(container: &'a Container) -> Result<Self> {
        let tables = Tables::require(container, SECTION)?;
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
        let Some(segment) = self.segments.key.iter().position(|other| other == key) else { return Ok(None) };
        let symbols: Vec<_> = self.documents.get(segment).collect();
        let components =
            self.ranges(segment).map(|range| Ok(self.container.read(range)?.into())).collect::<Result<_>>()?;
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

/// The open text index.
pub struct Text {
    segments: Vec<OpenSegment>,
}

struct OpenSegment {
    /// In the order of [`Field::ALL`].
    fields: Vec<Arc<InvertedIndexReader>>,
    symbols: Vec<SymbolId>,
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::damaged(format!("its text index is unreadable: {error}"))
}

impl Text {
    pub(crate) fn open(container: &Arc<Container>) -> Result<Self> {
        let stored = Segments::open(container)?;
        let name = |segment: usize| format!("{segment:032x}");
        let files = stored.segments.ids().flat_map(|segment| {
            COMPONENTS.into_iter().zip(stored.ranges(segment)).map(move |(extension, range)| {
                let path = Path::new(&name(segment)).with_extension(extension);
                (path, Arc::new(Mapped { container: container.clone(), range }))
            })
        });
        let meta = serde_json::to_vec(&IndexMeta::with_schema(schema())).map_err(unreadable)?;
        let index = Index::open(MappedDirectory { meta: meta.into(), files: Arc::new(files.collect()) });
        let index = index.map_err(unreadable)?;

        let open = |segment: usize| {
            let symbols: Vec<_> = stored.documents.get(segment).collect();
            if symbols.iter().any(|symbol| symbol.0 as usize >= stored.symbol_lengths.len()) {
                return Err(unreadable("a document names no symbol"));
            }
            let id = SegmentId::from_uuid_string(&name(segment)).map_err(unreadable)?;
            let reader = SegmentReader::open(&index.segment(index.new_segment_meta(id, symbols.len() as u32)));
            let reader = reader.map_err(unreadable)?;
            let fields = Field::ALL.into_iter().map(|field| reader.inverted_index(field.id()).map_err(unreadable));
            Ok(OpenSegment { fields: fields.collect::<Result<_>>()?, symbols })
        };
        Ok(Self { segments: stored.segments.ids().map(open).collect::<Result<_>>()? })
    }

    /// Calls `visit` with each symbol that has the term in this field, and how often. One file's symbols come in a row.
    pub fn postings(&self, field: Field, term: &str, mut visit: impl FnMut(SymbolId, u32)) -> Result<()> {
        for segment in &self.segments {
            let index = &segment.fields[field as usize];
            let Some(info) = index.terms().get(term).map_err(unreadable)? else { continue };
            if info.doc_freq as usize > segment.symbols.len() {
                return Err(unreadable("a term has more documents than its segment"));
            }
            let postings = index.read_block_postings_from_terminfo(&info, IndexRecordOption::WithFreqs);
            let mut postings = postings.map_err(unreadable)?;
            while !postings.docs().is_empty() {
                for (&document, &count) in postings.docs().iter().zip(postings.freqs()) {
                    let symbol =
                        segment.symbols.get(document as usize).ok_or_else(|| unreadable("unknown document"))?;
                    visit(*symbol, count);
                }
                postings.advance();
            }
        }
        Ok(())
    }

    /// How many symbols have the term in their body.
    pub fn frequency(&self, term: &str) -> Result<u32> {
        self.segments.iter().try_fold(0_u32, |total, segment| {
            let info = segment.fields[Field::Body as usize].terms().get(term).map_err(unreadable)?;
            Ok(total.saturating_add(info.map_or(0, |info| info.doc_freq)))
        })
    }

    /// The symbols whose own lines may hold an identifier, in code, comments or strings, and at most how often.
    ///
    /// It never misses one. It also finds other spellings: `get_user` matches `GetUsers`, and `user` matches both.
    pub fn mentions(&self, identifier: &str) -> Result<Vec<(SymbolId, u32)>> {
        let mut found = Vec::new();
        let token = terms::tokens(identifier).into_iter().max_by_key(|token| token.len()).unwrap_or_default();
        self.postings(Field::Body, &terms::whole_term(token), |symbol, count| found.push((symbol, count)))?;
        found.sort_unstable();
        Ok(found)
    }
}
