//! The global half of a build: links the files and writes the sections, always in the same order.

use std::path::Path;

use almanac_format::container::ContainerWriter;
use almanac_format::frames;
use almanac_format::graph::{GraphRows, SymbolKind};
use almanac_format::manifest::{Counts, Manifest};
use anyhow::Result;

use super::files::File;
use super::layers::Layers;
use crate::resolve;

/// Completes the manifest, and returns it with the artifact's length.
pub(super) fn write(
    path: &Path,
    mut manifest: Manifest,
    files: Vec<File>,
    layers: Option<Layers>,
) -> Result<(Manifest, u64)> {
    let mut out = ContainerWriter::create(path)?;
    write_sections(&mut manifest, &files, layers, &mut out)?;
    // Freeing every file's facts takes about as long as putting the artifact in place.
    let (length, ()) = rayon::join(|| out.finish(), || drop(files));
    Ok((manifest, length?))
}

fn write_sections(
    manifest: &mut Manifest,
    files: &[File],
    layers: Option<Layers>,
    out: &mut ContainerWriter,
) -> Result<()> {
    let inputs: Vec<_> = (files.iter())
        .map(|file| resolve::Input { row: file.row, facts: file.indexed.as_ref().map(|indexed| &indexed.facts) })
        .collect();
    let (linked, stored) = rayon::join(|| resolve::link(&inputs), || write_frames(files, out));
    stored?;

    let graph = linked.rows();
    manifest.counts = Counts { calls: linked.calls, imports: linked.imports, ..count(&graph) };
    let (searchable, stored) = rayon::join(
        || layers.as_ref().map(|layers| layers.search_sections(&graph, files)).transpose(),
        || write_graph(&graph, layers.as_ref(), out),
    );
    stored?;
    for section in searchable?.into_iter().flatten() {
        section.write(out)?;
    }
    if let Some(layers) = &layers {
        layers.describe(manifest);
    }
    Ok(manifest.to_section()?.write(out)?)
}

fn write_frames(files: &[File], out: &mut ContainerWriter) -> almanac_format::Result<()> {
    frames::to_section(frames::FACTS, files.iter().map(File::stored_facts))?.write(out)?;
    frames::to_section(frames::SOURCES, files.iter().map(File::source))?.write(out)
}

fn write_graph(graph: &GraphRows, layers: Option<&Layers>, out: &mut ContainerWriter) -> almanac_format::Result<()> {
    graph.to_section()?.write(out)?;
    let history = layers.map(|layers| layers.history.sections(graph)).transpose()?;
    history.into_iter().flatten().try_for_each(|section| section.write(out))
}

fn count(graph: &GraphRows) -> Counts {
    let symbols = graph.symbols.iter().filter(|symbol| symbol.kind != SymbolKind::File).count();
    let mut counts = Counts { symbols: symbols as u64, ..Counts::default() };
    for file in &graph.files {
        if file.skipped.is_empty() {
            counts.files += 1;
            counts.lines += u64::from(file.lines);
            *counts.languages.entry(file.language.name().to_owned()).or_default() += 1;
        } else {
            *counts.skipped.entry(file.skipped.to_owned()).or_default() += 1;
        }
    }
    counts
}
