//! The global half of a build: links the files and writes the sections, always in the same order.

use std::path::Path;
use std::time::SystemTime;

use almanac_format::container::ContainerWriter;
use almanac_format::frames;
use almanac_format::graph::{GraphRows, SymbolKind, Unread};
use almanac_format::manifest::{Counts, Manifest};
use almanac_resolve as resolve;
use anyhow::Result;

use super::files::File;
use super::layers::Layers;
use super::phase::phase;
use super::roles;
use crate::{coverage, scip};

pub(super) struct Written {
    pub manifest: Manifest,
    pub bytes: u64,
    pub unread: Vec<Unread>,
}

/// Completes the manifest as it goes.
pub(super) fn write(
    path: &Path,
    reading_time: Option<SystemTime>,
    mut manifest: Manifest,
    files: Vec<File>,
    layers: Option<Layers>,
    coverage: &coverage::Source,
    scip: &scip::Source,
) -> Result<Written> {
    let mut out = ContainerWriter::create(path)?;
    let unread = write_sections(&mut manifest, &files, layers, coverage, scip, &mut out)?;
    // Freeing every file's facts takes about as long as putting the artifact in place.
    let (length, ()) =
        rayon::join(|| phase("save", || out.finish_dated(reading_time)), || drop(files));
    Ok(Written { manifest, bytes: length?, unread })
}

fn write_sections(
    manifest: &mut Manifest,
    files: &[File],
    layers: Option<Layers>,
    coverage: &coverage::Source,
    scip: &scip::Source,
    out: &mut ContainerWriter,
) -> Result<Vec<Unread>> {
    let mut inputs: Vec<_> = (files.iter())
        .map(|file| resolve::Input {
            row: file.row,
            facts: file.indexed.as_ref().map(|indexed| &*indexed.facts),
        })
        .collect();
    roles::declare(&mut inputs);
    let (linked, stored) = rayon::join(
        || phase("resolve", || resolve::link(&inputs, &almanac_lang::RULES)),
        || write_unlinked(files, layers.as_ref(), out),
    );
    stored?;

    let mut graph = linked.rows();
    roles::follow_imports(&mut graph, &inputs, linked.edges());
    manifest.counts = Counts { calls: linked.calls, imports: linked.imports, ..count(&graph) };
    match &layers {
        // A shard.
        None => graph.write(linked.edges(), out)?,
        Some(layers) => {
            let sources: Vec<_> = files.iter().map(File::source).collect();
            let exact = scip.amend(&mut graph, linked.edges(), &sources, manifest, out)?;
            let (searchable, stored) = rayon::join(
                || phase("search index", || layers.search_index(&graph, files)),
                || {
                    match exact {
                        Some(edges) => graph.write(edges.into_iter(), out),
                        None => graph.write(linked.edges(), out),
                    }
                    .and_then(|()| layers.history.write(&graph, out))
                },
            );
            stored?;
            searchable?.write(out)?;
            layers.describe(manifest);
            coverage.write(&graph, &sources, manifest, out)?;
        }
    }
    manifest.write(out)?;
    Ok(graph.files.iter().filter_map(Unread::of).collect())
}

/// The sections that do not wait for the graph.
fn write_unlinked(
    files: &[File],
    layers: Option<&Layers>,
    out: &mut ContainerWriter,
) -> Result<()> {
    frames::write(frames::FACTS, files.iter().map(File::stored_facts), out)?;
    frames::write(frames::SOURCES, files.iter().map(File::source), out)?;
    layers.map_or(Ok(()), |layers| layers.model.write(out))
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
