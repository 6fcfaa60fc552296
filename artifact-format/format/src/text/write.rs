//! Stores the segments as one section.

use super::{ComponentRow, SECTION, Segment, SegmentRow};
use crate::Result;
use crate::container::ContainerWriter;
use crate::graph::{FileId, SymbolId};
use crate::table::{Id, Row, Span, TablesWriter, write_adjacency};

/// Stores segments, each with its key and the symbols of its documents. `files` gives the file of
/// each symbol.
pub fn write(
    segments: &[(&[u8], &Segment, &[SymbolId])],
    files: &[FileId],
    out: &mut ContainerWriter,
) -> Result<()> {
    let mut symbol_lengths = vec![0_u32; files.len()];
    let mut file_lengths = vec![0_u32; files.last().map_or(0, |file| file.index() + 1)];
    for (_, segment, symbols) in segments {
        for (symbol, &length) in symbols.iter().zip(&segment.lengths) {
            symbol_lengths[symbol.index()] = length;
            file_lengths[files[symbol.index()].index()] += length;
        }
    }
    let total: u64 = file_lengths.iter().map(|&length| u64::from(length)).sum();
    let mean = |lengths: &[u32]| {
        total as f32 / lengths.iter().filter(|&&length| length > 0).count().max(1) as f32
    };

    let mut tables = TablesWriter::default();
    SegmentRow::write_all(segments.iter().map(|&(key, ..)| SegmentRow { key }), &mut tables);
    let components = segments.iter().flat_map(|(_, segment, _)| &segment.components);
    ComponentRow::write_all(
        components.map(|bytes| ComponentRow { bytes: Span::new(bytes) }),
        &mut tables,
    );
    let documents = segments
        .iter()
        .enumerate()
        .flat_map(|(index, (.., symbols))| symbols.iter().map(move |&id| (index, id)));
    write_adjacency(&mut tables, "documents", segments.len(), documents);
    tables.column("mean_lengths", [mean(&symbol_lengths), mean(&file_lengths)]);
    tables.column("symbol_lengths", symbol_lengths);
    tables.column("file_lengths", file_lengths);
    tables.write(SECTION, out)
}
