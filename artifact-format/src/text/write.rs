//! Builds segments in memory and stores them.

use std::borrow::Cow;
use std::path::Path;

use tantivy::directory::{Directory, RamDirectory};
use tantivy::indexer::SingleSegmentIndexWriter;
use tantivy::store::Compressor;
use tantivy::{Index, IndexSettings, TantivyDocument};

use super::{COMPONENTS, ComponentRow, Field, SECTION, SegmentRow, schema};
use crate::Result;
use crate::container::ContainerWriter;
use crate::graph::{FileId, SymbolId};
use crate::table::{Id, Row, Span, TablesWriter, write_adjacency};

/// Only sizes tantivy's first hash table, which grows as needed.
const WRITER_BUDGET: usize = 15_000_000;

/// One tantivy segment. Nothing in it depends on other segments or on global ids.
pub struct Segment<'a> {
    pub(super) components: Vec<Cow<'a, [u8]>>,
    /// How many terms each document's body has.
    pub(super) lengths: Vec<u32>,
}

pub struct SegmentWriter {
    writer: SingleSegmentIndexWriter,
    directory: RamDirectory,
    lengths: Vec<u32>,
}

impl SegmentWriter {
    pub fn new() -> Result<Self> {
        let settings = IndexSettings {
            docstore_compression: Compressor::None,
            docstore_compress_dedicated_thread: false,
            ..IndexSettings::default()
        };
        let directory = RamDirectory::create();
        let builder = Index::builder().schema(schema()).settings(settings);
        let writer = builder.single_segment_index_writer(directory.clone(), WRITER_BUDGET);
        Ok(Self { writer: writer.map_err(std::io::Error::other)?, directory, lengths: Vec::new() })
    }

    /// Adds the next document. Each field, in the order of [`Field::ALL`], is its terms with a space after each.
    pub fn add(&mut self, fields: [&str; 4]) -> Result<()> {
        let mut document = TantivyDocument::with_capacity(fields.iter().map(|terms| terms.len() + 8).sum());
        for (field, terms) in Field::ALL.into_iter().zip(fields).filter(|(_, terms)| !terms.is_empty()) {
            document.add_text(field.id(), terms);
        }
        self.lengths.push(memchr::memchr_iter(b' ', fields[Field::Body as usize].as_bytes()).count() as u32);
        Ok(self.writer.add_document(document).map_err(std::io::Error::other)?)
    }

    /// The segment's random id is only in the names of its files, and those are not kept.
    pub fn finish(self) -> Result<Segment<'static>> {
        let ids = self.writer.finalize().and_then(|index| index.searchable_segment_ids());
        let name: String = ids.map_err(std::io::Error::other)?.iter().map(|id| id.uuid_string()).collect();
        let read = |extension| self.directory.atomic_read(&Path::new(&name).with_extension(extension)).map(Cow::Owned);
        let components = COMPONENTS.into_iter().map(read).collect::<Result<_, _>>().map_err(std::io::Error::other)?;
        Ok(Segment { components, lengths: self.lengths })
    }
}

/// Stores segments, each with its key and the symbols of its documents. `files` gives the file of each symbol.
pub fn write(segments: &[(&[u8], &Segment, &[SymbolId])], files: &[FileId], out: &mut ContainerWriter) -> Result<()> {
    let mut symbol_lengths = vec![0_u32; files.len()];
    let mut file_lengths = vec![0_u32; files.last().map_or(0, |file| file.index() + 1)];
    for (_, segment, symbols) in segments {
        for (symbol, &length) in symbols.iter().zip(&segment.lengths) {
            symbol_lengths[symbol.index()] = length;
            file_lengths[files[symbol.index()].index()] += length;
        }
    }
    let total: u64 = file_lengths.iter().map(|&length| u64::from(length)).sum();
    let mean = |lengths: &[u32]| total as f32 / lengths.iter().filter(|&&length| length > 0).count().max(1) as f32;

    let mut tables = TablesWriter::default();
    SegmentRow::write_all(segments.iter().map(|&(key, ..)| SegmentRow { key }), &mut tables);
    let components = segments.iter().flat_map(|(_, segment, _)| &segment.components);
    ComponentRow::write_all(components.map(|bytes| ComponentRow { bytes: Span::new(bytes) }), &mut tables);
    let documents =
        segments.iter().enumerate().flat_map(|(index, (.., symbols))| symbols.iter().map(move |&id| (index, id)));
    write_adjacency(&mut tables, "documents", segments.len(), documents);
    tables.column("mean_lengths", [mean(&symbol_lengths), mean(&file_lengths)]);
    tables.column("symbol_lengths", symbol_lengths);
    tables.column("file_lengths", file_lengths);
    tables.write(SECTION, out)
}
