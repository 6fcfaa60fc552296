//! The global half of a build: links the files and writes the sections, always in the same order.
//!
//! Each step frees what no later one reads, so a build needs little more memory than resolving does.

use std::borrow::Cow;
use std::path::Path;
use std::time::SystemTime;

use almanac_format::container::ContainerWriter;
use almanac_format::frames::{self, FrameRow};
use almanac_format::graph::{FileRow, GraphRows, SymbolKind, Unread};
use almanac_format::manifest::{Counts, Manifest};
use almanac_resolve::{self as resolve, Input, Project};
use anyhow::Result;
use rayon::prelude::*;

use super::files::File;
use super::layers::Layers;
use super::phase::phase;
use super::roles;
use crate::{allocator, coverage, scip};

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
    mut files: Vec<File>,
    layers: Option<Layers>,
    coverage: &coverage::Source,
    scip: &scip::Source,
) -> Result<Written> {
    let mut out = ContainerWriter::create(path)?;
    let unread = write_sections(&mut manifest, &mut files, layers, coverage, scip, &mut out)?;
    // Freeing every file's facts takes about as long as putting the artifact in place.
    let (length, ()) =
        rayon::join(|| phase("save", || out.finish_dated(reading_time)), || drop(files));
    Ok(Written { manifest, bytes: length?, unread })
}

fn write_sections(
    manifest: &mut Manifest,
    files: &mut [File],
    layers: Option<Layers>,
    coverage: &coverage::Source,
    scip: &scip::Source,
    out: &mut ContainerWriter,
) -> Result<Vec<Unread>> {
    let facts_frames = Vec::from_iter(files.iter_mut().map(File::take_facts_frame));
    let mut declared = inputs(files, files.iter().map(|file| file.row));
    roles::declare(&mut declared);
    let (linked, stored) = rayon::join(
        || phase("resolve", || resolve::link(&Project::new(&declared), &almanac_lang::RULES)),
        || write_unlinked(files, facts_frames, layers.as_ref(), out),
    );
    stored?;
    let declared = Vec::from_iter(declared.into_iter().map(|input| input.row.role));
    phase("shed facts", || {
        files.par_iter_mut().for_each(File::keep_outline);
        allocator::release_memory();
    });

    let rows = files.iter().zip(declared).map(|(file, role)| FileRow { role, ..file.row });
    let inputs = inputs(files, rows);
    let project = Project::new(&inputs);
    let edges = || linked.edges(&project);
    let mut graph = linked.rows(&project);
    roles::follow_imports(&mut graph, &inputs, edges());
    manifest.counts = Counts { calls: linked.calls, imports: linked.imports, ..count(&graph) };
    match &layers {
        // A shard.
        None => graph.write(edges(), out)?,
        Some(layers) => {
            let sources: Vec<_> = files.iter().map(File::source).collect();
            let exact = scip.amend(&mut graph, edges(), &sources, manifest, out)?;
            let (searchable, stored) = rayon::join(
                || phase("search index", || layers.search_index(&graph, &sources)),
                || {
                    phase("write graph", || match exact {
                        Some(edges) => graph.write(edges.into_iter(), out),
                        None => graph.write(edges(), out),
                    })
                    .inspect(|()| allocator::release_memory())
                    .and_then(|()| layers.history.write(&graph, out))
                },
            );
            stored?;
            allocator::release_memory();
            phase("write search index", || searchable?.write(out))?;
            layers.describe(manifest);
            coverage.write(&graph, &sources, manifest, out)?;
        }
    }
    manifest.write(out)?;
    Ok(graph.files.iter().filter_map(Unread::of).collect())
}

fn inputs<'a>(files: &'a [File], rows: impl Iterator<Item = FileRow<'a>>) -> Vec<Input<'a>> {
    files.iter().zip(rows).map(|(file, row)| Input { row, facts: file.facts() }).collect()
}

/// The sections that do not wait for the graph.
fn write_unlinked(
    files: &[File],
    facts_frames: Vec<Cow<[u8]>>,
    layers: Option<&Layers>,
    out: &mut ContainerWriter,
) -> Result<()> {
    let facts = files.iter().zip(&facts_frames);
    frames::write(frames::FACTS, facts.map(|(it, frame)| FrameRow { frame, ..it.source() }), out)?;
    drop(facts_frames);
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
