//! Stores the segments as one section.

use std::ops::Range;

use super::{ComponentRow, SECTION, Segment, SegmentRow};
use crate::Result;
use crate::container::{Container, ContainerWriter};
use crate::graph::{FileId, SymbolId};
use crate::table::{
    Id, PatchWriter, Patches, Piece, Row, Span, Splice, Tables, TablesWriter, write_adjacency,
};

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
    let mut tables = TablesWriter::default();
    add_segments(segments, &mut tables);
    tables.column("mean_lengths", means(symbol_lengths.iter().copied(), &file_lengths));
    tables.column("symbol_lengths", symbol_lengths);
    tables.column("file_lengths", file_lengths);
    tables.write(SECTION, out)
}

/// Stores a segment for each edited file, and returns what they change in the base's section.
/// `definitions` replaces the symbols of just those files.
pub(crate) fn amend(
    base: &Container,
    edited: &[(FileId, &Segment)],
    definitions: &Splice,
    out: &mut ContainerWriter,
) -> Result<Patches> {
    let stored = Tables::require(base, SECTION)?;
    let old_lengths = stored.column::<usize, u32>("symbol_lengths");
    let own_lengths = edited.iter().flat_map(|(_, segment)| segment.lengths.iter().copied());
    let mut kept_lengths = Vec::new();
    let mut symbols = Vec::new();
    for piece in definitions.pieces(0..definitions.len()) {
        let first = symbols.len() + kept_lengths.iter().map(Range::len).sum::<usize>();
        match piece {
            Piece::Kept(old, _) => kept_lengths.push(old),
            Piece::Own(own) => symbols.extend((first..first + own.len()).map(SymbolId::at)),
        }
    }
    let mut rest = &symbols[..];
    let mut segments = Vec::new();
    let mut file_lengths: Vec<u32> = stored.column::<usize, _>("file_lengths").iter().collect();
    for &(file, segment) in edited {
        let documents;
        (documents, rest) = rest.split_at(segment.lengths.len());
        segments.push((&[][..], segment, documents));
        file_lengths[file.index()] = segment.lengths.iter().sum();
    }
    let mut tables = TablesWriter::default();
    add_segments(&segments, &mut tables);
    tables.write(SECTION, out)?;

    let mut patches = PatchWriter::new(&stored, None);
    let kept_lengths = kept_lengths.into_iter().flat_map(|old| old_lengths.range(old));
    let means = means(kept_lengths.chain(own_lengths.clone()), &file_lengths);
    patches.column("mean_lengths", &Splice::replacing(2, [(0..2, 2)]), means);
    patches.column("symbol_lengths", definitions, own_lengths);
    let files = edited.iter().map(|(file, _)| file.index());
    let rows = Splice::replacing(file_lengths.len(), files.clone().map(|it| (it..it + 1, 1)));
    patches.column("file_lengths", &rows, files.map(|file| file_lengths[file]));
    Ok(patches.finish())
}

fn add_segments<'a>(segments: &[(&'a [u8], &'a Segment, &[SymbolId])], out: &mut TablesWriter<'a>) {
    SegmentRow::write_all(segments.iter().map(|&(key, ..)| SegmentRow { key }), out);
    let components = segments.iter().flat_map(|&(_, segment, _)| &segment.components);
    ComponentRow::write_all(components.map(|bytes| ComponentRow { bytes: Span::new(bytes) }), out);
    let documents = segments
        .iter()
        .enumerate()
        .flat_map(|(index, (.., symbols))| symbols.iter().map(move |&id| (index, id)));
    write_adjacency(out, "documents", segments.len(), documents);
}

/// The mean lengths of the symbols and of the files that have any terms.
fn means(symbol_lengths: impl Iterator<Item = u32>, file_lengths: &[u32]) -> [f32; 2] {
    let total: u64 = file_lengths.iter().map(|&length| u64::from(length)).sum();
    let symbols = symbol_lengths.filter(|&length| length > 0).count();
    let files = file_lengths.iter().filter(|&&length| length > 0).count();
    [symbols, files].map(|count| total as f32 / count.max(1) as f32)
}
