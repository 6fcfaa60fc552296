//! Reads the old versions of source files and documents, for `--line-history`. A path whose versions
//! are those of the base is not read again.

use std::path::Path;

use almanac_format::container::ContainerWriter;
use almanac_format::decode::decode;
use almanac_format::graph::Language;
use almanac_format::history::versions::{self, Packer, StoredVersions, VersionsRow};
use almanac_format::history::{BlobId, Marker};
use almanac_format::table::Id;
use almanac_format::{Artifact, secrets};
use anyhow::{Result, anyhow};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::commit::{PathId, Paths};
use super::repository::{Objects, Repository};
use super::walk::Walk;
use crate::select::Tree;

/// Each share of the work starts a git of its own.
const PATHS_PER_GIT: usize = 64;

/// See [`VersionsRow`].
pub(crate) struct Packed {
    path: PathId,
    key: Vec<u8>,
    frame: Vec<u8>,
}

/// Sorted by path. Files that are gone count too, since code may have moved out of them.
pub(super) fn read(
    root: &Path,
    walk: &Walk,
    tree: &dyn Tree,
    base: Option<&Artifact>,
) -> Result<Vec<Packed>> {
    let repository = Repository::find(root)?;
    let stored = base.and_then(|base| StoredVersions::open(base.container()).ok()?);
    let mut wanted = blobs_by_path(walk);
    wanted.retain(|&(path, _)| {
        let path = walk.paths.name(path);
        almanac_lang::detect(path, "") != Language::Text && tree.admits(path)
    });
    wanted.sort_by_key(|&(path, _)| walk.paths.name(path));

    let pack = |objects: &mut Option<Objects>, (id, blobs): &(PathId, Vec<BlobId>)| {
        let path = walk.paths.name(*id);
        let key = key_of(&walk.recipe, blobs);
        if let Some(row) = stored.and_then(|it| it.row(path)).filter(|row| row.key == key) {
            return Ok(Packed { path: *id, key, frame: row.frame.to_vec() });
        }
        let objects = match objects {
            Some(objects) => objects,
            None => objects.insert(repository.objects()?),
        };
        let mut marker = Marker::default();
        let mut packer = Packer::default();
        let is_whole = objects.versions(blobs, |blob, bytes| {
            // Even a hash would let a guess at a password be checked.
            let text = decode(bytes).unwrap_or_default();
            packer.add(blob, &marker.marks(&secrets::redact(path, &text)));
        });
        let frame = packer.finish().map_err(|error| anyhow!("cannot pack {path}: {error}"))?;
        Ok(Packed { path: *id, key: if is_whole { key } else { Vec::new() }, frame })
    };
    wanted.par_iter().with_min_len(PATHS_PER_GIT).map_init(|| None, pack).collect()
}

/// The versions of each path that has any, newest first.
fn blobs_by_path(walk: &Walk) -> Vec<(PathId, Vec<BlobId>)> {
    let mut blobs = vec![Vec::new(); walk.paths.len()];
    let mut seen = FxHashSet::default();
    for change in walk.commits.iter().flat_map(|commit| &commit.changes) {
        let [before, after] = change.blobs.map(|blob| BlobId::new(&blob));
        for (path, blob) in [(change.path, after), (change.from.unwrap_or(change.path), before)] {
            blobs[path.index()].extend(blob.filter(|&blob| seen.insert((path, blob))));
        }
    }
    let paths = blobs.into_iter().enumerate().map(|(path, blobs)| (PathId::at(path), blobs));
    paths.filter(|(_, blobs)| !blobs.is_empty()).collect()
}

fn key_of(recipe: &[u8], blobs: &[BlobId]) -> Vec<u8> {
    let mut hasher = blake3::Hasher::new();
    hasher.update(recipe);
    blobs.iter().for_each(|blob| _ = hasher.update(&blob.0));
    hasher.finalize().as_bytes().to_vec()
}

/// Writes nothing if there are none.
pub(super) fn write(
    packed: &[Packed],
    paths: &Paths,
    out: &mut ContainerWriter,
) -> almanac_format::Result<()> {
    let rows = packed.iter().map(|Packed { path, key, frame }| VersionsRow {
        path: paths.name(*path),
        key,
        frame,
    });
    if packed.is_empty() { Ok(()) } else { versions::write(rows, out) }
}
